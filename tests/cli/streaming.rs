//! Runs whose input stays open or whose output closes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::support::*;

/// A running command, which is killed if the test fails.
struct Running(Child);

impl Running {
    fn start(mut command: Command) -> Self {
        Self(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    fn send(&mut self, text: &str) {
        self.0.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Its exit status and standard error, with standard input still open.
    fn end(&mut self) -> (Option<i32>, String) {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        let mut err = String::new();
        self.0.stderr.take().unwrap().read_to_string(&mut err).unwrap();
        (self.0.wait().unwrap().code(), err)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn each_puzzle_is_answered_while_standard_input_stays_open() {
    for threads in [1, 4] {
        let mut running = Running::start(ninefold(&format!("solve --format line -j {threads}")));
        let (sender, received) = mpsc::channel();
        let stdout = BufReader::new(running.0.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        let exchanges = [
            (lines(&[PUZZLE]), SOLUTION),
            (rows(PUZZLE), SOLUTION),
            ("what?\n".into(), "INVALID"),
            (rows(CLASH), "NO SOLUTION"),
        ];
        for (question, answer) in exchanges {
            running.send(&question);
            assert_eq!(received.recv_timeout(PATIENCE).unwrap(), answer);
        }
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let folder = Folder::with(&[]);
    let mut running = Running::start(folder.command("solve --mode all -j 2 --csv rows.csv"));
    running.send(&lines(&[EMPTY]));
    running.0.stdout.take().unwrap().read_exact(&mut [0; 82]).unwrap();
    assert_eq!(running.end(), (Some(0), String::new()));
    assert_eq!(folder.names(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_older_output_and_no_temporary_file() {
    let folder = Folder::with(&[("out", "old")]);
    let mut running = Running::start(folder.command("solve --mode count -o out"));
    running.send(&lines(&[EMPTY]));
    wait_until(|| folder.names().len() == 2);
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", running.0.id()))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(running.end().0, Some(130));
    assert_eq!((folder.names(), folder.read("out")), (vec!["out".into()], "old".into()));
}
