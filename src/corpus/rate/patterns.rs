//! The techniques that are fixed patterns: singles, locked candidates, subsets, fish and wings.

use std::array::from_fn;
use std::ops::Range;

use super::Deduction;
use super::marks::{Cells, Marks, PEERS, UNITS, each, is_single};
use crate::grid::units_of;

pub(super) fn hidden_singles(marks: &Marks, units: Range<usize>, found: &mut Vec<Deduction>) {
    for (digit, places) in marks.open.iter().enumerate().filter(|&(_, &places)| places != 0) {
        for unit in units.clone().filter(|&unit| is_single(places & UNITS[unit])) {
            let (cells, digits) = (places & UNITS[unit], 1 << digit);
            found.push(Deduction { cells, digits, unit: Some(unit), ..Deduction::default() });
        }
    }
}

pub(super) fn naked_singles(marks: &Marks, found: &mut Vec<Deduction>) {
    let [one, two, ..] = marks.by_count();
    let single = |cell: usize| Deduction {
        cells: 1 << cell,
        digits: marks.digits(cell),
        ..Deduction::default()
    };
    found.extend(each(one & !two).map(single));
}

/// Keeps a pattern if it rules anything out.
fn note(deduction: Deduction, found: &mut Vec<Deduction>) {
    if deduction.removed != [0; 9] {
        found.push(deduction);
    }
}

/// A digit that one of `units` can only hold where it crosses another leaves the rest of that one.
pub(super) fn locked_candidates(marks: &Marks, units: Range<usize>, found: &mut Vec<Deduction>) {
    for (unit, digit) in units.flat_map(|unit| (0..9).map(move |digit| (unit, digit))) {
        let (cells, digits) = (marks.open[digit] & UNITS[unit], 1 << digit);
        let Some(first) = each(cells).next() else { continue };
        for other in
            units_of(first).into_iter().filter(|&other| other != unit && cells & !UNITS[other] == 0)
        {
            let removed = marks.among(UNITS[other] & !cells, digits);
            note(Deduction { cells, digits, unit: Some(unit), length: 0, removed }, found);
        }
    }
}

/// Calls `visit` for each choice of `size` non-empty `sets` whose union has `size` members, with the
/// choice and the union. Subsets and fish are both this.
fn each_locked_set(sets: &[u16; 9], size: u32, visit: &mut impl FnMut(u16, u16)) {
    fn grow(
        sets: &[u16; 9],
        size: u32,
        [chosen, union]: [u16; 2],
        visit: &mut impl FnMut(u16, u16),
    ) {
        if chosen.count_ones() == size {
            return visit(chosen, union);
        }
        for (index, &set) in sets.iter().enumerate().skip(16 - chosen.leading_zeros() as usize) {
            if set != 0 && (union | set).count_ones() <= size {
                grow(sets, size, [chosen | 1 << index, union | set], visit);
            }
        }
    }
    grow(sets, size, [0, 0], visit);
}

/// The `index`th cell of a row, a column or a box.
fn cell_of(unit: usize, index: usize) -> usize {
    match unit {
        ..9 => unit * 9 + index,
        9..18 => index * 9 + unit - 9,
        _ => (unit - 18) / 3 * 27 + unit % 3 * 3 + index / 3 * 9 + index % 3,
    }
}

fn cells_of(unit: usize, indices: u16) -> Cells {
    each(indices).map(|index| 1 << cell_of(unit, index)).sum()
}

/// For each unit and digit, the indices in the unit at which the digit is a candidate.
fn places(marks: &Marks) -> [[u16; 9]; 27] {
    let mut places = [[0; 9]; 27];
    for (digit, &cells) in marks.open.iter().enumerate() {
        for cell in each(cells) {
            let ([row, column, square], in_box) = (units_of(cell), cell / 9 % 3 * 3 + cell % 3);
            places[row][digit] |= 1 << (column - 9);
            places[column][digit] |= 1 << row;
            places[square][digit] |= 1 << in_box;
        }
    }
    places
}

/// N cells of a unit with only N digits take those from its other cells.
pub(super) fn naked_subsets<const N: u32>(marks: &Marks, found: &mut Vec<Deduction>) {
    let all = marks.by_cell();
    for (unit, own) in UNITS.into_iter().enumerate() {
        each_locked_set(&from_fn(|index| all[cell_of(unit, index)]), N, &mut |indices, digits| {
            let cells = cells_of(unit, indices);
            let removed = marks.among(own & !cells, digits);
            note(Deduction { cells, digits, unit: Some(unit), length: 0, removed }, found);
        });
    }
}

/// N digits with only N cells in a unit drive the other digits from those.
pub(super) fn hidden_subsets<const N: u32>(marks: &Marks, found: &mut Vec<Deduction>) {
    for (unit, places) in places(marks).iter().enumerate() {
        each_locked_set(places, N, &mut |digits, indices| {
            let cells = cells_of(unit, indices);
            let removed = marks.among(cells, !digits);
            note(Deduction { cells, digits, unit: Some(unit), length: 0, removed }, found);
        });
    }
}

/// N rows that can only hold a digit in N columns take it from the rest of those; and the transpose.
pub(super) fn fish<const N: u32>(marks: &Marks, found: &mut Vec<Deduction>) {
    let places = places(marks);
    let lines = |first: usize, set: u16| each(set).map(|line| UNITS[first + line]).sum::<Cells>();
    for (digit, (base, cover)) in (0..9).flat_map(|digit| [(digit, (0, 9)), (digit, (9, 0))]) {
        each_locked_set(&from_fn(|line| places[base + line][digit]), N, &mut |bases, covers| {
            let (cells, digits) = (marks.open[digit] & lines(base, bases), 1 << digit);
            let removed = marks.among(lines(cover, covers) & !cells, digits);
            note(Deduction { cells, digits, unit: None, length: 0, removed }, found);
        });
    }
}

/// A pivot with N candidates sees two cells, xz and yz, and has x and y itself. One of the three
/// holds z, so z leaves the cells that see all that could.
pub(super) fn wings<const N: usize>(marks: &Marks, found: &mut Vec<Deduction>) {
    let at_least = marks.by_count();
    for pivot in each(at_least[N - 1] & !at_least[N]) {
        let pincers = each(PEERS[pivot] & at_least[1] & !at_least[2]);
        for (a, b) in pincers
            .clone()
            .flat_map(|a| pincers.clone().take_while(move |&b| b < a).map(move |b| (a, b)))
        {
            let [own, of_a, of_b] = [pivot, a, b].map(|cell| marks.digits(cell));
            let z = of_a & of_b;
            if z.count_ones() == 1 && own & !z == of_a ^ of_b {
                let watched =
                    PEERS[a] & PEERS[b] & if own & z == 0 { Cells::MAX } else { PEERS[pivot] };
                let (cells, removed) = (1 << pivot | 1 << a | 1 << b, marks.among(watched, z));
                note(
                    Deduction { cells, digits: of_a | of_b, unit: None, length: 0, removed },
                    found,
                );
            }
        }
    }
}
