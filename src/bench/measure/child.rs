//! A child process that cannot hang us, flood us or outlive us.
//!
//! Its pipes never block: one `poll` loop feeds and drains all the children of a pass. Each child
//! leads a process group, and the whole group is killed when the child is dropped.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{self, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;
use rustix::process::{Pid, Signal, kill_process_group};

use super::contestant::Pass;
use crate::bench::run::{Failure, Fault};

static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn groups() -> MutexGuard<'static, Vec<Pid>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to exit without unwinding. No child can be started afterwards.
pub fn kill_all_children() {
    let groups = groups();
    for &group in groups.iter() {
        let _ = kill_process_group(group, Signal::KILL);
    }
    std::mem::forget(groups);
}

/// Why a child's answer is not complete.
pub(super) enum Trouble {
    Timeout,
    /// It wrote more than it can have had to say.
    Flood,
    /// It ended first. The text says how.
    Ended(String),
    /// It ended first, of its own accord and with a complaint. The text says how.
    Refused(String),
}

impl Trouble {
    /// `subject` is what the detail calls the child.
    pub(crate) fn into_failure(self, pass: Pass<'_>, subject: &str) -> Failure {
        match self {
            Self::Timeout => pass.timed_out(),
            Self::Flood => {
                Fault::Wrong.because("it wrote far more than one answer for each puzzle")
            }
            Self::Ended(how) | Self::Refused(how) => {
                Fault::Crashed.because(format!("{subject} {how}"))
            }
        }
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        Self::Refused(format!("could not be run: {error}"))
    }
}

pub(super) struct Child {
    process: process::Child,
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    unsent: Vec<u8>,
    sent: usize,
    closes_input: bool,
    /// What it has written since the last [`Child::send`].
    pub(crate) received: Vec<u8>,
    pub(crate) lines_received: usize,
    /// Without it, its output counts among its complaints.
    pub(crate) keeps_output: bool,
    /// The end of what it has written to standard error.
    complaints: Vec<u8>,
    buffer: Box<[u8]>,
}

impl Child {
    /// How often a silent child is checked for having ended. A process that it left behind may
    /// hold its pipes open, so their end cannot be relied on.
    const PULSE: Duration = Duration::from_millis(50);

    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut groups = groups();
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = piped.process_group(0).spawn()?;
        groups.push(Pid::from_child(&process));
        drop(groups);
        let child = Self {
            stdin: process.stdin.take(),
            stdout: process.stdout.take(),
            stderr: process.stderr.take(),
            process,
            unsent: Vec::new(),
            sent: 0,
            closes_input: false,
            received: Vec::new(),
            lines_received: 0,
            keeps_output: true,
            complaints: Vec::new(),
            buffer: vec![0; 64 << 10].into(),
        };
        let pipes = [
            child.stdin.as_ref().map(AsFd::as_fd),
            child.stdout.as_ref().map(AsFd::as_fd),
            child.stderr.as_ref().map(AsFd::as_fd),
        ];
        pipes.into_iter().flatten().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        Ok(child)
    }

    /// Starts a new exchange. `bytes` go out during [`await_all`].
    pub(crate) fn send(&mut self, bytes: Vec<u8>, then_close: bool) {
        (self.unsent, self.sent, self.closes_input) = (bytes, 0, then_close);
        self.received.clear();
        self.lines_received = 0;
    }

    /// Closes its input and waits for its end. It must end well, and write at most `most_bytes`.
    pub(crate) fn finish(&mut self, most_bytes: usize, deadline: Instant) -> Result<(), Trouble> {
        self.stdin = None;
        let status = self.wait(most_bytes, deadline)?;
        if status.success() { Ok(()) } else { Err(self.ended(status)) }
    }

    fn wait(&mut self, most_bytes: usize, deadline: Instant) -> Result<ExitStatus, Trouble> {
        loop {
            let status = self.process.try_wait()?;
            let has_read = self.transfer()?;
            match status {
                _ if self.received.len() > most_bytes => return Err(Trouble::Flood),
                Some(status) if !has_read => return Ok(status),
                _ if Instant::now() >= deadline => return Err(Trouble::Timeout),
                _ if has_read => {}
                _ => std::thread::sleep(Duration::from_micros(200)),
            }
        }
    }

    fn ended(&self, status: ExitStatus) -> Trouble {
        /// The statuses of a shell that cannot run or find a program. Above them, it reports a signal.
        const NOT_STARTED: std::ops::RangeInclusive<i32> = 126..=127;

        let how = format!("ended with {status}");
        match status.code() {
            Some(code) if NOT_STARTED.contains(&code) => {
                Trouble::Refused(self.with_last_words(&how))
            }
            Some(code) if code < *NOT_STARTED.start() => self.ended_by_itself(&how),
            _ => Trouble::Ended(self.with_last_words(&how)),
        }
    }

    /// For one that ended well, and did `what` it should not have.
    pub(crate) fn ended_but(&self, what: &str) -> Trouble {
        self.ended_by_itself(&format!("ended, but {what}"))
    }

    fn ended_by_itself(&self, how: &str) -> Trouble {
        match self.complaints.trim_ascii().is_empty() {
            true => Trouble::Ended(how.into()),
            false => Trouble::Refused(self.with_last_words(how)),
        }
    }

    fn with_last_words(&self, how: &str) -> String {
        let complaints = String::from_utf8_lossy(&self.complaints);
        let last_words = complaints.lines().map(str::trim).rfind(|line| !line.is_empty());
        last_words.map_or(how.into(), |line| format!("{how}, saying {line:?}"))
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        self.process.try_wait().is_ok_and(|status| status.is_some())
    }

    fn pipes_to_watch(&self) -> impl Iterator<Item = PollFd<'_>> {
        let stdin = self.stdin.as_ref().filter(|_| self.sent < self.unsent.len());
        let stdin = stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        let stdout = self.stdout.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let stderr = self.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        [stdin, stdout, stderr].into_iter().flatten()
    }

    /// Moves what can be moved without waiting, and tells whether the child had written output.
    fn transfer(&mut self) -> io::Result<bool> {
        if let Some(stdin) = self.stdin.as_mut().filter(|_| self.sent < self.unsent.len()) {
            match stdin.write(&self.unsent[self.sent..]) {
                Ok(count) => self.sent += count,
                Err(error) if is_passing(&error) => {}
                // It has closed its input. What it answers decides the rest.
                Err(_) => self.stdin = None,
            }
        }
        if self.closes_input && self.sent == self.unsent.len() {
            self.stdin = None;
        }
        self.complaints.extend_from_slice(read_ready(&mut self.stderr, &mut self.buffer)?);
        let output = read_ready(&mut self.stdout, &mut self.buffer)?;
        if self.keeps_output {
            self.lines_received += memchr::memchr_iter(b'\n', output).count();
            self.received.extend_from_slice(output);
        } else {
            self.complaints.extend_from_slice(output);
        }
        self.complaints.drain(..self.complaints.len().saturating_sub(300));
        Ok(!output.is_empty())
    }

    /// Whether it will write no more.
    pub(crate) fn is_silent(&self) -> bool {
        self.stdout.is_none()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.process);
        let _ = kill_process_group(group, Signal::KILL);
        let _ = self.process.kill();
        groups().retain(|&other| other != group);
        let _ = self.process.wait();
    }
}

