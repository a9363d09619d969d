//! The exact-cover matrix as the page draws it. A candidate is `9 cell + digit`, with digits from 0,
//! and the constraints are numbered as in [`Event`](ninefold::Event).

use std::collections::BTreeSet;

use ninefold::Pos;

pub(super) const CELLS: usize = 81;
pub(super) const CONSTRAINTS: usize = 4 * CELLS;

pub(super) fn cell_at(pos: Pos) -> usize {
    pos.row * 9 + pos.column
}

/// `value` counts from 1.
pub(super) fn candidate_at(pos: Pos, value: u8) -> usize {
    cell_at(pos) * 9 + usize::from(value) - 1
}

/// A cell's row (0 to 8), column (9 to 17) and box.
fn units_of(cell: usize) -> [usize; 3] {
    let (row, column) = (cell / 9, cell % 9);
    [row, 9 + column, 18 + row / 3 * 3 + column / 3]
}

pub(super) fn cells_of_unit(unit: usize) -> impl Iterator<Item = usize> {
    (0..9).map(move |place| match (unit / 9, unit % 9) {
        (0, row) => row * 9 + place,
        (1, column) => place * 9 + column,
        (_, square) => (square / 3 * 3 + place / 3) * 9 + square % 3 * 3 + place % 3,
    })
}

/// Such as `row 1`.
pub(super) fn unit_name(unit: usize) -> String {
    format!("{} {}", ["row", "column", "box"][unit / 9], unit % 9 + 1)
}

/// Such as `r4c3` or `b4·7`.
pub(super) fn constraint_name(constraint: usize) -> String {
    let (first, second) = (constraint % CELLS / 9 + 1, constraint % 9 + 1);
    match constraint / CELLS {
        0 => format!("r{first}c{second}"),
        area => format!("{}{first}·{second}", ['r', 'c', 'b'][area - 1]),
    }
}

pub(super) fn constraints_of(candidate: usize) -> [usize; 4] {
    let [row, column, square] =
        units_of(candidate / 9).map(|unit| CELLS + unit * 9 + candidate % 9);
    [candidate / 9, row, column, square]
}

pub(super) fn candidates_of(constraint: usize) -> Vec<usize> {
    match constraint.checked_sub(CELLS) {
        None => (constraint * 9..constraint * 9 + 9).collect(),
        Some(index) => cells_of_unit(index / 9).map(|cell| cell * 9 + index % 9).collect(),
    }
}

#[derive(Clone)]
pub(super) struct Matrix {
    /// Neither chosen nor ruled out.
    pub is_open: [bool; 9 * CELLS],
    pub is_covered: [bool; CONSTRAINTS],
}

impl Matrix {
    pub const FULL: Self = Self { is_open: [true; 9 * CELLS], is_covered: [false; CONSTRAINTS] };

    pub fn choose(&mut self, candidate: usize) {
        for constraint in constraints_of(candidate) {
            self.is_covered[constraint] = true;
            candidates_of(constraint).into_iter().for_each(|rival| self.is_open[rival] = false);
        }
    }

    pub fn options(&self, constraint: usize) -> Vec<usize> {
        candidates_of(constraint).into_iter().filter(|&candidate| self.is_open[candidate]).collect()
    }

    /// The open candidates that choosing `candidate` would rule out.
    pub fn rivals(&self, candidate: usize) -> BTreeSet<usize> {
        let all = constraints_of(candidate).into_iter().flat_map(|it| self.options(it));
        all.filter(|&other| other != candidate).collect()
    }

    /// A constraint that can no longer be met.
    pub fn starved(&self) -> Option<usize> {
        (0..CONSTRAINTS)
            .find(|&constraint| !self.is_covered[constraint] && self.options(constraint).is_empty())
    }
}
