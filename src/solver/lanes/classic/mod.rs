//! The kernel for classic 9x9 grids. A node holds the digits of 54 *triads*: the three cells that a line shares
//! with a box.
//!
//! ```text
//! propagate in all lanes            (sweep.rs, rules.rs)
//! choose a guess for each           (branch.rs)
//! move nodes in and out             (board.rs, node.rs)
//! shorten a long search             (probe.rs)
//! count many solutions at once      (product.rs)
//! ```
//!
//! Before it gets a lane, a puzzle of a batch has had its opening (`opening.rs`), and a lone one its first
//! guesses (`solo.rs`).

mod board;
mod branch;
mod node;
mod opening;
mod probe;
mod product;
mod rules;
mod solo;
mod sweep;

use std::ops::ControlFlow;
use std::time::Instant;

use fearless_simd_macros::simd;

use self::board::{Board, write_solution};
use self::node::{Guess, Masks, Node};
use self::opening::Opening;
use self::probe::{Schedule, probe};
use self::solo::Solo;
use super::kernel::{Kernel, Progress, Round};
use super::pace::Pace;
use super::vector::{LaneSet, MAX_LANES, Vector, each_lane};
use super::work::{LANES_NAME, Roots, Work};
use crate::grid::{ALL_DIGITS, CELLS, Sudoku};
use crate::solver::blame::Blame;
use crate::solver::goal::{End, Tally};

pub(super) struct Classic<V: Vector> {
    simd: V::Token,
    board: Board<V>,
    opening: Opening<V>,
    solo: Solo<V::Token>,
    /// The pencilmarks of each slot's puzzle.
    marks: [Masks; MAX_LANES],
    troubles: [Trouble; MAX_LANES],
    /// The guess that made each lane's node, if its search is long.
    asked: [Guess; MAX_LANES],
}

/// What is known of the failures of a long search.
#[derive(Default)]
struct Trouble {
    blame: Blame,
    probes: Schedule,
    /// The nodes at the bottom of its stack that it has not touched since the last probe.
    untouched: usize,
}

impl<V: Vector> Classic<V> {
    pub fn new(simd: V::Token) -> Self {
        let (troubles, asked) = Default::default();
        Self {
            simd,
            board: Board::new(simd),
            opening: Opening::new(simd),
            solo: Solo::new(),
            marks: [[0; CELLS]; MAX_LANES],
            troubles,
            asked,
        }
    }

    /// Plays the opening of the next group, and concludes the puzzles that end in it.
    #[inline(never)]
    #[simd]
    fn play_opening(
        &mut self,
        _: V::Token,
        puzzles: &[Sudoku],
        work: &mut Work<'_, '_, '_>,
        clock: &mut Instant,
    ) {
        if work.goal.check_cancel().is_break() {
            return work.start_no_more();
        }
        let first = work.waiting.start;
        work.waiting.start = work.waiting.end.min(first + V::LEN);
        let group = first..work.waiting.start;
        work.lane_rounds[group.clone()].fill(opening::ROUNDS);
        let (solved, dead) = self.opening.play(first, &puzzles[group]);
        for lane in each_lane(solved) {
            let mut tally = Tally::ROOT;
            let flow = tally.record(
                work.goal,
                work.places.solution(first + lane),
                work.visit,
                clock,
                #[inline(always)]
                |solution| write_solution(&self.opening.words, lane, solution),
            );
            let end = flow.break_value().unwrap_or(End::Exhausted);
            work.places.conclude(first + lane, LANES_NAME, tally, end);
        }
        for lane in each_lane(dead) {
            work.places.conclude(first + lane, LANES_NAME, Tally::ROOT, End::Exhausted);
        }
    }

    #[inline(always)]
    fn play_round<const PENCILMARKS: bool>(
        &mut self,
        busy: LaneSet,
        pace: &Pace,
        work: &Work<'_, '_, '_>,
    ) -> Round {
        self.board.transpose();
        let verdicts = self.board.propagate::<PENCILMARKS>(self.simd);
        let (solved, dead) = (verdicts.solved & busy, verdicts.dead & busy);
        let mut guessing = pace.due(&verdicts) & busy & !solved & !dead;
        let (mut solved_twice, mut counted) = (0, 0);
        if guessing != 0 {
            let only_counts = work.goal.solutions > 1 && !work.lists_solutions();
            let counting = pace.with_many_solutions() & guessing;
            let course = (counting != 0 && only_counts && !PENCILMARKS)
                .then(|| self.board.course_to_products(counting));
            let favours = course.as_ref().map(|course| &course.favours);
            let openness = self.board.choose_guesses::<PENCILMARKS>(self.simd, favours);
            counted = course.map_or(0, |course| course.arrived);
            guessing &= openness.has_guess & !counted;
            if only_counts {
                // A last pair that has not stalled waits for that, which costs less than a guess.
                solved_twice = openness.has_last_pair & verdicts.stalled & guessing;
                guessing &= !openness.has_last_pair;
            }
        }
        self.board.transpose();
        Round { guessing, solved, solved_twice, counted, dead }
    }
}

impl<V: Vector> Kernel for Classic<V> {
    type Vector = V;

    /// A guess ties a digit to one row or one column of a box, so a path has at most 9 * 9 * 2 of these.
    type Node = Node;

    #[inline(always)]
    fn simd(&self) -> V::Token {
        self.simd
    }

    fn cells(&self) -> usize {
        CELLS
    }

    #[inline(always)]
    fn new_node(&self) -> Node {
        Node::BLANK
    }

    fn helper(&self, slot: usize) -> Self {
        let mut helper = Self::new(self.simd);
        helper.marks[0] = self.marks[slot];
        helper
    }