/// Feeds and drains `children` until each `has_answered`, which gets a child and its index.
pub(super) fn await_all(
    children: &mut [Child],
    has_answered: impl Fn(usize, &Child) -> bool,
    most_bytes: usize,
    deadline: Instant,
) -> Result<(), Trouble> {
    let mut next_pulse = Instant::now() + Child::PULSE;
    loop {
        let now = Instant::now();
        let mut is_waiting = false;
        for (index, child) in children.iter_mut().enumerate() {
            child.transfer()?;
            if child.received.len() > most_bytes {
                return Err(Trouble::Flood);
            }
            if !has_answered(index, child)
                && (child.is_silent() || (now >= next_pulse && child.process.try_wait()?.is_some()))
            {
                child.stdin = None;
                let status = child.wait(most_bytes, deadline)?;
                child.stdout = None;
                if !has_answered(index, child) {
                    return Err(child.ended(status));
                }
            }
            is_waiting |= !has_answered(index, child);
        }
        if !is_waiting {
            return Ok(());
        }
        if now >= deadline {
            return Err(Trouble::Timeout);
        }
        if now >= next_pulse {
            next_pulse = now + Child::PULSE;
        }
        let mut pipes: Vec<PollFd<'_>> = children.iter().flat_map(Child::pipes_to_watch).collect();
        let pause = Child::PULSE.min(deadline - now);
        // A failed poll, such as an interrupted one, only means that the loop looks again.
        let _ =
            poll(&mut pipes, Some(&Timespec { tv_sec: 0, tv_nsec: pause.subsec_nanos().into() }));
    }
}

/// What `pipe` has ready. It is dropped at its end.
fn read_ready<'b>(pipe: &mut Option<impl Read>, buffer: &'b mut [u8]) -> io::Result<&'b [u8]> {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count @ 1..)) => return Ok(&buffer[..count]),
        Some(Ok(0)) => *pipe = None,
        Some(Err(error)) if !is_passing(&error) => return Err(error),
        _ => {}
    }
    Ok(&[])
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
