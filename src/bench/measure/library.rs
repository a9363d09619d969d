//! Somebody else's shared library as a contestant. It runs in [`host`] processes, one for each
//! thread, because many solvers keep their state in globals.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use super::child::{Child, Trouble, await_all};
use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::grids::{Grids, Takes};
use super::host::{self, Record, Request};
use crate::bench::run::{Claim, Failure, Fault, Kind, Task};
use crate::grid::{Grid, Shape, Sudoku, Symbols};

pub struct Library {
    pub path: PathBuf,
    pub symbol: String,
    /// Whether it writes no solution.
    pub only_counts: bool,
    pub takes_pencilmarks: bool,
}

impl Contestant {
    /// `program` calls [`host::serve`] when it is started with [`host::SUBCOMMAND`].
    pub fn library(program: PathBuf, name: &str, mut library: Library) -> std::io::Result<Self> {
        let source = format!("{}:{}", library.path.display(), library.symbol);
        let (files, only_counts) = ([library.path.clone()], library.only_counts);
        // A full path, or the loader would search the system's folders for a bare name.
        library.path = std::fs::canonicalize(&library.path)?;
        let mut contestant =
            Self::new(name, Kind::Library, &source, Hosted { program, library, hosts: Vec::new() });
        contestant.info.counts_only = only_counts;
        Ok(contestant.made_of(&files))
    }
}

/// However short a pass's timeout is, a host has this long to load the library and to move data.
const TIME_TO_TALK: Duration = Duration::from_secs(2);

struct Hosted {
    program: PathBuf,
    library: Library,
    /// They stay from one pass to the next, and so stay warm.
    hosts: Vec<Child>,
}

impl Hosted {
    fn run(
        &mut self,
        pass: Pass<'_>,
        threads: usize,
        repeats: u32,
        clocks_each: bool,
    ) -> Result<Timed, Failure> {
        self.converse(pass, threads, repeats, clocks_each).map_err(|trouble| {
            self.hosts.clear();
            match trouble {
                Trouble::Timeout => pass.timed_out(),
                Trouble::Flood => {
                    Fault::Crashed.because("it wrote into the pipe of its host process")
                }
                Trouble::Ended(how) => Fault::Crashed.because(format!("its host process {how}")),
            }
        })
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
            let mut command = Command::new(&self.program);
            command
                .args([host::SUBCOMMAND, "--"])
                .arg(&self.library.path)
                .arg(&self.library.symbol);
            self.hosts.push(Child::spawn(&mut command)?);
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
                if reply.claim != Claim::None && first.solution.is_none() {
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
