//! Which lane works on which puzzle, and what it does after each round.

mod fill;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use fearless_simd::Simd;

use super::board::Board;
use super::node::{Guess, Masks, Node};
use super::opening::Opening;
use super::pace::Pace;
use super::solo::Solo;
use super::vector::{LaneSet, Vector, each_lane};
use super::work::{Roots, Work};
use super::{LANES, Sharing, WIDE};
use crate::grid::CELLS;
use crate::solver::blame::Blame;
use crate::solver::goal::{End, Goal, Tally};

pub(super) const MAX_LANES: usize = LaneSet::BITS as usize;

/// Reading the clock costs a twentieth of a round.
const ROUNDS_PER_CLOCK_READING: u64 = 32;

/// After so many solutions, most guesses lead to more. It is then quicker to guess in every round
/// than to spend one on seeing that nothing changes.
const SOLUTIONS_BEFORE_HASTE: u64 = 16;

/// The search of one puzzle. It has the number of the lane that it started in.
#[derive(Default)]
struct Slot {
    puzzle: usize,
    /// The index of its outcome.
    place: usize,
    tally: Tally,
    /// The lanes that work on it.
    lanes: LaneSet,
    /// Those that have been given its pencilmarks, if no other search has had them since.
    marked: LaneSet,
    was_shared: bool,
    /// The rounds at which lanes left it, less those at which they joined.
    lane_rounds: u64,
    /// Its share of the time since the clock was first read during this search.
    spent: Option<Duration>,
    /// The untried sides of its guesses, up to `depth`. A guess ties a digit to one row or one
    /// column of a box, so a path has at most 9 * 9 * 2, and the stack that many for each lane.
    stack: Vec<Node>,
    depth: usize,
    blame: Blame,
}

impl Slot {
    #[inline(always)]
    fn start(&mut self, puzzle: usize, place: usize) {
        self.puzzle = puzzle;
        self.place = place;
        self.tally = Tally::ROOT;
        self.marked = 0;
        self.was_shared = false;
        self.lane_rounds = 0;
        self.spent = None;
        self.depth = 0;
        self.blame.reset_scores();
    }
}

pub(super) struct Engine<V: Vector> {
    pub simd: V::Token,
    board: Board<V>,
    opening: Opening<V>,
    solo: Solo<V::Token>,
    slots: [Slot; MAX_LANES],
    /// The pencilmarks of each slot's puzzle.
    marks: [Masks; MAX_LANES],
    /// The slot that each lane works for, or did last.
    owners: [u8; MAX_LANES],
    /// The guess that made each lane's node.
    asked: [Guess; MAX_LANES],
    busy: LaneSet,
    pace: Pace,
    /// The slots in use.
    active: LaneSet,
    round: u64,
    /// When the clock was last read, if the goal has a time limit.
    clock: Instant,
}

/// What the busy lanes are to do after a round.
struct Round {
    guessing: LaneSet,
    solved: LaneSet,
    /// They are known to have two solutions, which no one will look at.
    solved_twice: LaneSet,
    dead: LaneSet,
}

/// A search that a run left open.
pub(super) struct Unfinished {
    pub puzzle: usize,
    pub tally: Tally,
    pub lane_rounds: u64,
    pub spent: Duration,
    /// The subtrees that remain, shallowest first.
    pub nodes: Vec<Node>,
    pub marks: Masks,
}

impl<V: Vector> Engine<V> {
    const ALL_LANES: LaneSet = LaneSet::MAX >> (MAX_LANES - V::LEN);

    pub fn new(simd: V::Token) -> Self {
        let (slots, owners, asked) = Default::default();
        Self {
            simd,
            board: Board::new(simd),
            opening: Opening::new(simd),
            solo: Solo::new(),
            slots,
            marks: [[0; CELLS]; MAX_LANES],
            owners,
            asked,
            busy: 0,
            pace: Pace::default(),
            active: 0,
            round: 0,
            clock: Instant::now(),
        }
    }

