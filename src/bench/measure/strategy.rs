//! Strategies in this process as contestants.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::corpus::Corpus;
use super::fingerprint::OWN_SHA256;
use super::grids::{Grids, Solution};
use crate::bench::run::{Claim, Failure, Fault, Kind};
use crate::solver::{self, Goal, Helpers, Outcome, Shaped, Solver, Status};

impl Contestant {
    /// Its own mode and budget are not used.
    pub fn of_solver(solver: &Solver) -> Self {
        let runner = InProcess {
            solver: solver.clone(),
            pools: HashMap::new(),
            outcomes: Outcomes::default(),
            retired: VecDeque::new(),
        };
        let mut contestant =
            Self::new(solver.strategy(), Kind::Strategy, solver.strategy(), runner);
        contestant.info.sha256.clone_from(&OWN_SHA256);
        contestant
    }
}

/// The hidden subcommand that runs [`solve_for_counter`] on the lines of its standard input.
pub const STRATEGY_HOST: &str = "strategy-host";

/// Solves `corpus` as a batch on this thread, up to `limit` solutions each, and writes nothing.
pub fn solve_for_counter(corpus: &Corpus, mut solver: Solver, limit: u64) {
    solver.goal = Goal { solutions: limit, ..Goal::UNIQUE };
    let mut outcomes = Outcomes::default();
    outcomes.solve(&mut solver, &corpus.grids, Way::Batch);
    std::hint::black_box(outcomes);
}

struct InProcess {
    solver: Solver,
    pools: HashMap<usize, ThreadPool>,
    /// Reused, so that no sample pays for fresh pages.
    outcomes: Outcomes,
    /// Where a solver lies in memory can change its speed by a tenth. So each pass gets a new one,
    /// and the last few are kept to stop the allocator from handing out the same place again.
    retired: VecDeque<Solver>,
}

impl InProcess {
    fn timed(
        &mut self,
        pass: Pass<'_>,
        way: Way,
        threads: usize,
        repeats: u32,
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
        let solver = &mut self.solver;
        self.retired.truncate(15);
        self.retired.push_front(std::mem::replace(solver, solver.clone()));
        let deadline = pass.deadline();
        solver.goal = Goal { solutions: pass.limit, deadline: Some(deadline), ..Goal::UNIQUE };
        let started = Instant::now();
        let mut repeat = || (0..repeats).for_each(|_| self.outcomes.solve(solver, pass.grids, way));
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
        Ok(Timed { replies: self.outcomes.replies(pass), repeats, elapsed: ended - started })
    }
}

impl Runner for InProcess {
    fn takes(&self, grids: &Grids) -> bool {
        self.solver.check_grids(grids.others()).is_ok()
    }

    fn batch(&mut self, pass: Pass<'_>, threads: usize, repeats: u32) -> Result<Timed, Failure> {
        self.timed(pass, if threads == 1 { Way::Batch } else { Way::Parallel }, threads, repeats)
    }

    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>> {
        Some(self.timed(pass, Way::OneByOne, 1, 1))
    }

    #[cfg(unix)]
    fn run_apart(&mut self, pass: Pass<'_>, is_idle: bool) -> Result<(), Failure> {
        use super::child::{Child, Trouble, await_all};
        use crate::bench::run::Counter;
        use crate::solver::SimdLevel;

        // Valgrind has no AVX-512.
        let is_emulated = pass.meter.is_some_and(|meter| meter.counter == Counter::Callgrind);
        let level =
            self.solver.simd().filter(|&level| !(is_emulated && level == SimdLevel::Avx512));
        let run = || -> Result<(), Trouble> {
            let mut command = pass.own_command()?;
            command.args([STRATEGY_HOST, self.solver.strategy(), &pass.limit.to_string()]);
            command.args([
                "--input-format=lines",
                "--simd",
                level.map_or("auto", |level| level.name()),
            ]);
            let mut child =
                [Child::spawn(command.args(pass.grids.flags()).args(is_idle.then_some("--idle")))?];
            child[0].send(pass.grids.lines(0..pass.grids.len()), true);
            await_all(&mut child, |_, child| child.is_silent(), 0, pass.deadline())?;
            child[0].finish(0, pass.deadline())
        };
        run().map_err(|trouble| trouble.into_failure(pass, "its process"))
    }

