//! A transformation of a classic grid, as far as the search for its form has decided it.

/// The label of a digit that has none yet. It sorts after all others, as its label will.
pub(super) const NEW: u8 = 0xf0;
pub(super) const LABEL_STEP: u8 = 0x10;
pub(super) const LABEL_BITS: u8 = 0xf0;
pub(super) const COLUMN_BITS: u8 = 0x0f;

pub(super) const IN_PLACE: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

pub(super) const ORDERS: [[u8; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The digits of the nine rows, and then of the nine columns.
pub(super) type Lines = [[u8; 16]; 18];

pub(super) const ALL_LINES: u32 = (1 << 18) - 1;

/// A transformation as far as it is decided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Partial {
    /// For each column of the form, the place in a line that it comes from.
    pub columns: [u8; 16],
    /// By digit.
    pub labels: [u8; 16],
    /// All ones for each column that is tied with the next.
    pub ties: [u8; 16],
    pub used_lines: u32,
    /// The lines that can be the next row.
    pub next_lines: u32,
    pub last_label: u8,
}

impl Partial {
    /// Nothing is decided but the order of the stacks.
    #[inline(always)]
    pub fn of_stacks(stacks: [u8; 3], labels: [u8; 16], next_lines: u32) -> Self {
        let mut partial = Self {
            columns: IN_PLACE,
            labels,
            ties: [0; 16],
            used_lines: 0,
            next_lines,
            last_label: 0,
        };
        for place in 0..9 {
            partial.columns[place] = stacks[place / 3] * 3 + place as u8 % 3;
            partial.ties[place] = if place % 3 < 2 { u8::MAX } else { 0 };
        }
        partial
    }

    /// The full `line`, with its cells in the order `columns`, is the first row.
    #[inline(always)]
    pub fn of_full_row(lines: &Lines, line: usize, columns: [u8; 9]) -> Self {
        let mut partial = Self {
            columns: IN_PLACE,
            labels: [0; 16],
            ties: [0; 16],
            used_lines: 0,
            next_lines: 0,
            last_label: 9 * LABEL_STEP,
        };
        partial.use_line(line as u8);
        for (place, column) in columns.into_iter().enumerate() {
            let digit = lines[line][usize::from(column % 16)];
            partial.columns[place] = column;
            partial.labels[usize::from(digit % 16)] = (place as u8 + 1) * LABEL_STEP;
        }
        partial
    }

    /// After a line comes the rest of its band, or else any other line of its direction.
    #[inline(always)]
    pub fn use_line(&mut self, line: u8) {
        self.used_lines |= 1 << line;
        let in_band = 7 << (line / 3 * 3) & !self.used_lines;
        let in_direction = 0x1ff << (line / 9 * 9) & !self.used_lines;
        self.next_lines = if in_band != 0 { in_band } else { in_direction };
    }
}
