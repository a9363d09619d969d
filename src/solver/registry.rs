//! The list of strategies. The command line, the benchmarks and the tests all read it.

use super::auto::AUTO;
use super::search::BatchStrategy;
use super::simd::Available;
use super::{OptionsError, backtrack, bitboard, dlx, lanes, learn, sat};
use crate::grid::Shape;

pub(crate) struct Registered {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether the SIMD level matters to it.
    pub vectorised: bool,
    /// Whether it can solve puzzles of a shape, which have pencilmarks or not. Every strategy takes classic clues.
    pub takes: fn(&Shape, bool) -> bool,
    pub(super) build: fn(Available) -> Box<dyn BatchStrategy>,
}

/// What a solver needs to know of its strategy, be that built in or not. The fields are those above.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub name: &'static str,
    pub vectorised: bool,
    pub takes: fn(&Shape, bool) -> bool,
}

pub(crate) const STRATEGIES: &[Registered] = &[
    lanes::LANES,
    lanes::WIDE,
    learn::STRATEGY,
    bitboard::STRATEGY,
    dlx::STRATEGY,
    backtrack::STRATEGY,
    sat::SAT,
    #[cfg(feature = "glucose")]
    sat::GLUCOSE,
];

/// The names of the strategies, without `auto`, which picks among them.
pub fn strategies() -> impl Iterator<Item = &'static str> {
    STRATEGIES.iter().map(|strategy| strategy.name)
}

pub(super) fn find(name: &str) -> Result<&'static Registered, OptionsError> {
    match [&AUTO].into_iter().chain(STRATEGIES).find(|strategy| strategy.name == name) {
        None if name == "glucose" => Err(OptionsError::NeedsFeature("glucose")),
        found => found.ok_or_else(|| OptionsError::UnknownStrategy(name.to_owned())),
    }
}

/// The name of `auto` and of each strategy, with a line on what it is.
pub fn strategy_summaries() -> impl Iterator<Item = [&'static str; 2]> {
    [&AUTO].into_iter().chain(STRATEGIES).map(|strategy| [strategy.name, strategy.summary])
}

impl Registered {
    pub(super) fn traits(&self) -> Traits {
        Traits { name: self.name, vectorised: self.vectorised, takes: self.takes }
    }
}

impl Traits {
    pub fn check(&self, shape: &Shape, has_pencilmarks: bool) -> Result<(), UnsupportedShape> {
        if (self.takes)(shape, has_pencilmarks) {
            return Ok(());
        }
        let able = [&AUTO]
            .into_iter()
            .chain(STRATEGIES)
            .filter(|strategy| (strategy.takes)(shape, has_pencilmarks));
        Err(UnsupportedShape {
            strategy: self.name,
            kind: shape.kind(has_pencilmarks),
            able: able.map(|strategy| strategy.name).collect(),
        })
    }
}

/// A strategy was given a kind of grid that it cannot solve.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the strategy {strategy} cannot solve {kind} puzzles; choose from {}", able.join(", "))]
pub struct UnsupportedShape {
    strategy: &'static str,
    kind: String,
    able: Vec<&'static str>,
}