    #[cfg(not(unix))]
    fn run_apart(&mut self, _: Pass<'_>, _: bool) -> Result<(), Failure> {
        Err(Fault::Crashed.because("a process of its own needs a Unix-like system"))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Way {
    Batch,
    /// On the threads of the current rayon pool.
    Parallel,
    OneByOne,
}

/// Those of the last puzzles of each type.
#[derive(Default)]
pub(super) struct Outcomes {
    classic: Vec<Outcome>,
    /// One for each piece.
    other: Vec<solver::Outcomes>,
}

impl Outcomes {
    /// `solver` takes `grids`.
    pub(crate) fn solve(&mut self, solver: &mut Solver, grids: &Grids, way: Way) {
        match (grids, way) {
            (Grids::Classic(all), Way::Batch) => solver.solve_into(all, &mut self.classic),
            (Grids::Classic(all), Way::Parallel) => {
                solver.solve_parallel_into(all, &mut self.classic)
            }
            (Grids::Classic(all), Way::OneByOne) => {
                self.classic.clear();
                self.classic.extend(all.iter().map(|sudoku| solver.solve(sudoku)));
            }
            (Grids::Other { grids, .. }, Way::Batch) => {
                self.other.resize_with(1, Default::default);
                solver.run_grids(grids, &solver.goal.clone(), &mut self.other[0]);
            }
            (Grids::Other { grids, .. }, Way::Parallel) => {
                // Several pieces a thread even out the load.
                let pieces =
                    grids.par_chunks(grids.len().div_ceil(rayon::current_num_threads() * 4).max(1));
                let goal = solver.goal.with_helpers(Helpers::Pool);
                self.other.resize_with(pieces.len(), Default::default);
                pieces
                    .zip(&mut self.other)
                    .for_each(|(piece, outcomes)| solver.clone().run_grids(piece, &goal, outcomes));
            }
            (Grids::Other { grids, .. }, Way::OneByOne) => {
                let (goal, mut outcomes) = (solver.goal.clone(), solver::Outcomes::default());
                grids.iter().for_each(|grid| {
                    outcomes.push(&solver.search_alone(Shaped::of_grid(grid), &goal, None))
                });
                self.other = vec![outcomes];
            }
        }
    }

    /// After solving the puzzles of `pass`.
    pub(crate) fn replies(&self, pass: Pass<'_>) -> Vec<Reply> {
        let judge = |index, values: &[u8]| pass.grids.judge(index, values);
        match pass.grids {
            Grids::Classic(_) => replies(pass, &self.classic, |index, it| judge(index, &it.0)),
            Grids::Other { .. } => {
                let outcomes: Vec<_> = self.other.iter().flat_map(solver::Outcomes::iter).collect();
                replies(pass, &outcomes, |index, it| judge(index, it))
            }
        }
    }
}

fn replies<S>(
    pass: Pass<'_>,
    outcomes: &[Outcome<S>],
    judge: impl Fn(usize, &S) -> Solution,
) -> Vec<Reply> {
    let reply = |(index, outcome): (usize, &Outcome<S>)| {
        let mut reply = pass.reply_with(outcome.solution_count());
        if outcome.status() == Status::LimitReached {
            reply.claim = Claim::Timeout;
        }
        reply.solution = outcome.solution().map(|solution| judge(index, solution));
        reply.counts.nodes = Some(outcome.nodes());
        reply.counts.guesses = Some(outcome.guesses());
        reply.counts.conflicts = outcome.conflicts();
        reply.time_ns = Some(outcome.time_ns());
        reply
    };
    outcomes.iter().enumerate().map(reply).collect()
}
