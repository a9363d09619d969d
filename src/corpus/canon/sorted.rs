//! A quick key that exactly the isomorphs of a puzzle share. Not every puzzle has one.
//!
//! Each row, column, box and digit gets a *colour*: a hash of the colours that meet it at its clues. No isomorphism
//! changes a colour. After a few rounds the colours mostly tell all lines apart, and sorting by them leaves no choice.
//! Whether they do is again the same for all isomorphs.

use std::array::from_fn;

use crate::grid::{CELLS, Sudoku};

/// The lines that so many rounds leave alike mostly are so.
const MOST_ROUNDS: usize = 4;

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

impl Clue {
    /// Its row, column, box and digit.
    #[inline(always)]
    fn indices(self) -> [usize; 4] {
        [self.row, self.column, self.square, self.digit].map(|it| usize::from(it % 16))
    }
}

impl Colours {
    /// At first, a colour is the number of clues.
    #[inline]
    fn counted(clues: &[Clue]) -> Self {
        let mut counts = Self::default();
        for [row, column, square, digit] in clues.iter().map(|clue| clue.indices()) {
            counts.rows[row] += 1;
            counts.columns[column] += 1;
            counts.squares[square] += 1;
            counts.digits[digit] += 1;
        }
        counts
    }

    /// It treats rows and columns alike, so that a transposition merely swaps their colours.
    #[inline]
    fn refined(&self, clues: &[Clue]) -> Self {
        let mut next = Self::default();
        for [row, column, square, digit] in clues.iter().map(|clue| clue.indices()) {
            let (of_row, of_column) = (self.rows[row], self.columns[column]);
            let shared = mixed(
                of_row.wrapping_add(of_column)
                    ^ self.squares[square].rotate_left(11)
                    ^ self.digits[digit].rotate_left(22),
            );
            let add = |colour: &mut u32, more: u32| *colour = colour.wrapping_add(more);
            add(&mut next.rows[row], shared.wrapping_mul(of_row << 1 | 1));
            add(&mut next.columns[column], shared.wrapping_mul(of_column << 1 | 1));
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

/// The cells of an isomorph of `grid`, with the number of each digit's first cell for its label. It is the same for all
/// isomorphs, or `None` for all of them.
pub(super) fn key_of(grid: &Sudoku) -> Option<[u8; CELLS]> {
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
    let mut colours = Colours::counted(clues);
    (0..MOST_ROUNDS).find_map(|_| {
        colours = colours.refined(clues);
        sorted(clues, &colours)
    })
}

/// `None` if the colours leave a choice.
fn sorted(clues: &[Clue], colours: &Colours) -> Option<[u8; CELLS]> {
    let (of_rows, rows) = places_of(&colours.rows, clues, |clue| clue.row)?;
    let (of_columns, columns) = places_of(&colours.columns, clues, |clue| clue.column)?;
    let (down, across) = if of_rows < of_columns { (9, 1) } else { (1, 9) };
    let (rows, columns) = (rows.map(|place| place * down), columns.map(|place| place * across));
    let placed = clues.iter().map(|clue| {
        let [row, column, _, digit] = clue.indices();
        (rows[row] + columns[column], digit)
    });
    let (mut key, mut labels) = ([0; CELLS], [u8::MAX; 16]);
    placed.clone().for_each(|(cell, digit)| labels[digit] = labels[digit].min(cell + 1));
    placed.for_each(|(cell, digit)| key[usize::from(cell)] = labels[digit]);
    (of_rows != of_columns).then_some(key)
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
