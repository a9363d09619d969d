//! Somebody else's program as a contestant: puzzles on its input or in a file, and answers likewise.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::child::{Child, Trouble, await_all};
use super::contestant::{Contestant, Pass, Reply, Runner, Timed};
use super::dialect::Dialect;
use super::fingerprint::files_of_command;
use super::grids::{Grids, Takes};
use crate::bench::run::{Claim, Failure, Fault, Kind, Task};

/// In a command, these stand for the file with the puzzles, and the one for the answers.
const IN: &str = "{in}";
const OUT: &str = "{out}";

/// An outside program that solves puzzles.
pub struct Engine {
    /// `sh` runs it.
    pub command: String,
    /// Where it runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// Whether it stops at any solution.
    pub stops_at_first: bool,
    /// Whether it answers each line at once.
    pub flushes: bool,
    /// The kinds of puzzle that it can solve.
    pub takes: Takes,
    /// Files that it is made of, besides those that its command names.
    pub files: Vec<PathBuf>,
    /// The form of its input and of its answers.
    pub dialect: Dialect,
}

impl Contestant {
    /// An outside program, under this `name`.
    pub fn engine(name: &str, engine: Engine) -> Self {
        let folder = engine.folder.clone().unwrap_or_default();
        let files = [files_of_command(&engine.command, &folder), engine.files.clone()].concat();
        let only_counts = engine.dialect.only_counts;
        let mut contestant = Self::new(name, Kind::Engine, &engine.command.clone(), engine);
        contestant.info.counts_only = only_counts;
        contestant.made_of(&files)
    }
}

/// The puzzles of one process.
struct Part {
    range: Range<usize>,
    command: String,
    input: Vec<u8>,
    /// The folder of `{in}` and `{out}`, if the command has either.
    files: Option<TempDir>,
}

impl Engine {
    /// Whether its command names a file for the puzzles or for the answers.
    pub fn uses_files(&self) -> bool {
        self.command.contains(IN) || self.writes_file()
    }

    fn writes_file(&self) -> bool {
        self.command.contains(OUT)
    }

    fn start(&self, pass: Pass<'_>, command: &str) -> Result<Child, Trouble> {
        let mut shell = pass.command("sh");
        self.folder.iter().for_each(|folder| _ = shell.current_dir(folder));
        let mut child = Child::spawn(shell.arg("-c").arg(command))?;
        child.keeps_output = !self.writes_file();
        Ok(child)
    }

    fn prepare(&self, pass: Pass<'_>, range: Range<usize>) -> io::Result<Part> {
        let input = self.dialect.input(pass.grids.lines(range.clone()));
        let mut part = Part { range, command: self.command.clone(), input, files: None };
        if self.uses_files() {
            let files = part.files.insert(tempfile::tempdir()?);
            for (placeholder, name) in [(IN, "in.txt"), (OUT, "out.txt")] {
                let path = files.path().join(name);
                let path = path.to_string_lossy();
                let word = shlex::try_quote(&path).map_err(io::Error::other)?;
                part.command = part.command.replace(placeholder, &word);
            }
            if self.command.contains(IN) {
                std::fs::write(files.path().join("in.txt"), std::mem::take(&mut part.input))?;
            }
        }
        Ok(part)
    }

    /// Sees a child through each part, and returns the time until the last answer. What a child has
    /// received is then its answers.
    fn run_batch(
        &self,
        pass: Pass<'_>,
        parts: &mut [Part],
        children: &mut Vec<Child>,
    ) -> Result<Duration, Trouble> {
        let (started, deadline) = (Instant::now(), pass.deadline());
        for part in parts.iter_mut() {
            let mut child = self.start(pass, &part.command)?;
            child.send(std::mem::take(&mut part.input), true);
            children.push(child);
        }
        let most_bytes = most_bytes(pass.grids, parts.first().map_or(0, |part| part.range.len()));
        let has_answered = |index: usize, child: &Child| match self.writes_file() {
            true => child.is_silent(),
            false => self.answers_of(child) >= parts[index].range.len(),
        };
        await_all(children, has_answered, most_bytes, deadline)?;
        let until_answers = started.elapsed();
        children.iter_mut().try_for_each(|child| child.finish(most_bytes, deadline))?;
        if !self.writes_file() {
            return Ok(until_answers);
        }

        let until_end = started.elapsed();
        for (child, part) in children.iter_mut().zip(parts) {
            let file =
                part.files.as_ref().and_then(|it| File::open(it.path().join("out.txt")).ok());
            let file = file.ok_or_else(|| child.ended_but("wrote no file {out}"))?;
            file.take(most_bytes as u64 + 1).read_to_end(&mut child.received)?;
            child.lines_received = memchr::memchr_iter(b'\n', &child.received).count();
            if child.received.len() > most_bytes {
                return Err(Trouble::Flood);
            }
            if self.answers_of(child) < part.range.len() {
                return Err(child.ended_but("left answers out of {out}"));
            }
        }
        Ok(until_end)
    }