    /// Drops the searches of a run that a panic has ended.
    pub fn clear(&mut self) {
        each_lane(self.active).for_each(|number| self.close(number));
        self.opening.open = 0;
    }

    /// Makes the next run search the subtrees of `nodes`, as puzzle 0.
    pub fn resume(&mut self, nodes: Vec<Node>, marks: &Masks) {
        self.marks[0] = *marks;
        self.slots[0] = Slot { depth: nodes.len(), stack: nodes, ..Slot::default() };
        self.active = 1;
    }

    /// Takes out one of the searches that were open when the run paused.
    pub fn take_unfinished(&mut self) -> Option<Unfinished> {
        let number = each_lane(self.active).next()?;
        let slot = &self.slots[number];
        let (mut tally, mut nodes) = (slot.tally, slot.stack[..slot.depth].to_vec());
        for lane in each_lane(slot.lanes) {
            let mut node = Node::BLANK;
            self.board.save(lane, &mut node);
            nodes.push(node);
            // It will be counted when it is entered again.
            tally.nodes -= 1;
        }
        self.close(number);
        let Slot { puzzle, lane_rounds, spent, .. } = self.slots[number];
        let (spent, marks) = (spent.unwrap_or_default(), self.marks[number]);
        Some(Unfinished { puzzle, tally, lane_rounds, spent, nodes, marks })
    }

