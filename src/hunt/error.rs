//! Why a puzzle gets no answer.

use crate::solver::{Interrupted, Status};

/// Why a hunt's operation gives no answer for a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HuntError {
    /// It has no solution, perhaps because two clues clash.
    #[error("it has no solution")]
    NoSolution,
    /// It has more than one.
    #[error("it has more than one solution")]
    MultipleSolutions,
    /// Its neighbourhood is larger than [`Vicinity::max_bases`](super::Vicinity::max_bases) allows.
    #[error("its neighbourhood has {} bases, and the limit is {limit}", roughly(*bases))]
    #[non_exhaustive]
    TooManyBases {
        /// An estimate, which stops at `u64::MAX`.
        bases: u64,
        /// The limit.
        limit: u64,
    },
    /// A [`Cancel`](crate::Cancel) ended the work.
    #[error("it was cancelled")]
    Cancelled,
}

fn roughly(count: u64) -> String {
    match count {
        u64::MAX => "countless".into(),
        1_000_000_000.. => format!("about {count:.1e}"),
        _ => format!("about {count}"),
    }
}

impl HuntError {
    /// `None` for a puzzle with one solution.
    pub(crate) fn of_status(status: Status) -> Option<Self> {
        match status {
            Status::Unique | Status::Solved => None,
            Status::Multiple => Some(Self::MultipleSolutions),
            Status::NoSolution | Status::Conflict => Some(Self::NoSolution),
            Status::LimitReached => Some(Self::Cancelled),
        }
    }
}

impl From<Interrupted> for HuntError {
    fn from(_: Interrupted) -> Self {
        Self::Cancelled
    }
}
