//! Checking answers.
//!
//! A solution is checked against the rules and the clues. A verdict or a count cannot be checked alone,
//! so it is compared with those of a referee and the other contestants. Where any of them disagree,
//! a second strategy decides.

use self::Solutions::{AtLeast, Exactly};
use super::contestant::{Pass, Reply};
use super::grids::{Grids, Solution};
use super::strategy::{Outcomes, Way};
use crate::bench::run::{Answers, Claim, SolutionTally, Task};
use crate::solver::{Mode, Options, Solver};

/// One for each puzzle.
pub(super) struct Verdicts(Vec<Solutions>);

/// A wrong reply.
pub(super) struct Mistake<'r> {
    /// Of its puzzle.
    pub(crate) index: usize,
    pub(crate) reply: &'r Reply,
    pub(crate) why: String,
    /// `None` if the reply cannot be read, or the right answer is not known.
    pub(crate) answers: Option<Answers>,
}

/// How many a puzzle has, up to a limit.
#[derive(Clone, Copy)]
enum Solutions {
    Exactly(u64),
    /// The time ran out after so many.
    AtLeast(u64),
}

impl Solutions {
    fn allows(self, reply: &Reply) -> bool {
        let (Exactly(least) | AtLeast(least)) = self;
        let most = if let Exactly(count) = self { count } else { u64::MAX };
        match reply.claim {
            Claim::None => least == 0,
            Claim::Solved => most > 0,
            Claim::Unique => (least..=most).contains(&1),
            _ => {
                most > 1
                    && reply.counts.solutions.is_none_or(|count| (least..=most).contains(&count))
            }
        }
    }
}

impl Verdicts {
    /// `pass` has the limit, which is at least 2, and the time for each of the referee and the arbiter.
    pub(crate) fn settle(pass: Pass<'_>, answers: &[&[Reply]]) -> Self {
        let mut verdicts = count("auto", pass);
        let is_disputed = |&index: &usize| {
            let mut given =
                answers.iter().map(|replies| &replies[index]).filter(|it| it.claim.is_verdict());
            given.any(|reply| {
                matches!(verdicts[index], AtLeast(_)) || !verdicts[index].allows(reply)
            })
        };
        let disputed: Vec<usize> = (0..verdicts.len()).filter(is_disputed).collect();
        let grids = &pass.grids.select(disputed.iter().copied());
        // For other shapes, `auto` begins with `dlx`.
        let arbiter = if matches!(grids, Grids::Classic(_)) { "dlx" } else { "sat" };
        for (index, ruling) in disputed.into_iter().zip(count(arbiter, Pass { grids, ..pass })) {
            if let Exactly(_) = ruling {
                verdicts[index] = ruling;
            }
        }
        Self(verdicts)
    }

    pub(crate) fn tally(&self) -> SolutionTally {
        let mut tally = SolutionTally::default();
        for solutions in &self.0 {
            *match solutions {
                Exactly(0) => &mut tally.none,
                Exactly(1) => &mut tally.unique,
                Exactly(_) | AtLeast(2..) => &mut tally.multiple,
                AtLeast(_) => &mut tally.unsettled,
            } += 1;
        }
        tally
    }

