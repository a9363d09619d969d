//! Somebody else's shared library as a contestant. It runs in [`host`] processes, one for each
//! thread, because many solvers keep their state in globals.

use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::child::{Child, Trouble, await_all};
use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::grids::{Grids, Takes};
use super::host::{self, Record, Request};
use crate::bench::run::{Claim, Failure, Fault, Kind, Task};
use crate::grid::{Grid, Shape, Sudoku, Symbols};

/// A solver in a shared library, with tdoku's signature. The [running program](super::OwnProgram) must call [`host::serve`] when
/// it is started with [`host::SUBCOMMAND`].
#[derive(Clone, Default)]
pub struct Library {
    /// The file of the library.
    pub path: PathBuf,
    /// The name of the solver's function.
    pub symbol: String,
    /// The function's argument of that name.
    pub config: u32,
    /// Whether it stops at any solution, whatever the limit.
    pub stops_at_first: bool,
    /// Whether it writes no solution.
    pub only_counts: bool,
    /// Whether it also takes the 729 characters of pencilmarks.
    pub takes_pencilmarks: bool,
}

impl Library {
    /// It gets a full path, or the loader would search the system's folders for a bare name.
    pub(super) fn located(self) -> std::io::Result<Self> {
        Ok(Self { path: std::fs::canonicalize(&self.path)?, ..self })
    }
}

impl Contestant {
    /// A shared library, under this `name`. It fails if the file cannot be read.
    pub fn library(name: &str, library: Library) -> std::io::Result<Self> {
        let config =
            if library.config == 0 { String::new() } else { format!(":{}", library.config) };
        let source = format!("{}:{}{config}", library.path.display(), library.symbol);
        let (files, only_counts) = ([library.path.clone()], library.only_counts);
        let mut contestant =
            Self::new(name, Kind::Library, &source, Hosted::new(library.located()?));
        contestant.info.counts_only = only_counts;
        Ok(contestant.made_of(&files))
    }
}

/// However short a pass's timeout is, a host has this long to load the library and to move data.
const TIME_TO_TALK: Duration = Duration::from_secs(2);

pub(super) struct Hosted {
    library: Library,
    /// They stay from one pass to the next, and so stay warm.
    hosts: Vec<Child>,
    /// For each host, the file in which it notes the puzzle at hand.
    progress: Vec<NamedTempFile>,
}

impl Hosted {
    pub(crate) fn new(library: Library) -> Self {
        Self { library, hosts: Vec::new(), progress: Vec::new() }
    }

    /// A failure comes with the puzzle that was at hand.
    fn run(
        &mut self,
        pass: Pass<'_>,
        threads: usize,
        repeats: u32,
        clocks_each: bool,
    ) -> Result<Timed, Failure> {
        self.converse(pass, threads, repeats, clocks_each).map_err(|trouble| {
            let at_hand = self.puzzle_at_hand(pass, threads);
            *self = Self::new(self.library.clone());
            let failure = match trouble {
                Trouble::Flood => {
                    Fault::Crashed.because("it wrote into the pipe of its host process")
                }
                other => other.into_failure(pass, "its host process"),
            };
            at_hand
                .into_iter()
                .fold(failure, |failure, index| failure.on(pass.grids.text(index), None))
        })
    }

    /// The index of the puzzle that a host was working on. One that has ended goes before the others.
    fn puzzle_at_hand(&mut self, pass: Pass<'_>, threads: usize) -> Option<usize> {
        let ended = self.hosts.iter_mut().position(Child::has_ended);
        let places = self.progress.iter().zip(pass.split(threads)).enumerate();
        places.filter(|(host, _)| ended.is_none_or(|it| it == *host)).find_map(
            |(_, (file, mut part))| {
                let mut number = [0; 8];
                file.as_file().read_exact_at(&mut number, 0).ok()?;
                part.nth(u64::from_ne_bytes(number).checked_sub(1)? as usize)
            },
        )
    }