    /// Searches until all is done or it is time to pause.
    #[inline(never)]
    pub fn run(&mut self, work: &mut Work<'_, '_, '_>) {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let mut last_start = self.round;
                loop {
                    let before = work.waiting.start;
                    self.fill_lanes(work);
                    if work.waiting.start != before {
                        last_start = self.round;
                    }
                    let is_last = work.waiting.is_empty() && self.opening.open == 0;
                    let may_pause = work.sharing == Sharing::Always || is_last;
                    let is_overdue = self.round - last_start >= work.pause_after;
                    if (self.busy == 0 && is_last) || (may_pause && is_overdue) {
                        return;
                    }
                    if self.busy != 0 {
                        self.play_round(work);
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn play_round(&mut self, work: &mut Work<'_, '_, '_>) {
        self.round += 1;
        let Round { guessing, solved, solved_twice, dead } = match work.has_pencilmarks() {
            true => self.propagate::<true>(work),
            false => self.propagate::<false>(work),
        };
        // A step that ends a search frees all its lanes, which the later steps then pass over.
        for lane in each_lane(guessing) {
            if let Some(number) = self.owner(lane) {
                let flow = self.guess(number, lane, work.goal);
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(solved) {
            if let Some(number) = self.owner(lane) {
                let flow = match self.record_solution(number, lane, work) {
                    Continue(()) => self.backtrack(number, lane, work.goal),
                    enough => enough,
                };
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(solved_twice) {
            if let Some(number) = self.owner(lane) {
                self.note_solution(number);
                let flow = match self.slots[number].tally.record_two(work.goal) {
                    Continue(()) => self.backtrack(number, lane, work.goal),
                    enough => enough,
                };
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(dead) {
            if let Some(number) = self.owner(lane) {
                let flow = self.backtrack(number, lane, work.goal);
                self.finish_on_break(number, flow, work);
            }
        }
        if work.goal.watches_clock() && self.round.is_multiple_of(ROUNDS_PER_CLOCK_READING) {
            self.evict_overdue(work);
        }
    }

    /// The vector part of a round.
    #[inline(always)]
    fn propagate<const PENCILMARKS: bool>(&mut self, work: &Work<'_, '_, '_>) -> Round {
        self.board.transpose();
        let verdicts = self.board.propagate::<PENCILMARKS>();
        let (solved, dead) = (verdicts.solved & self.busy, verdicts.dead & self.busy);
        let mut guessing = self.pace.due(&verdicts) & self.busy & !solved & !dead;
        let mut solved_twice = 0;
        if guessing != 0 {
            let openness = self.board.choose_guesses::<PENCILMARKS>();
            if work.goal.solutions > 1 && !work.lists_solutions() {
                solved_twice = openness.has_last_pair & verdicts.stalled & guessing;
            }
            guessing &= openness.has_guess & !solved_twice;
        }
        self.pace.note_round(guessing, solved | solved_twice | dead);
        self.board.transpose();
        Round { guessing, solved, solved_twice, dead }
    }

    #[inline(always)]
    fn owner(&self, lane: usize) -> Option<usize> {
        (self.busy >> lane & 1 == 1).then(|| usize::from(self.owners[lane]) % MAX_LANES)
    }

    #[inline(always)]
    fn release(&mut self, number: usize, lanes: LaneSet) {
        let slot = &mut self.slots[number];
        slot.lanes &= !lanes;
        slot.lane_rounds =
            slot.lane_rounds.wrapping_add(self.round * u64::from(lanes.count_ones()));
        self.busy &= !lanes;
    }

    #[inline(always)]
    fn close(&mut self, number: usize) {
        self.release(number, self.slots[number].lanes);
        self.active &= !(1 << number);
    }

    #[inline(always)]
    fn note_solution(&mut self, number: usize) {
        let slot = &mut self.slots[number];
        slot.blame.reset_scores();
        if slot.tally.solutions >= SOLUTIONS_BEFORE_HASTE {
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
        if let Roots::Feed { feed, wants_solutions: true } = &mut work.puzzles {
            let solution = &mut work.outcomes[slot.place].first;
            slot.tally.solutions += 1;
            self.board.write_solution(lane, &mut solution.0);
            return feed.take_solution(slot.puzzle, solution).map_break(|()| End::Enough);
        }
        slot.tally.record(
            work.goal,
            &mut work.outcomes[slot.place].first.0,
            work.visit,
            &mut self.clock,
            #[inline(always)]
            |solution| self.board.write_solution(lane, solution),
        )
    }

    #[inline(always)]
    fn backtrack(&mut self, number: usize, lane: usize, goal: &Goal) -> ControlFlow<End> {
        let slot = &mut self.slots[number];
        if slot.depth > 0 {
            slot.blame.note(self.asked[lane].question(), Guess::QUESTIONS);
            return self.pop(number, lane, goal);
        }
        if slot.lanes == 1 << lane {
            return Break(End::Exhausted);
        }
        self.release(number, 1 << lane);
        Continue(())
    }

    #[inline(always)]
    fn pop(&mut self, number: usize, lane: usize, goal: &Goal) -> ControlFlow<End> {
        let slot = &mut self.slots[number];
        slot.tally.enter_node(goal)?;
        slot.depth -= 1;
        let node = &slot.stack[slot.depth];
        self.board.restore(lane, node);
        self.asked[lane] = node.guess();
        Continue(())
    }

    #[inline(always)]
    fn guess(&mut self, number: usize, lane: usize, goal: &Goal) -> ControlFlow<End> {
        let slot = &mut self.slots[number];
        slot.tally.enter_node(goal)?;
        slot.tally.guesses += 1;
        if slot.depth == slot.stack.len() {
            slot.stack.push(Node::BLANK);
        }
        let sibling = &mut slot.stack[slot.depth];
        let guess = self.board.guess(lane);
        self.asked[lane] = match slot.blame.scores() {
            Some(scores) => self.board.split_by_blame(lane, scores, sibling),
            None => {
                self.board.split(lane, guess, sibling);
                guess
            }
        };
        slot.depth += 1;
        Continue(())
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
            let outcome = &mut work.outcomes[slot.place];
            let is_wide = slot.was_shared || work.sharing == Sharing::Always;
            outcome.conclude(if is_wide { WIDE.name } else { LANES.name }, slot.tally, end);
            let rounds = &mut work.lane_rounds[slot.place];
            *rounds = rounds.wrapping_add(slot.lane_rounds);
            work.finish(slot.puzzle, slot.place);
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
