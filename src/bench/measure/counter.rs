//! Counting the instructions of a process and of all that it starts.

use std::ffi::OsStr;
use std::io;
use std::process::Command;

use tempfile::TempDir;

use crate::bench::run::Counter;

impl Counter {
    /// The first that works on this machine. Many virtual machines hide the CPU's counters.
    pub fn find() -> Option<Self> {
        let works = |&counter: &Self| {
            let Ok(meter) = Meter::new(counter) else { return false };
            meter.command("true").output().is_ok() && meter.total().is_some()
        };
        [Self::Perf, Self::Callgrind].into_iter().find(works)
    }

    /// How many times longer than usual a pass may take under it.
    pub(super) fn slowdown(self) -> u32 {
        match self {
            Self::Perf => 2,
            Self::Callgrind => 100,
        }
    }
}

/// One count. The tools leave their figures in its folder.
pub(super) struct Meter {
    pub(crate) counter: Counter,
    folder: TempDir,
}

impl Meter {
    pub(crate) fn new(counter: Counter) -> io::Result<Self> {
        Ok(Self { counter, folder: tempfile::tempdir()? })
    }

    /// A command that runs `program` under the counter.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let folder = self.folder.path().display();
        let mut command;
        match self.counter {
            Counter::Perf => {
                command = Command::new("perf");
                // A CPU with two kinds of core has a line for each, and these must add up as they are.
                command.args(["stat", "-x,", "--no-scale", "-e", "instructions:u", "-o"]);
                command.args([&format!("{folder}/count"), "--"]);
            }
            Counter::Callgrind => {
                command = Command::new("valgrind");
                command.args(["--tool=callgrind", "--quiet", "--trace-children=yes", "--vgdb=no"]);
                command.arg(format!("--callgrind-out-file={folder}/count.%p"));
            }
        }
        command.arg(program);
        command
    }

    /// The instructions of the processes that have ended. `None` if none was counted.
    pub(crate) fn total(&self) -> Option<u64> {
        let files = std::fs::read_dir(self.folder.path()).ok()?;
        let texts = files.filter_map(|file| std::fs::read(file.ok()?.path()).ok());
        let total = texts.map(|text| self.counter.sum_in(&String::from_utf8_lossy(&text))).sum();
        (total > 0).then_some(total)
    }
}

impl Counter {
    /// The instructions that one file of the tool tells of.
    fn sum_in(self, text: &str) -> u64 {
        let figure = |line: &str| match self {
            Self::Perf => line
                .split_once(',')
                .filter(|(_, rest)| rest.contains("instructions"))?
                .0
                .parse::<u64>()
                .ok(),
            Self::Callgrind => line.strip_prefix("summary:")?.trim().parse().ok(),
        };
        text.lines().filter_map(figure).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_of_perf_add_up_and_a_missing_counter_gives_nothing() {
        let hybrid = "# started on Monday\n\n70,,cpu_atom/instructions/u,9,1.00,,\n1200,,cpu_core/instructions/u,724746,99.00,,\n";
        assert_eq!(Counter::Perf.sum_in(hybrid), 1270);
        assert_eq!(Counter::Perf.sum_in("<not supported>,,instructions:u,0,100.00,,\n"), 0);
    }
}
