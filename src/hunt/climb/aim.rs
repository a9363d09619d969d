//! What a climb looks for, and how it scores a puzzle.

use std::fmt;
use std::sync::Arc;

use crate::grid::Sudoku;
use crate::hunt::Hunter;
use crate::hunt::board::Board;
use crate::solver::{Interrupted, Outcome, Solver};

/// A hardness is a depth times this, plus a number of candidates, which is below it.
const PER_DEPTH: u64 = 1000;

/// The passes after which the false candidates are counted, at depth 1.
const COUNTED_PASSES: usize = 2;

#[derive(Clone, Debug)]
pub(super) enum Aim {
    Hardest,
    FewestClues,
    Slowest(Solver),
    Highest(OwnScore),
}

/// The function of [`Climb::highest`](super::Climb::highest).
#[derive(Clone)]
pub(super) struct OwnScore(pub Arc<ScoreFunction>);

type ScoreFunction = dyn Fn(&[Sudoku]) -> Option<Vec<u64>> + Send + Sync;

impl fmt::Debug for OwnScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnScore").finish_non_exhaustive()
    }
}

impl Aim {
    /// Higher is better.
    pub fn merit(&self, score: u64) -> u64 {
        if matches!(self, Self::FewestClues) { u64::MAX - score } else { score }
    }

    /// A solver's work depends on how a puzzle is turned, so then a find must stay as it was scored.
    pub fn keeps_forms(&self) -> bool {
        !matches!(self, Self::Slowest(_) | Self::Highest(_))
    }

    /// The scores of `puzzles`, which each have one solution. `parent` is the score of the puzzle whose
    /// neighbours they are, if there is one.
    pub fn scores(
        &mut self,
        hunter: &mut Hunter,
        puzzles: &[Sudoku],
        parent: Option<u64>,
    ) -> Result<Vec<u64>, Interrupted> {
        match self {
            Self::Hardest => {
                // Telling depth 3 from 2 takes 20 times as long as the rest, and it is hardly ever
                // found but beside its like.
                let may_be_deepest = parent.is_none_or(|score| score >= 3 * PER_DEPTH);
                let outcomes = hunter.solve_all(puzzles)?;
                let score = |(puzzle, outcome): (&Sudoku, &Outcome)| {
                    hunter.check_limits()?;
                    Ok(outcome
                        .solution()
                        .map_or(0, |it| hunter.hardness(puzzle, it, may_be_deepest)))
                };
                puzzles.iter().zip(&outcomes).map(score).collect()
            }
            Self::FewestClues => Ok(puzzles.iter().map(|puzzle| puzzle.clues() as u64).collect()),
            Self::Slowest(solver) => {
                solver.goal.cancel.clone_from(&hunter.solver.goal.cancel);
                solver.goal.deadline = hunter.solver.goal.deadline;
                let nodes = solver.solve_batch(puzzles).iter().map(Outcome::nodes).collect();
                hunter.check_limits().map(|()| nodes)
            }
            Self::Highest(OwnScore(score)) => {
                hunter.check_limits()?;
                score(puzzles).ok_or(Interrupted)
            }
        }
    }
}

impl Hunter {
    /// The false candidates that survive the first passes of depth 1 show how near a puzzle is to
    /// depth 2. From there on, the measure is those that survive all passes.
    ///
    /// Subsets and fish are applied between the passes. Trial and error cannot see some of them, so a
    /// climb would else end among puzzles that one hidden triple solves.
    fn hardness(&mut self, puzzle: &Sudoku, solution: &Sudoku, may_be_deepest: bool) -> u64 {
        let (mut board, mut survivors) = (Board::new(puzzle), 0);
        board.apply_subsets(solution);
        if board.is_solved() {
            return 0;
        }
        for pass in 0.. {
            let has_refuted = self.trials.play_pass(&mut board, solution).continue_value();
            board.apply_subsets(solution);
            if pass < COUNTED_PASSES {
                survivors += u64::from(board.false_candidates());
            }
            if board.is_solved() {
                return PER_DEPTH + survivors.min(PER_DEPTH - 1);
            }
            if has_refuted != Some(true) {
                break;
            }
        }
        let survivors = u64::from(board.false_candidates());
        let is_deepest = may_be_deepest && !self.trials.solves_at_depth_2(board, solution);
        (2 + u64::from(is_deepest)) * PER_DEPTH + survivors
    }
}
