//! What the scheduler needs of the nodes in its lanes.

use std::ops::ControlFlow;
use std::time::Instant;

use super::pace::Pace;
use super::vector::{LaneSet, Vector};
use super::work::Work;
use crate::solver::goal::{End, Tally};

/// The proof that the CPU has the instructions of a kernel.
pub(super) type Token<K> = <<K as Kernel>::Vector as Vector>::Token;

/// What the busy lanes are to do after a round.
pub(super) struct Round {
    pub guessing: LaneSet,
    pub solved: LaneSet,
    /// They are known to have two solutions, which no one will look at.
    pub solved_twice: LaneSet,
    /// Their solutions are for [`Kernel::count`] to count.
    pub counted: LaneSet,
    pub dead: LaneSet,
}

impl Round {
    /// The same, for only some `lanes`.
    #[inline(always)]
    pub fn of(&self, lanes: LaneSet) -> Self {
        let [guessing, solved, solved_twice, counted, dead] =
            [self.guessing, self.solved, self.solved_twice, self.counted, self.dead]
                .map(|it| it & lanes);
        Self { guessing, solved, solved_twice, counted, dead }
    }

    /// The lanes that are done with their nodes.
    #[inline(always)]
    pub fn ended(&self) -> LaneSet {
        self.solved | self.solved_twice | self.counted | self.dead
    }
}

/// How far the search of one puzzle has come.
pub(super) struct Progress<N> {
    pub tally: Tally,
    /// The untried sides of its guesses, up to `depth`. The nodes beyond are only kept for their memory.
    pub stack: Vec<N>,
    pub depth: usize,
    /// The rounds at which lanes left it, less those at which they joined.
    pub lane_rounds: u64,
}

impl<N> Progress<N> {
    /// Makes room for one more node on the stack, which the caller overwrites.
    #[inline(always)]
    pub fn push(&mut self, new_node: impl FnOnce() -> N) -> &mut N {
        let place = self.depth;
        self.depth += 1;
        if place >= self.stack.len() {
            return self.grow(new_node());
        }
        &mut self.stack[place]
    }

    #[cold]
    fn grow(&mut self, node: N) -> &mut N {
        self.stack.push(node);
        &mut self.stack[self.depth - 1]
    }

    #[inline(always)]
    pub fn pop(&mut self) -> &N {
        self.depth -= 1;
        &self.stack[self.depth]
    }
}

/// One way to hold a search node in each lane, to propagate in all of them, and to guess.
///
/// A search is known by its *slot*, which is a number below that of the lanes. All methods that the scheduler
/// calls in a round are `#[inline(always)]`, so that they get its instruction set.
pub(super) trait Kernel: Send + Sync + Sized {
    type Vector: Vector;

    /// A node outside the lanes.
    type Node: Clone + Send + Sync;

    fn simd(&self) -> Token<Self>;

    /// The number of values in a solution.
    fn cells(&self) -> usize;

    /// A node that [`Kernel::save`] can overwrite.
    fn new_node(&self) -> Self::Node;

    /// A new kernel, in which slot 0 can go on with the search that has `slot` here.
    fn helper(&self, slot: usize) -> Self;

    /// Whether it has taken puzzles from the work that it has not yet given a lane.
    #[inline(always)]
    fn holds_puzzles(&self) -> bool {
        false
    }

    fn drop_held_puzzles(&mut self) {}

    /// Puts the root of the next puzzle that needs a search into `lane`, and returns the puzzle's number. The
    /// search gets the slot with the lane's number. `clock` is as in [`Tally::record`].
    fn load_next(
        &mut self,
        lane: usize,
        work: &mut Work<'_, '_, '_>,
        clock: &mut Instant,
    ) -> Option<usize>;

    /// Starts the next puzzle in slot 0 without a lane, and leaves what remains of its search on the stack. Returns
    /// the puzzle's number, and breaks if the search has already ended.
    fn start_alone(
        &mut self,
        progress: &mut Progress<Self::Node>,
        work: &mut Work<'_, '_, '_>,
        clock: &mut Instant,
    ) -> Option<(usize, ControlFlow<End>)>;

    /// Readies a lane that has last worked for another search.
    fn dedicate(&mut self, lane: usize, slot: usize, work: &Work<'_, '_, '_>);

    /// The vector part of a round: it propagates, and chooses a guess for each lane that is due one.
    fn play(&mut self, busy: LaneSet, pace: &Pace, work: &Work<'_, '_, '_>) -> Round;

    /// One side of the lane's guess stays in `lane`, and the other is written to `sibling`.
    fn split(&mut self, lane: usize, sibling: &mut Self::Node);

    fn restore(&mut self, lane: usize, node: &Self::Node);

    fn save(&self, lane: usize, node: &mut Self::Node);

    fn write_solution(&self, lane: usize, solution: &mut [u8]);

    /// The number of solutions of the node in a lane that a round has left to be counted.
    fn count(&mut self, _lane: usize) -> u64 {
        0
    }

    /// Hears that the search in `slot` has grown long. The methods below are only called for such a search.
    fn note_long(&mut self, _slot: usize) {}

    /// [`Kernel::split`], which may take another guess than the lane's own.
    #[inline(always)]
    fn split_long(&mut self, lane: usize, _slot: usize, sibling: &mut Self::Node) {
        self.split(lane, sibling);
    }

    /// Hears that the search leaves the node in `lane` for the last of its `stack`. Returns whether it is time to [shorten](Kernel::shorten) it.
    #[inline(always)]
    fn note_backtrack(&mut self, _lane: usize, _slot: usize, _stack: &[Self::Node]) -> bool {
        false
    }

    /// A search that keeps finding solutions is not stuck. Its first one says nothing, since every proper puzzle has that.
    #[inline(always)]
    fn note_further_solution(&mut self, _slot: usize) {}

    /// Takes from the nodes in `lanes` and on `stack` some candidates that are in none of their solutions.
    fn shorten(
        &mut self,
        _slot: usize,
        _lanes: LaneSet,
        _stack: &mut [Self::Node],
        _work: &Work<'_, '_, '_>,
    ) {
    }
}
