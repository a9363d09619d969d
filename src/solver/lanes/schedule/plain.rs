//! What a lane does after a round if its search is *plain*, as nearly all are.
//!
//! A plain search has the one lane with its slot's number. It is not long, has no budget of nodes, and seeks only a verdict. It takes the
//! same steps as it would in [`attend`](super::attend). But here the lanes are sorted by bit sets first, so no loop has a branch that is hard to predict.

use super::{Engine, GUESSES_OF_A_LONG_SEARCH};
use crate::solver::goal::End;
use crate::solver::lanes::kernel::{Kernel, Round};
use crate::solver::lanes::vector::{LaneSet, each_lane};
use crate::solver::lanes::work::{LANES_NAME, Work};

impl<K: Kernel> Engine<K> {
    #[inline(always)]
    pub(super) fn attend_to_plain(&mut self, round: &Round, work: &mut Work<'_, '_, '_>) {
        let mut nearly_long = 0;
        for lane in each_lane(round.guessing) {
            let progress = &mut self.slots[lane].progress;
            progress.tally.nodes += 1;
            progress.tally.guesses += 1;
            nearly_long |=
                LaneSet::from(progress.tally.guesses + 1 == GUESSES_OF_A_LONG_SEARCH) << lane;
            let sibling = progress.push(|| self.kernel.new_node());
            self.kernel.split(lane, sibling);
        }

        let first_solved = round.solved & !self.with_solution;
        for lane in each_lane(first_solved) {
            let slot = &mut self.slots[lane];
            slot.progress.tally.solutions = 1;
            self.kernel.write_solution(lane, work.places.solution(slot.place));
        }
        let with_enough = match work.goal.solutions {
            1 => round.solved,
            _ => round.solved_twice | (round.solved & self.with_solution),
        };
        self.with_solution |= first_solved;

        let going_back = round.ended() & !with_enough & self.with_stack;
        let mut emptied = 0;
        for lane in each_lane(going_back) {
            let progress = &mut self.slots[lane].progress;
            progress.tally.nodes += 1;
            self.kernel.restore(lane, progress.pop());
            emptied |= LaneSet::from(progress.depth == 0) << lane;
        }
        self.with_stack = (self.with_stack | round.guessing) & !emptied;

        let finished = round.ended() & !going_back;
        for lane in each_lane(finished) {
            let (slot, has_enough) = (&mut self.slots[lane], with_enough >> lane & 1 == 1);
            let progress = &mut slot.progress;
            progress.lane_rounds = progress.lane_rounds.wrapping_add(self.round);
            progress.tally.solutions =
                progress.tally.solutions.max(u64::from(has_enough) * work.goal.solutions);
            slot.lanes = 0;
            slot.conclude(LANES_NAME, if has_enough { End::Enough } else { End::Exhausted }, work);
        }
        self.busy &= !finished;
        self.active &= !finished;
        self.plain &= !(finished | nearly_long);
    }
}
