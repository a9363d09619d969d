//! What a generator is asked for.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::difficulty::Difficulty;
use crate::corpus::Pattern;
use crate::solver::Cancel;

#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    pub seed: u64,
    pub clues: Option<RangeInclusive<usize>>,
    pub symmetry: Symmetry,
    pub pattern: Option<Pattern>,
    pub difficulty: Difficulty,
    pub timeout: Option<Duration>,
    pub cancel: Option<Cancel>,
}

/// A symmetry of the cells that hold clues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Symmetry {
    /// Clues anywhere.
    #[default]
    None,
    /// The same after a turn by 180 degrees, as in newspapers.
    HalfTurn,
    /// The same after a turn by 90 degrees.
    QuarterTurn,
    /// Left mirrors right.
    Mirror,
    /// The same after transposing.
    Diagonal,
    /// All turns and reflections of the square.
    Full,
}
