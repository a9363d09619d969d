//! What one box can deduce, without a branch.
//!
//! A *chute* is a band or a stack, and a *triad* is the three cells that a line shares with a box.
//! A box is known by the digits that each of its six triads can still hold, and that is all that
//! its neighbours see. A visit makes its cells from them, narrows those, and makes the triads again:
//!
//! ```text
//! triad &= digits that the chute's other two boxes leave to its line   (locked candidates)
//! must   = digits of a triad that are in neither parallel triad
//! triad  = must, where that has three digits                           (hidden triple)
//! cell   = its row's triad & its column's triad
//! cell  &= must of its row & must of its column, if not empty          (hidden single)
//! cell  -= digits of the box's other solved cells                      (naked single)
//! triad  = union of its three cells
//! ```
//!
//! The first step also carries singles along rows and columns, so no rule looks at a whole line.
//! A solved cell need not be stored: its digit has one row and one column, and so is a hidden single.

use crate::grid::ALL_DIGITS;
use crate::solver::lanes::vector::{Vector, in_any, in_two};

/// Three parallel triads of a box.
pub(super) type Lines<V> = [V; 3];

/// The cells of a box, by row and then by column.
pub(super) type Square<V> = [[V; 3]; 3];

/// A box after a visit. The compiler drops the parts that a caller does not read.
pub(super) struct Visited<V> {
    pub rows: Lines<V>,
    pub columns: Lines<V>,
    pub cells: Square<V>,
    /// The digits that had two places or more.
    movable: V,
    /// The sum of the solved cells' digits.
    solved: V,
}

/// Of the digits in `own`, those that the chute's other two boxes can place in its other two lines.
#[inline(always)]
pub(super) fn left_by_others<V: Vector>(own: Lines<V>, a: Lines<V>, b: Lines<V>) -> Lines<V> {
    [
        own[0] & ((a[1] & b[2]) | (a[2] & b[1])),
        own[1] & ((a[0] & b[2]) | (a[2] & b[0])),
        own[2] & ((a[0] & b[1]) | (a[1] & b[0])),
    ]
}

/// Applies the rules within a box. `marks` are its pencilmarks, if the puzzle has any.
#[inline(always)]
pub(super) fn visit<const TRIPLES: bool, V: Vector>(
    mut rows: Lines<V>,
    mut columns: Lines<V>,
    marks: Option<&Square<V>>,
) -> Visited<V> {
    let (in_two_rows, in_two_columns) = (in_two(rows), in_two(columns));
    if TRIPLES {
        apply_hidden_triples(&mut rows, in_two_rows);
        apply_hidden_triples(&mut columns, in_two_columns);
    }
    let movable = in_two_rows | in_two_columns;
    let mut cells = [columns; 3];
    for row in 0..3 {
        for column in 0..3 {
            let mut cell = rows[row] & columns[column];
            if let Some(marks) = marks {
                cell &= marks[row][column];
            }
            cells[row][column] = cell.without_if_any(movable, cell.without(movable));
        }
    }
    let solved = apply_naked_singles(&mut cells);
    Visited { rows: rows_of(&cells), columns: columns_of(&cells), cells, movable, solved }
}

/// Clears the `movable` digits from each triad that must hold three others.
#[inline(always)]
fn apply_hidden_triples<V: Vector>(triads: &mut Lines<V>, movable: V) {
    for triad in triads {
        *triad = triad.without_if_three(movable, triad.without(movable));
    }
}

/// Clears each solved cell's digit from the rest of the box, and returns the sum of those digits.
#[inline(always)]
fn apply_naked_singles<V: Vector>(square: &mut Square<V>) -> V {
    let mut singles = *square;
    for cell in singles.as_flattened_mut() {
        *cell = cell.if_single();
    }
    // In a sound box the sum of the singles is their union. If a digit is solved twice, it drops out
    // of the sum and both its cells are emptied. If thrice, its carry wipes out the next digit; the
    // carry of three nines is the one that `Health` has to look for.
    let [a, b, c] = singles;
    let solved = (a[0] + a[1] + a[2]) + (b[0] + b[1] + b[2]) + (c[0] + c[1] + c[2]);
    for (cell, &own) in square.as_flattened_mut().iter_mut().zip(singles.as_flattened()) {
        *cell = cell.without(solved ^ own);
    }
    solved
}

#[inline(always)]
pub(super) fn rows_of<V: Vector>(square: &Square<V>) -> Lines<V> {
    [in_any(square[0]), in_any(square[1]), in_any(square[2])]
}

#[inline(always)]
pub(super) fn columns_of<V: Vector>([a, b, c]: &Square<V>) -> Lines<V> {
    [a[0] | b[0] | c[0], a[1] | b[1] | c[1], a[2] | b[2] | c[2]]
}

/// The sum of a box's triads as numbers. Digits only ever leave, so any change lowers it.
#[inline(always)]
pub(super) fn weight_of<V: Vector>(rows: Lines<V>, columns: Lines<V>) -> V {
    (rows[0] + rows[1] + rows[2]) + (columns[0] + columns[1] + columns[2])
}

/// If a box holds every digit, its rows add up to at least `ALL_DIGITS`, and to exactly that if no
/// digit is in two of them. Likewise its columns. So this least weight means one cell for each
/// digit, and as no cell is empty, one digit in each cell.
pub(super) const SOLVED_WEIGHT: u16 = 2 * ALL_DIGITS;

/// The signs of a contradiction in some boxes.
pub(super) struct Health<V> {
    smallest_cell: V,
    in_every_box: V,
    solved_sums: V,
}

impl<V: Vector> Health<V> {
    #[inline(always)]
    pub fn new(simd: V::Token) -> Self {
        let all = V::splat(simd, ALL_DIGITS);
        Self { smallest_cell: all, in_every_box: all, solved_sums: all.filled(0) }
    }

    #[inline(always)]
    pub fn note(&mut self, visited: &Visited<V>) {
        // A digit with one place that is not solved there shares that cell with another such digit.
        self.in_every_box &= in_any(visited.rows) & (visited.movable | visited.solved);
        self.solved_sums |= visited.solved;
        for [a, b, c] in visited.cells {
            self.smallest_cell = self.smallest_cell.min(a.min(b).min(c));
        }
    }

    /// The lanes with an empty cell, a missing digit or a repeated one.
    #[inline(always)]
    pub fn dead(&self) -> V::Mask {
        let digits = self.in_every_box | (self.solved_sums & !ALL_DIGITS);
        self.smallest_cell.simd_eq(0) | !digits.simd_eq(ALL_DIGITS)
    }
}
