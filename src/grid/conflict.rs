//! Clues that break a rule.

use std::fmt;

use super::{Pos, Shape, Symbols, Unit};

/// Two equal clues in cells that must differ. It prints as `r1c1 and r1c2 both hold 7 in row 1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    cells: [Pos; 2],
    symbol: String,
    unit: Unit,
}

impl Conflict {
    /// The first repeat in any unit, or else between loose peers. `value` gives a cell's clue, or 0.
    pub(super) fn find(
        shape: &Shape,
        symbols: &Symbols,
        value: impl Fn(usize) -> u8,
    ) -> Option<Self> {
        let between = |first: usize, second: usize, unit: Unit| {
            let symbol =
                symbols.get(value(first)).filter(|_| value(first) == value(second))?.into();
            Some(Self { cells: [first, second].map(|cell| shape.pos(cell)), symbol, unit })
        };
        let in_unit = |unit: usize| {
            let mut holder = [None; 65];
            shape.unit(unit).find_map(|cell| {
                let first = holder[usize::from(value(cell))].replace(cell)?;
                between(first, cell, shape.unit_name(unit))
            })
        };
        let with_loose_peer = |cell: usize| {
            shape.named_loose_peers(cell).find_map(|(peer, unit)| between(cell, peer, unit))
        };
        if !shape.has_clash(&value) {
            return None;
        }
        (0..shape.units().len())
            .find_map(in_unit)
            .or_else(|| (0..shape.cells()).find_map(with_loose_peer))
    }

    /// The two cells.
    pub fn cells(&self) -> [Pos; 2] {
        self.cells
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cells: [first, second], symbol, unit } = self;
        write!(f, "{first} and {second} both hold {symbol}")?;
        match unit {
            Unit::KnightMove | Unit::KingMove => write!(f, ", a {unit} apart"),
            _ => write!(f, " in {unit}"),
        }
    }
}
