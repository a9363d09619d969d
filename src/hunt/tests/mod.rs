//! Each operation against a version that tries everything.

mod climb;
mod clues;
mod scales;

use crate::corpus::Generator;
use crate::grid::Sudoku;
use crate::solver::{Options, Solver, Status};
use crate::testing::setting;

/// `scripts/differential.sh` asks for others, and for more.
fn puzzles(usual_count: u64, clues: std::ops::RangeInclusive<usize>) -> Vec<Sudoku> {
    let count = usual_count * setting("PROPERTY_CASES", 20).div_ceil(20);
    Generator::new(setting("PROPERTY_SEED", 1)).clues(clues).generate(0..count).unwrap()
}

/// A strategy that shares no code with the engine.
struct Oracle(Solver);

impl Oracle {
    fn new() -> Self {
        Self(Solver::for_constants(&Options::new().strategy("bitboard")))
    }

    fn is_unique(&mut self, puzzle: &Sudoku) -> bool {
        self.0.solve(puzzle).status() == Status::Unique
    }

    fn solution(&mut self, puzzle: &Sudoku) -> Sudoku {
        *self.0.solve(puzzle).solution().unwrap()
    }

    fn redundant(&mut self, puzzle: &Sudoku) -> Vec<usize> {
        clues(puzzle).filter(|&cell| self.is_unique(&with(puzzle, cell, 0))).collect()
    }

    fn is_minimal(&mut self, puzzle: &Sudoku) -> bool {
        self.is_unique(puzzle) && clues(puzzle).all(|cell| !self.is_unique(&with(puzzle, cell, 0)))
    }
}

fn clues(puzzle: &Sudoku) -> impl Iterator<Item = usize> {
    (0..81).filter(|&cell| puzzle.0[cell] != 0)
}

fn with(puzzle: &Sudoku, cell: usize, value: u8) -> Sudoku {
    let mut changed = *puzzle;
    changed.0[cell] = value;
    changed
}
