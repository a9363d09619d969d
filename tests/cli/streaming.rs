//! Runs whose input stays open or whose output closes.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;

use crate::support::*;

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
fn a_closed_pipe_ends_an_endless_run_quietly_if_nothing_else_is_written() {
    let folder = Folder::with(&[("in", EMPTY)]);
    for args in ["solve --mode all -j 2", "solve --mode all in", "generate -n 1000000000"] {
        let mut running = Running::start(folder.command(args));
        let _ = running.0.stdin.as_mut().unwrap().write_all(lines(&[EMPTY]).as_bytes());
        running.close_output();
        assert_eq!(running.end(), (Some(0), String::new()), "{args}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_whole_rows_of_an_input_that_may_never_end() {
    for (args, kept) in [("solve --csv out", "csv"), ("check --clean - --json out", "json")] {
        let folder = Folder::with(&[("out", "old")]);
        let mut running = Running::start(folder.command(args));
        running.send(&lines(&[PUZZLE, CLASH]));
        running.close_output();
        running.send(&lines(&[SOLUTION]));
        let (status, err) = running.end();
        assert!(status == Some(2) && err.contains("the rows so far are kept in out"), "{err}");
        if kept == "csv" {
            let rows = table(&folder.read("out"));
            assert!(rows.iter().map(|row| &row["status"]).eq(["unique", "conflict", "unique"]));
        } else {
            let findings: Vec<serde_json::Value> =
                serde_json::from_str(&folder.read("out")).unwrap();
            assert_eq!(findings.len(), 1);
        }
    }
}

#[test]
fn a_pipe_that_is_closed_from_the_start_changes_no_status_and_no_file() {
    let folder = Folder::with(&[("in", &lines(&[PUZZLE, "oops"]))]);
    for args in ["check in", "bench in -s lanes -j 1 --rounds 1 --mode unique --out run"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = folder.command(args).stdout(writer).output().unwrap();
        assert_eq!(ended.status.code(), Some(1), "{args}");
    }
    assert!(folder.read("run/report.html").contains("lanes"));
}
