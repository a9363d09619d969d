//! Checking answers.
//!
//! A solution is checked against the rules and the clues. A verdict cannot be checked alone, so
//! it is compared with those of a referee and the other contestants. Where any of them disagree,
//! a second strategy that shares no search code with the referee decides.

use std::time::Instant;

use super::contestant::Reply;
use crate::bench::run::{Claim, Task};
use crate::grid::Sudoku;
use crate::solver::{Options, Outcome, Solver, Status};

/// The right verdict on each puzzle of a corpus, or `None` where no one could settle it in time.
pub(super) struct Verdicts(Vec<Option<Claim>>);

impl Verdicts {
    /// `deadline` gives each of the referee and the arbiter its time.
    pub fn settle(
        puzzles: &[Sudoku],
        answers: &[&[Reply]],
        deadline: impl Fn() -> Instant,
    ) -> Self {
        let mut referee = Solver::default();
        referee.goal.deadline = Some(deadline());
        let mut verdicts: Vec<Option<Claim>> =
            referee.solve_parallel(puzzles).iter().map(verdict).collect();

        let mut arbiter = Solver::new(&Options::new().strategy("dlx")).unwrap_or_default();
        let arbiter_deadline = deadline();
        arbiter.goal.deadline = Some(arbiter_deadline);
        for (index, (puzzle, verdict_so_far)) in puzzles.iter().zip(&mut verdicts).enumerate() {
            let disputes = |reply: &Reply| {
                reply.claim != Claim::Unreadable
                    && verdict_so_far.is_none_or(|verdict| !agrees(reply.claim, verdict))
            };
            if answers.iter().any(|replies| disputes(&replies[index]))
                && Instant::now() < arbiter_deadline
            {
                *verdict_so_far = verdict(&arbiter.solve(puzzle)).or(*verdict_so_far);
            }
        }
        Self(verdicts)
    }

    /// What is wrong with the reply to the puzzle at `index`, if anything is.
    pub fn fault(
        &self,
        index: usize,
        puzzle: &Sudoku,
        mode: Task,
        reply: &Reply,
    ) -> Option<&'static str> {
        match reply.solution {
            Some(grid) if grid.solves(puzzle) => {}
            Some(grid) if grid.solves(&Sudoku::EMPTY) => {
                return Some("its solution ignores the clues");
            }
            Some(_) => return Some("its solution breaks the rules"),
            None => {}
        }
        Some(match (reply.claim, self.0[index]) {
            (Claim::Unreadable, _) => "its answer is neither a solution of 81 digits nor a verdict",
            (Claim::Multiple, _) if mode == Task::First => {
                "it gave no solution, though one was asked for"
            }
            (_, None) => return None,
            (claim, Some(verdict)) if agrees(claim, verdict) => return None,
            (Claim::None, _) => "it found no solution, but there is one",
            (_, Some(Claim::None)) => "it claimed a solution, but there is none",
            (Claim::Multiple, _) => "it claimed several solutions, but there is only one",
            _ => "it claimed that the solution is unique, but there are several",
        })
    }
}

fn verdict(outcome: &Outcome) -> Option<Claim> {
    match outcome.status() {
        Status::Unique => Some(Claim::Unique),
        Status::Multiple => Some(Claim::Multiple),
        Status::NoSolution | Status::Conflict => Some(Claim::None),
        Status::Solved | Status::LimitReached => None,
    }
}

fn agrees(claim: Claim, verdict: Claim) -> bool {
    claim == verdict || (claim == Claim::Solved && verdict != Claim::None)
}
