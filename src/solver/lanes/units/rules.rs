//! The deductions, in all lanes at once. A vector holds one cell's candidates for each lane.
//!
//! A visit to a unit reads its cells twice. The first pass gathers three sets of digits, and the second applies
//! naked and hidden singles to each cell:
//!
//! ```text
//! cells     1    123   23   234          once    1234    some cell has it
//!                                        twice   123     two cells have it
//! after     1    23    23   4            solved  1       it is all that a cell has
//! ```

use fearless_simd::prelude::*;

use super::table::{Cell, MOST_CELLS, MOST_DIGITS, Table};
use crate::solver::lanes::vector::{LaneSet, Vector};

pub(super) type Cells<V> = [V; MOST_CELLS];

/// Applies singles in each unit, and each sees what the earlier ones have just found.
///
/// `alive` is 1 in the lanes without a contradiction, and 0 in the others. It returns the same afterwards. The
/// first unit to show a lane's contradiction gets one more in its `failures`.
#[inline(always)]
pub(super) fn sweep<V: Vector>(
    cells: &mut Cells<V>,
    table: &Table,
    failures: &mut [V],
    mut alive: V,
) -> V {
    let all = alive.filled(table.all_digits);
    let mut singles = [alive; MOST_DIGITS];
    for (unit, failures) in table.units().zip(failures) {
        let still_alive = visit(cells, unit, &mut singles, all).select(alive, alive.filled(0));
        *failures = failures.saturating_add(alive ^ still_alive);
        alive = still_alive;
    }
    alive
}

/// Returns the lanes in which the unit is sound. `singles` is only a buffer.
#[inline(always)]
fn visit<V: Vector>(
    cells: &mut Cells<V>,
    unit: &[Cell],
    singles: &mut [V; MOST_DIGITS],
    all: V,
) -> V::Mask {
    let none = all.filled(0);
    let (mut once, mut twice, mut solved, mut sum_of_solved) = (none, none, none, none);
    for (&cell, single) in unit.iter().zip(&mut *singles) {
        let digits = cells[usize::from(cell)];
        twice |= once & digits;
        once |= digits;
        *single = digits.if_single();
        solved |= *single;
        sum_of_solved = sum_of_solved.saturating_add(*single);
    }
    let hidden = once.without(twice | solved);
    let mut smallest = all;
    for (&cell, &single) in unit.iter().zip(&*singles) {
        let digits = &mut cells[usize::from(cell)];
        let left = digits.without(solved) | single;
        let forced = left & hidden;
        smallest = smallest.min(left);
        *digits = forced.simd_eq(none).select(left, forced);
    }
    // The solved digits add up to their union only if none repeats.
    let faults = (once ^ all) | (sum_of_solved ^ solved);
    faults.simd_eq(none) & !smallest.simd_eq(none)
}

/// Takes each solved cell's digit from its loose peers. `singles` is only a buffer.
#[inline(always)]
pub(super) fn clear_loose_peers<V: Vector>(
    cells: &mut Cells<V>,
    table: &Table,
    singles: &mut Cells<V>,
) {
    for (single, digits) in singles.iter_mut().zip(&cells[..table.cells]) {
        *single = digits.if_single();
    }
    for (digits, peers) in cells.iter_mut().zip(table.loose_peers.iter()) {
        for &peer in peers {
            *digits = digits.without(singles[usize::from(peer)]);
        }
    }
}

/// Applies locked candidates in all bands and stacks of a grid whose boxes are `SIDE` by `SIDE`.
#[inline(always)]
pub(super) fn lock_candidates<const SIDE: usize, V: Vector>(cells: &mut Cells<V>) {
    let size = SIDE * SIDE;
    for chute in 0..SIDE {
        lock_in_chute::<SIDE, V>(cells, |line, place| (chute * SIDE + line) * size + place);
    }
    for chute in 0..SIDE {
        lock_in_chute::<SIDE, V>(cells, |line, place| place * size + chute * SIDE + line);
    }
}

/// A *segment* is the cells that a line shares with a box. A digit that either of the two has only there leaves
/// the other segments of both. `cell_at` gives the cell at a place along one of the chute's lines.
#[inline(always)]
fn lock_in_chute<const SIDE: usize, V: Vector>(
    cells: &mut Cells<V>,
    cell_at: impl Fn(usize, usize) -> usize,
) {
    let nothing = [cells[0].filled(0); SIDE];
    let mut segments = [nothing; SIDE];
    let [mut once_in_line, mut twice_in_line, mut once_in_box, mut twice_in_box] = [nothing; 4];
    for (line, segments) in segments.iter_mut().enumerate() {
        for (square, segment) in segments.iter_mut().enumerate() {
            for place in 0..SIDE {
                *segment |= cells[cell_at(line, square * SIDE + place)];
            }
            twice_in_line[line] |= once_in_line[line] & *segment;
            once_in_line[line] |= *segment;
            twice_in_box[square] |= once_in_box[square] & *segment;
            once_in_box[square] |= *segment;
        }
    }
    let [mut locked_in_line, mut locked_in_box] = [nothing; 2];
    for (line, segments) in segments.iter_mut().enumerate() {
        for (square, locked) in segments.iter_mut().enumerate() {
            *locked = locked.without(twice_in_line[line] & twice_in_box[square]);
            locked_in_line[line] |= *locked;
            locked_in_box[square] |= *locked;
        }
    }
    for (line, segments) in segments.iter().enumerate() {
        for (square, &locked_here) in segments.iter().enumerate() {
            let locked_elsewhere =
                (locked_in_line[line] | locked_in_box[square]).without(locked_here);
            for place in 0..SIDE {
                let digits = &mut cells[cell_at(line, square * SIDE + place)];
                *digits = digits.without(locked_elsewhere);
            }
        }
    }
}

/// Of the lanes in which no cell has two digits, those that obey every rule.
#[inline(always)]
pub(super) fn solved_lanes<V: Vector>(cells: &Cells<V>, table: &Table) -> LaneSet {
    let mut sound_digits = cells[0].filled(table.all_digits);
    for unit in table.units() {
        let mut seen = sound_digits.filled(0);
        for &cell in unit {
            seen |= cells[usize::from(cell)];
        }
        sound_digits &= seen;
    }
    for (&digits, peers) in cells.iter().zip(table.loose_peers.iter()) {
        for &peer in peers {
            sound_digits = sound_digits.without(digits & cells[usize::from(peer)]);
        }
    }
    sound_digits.lanes_equal_to(table.all_digits)
}
