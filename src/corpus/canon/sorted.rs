//! A quick form that all isomorphs of a puzzle share. It is not the least of them, and not every puzzle has one.
//!
//! Each row, column, box and digit gets a *colour*: a hash of the colours that meet it at its clues. No isomorphism
//! changes a colour. After a few rounds the colours mostly tell all lines apart, and sorting by them leaves no choice.
//! Whether they do is again the same for all isomorphs.

use std::array::from_fn;

use crate::grid::{CELLS, Sudoku};

/// The first round only counts clues, so it tells too little to be worth a look.
const FEWEST_ROUNDS: usize = 2;
/// The lines that these leave alike mostly are so.
const MOST_ROUNDS: usize = 5;

/// The colour of a line without a clue. Two of those may stand in either order.
const EMPTY: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Clue {
    row: u8,
    column: u8,
    square: u8,
    digit: u8,
}

/// Each array has room for any four bits, so that no index is checked.
#[derive(Default)]
struct Colours {
    rows: [u32; 16],
    columns: [u32; 16],
    squares: [u32; 16],
    digits: [u32; 16],
}

impl Colours {
    /// It treats rows and columns alike, so that a transposition merely swaps their colours.
    #[inline]
    fn refined(&self, clues: &[Clue]) -> Self {
        let mut next = Self::default();
        for clue in clues {
            let [row, column, square, digit] =
                [clue.row, clue.column, clue.square, clue.digit].map(|it| usize::from(it % 16));
            let (of_row, of_column) = (self.rows[row], self.columns[column]);
            let shared = mixed(
                of_row.wrapping_add(of_column)
                    ^ self.squares[square].rotate_left(11)
                    ^ self.digits[digit].rotate_left(22),
            );
            let add = |colour: &mut u32, more: u32| *colour = colour.wrapping_add(more);
            add(&mut next.rows[row], mixed(shared ^ of_row));
            add(&mut next.columns[column], mixed(shared ^ of_column));
            add(&mut next.squares[square], shared);
            add(&mut next.digits[digit], shared);
        }
        next
    }
}

#[inline]
fn mixed(value: u32) -> u32 {
    let product = u64::from(value ^ 0x5bd1_e995) * 0x9e37_79b1;
    (product >> 32) as u32 ^ product as u32
}

/// An isomorph of `grid` that is the same for all its isomorphs, or `None` for all of them.
pub(super) fn form_of(grid: &Sudoku) -> Option<Sudoku> {
    const CLUES: [Clue; CELLS] = {
        let (mut table, mut cell) = ([Clue { row: 0, column: 0, square: 0, digit: 0 }; CELLS], 0);
        while cell < CELLS {
            let (row, column) = (cell as u8 / 9, cell as u8 % 9);
            table[cell] = Clue { row, column, square: row / 3 * 3 + column / 3, digit: 0 };
            cell += 1;
        }
        table
    };

    // Each cell is written, and only a clue is kept, which needs no branch.
    let (mut clues, mut count) = ([Clue::default(); 128], 0);
    for (place, &digit) in CLUES.iter().zip(&grid.0) {
        clues[count % 128] = Clue { digit, ..*place };
        count += usize::from(digit != 0);
    }
    // In a solved grid, all lines look alike.
    let clues = Some(&clues[..count]).filter(|_| count < CELLS)?;
    let mut colours = Colours::default();
    (1..=MOST_ROUNDS).find_map(|round| {
        colours = colours.refined(clues);
        (round >= FEWEST_ROUNDS).then(|| sorted(clues, &colours))?
    })
}

/// `None` if the colours leave a choice.
fn sorted(clues: &[Clue], colours: &Colours) -> Option<Sudoku> {
    let (of_rows, rows) = places_of(&colours.rows, clues, |clue| clue.row)?;
    let (of_columns, columns) = places_of(&colours.columns, clues, |clue| clue.column)?;
    let (down, across) = if of_rows < of_columns { (9, 1) } else { (1, 9) };
    let (mut form, mut cells) = (Sudoku::EMPTY, 0u128);
    for clue in clues {
        let cell = usize::from(
            rows[usize::from(clue.row % 16)] * down
                + columns[usize::from(clue.column % 16)] * across,
        );
        form.0[cell] = clue.digit;
        cells |= 1 << cell;
    }
    let (mut labels, mut count) = ([0; 16], 0);
    while cells != 0 {
        let digit = &mut form.0[cells.trailing_zeros() as usize];
        let label = &mut labels[usize::from(*digit % 16)];
        let is_new = u8::from(*label == 0);
        count += is_new;
        *label += count * is_new;
        *digit = *label;
        cells &= cells - 1;
    }
    (of_rows != of_columns).then_some(form)
}

/// The colour of all nine `lines` together, and the place of each once they are sorted.
#[inline]
fn places_of(
    lines: &[u32; 16],
    clues: &[Clue],
    line_of: impl Fn(&Clue) -> u8,
) -> Option<(u32, [u8; 16])> {
    let sum = |colours: &[u32]| colours.iter().fold(0, |sum: u32, &it| sum.wrapping_add(it));
    let bands: [u32; 3] = from_fn(|band| sum(&lines[band * 3..][..3]));
    // A hash could be that of an empty line by chance.
    let is_empty = |line: usize| {
        lines[line] == EMPTY && clues.iter().all(|clue| usize::from(line_of(clue)) != line)
    };
    let (of_bands, mut places) = (ranks(bands, |_| false)?, [0; 16]);
    for (band, of_band) in of_bands.into_iter().enumerate() {
        let within = ranks(from_fn(|nth| lines[band * 3 + nth]), |nth| is_empty(band * 3 + nth))?;
        places[band * 3..][..3].copy_from_slice(&within.map(|rank| of_band * 3 + rank));
    }
    Some((sum(&bands.map(mixed)), places))
}

/// The place of each of three colours in their order. `None` if two are the same, unless both are empty.
#[inline]
fn ranks(colours: [u32; 3], is_empty: impl Fn(usize) -> bool) -> Option<[u8; 3]> {
    let mut ranks = [0; 3];
    for (first, second) in [(0, 1), (0, 2), (1, 2)] {
        if colours[first] == colours[second] && !(is_empty(first) && is_empty(second)) {
            return None;
        }
        let is_later = u8::from(colours[first] > colours[second]);
        ranks[first] += is_later;
        ranks[second] += 1 - is_later;
    }
    Some(ranks)
}
