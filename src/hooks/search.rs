//! Depth-first search, with restarts until a second solution shows.
//!
//! A free nesting is decided first, from the largest hook down. Then each guess is about the crossing
//! that the beliefs are surest of, and tries their side first.

use std::ops::ControlFlow::{self, Continue};

use super::Hooks;
use super::belief::Beliefs;
use super::board::{Board, each};
use super::nesting::Nesting;
use crate::grid::Random;
use crate::solver::{End, Search};

/// The dead ends that the first run may meet. Each later run gets a fifth more.
const FIRST_PATIENCE: u64 = 50;

#[derive(Clone)]
struct Node {
    board: Board,
    nesting: Nesting,
}

struct Searcher<'a> {
    puzzle: &'a Hooks,
    beliefs: Beliefs,
    random: Random,
    /// Solutions that a later run will meet again.
    found: Vec<Vec<u8>>,
}

pub(super) fn explore(puzzle: &Hooks, search: &mut Search<'_, '_>) -> ControlFlow<End> {
    let size = puzzle.size();
    let total = (1..=size as u64).map(|number| number * number).sum::<u64>();
    let may_be_met = |sums: &Vec<u64>| {
        sums.iter().all(|&sum| sum <= size.pow(2) as u64) && sums.iter().sum::<u64>() == total
    };
    if !puzzle.sums.iter().all(may_be_met) {
        return Continue(());
    }
    let mut root = Node { board: Board::new(size), nesting: Nesting::default() };
    for (side, sums) in puzzle.sums.iter().enumerate().filter(|_| !puzzle.is_free || size == 1) {
        sums.iter().enumerate().for_each(|(line, &sum)| root.board.give_sum(side, line, sum));
    }
    let mut searcher = Searcher {
        puzzle,
        beliefs: Beliefs::new(size),
        random: Random::new(0, 0),
        found: Vec::new(),
    };
    let mut patience = FIRST_PATIENCE;
    while !searcher.run(root.clone(), patience, search)? {
        patience += patience / 5;
    }
    Continue(())
}

impl Searcher<'_> {
    /// Returns whether it saw the whole tree before `patience` dead ends.
    fn run(
        &mut self,
        mut node: Node,
        mut patience: u64,
        search: &mut Search<'_, '_>,
    ) -> ControlFlow<End, bool> {
        let mut untried = Vec::new();
        loop {
            if node.board.propagate().is_some() {
                if let Some(other) =
                    self.guess_nesting(&mut node).or_else(|| self.guess_crossing(&mut node))
                {
                    untried.push(other);
                    search.descend(true)?;
                    continue;
                }
                self.report(&node, search)?;
            }
            let Some(next) = untried.pop() else { return Continue(true) };
            patience = patience.saturating_sub(1);
            if patience == 0 && self.found.len() < 2 {
                return Continue(false);
            }
            search.descend(false)?;
            node = next;
        }
    }

    /// Gives the largest line without a sum one end of what is left, and returns the other choice.
    fn guess_nesting(&mut self, node: &mut Node) -> Option<Node> {
        let (size, sums) = (self.puzzle.size(), &self.puzzle.sums);
        let left =
            node.board.sides.each_ref().map(|side| size - side.has_sum.count_ones() as usize);
        let side = usize::from(left[1] > left[0]);
        let (hook, mut other) = (left[side].checked_sub(1)?, node.clone());
        other.nesting.0[side] |= 1 << hook;
        let [last, first] = [&mut *node, &mut other].map(|node| {
            let sum = sums[side][node.nesting.line(size, side, hook)];
            node.board.give_sum(side, hook, sum);
            // The last choice leaves hook 1 no other.
            if hook == 1 {
                node.board.give_sum(side, 0, sums[side][node.nesting.line(size, side, 0)]);
            }
            sum as usize
        });
        // The larger sum is more often further out.
        if first + self.random.below(4 * size) > last + 2 * size {
            std::mem::swap(node, &mut other);
        }
        Some(other)
    }

    fn guess_crossing(&mut self, node: &mut Node) -> Option<Node> {
        let board = &mut node.board;
        if board.sides.iter().all(|side| side.open == [0; 32]) {
            return None;
        }
        self.beliefs.update(board);
        let (mut best, mut surest) = ((0, 0, 0, false), -1.0);
        for (side, known) in board.sides.iter().enumerate() {
            for (line, hook) in (0..board.size)
                .flat_map(|line| each(known.open[line]).map(move |hook| (line, hook)))
            {
                let odds = self.beliefs.odds(side, line, hook);
                // The noise sends each run another way.
                let sureness = odds.max(1.0 / odds) * (256 + self.random.below(256)) as f64;
                if sureness > surest {
                    (best, surest) = ((side, line, hook, odds > 1.0), sureness);
                }
            }
        }
        let ((side, line, hook, is_filled), mut other) = (best, node.clone());
        node.board.decide(side, line, hook, is_filled);
        other.board.decide(side, line, hook, !is_filled);
        Some(other)
    }

    fn report(&mut self, node: &Node, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let [rows, columns] = node.nesting.hooks(self.puzzle.size());
        let values: Vec<u8> = rows
            .iter()
            .flat_map(|&row| columns.iter().map(move |&column| node.board.value(row, column)))
            .collect();
        let is_repeat = self.found.contains(&values)
            || (self.puzzle.is_free && Nesting::of(&values) != Some(node.nesting));
        if is_repeat {
            return Continue(());
        }
        search.found(|solution| solution.copy_from_slice(&values))?;
        if self.found.len() < 2 {
            self.found.push(values);
        }
        Continue(())
    }
}
