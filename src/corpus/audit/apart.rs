//! Which puzzles count as related.

use std::fmt;

/// What makes two puzzles related, so that they should not be in different sets. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Apart {
    /// The very same puzzle
    Copies,
    /// Also the same puzzle with its digits renamed, or its rows and columns moved
    Isomorphs,
    /// Also puzzles whose solutions are the same, or isomorphs
    #[default]
    Solutions,
}

impl Apart {
    /// From the strictest level to the loosest.
    pub const ALL: [Self; 3] = [Self::Solutions, Self::Isomorphs, Self::Copies];
}

/// It prints as the value of `--apart`.
impl fmt::Display for Apart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Copies => "copies",
            Self::Isomorphs => "isomorphs",
            Self::Solutions => "solutions",
        })
    }
}
