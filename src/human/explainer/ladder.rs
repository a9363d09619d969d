//! Sudoku Explainer's techniques, in the order in which it tries them.

use std::ops::RangeInclusive;

use super::chains::{Family, Forcing};
use super::{deadly, direct, exclusion};
use crate::human::patterns::{
    Finder, fish, hidden_single, hidden_subset, locked_candidates, naked_single, naked_subset, wing,
};

/// A technique's name, and the scores in tenths that it can give.
pub(crate) type Technique = (&'static str, RangeInclusive<u8>);

#[derive(Clone, Copy)]
pub(super) enum Rung {
    /// A name, a score in tenths, and a finder.
    Fixed(&'static str, u8, Finder),
    /// A finder that names and scores its step itself, as one of these techniques.
    Scored(&'static [Technique], Finder),
    Chains(Family),
}

const fn forcing(forcing: Forcing) -> Rung {
    Rung::Chains(Family::Forcing(forcing))
}

/// The score of the hardest single.
pub(super) const NAKED_SINGLE: u8 = 23;

/// The score of a puzzle that no technique helps with.
pub(super) const BEYOND_THE_SCALE: u8 = 200;

/// All techniques, in the order of the ladder. A name may come several times.
pub(crate) fn techniques() -> impl Iterator<Item = Technique> {
    LADDER.into_iter().flat_map(|rung| match rung {
        Rung::Fixed(name, tenths, _) => vec![(name, tenths..=tenths)],
        Rung::Scored(techniques, _) => techniques.to_vec(),
        Rung::Chains(family) => family
            .techniques()
            .into_iter()
            .map(|(name, least)| (name, least..=BEYOND_THE_SCALE))
            .collect(),
    })
}

/// Fails unless a technique has this `name`.
pub(crate) fn require_technique(name: &str) -> Result<(), String> {
    let mut names: Vec<&str> = techniques().map(|(name, _)| name).collect();
    names.dedup();
    match names.contains(&name) {
        true => Ok(()),
        false => Err(format!("no technique is named {name:?}, only {}", names.join(", "))),
    }
}

pub(super) const LADDER: [Rung; 34] = [
    Rung::Fixed("full-house", 10, direct::full_house),
    Rung::Fixed("hidden-single", 12, hidden_single::<true>),
    Rung::Fixed("hidden-single", 15, hidden_single::<false>),
    Rung::Fixed("direct-pointing", 17, direct::locked_candidates::<true>),
    Rung::Fixed("direct-claiming", 19, direct::locked_candidates::<false>),
    Rung::Fixed("direct-hidden-pair", 20, direct::hidden_subset::<2>),
    Rung::Fixed("naked-single", NAKED_SINGLE, naked_single),
    Rung::Fixed("direct-hidden-triple", 25, direct::hidden_subset::<3>),
    Rung::Fixed("pointing", 26, locked_candidates::<true>),
    Rung::Fixed("claiming", 28, locked_candidates::<false>),
    Rung::Fixed("naked-pair", 30, naked_subset::<2>),
    Rung::Fixed("x-wing", 32, fish::<2>),
    Rung::Fixed("hidden-pair", 34, hidden_subset::<2>),
    Rung::Fixed("naked-triple", 36, naked_subset::<3>),
    Rung::Fixed("swordfish", 38, fish::<3>),
    Rung::Fixed("hidden-triple", 40, hidden_subset::<3>),
    Rung::Fixed("xy-wing", 42, wing::<2>),
    Rung::Fixed("xyz-wing", 44, wing::<3>),
    Rung::Scored(&deadly::LOOPS, deadly::unique_loop),
    Rung::Fixed("naked-quad", 50, naked_subset::<4>),
    Rung::Fixed("jellyfish", 52, fish::<4>),
    Rung::Fixed("hidden-quad", 54, hidden_subset::<4>),
    Rung::Scored(&[deadly::GRAVE], deadly::grave),
    Rung::Fixed("aligned-pair", 62, exclusion::pair),
    Rung::Chains(Family::Plain),
    Rung::Fixed("aligned-triplet", 75, exclusion::triplet),
    forcing(Forcing::Nishio),
    forcing(Forcing::Static),
    forcing(Forcing::Dynamic),
    forcing(Forcing::WITH_PATTERNS),
    forcing(Forcing::WITH_CHAINS),
    forcing(Forcing::WITH_STATIC),
    forcing(Forcing::WITH_DYNAMIC),
    forcing(Forcing::WITH_NESTED),
];
