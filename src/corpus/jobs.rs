//! `rate`, `canon` and `shuffle` as jobs on the batch pipeline.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use xxhash_rust::xxh3::xxh3_128;

use super::canon::Forms;
use super::rate::reason;
use crate::batch::append::{self, Column};
use crate::batch::{
    Batch, Counts, Error, Job, Outlet, Output, Results, Turn, flush_if_large, refuse, verdict,
};
use crate::format::{Chunk, Format, Layout, Records, push_sudoku};
use crate::grid::{Isomorphism, Random};
use crate::solver::{Solver, Status};

pub(crate) struct RateJob {
    /// Whether the input's own columns go before the results.
    pub appends: bool,
}

impl RateJob {
    const COLUMNS: [Column; 4] = [
        Column::text("ninefold_status"),
        Column::number("ninefold_rating"),
        Column::text("ninefold_technique"),
        Column::number("ninefold_level"),
    ];
}

impl Job for RateJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let (mut solver, mut outcomes) = (Solver::default(), Vec::new());
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let puzzles = match records.as_classic() {
                    Ok(puzzles) => puzzles,
                    Err(kind) => {
                        return refuse(
                            turn,
                            &chunk.input_name,
                            format!("only classic 9x9 clues can be rated, not {kind} puzzles"),
                        );
                    }
                };
                solver.solve_into(&puzzles, &mut outcomes);
                for (record, content) in records.iter() {
                    let results = &mut turn.output;
                    let (mut cells, mut line) = (vec!["invalid".to_owned()], "INVALID".to_owned());
                    match content {
                        Err(fault) => results.note_fault(&chunk.input_name, fault),
                        Ok(index) => {
                            let status = outcomes[index].status();
                            results.counts.count(&outcomes[index]);
                            (cells[0], line) = (status.to_string(), verdict(status).into());
                            if status == Status::Unique {
                                let rating = reason(&puzzles[index], |_, _| {});
                                cells.extend([
                                    format!("{:.1}", rating.score()),
                                    rating.technique().into(),
                                    rating.level().to_string(),
                                ]);
                                line = cells[1..].join("\t");
                            }
                        }
                    }
                    if self.appends {
                        let own = chunk.text_as_row(records, record, content.ok());
                        let added = append::filled(&Self::COLUMNS, cells);
                        chunk.layout.push_record(&mut results.answers, &own, &added);
                    } else {
                        results.push_line(&line);
                    }
                }
                Continue(())
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn header(&self, layout: &dyn Layout) -> Option<Vec<u8>> {
        self.appends.then(|| layout.header(&append::filled(&Self::COLUMNS, Vec::new())))?
    }

    fn signature(&self, layout: &dyn Layout) -> Option<String> {
        self.appends.then(|| layout.columns())
    }
}

pub(crate) struct CanonJob {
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

pub(crate) struct ShuffleJob {
    pub seed: u64,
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
