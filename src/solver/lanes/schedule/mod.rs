//! Which lane works on which puzzle, and what it does after each round.

mod attend;
mod fill;
mod plain;

use std::ops::ControlFlow::{self, Break};
use std::time::{Duration, Instant};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::kernel::{Kernel, Progress, Token};
use super::pace::Pace;
use super::vector::{LaneSet, MAX_LANES, each_lane};
use super::work::{LANES_NAME, Sharing, WIDE_NAME, Work};
use crate::solver::goal::{End, Tally};

/// Reading the clock costs a twentieth of a round.
const ROUNDS_PER_CLOCK_READING: u64 = 32;

/// A search with so many guesses is *long*, and the kernel then keeps track of its failures. Few hard puzzles have as many.
const GUESSES_OF_A_LONG_SEARCH: u64 = 200;

/// The search of one puzzle. It has the number of the lane that it started in.
struct Slot<N> {
    puzzle: usize,
    /// The index of its outcome.
    place: usize,
    progress: Progress<N>,
    /// The lanes that work on it.
    lanes: LaneSet,
    /// The lanes that have been readied for it, if no other search has had them since.
    dedicated: LaneSet,
    was_shared: bool,
    /// Its share of the time since the clock was first read during this search.
    spent: Option<Duration>,
}

impl<N> Slot<N> {
    /// A search that has entered no node, and has `stack` to do.
    fn with_stack(stack: Vec<N>) -> Self {
        let progress =
            Progress { tally: Tally::default(), depth: stack.len(), stack, lane_rounds: 0 };
        Self {
            puzzle: 0,
            place: 0,
            progress,
            lanes: 0,
            dedicated: 0,
            was_shared: false,
            spent: None,
        }
    }

    /// Makes it a search that has just entered its root.
    #[inline(always)]
    fn reset(&mut self) {
        self.progress.tally = Tally::ROOT;
        self.progress.lane_rounds = 0;
        self.progress.depth = 0;
        self.dedicated = 0;
        self.was_shared = false;
        self.spent = None;
    }

    /// Gives `work` the outcome of a search that no lane works on any more.
    #[inline(always)]
    fn conclude(&self, strategy: &'static str, end: End, work: &mut Work<'_, '_, '_>) {
        work.places.conclude(self.place, strategy, self.progress.tally, end);
        let rounds = &mut work.lane_rounds[self.place];
        *rounds = rounds.wrapping_add(self.progress.lane_rounds);
        work.finish(self.puzzle, self.place);
    }
}

pub(super) struct Engine<K: Kernel> {
    pub kernel: K,
    slots: [Slot<K::Node>; MAX_LANES],
    /// The slot that each lane works for, or did last.
    owners: [u8; MAX_LANES],
    busy: LaneSet,
    /// The busy lanes whose searches are [plain]. Of those, the ones whose stacks are not empty, and the ones that have found a solution.
    plain: LaneSet,
    with_stack: LaneSet,
    with_solution: LaneSet,
    pace: Pace,
    /// The slots in use.
    active: LaneSet,
    round: u64,
    /// When the clock was last read, if the goal has a time limit.
    clock: Instant,
}

/// A search that a run left open.
pub(super) struct Unfinished<N> {
    pub puzzle: usize,
    pub slot: usize,
    pub tally: Tally,
    pub lane_rounds: u64,
    pub spent: Duration,
    /// The subtrees that remain, shallowest first.
    pub nodes: Vec<N>,
}

impl<K: Kernel> Engine<K> {
    const ALL_LANES: LaneSet = LaneSet::MAX >> (MAX_LANES - K::Vector::LEN);

    pub fn new(kernel: K) -> Self {
        Self {
            kernel,
            slots: std::array::from_fn(|_| Slot::with_stack(Vec::new())),
            owners: [0; MAX_LANES],
            busy: 0,
            plain: 0,
            with_stack: 0,
            with_solution: 0,
            pace: Pace::default(),
            active: 0,
            round: 0,
            clock: Instant::now(),
        }
    }

    /// Drops the searches of a run that a panic has ended.
    pub fn clear(&mut self) {
        each_lane(self.active).for_each(|number| self.close(number));
        self.kernel.drop_held_puzzles();
    }

