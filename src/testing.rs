//! What the unit tests of several modules share.

/// A number from the environment. `scripts/differential.sh` sets the seed and the cases of property tests so.
pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}
