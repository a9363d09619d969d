//! Puzzles of one shape and their results, in flat buffers.

use std::ops::Range;

use super::outcome::Outcome;
use crate::grid::{Grid, Puzzles, Shape, Stored, Sudoku, Symbols};

/// The cells of all puzzles, end to end.
#[derive(Clone, Copy)]
pub(crate) enum Cells<'a> {
    /// A value for each, with 0 for a blank.
    Clues(&'a [u8]),
    /// A mask for each. Bit `v - 1` stands for the value `v`.
    Candidates(&'a [u64]),
}

/// Puzzles that have one shape. No value is above its size.
#[derive(Clone, Copy)]
pub(crate) struct Shaped<'a> {
    pub shape: &'a Shape,
    pub cells: Cells<'a>,
}

impl<'a> Shaped<'a> {
    /// The puzzle with this index among `puzzles`.
    pub fn one_of(puzzles: &'a Puzzles, index: usize) -> Self {
        match puzzles.stored() {
            Stored::Sudokus(sudokus) => {
                Self { shape: Shape::classic(), cells: Cells::Clues(&sudokus[index].0) }
            }
            Stored::Clues(shape, _, clues) => {
                Self { shape, cells: Cells::Clues(clues) }.part(index..index + 1)
            }
            Stored::Grids(grids) => Self::of_grid(&grids[index]),
        }
    }

    pub fn of_grid(grid: &'a Grid) -> Self {
        Self { shape: grid.shape(), cells: Cells::Candidates(grid.masks()) }
    }

    /// The puzzles with these indices.
    pub fn part(self, indices: Range<usize>) -> Self {
        let own = indices.start * self.shape.cells()..indices.end * self.shape.cells();
        let cells = match self.cells {
            Cells::Clues(clues) => Cells::Clues(&clues[own]),
            Cells::Candidates(masks) => Cells::Candidates(&masks[own]),
        };
        Self { cells, ..self }
    }

    pub(super) fn as_sudokus(self) -> Option<&'a [Sudoku]> {
        match self.cells {
            Cells::Clues(clues) if self.shape.is_classic() => {
                Sudoku::from_rows(clues.as_chunks().0).ok()
            }
            _ => None,
        }
    }

    pub(super) fn grid(self, index: usize) -> Grid {
        let symbols = Symbols::usual(self.shape.size());
        match self.part(index..index + 1).cells {
            Cells::Clues(clues) => Grid::from_fitting(self.shape, &symbols, clues),
            Cells::Candidates(masks) => Grid::from_masks(self.shape, &symbols, masks.into()),
        }
    }

    /// Whether two clues of a puzzle clash.
    pub(super) fn has_clash(self, index: usize) -> bool {
        match self.part(index..index + 1).cells {
            Cells::Clues(clues) => self.shape.has_clash(|cell| clues[cell]),
            Cells::Candidates(masks) => self.shape.has_clash(|cell| match masks[cell] {
                mask if mask.is_power_of_two() => mask.ilog2() as u8 + 1,
                _ => 0,
            }),
        }
    }
}

/// The places for the outcomes of some puzzles, and for the first solution of each.
pub(crate) struct Results<'a> {
    pub outcomes: &'a mut [Outcome<()>],
    solutions: &'a mut [u8],
    cells: usize,
}

impl<'a> Results<'a> {
    pub fn new(outcomes: &'a mut [Outcome<()>], solutions: &'a mut [u8]) -> Self {
        Self { cells: solutions.len() / outcomes.len().max(1), outcomes, solutions }
    }

    #[inline(always)]
    pub(super) fn solution(&mut self, index: usize) -> &mut [u8] {
        &mut self.solutions[index * self.cells..][..self.cells]
    }

    pub(super) fn set(&mut self, index: usize, outcome: &Outcome<Vec<u8>>) {
        self.outcomes[index] = outcome.view(|_| ());
        self.solution(index).copy_from_slice(&outcome.first);
    }

    /// The places of the puzzles with these indices.
    pub(super) fn part(&mut self, indices: Range<usize>) -> Results<'_> {
        let solutions = &mut self.solutions[indices.start * self.cells..indices.end * self.cells];
        Results { outcomes: &mut self.outcomes[indices], solutions, cells: self.cells }
    }

    /// All places, for a call that gives them back.
    pub(super) fn all(&mut self) -> Results<'_> {
        Results { outcomes: self.outcomes, solutions: self.solutions, cells: self.cells }
    }
}
