//! `shuffle` as a job.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::answers::{Results, flush_if_large};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Format, Heading, Layout, OutputFormat, Records, RowWriter};
use crate::grid::{Isomorphism, Random};

/// What `ninefold shuffle` does.
pub struct ShuffleJob {
    /// The same one gives the same isomorphs.
    pub seed: u64,
    /// Of each record.
    pub copies: u64,
    /// An array or Parquet, in place of the input's form.
    pub form: Option<OutputFormat>,
}

impl Job for ShuffleJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let worker = |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
            let layout = &*chunk.layout;
            let (notation, rows) = (layout.notation(), RowWriter::new(&chunk.layout, self.form));
            for (record, content) in records.iter() {
                match content {
                    Ok(_) => turn.output.counts.unsearched += 1,
                    Err(fault) => turn.output.note_fault(&chunk.input_name, fault),
                }
                // A record's place is the same in every shard, unlike its number.
                let mut random = Random::new(self.seed, chunk.place_in_batch(record));
                for _ in 0..self.copies {
                    let change = Isomorphism::of_shape(&notation.shape, &mut random);
                    turn.output.begin_answer(self.format(record.format));
                    let (out, own) = (&mut turn.output.answers, &chunk.text()[record.span.clone()]);
                    let has_columns = self.form.is_some_and(OutputFormat::has_columns);
                    let Ok(index) = content else {
                        match has_columns {
                            true => rows.push(out, own, None, &[]),
                            false => turn.output.push_line("INVALID"),
                        }
                        flush_if_large(turn)?;
                        continue;
                    };
                    let puzzle = records.values(index);
                    let is_only_grid = record.format == Format::Grid
                        || self.form == Some(OutputFormat::Npy)
                        || (records.is_plain() && own == records.sudokus()[index].to_line());
                    if is_only_grid {
                        let start = out.len();
                        notation.push_grid(
                            out,
                            &change.apply_to_values(&puzzle),
                            self.format(record.format),
                        );
                        if has_columns {
                            let line = out.split_off(start);
                            rows.push(out, line.trim_ascii_end(), None, &[]);
                        }
                    } else {
                        let changed =
                            layout.changed(own, &puzzle, &|values| change.apply_to_values(values));
                        rows.push(out, changed.as_deref().unwrap_or(b"INVALID"), None, &[]);
                    }
                    flush_if_large(turn)?;
                }
            }
            Continue(())
        };
        batch.answer(self, || worker, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        RowWriter::new(layout, self.form).heading(&[], false)
    }

    fn format(&self, own: Format) -> Format {
        if self.form.is_some() { Format::Line } else { own }
    }
}
