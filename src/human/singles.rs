//! The three rungs of singles for many classic puzzles at once, one in each lane.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};

use super::ladder::SINGLES;
use crate::grid::{ALL_DIGITS, CELLS, Sudoku};

pub(super) const LANES: usize = 16;

/// How far singles take a puzzle.
#[derive(Clone, Copy)]
pub(super) enum Reached {
    /// The easiest rung that solves it, with those below.
    Solved(usize),
    Stuck(Sudoku),
}

/// Each of `puzzles` has a solution, and there are at most [`LANES`] of them.
pub(super) fn climb(puzzles: &[&Sudoku]) -> [Reached; LANES] {
    dispatch!(Level::new(), simd => climb_with(simd, puzzles))
}

#[inline(always)]
fn climb_with<S: Simd>(simd: S, puzzles: &[&Sudoku]) -> [Reached; LANES] {
    // A lane without a puzzle is full from the start.
    let mut digits = [[ALL_DIGITS; LANES]; CELLS];
    for (lane, puzzle) in puzzles.iter().enumerate().take(LANES) {
        for (cell, &value) in puzzle.0.iter().enumerate() {
            digits[cell][lane] = 1 << value >> 1;
        }
    }
    let mut rungs = [SINGLES; LANES];
    for rung in 0..SINGLES {
        let with_blanks = loop {
            let (grown, with_blanks) = place_singles(simd, &mut digits, rung);
            if grown == 0 {
                break with_blanks;
            }
        };
        for lane in (0..LANES).filter(|lane| with_blanks >> lane & 1 == 0) {
            rungs[lane] = rungs[lane].min(rung);
        }
        if with_blanks == 0 {
            break;
        }
    }
    let value = |digit: u16| (u16::BITS - digit.leading_zeros()) as u8;
    from_fn(|lane| match rungs[lane] {
        SINGLES => Reached::Stuck(Sudoku(from_fn(|cell| value(digits[cell][lane])))),
        rung => Reached::Solved(rung),
    })
}

/// The cells of each box, and then of each row and each column.
const UNITS: [[u8; 9]; 27] = {
    let (mut units, mut cell) = ([[0; 9]; 27], 0);
    while cell < CELLS {
        let (row, column) = (cell / 9, cell % 9);
        units[row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = cell as u8;
        units[9 + row][column] = cell as u8;
        units[18 + column][row] = cell as u8;
        cell += 1;
    }
    units
};

/// One round of the rungs up to `rung`. It returns the lanes that it changed, and those that had a blank.
#[inline(always)]
fn place_singles<S: Simd>(simd: S, digits: &mut [[u16; LANES]; CELLS], rung: usize) -> (u64, u64) {
    let none = u16x16::splat(simd, 0);
    let mut held = [none; 27];
    for (held, cells) in held.iter_mut().zip(&UNITS) {
        for &cell in cells {
            *held |= u16x16::simd_from(simd, digits[usize::from(cell)]);
        }
    }
    let (mut open, mut any_open, mut grown) = ([none; CELLS], none, none);
    for (square, cells) in UNITS[..9].iter().enumerate() {
        for cell in cells.map(usize::from) {
            let own = u16x16::simd_from(simd, digits[cell]);
            let free = (held[square] | held[9 + cell / 9] | held[18 + cell % 9]) ^ ALL_DIGITS;
            open[cell] = own.simd_eq(0).select(free, none);
            any_open |= open[cell];
            if rung == 2 {
                let naked = (open[cell] & (open[cell] - 1)).simd_eq(0).select(open[cell], none);
                grown |= naked;
                digits[cell] = (own | naked).into();
            }
        }
    }
    for cells in &UNITS[..if rung == 0 { 9 } else { 27 }] {
        let (mut once, mut twice) = (none, none);
        for &cell in cells {
            twice |= once & open[usize::from(cell)];
            once |= open[usize::from(cell)];
        }
        grown |= once & !twice;
        for cell in cells.map(usize::from) {
            digits[cell] = (u16x16::simd_from(simd, digits[cell]) | (open[cell] & !twice)).into();
        }
    }
    ((!grown.simd_eq(0)).to_bitmask(), (!any_open.simd_eq(0)).to_bitmask())
}
