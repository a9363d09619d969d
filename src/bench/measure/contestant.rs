//! What the schedule asks of a contestant, whether it is ours or somebody else's.

use std::time::{Duration, Instant};

use crate::bench::run::{Claim, ContestantInfo, Failure, Fault, Kind, Task};
use crate::grid::Sudoku;

/// A solver in the contest.
pub struct Contestant {
    pub(super) info: ContestantInfo,
    pub(super) runner: Box<dyn Runner>,
}

impl Contestant {
    pub(super) fn new(name: &str, kind: Kind, source: &str, runner: impl Runner + 'static) -> Self {
        Self {
            info: ContestantInfo { name: name.into(), kind, source: source.into() },
            runner: Box::new(runner),
        }
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    pub fn runs_in(&self, mode: Task) -> bool {
        self.runner.runs_in(mode)
    }
}

/// One pass over some puzzles.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub puzzles: &'a [Sudoku],
    pub mode: Task,
    pub timeout: Duration,
}

impl Pass<'_> {
    pub fn deadline(&self) -> Instant {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        Instant::now() + self.timeout.min(A_YEAR)
    }

    pub fn timed_out(&self) -> Failure {
        Fault::Timeout.because(format!(
            "a pass took over {}; raise --timeout or lower --puzzles",
            humantime::format_duration(self.timeout)
        ))
    }

    /// The puzzles in nearly equal parts, for at most `processes` processes.
    #[cfg(unix)]
    pub fn split(&self, processes: usize) -> impl Iterator<Item = &[Sudoku]> {
        self.puzzles.chunks(self.puzzles.len().div_ceil(processes).max(1))
    }
}

/// A contestant's answer to one puzzle.
#[derive(Clone, Copy)]
pub(super) struct Reply {
    pub claim: Claim,
    pub solution: Option<Sudoku>,
    pub nodes: Option<u64>,
    pub guesses: Option<u64>,
    pub time_ns: Option<u64>,
}

pub(super) struct Timed {
    /// One for each puzzle.
    pub replies: Vec<Reply>,
    /// How many times the puzzles were solved.
    pub repeats: u32,
    pub elapsed: Duration,
}

pub(super) trait Runner {
    fn runs_in(&self, _: Task) -> bool {
        true
    }

    /// Solves the puzzles as a batch, `repeats` times over.
    fn batch(&mut self, pass: Pass<'_>, threads: usize, repeats: u32) -> Result<Timed, Failure>;

    /// A batch in which every claim of a solution comes with the solution.
    fn check(&mut self, pass: Pass<'_>) -> Result<Timed, Failure> {
        self.batch(pass, 1, 1)
    }

    /// Solves and clocks each puzzle alone, if this contestant can.
    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>>;

    /// Whether [`Runner::batch`] includes starting a program.
    fn has_startup(&self) -> bool {
        false
    }
}
