//! A contestant must start, and must do the work that it is timed for.

use super::*;

fn proper_puzzles() -> Folder {
    Folder::with(&[("set.txt", &answers("generate -n 5 --seed 1 --clues 40", ""))])
}

fn rank_in(folder: &Folder, mode: &str) -> String {
    let rows = table(&folder.read("run/summary.csv"));
    rows.into_iter().find(|row| row["contestant"] == "x" && row["mode"] == mode).unwrap()["rank"]
        .clone()
}

#[test]
fn a_library_that_stops_at_its_first_solution_is_ranked_only_in_that_mode() {
    let folder = proper_puzzles();
    build_library(&folder);
    let run = bench(&folder, "--library x=lib.so:stops_at_first", &[]);
    assert_fails(&folder, &run, "wrong", "give --library-first x");
    assert!(rank_in(&folder, "unique").is_empty() && !rank_in(&folder, "first").is_empty());
    assert!(folder.read("run/failures.txt").contains("the right one is MULTIPLE SOLUTIONS"));
    assert_eq!(folder.run("report run").out, run.out);

    assert_eq!(
        bench(&folder, "--force --library x=lib.so:stops_at_first --library-first x", &[]).status,
        0
    );
    let spared = bench(&folder, "--force --library x=lib.so:stops_at_first --no-probe x", &[]);
    assert!(spared.status == 0 && summary_of(&folder, "x")["note"].starts_with("not probed"));
}

#[test]
fn a_program_is_probed_in_the_shape_of_its_corpus() {
    for rules in ["", "--box 2x3", "--diagonal", "--box 4x4"] {
        let clues = if rules.contains("4x4") { "--clues 160" } else { "" };
        let puzzles = answers(&format!("generate -n 3 --seed 1 {rules} {clues}"), "");
        let folder = Folder::with(&[("set.txt", &puzzles)]);
        let with = |filter: &str| {
            let engine = format!("x=\"$SOLVE\" solve -q {rules} {filter}");
            bench(
                &folder,
                &format!("--force --mode unique --takes x=all {rules}"),
                &["--engine", &engine],
            )
        };
        let honest = with("");
        assert_eq!(honest.status, 0, "{rules}: {}", honest.out);
        assert_fails(&folder, &with("--mode first"), "wrong", "give --engine-first x");
        assert_fails(
            &folder,
            &with("| sed 's/^NO SOLUTION/MULTIPLE SOLUTIONS/'"),
            "wrong",
            "but there is none",
        );
    }
}

#[test]
fn a_cheat_is_no_faster_version() {
    let folder = proper_puzzles();
    let [honest, cheat] = ["\"$SOLVE\" solve -q", "\"$SOLVE\" solve -q --mode first"];
    bench(&folder, "--mode unique --out old", &["--engine", &format!("x={honest}")]);
    bench(&folder, "--mode unique", &["--engine", &format!("x={cheat}")]);
    let diff = folder.run("diff old run");
    assert!(
        diff.status == 1 && !diff.out.lines().any(|it| it.contains(" x ") && it.contains("faster"))
    );
}

#[test]
fn the_puzzles_of_each_corpus_are_counted_by_their_solutions() {
    let run = bench(&lab(), "", &[]);
    let words: Vec<&str> =
        run.out.lines().skip(1).take(2).flat_map(str::split_whitespace).collect();
    assert_eq!(words.join(" "), "corpus measured unique multiple impossible set 5 2 1 2");
}

#[test]
fn a_contestant_that_cannot_start_replaces_nothing() {
    let folder = lab();
    build_library(&folder);
    bench(&folder, "", &[]);
    let stored = folder.read("run/samples.csv");
    for (flag, contestant, cause) in [
        ("--engine", "x=./no-such-solver", "not found"),
        ("--engine", "x=no-such-solver 2>/dev/null", "127"),
        ("--engine", "x=no-such-solver | cat", "not found"),
        ("--engine", "x=sh no-such-script", "no-such-script"),
        ("--library", "x=lib.so:missing", "undefined symbol"),
        ("--library", "x=set.txt:solve", "set.txt"),
    ] {
        let run = bench(&folder, "--force", &[flag, contestant]);
        assert!(run.status == 2 && run.out.is_empty(), "{contestant}: {}", run.out);
        assert!(run.err.contains("\"x\" cannot start") && run.err.contains(cause), "{}", run.err);
        assert_eq!(folder.read("run/samples.csv"), stored);
    }
}