    /// Makes the next run search the subtrees of `nodes`, as puzzle 0.
    pub fn resume(&mut self, nodes: Vec<K::Node>) {
        self.slots[0] = Slot::with_stack(nodes);
        self.active = 1;
    }

    /// Takes out one of the searches that were open when the run paused.
    pub fn take_unfinished(&mut self) -> Option<Unfinished<K::Node>> {
        let number = each_lane(self.active).next()?;
        let Slot { progress, lanes, .. } = &self.slots[number];
        let (mut tally, mut nodes) = (progress.tally, progress.stack[..progress.depth].to_vec());
        for lane in each_lane(*lanes) {
            let mut node = self.kernel.new_node();
            self.kernel.save(lane, &mut node);
            nodes.push(node);
            // It will be counted when it is entered again.
            tally.nodes -= 1;
        }
        self.close(number);
        let Slot { puzzle, progress: Progress { lane_rounds, .. }, spent, .. } = self.slots[number];
        Some(Unfinished {
            puzzle,
            slot: number,
            tally,
            lane_rounds,
            spent: spent.unwrap_or_default(),
            nodes,
        })
    }

    /// Searches until all is done or it is time to pause.
    pub fn run(&mut self, work: &mut Work<'_, '_, '_>) {
        self.schedule(self.kernel.simd(), work);
    }

    #[inline(never)]
    #[simd]
    fn schedule(&mut self, _: Token<K>, work: &mut Work<'_, '_, '_>) {
        let mut last_start = self.round;
        loop {
            let before = work.waiting.start;
            self.fill_lanes(work);
            if work.waiting.start != before {
                last_start = self.round;
            }
            let is_last = work.waiting.is_empty() && !self.kernel.holds_puzzles();
            let may_pause = work.sharing == Sharing::Always || is_last;
            let is_overdue = self.round - last_start >= work.pause_after;
            if (self.busy == 0 && is_last) || (may_pause && is_overdue) {
                return;
            }
            if self.busy != 0 {
                self.play_round(work);
            }
        }
    }

    #[inline(always)]
    fn play_round(&mut self, work: &mut Work<'_, '_, '_>) {
        self.round += 1;
        let round = self.kernel.play(self.busy, &self.pace, work);
        self.pace.note_round(round.guessing, round.ended());
        let plain = self.plain;
        self.attend_to_plain(&round.of(plain), work);
        if self.busy & !plain != 0 {
            self.attend(&round.of(!plain), work);
        }
        if work.goal.watches_clock() && self.round.is_multiple_of(ROUNDS_PER_CLOCK_READING) {
            self.evict_overdue(work);
        }
    }

    #[inline(always)]
    fn release(&mut self, number: usize, lanes: LaneSet) {
        let slot = &mut self.slots[number];
        slot.lanes &= !lanes;
        slot.progress.lane_rounds =
            slot.progress.lane_rounds.wrapping_add(self.round * u64::from(lanes.count_ones()));
        self.busy &= !lanes;
        self.plain &= !lanes;
    }

    #[inline(always)]
    fn close(&mut self, number: usize) {
        self.release(number, self.slots[number].lanes);
        self.active &= !(1 << number);
    }

    #[inline(always)]
    fn finish_on_break(
        &mut self,
        number: usize,
        flow: ControlFlow<End>,
        work: &mut Work<'_, '_, '_>,
    ) {
        if let Break(end) = flow {
            self.close(number);
            let slot = &self.slots[number];
            let is_wide = slot.was_shared || work.sharing == Sharing::Always;
            slot.conclude(if is_wide { WIDE_NAME } else { LANES_NAME }, end, work);
        }
    }

    /// Each search is charged for the time since the last reading, by its share of the busy lanes.
    #[inline(never)]
    fn evict_overdue(&mut self, work: &mut Work<'_, '_, '_>) {
        let now = Instant::now();
        let per_lane =
            (now - std::mem::replace(&mut self.clock, now)) / self.busy.count_ones().max(1);
        for number in each_lane(self.active) {
            let slot = &mut self.slots[number];
            let spent = slot
                .spent
                .map_or(Duration::ZERO, |spent| spent + per_lane * slot.lanes.count_ones());
            slot.spent = Some(spent);
            self.finish_on_break(number, work.goal.check_time(spent, now), work);
        }
        if work.goal.check_cancel().is_break() {
            work.start_no_more();
        }
    }
}
