//! The geometry of the classic grid, in the order in which Sudoku Explainer looks at it.
//!
//! A set of cells is a `u128`. Units are numbered as in [`Cover`]: rows, columns, and then boxes.

use std::sync::{Arc, LazyLock};

use crate::grid::{CELLS, Shape};
use crate::human::board::Board;
use crate::human::cover::{Cover, Crossing};

/// Boxes, columns, and then rows.
pub(super) const UNIT_ORDER: [usize; 27] = {
    let (mut order, mut index) = ([0; 27], 0);
    while index < 27 {
        order[index] = (2 - index / 9) * 9 + index % 9;
        index += 1;
    }
    order
};

/// The classic shape, on which the finders of patterns follow [`UNIT_ORDER`].
pub(super) static COVER: LazyLock<Arc<Cover>> = LazyLock::new(|| {
    let mut cover = Cover::new(Shape::classic());
    cover.unit_order = UNIT_ORDER.into();
    let kind = |unit: usize| 2 - unit / 9;
    cover.crossings.sort_by_key(|crossing| (kind(crossing.unit), kind(crossing.other)));
    Arc::new(cover)
});

/// Box and column, box and row, column and box, and then row and box.
pub(super) fn crossings() -> &'static [Crossing] {
    &COVER.crossings
}

/// The indices in [`crossings`] of those of `unit` that have its cell `index`. A line has only one, which comes twice.
#[inline]
pub(super) fn crossings_through(unit: usize, index: usize) -> [usize; 2] {
    let first = unit % 9 * 3;
    // A box's rows, like a line's boxes, each have three indices in a row.
    let along = (3 - unit / 9) * 27 + first + index / 3;
    [if unit / 9 == 2 { first + index % 3 } else { along }, along]
}

/// The box, the row and the column of `cell`.
pub(super) const fn units_of(cell: usize) -> [usize; 3] {
    let (row, column) = (cell / 9, cell % 9);
    [18 + row / 3 * 3 + column / 3, row, 9 + column]
}

pub(super) const fn cell_at(unit: usize, index: usize) -> usize {
    let number = unit % 9;
    match unit / 9 {
        0 => number * 9 + index,
        1 => index * 9 + number,
        _ => (number / 3 * 3 + index / 3) * 9 + number % 3 * 3 + index % 3,
    }
}

/// For each unit, its cells in order.
pub(super) static CELLS_OF: [[u8; 9]; 27] = {
    let (mut cells, mut index) = ([[0; 9]; 27], 0);
    while index < 27 * 9 {
        cells[index / 9][index % 9] = cell_at(index / 9, index % 9) as u8;
        index += 1;
    }
    cells
};

/// For each unit, its cells.
pub(super) static UNITS: [u128; 27] = {
    let (mut units, mut index) = ([0; 27], 0);
    while index < 27 * 9 {
        units[index / 9] |= 1 << cell_at(index / 9, index % 9);
        index += 1;
    }
    units
};

/// For each cell, the other cells of its units.
pub(super) static PEERS: [u128; CELLS] = {
    let (mut peers, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        let [in_box, row, column] = units_of(cell);
        peers[cell] = (UNITS[in_box] | UNITS[row] | UNITS[column]) & !(1 << cell);
        cell += 1;
    }
    peers
};

#[inline]
pub(super) fn cells_in(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(cell)
    })
}

pub(super) fn set_of(cells: impl IntoIterator<Item = usize>) -> u128 {
    cells.into_iter().fold(0, |set, cell| set | 1 << cell)
}

/// The cells whose candidates pass a test.
#[inline]
pub(super) fn cells_where(board: &Board, is_wanted: impl Fn(u64) -> bool) -> u128 {
    let word = |cells: &[u64]| {
        cells.iter().rfold(0, |set, &digits| set << 1 | u64::from(is_wanted(digits)))
    };
    u128::from(word(&board.options[..64])) | u128::from(word(&board.options[64..CELLS])) << 64
}

/// For each digit, the cells that have it as a candidate.
pub(super) fn holders_of(board: &Board) -> [u128; 9] {
    std::array::from_fn(|digit| {
        (0..9).rfold(0, |set, row| set << 9 | u128::from(board.places_in(row)[digit]))
    })
}

/// The cells that see all of `cells`.
pub(super) fn common_peers(cells: u128) -> u128 {
    cells_in(cells).fold((1 << CELLS) - 1, |common, cell| common & PEERS[cell])
}

/// The units that hold all of `cells`, which are not none.
pub(super) fn common_units(cells: u128) -> impl Iterator<Item = usize> {
    units_of(cells.trailing_zeros() as usize)
        .into_iter()
        .filter(move |&unit| cells & !UNITS[unit] == 0)
}
