//! What the schedule asks of a contestant, whether it is ours or somebody else's.

use std::time::{Duration, Instant};

use super::corpus::Corpus;
use super::grids::{Grids, Solution};
use crate::bench::run::{Claim, ContestantInfo, Counts, Failure, Fault, Kind, Task};

/// A solver in the contest.
pub struct Contestant {
    pub(super) info: ContestantInfo,
    pub(super) runner: Box<dyn Runner>,
}

impl Contestant {
    pub(super) fn new(name: &str, kind: Kind, source: &str, runner: impl Runner + 'static) -> Self {
        Self { info: ContestantInfo::new(name, kind, source), runner: Box::new(runner) }
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    pub fn runs_in(&self, mode: Task) -> bool {
        self.runner.runs_in(mode)
    }

    pub fn takes(&self, corpus: &Corpus) -> bool {
        self.runner.takes(&corpus.grids)
    }
}

/// One pass over some puzzles.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub grids: &'a Grids,
    pub mode: Task,
    /// The solutions at which a search stops.
    pub limit: u64,
    pub timeout: Duration,
}

impl Pass<'_> {
    pub fn deadline(&self) -> Instant {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        Instant::now() + self.timeout.min(A_YEAR)
    }

    pub fn timed_out(&self) -> Failure {
        let timeout = humantime::format_duration(self.timeout);
        Fault::Timeout.because(format!("a pass took over {timeout}"))
    }

    /// The puzzles in nearly equal parts, for at most `processes` processes.
    #[cfg(unix)]
    pub fn split(&self, processes: usize) -> Vec<std::ops::Range<usize>> {
        let count = self.grids.len();
        let size = count.div_ceil(processes).max(1);
        (0..count).step_by(size).map(|start| start..count.min(start + size)).collect()
    }

    /// The reply of a contestant that found so many solutions.
    pub fn reply_with(&self, solutions: u64) -> Reply {
        let mut reply = Reply::bare(match solutions {
            0 => Claim::None,
            _ if self.mode == Task::First => Claim::Solved,
            1 => Claim::Unique,
            _ => Claim::Multiple,
        });
        reply.counts.solutions = (self.mode == Task::Count).then_some(solutions.min(self.limit));
        reply
    }
}

/// A contestant's answer to one puzzle.
#[derive(Clone)]
pub(super) struct Reply {
    pub claim: Claim,
    pub solution: Option<Solution>,
    pub counts: Counts,
    pub time_ns: Option<u64>,
    /// Why the claim is no verdict.
    pub detail: Option<Box<str>>,
}

impl Reply {
    pub fn bare(claim: Claim) -> Self {
        Self { claim, solution: None, counts: Counts::default(), time_ns: None, detail: None }
    }

    pub fn because(claim: Claim, detail: impl Into<Box<str>>) -> Self {
        Self { detail: Some(detail.into()), ..Self::bare(claim) }
    }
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

    fn takes(&self, grids: &Grids) -> bool;

    /// Solves the puzzles as a batch, `repeats` times over.
    fn batch(&mut self, pass: Pass<'_>, threads: usize, repeats: u32) -> Result<Timed, Failure>;

    /// A batch in which every claim of a solution comes with the solution, if the contestant gives any.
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
