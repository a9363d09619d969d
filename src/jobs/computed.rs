//! The columns that are computed from a puzzle.

use std::fmt;
use std::str::FromStr;

use crate::format::{Column, Kind};

/// Why a text is no [`Computed`] column or no [`Filter`](crate::Filter), or a conversion makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConversionError(pub(super) String);

/// A column that is computed from a record's puzzle. It parses from its name, and prints as that.
///
/// Only a puzzle with exactly one solution has a solution, or a place on any scale of difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Computed {
    /// On one line.
    Solution,
    /// The [`Status`](crate::Status), or `invalid`.
    Status,
    /// The number of filled cells.
    Clues,
    /// [`Rating::score`](crate::Rating::score).
    Rating,
    /// [`Rating::technique`](crate::Rating::technique).
    Technique,
    /// [`Rating::level`](crate::Rating::level).
    Level,
    /// The [minlex form](crate::canonical).
    Canon,
    /// [`Hunter::depth`](crate::hunt::Hunter::depth), for classic 9x9 clues.
    Depth,
    /// [`Hunter::backdoor`](crate::hunt::Hunter::backdoor), for classic 9x9 clues.
    Backdoor,
    /// [`Hunter::guesses`](crate::hunt::Hunter::guesses), for grids up to 16x16.
    Guesses,
    /// [`ExplainerRating::score`](crate::ExplainerRating::score), for classic 9x9 clues.
    Se,
    /// [`ExplainerRating::pearl`](crate::ExplainerRating::pearl), for classic 9x9 clues.
    SePearl,
    /// [`ExplainerRating::diamond`](crate::ExplainerRating::diamond), for classic 9x9 clues.
    SeDiamond,
    /// [`ExplainerRating::technique`](crate::ExplainerRating::technique), for classic 9x9 clues.
    SeTechnique,
}

impl Computed {
    /// Each with its name, and the name that keeps it apart from a column of the input.
    const NAMES: [(Self, &str, &str); 14] = [
        (Self::Solution, "solution", "ninefold_solution"),
        (Self::Status, "status", "ninefold_status"),
        (Self::Clues, "clues", "ninefold_clues"),
        (Self::Rating, "rating", "ninefold_rating"),
        (Self::Technique, "technique", "ninefold_technique"),
        (Self::Level, "level", "ninefold_level"),
        (Self::Canon, "canon", "ninefold_canon"),
        (Self::Depth, "depth", "ninefold_depth"),
        (Self::Backdoor, "backdoor", "ninefold_backdoor"),
        (Self::Guesses, "guesses", "ninefold_guesses"),
        (Self::Se, "se", "ninefold_se"),
        (Self::SePearl, "se_pearl", "ninefold_se_pearl"),
        (Self::SeDiamond, "se_diamond", "ninefold_se_diamond"),
        (Self::SeTechnique, "se_technique", "ninefold_se_technique"),
    ];

    /// The columns of Sudoku Explainer's scale, which are worked out together.
    pub(super) const OF_EXPLAINER: [Self; 4] =
        [Self::Se, Self::SePearl, Self::SeDiamond, Self::SeTechnique];

    /// The column that a user's `name` may mean, with `ninefold_` before it or not.
    pub(super) fn named(name: &str) -> Option<Self> {
        name.strip_prefix("ninefold_").unwrap_or(name).parse().ok()
    }

    /// Whether one record may take seconds.
    pub(super) fn is_slow(self) -> bool {
        self == Self::Depth || Self::OF_EXPLAINER.contains(&self)
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Clues | Self::Level | Self::Depth | Self::Backdoor => Kind::Integer,
            Self::Rating | Self::Se | Self::SePearl | Self::SeDiamond => Kind::Decimal(1),
            Self::Guesses => Kind::Decimal(2),
            Self::Solution => Kind::Grid,
            Self::Status | Self::Technique | Self::Canon | Self::SeTechnique => Kind::Text,
        }
    }

    pub(super) fn has_numbers(self) -> bool {
        matches!(self.kind(), Kind::Integer | Kind::Decimal(_))
    }

    /// Its name, with `ninefold_` before it or not.
    pub(super) fn name(self, has_prefix: bool) -> &'static str {
        let (_, name, with_prefix) = Self::NAMES[self as usize];
        if has_prefix { with_prefix } else { name }
    }

    /// The empty column.
    pub(super) fn column(self, has_prefix: bool) -> Column {
        Column::new(self.name(has_prefix), self.kind())
    }

    /// The order of the time that it takes.
    pub(super) fn cost(self) -> u8 {
        match self {
            Self::Clues => 1,
            Self::Solution | Self::Status => 2,
            Self::Canon => 3,
            Self::Depth | Self::Backdoor | Self::Guesses | Self::Level => 4,
            Self::Rating | Self::Technique => 5,
            Self::Se | Self::SePearl | Self::SeDiamond | Self::SeTechnique => 6,
        }
    }
}

impl fmt::Display for Computed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Computed {
    type Err = ConversionError;

    fn from_str(text: &str) -> Result<Self, ConversionError> {
        let found = Self::NAMES.iter().find(|(_, name, _)| *name == text.trim());
        found.map(|&(column, ..)| column).ok_or_else(|| {
            let names = Self::NAMES.map(|(_, name, _)| name).join(", ");
            ConversionError(format!("no column {text:?} can be computed, only {names}"))
        })
    }
}
