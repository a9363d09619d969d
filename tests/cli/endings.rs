//! The manual's table of the ways in which a run can end.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;

use crate::support::*;

/// A command that writes the file `out`, and the inputs that it may be given.
#[derive(Clone, Copy, PartialEq)]
enum Job {
    Solve,
    Check,
    Generate,
}

impl Job {
    fn line(self, input: &str) -> String {
        match self {
            Self::Solve => format!("$0 solve -q {input} --csv out"),
            Self::Check => format!("$0 check -q {input} --csv - --clean out"),
            Self::Generate => {
                format!("$0 generate -q -n {} -o out", if input == "-" { 1 << 40 } else { PUZZLES })
            }
        }
    }

    /// The lines of a whole `out`, and the status of the whole run.
    fn whole(self) -> (usize, i32) {
        match self {
            Self::Solve => (1 + 2 * PUZZLES + 1, 1),
            Self::Check => (PUZZLES, 1),
            Self::Generate => (PUZZLES, 0),
        }
    }
}

/// Their answers, and the findings on their repeats, are more than a pipe holds.
const PUZZLES: usize = 3000;

#[test]
fn each_ending_leaves_what_the_manual_says() {
    let manual = include_str!("../../docs/solve.md");
    let table = manual.lines().skip_while(|line| !line.starts_with("| The run ends by")).skip(2);
    let rows: Vec<Vec<&str>> = table
        .take_while(|line| line.starts_with('|'))
        .map(|line| line.split('|').map(str::trim).collect())
        .collect();
    assert_eq!(rows.len(), 9);
    let text = answers(&format!("generate -n {PUZZLES} --seed 1"), "").repeat(2) + "oops\n";
    for row in rows {
        let [_, ending, files, status, _] = row[..] else { panic!("{row:?}") };
        for job in [Job::Solve, Job::Check, Job::Generate] {
            let folder = Folder::with(&[("in", &text), ("out", "old")]);
            let Some(found) = end(ending, job, &folder) else { continue };
            let (out, context) = (folder.read("out"), format!("{ending}: {}", job.line("in")));
            assert_eq!(found, status.parse().unwrap_or(job.whole().1), "{context}");
            match files.split([':', ',']).next().unwrap() {
                "Whole" => assert_eq!(out.lines().count(), job.whole().0, "{context}"),
                "As they were" => assert_eq!(out, "old", "{context}"),
                "The whole rows so far" => {
                    assert!(out.len() > 81 && out.ends_with('\n'), "{context}")
                }
                other => panic!("{other}"),
            }
            assert_eq!(folder.names().len() > 2, files.contains(".ninefold-"), "{context}");
        }
    }
}

/// The exit status as a shell gives it, or `None` if the job cannot end in this way.
fn end(ending: &str, job: Job, folder: &Folder) -> Option<i32> {
    let start = |prefix: &str, input: &str| {
        let running = Running::start(folder.shell(&format!("{prefix} {}", job.line(input))));
        wait_until(|| folder.names().len() > 2);
        running
    };
    let signalled = |name: &str| {
        // The tests themselves may be running with a signal ignored.
        let running = start("exec env --default-signal", "-");
        running.signal(name);
        running
    };
    let mut running = match ending {
        "Ctrl-C" => signalled("INT"),
        "SIGTERM" => signalled("TERM"),
        "SIGHUP" => signalled("HUP"),
        "`kill -9`" => signalled("KILL"),
        "SIGHUP under `nohup`" => {
            // The shell's own signals go on for as long as the command runs.
            let line = format!(
                "trap '' HUP; {} >/dev/null & while kill -HUP $! 2>/dev/null; do sleep 0.002; done; wait $!",
                job.line("in")
            );
            Running::start(folder.shell(&line))
        }
        "A full disk, a quota or `ulimit -f`" => {
            Running::start(folder.shell(&format!("ulimit -f 20; {} >/dev/null", job.line("in"))))
        }
        // It has no input, and no second output.
        _ if job == Job::Generate => return None,
        "A closed pipe, when the inputs are files" => {
            let mut running = start("exec", "in");
            running.close_output();
            running
        }
        "A closed pipe, when an input is a pipe" => {
            let mut running = start("exec", "-");
            running.send(&lines(&[PUZZLE, PUZZLE]));
            running.close_output();
            let _ = running.0.stdin.as_mut()?.write_all(lines(&[PUZZLE]).as_bytes());
            running
        }
        "A cut archive" => {
            let archive = zstd::encode_all(folder.read("in").as_bytes(), 1).unwrap();
            std::fs::write(folder.path("in"), &archive[..archive.len() - 1]).unwrap();
            Running::start(folder.shell(&format!("{} >/dev/null", job.line("in"))))
        }
        other => panic!("no test ends a run by {other}"),
    };
    let code = running.end().0;
    code.or(running.0.wait().unwrap().signal().map(|signal| 128 + signal))
}
