//! `hunt redundant`, `hunt minimize` and `hunt expand` as jobs.

use std::ops::ControlFlow::{self, Break, Continue};

use super::seeds::classic;
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Format, Records};
use crate::grid::{Shape, Sudoku};
use crate::hunt::{CellSet, Hunter, uniquely_solved, with_singles};
use crate::jobs::answers::{Results, flush_if_large, refuse, verdict};
use crate::jobs::counts::Counts;
use crate::jobs::job::{Job, Outlet};
use crate::solver::{Interrupted, Status};

/// A hunting command that answers each record.
#[derive(Clone, Copy)]
pub enum HuntJob {
    /// The clues that can each go.
    Redundant,
    /// The puzzle with its singles.
    Expand,
    /// One minimal puzzle.
    Minimize {
        /// It chooses which.
        seed: u64,
    },
    /// Each minimal puzzle, and then an empty line.
    AllMinimal {
        /// The most for one record.
        limit: Option<u64>,
    },
}

impl HuntJob {
    /// Without a limit, no puzzle with more redundant clues has its minimal ones listed. Each such clue
    /// adds about half to their number, which is then in the millions.
    const MOST_REDUNDANT: usize = 40;

    /// Why a puzzle with so many redundant clues needs a limit, if it does.
    pub fn need_for_limit(redundant: usize) -> Option<String> {
        (redundant > Self::MOST_REDUNDANT).then(|| {
            format!("with {redundant} redundant clues, it has too many minimal puzzles to list without a limit")
        })
    }
}

impl Job for HuntJob {
    fn run(&self, mut batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        batch.has_slow_records = matches!(self, Self::AllMinimal { .. });
        let new_worker = || {
            let mut hunter = Hunter::new();
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let puzzles = match classic(records) {
                    Ok(puzzles) => puzzles,
                    Err(why) => return refuse(turn, &chunk.input_name, why),
                };
                let mut worker = Worker { job: *self, hunter: &mut hunter, chunk, turn };
                worker.answer(records, &puzzles).unwrap_or(Break(()))
            }
        };
        batch.answer(self, new_worker, sink)
    }
}

struct Worker<'a, 't, 's> {
    job: HuntJob,
    hunter: &'a mut Hunter,
    chunk: &'a Chunk,
    turn: &'a mut Turn<'t, 's, Results>,
}

impl Worker<'_, '_, '_> {
    /// It breaks if the batch has stopped.
    fn answer(
        &mut self,
        records: &Records,
        all: &[Sudoku],
    ) -> Result<ControlFlow<()>, Interrupted> {
        let outcomes = self.hunter.solve_all(all)?;
        let solved = uniquely_solved(all, &outcomes);
        let mut puzzles: Vec<Sudoku> = solved.clone().map(|(puzzle, _)| *puzzle).collect();
        let mut redundant = vec![CellSet::NONE; puzzles.len()];
        match self.job {
            HuntJob::Expand => puzzles.iter_mut().for_each(|it| *it = with_singles(it)),
            HuntJob::Minimize { seed } => puzzles = self.hunter.minimize_each(&puzzles, seed)?,
            _ => redundant = self.hunter.redundant_in(solved)?,
        }

        let mut answers = puzzles.iter().zip(redundant);
        for (record, content) in records.iter() {
            let results = &mut self.turn.output;
            let mut status = content.map(|index| outcomes[index].status());
            let answer = matches!(status, Ok(Status::Unique)).then(|| answers.next()).flatten();
            if let (HuntJob::AllMinimal { limit: None }, Some((_, redundant))) = (self.job, answer)
                && let Some(why) = HuntJob::need_for_limit(redundant.count())
            {
                results.note_left_out(&self.chunk.input_name, record.line, why);
                status = Ok(Status::LimitReached);
            }
            match (status, answer) {
                (Ok(Status::Unique), Some((puzzle, redundant))) => {
                    if self.push_answer(puzzle, redundant)?.is_break() {
                        return Ok(Break(()));
                    }
                }
                (Ok(status), _) => results.push_line(verdict(status)),
                (Err(fault), _) => {
                    results.note_fault(&self.chunk.input_name, fault);
                    results.push_line("INVALID");
                }
            }
            status.into_iter().for_each(|status| self.turn.output.counts.count_status(status));
            if matches!(self.job, HuntJob::AllMinimal { .. }) {
                self.turn.output.push_line("");
            }
        }
        Ok(Continue(()))
    }

    fn push_answer(
        &mut self,
        puzzle: &Sudoku,
        redundant: CellSet,
    ) -> Result<ControlFlow<()>, Interrupted> {
        let results = &mut self.turn.output;
        match self.job {
            HuntJob::Redundant if redundant.is_empty() => results.push_line("MINIMAL"),
            HuntJob::Redundant => {
                let names = redundant.map(|cell| Shape::classic().pos(cell).to_string());
                results.push_line(&names.collect::<Vec<_>>().join(" "));
            }
            HuntJob::AllMinimal { limit } => return self.push_minimals(puzzle, limit),
            _ => self.chunk.layout.notation().push_grid(
                &mut results.answers,
                &puzzle.0,
                Format::Line,
            ),
        }
        Ok(Continue(()))
    }

    fn push_minimals(
        &mut self,
        puzzle: &Sudoku,
        limit: Option<u64>,
    ) -> Result<ControlFlow<()>, Interrupted> {
        /// They come some thousands a second, so a reader never waits long for this many.
        const MINIMALS_PER_WRITE: u64 = 256;

        let Self { hunter, chunk, turn, .. } = self;
        let (mut count, mut batch_flow) = (0, Continue(()));
        let _ = hunter.visit_minimals(puzzle, &mut |minimal| {
            chunk.layout.notation().push_grid(&mut turn.output.answers, &minimal.0, Format::Line);
            count += 1;
            let is_due = count % MINIMALS_PER_WRITE == 0 && turn.is_first();
            batch_flow = if is_due { turn.flush() } else { flush_if_large(turn) };
            if Some(count) == limit { Break(()) } else { batch_flow }
        })?;
        Ok(batch_flow)
    }
}
