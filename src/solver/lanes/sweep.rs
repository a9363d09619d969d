//! Propagation on all lanes at once, without a branch.
//!
//! A *chute* is a band or a stack, and a *triad* is the three cells that a line shares with a
//! box. Boxes tell each other only which digits each of their six triads can still hold. A sweep
//! visits the nine boxes in turn, and each sees what the earlier ones have just found:
//!
//! ```text
//! for each box:
//!     cell  &= digits that the band's other two boxes leave to its row,
//!              and the stack's other two boxes leave to its column
//!     must   = digits of a triad that are in neither parallel triad of the box
//!     cell  &= must of its triad, where that has three digits        (hidden triple)
//!     cell  &= must of its row & must of its column, if not empty    (hidden single)
//!     cell  -= digits of the box's other solved cells                (naked single)
//!     triad  = union of its three cells
//! ```
//!
//! The first step covers locked candidates of both kinds. It also carries singles along rows and
//! columns, so no rule looks at a whole line.

use super::vector::{LaneSet, Vector, in_any, in_two};
use crate::grid::{ALL_DIGITS, CELLS};

/// The digits of a chute's triads, by box and then by line.
pub(super) type Chute<V> = [[V; 3]; 3];

/// The three bands, then the three stacks.
pub(super) type Triads<V> = [Chute<V>; 6];

/// The cells of a box, by row and then by column.
type Square<V> = [[V; 3]; 3];

/// The boxes as (band, stack), along the diagonals. Neighbours in this order mostly share no
/// chute, so the CPU overlaps their work.
const BOX_ORDER: [(usize, usize); 9] =
    [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (2, 0), (0, 2), (1, 0), (2, 1)];

/// The other two of three.
const OTHERS: [(usize, usize); 3] = [(1, 2), (2, 0), (0, 1)];

/// What a round of propagation left in each lane. A lane in none of the sets is still changing.
pub(super) struct Verdicts {
    pub dead: LaneSet,
    pub solved: LaneSet,
    /// The last sweep changed no triad, and some digit still has two places in a box.
    pub stalled: LaneSet,
}

/// Runs two sweeps. The triples cost a quarter of a sweep, and looking for them in one of the two
/// finds nearly as much as in both.
#[inline(always)]
pub(super) fn propagate<V: Vector>(cells: &mut [V; CELLS], triads: &mut Triads<V>) -> Verdicts {
    // The first three boxes publish their triads before any other box reads them.
    for &(band, stack) in &BOX_ORDER[3..] {
        let square = load(cells, band, stack);
        (triads[band][stack], triads[3 + stack][band]) = (rows(&square), columns(&square));
    }
    let first = sweep::<true, V>(cells, triads);
    let last = sweep::<false, V>(cells, triads);

    // Every digit and no carry beyond the nine: anything else is a missing or a repeated digit.
    let digits = last.in_every_box | (last.solved_sums & !ALL_DIGITS);
    let dead = last.smallest_cell.lanes_equal_to(0) | !digits.lanes_equal_to(ALL_DIGITS);
    // If a box holds every digit, its rows add up to at least ALL_DIGITS, and to exactly that if no
    // digit is in two of them. Likewise its columns. So the least possible weight means one cell
    // for each digit in each box, and as no cell is empty, one digit in each cell. Of two boxes in
    // a chute, the later was filtered by the final triads of the earlier, so no line has a clash.
    let solved = last.weight.lanes_equal_to(18 * ALL_DIGITS) & !dead;
    let stalled = (first.weight - last.weight).lanes_equal_to(0) & !dead & !solved;
    Verdicts { dead, solved, stalled }
}

/// What a sweep saw. The compiler drops the parts that a caller does not read.
struct Survey<V> {
    /// The sum of all triads as numbers. Digits only ever leave, so any change lowers it.
    weight: V,
    smallest_cell: V,
    in_every_box: V,
    solved_sums: V,
}

