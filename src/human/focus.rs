//! The part of a board in which a technique may find something new.

use super::board::Board;

/// Some cells, with their units and the digits that they have lost. A pattern that was not there before involves them.
///
/// In a large grid, several cells or units share a bit. A finder then only looks at more than it must.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub cells: u128,
    units: u64,
    pub digits: u64,
}

impl Focus {
    pub const ALL: Self = Self { cells: !0, units: !0, digits: !0 };
    pub const NONE: Self = Self { cells: 0, units: 0, digits: 0 };

    /// What `board` has lost since its cells had the candidates `before`.
    pub fn on_changes(board: &Board, before: &[u64]) -> Self {
        let mut focus = Self::NONE;
        for (cell, (now, before)) in board.options.iter().zip(before).enumerate() {
            if now != before {
                focus.cells |= 1 << (cell % 128);
                focus.digits |= now ^ before;
                board.cover.homes[cell]
                    .iter()
                    .for_each(|home| focus.units |= 1 << (home.unit % 64));
            }
        }
        focus
    }

    pub fn widen(&mut self, other: Self) {
        self.cells |= other.cells;
        self.units |= other.units;
        self.digits |= other.digits;
    }

    #[inline]
    pub fn has_unit(&self, unit: usize) -> bool {
        self.units >> (unit % 64) & 1 == 1
    }
}
