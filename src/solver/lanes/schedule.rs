//! Which lane works on which puzzle, and what it does after each round.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use fearless_simd::Simd;

use super::board::{Board, Node};
use super::branch::Question;
use super::vector::{LaneSet, Vector, each_lane};
use super::work::{Roots, Work};
use super::{LANES, Sharing, WIDE};
use crate::solver::blame::Blame;
use crate::solver::goal::{End, Goal, Helpers, Tally};

pub(super) const MAX_LANES: usize = LaneSet::BITS as usize;

/// Reading the clock costs a twentieth of a round.
const ROUNDS_PER_CLOCK_READING: u64 = 32;

/// After so many solutions, most guesses lead to more. It is then quicker to guess in every round
/// than to spend one on seeing that nothing changes.
const SOLUTIONS_BEFORE_HASTE: u64 = 16;

/// In the tail of a batch, a search with fewer guesses is about to end, and gets no help.
const GUESSES_BEFORE_HELP: u64 = 16;

/// The search of one puzzle. It has the number of the lane that it started in.
#[derive(Default)]
struct Slot {
    puzzle: usize,
    /// The index of its outcome.
    place: usize,
    tally: Tally,
    /// The lanes that work on it.
    lanes: LaneSet,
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
    slots: [Slot; MAX_LANES],
    /// The slot that each busy lane works for.
    owners: [u8; MAX_LANES],
    /// The question whose answer made each lane's node.
    asked: [Question; MAX_LANES],
    busy: LaneSet,
    hasty: LaneSet,
    /// The slots in use.
    active: LaneSet,
    round: u64,
    /// When the clock was last read, if the goal has a time limit.
    clock: Instant,
}

/// A search that a run left open.
pub(super) struct Unfinished {
    pub puzzle: usize,
    pub tally: Tally,
    pub lane_rounds: u64,
    pub spent: Duration,
    /// The subtrees that remain, shallowest first.
    pub nodes: Vec<Node>,
}

impl<V: Vector> Engine<V> {
    const ALL_LANES: LaneSet = LaneSet::MAX >> (MAX_LANES - V::LEN);

    pub fn new(simd: V::Token) -> Self {
        let (slots, owners, asked) = Default::default();
        Self {
            simd,
            board: Board::new(simd),
            slots,
            owners,
            asked,
            busy: 0,
            hasty: 0,
            active: 0,
            round: 0,
            clock: Instant::now(),
        }
    }

    /// Drops the searches of a run that a panic has ended.
    pub fn clear(&mut self) {
        each_lane(self.active).for_each(|number| self.close(number));
    }

    /// Makes the next run search the subtrees of `nodes`, as puzzle 0.
    pub fn resume(&mut self, nodes: Vec<Node>) {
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
        Some(Unfinished { puzzle, tally, lane_rounds, spent: spent.unwrap_or_default(), nodes })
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
                    let may_pause = work.sharing == Sharing::Always || work.waiting.is_empty();
                    if self.busy == 0 || (may_pause && self.round - last_start >= work.pause_after)
                    {
                        return;
                    }
                    self.play_round(work);
                }
            },
        )
    }

    #[inline(always)]
    fn play_round(&mut self, work: &mut Work<'_, '_, '_>) {
        self.round += 1;
        let has_pencilmarks = !matches!(work.puzzles, Roots::Clues(_));
        let verdicts = self.board.round(self.busy, self.hasty, has_pencilmarks);
        // A step that ends a search frees all its lanes, which the later steps then pass over.
        for lane in each_lane(verdicts.solved) {
            if let Some(number) = self.owner(lane) {
                let flow = self.record_solution(number, lane, work);
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(verdicts.stalled) {
            if let Some(number) = self.owner(lane) {
                let flow = self.guess(number, lane, work.goal);
                self.finish_on_break(number, flow, work);
            }
        }
        for lane in each_lane(verdicts.dead | verdicts.solved) {
            if let Some(number) = self.owner(lane) {
                let flow = self.backtrack(number, lane, work.goal);
                self.finish_on_break(number, flow, work);
            }
        }
        if work.goal.watches_clock() && self.round.is_multiple_of(ROUNDS_PER_CLOCK_READING) {
            self.evict_overdue(work);
        }
    }

    #[inline(always)]
    fn owner(&self, lane: usize) -> Option<usize> {
        (self.busy >> lane & 1 == 1).then(|| usize::from(self.owners[lane]) % MAX_LANES)
    }

    #[inline(always)]
    fn fill_lanes(&mut self, work: &mut Work<'_, '_, '_>) {
        let open = if work.sharing == Sharing::Always {
            1 & !self.active
        } else {
            Self::ALL_LANES & !self.busy
        };
        for lane in each_lane(open) {
            let Some(puzzle) = work.load_next(&mut self.board, lane) else { break };
            self.slots[lane].start(puzzle, work.place_of(puzzle, lane));
            self.active |= 1 << lane;
            self.join(lane, lane);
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
                    let flow = self.recruit(number, work.goal);
                    self.finish_on_break(number, flow, work);
                }
            }
        }
    }

    /// Gives the nodes on a stack to the free lanes.
    #[inline(always)]
    fn recruit(&mut self, number: usize, goal: &Goal) -> ControlFlow<End> {
        for lane in each_lane(Self::ALL_LANES & !self.busy).take(self.slots[number].depth) {
            self.slots[number].was_shared = true;
            self.join(number, lane);
            self.pop(number, lane, goal)?;
        }
        Continue(())
    }

    #[inline(always)]
    fn join(&mut self, number: usize, lane: usize) {
        let slot = &mut self.slots[number];
        slot.lanes |= 1 << lane;
        slot.lane_rounds = slot.lane_rounds.wrapping_sub(self.round);
        self.owners[lane] = number as u8;
        self.busy |= 1 << lane;
    }

    #[inline(always)]
    fn release(&mut self, number: usize, lanes: LaneSet) {
        let slot = &mut self.slots[number];
        slot.lanes &= !lanes;
        slot.lane_rounds =
            slot.lane_rounds.wrapping_add(self.round * u64::from(lanes.count_ones()));
        self.busy &= !lanes;
        self.hasty &= !lanes;
    }

    #[inline(always)]
    fn close(&mut self, number: usize) {
        self.release(number, self.slots[number].lanes);
        self.active &= !(1 << number);
    }

    #[inline(always)]
    fn record_solution(
        &mut self,
        number: usize,
        lane: usize,
        work: &mut Work<'_, '_, '_>,
    ) -> ControlFlow<End> {
        let slot = &mut self.slots[number];
        slot.blame.reset_scores();
        if slot.tally.solutions >= SOLUTIONS_BEFORE_HASTE {
            self.hasty |= slot.lanes;
        }
        slot.tally.record(
            work.goal,
            &mut work.outcomes[slot.place].first.0,
            work.visit,
            &mut self.clock,
            #[inline(always)]
            |solution| self.board.read_solution(lane, solution),
        )
    }

    #[inline(always)]
    fn backtrack(&mut self, number: usize, lane: usize, goal: &Goal) -> ControlFlow<End> {
        let slot = &mut self.slots[number];
        if slot.depth > 0 {
            slot.blame.note(self.asked[lane].number(), Question::COUNT);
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
        self.asked[lane] = node.asked;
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
        let mut question = self.board.question(lane);
        if let Some(scores) = slot.blame.scores() {
            question = question.or_most_blamed(scores, &self.board.triads_of(lane));
        }
        self.board.guess(lane, question, &mut slot.stack[slot.depth]);
        self.asked[lane] = question;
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
            work.lane_rounds[slot.place] = slot.lane_rounds;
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