    #[inline(always)]
    fn holds_puzzles(&self) -> bool {
        self.opening.open != 0
    }

    fn drop_held_puzzles(&mut self) {
        self.opening.open = 0;
    }

    #[inline(always)]
    fn load_next(
        &mut self,
        lane: usize,
        work: &mut Work<'_, '_, '_>,
        clock: &mut Instant,
    ) -> Option<usize> {
        let Roots::Sudokus(puzzles) = work.puzzles else {
            let puzzle = work.take_next(&mut self.marks[lane], ALL_DIGITS)?;
            self.board.restore(lane, &Node::BLANK);
            return Some(puzzle);
        };
        while self.opening.open == 0 && !work.waiting.is_empty() {
            self.play_opening(self.simd, puzzles, work, clock);
        }
        let waiting = each_lane(self.opening.open).next()?;
        self.opening.open &= self.opening.open - 1;
        self.board.copy_lane(lane, &self.opening.words, waiting);
        Some(self.opening.first + waiting)
    }

    #[inline(always)]
    fn start_alone(
        &mut self,
        progress: &mut Progress<Node>,
        work: &mut Work<'_, '_, '_>,
        clock: &mut Instant,
    ) -> Option<(usize, ControlFlow<End>)> {
        let puzzle = work.take_next(&mut self.marks[0], ALL_DIGITS)?;
        let place = work.place_of(puzzle, 0);
        let first = work.places.solution(place);
        let flow = self.solo.search(
            self.simd,
            &self.marks[0],
            work.goal,
            &mut progress.tally,
            &mut progress.stack,
            #[inline(always)]
            |tally, solution| {
                tally.record(
                    work.goal,
                    first,
                    work.visit,
                    clock,
                    #[inline(always)]
                    |grid| solution.write(grid),
                )
            },
        );
        progress.depth = progress.stack.len();
        progress.lane_rounds = self.solo.sweeps;
        Some((puzzle, flow))
    }

    #[inline(always)]
    fn dedicate(&mut self, lane: usize, slot: usize, work: &Work<'_, '_, '_>) {
        if !work.has_sudokus() {
            self.board.set_marks(lane, &self.marks[slot]);
        }
    }

    #[inline(always)]
    fn play(&mut self, busy: LaneSet, pace: &Pace, work: &Work<'_, '_, '_>) -> Round {
        match work.has_sudokus() {
            true => self.play_round::<false>(busy, pace, work),
            false => self.play_round::<true>(busy, pace, work),
        }
    }

    #[inline(always)]
    fn split(&mut self, lane: usize, sibling: &mut Node) {
        self.board.split(lane, self.board.guess(lane), sibling);
    }

    #[inline(always)]
    fn restore(&mut self, lane: usize, node: &Node) {
        self.board.restore(lane, node);
    }

    fn save(&self, lane: usize, node: &mut Node) {
        self.board.save(lane, node);
    }

    #[inline(always)]
    fn write_solution(&self, lane: usize, solution: &mut [u8]) {
        self.board.write_solution(lane, solution);
    }

    #[inline(always)]
    fn count(&mut self, lane: usize) -> u64 {
        let mut node = Node::BLANK;
        self.board.save(lane, &mut node);
        product::count(self.simd, &mut node)
    }

    fn note_long(&mut self, slot: usize) {
        let trouble = &mut self.troubles[slot];
        trouble.blame.reset_scores();
        (trouble.probes, trouble.untouched) = (Schedule::AT_ONCE, 0);
    }

    #[inline(always)]
    fn split_long(&mut self, lane: usize, slot: usize, sibling: &mut Node) {
        let guess = self.board.guess(lane);
        self.asked[lane] = match self.troubles[slot].blame.scores() {
            Some(scores) => self.board.split_by_blame(lane, scores, sibling),
            None => {
                self.board.split(lane, guess, sibling);
                guess
            }
        };
    }

    #[inline(always)]
    fn note_backtrack(&mut self, lane: usize, slot: usize, stack: &[Node]) -> bool {
        let Some((next, rest)) = stack.split_last() else { return false };
        let trouble = &mut self.troubles[slot];
        trouble.blame.note(self.asked[lane].question(), Guess::QUESTIONS);
        self.asked[lane] = next.guess();
        trouble.untouched = trouble.untouched.min(rest.len());
        trouble.probes.note_failure()
    }

    #[inline(always)]
    fn note_further_solution(&mut self, slot: usize) {
        self.troubles[slot].blame.reset_scores();
        self.troubles[slot].probes.note_solution();
    }

    /// It probes the smallest subtree in which the search has been ever since the last probe.
    #[cold]
    fn shorten(
        &mut self,
        slot: usize,
        lanes: LaneSet,
        stack: &mut [Node],
        work: &Work<'_, '_, '_>,
    ) {
        let (trouble, mut own) = (&mut self.troubles[slot], Node::BLANK);
        let untouched = std::mem::replace(&mut trouble.untouched, stack.len()).min(stack.len());
        let (stack, mut union) = (&mut stack[untouched..], Node::DEAD);
        stack.iter().for_each(|node| union.widen(node));
        for lane in each_lane(lanes) {
            self.board.save(lane, &mut own);
            union.widen(&own);
        }
        let marks = if work.has_sudokus() { [ALL_DIGITS; CELLS] } else { self.marks[slot] };
        let (left, was_of_use) = probe::<V>(self.simd, union, marks);
        trouble.probes.note_probe(was_of_use);
        stack.iter_mut().for_each(|node| node.narrow(&left));
        for lane in each_lane(lanes) {
            self.board.save(lane, &mut own);
            own.narrow(&left);
            self.board.restore(lane, &own);
        }
    }
}
