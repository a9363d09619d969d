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
    assert_fails(folder, &run, status, "for line 7001");
    assert!(run.out.contains(&format!("the puzzle is {PUZZLE}")), "{}", run.out);
    assert_eq!(summary_of(folder, "x")["ns_per_puzzle"], "");

    let failures = folder.read("run/failures.txt");
    assert!(failures.contains("\n# line 7001 of set\n# x "), "{failures}");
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
    let slowest = folder.read("run/slowest.txt");
    let first_of_x = slowest.lines().find(|line| line.starts_with("# x")).unwrap();
    assert!(first_of_x.ends_with("line 7001 of set: timed out"), "{slowest}");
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
        (1, "", ""),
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

#[test]
fn a_crash_in_a_later_pass_names_its_puzzle() {
    for latency_passes in [0, 3] {
        let folder = lab();
        build_library(&folder);
        let flags = format!(
            "--mode unique --latency-passes {latency_passes} --library x=lib.so:crashes_late"
        );
        let run = bench(&folder, &flags, &[]);
        assert_fails(&folder, &run, "crashed", "for an isomorph of line ");
        assert_eq!(
            answers("convert", folder.read("run/failures.txt")),
            folder.read("last-puzzle") + "\n"
        );
        assert!(rows_of(&folder, "x").iter().all(|row| row["correct"] == "true"));
    }
}

#[test]
fn a_failure_is_listed_once_with_both_answers_and_its_command_replays_it() {
    let folder = lab();
    build_library(&folder);
    let flags = "--mode unique,first --library x=lib.so:errs_once --library y=lib.so:errs_once";
    bench(&folder, "--mode unique", &[]);
    let isomorph =
        rows_of(&folder, "auto").into_iter().find(|row| row["line"] == "1").unwrap()["puzzle"]
            .clone();
    let with_bug = |mut command: Command| {
        command.env("PLANTED", &isomorph);
        finish(command, "")
    };
    assert_eq!(with_bug(folder.command(&format!("{QUICK} --force {flags}"))).status, 1);

    let (failures, solution) = (folder.read("run/failures.txt"), answers("solve", &*isomorph));
    let told = format!("its answer is NO SOLUTION, and the right one is {solution}");
    assert_eq!(
        (failures.matches(&isomorph).count(), failures.matches(&told).count()),
        (1, 2),
        "{failures}"
    );
    let page = folder.read("run/report.html");
    let section = page.split("<h2").nth(1).unwrap();
    assert!(
        section.matches(&isomorph).count() == 1 && section.contains(solution.trim()),
        "{section}"
    );

    let command = failures.lines().next().unwrap().replace("# ninefold", "\"$0\"");
    let replay = with_bug(folder.shell(&command));
    assert!(
        replay.status == 1 && replay.out.contains("1 of 1 answers are wrong"),
        "{command}: {}",
        replay.err
    );
}

#[test]
fn each_kind_of_puzzle_has_its_own_replay() {
    let small = answers("generate -n 1 --seed 1 --box 2x2", "");
    let folder = Folder::with(&[("set.txt", PUZZLE), ("small.txt", &small)]);
    let engine = ["--engine", "my solver=\"$SOLVE\" solve -q | tr 12 21 # it's wrong"];
    bench(
        &folder,
        "small.txt --mode unique",
        &[&engine[..], &["--takes", "my solver=all"]].concat(),
    );
    let failures = folder.read("run/failures.txt");
    for command in failures.lines().take(2) {
        let mut replay = folder.shell(&command[2..].replace("ninefold", "\"$0\""));
        replay.env("SOLVE", env!("CARGO_BIN_EXE_ninefold"));
        let replay = finish(replay, "");
        assert!(
            replay.status == 1 && replay.out.contains("ignores the clues"),
            "{command}: {}",
            replay.err
        );
    }
}
