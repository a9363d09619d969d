//! `shuffle` as a job.

use std::ops::ControlFlow::Continue;

use super::answers::{Results, flush_if_large};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Format, Layout, Records};
use crate::grid::{Isomorphism, Random};

/// What `ninefold shuffle` does.
pub struct ShuffleJob {
    /// The same one gives the same isomorphs.
    pub seed: u64,
    /// Of each record.
    pub copies: u64,
}

impl Job for ShuffleJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let worker = |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
            let layout = &*chunk.layout;
            let notation = layout.notation();
            for (record, content) in records.iter() {
                match content {
                    Ok(_) => turn.output.counts.unsearched += 1,
                    Err(fault) => turn.output.note_fault(&chunk.input_name, fault),
                }
                // A record's place is the same in every shard, unlike its number.
                let mut random =
                    Random::new(self.seed, chunk.input_number << 44 | chunk.place_of(record));
                for _ in 0..self.copies {
                    let change = Isomorphism::of_shape(&notation.shape, &mut random);
                    turn.output.begin_answer(record.format);
                    let (out, own) = (&mut turn.output.answers, &chunk.text()[record.span.clone()]);
                    match content {
                        Err(_) => turn.output.push_line("INVALID"),
                        Ok(index)
                            if record.format == Format::Grid
                                || (records.is_plain()
                                    && own == records.sudokus()[index].to_line()) =>
                        {
                            notation.push_grid(
                                out,
                                &change.apply_to_values(&records.values(index)),
                                record.format,
                            );
                        }
                        Ok(_) => {
                            let changed =
                                layout.changed(own, &|values| change.apply_to_values(values));
                            layout.push_record(out, changed.as_deref().unwrap_or(b"INVALID"), &[]);
                        }
                    }
                    flush_if_large(turn)?;
                }
            }
            Continue(())
        };
        batch.answer(self, || worker, sink)
    }

    fn header(&self, layout: &dyn Layout) -> Option<Vec<u8>> {
        layout.header(&[])
    }

    fn signature(&self, layout: &dyn Layout) -> Option<String> {
        Some(layout.signature())
    }

    fn format(&self, own: Format) -> Format {
        own
    }
}
