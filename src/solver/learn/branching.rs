//! Where to guess: in the group that has had the most part in recent conflicts, for the square of its size.

use fearless_simd::{Level, dispatch};

use super::cover::Cover;
use super::literal::Literal;
use super::trail::Trail;
use crate::grid::values_in;

/// Each conflict weighs this much more than the one before, so old ones fade. From 1.01 to 1.15 all do as well.
const GROWTH: f32 = 1.05;

/// Once a conflict weighs this much, all activities are divided by it.
const HEAVIEST: f32 = 1e15;

#[derive(Default)]
pub(super) struct Activities {
    of_groups: Vec<f32>,
    of_candidates: Vec<f32>,
    /// What the next conflict adds.
    weight: f32,
    /// Only a buffer.
    scores: Vec<u32>,
}

impl Activities {
    /// Makes all groups alike.
    pub fn forget(&mut self) {
        self.of_groups.clear();
    }

    /// The groups keep their activities from the last puzzle, unless those have been forgotten.
    pub fn start(&mut self, cover: &Cover) {
        self.of_groups.iter_mut().for_each(|activity| *activity = 1.0 + *activity / self.weight);
        self.of_groups.resize(cover.groups(), 1.0);
        self.of_candidates.clear();
        self.of_candidates.resize(cover.candidates.len(), 0.0);
        self.weight = 1.0;
        self.scores.resize(cover.groups(), 0);
    }

    #[inline(always)]
    pub fn bump(&mut self, cover: &Cover, candidate: u32) {
        let (of_groups, weight) = (&mut self.of_groups[..], self.weight);
        self.of_candidates[candidate as usize] += weight;
        cover.for_each_seat(candidate, |seat| of_groups[seat.group()] += weight);
    }

    /// Makes later conflicts weigh more than those so far.
    pub fn age(&mut self) {
        self.weight *= GROWTH;
        if self.weight > HEAVIEST {
            // No activity comes near zero, so that the size of a group still counts.
            for activity in self.of_groups.iter_mut().chain(&mut self.of_candidates) {
                *activity = (*activity / HEAVIEST).max(1.0 / HEAVIEST);
            }
            self.weight /= HEAVIEST;
        }
    }

    /// The next decision, unless the grid is full. Within the group, a candidate that has its value in `model`
    /// goes first. That grid may be empty.
    pub fn choose(&mut self, cover: &Cover, trail: &Trail, model: &[u8]) -> Option<Literal> {
        let group = dispatch!(Level::new(), _ => self.best_group(trail))?;
        let members = values_in(trail.left[group]).map(|index| cover.members(group)[index]);
        let merit = |member: u32| {
            let candidate = cover.candidates[member as usize];
            let is_in_model =
                model.get(usize::from(candidate.cell)) == Some(&(candidate.digit + 1));
            (is_in_model, self.of_candidates[member as usize])
        };
        members
            .reduce(|best, next| if merit(next) > merit(best) { next } else { best })
            .map(Literal::holds)
    }

    /// The first group with the highest score. The inner loops have no early exit, so they compile to vector code.
    #[inline(always)]
    fn best_group(&mut self, trail: &Trail) -> Option<usize> {
        const BLOCK: usize = 32;

        let mut best = 0;
        for ((score, &activity), &size) in
            self.scores.iter_mut().zip(&self.of_groups).zip(&trail.sizes)
        {
            let size = f32::from(size);
            // Floats that are not negative have the order of their bits.
            *score = if size > 1.0 { (activity / (size * size)).to_bits() } else { 0 };
            best = best.max(*score);
        }
        let has_best =
            |block: &[u32]| block.iter().fold(false, |has, &score| has | (score == best));
        let start = self.scores.chunks(BLOCK).position(has_best).filter(|_| best > 0)? * BLOCK;
        self.scores[start..].iter().position(|&score| score == best).map(|index| start + index)
    }
}
