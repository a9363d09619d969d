//! When a lane guesses.
//!
//! Seeing that nothing changes takes a whole sweep, and a guess that comes too early doubles the work
//! below it. The more likely it is that both sides hold a solution, the less a lane waits.

use super::vector::LaneSet;

/// What a round of propagation left in each lane. A lane in none of the sets is still changing.
pub(super) struct Verdicts {
    pub dead: LaneSet,
    pub solved: LaneSet,
    /// The last sweep changed nothing.
    pub stalled: LaneSet,
    /// The end of the last sweep changed nothing, so the next is unlikely to find much.
    pub slowed: LaneSet,
}

/// What each lane's search has done so far.
#[derive(Default)]
pub(super) struct Pace {
    has_guessed: LaneSet,
    has_guessed_twice: LaneSet,
    has_backtracked: LaneSet,
    has_many_solutions: LaneSet,
}

impl Pace {
    /// The lanes that are to guess now, if they are open. A root waits for the stall, so that a
    /// puzzle that needs no guess gets none.
    #[inline(always)]
    pub fn due(&self, verdicts: &Verdicts) -> LaneSet {
        let is_diving = self.has_guessed_twice & !self.has_backtracked;
        verdicts.stalled
            | (verdicts.slowed & self.has_guessed)
            | is_diving
            | self.has_many_solutions
    }

    #[inline(always)]
    pub fn with_many_solutions(&self) -> LaneSet {
        self.has_many_solutions
    }

    #[inline(always)]
    pub fn note_round(&mut self, guessing: LaneSet, backtracking: LaneSet) {
        self.has_guessed_twice |= guessing & self.has_guessed;
        self.has_guessed |= guessing;
        self.has_backtracked |= backtracking;
    }

    #[inline(always)]
    pub fn note_many_solutions(&mut self, lanes: LaneSet) {
        self.has_many_solutions |= lanes;
    }

    /// For lanes that have taken a node from the stack of a running search.
    #[inline(always)]
    pub fn note_helpers(&mut self, lanes: LaneSet) {
        self.note_round(lanes, lanes);
    }

    /// Forgets all other lanes.
    #[inline(always)]
    pub fn keep(&mut self, busy: LaneSet) {
        self.has_guessed &= busy;
        self.has_guessed_twice &= busy;
        self.has_backtracked &= busy;
        self.has_many_solutions &= busy;
    }
}
