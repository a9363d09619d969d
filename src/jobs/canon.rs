//! `canon` as a job.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use xxhash_rust::xxh3::xxh3_128;

use super::answers::{Results, refuse};
use super::counts::Counts;
use super::job::{Job, Outlet, Output};
use crate::batch::{Batch, Error, Turn};
use crate::corpus::Forms;
use crate::format::{Chunk, Format, Records, push_sudoku};

/// What `ninefold canon` does.
pub struct CanonJob {
    /// Whether a form that has been written is left out.
    pub is_unique: bool,
}

impl Job for CanonJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let mut forms = Forms::default();
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                for (_, content) in records.iter() {
                    let results = &mut turn.output;
                    results.counts.unsearched += u64::from(content.is_ok());
                    match content {
                        Err(fault) => {
                            results.note_fault(&chunk.input_name, fault);
                            results.push_line("INVALID");
                        }
                        Ok(index) if records.is_plain() => {
                            push_sudoku(
                                &mut results.answers,
                                &forms.of_sudoku(&records.sudokus()[index]),
                                Format::Line,
                            );
                        }
                        Ok(index) => {
                            let grid = &records.grids()[index];
                            let Some(form) = forms.of_grid(grid) else {
                                let why = format!(
                                    "only 4x4, 6x6 and 9x9 clues in plain boxes have a minlex form, not {} puzzles",
                                    grid.kind()
                                );
                                return refuse(turn, &chunk.input_name, why);
                            };
                            results.answers.extend(
                                form.iter()
                                    .map(|&value| if value == 0 { b'.' } else { b'0' + value }),
                            );
                            results.answers.push(b'\n');
                        }
                    }
                }
                Continue(())
            }
        };
        if !self.is_unique {
            return batch.answer(self, new_worker, sink);
        }
        let mut seen = BTreeSet::new();
        batch.answer(self, new_worker, &mut |output| {
            let lines = output.answers.split_inclusive(|&byte| byte == b'\n');
            let firsts: Vec<&[u8]> =
                lines.filter(|line| *line == b"INVALID\n" || seen.insert(xxh3_128(line))).collect();
            sink(Output { answers: &firsts.concat(), ..output })
        })
    }
}
