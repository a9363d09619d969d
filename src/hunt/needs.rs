//! Which clues a puzzle needs, and a minimal puzzle inside it.
//!
//! A clue is *redundant* if the other clues allow no other digit in its cell. So each test is one
//! search, with that digit ruled out, which ends at its first solution.

use std::ops::ControlFlow::{self, Break};

use xxhash_rust::xxh3::xxh3_64;

use super::Hunter;
use super::cells::{CellSet, Masks, masks_of};
use super::swaps::clues_that_stop_a_swap;
use crate::grid::{ALL_DIGITS, Random, Sudoku};
use crate::solver::{Interrupted, Probes};

/// A puzzle, and those of its clues that are to be tested.
pub(super) type Question = (Sudoku, CellSet);

impl Hunter {
    /// For each question, the clues among those asked about that are redundant.
    pub(super) fn redundant_among(
        &mut self,
        questions: impl Iterator<Item = Question>,
    ) -> Result<Vec<CellSet>, Interrupted> {
        let mut tests =
            Tests { questions, masks: [0; _], untested: CellSet::NONE, redundant: Vec::new() };
        self.prober.run(&mut tests, &self.solver.goal)?;
        Ok(tests.redundant)
    }

    /// The redundant clues of each puzzle, which comes with its only solution.
    pub(crate) fn redundant_in<'a>(
        &mut self,
        solved: impl IntoIterator<Item = (&'a Sudoku, &'a Sudoku)>,
    ) -> Result<Vec<CellSet>, Interrupted> {
        self.redundant_among(solved.into_iter().map(|(puzzle, solution)| {
            (*puzzle, CellSet::of_clues(puzzle) - clues_that_stop_a_swap(puzzle, solution))
        }))
    }

    /// A minimal puzzle inside each of `puzzles`, which have one solution.
    pub(crate) fn minimize_each(
        &mut self,
        puzzles: &[Sudoku],
        seed: u64,
    ) -> Result<Vec<Sudoku>, Interrupted> {
        self.drop_redundant(puzzles.iter().map(about_all_clues).collect(), seed)
    }

    /// The same where only the clues that are asked about may be redundant. Each puzzle tries to drop
    /// them in an order of its own, and all take one step together, so that they fill the lanes.
    pub(super) fn drop_redundant(
        &mut self,
        questions: Vec<Question>,
        seed: u64,
    ) -> Result<Vec<Sudoku>, Interrupted> {
        let order_of = |&(puzzle, asked): &Question| {
            // Which clues are asked about may depend on the engine, so the order must not.
            let mut cells: Vec<u8> = CellSet::of_clues(&puzzle).map(|cell| cell as u8).collect();
            Random::new(seed, xxh3_64(&puzzle.0)).shuffle(&mut cells);
            cells.retain(|&cell| asked.contains(cell.into()));
            cells
        };
        let mut orders: Vec<(usize, Vec<u8>)> =
            questions.iter().map(order_of).enumerate().collect();
        let mut puzzles: Vec<Sudoku> = questions.into_iter().map(|(puzzle, _)| puzzle).collect();
        loop {
            orders.retain(|(_, order)| !order.is_empty());
            if orders.is_empty() {
                return Ok(puzzles);
            }
            let step = orders.iter_mut().filter_map(|(index, order)| {
                Some((puzzles[*index], CellSet::of(order.pop()?.into())))
            });
            let redundant = self.redundant_among(step)?;
            for (&(index, _), cells) in orders.iter().zip(redundant) {
                cells.for_each(|cell| puzzles[index].0[cell] = 0);
            }
        }
    }
}

fn about_all_clues(puzzle: &Sudoku) -> Question {
    (*puzzle, CellSet::of_clues(puzzle))
}

struct Tests<I> {
    questions: I,
    /// These two are of the last question.
    masks: Masks,
    untested: CellSet,
    redundant: Vec<CellSet>,
}

impl<I: Iterator<Item = Question>> Probes for Tests<I> {
    /// The number of the question, and the cell.
    type Tag = (u32, u8);

    fn next(&mut self, masks: &mut Masks) -> Option<Self::Tag> {
        let cell = loop {
            if let Some(cell) = self.untested.next() {
                break cell;
            }
            let (puzzle, asked) = self.questions.next()?;
            self.masks = masks_of(&puzzle);
            self.untested = asked;
            self.redundant.push(CellSet::NONE);
        };
        *masks = self.masks;
        masks[cell] ^= ALL_DIGITS;
        Some((self.redundant.len() as u32 - 1, cell as u8))
    }

    fn found(&mut self, _: Self::Tag, _: &Sudoku) -> ControlFlow<()> {
        Break(())
    }

    fn exhausted(&mut self, (question, cell): Self::Tag) {
        self.redundant[question as usize].insert(cell.into());
    }
}
