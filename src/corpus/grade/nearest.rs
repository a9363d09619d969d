//! The solution that a wrong prediction is compared with, if its puzzle has several and no label.

use std::ops::ControlFlow::Continue;

use crate::grid::Grid;
use crate::solver::{Shaped, Solver};

/// Up to so many solutions, the nearest is found for certain. Listing them takes about 0.1 ms.
const MOST_LISTED: u64 = 256;

/// The solution of `puzzle` that has most cells in common with `prediction`, among those that are listed.
pub(super) fn nearest_solution(puzzle: &Grid, prediction: &[u8], solver: &mut Solver) -> Vec<u8> {
    if prediction.is_empty() {
        return Vec::new();
    }
    let mut goal = solver.goal.clone();
    goal.solutions = MOST_LISTED;
    let (mut nearest, mut most_shared) = (Vec::new(), 0);
    let mut compare = |solution: &[u8]| {
        let shared = solution.iter().zip(prediction).filter(|(a, b)| a == b).count();
        if nearest.is_empty() || shared > most_shared {
            (nearest, most_shared) = (solution.to_vec(), shared);
        }
        Continue(())
    };
    let mut list = |puzzle: &Grid| {
        solver.search_alone(Shaped::of_grid(puzzle), &goal, Some(&mut compare)).is_exhaustive()
    };
    if !list(puzzle) {
        list(&with_sound_cells(puzzle, prediction));
    }
    nearest
}

/// `puzzle` with further clues: the cells of `prediction` that clash with no other.
fn with_sound_cells(puzzle: &Grid, prediction: &[u8]) -> Grid {
    let shape = puzzle.shape();
    let narrowed = |(cell, &candidates): (usize, &u64)| {
        let value = prediction[cell];
        let is_sound = value != 0 && shape.peers(cell).all(|peer| prediction[peer] != value);
        let own = if is_sound { candidates & 1 << (value - 1) } else { 0 };
        if own == 0 { candidates } else { own }
    };
    let masks = puzzle.masks().iter().enumerate().map(narrowed).collect();
    Grid::from_masks(shape, puzzle.symbols(), masks)
}
