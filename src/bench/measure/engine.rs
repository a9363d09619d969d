//! Somebody else's program as a contestant: puzzles on its input, answers on its output.

use std::process::Command;
use std::time::Instant;

use super::child::{Child, Trouble, await_all};
use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use crate::bench::run::{Claim, Failure, Fault, Kind, Task};
use crate::format::{Format, push_sudoku};
use crate::grid::Sudoku;

impl Reply {
    fn bare(claim: Claim) -> Self {
        Self { claim, solution: None, nodes: None, guesses: None, time_ns: None }
    }
}

impl Contestant {
    /// `command` is run by `sh`. It answers in `mode`, and `flushes` if it answers each line at once.
    pub fn engine(name: &str, command: &str, mode: Task, flushes: bool) -> Self {
        Self::new(name, Kind::Engine, command, Engine { command: command.into(), mode, flushes })
    }
}

struct Engine {
    command: String,
    mode: Task,
    flushes: bool,
}

/// Three times the longest answer. More is a flood.
const MOST_BYTES_PER_ANSWER: usize = 256;

impl Engine {
    fn start(&self) -> Result<Child, Trouble> {
        Ok(Child::spawn(Command::new("sh").arg("-c").arg(&self.command))?)
    }

    /// Sees each child through its part, and returns the time of the last answer.
    fn run_batch(
        &self,
        pass: Pass<'_>,
        parts: &[&[Sudoku]],
        children: &mut [Child],
    ) -> Result<Instant, Trouble> {
        let most_bytes = most_bytes(parts.first().map_or(0, |part| part.len()));
        let deadline = pass.deadline();
        await_all(
            children,
            |index, child| answers_of(child) >= parts[index].len(),
            most_bytes,
            deadline,
        )?;
        let answered = Instant::now();
        children.iter_mut().try_for_each(|child| child.finish(most_bytes, deadline))?;
        Ok(answered)
    }

    fn run_one_by_one(&self, pass: Pass<'_>) -> Result<Result<Timed, Failure>, Trouble> {
        let (mut child, deadline, began) = ([self.start()?], pass.deadline(), Instant::now());
        let mut replies = Vec::new();
        // The first puzzle goes twice, so that its time does not include the start-up.
        for puzzle in pass.puzzles.iter().take(1).chain(pass.puzzles) {
            child[0].send(lines_of(std::slice::from_ref(puzzle)), false);
            let started = Instant::now();
            await_all(&mut child, |_, child| child.lines_received > 0, most_bytes(1), deadline)?;
            let time_ns = Some(started.elapsed().as_nanos() as u64);
            match self.read_replies(&child[0], 1) {
                Ok(one) => replies.extend(one.into_iter().map(|reply| Reply { time_ns, ..reply })),
                Err(failure) => return Ok(Err(failure)),
            }
        }
        Ok(Ok(Timed { replies: replies.split_off(1), repeats: 1, elapsed: began.elapsed() }))
    }

    fn read_replies(&self, child: &Child, expected: usize) -> Result<Vec<Reply>, Failure> {
        let lines = child.received.trim_ascii_end().split(|&byte| byte == b'\n');
        let mut replies: Vec<Reply> =
            lines.map(|line| self.read_reply(line.trim_ascii())).collect();
        if replies.len() > expected {
            return Err(Fault::Wrong
                .because(format!("it wrote {} lines for {expected} puzzles", replies.len())));
        }
        replies.resize(expected, Reply::bare(Claim::Unreadable));
        Ok(replies)
    }

    fn read_reply(&self, line: &[u8]) -> Reply {
        match (line, Sudoku::from_symbols(line), self.mode) {
            (b"NO SOLUTION", ..) => Reply::bare(Claim::None),
            (b"MULTIPLE SOLUTIONS", ..) => Reply::bare(Claim::Multiple),
            (_, solution @ Some(_), Task::Unique) => {
                Reply { solution, ..Reply::bare(Claim::Unique) }
            }
            (_, solution @ Some(_), Task::First) => {
                Reply { solution, ..Reply::bare(Claim::Solved) }
            }
            (_, None, _) => Reply::bare(Claim::Unreadable),
        }
    }
}

impl Runner for Engine {
    fn runs_in(&self, mode: Task) -> bool {
        mode == self.mode
    }

    fn has_startup(&self) -> bool {
        true
    }

    /// A program sees each puzzle once, whatever `repeats` says: it could remember its answers.
    fn batch(&mut self, pass: Pass<'_>, threads: usize, _repeats: u32) -> Result<Timed, Failure> {
        let parts: Vec<&[Sudoku]> = pass.split(threads).collect();
        let inputs: Vec<Vec<u8>> = parts.iter().map(|part| lines_of(part)).collect();
        let (mut children, started) = (Vec::new(), Instant::now());
        let launch = |input| {
            let mut child = self.start()?;
            child.send(input, true);
            children.push(child);
            Ok(())
        };
        let answered = inputs
            .into_iter()
            .try_for_each(launch)
            .and_then(|()| self.run_batch(pass, &parts, &mut children));
        let progress = format!(
            "{} of {} answers",
            children.iter().map(answers_of).sum::<usize>(),
            pass.puzzles.len()
        );
        let answered =
            answered.map_err(|trouble| failure(trouble, pass, &format!("after {progress}, it")))?;

        let mut replies = Vec::new();
        for (child, part) in children.iter().zip(parts) {
            replies.extend(self.read_replies(child, part.len())?);
        }
        Ok(Timed { replies, repeats: 1, elapsed: answered - started })
    }

    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>> {
        self.flushes.then(|| match self.run_one_by_one(pass) {
            Ok(result) => result,
            Err(Trouble::Timeout) => Err(Fault::Timeout
                .because("it did not answer puzzle by puzzle in time; does it flush each line?")),
            Err(trouble) => Err(failure(trouble, pass, "it")),
        })
    }
}

fn most_bytes(answers: usize) -> usize {
    4096 + answers * MOST_BYTES_PER_ANSWER
}

/// The last answer needs no line end.
fn answers_of(child: &Child) -> usize {
    child.lines_received
        + usize::from(child.is_silent() && child.received.last().is_some_and(|&byte| byte != b'\n'))
}

fn lines_of(puzzles: &[Sudoku]) -> Vec<u8> {
    let mut text = Vec::new();
    puzzles.iter().for_each(|puzzle| push_sudoku(&mut text, puzzle, Format::Line));
    text
}

fn failure(trouble: Trouble, pass: Pass<'_>, subject: &str) -> Failure {
    match trouble {
        Trouble::Timeout => pass.timed_out(),
        Trouble::Flood => Fault::Wrong.because("it wrote far more than one answer for each puzzle"),
        Trouble::Ended(how) => Fault::Crashed.because(format!("{subject} {how}")),
    }
}