    /// The wrong ones among `replies` to the puzzles of `pass`. Each reply comes with its puzzle's index.
    pub(crate) fn mistakes<'r>(
        &self,
        pass: Pass<'_>,
        replies: impl Iterator<Item = (usize, &'r Reply)>,
    ) -> Vec<Mistake<'r>> {
        let mut referee = None;
        let new_referee = || {
            let mut solver = Solver::for_constants(&Options::new().mode(Mode::First));
            solver.goal.deadline = Some(pass.deadline());
            solver
        };
        let mistake = |(index, reply): (usize, &'r Reply)| {
            let why = self.fault(index, pass.mode, reply)?;
            let right = self.right_answer(pass, index, referee.get_or_insert_with(new_referee));
            let answers =
                answer_in(reply).zip(right).map(|(given, right)| Answers { given, right });
            Some(Mistake { index, reply, why, answers })
        };
        replies.filter_map(mistake).collect()
    }

    fn right_answer(&self, pass: Pass<'_>, index: usize, referee: &mut Solver) -> Option<String> {
        match (pass.mode, self.0[index]) {
            (Task::Count, Exactly(count)) => Some(count.to_string()),
            (Task::Count, AtLeast(count)) => Some(format!("at least {count}")),
            (_, Exactly(0)) => Some("NO SOLUTION".into()),
            (Task::Unique, Exactly(2..) | AtLeast(2..)) => Some("MULTIPLE SOLUTIONS".into()),
            _ => {
                let outcome = referee.solve_grid(&pass.grids.grid(index)).ok()?;
                Some(pass.grids.text_of(&outcome.solution()?.to_values()))
            }
        }
    }

    /// Whether the reply to the puzzle at `index` is right, if it has no [fault](Verdicts::fault).
    pub(crate) fn can_check(&self, index: usize, reply: &Reply) -> bool {
        let proves_itself = reply.claim == Claim::Solved && reply.solution.is_some();
        reply.claim.is_verdict() && (proves_itself || matches!(self.0[index], Exactly(_)))
    }

    /// What is wrong with the reply to the puzzle at `index`, if anything is.
    fn fault(&self, index: usize, mode: Task, reply: &Reply) -> Option<String> {
        let why = match (&reply.solution, reply.claim, self.0[index]) {
            (Some(Solution::IgnoresClues(_)), ..) => "its solution ignores the clues",
            (Some(Solution::BreaksRules(_)), ..) => "its solution breaks the rules",
            (_, Claim::Unreadable, _) => reply.detail.as_deref().unwrap_or_default(),
            (_, Claim::Multiple, _) if mode == Task::First => {
                "it gave no solution, though one was asked for"
            }
            (_, claim, solutions) if !claim.is_verdict() || solutions.allows(reply) => return None,
            (.., solutions) if mode == Task::Count => {
                let right = match solutions {
                    Exactly(count) => count.to_string(),
                    AtLeast(count) => format!("at least {count}"),
                };
                return Some(format!(
                    "its count is {}, but the right one is {right}",
                    reply.counts.solutions?
                ));
            }
            (_, Claim::None, _) => "it found no solution, but there is one",
            (.., Exactly(0)) => "it claimed a solution, but there is none",
            (_, Claim::Multiple, _) => "it claimed several solutions, but there is only one",
            _ => "it claimed that the solution is unique, but there are several",
        };
        Some(why.into())
    }
}

/// What `reply` says, if it can be read.
fn answer_in(reply: &Reply) -> Option<String> {
    Some(match (&reply.solution, reply.counts.solutions, reply.claim) {
        (Some(Solution::IgnoresClues(grid) | Solution::BreaksRules(grid)), ..) => grid.to_string(),
        (.., Claim::Unreadable) => return None,
        (_, Some(count), _) => count.to_string(),
        (.., Claim::None) => "NO SOLUTION".into(),
        (.., Claim::Multiple) => "MULTIPLE SOLUTIONS".into(),
        _ => "one solution".into(),
    })
}

fn count(strategy: &str, pass: Pass<'_>) -> Vec<Solutions> {
    let mut solver = Solver::for_constants(&Options::new().strategy(strategy));
    solver.goal.solutions = pass.limit;
    solver.goal.deadline = Some(pass.deadline());
    let mut outcomes = Outcomes::default();
    outcomes.solve(&mut solver, pass.grids, Way::Parallel);
    let solutions = |reply: Reply| {
        let count = reply.counts.solutions.unwrap_or(0);
        if reply.claim.is_finished() { Exactly(count) } else { AtLeast(count) }
    };
    outcomes.replies(Pass { mode: Task::Count, ..pass }).into_iter().map(solutions).collect()
}
