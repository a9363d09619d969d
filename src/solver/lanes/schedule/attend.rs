//! What a lane does after a round, whatever its search is like.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Engine, GUESSES_OF_A_LONG_SEARCH};
use crate::solver::goal::{End, Goal};
use crate::solver::lanes::kernel::{Kernel, Round};
use crate::solver::lanes::vector::{LaneSet, MAX_LANES, each_lane};
use crate::solver::lanes::work::Work;

/// After so many solutions, most guesses lead to more. It is then quicker to guess in every round
/// than to spend one on seeing that nothing changes.
const SOLUTIONS_BEFORE_HASTE: u64 = 16;

impl<K: Kernel> Engine<K> {
    /// A step that ends a search frees all its lanes, which the later steps then pass over.
    #[inline(always)]
    pub(super) fn attend(&mut self, round: &Round, work: &mut Work<'_, '_, '_>) {
        let mut stuck: LaneSet = 0;
        for lane in each_lane(round.guessing) {
            if let Some(number) = self.owner(lane) {
                let flow = self.guess(number, lane, work.goal);
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(round.solved) {
            if let Some(number) = self.owner(lane) {
                let flow = self.record_solution(number, lane, work);
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(round.solved_twice | round.counted) {
            if let Some(number) = self.owner(lane) {
                let count =
                    if round.counted >> lane & 1 == 1 { self.kernel.count(lane) } else { 2 };
                self.note_solution(number);
                let flow = self.slots[number].progress.tally.record_unseen(count, work.goal);
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(round.ended()) {
            if let Some(number) = self.owner(lane) {
                let flow = self.backtrack(number, lane, work.goal, &mut stuck);
                self.finish_on_break(number, flow, work);
            }
        }
        for number in each_lane(stuck & self.active) {
            let slot = &mut self.slots[number];
            let stack = &mut slot.progress.stack[..slot.progress.depth];
            self.kernel.shorten(number, slot.lanes, stack, work);
        }
    }

    #[inline(always)]
    fn owner(&self, lane: usize) -> Option<usize> {
        (self.busy >> lane & 1 == 1).then(|| usize::from(self.owners[lane]) % MAX_LANES)
    }

    #[inline(always)]
    fn is_long(&self, number: usize) -> bool {
        self.slots[number].progress.tally.guesses >= GUESSES_OF_A_LONG_SEARCH
    }

    #[inline(always)]
    fn note_solution(&mut self, number: usize) {
        let slot = &self.slots[number];
        if self.is_long(number) && slot.progress.tally.solutions > 0 {
            self.kernel.note_further_solution(number);
        }
        if slot.progress.tally.solutions >= SOLUTIONS_BEFORE_HASTE {
            self.pace.note_many_solutions(slot.lanes);
        }
    }

    #[inline(always)]
    fn record_solution(
        &mut self,
        number: usize,
        lane: usize,
        work: &mut Work<'_, '_, '_>,
    ) -> ControlFlow<End> {
        self.note_solution(number);
        let slot = &mut self.slots[number];
        let fed = work.feed_solution(
            slot.puzzle,
            slot.place,
            #[inline(always)]
            |solution| self.kernel.write_solution(lane, solution),
        );
        if let Some(flow) = fed {
            slot.progress.tally.solutions += 1;
            return flow.map_break(|()| End::Enough);
        }
        slot.progress.tally.record(
            work.goal,
            work.places.solution(slot.place),
            work.visit,
            &mut self.clock,
            #[inline(always)]
            |solution| self.kernel.write_solution(lane, solution),
        )
    }

    /// It adds the search to `stuck` if the kernel wants to shorten it.
    #[inline(always)]
    fn backtrack(
        &mut self,
        number: usize,
        lane: usize,
        goal: &Goal,
        stuck: &mut LaneSet,
    ) -> ControlFlow<End> {
        let slot = &self.slots[number];
        let stack = &slot.progress.stack[..slot.progress.depth];
        if !stack.is_empty() {
            if self.is_long(number) {
                *stuck |= LaneSet::from(self.kernel.note_backtrack(lane, number, stack)) << number;
            }
            return self.pop(number, lane, goal);
        }
        if slot.lanes == 1 << lane {
            return Break(End::Exhausted);
        }
        self.release(number, 1 << lane);
        Continue(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, number: usize, lane: usize, goal: &Goal) -> ControlFlow<End> {
        let progress = &mut self.slots[number].progress;
        progress.tally.enter_node(goal)?;
        self.kernel.restore(lane, progress.pop());
        Continue(())
    }

    #[inline(always)]
    fn guess(&mut self, number: usize, lane: usize, goal: &Goal) -> ControlFlow<End> {
        let progress = &mut self.slots[number].progress;
        progress.tally.enter_node(goal)?;
        progress.tally.guesses += 1;
        let guesses = progress.tally.guesses;
        if guesses == GUESSES_OF_A_LONG_SEARCH {
            self.kernel.note_long(number);
        }
        let sibling = progress.push(|| self.kernel.new_node());
        if guesses >= GUESSES_OF_A_LONG_SEARCH {
            self.kernel.split_long(lane, number, sibling);
        } else {
            self.kernel.split(lane, sibling);
        }
        Continue(())
    }
}
