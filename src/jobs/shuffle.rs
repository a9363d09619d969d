//! `shuffle` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::answers::{Objection, Results, flush_if_large, refuse};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn, Unsuited};
use crate::corpus::RulesInspector;
use crate::format::{
    Change, Chunk, ColumnChoices, Format, Heading, Layout, OutputFormat, ReadError, Record,
    Records, Refusal, RowWriter,
};
use crate::grid::{Isomorphism, Random};

/// What `ninefold shuffle` does.
pub struct ShuffleJob {
    /// The same one gives the same isomorphs.
    pub seed: u64,
    /// Of each record.
    pub copies: u64,
    /// The form of the output, if it is not the input's.
    pub form: Option<OutputFormat>,
    /// The columns that are not to be transformed.
    pub columns: ColumnChoices,
}

impl Job for ShuffleJob {
    fn run(&self, mut batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        batch.hints.needs_all_grids =
            self.form != Some(OutputFormat::Npy) && batch.hints.column.is_none();
        // An isomorphism of the wrong shape would destroy the puzzles.
        batch.inspector = Some(Box::new(RulesInspector::new(|name, rules| {
            Err(ReadError::Refused {
                name: name.into(),
                line: None,
                why: Refusal::OtherRules(rules),
            }
            .into())
        })));
        let worker = |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
            let writer = Writer { job: self, chunk, records, rows: self.rows(&chunk.layout) };
            for (record, content) in records.iter() {
                match content {
                    Ok(_) => turn.output.counts.unsearched += 1,
                    Err(fault) => turn.output.note_fault(&chunk.input_name, fault),
                }
                // A record's place is the same in every shard, unlike its number.
                let mut random = Random::new(self.seed, chunk.place_in_batch(record));
                for _ in 0..self.copies {
                    let isomorphism =
                        Isomorphism::of_shape(&chunk.layout.notation().shape, &mut random);
                    if let Err(why) =
                        writer.push(record, content.ok(), &isomorphism, &mut turn.output)
                    {
                        return refuse(turn, &chunk.input_name, Objection::to(record)(why));
                    }
                    flush_if_large(turn)?;
                }
            }
            Continue(())
        };
        let counts = batch.answer(self, || worker, sink)?;
        match self
            .columns
            .unseen()
            .filter(|_| counts.unsearched > 0 && self.form != Some(OutputFormat::Npy))
        {
            Some(name) => {
                Err(Error::Stopped(Unsuited(format!("no record has a column {name:?}")).into()))
            }
            None => Ok(counts),
        }
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        self.rows(layout).heading(&[], false)
    }

    fn format(&self, own: Format) -> Format {
        if self.form.is_some() { Format::Line } else { own }
    }
}

impl ShuffleJob {
    fn rows<'a>(&'a self, layout: &'a Arc<dyn Layout>) -> RowWriter<'a> {
        RowWriter::without(layout, self.form, self.columns.dropped())
    }
}

/// Writes the images of one chunk's records.
struct Writer<'a> {
    job: &'a ShuffleJob,
    chunk: &'a Chunk,
    records: &'a Records,
    rows: RowWriter<'a>,
}

impl Writer<'_> {
    /// An invalid record has no `index`.
    fn push(
        &self,
        record: &Record,
        index: Option<usize>,
        isomorphism: &Isomorphism,
        results: &mut Results,
    ) -> Result<(), Refusal> {
        let Self { job, chunk, records, rows } = self;
        let (own, format) = (records.text_of(chunk.text(), record), job.format(record.format));
        let has_columns = job.form.is_some_and(OutputFormat::has_columns);
        results.begin_answer(format);
        let out = &mut results.answers;
        let Some(index) = index else {
            match has_columns {
                true => results.counts.guarded += rows.push(out, own, None, &[])?,
                false => results.push_line("INVALID"),
            }
            return Ok(());
        };
        let puzzle = &records.values(index);
        let is_only_grid = record.format == Format::Grid
            || job.form == Some(OutputFormat::Npy)
            || (records.is_plain() && own == records.sudokus()[index].to_line());
        let changed = if is_only_grid {
            let start = out.len();
            chunk.layout.notation().push_grid(out, &isomorphism.apply_to_values(puzzle), format);
            if !has_columns {
                return Ok(());
            }
            out.pop();
            out.split_off(start)
        } else {
            chunk.layout.changed(own, &Change { isomorphism, puzzle, columns: &job.columns })?
        };
        results.counts.guarded += rows.push(out, &changed, None, &[])?;
        Ok(())
    }
}
