//! What the schedule asks of a contestant, whether it is ours or somebody else's.

use std::ffi::OsStr;
use std::process::Command;
use std::time::{Duration, Instant};

use super::corpus::Corpus;
use super::counter::Meter;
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

    /// What the reports call it.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Whether it can answer that question.
    pub fn runs_in(&self, mode: Task) -> bool {
        self.runner.runs_in(mode)
    }

    /// Whether it can solve that kind of puzzle.
    pub fn takes(&self, corpus: &Corpus) -> bool {
        self.runner.takes(&corpus.grids)
    }

    /// Records the flags of `bench` that enter it, so that a report can say how to run it again.
    pub fn entered_by(mut self, flags: Vec<String>) -> Self {
        self.info.flags = flags;
        self
    }

    /// Spares it the probes, if `is_unprobed`. The ranking then says so.
    pub fn unprobed(mut self, is_unprobed: bool) -> Self {
        self.info.is_unprobed = is_unprobed;
        self
    }

    /// Gives it a trivial puzzle of a corpus that it takes.
    ///
    /// # Errors
    /// If it ends with a complaint before its first answer, as a mistyped program does. A crash or a hang
    /// is left for the run to record.
    pub fn try_to_start(&mut self, corpora: &[Corpus], timeout: Duration) -> Result<(), String> {
        /// By then it has started, and is merely slow.
        const PATIENCE: Duration = Duration::from_secs(10);

        let Some(corpus) = corpora.iter().find(|corpus| self.takes(corpus)) else { return Ok(()) };
        let Some(grids) = &corpus.trivial_puzzle() else { return Ok(()) };
        let pass = Pass::new(grids, Task::Unique, timeout.min(PATIENCE));
        self.runner
            .refusal(pass)
            .map_or(Ok(()), |why| Err(format!("{:?} cannot start: it {why}", self.name())))
    }
}

/// One pass over some puzzles.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(crate) grids: &'a Grids,
    pub(crate) mode: Task,
    /// The solutions at which a search stops.
    pub(crate) limit: u64,
    pub(crate) timeout: Duration,
    /// It counts the instructions of the processes that the pass starts.
    pub(crate) meter: Option<&'a Meter>,
}

impl<'a> Pass<'a> {
    /// A count has no limit.
    pub(crate) fn new(grids: &'a Grids, mode: Task, timeout: Duration) -> Self {
        let limit = match mode {
            Task::First => 1,
            Task::Unique => 2,
            Task::Count => u64::MAX,
        };
        Self { grids, mode, limit, timeout, meter: None }
    }

    /// A command that starts `program` for this pass.
    #[cfg_attr(not(unix), expect(dead_code, reason = "other processes need a Unix-like system"))]
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        self.meter.map_or_else(|| Command::new(&program), |meter| meter.command(&program))
    }

    /// A command that starts the running program again for this pass.
    #[cfg(unix)]
    pub(crate) fn own_command(&self) -> std::io::Result<Command> {
        let program = super::OwnProgram::current()?;
        let mut command = self.command(program.executable);
        command.args(program.arguments);
        Ok(command)
    }

    pub(crate) fn deadline(&self) -> Instant {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        Instant::now() + self.timeout.min(A_YEAR)
    }

    pub(crate) fn timed_out(&self) -> Failure {
        let timeout = humantime::format_duration(self.timeout);
        Fault::Timeout.because(format!("a pass took over {timeout}"))
    }

    /// The puzzles in nearly equal parts, for at most `processes` processes.
    #[cfg(unix)]
    pub(crate) fn split(&self, processes: usize) -> Vec<std::ops::Range<usize>> {
        let count = self.grids.len();
        let size = count.div_ceil(processes).max(1);
        (0..count).step_by(size).map(|start| start..count.min(start + size)).collect()
    }

    /// The reply of a contestant that found so many solutions.
    pub(crate) fn reply_with(&self, solutions: u64) -> Reply {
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
    pub(crate) claim: Claim,
    pub(crate) solution: Option<Solution>,
    pub(crate) counts: Counts,
    pub(crate) time_ns: Option<u64>,
    /// Why the claim is no verdict.
    pub(crate) detail: Option<Box<str>>,
}

impl Reply {
    pub(crate) fn bare(claim: Claim) -> Self {
        Self { claim, solution: None, counts: Counts::default(), time_ns: None, detail: None }
    }

    pub(crate) fn because(claim: Claim, detail: impl Into<Box<str>>) -> Self {
        Self { detail: Some(detail.into()), ..Self::bare(claim) }
    }
}

pub(super) struct Timed {
    /// One for each puzzle.
    pub(crate) replies: Vec<Reply>,
    /// How many times the puzzles were solved.
    pub(crate) repeats: u32,
    pub(crate) elapsed: Duration,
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

    /// What it said, if it will not start on `pass`.
    fn refusal(&mut self, _: Pass<'_>) -> Option<String> {
        None
    }

    /// Runs a batch in a process of its own, which has ended when this returns. If `is_idle`, it does all
    /// but the solving. A contestant that [has a start-up](Runner::has_startup) then gets a trivial puzzle.
    fn run_apart(&mut self, pass: Pass<'_>, is_idle: bool) -> Result<(), Failure>;

    /// Whether [`Runner::batch`] includes starting a program.
    fn has_startup(&self) -> bool {
        false
    }
}
