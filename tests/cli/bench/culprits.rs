//! The puzzle that a contestant fails on is named, and its other answers are kept.

use super::*;

/// 10,000 easy puzzles, of which [`PUZZLE`] is on line 7,001.
fn haystack() -> Folder {
    let easy: Vec<&str> = include_str!("../../../datasets/easy.txt").lines().skip(1).collect();
    let all = [&easy[..], &easy[..2000], &[PUZZLE], &easy[2001..]].concat();
    Folder::with(&[("set.txt", &lines(&all))])
}

#[track_caller]
fn assert_named(folder: &Folder, flags: &str, more: &[&str], status: &str, detail: &str) {
    let mut command =
        folder.command(&format!("{QUICK} --force --no-isomorphs --mode unique {flags}"));
    command.args(more).env("PLANTED", PUZZLE).env("SOLVE", env!("CARGO_BIN_EXE_ninefold"));
    let run = finish(command, "");
    assert_fails(folder, &run, status, &format!("{PUZZLE} (line 7001)"));
    assert_eq!(summary_of(folder, "x")["ns_per_puzzle"], "");

    let failures = folder.read("run/failures.txt");
    assert!(
        failures.starts_with(&format!("# x, mode unique, line 7001 of set: {status}")),
        "{failures}"
    );
    assert!(failures.contains(detail), "{failures}");
    assert_eq!(answers("convert", failures), lines(&[PUZZLE]));
    assert_eq!(rows_of(folder, "x").iter().filter(|row| row["correct"] == "true").count(), 9999);
}

#[test]
fn a_library_that_fails_on_one_puzzle_in_ten_thousand_gets_it_named() {
    let folder = haystack();
    build_library(&folder);
    assert_named(&folder, "--library x=lib.so:crashes_once", &[], "crashed", "SIGILL");
    assert_named(&folder, "--library x=lib.so:errs_once", &[], "wrong", "it found no solution");
    assert_named(
        &folder,
        "--library x=lib.so:hangs_once --puzzle-timeout 1s",
        &[],
        "timeout",
        "over 1s",
    );
    assert!(
        summary_of(&folder, "x")["worst_ns"].is_empty()
            && !summary_of(&folder, "x")["p99_ns"].is_empty()
    );
}

#[test]
fn so_does_a_program_that_buffers_its_answers() {
    let engine =
        r#"x=if grep -qxF "$PLANTED" {in}; then kill -ABRT $$; fi; "$SOLVE" solve -q -j 1 {in}"#;
    assert_named(&haystack(), "", &["--engine", engine], "crashed", "SIGABRT");
}

#[test]
fn one_slow_puzzle_does_not_take_the_other_rows_with_it() {
    // No one can count the solutions of the empty grid.
    let folder = Folder::with(&[("set.txt", &lines(&[SOLUTION, EMPTY, CLASH]))]);
    let run = bench(
        &folder,
        "-s backtrack --mode count --no-isomorphs --puzzle-timeout 300ms --timeout 1s",
        &[],
    );
    let summary = summary_of(&folder, "backtrack");
    assert_eq!(
        (run.status, &*summary["rank"], &*summary["ns_per_puzzle"]),
        (1, "1", ""),
        "{}",
        run.out
    );
    let rows = rows_of(&folder, "backtrack");
    let cells =
        rows.iter().map(|row| (&*row["status"], &*row["correct"], row["time_ns"].is_empty()));
    assert!(
        cells.eq([("unique", "true", false), ("timeout", "", true), ("none", "true", false)]),
        "{rows:?}"
    );
    assert_eq!(folder.run("report run").out, run.out);
}

#[test]
fn the_first_puzzle_of_a_pass_does_not_pay_for_a_cold_start() {
    let folder = lab();
    build_library(&folder);
    assert_eq!(
        bench(&folder, "-s none --latency-passes 3 --library x=lib.so:starts_cold", &[]).status,
        0
    );
    // Each latency pass starts with a sleep of 50 ms, and these puzzles take microseconds.
    assert!(
        rows_of(&folder, "x").iter().all(|row| row["time_ns"].parse::<u64>().unwrap() < 50_000_000)
    );
    let slowest = folder.read("run/slowest.txt");
    assert!(slowest.starts_with("# x, mode unique, an isomorph of line "), "{slowest}");
    assert_eq!(answers("convert", slowest).lines().count(), 2 * 5);
}
