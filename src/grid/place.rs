//! The names of cells and of the groups that they lie in.

use std::fmt;

/// A cell, by zero-based row and column. It prints one-based, as `r1c1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

/// From `(row, column)`.
impl From<(usize, usize)> for Pos {
    fn from((row, column): (usize, usize)) -> Self {
        Self { row, column }
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}

/// Cells that must differ, by their number from 0. It prints from 1, as `row 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// From the top.
    Row(usize),
    /// From the left.
    Column(usize),
    /// In reading order.
    Box(usize),
    /// Of a jigsaw, in the order of their first cells.
    Region(usize),
    /// The one from the top left, and then the one from the top right.
    Diagonal(usize),
    /// Of a windoku, in reading order.
    Window(usize),
    /// The cells at one place in each box. The places are in reading order.
    DisjointGroup(usize),
    /// One of those that were given to [`Shape::with_groups`](super::Shape::with_groups).
    Group(usize),
    /// Two cells that are a knight's move apart.
    KnightMove,
    /// Two cells that touch at a corner.
    KingMove,
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, number) = match *self {
            Self::Row(number) => ("row", number),
            Self::Column(number) => ("column", number),
            Self::Box(number) => ("box", number),
            Self::Region(number) => ("region", number),
            Self::Diagonal(number) => ("diagonal", number),
            Self::Window(number) => ("window", number),
            Self::DisjointGroup(number) => ("disjoint group", number),
            Self::Group(number) => ("group", number),
            Self::KnightMove => return f.write_str("knight's move"),
            Self::KingMove => return f.write_str("king's move"),
        };
        write!(f, "{kind} {}", number as u128 + 1)
    }
}
