//! All minimal puzzles inside a puzzle.
//!
//! A *branch* is a puzzle with one solution, some of whose clues are *kept*: every minimal puzzle that
//! the branch is to give has them.
//!
//! ```text
//! for each branch:
//!     keep the open clues that it needs
//!     if the kept clues make one of their own redundant:   drop the branch
//!     else if no clue is open:                             it is minimal
//!     else for each open clue:   a branch without it, which keeps the open clues before it
//! ```

use std::ops::ControlFlow;

use super::Hunter;
use super::cells::CellSet;
use crate::grid::Sudoku;
use crate::solver::Interrupted;

/// So many branches are tested together, to fill the lanes.
const BRANCHES_AT_ONCE: usize = 32;

#[derive(Clone, Copy)]
struct Branch {
    /// Kept, because the branch or one above it needs them. They are needed in any part of it.
    needed: CellSet,
    /// Kept, because an earlier branch gives the minimal puzzles without them.
    chosen: CellSet,
    open: CellSet,
}

impl Branch {
    fn kept(&self) -> CellSet {
        self.needed | self.chosen
    }
}

impl Hunter {
    /// `puzzle` has one solution. The result is the last that `visit` gave.
    pub(crate) fn visit_minimals(
        &mut self,
        puzzle: &Sudoku,
        visit: &mut dyn FnMut(&Sudoku) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Interrupted> {
        let open = CellSet::of_clues(puzzle);
        let mut stack = vec![Branch { needed: CellSet::NONE, chosen: CellSet::NONE, open }];
        while !stack.is_empty() {
            let mut branches = stack.split_off(stack.len().saturating_sub(BRANCHES_AT_ONCE));
            let whole = |it: &Branch| ((it.kept() | it.open).part_of(puzzle), it.open);
            let redundant = self.redundant_among(branches.iter().map(whole))?;
            for (branch, redundant) in branches.iter_mut().zip(redundant) {
                branch.needed = branch.needed | (branch.open - redundant);
                branch.open = redundant;
            }
            let kept = |it: &Branch| (it.kept().part_of(puzzle), it.chosen);
            let redundant = self.redundant_among(branches.iter().map(kept))?;
            for (branch, _) in branches.iter().zip(redundant).filter(|(_, it)| it.is_empty()) {
                if branch.open.is_empty() && visit(&branch.kept().part_of(puzzle)).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                push_children(*branch, &mut stack);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The child that keeps the least ends on top. It is the surest to give a minimal puzzle.
fn push_children(mut branch: Branch, stack: &mut Vec<Branch>) {
    let start = stack.len();
    while let Some(cell) = branch.open.next() {
        stack.push(branch);
        branch.chosen.insert(cell);
    }
    stack[start..].reverse();
}