    fn converse(
        &mut self,
        pass: Pass<'_>,
        threads: usize,
        repeats: u32,
        clocks_each: bool,
    ) -> Result<Timed, Trouble> {
        let parts = pass.split(threads);
        while self.hosts.len() < parts.len() {
            let Library { path, symbol, config, .. } = &self.library;
            let (mut command, progress) = (pass.own_command()?, NamedTempFile::new()?);
            command.args([host::SUBCOMMAND, "--"]).arg(path).arg(symbol).arg(config.to_string());
            self.hosts.push(Child::spawn(command.arg(progress.path()))?);
            self.progress.push(progress);
        }
        let (hosts, grids) = (&mut self.hosts[..parts.len()], in_digits(pass.grids));
        for (host, part) in hosts.iter_mut().zip(&parts) {
            let lines = grids.lines(part.clone());
            let request = Request {
                puzzles: part.len() as u64,
                bytes_each: (lines.len() / part.len()) as u64,
                limit: pass.limit,
                repeats: repeats.into(),
                clocks_each,
            };
            host.send([request.encode(), lines].concat(), false);
        }
        let signal =
            |hosts: &mut [Child]| hosts.iter_mut().for_each(|host| host.send(vec![0], false));
        let await_signal = |hosts: &mut [Child], deadline| {
            await_all(hosts, |_, host| !host.received.is_empty(), 1, deadline)
        };
        let talk = Pass { timeout: pass.timeout.max(TIME_TO_TALK), ..pass };

        await_signal(hosts, talk.deadline())?;
        signal(hosts);
        let started = Instant::now();
        await_signal(hosts, pass.deadline())?;
        let elapsed = started.elapsed();
        if elapsed > pass.timeout {
            return Err(Trouble::Timeout);
        }
        signal(hosts);
        let size = |index: usize| parts[index].len() * Record::SIZE;
        await_all(
            hosts,
            |index, host| host.received.len() == size(index),
            size(0),
            talk.deadline(),
        )?;

        let records = hosts.iter().flat_map(|host| host.received.as_chunks().0).map(Record::decode);
        let replies = records.enumerate().map(|(index, it)| self.library.reply(pass, index, &it));
        Ok(Timed { replies: replies.collect(), repeats, elapsed })
    }
}

impl Runner for Hosted {
    fn runs_in(&self, mode: Task) -> bool {
        mode == Task::First || !self.library.stops_at_first
    }

    fn takes(&self, grids: &Grids) -> bool {
        grids.need()
            <= if self.library.takes_pencilmarks { Takes::Pencilmarks } else { Takes::Classic }
    }

    fn batch(&mut self, pass: Pass<'_>, threads: usize, repeats: u32) -> Result<Timed, Failure> {
        self.run(pass, threads, repeats, false)
    }

    /// A library need only write a solution when the limit is 1, so a second pass asks for them.
    fn check(&mut self, pass: Pass<'_>) -> Result<Timed, Failure> {
        let mut timed = self.batch(pass, 1, 1)?;
        if pass.mode == Task::Unique && !self.library.only_counts {
            let firsts = self.batch(Pass { mode: Task::First, limit: 1, ..pass }, 1, 1)?.replies;
            for (reply, first) in timed.replies.iter_mut().zip(firsts) {
                reply.solution = first.solution;
                if reply.claim != Claim::None && reply.solution.is_none() {
                    reply.claim = Claim::Unreadable;
                    reply.detail =
                        first.detail.or(Some("with the limit 1, it found no solution".into()));
                }
            }
        }
        Ok(timed)
    }

    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>> {
        Some(self.run(pass, 1, 1, true))
    }

    fn refusal(&mut self, pass: Pass<'_>) -> Option<String> {
        match Self::new(self.library.clone()).converse(pass, 1, 1, false) {
            Err(Trouble::Refused(how)) => Some(how),
            _ => None,
        }
    }

    fn run_apart(&mut self, pass: Pass<'_>, is_idle: bool) -> Result<(), Failure> {
        let mut apart = Self::new(self.library.clone());
        apart.run(pass, 1, u32::from(!is_idle), false)?;
        let end = |host: &mut Child| host.finish(usize::MAX, pass.deadline());
        apart
            .hosts
            .iter_mut()
            .try_for_each(end)
            .map_err(|it| it.into_failure(pass, "its host process"))
    }
}

impl Library {
    fn reply(&self, pass: Pass<'_>, index: usize, record: &Record) -> Reply {
        let mut reply = pass.reply_with(record.solutions);
        if reply.claim == Claim::Solved && !self.only_counts {
            let Some(grid) = Sudoku::from_symbols(&record.solution).filter(|it| it.clues() == 81)
            else {
                let why =
                    "it wrote no solution of 81 digits; if it only counts, give --counts-only";
                return Reply::because(Claim::Unreadable, why);
            };
            reply.solution = Some(pass.grids.judge(index, &grid.0));
        }
        reply.counts.guesses = (record.guesses != Record::UNSET).then_some(record.guesses);
        reply.time_ns = Some(record.time_ns);
        reply
    }
}

/// The same 9x9 puzzles, whatever symbols their file has.
fn in_digits(grids: &Grids) -> Grids {
    let in_digits =
        |grid: &Grid| Grid::from_masks(Shape::classic(), Symbols::digits(), grid.masks().into());
    match grids {
        Grids::Classic(_) => grids.clone(),
        Grids::Other { grids, has_marks } => {
            Grids::Other { grids: grids.iter().map(in_digits).collect(), has_marks: *has_marks }
        }
    }
}
