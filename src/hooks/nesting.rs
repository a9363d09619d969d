//! Where the hooks lie. From the largest down, each takes the first or the last of the rows that are
//! left, and likewise of the columns.

use std::ops::Range;

use super::board::Set;

/// For each side, the hooks that take the first line and not the last.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Nesting(pub [Set; 2]);

impl Nesting {
    /// The grid's line that runs along `hook`. Only the larger hooks and this one need be decided.
    pub fn line(self, size: usize, side: usize, hook: usize) -> usize {
        let taken_first = (u64::from(self.0[side] & (Set::MAX >> (32 - size))) >> (hook + 1))
            .count_ones() as usize;
        if self.0[side] >> hook & 1 == 1 { taken_first } else { taken_first + hook }
    }

    /// For each side, the hook that runs along each of the grid's lines.
    pub fn hooks(self, size: usize) -> [Vec<usize>; 2] {
        [0, 1].map(|side| {
            let mut hooks = vec![0; size];
            (0..size).for_each(|hook| hooks[self.line(size, side, hook)] = hook);
            hooks
        })
    }

    /// The first of the nestings that fit a solved grid.
    pub fn of(values: &[u8]) -> Option<Self> {
        let size = values.len().isqrt();
        Self::default().extended(values, [0..size, 0..size])
    }

    fn extended(self, values: &[u8], [rows, columns]: [Range<usize>; 2]) -> Option<Self> {
        let (size, hook) = (values.len().isqrt(), rows.len() - 1);
        let split = |lines: &Range<usize>, is_first: Set| match is_first {
            0 => (lines.end - 1, lines.start..lines.end - 1),
            _ => (lines.start, lines.start + 1..lines.end),
        };
        let fits = |cell: usize| values[cell] == 0 || usize::from(values[cell]) == hook + 1;
        [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().find_map(|[top, left]| {
            let ((row, other_rows), (column, other_columns)) =
                (split(&rows, top), split(&columns, left));
            let mut cells = rows
                .clone()
                .map(|other| other * size + column)
                .chain(columns.clone().map(|other| row * size + other));
            let nesting = Self([self.0[0] | top << hook, self.0[1] | left << hook]);
            match hook {
                _ if !cells.all(fits) => None,
                0 => Some(nesting),
                _ => nesting.extended(values, [other_rows, other_columns]),
            }
        })
    }
}