    fn run_one_by_one(&self, pass: Pass<'_>) -> Result<Timed, Failure> {
        let mut child =
            [self.start(pass, &self.command).map_err(|it| it.into_failure(pass, "it"))?];
        let (deadline, began, most_bytes) =
            (pass.deadline(), Instant::now(), most_bytes(pass.grids, 1));
        let mut replies = Vec::new();
        for index in 0..pass.grids.len() {
            let headers = usize::from(self.dialect.has_header && index == 0);
            child[0].send(self.dialect.input(pass.grids.lines(index..index + 1)), false);
            let started = Instant::now();
            let failure = |trouble: Trouble| match trouble {
                Trouble::Timeout => Fault::Timeout.because(
                    "it did not answer puzzle by puzzle in time; does it flush each line?",
                ),
                other => other.into_failure(pass, "it").on(pass.grids.text(index), None),
            };
            await_all(&mut child, |_, child| child.lines_received > headers, most_bytes, deadline)
                .map_err(failure)?;
            let time_ns = Some(started.elapsed().as_nanos() as u64);
            let one = self.read_replies(pass, &child[0].received, headers, index..index + 1)?;
            replies.extend(one.into_iter().map(|reply| Reply { time_ns, ..reply }));
        }
        Ok(Timed { replies, repeats: 1, elapsed: began.elapsed() })
    }

    /// `text` has the answers to the puzzles in `range`, after so many `headers`.
    fn read_replies(
        &self,
        pass: Pass<'_>,
        text: &[u8],
        headers: usize,
        range: Range<usize>,
    ) -> Result<Vec<Reply>, Failure> {
        let lines: Vec<&[u8]> =
            text.trim_ascii_end().split(|&byte| byte == b'\n').skip(headers).collect();
        let reader = self.dialect.reader(pass);
        let line_at =
            |index: usize| lines.get(index - range.start).map_or(&b""[..], |it| it.trim_ascii());
        let replies: Vec<Reply> =
            range.clone().map(|index| reader.read(index, line_at(index))).collect();
        if lines.len() > range.len() {
            let stray = replies.iter().find(|reply| reply.claim == Claim::Unreadable);
            let stray =
                stray.and_then(|reply| reply.detail.as_ref()).map(|why| format!(", and {why}"));
            let (written, expected, stray) = (lines.len(), range.len(), stray.unwrap_or_default());
            return Err(Fault::Wrong
                .because(format!("it wrote {written} lines for {expected} puzzles{stray}")));
        }
        Ok(replies)
    }

    /// The last answer needs no line end.
    fn answers_of(&self, child: &Child) -> usize {
        let has_open_line =
            child.is_silent() && child.received.last().is_some_and(|&byte| byte != b'\n');
        (child.lines_received + usize::from(has_open_line))
            .saturating_sub(self.dialect.has_header.into())
    }
}

impl Runner for Engine {
    fn runs_in(&self, mode: Task) -> bool {
        match mode {
            Task::First => self.stops_at_first,
            Task::Unique => !self.stops_at_first,
            Task::Count => !self.stops_at_first && self.dialect.count_field.is_some(),
        }
    }

    fn takes(&self, grids: &Grids) -> bool {
        let is_blank =
            |symbol: &str| self.dialect.blank.is_some_and(|blank| symbol.as_bytes() == [blank]);
        grids.need() <= self.takes && !grids.symbols().iter().any(is_blank)
    }

    fn has_startup(&self) -> bool {
        true
    }

    /// A program sees each puzzle once, whatever `repeats` says: it could remember its answers.
    fn batch(&mut self, pass: Pass<'_>, threads: usize, _repeats: u32) -> Result<Timed, Failure> {
        let parts = pass.split(threads).into_iter().map(|range| self.prepare(pass, range));
        let parts: io::Result<Vec<Part>> = parts.collect();
        let mut parts = parts.map_err(|error| Trouble::from(error).into_failure(pass, "it"))?;
        let mut children = Vec::new();
        let elapsed = self.run_batch(pass, &mut parts, &mut children).map_err(|trouble| {
            let answers: usize = children.iter().map(|child| self.answers_of(child)).sum();
            match pass.grids.len() {
                count if count == 1 || self.writes_file() => trouble.into_failure(pass, "it"),
                count => {
                    trouble.into_failure(pass, &format!("after {answers} of {count} answers, it"))
                }
            }
        })?;

        let (mut replies, headers) = (Vec::new(), self.dialect.has_header.into());
        for (child, part) in children.iter().zip(parts) {
            replies.extend(self.read_replies(pass, &child.received, headers, part.range)?);
        }
        Ok(Timed { replies, repeats: 1, elapsed })
    }

    fn one_by_one(&mut self, pass: Pass<'_>) -> Option<Result<Timed, Failure>> {
        self.flushes.then(|| self.run_one_by_one(pass))
    }

    fn refusal(&mut self, pass: Pass<'_>) -> Option<String> {
        let (mut part, mut children) =
            ([self.prepare(pass, 0..pass.grids.len()).ok()?], Vec::new());
        match self.run_batch(pass, &mut part, &mut children) {
            Err(Trouble::Refused(how)) if children.iter().all(|it| self.answers_of(it) == 0) => {
                Some(how)
            }
            _ => None,
        }
    }

    fn run_apart(&mut self, pass: Pass<'_>, _: bool) -> Result<(), Failure> {
        self.batch(pass, 1, 1).map(drop)
    }
}

/// Each answer has room for a few grids and remarks. More is a flood.
fn most_bytes(grids: &Grids, answers: usize) -> usize {
    4096 + answers * (256 + 4 * grids.lines(0..1).len())
}
