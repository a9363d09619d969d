//! Giving work to the free lanes: new puzzles, or nodes of the searches that are running.

use std::ops::ControlFlow::{self, Continue};

use fearless_simd::Simd;

use super::Engine;
use crate::grid::Sudoku;
use crate::solver::goal::{End, Helpers, Tally};
use crate::solver::lanes::board::write_solution;
use crate::solver::lanes::node::Node;
use crate::solver::lanes::vector::{Vector, each_lane};
use crate::solver::lanes::work::{Roots, Work};
use crate::solver::lanes::{LANES, Sharing, opening};

/// In the tail of a batch, a search with fewer guesses is about to end, and gets no help.
const GUESSES_BEFORE_HELP: u64 = 16;

impl<V: Vector> Engine<V> {
    #[inline(always)]
    pub(super) fn fill_lanes(&mut self, work: &mut Work<'_, '_, '_>) {
        self.pace.keep(self.busy);
        if work.sharing == Sharing::Always {
            while self.active == 0 && !work.waiting.is_empty() {
                self.start_alone(work);
            }
        } else {
            for lane in each_lane(Self::ALL_LANES & !self.busy) {
                let Some(puzzle) = self.load_next(lane, work) else { break };
                self.slots[lane].start(puzzle, work.place_of(puzzle, lane));
                if work.has_pencilmarks() {
                    self.give_marks(lane, lane);
                }
                self.active |= 1 << lane;
                self.join(lane, lane);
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
                if self.slots[number].tally.guesses >= fewest_guesses {
                    let flow = self.recruit(number, work);
                    self.finish_on_break(number, flow, work);
                }
            }
        }
    }

    /// Puts the next puzzle that needs a search into `lane`, and returns its number.
    #[inline(always)]
    fn load_next(&mut self, lane: usize, work: &mut Work<'_, '_, '_>) -> Option<usize> {
        let Roots::Clues(puzzles) = work.puzzles else {
            self.board.restore(lane, &Node::BLANK);
            return work.take_next(&mut self.marks[lane]);
        };
        while self.opening.open == 0 && !work.waiting.is_empty() {
            self.play_opening(puzzles, work);
        }
        let waiting = each_lane(self.opening.open).next()?;
        self.opening.open &= self.opening.open - 1;
        self.board.copy_lane(lane, &self.opening.words, waiting);
        Some(self.opening.first + waiting)
    }

    /// Plays the opening of the next group, and concludes the puzzles that end in it.
    #[inline(never)]
    fn play_opening(&mut self, puzzles: &[Sudoku], work: &mut Work<'_, '_, '_>) {
        if work.goal.check_cancel().is_break() {
            return work.start_no_more();
        }
        let first = work.waiting.start;
        work.waiting.start = work.waiting.end.min(first + V::LEN);
        let group = first..work.waiting.start;
        work.lane_rounds[group.clone()].fill(opening::ROUNDS);
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let (solved, dead) = self.opening.play(first, &puzzles[group]);
                for lane in each_lane(solved) {
                    let (outcome, mut tally) = (&mut work.outcomes[first + lane], Tally::ROOT);
                    let flow = tally.record(
                        work.goal,
                        &mut outcome.first.0,
                        work.visit,
                        &mut self.clock,
                        #[inline(always)]
                        |solution| write_solution(&self.opening.words, lane, solution),
                    );
                    outcome.conclude(
                        LANES.name,
                        tally,
                        flow.break_value().unwrap_or(End::Exhausted),
                    );
                }
                for lane in each_lane(dead) {
                    work.outcomes[first + lane].conclude(LANES.name, Tally::ROOT, End::Exhausted);
                }
            },
        );
    }

    /// Starts the next puzzle in slot 0. What the solo search leaves of it is then on that stack.
    #[inline(never)]
    fn start_alone(&mut self, work: &mut Work<'_, '_, '_>) {
        if work.goal.check_cancel().is_break() {
            return work.start_no_more();
        }
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let Some(puzzle) = work.take_next(&mut self.marks[0]) else { return };
                let (slot, place) = (&mut self.slots[0], work.place_of(puzzle, 0));
                slot.start(puzzle, place);
                self.active = 1;
                let first = &mut work.outcomes[place].first.0;
                let flow = self.solo.search(
                    self.simd,
                    &self.marks[0],
                    work.goal,
                    &mut slot.tally,
                    &mut slot.stack,
                    #[inline(always)]
                    |tally, solution| {
                        tally.record(
                            work.goal,
                            first,
                            work.visit,
                            &mut self.clock,
                            #[inline(always)]
                            |grid| solution.write(grid),
                        )
                    },
                );
                slot.depth = slot.stack.len();
                slot.lane_rounds = self.solo.sweeps;
                self.finish_on_break(0, flow, work);
            },
        );
    }

    /// Gives the nodes on a stack to the free lanes.
    #[inline(always)]
    fn recruit(&mut self, number: usize, work: &Work<'_, '_, '_>) -> ControlFlow<End> {
        for lane in each_lane(Self::ALL_LANES & !self.busy).take(self.slots[number].depth) {
            self.slots[number].was_shared = true;
            if work.has_pencilmarks() {
                self.give_marks(number, lane);
            }
            self.join(number, lane);
            self.pace.note_helpers(1 << lane);
            self.pop(number, lane, work.goal)?;
        }
        Continue(())
    }

    /// Call it before the lane joins the search.
    #[inline(always)]
    fn give_marks(&mut self, number: usize, lane: usize) {
        let slot = &mut self.slots[number];
        if slot.marked >> lane & 1 == 0 || usize::from(self.owners[lane]) != number {
            self.board.set_marks(lane, &self.marks[number]);
            slot.marked |= 1 << lane;
        }
    }

    #[inline(always)]
    fn join(&mut self, number: usize, lane: usize) {
        let slot = &mut self.slots[number];
        slot.lanes |= 1 << lane;
        slot.lane_rounds = slot.lane_rounds.wrapping_sub(self.round);
        self.owners[lane] = number as u8;
        self.busy |= 1 << lane;
    }
}
