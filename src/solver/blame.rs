//! Scores for the choices that keep failing.
//!
//! A sparse grid, or an early guess in one, can hide a small contradiction that propagation does
//! not see. A search that guesses elsewhere first meets it again under every combination of those
//! guesses, for seconds or for hours. So once a search has failed often without finding a solution,
//! it keeps score of where it fails, and branches there first. Each subtree that holds the
//! contradiction is then refuted in a few nodes. Nothing is restarted, so counting works as before.

/// Dead ends since the last solution before scores are kept. Few hard puzzles have as many in all.
const PATIENCE: u32 = 500;

/// A small contradiction is settled within this many more. A search that goes on is a large one,
/// which the usual rule does better, so the scores only get another turn each time it has doubled.
const TURN: u32 = 2000;
const SECOND_TURN: u32 = 1 << 15;

/// Each failure weighs this much more than the one before, so old ones fade.
const GROWTH: f32 = 1.01;

#[derive(Default)]
pub(super) struct Blame {
    failures: u32,
    /// The weight of the next failure.
    weight: f32,
    scores: Vec<f32>,
}

impl Blame {
    /// Forgets everything, at the root or at a solution.
    #[inline(always)]
    pub fn reset_scores(&mut self) {
        self.failures = 0;
    }

    /// Notes a dead end at one of `choices` places.
    #[inline(always)]
    pub fn note(&mut self, place: usize, choices: usize) {
        self.failures = self.failures.wrapping_add(1);
        if let Some(age) = self.age_of_turn() {
            self.score(age == 0, place, choices);
        }
    }

    /// The score of each place, once the search has failed often enough to need them.
    #[inline(always)]
    pub fn scores(&self) -> Option<&[f32]> {
        self.age_of_turn().map(|_| &self.scores[..])
    }

    #[inline(always)]
    fn age_of_turn(&self) -> Option<u32> {
        if self.failures < PATIENCE {
            return None;
        }
        let start = if self.failures < SECOND_TURN { PATIENCE } else { 1 << self.failures.ilog2() };
        self.failures.checked_sub(start).filter(|&age| age < TURN)
    }

    #[cold]
    fn score(&mut self, is_first: bool, place: usize, choices: usize) {
        if is_first {
            self.scores.clear();
            self.scores.resize(choices, 0.0);
            self.weight = 1.0;
        }
        self.scores[place] += self.weight;
        self.weight *= GROWTH;
    }
}
