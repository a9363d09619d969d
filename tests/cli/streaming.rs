//! Runs whose input stays open or whose output closes.

use std::io::{BufRead, BufReader, Read};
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
    running.interrupt();
    assert_eq!(running.end().0, Some(130));
    assert_eq!((folder.names(), folder.read("out")), (vec!["out".into()], "old".into()));
}