#[inline(always)]
fn sweep<const TRIPLES: bool, V: Vector>(
    cells: &mut [V; CELLS],
    triads: &mut Triads<V>,
) -> Survey<V> {
    let all = cells[0].filled(ALL_DIGITS);
    let mut survey = Survey {
        weight: all.filled(0),
        smallest_cell: all,
        in_every_box: all,
        solved_sums: all.filled(0),
    };
    for &(band, stack) in &BOX_ORDER {
        let mut square = load(cells, band, stack);
        restrict(
            &mut square,
            left_by_others(&triads[band], stack),
            left_by_others(&triads[3 + stack], band),
        );
        let movable = apply_hidden::<TRIPLES, V>(&mut square);
        let solved = apply_naked_singles(&mut square);
        store(cells, band, stack, &square);

        let (rows, columns) = (rows(&square), columns(&square));
        (triads[band][stack], triads[3 + stack][band]) = (rows, columns);
        survey.weight += (rows[0] + rows[1] + rows[2]) + (columns[0] + columns[1] + columns[2]);
        // A digit with one place that is not solved there shares that cell with another such digit.
        survey.in_every_box &= in_any(rows) & (movable | solved);
        survey.solved_sums |= solved;
        for [a, b, c] in square {
            survey.smallest_cell = survey.smallest_cell.min(a.min(b).min(c));
        }
    }
    survey
}

/// For each line of box `own`, the digits that can go there: those that the chute's other two
/// boxes can place in its other two lines.
#[inline(always)]
fn left_by_others<V: Vector>(chute: &Chute<V>, own: usize) -> [V; 3] {
    let (a, b) = (&chute[OTHERS[own].0], &chute[OTHERS[own].1]);
    [(a[1] & b[2]) | (a[2] & b[1]), (a[0] & b[2]) | (a[2] & b[0]), (a[0] & b[1]) | (a[1] & b[0])]
}

#[inline(always)]
fn restrict<V: Vector>(square: &mut Square<V>, by_row: [V; 3], by_column: [V; 3]) {
    for (cells, by_row) in square.iter_mut().zip(by_row) {
        for (cell, by_column) in cells.iter_mut().zip(by_column) {
            *cell &= by_row & by_column;
        }
    }
}

/// Clears the other digits from a cell, or a triad, that is filled by digits with no other place
/// in the box. Returns the digits that had two places or more.
#[inline(always)]
fn apply_hidden<const TRIPLES: bool, V: Vector>(square: &mut Square<V>) -> V {
    let (rows, columns) = (rows(square), columns(square));
    let (in_two_rows, in_two_columns) = (in_two(rows), in_two(columns));
    let in_two_cells = in_two_rows | in_two_columns;
    let (from_row, from_column) =
        (crowded_out(rows, in_two_rows), crowded_out(columns, in_two_columns));
    for (cells, from_row) in square.iter_mut().zip(from_row) {
        for (cell, from_column) in cells.iter_mut().zip(from_column) {
            let evicted = in_two_cells.where_any(cell.without(in_two_cells));
            *cell = cell.without(if TRIPLES { evicted | from_row | from_column } else { evicted });
        }
    }
    in_two_cells
}

/// For each of three parallel triads, the `movable` digits if it must hold three others.
#[inline(always)]
fn crowded_out<V: Vector>(mut triads: [V; 3], movable: V) -> [V; 3] {
    for triad in &mut triads {
        *triad = movable.where_any(triad.without(movable).without_lowest().without_lowest());
    }
    triads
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
    // carry of three nines is the one that `propagate` has to look for.
    let [a, b, c] = singles;
    let solved = (a[0] + a[1] + a[2]) + (b[0] + b[1] + b[2]) + (c[0] + c[1] + c[2]);
    for (cell, &own) in square.as_flattened_mut().iter_mut().zip(singles.as_flattened()) {
        *cell = cell.without(solved ^ own);
    }
    solved
}

#[inline(always)]
fn rows<V: Vector>(square: &Square<V>) -> [V; 3] {
    [in_any(square[0]), in_any(square[1]), in_any(square[2])]
}

#[inline(always)]
fn columns<V: Vector>([a, b, c]: &Square<V>) -> [V; 3] {
    [a[0] | b[0] | c[0], a[1] | b[1] | c[1], a[2] | b[2] | c[2]]
}

#[inline(always)]
fn load<V: Vector>(cells: &[V; CELLS], band: usize, stack: usize) -> Square<V> {
    let c = &cells[band * 27 + stack * 3..][..21];
    [[c[0], c[1], c[2]], [c[9], c[10], c[11]], [c[18], c[19], c[20]]]
}

#[inline(always)]
fn store<V: Vector>(cells: &mut [V; CELLS], band: usize, stack: usize, square: &Square<V>) {
    let c = &mut cells[band * 27 + stack * 3..][..21];
    [[c[0], c[1], c[2]], [c[9], c[10], c[11]], [c[18], c[19], c[20]]] = *square;
}
