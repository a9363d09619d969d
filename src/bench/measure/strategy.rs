//! Strategies in this process as contestants.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use crate::bench::run::{Claim, Failure, Fault, Kind, Task};
use crate::solver::{Goal, Outcome, Solver, Status};

impl Contestant {
    /// Its own mode and budget are not used.
    pub fn of_solver(solver: &Solver) -> Self {
        let up_to = |solutions| {
            let mut solver = solver.clone();
            solver.goal = Goal { solutions, ..Goal::UNIQUE };
            solver
        };
        let runner = InProcess {
            unique: up_to(2),
            first: up_to(1),
            pools: HashMap::new(),
            outcomes: Vec::new(),
            retired: VecDeque::new(),
        };
        Self::new(solver.strategy(), Kind::Strategy, solver.strategy(), runner)
    }
}

struct InProcess {
    unique: Solver,
    first: Solver,
    pools: HashMap<usize, ThreadPool>,
    /// Reused, so that no sample pays for fresh pages.
    outcomes: Vec<Outcome>,
    /// Where a solver lies in memory can change its speed by a tenth. So each pass gets a new one,
    /// and the last few are kept to stop the allocator from handing out the same place again.
    retired: VecDeque<Solver>,
}

impl InProcess {
    fn timed(
        &mut self,
        pass: Pass<'_>,
        threads: usize,
        repeats: u32,
        solve: impl Fn(&mut Solver, &mut Vec<Outcome>) + Sync,
    ) -> Result<Timed, Failure> {
        let pool = match self.pools.entry(threads) {
            _ if threads == 1 => None,
            Entry::Occupied(pool) => Some(&*pool.into_mut()),
            Entry::Vacant(place) => {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build();
                Some(
                    &*place
                        .insert(pool.map_err(|error| Fault::Crashed.because(error.to_string()))?),
                )
            }
        };
        let solver = match pass.mode {
            Task::Unique => &mut self.unique,
            Task::First => &mut self.first,
        };
        self.retired.truncate(15);
        self.retired.push_front(std::mem::replace(solver, solver.clone()));
        let deadline = pass.deadline();
        solver.goal.deadline = Some(deadline);
        let started = Instant::now();
        let mut repeat = || (0..repeats).for_each(|_| solve(solver, &mut self.outcomes));
        let solve_all = || match pool {
            Some(pool) => pool.install(repeat),
            None => repeat(),
        };
        catch_unwind(AssertUnwindSafe(solve_all))
            .map_err(|_| Fault::Crashed.because("it panicked"))?;
        let ended = Instant::now();
        if ended >= deadline {
            return Err(pass.timed_out());
        }
        let replies = self.outcomes.iter().map(|outcome| reply(outcome, pass.mode)).collect();
        Ok(Timed { replies, repeats, elapsed: ended - started })
    }
}

impl Runner for InProcess {
    fn batch(&mut self, pass: Pass<'_>, threads: usize, repeats: u32) -> Result<Timed, Failure> {
        self.timed(pass, threads, repeats, |solver, outcomes| match threads {
            1 => solver.solve_into(pass.puzzles, outcomes),
            _ => solver.solve_parallel_into(pass.puzzles, outcomes),
        })
    }

    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>> {
        Some(self.timed(pass, 1, 1, |solver, outcomes| {
            outcomes.clear();
            outcomes.extend(pass.puzzles.iter().map(|puzzle| solver.solve(puzzle)));
        }))
    }
}

fn reply(outcome: &Outcome, mode: Task) -> Reply {
    let claim = match (outcome.status(), mode) {
        (Status::Unique, Task::Unique) => Claim::Unique,
        (Status::Unique | Status::Solved, _) => Claim::Solved,
        (Status::Multiple, _) => Claim::Multiple,
        (Status::NoSolution | Status::Conflict, _) => Claim::None,
        (Status::LimitReached, _) => Claim::Unreadable,
    };
    Reply {
        claim,
        solution: outcome.solution().copied(),
        nodes: Some(outcome.nodes()),
        guesses: Some(outcome.guesses()),
        time_ns: Some(outcome.time_ns()),
    }
}
