//! The library, as a program that depends on it sees it.

mod batches;
mod cancel;
mod errors;
mod grid;
mod strategy;
mod streams;

use ninefold::{Generator, Sudoku};

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

fn puzzles(count: u64) -> Vec<Sudoku> {
    Generator::new(1).generate(0..count).unwrap()
}

fn lines(puzzles: &[Sudoku]) -> String {
    puzzles.iter().map(|puzzle| format!("{puzzle}\n")).collect()
}
