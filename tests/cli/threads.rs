//! What a puzzle pays for, and what a thread costs.

use std::io::Read;
use std::time::Duration;

use crate::support::*;

/// It has some hundred thousand solutions: enough to be shared among threads, and soon counted.
fn short_count() -> String {
    format!("{}{}", &PUZZLE[..66], &EMPTY[66..])
}

#[test]
fn a_count_is_not_charged_for_waiting_behind_an_endless_one() {
    let count = answers("solve --mode count", short_count());
    let nodes: u64 =
        table(&answers("solve --mode count --csv -", short_count()))[0]["nodes"].parse().unwrap();
    assert!(nodes > 100_000, "{nodes} nodes are counted before any thread is asked");
    for threads in [1, 2] {
        let run = run(
            &format!("solve --mode count --timeout 2s -j {threads}"),
            lines(&[EMPTY, &short_count()]),
        );
        assert_eq!(run.out, format!("LIMIT REACHED\n{count}"), "{threads}");
    }
}

#[test]
fn puzzles_that_share_the_lanes_each_get_their_whole_timeout() {
    let timeout = Duration::from_millis(30);
    let run = run("solve --mode count --timeout 30ms -j 1 --csv -", lines(&[EMPTY; 8]));
    let rows = table(&run.out);
    assert!(rows.len() == 8 && rows.iter().all(|row| row["status"] == "limit"));
    let total: u64 = rows.iter().map(|row| row["time_ns"].parse::<u64>().unwrap()).sum();
    assert!(Duration::from_nanos(total) >= 8 * timeout, "{total}");
}

#[test]
fn a_search_is_not_charged_while_its_reader_is_slow() {
    for strategy in ["auto", "dlx"] {
        let args = format!("solve -s {strategy} --mode all --limit 30000 --timeout 2s -q");
        let mut running = Running::start(ninefold(&args));
        running.send(&lines(&[EMPTY]));
        drop(running.0.stdin.take());
        let (mut stdout, mut out) = (running.0.stdout.take().unwrap(), String::new());
        stdout.read_exact(&mut [0; 82]).unwrap();
        std::thread::sleep(Duration::from_millis(2100));
        stdout.read_to_string(&mut out).unwrap();
        assert_eq!((running.end().0, out.lines().count()), (Some(0), 30_000), "{strategy}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn one_puzzle_starts_few_of_a_thousand_threads() {
    let cores = std::thread::available_parallelism().unwrap().get();
    for mode in ["unique", "count"] {
        let mut running = Running::start(ninefold(&format!("solve -j 1000 --mode {mode}")));
        running.send(&lines(&[PUZZLE]));
        running.0.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
        let threads = std::fs::read_dir(format!("/proc/{}/task", running.0.id())).unwrap().count();
        assert!(threads <= cores + 4, "{threads}");
    }
}
