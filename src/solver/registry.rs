//! The list of strategies. The command line, the benchmarks and the tests all read it.

use super::search::Strategy;
use super::simd::Available;
use super::{OptionsError, backtrack, bitboard, dlx, lanes};

pub(crate) struct Registered {
    pub name: &'static str,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only --help shows it"))]
    pub summary: &'static str,
    /// Whether the SIMD level matters to it.
    pub vectorised: bool,
    pub(super) build: fn(Available) -> Box<dyn Strategy>,
}

pub(crate) const STRATEGIES: &[Registered] =
    &[lanes::LANES, lanes::WIDE, bitboard::STRATEGY, dlx::STRATEGY, backtrack::STRATEGY];

pub(crate) const AUTO: &Registered = &lanes::AUTO;

/// The names of the strategies, without `auto`, which picks among them.
pub fn strategies() -> impl Iterator<Item = &'static str> {
    STRATEGIES.iter().map(|strategy| strategy.name)
}

pub(super) fn find(name: &str) -> Result<&'static Registered, OptionsError> {
    if name == AUTO.name {
        return Ok(AUTO);
    }
    let found = STRATEGIES.iter().find(|strategy| strategy.name == name);
    found.ok_or_else(|| OptionsError::UnknownStrategy(name.to_owned()))
}
