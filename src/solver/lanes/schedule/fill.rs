//! Giving work to the free lanes: new puzzles, or nodes of the searches that are running.

use std::ops::ControlFlow::{self, Continue};

use fearless_simd_macros::simd;

use super::Engine;
use crate::solver::goal::{End, Helpers};
use crate::solver::lanes::kernel::{Kernel, Token};
use crate::solver::lanes::vector::each_lane;
use crate::solver::lanes::work::{Sharing, Work};

/// In the tail of a batch, a search with fewer guesses is about to end, and gets no help.
const GUESSES_BEFORE_HELP: u64 = 16;

impl<K: Kernel> Engine<K> {
    #[inline(always)]
    pub(super) fn fill_lanes(&mut self, work: &mut Work<'_, '_, '_>) {
        self.pace.keep(self.busy);
        if work.sharing == Sharing::Always {
            while self.active == 0 && !work.waiting.is_empty() {
                self.start_alone(self.kernel.simd(), work);
            }
        } else {
            let mut started = 0;
            for lane in each_lane(Self::ALL_LANES & !self.busy) {
                let Some(puzzle) = self.kernel.load_next(lane, work, &mut self.clock) else {
                    break;
                };
                let slot = &mut self.slots[lane];
                slot.reset();
                slot.puzzle = puzzle;
                slot.place = work.place_of(puzzle, lane);
                (slot.lanes, slot.dedicated) = (1 << lane, 1 << lane);
                slot.progress.lane_rounds = self.round.wrapping_neg();
                self.owners[lane] = lane as u8;
                self.kernel.dedicate(lane, lane, work);
                started |= 1 << lane;
            }
            self.active |= started;
            self.busy |= started;
            self.with_stack &= !started;
            self.with_solution &= !started;
            if !work.goal.is_count() && work.goal.max_nodes == u64::MAX && !work.lists_solutions() {
                self.plain |= started;
            }
        }
        if self.busy != Self::ALL_LANES && work.sharing != Sharing::Never {
            let fewest_guesses =
                if work.sharing == Sharing::InTail && work.goal.helpers != Helpers::AllLanes {
                    GUESSES_BEFORE_HELP
                } else {
                    0
                };
            for number in each_lane(self.active) {
                if self.slots[number].progress.tally.guesses >= fewest_guesses {
                    let flow = self.recruit(number, work);
                    self.finish_on_break(number, flow, work);
                }
            }
        }
    }

    /// Starts the next puzzle in slot 0. What is left of its search is then on that stack.
    #[inline(never)]
    #[simd]
    fn start_alone(&mut self, _: Token<K>, work: &mut Work<'_, '_, '_>) {
        if work.goal.check_cancel().is_break() {
            return work.start_no_more();
        }
        let slot = &mut self.slots[0];
        slot.reset();
        let started = self.kernel.start_alone(&mut slot.progress, work, &mut self.clock);
        let Some((puzzle, flow)) = started else { return };
        slot.puzzle = puzzle;
        slot.place = work.place_of(puzzle, 0);
        self.active = 1;
        self.finish_on_break(0, flow, work);
    }

    /// Gives the nodes on a stack to the free lanes.
    #[inline(always)]
    fn recruit(&mut self, number: usize, work: &Work<'_, '_, '_>) -> ControlFlow<End> {
        for lane in each_lane(Self::ALL_LANES & !self.busy).take(self.slots[number].progress.depth)
        {
            let slot = &mut self.slots[number];
            slot.was_shared = true;
            self.plain &= !(1 << number);
            if slot.dedicated >> lane & 1 == 0 || usize::from(self.owners[lane]) != number {
                self.kernel.dedicate(lane, number, work);
                slot.dedicated |= 1 << lane;
            }
            // A root has made no guess, so it waits for the stall like any other.
            if slot.progress.tally.nodes > 0 {
                self.pace.note_helpers(1 << lane);
            }
            self.join(number, lane);
            self.pop(number, lane, work.goal)?;
        }
        Continue(())
    }

    #[inline(always)]
    fn join(&mut self, number: usize, lane: usize) {
        let slot = &mut self.slots[number];
        slot.lanes |= 1 << lane;
        slot.progress.lane_rounds = slot.progress.lane_rounds.wrapping_sub(self.round);
        self.owners[lane] = number as u8;
        self.busy |= 1 << lane;
    }
}
