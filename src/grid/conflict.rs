//! Clues that break a rule.

use std::fmt;

use super::{Pos, Shape, Symbols};

/// Two equal clues in one unit. It prints as `r1c1 and r1c2 both hold 7 in row 1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    cells: [Pos; 2],
    symbol: String,
    unit: String,
}

impl Conflict {
    /// The first repeat in any unit. `value` gives a cell's clue, or 0.
    pub(super) fn find(
        shape: &Shape,
        symbols: &Symbols,
        value: impl Fn(usize) -> u8,
    ) -> Option<Self> {
        shape.units().enumerate().find_map(|(number, unit)| {
            let mut holder = [None; 65];
            unit.iter().map(|&cell| usize::from(cell)).find_map(|cell| {
                let first = holder[usize::from(value(cell))].replace(cell)?;
                let symbol = symbols.get(value(cell))?.into();
                Some(Self {
                    cells: [first, cell].map(|cell| shape.pos(cell)),
                    symbol,
                    unit: shape.unit_name(number),
                })
            })
        })
    }

    /// The two cells.
    pub fn cells(&self) -> [Pos; 2] {
        self.cells
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} and {} both hold {} in {}",
            self.cells[0], self.cells[1], self.symbol, self.unit
        )
    }
}
