//! `shuffle` as a job.

use crate::corpus::RulesInspector;
use crate::format::{Batch, ColumnChoices, ReadError, Refusal, StreamError, Subject, Writing};
use crate::grid::Isomorphism;
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// So many images are made and written at a time, however many copies a record gets.
const IMAGES_AT_ONCE: usize = 4096;

/// Writes each record back as random isomorphs, with all its grids changed alike. Row `n` of the output gets
/// [`Isomorphism::new`] for that number, whatever the form of the input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shuffle {
    /// The same one gives the same isomorphs.
    pub seed: u64,
    /// Of each record.
    pub copies: u64,
    /// The columns that are accepted as they are around their grids. A nested key is named like `metadata.steps`.
    pub keep: Vec<String>,
    /// The columns that are left out.
    pub drop: Vec<String>,
}

impl Shuffle {
    /// One copy of each record, with all its columns.
    pub fn new(seed: u64) -> Self {
        Self { seed, copies: 1, keep: Vec::new(), drop: Vec::new() }
    }

    fn write_images(
        &self,
        batch: &Batch,
        columns: &ColumnChoices,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(), StreamError> {
        let mut wanted = batch
            .iter()
            .flat_map(|record| (0..self.copies).map(move |copy| (record, copy)))
            .peekable();
        loop {
            let (rows, isomorphisms): (Vec<usize>, Vec<Isomorphism>) =
                (wanted.by_ref().take(IMAGES_AT_ONCE))
                    .map(|(record, copy)| {
                        let number = (batch.first_number + record.row as u64)
                            .wrapping_mul(self.copies)
                            .wrapping_add(copy);
                        (record.row, Isomorphism::new(record.shape(), self.seed, number))
                    })
                    .unzip();
            out.all_rows_of(&batch.images(&rows, &isomorphisms, columns)?)?;
            if wanted.peek().is_none() {
                return Ok(());
            }
            out.flush_if_large()?;
        }
    }
}

impl Job for Shuffle {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        let has_columns = sink.form.is_none_or(|form| form.has_columns());
        reader.hints.needs_all_grids = has_columns && reader.hints.column.is_none();
        reader.needs_numbers = true;
        // An isomorphism of the wrong shape would destroy the puzzles.
        reader.inspector = Some(Box::new(RulesInspector::new(|name, rules| {
            Err(ReadError::Refused {
                name: name.into(),
                line: None,
                why: Refusal::OtherRules(rules),
            }
            .into())
        })));
        let columns = &ColumnChoices::new(self.keep.clone(), self.drop.clone());
        let writing =
            Writing { subject: Subject::Records, dropped: self.drop.clone(), ..Writing::default() };
        let worker = |batch: &Batch, out: &mut Out<'_, '_, '_>| match has_columns {
            true => self.write_images(batch, columns, out),
            false => self.write_images(&batch.without_columns(), columns, out),
        };
        let summary = Run::all(Task { writing, ..Task::default() }, reader, sink, || worker)?;
        match columns.unseen().filter(|_| has_columns && summary.records > summary.invalid) {
            Some(name) => Err(StreamError::unsuited(format!("no record has a column {name:?}"))),
            None => Ok(summary),
        }
    }
}
