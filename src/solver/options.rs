//! What to solve for, with which strategy, and within which budget.

use std::time::Duration;

use super::SimdLevel;
use super::cancel::Cancel;
use super::goal::Goal;

/// How far a search goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Find the solution and prove that there is no other.
    #[default]
    Unique,
    /// Stop at any solution.
    First,
    /// Count every solution.
    Count,
    /// Count solutions, and stop at this many.
    CountUpTo(u64),
}

impl Mode {
    /// The number of solutions at which a search stops.
    pub(super) fn solutions(self) -> Result<u64, OptionsError> {
        match self {
            Self::Unique => Ok(2),
            Self::First => Ok(1),
            Self::Count => Ok(u64::MAX),
            Self::CountUpTo(0) => Err(OptionsError::ZeroLimit),
            Self::CountUpTo(limit) => Ok(limit),
        }
    }
}

/// The settings of a [`Solver`](super::Solver).
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) strategy: String,
    pub(super) simd: Option<SimdLevel>,
    mode: Mode,
    timeout: Option<Duration>,
    max_nodes: Option<u64>,
    cancel: Option<Cancel>,
}

impl Options {
    /// The strategy `auto` at the CPU's best SIMD level, in [`Mode::Unique`], without a budget.
    pub fn new() -> Self {
        Self {
            strategy: "auto".into(),
            simd: None,
            mode: Mode::Unique,
            timeout: None,
            max_nodes: None,
            cancel: None,
        }
    }

    /// Chooses `auto`, or one of [`strategies`](super::strategies).
    pub fn strategy(mut self, name: impl Into<String>) -> Self {
        self.strategy = name.into();
        self
    }

    /// Forces a SIMD level. `None` takes the best that the CPU has.
    pub fn simd(mut self, level: impl Into<Option<SimdLevel>>) -> Self {
        self.simd = level.into();
        self
    }

    /// Sets how far each search goes.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.mode = mode;
        self
    }

    /// Gives up on a puzzle once its search has run this long by the wall clock, or by its share of
    /// that beside other puzzles. The clock is
    /// read at intervals, so a search that ends within microseconds is never cut short.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = timeout.into();
        self
    }

    /// Gives up on a puzzle that needs more than this many nodes, the root included.
    pub fn max_nodes(mut self, nodes: impl Into<Option<u64>>) -> Self {
        self.max_nodes = nodes.into();
        self
    }

    /// Lets `handle` end the searches. Those that it ends, or keeps from starting, have the status
    /// [`LimitReached`](super::Status::LimitReached).
    pub fn cancel(mut self, handle: &Cancel) -> Self {
        self.cancel = Some(handle.clone());
        self
    }

    pub(crate) fn goal(&self) -> Result<Goal, OptionsError> {
        let solutions = self.mode.solutions()?;
        if self.max_nodes == Some(0) {
            return Err(OptionsError::ZeroLimit);
        }
        Ok(Goal {
            solutions,
            max_nodes: self.max_nodes.unwrap_or(u64::MAX),
            timeout: self.timeout,
            cancel: self.cancel.clone(),
            ..Goal::UNIQUE
        })
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

/// Why [`Options`] make no solver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// No strategy has this name.
    #[error("there is no strategy {0:?}; choose from auto, {all}", all = list(super::strategies()))]
    UnknownStrategy(String),
    /// The strategy needs this cargo feature.
    #[error("this build lacks the strategy {0}, which needs the cargo feature of that name")]
    NeedsFeature(&'static str),
    /// The CPU lacks this level.
    #[error("this CPU does not support the SIMD level {0}; it has {has}", has = list(SimdLevel::available().map(SimdLevel::name)))]
    UnsupportedSimd(SimdLevel),
    /// A limit of no solutions or no nodes.
    #[error("a limit on solutions or nodes must be at least 1")]
    ZeroLimit,
    /// A [`Strategy::NAME`](super::Strategy::NAME) is not a plain word.
    #[error(
        "the name of a strategy is letters and digits, and after the first also - and _, unlike {0:?}"
    )]
    StrategyName(&'static str),
}

fn list(names: impl Iterator<Item = &'static str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}
