//! Somebody else's shared library as a contestant. It runs in [`host`] processes, one for each
//! thread, because many solvers keep their state in globals.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use super::child::{Child, Trouble, await_all};
use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::host::{self, Record, Request};
use crate::bench::run::{Claim, Failure, Fault, Kind, Task};
use crate::grid::Sudoku;

impl Contestant {
    /// `program` calls [`host::serve`] when it is started with [`host::SUBCOMMAND`].
    pub fn library(
        program: PathBuf,
        name: &str,
        path: &str,
        symbol: &str,
    ) -> std::io::Result<Self> {
        // A full path, or the loader would search the system's folders for a bare name.
        let library = Library {
            program,
            path: std::fs::canonicalize(path)?,
            symbol: symbol.into(),
            hosts: Vec::new(),
        };
        Ok(Self::new(name, Kind::Library, &format!("{path}:{symbol}"), library))
    }
}

struct Library {
    program: PathBuf,
    path: PathBuf,
    symbol: String,
    /// They stay from one pass to the next, and so stay warm.
    hosts: Vec<Child>,
}

impl Library {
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
        let parts: Vec<&[Sudoku]> = pass.split(threads).collect();
        while self.hosts.len() < parts.len() {
            self.hosts.push(Child::spawn(
                Command::new(&self.program)
                    .args([host::SUBCOMMAND, "--"])
                    .arg(&self.path)
                    .arg(&self.symbol),
            )?);
        }
        let (hosts, deadline) = (&mut self.hosts[..parts.len()], pass.deadline());
        let limit = if pass.mode == Task::Unique { 2 } else { 1 };
        for (host, part) in hosts.iter_mut().zip(&parts) {
            let mut bytes =
                Request { puzzles: part.len() as u64, limit, repeats: repeats.into(), clocks_each }
                    .encode();
            part.iter().for_each(|puzzle| bytes.extend_from_slice(&puzzle.to_line()));
            host.send(bytes, false);
        }
        let signal =
            |hosts: &mut [Child]| hosts.iter_mut().for_each(|host| host.send(vec![0], false));
        let await_signal = |hosts: &mut [Child]| {
            await_all(hosts, |_, host| !host.received.is_empty(), 1, deadline)
        };

        await_signal(hosts)?;
        signal(hosts);
        let started = Instant::now();
        await_signal(hosts)?;
        let elapsed = started.elapsed();
        signal(hosts);
        let size = |index: usize| parts[index].len() * Record::SIZE;
        await_all(hosts, |index, host| host.received.len() == size(index), size(0), deadline)?;

        let records = hosts.iter().flat_map(|host| host.received.as_chunks().0).map(Record::decode);
        Ok(Timed {
            replies: records.map(|record| reply(&record, pass.mode)).collect(),
            repeats,
            elapsed,
        })
    }
}

impl Runner for Library {
    fn batch(&mut self, pass: Pass<'_>, threads: usize, repeats: u32) -> Result<Timed, Failure> {
        self.run(pass, threads, repeats, false)
    }

    /// A library need only write a solution when the limit is 1, so a second pass asks for them.
    fn check(&mut self, pass: Pass<'_>) -> Result<Timed, Failure> {
        let mut timed = self.batch(pass, 1, 1)?;
        if pass.mode == Task::Unique {
            let firsts = self.batch(Pass { mode: Task::First, ..pass }, 1, 1)?.replies;
            for (reply, first) in timed.replies.iter_mut().zip(firsts) {
                reply.solution = first.solution;
                if reply.claim != Claim::None && first.solution.is_none() {
                    reply.claim = Claim::Unreadable;
                }
            }
        }
        Ok(timed)
    }

    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>> {
        Some(self.run(pass, 1, 1, true))
    }
}

fn reply(record: &Record, mode: Task) -> Reply {
    let solution = Sudoku::from_symbols(&record.solution)
        .filter(|_| mode == Task::First && record.solutions > 0);
    let claim = match (record.solutions, mode) {
        (0, _) => Claim::None,
        (1, Task::Unique) => Claim::Unique,
        (_, Task::Unique) => Claim::Multiple,
        (_, Task::First) => solution.map_or(Claim::Unreadable, |_| Claim::Solved),
    };
    let guesses = (record.guesses != Record::UNSET).then_some(record.guesses);
    Reply { claim, solution, nodes: None, guesses, time_ns: Some(record.time_ns) }
}
