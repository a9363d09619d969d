//! `hunt near` as a job.
//!
//! The threads share bases, and not records, so that one large neighbourhood keeps them all busy.

use std::collections::VecDeque;

use super::each::{classic, why_left_out};
use crate::batch::pipeline::{self, Source};
use crate::batch::{Reusable, Turn};
use crate::corpus::Minlex;
use crate::format::{ALL, Batch, Column, Kind, Results, StreamError, Value};
use crate::grid::Sudoku;
use crate::hunt::{BASES_AT_ONCE, Base, Bases, HuntError, Hunter, Known, Vicinity};
use crate::solver::{Options, OptionsError, Solver, Status};
use crate::stream::{
    Dealt, Done, Inputs, Job, Neighbours, Out, Output, Reader, Run, Sink, StreamSummary, Task,
    Totals, Wants,
};

/// Gives the minlex forms of each puzzle's neighbours, each once in all its runs. They are lines, or the column
/// `ninefold_puzzle` for a typed sink. [`StreamSummary::kept`] is their number.
#[derive(Debug)]
pub struct Near {
    vicinity: Vicinity,
    solver: Solver,
    known: Known,
}

impl Near {
    /// It leaves out the classes that are `known`, and adds to them those that it writes. The proof that a record has one solution has the
    /// budget of `options`.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn new(vicinity: Vicinity, known: &Known, options: &Options) -> Result<Self, OptionsError> {
        Ok(Self { vicinity, solver: Solver::proving_uniqueness(options)?, known: known.clone() })
    }
}

impl Known {
    /// Adds the classes of a `catalogue`. `sink` hears of its invalid records.
    ///
    /// # Errors
    /// As [`Job::run`].
    pub fn learn(
        &self,
        catalogue: Reader<'_>,
        sink: Sink<'_>,
    ) -> Result<StreamSummary, StreamError> {
        Run::all(Task::default(), catalogue, sink.without_answers(), || {
            |batch: &Batch, _: &mut Out<'_, '_, '_>| {
                classic(batch).map(|puzzles| self.add(&puzzles))
            }
        })
    }
}

impl Job for Near {
    fn run(&self, reader: Reader<'_>, mut sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        let (threads, cancel, vicinity) =
            (reader.thread_count(), reader.cancel.clone(), self.vicinity);
        let new_worker = || {
            let mut hunter = cancel.iter().fold(Hunter::new(), Hunter::cancel);
            let mut minlex = Minlex::default();
            move |(bases, notes): &mut Piece, turn: &mut Turn<'_, '_, Done<Forms>>| {
                turn.output = std::mem::take(notes);
                // It only fails once it is cancelled, and then nothing more is written.
                let neighbours = hunter.neighbours(bases, &vicinity).unwrap_or_default();
                turn.output.output.0.extend(neighbours.iter().map(|puzzle| minlex.of(puzzle)));
            }
        };
        let (neighbours, mut totals) =
            (Neighbours::default(), Totals { cancel: cancel.clone(), ..Totals::default() });
        let inputs = Inputs::new(reader, &neighbours, totals.bytes_read.clone())?;
        let dealer = Dealer {
            inputs,
            dealt: Dealt::default(),
            solver: self.solver.clone(),
            vicinity,
            seeds: VecDeque::new(),
        };
        pipeline::run(threads, dealer, new_worker, |done: &mut Done<Forms>| {
            done.output.0.retain(|form| self.known.insert(form));
            done.summary.kept = done.output.0.len() as u64;
            let (messages, forms) = (&totals.add(done)?, &done.output.0);
            let mut typed = Results {
                rows: Vec::new(),
                columns: vec![Column::new("ninefold_puzzle", Kind::Grid)],
            };
            let mut lines = Vec::new();
            for form in forms {
                match sink.wants {
                    Wants::Bytes => lines.extend(form.to_line().into_iter().chain([b'\n'])),
                    _ => typed.push(0, [Value::Grid(&form.0)]),
                }
            }
            sink.give(Output {
                answers: &lines,
                columns: &typed.columns,
                messages,
                ..totals.output()
            })
        })?;
        Ok(totals.summary)
    }
}

#[derive(Default)]
struct Forms(Vec<Sudoku>);

impl Reusable for Forms {
    fn clear(&mut self) {
        self.0.clear();
    }
}

/// Some bases. The first piece of a batch also has its counts and its messages.
type Piece = (Vec<Base>, Done<Forms>);

/// Reads a few seeds at a time, and deals out their bases.
struct Dealer<'a, 'n> {
    inputs: Inputs<'a, 'n>,
    dealt: Dealt,
    solver: Solver,
    vicinity: Vicinity,
    seeds: VecDeque<Bases>,
}

impl Dealer<'_, '_> {
    fn admit_seeds(&mut self, notes: &mut Done<Forms>) -> Result<(), StreamError> {
        let Dealt { batch, wanted } = &mut self.dealt;
        batch.decode(wanted.as_ref().unwrap_or(&ALL))?;
        notes.note_batch(batch);
        let puzzles = classic(batch)?;
        for ((record, puzzle), outcome) in
            batch.valid().zip(&*puzzles).zip(self.solver.solve_batch(&puzzles))
        {
            let bases = self.vicinity.bases(puzzle, outcome.status());
            let has_too_many = matches!(bases, Err(HuntError::TooManyBases { .. }));
            notes.summary.count_status(if has_too_many {
                Status::LimitReached
            } else {
                outcome.status()
            });
            match bases {
                Ok(bases) => self.seeds.push_back(bases),
                Err(why) => notes.note(record.file(), record.line(), why_left_out(&why)),
            }
        }
        Ok(())
    }
}

impl Source for Dealer<'_, '_> {
    type Piece = Piece;
    type Error = StreamError;

    fn next(&mut self, _: usize, (piece, notes): &mut Piece) -> Result<bool, StreamError> {
        /// So few keep the count of the records close to the work that is done.
        const SEEDS_PER_BATCH: usize = 16;

        if self.seeds.is_empty() {
            if !self.inputs.next(SEEDS_PER_BATCH, &mut self.dealt)? {
                return Ok(false);
            }
            self.admit_seeds(notes)?;
        }
        piece.clear();
        while let Some(bases) = self.seeds.front_mut() {
            piece.extend(bases.take(BASES_AT_ONCE - piece.len()));
            if piece.len() == BASES_AT_ONCE {
                break;
            }
            self.seeds.pop_front();
        }
        Ok(true)
    }
}
