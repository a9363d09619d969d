//! The kernel for any shape of up to 16 digits. A node holds the candidates of each cell.
//!
//! ```text
//! the shape, as lists of cells      (table.rs)
//! singles and locked candidates     (rules.rs)
//! a round, and the guesses          (board.rs)
//! ```

mod board;
mod rules;
mod table;

use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;
use std::time::Instant;

use self::board::Board;
pub(super) use self::table::MOST_DIGITS;
use self::table::Table;
use super::kernel::{Kernel, Progress, Round};
use super::pace::Pace;
use super::tiles::{self, block, transpose, word_mut};
use super::vector::{LaneSet, Vector};
use super::work::Work;
use crate::grid::Shape;
use crate::solver::goal::End;

/// The candidates of each cell, and padding up to a whole tile.
type Node = Box<[u16]>;

pub(super) struct Units<V: Vector> {
    simd: V::Token,
    table: Arc<Table>,
    board: Box<Board<V>>,
    /// A root on its way into a lane.
    root: Node,
}

impl<V: Vector> Units<V> {
    pub fn new(simd: V::Token, shape: &Shape) -> Self {
        Self::with_table(simd, Arc::new(Table::new(shape)))
    }

    fn with_table(simd: V::Token, table: Arc<Table>) -> Self {
        let root = vec![0; table.cells.next_multiple_of(8)].into();
        Self { simd, board: Board::new(simd, &table), table, root }
    }

    pub fn shape(&self) -> &Shape {
        &self.table.shape
    }
}

impl<V: Vector> Kernel for Units<V> {
    type Vector = V;
    type Node = Node;

    #[inline(always)]
    fn simd(&self) -> V::Token {
        self.simd
    }

    fn cells(&self) -> usize {
        self.table.cells
    }

    fn new_node(&self) -> Node {
        self.root.clone()
    }

    fn helper(&self, _: usize) -> Self {
        Self::with_table(self.simd, self.table.clone())
    }

    #[inline(always)]
    fn load_next(
        &mut self,
        lane: usize,
        work: &mut Work<'_, '_, '_>,
        _: &mut Instant,
    ) -> Option<usize> {
        let puzzle = work.take_next(&mut self.root[..self.table.cells], self.table.all_digits)?;
        tiles::restore(&mut self.board.cells, lane, &self.root);
        Some(puzzle)
    }

    #[inline(always)]
    fn start_alone(
        &mut self,
        progress: &mut Progress<Node>,
        work: &mut Work<'_, '_, '_>,
        _: &mut Instant,
    ) -> Option<(usize, ControlFlow<End>)> {
        if progress.stack.is_empty() {
            progress.stack.push(self.new_node());
        }
        let puzzle =
            work.take_next(&mut progress.stack[0][..self.table.cells], self.table.all_digits)?;
        progress.depth = 1;
        // The root is counted when a lane takes it.
        progress.tally.nodes = 0;
        Some((puzzle, Continue(())))
    }

    #[inline(always)]
    fn dedicate(&mut self, lane: usize, _: usize, _: &Work<'_, '_, '_>) {
        self.board.forget_failures(lane);
    }

    #[inline(always)]
    fn play(&mut self, busy: LaneSet, pace: &Pace, _: &Work<'_, '_, '_>) -> Round {
        let words = self.root.len();
        transpose(&mut self.board.cells[..words]);
        let verdicts = self.board.propagate(self.simd, &self.table, busy);
        let (solved, dead) = (verdicts.solved & busy, verdicts.dead & busy);
        let guessing = pace.due(&verdicts) & busy & !solved & !dead;
        if guessing != 0 {
            self.board.choose_guesses(self.simd, &self.table);
        }
        transpose(&mut self.board.cells[..words]);
        Round { guessing, solved, solved_twice: 0, counted: 0, dead }
    }

    /// The lane takes the cell's lowest digit, and the sibling its others.
    #[inline(always)]
    fn split(&mut self, lane: usize, sibling: &mut Node) {
        let cell = self.board.guess(lane);
        self.save(lane, sibling);
        let digits = word_mut(&mut self.board.cells, lane, cell);
        sibling[cell] = *digits & (*digits - 1);
        *digits ^= sibling[cell];
    }

    #[inline(always)]
    fn restore(&mut self, lane: usize, node: &Node) {
        tiles::restore(&mut self.board.cells, lane, node);
    }

    #[inline(always)]
    fn save(&self, lane: usize, node: &mut Node) {
        tiles::save(&self.board.cells, lane, node);
    }

    #[inline(always)]
    fn write_solution(&self, lane: usize, solution: &mut [u8]) {
        for (tile, values) in solution.chunks_mut(8).enumerate() {
            for (value, digit) in values.iter_mut().zip(block(&self.board.cells, lane, tile)) {
                *value = digit.trailing_zeros() as u8 + 1;
            }
        }
    }
}
