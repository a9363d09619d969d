//! `bench`, `report` and `diff`, with honest and faulty contestants.

mod culprits;
mod gates;
mod kinds;
mod outsiders;
mod probes;
mod stored;

use std::process::Command;

use crate::support::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const QUICK: &str = "bench set.txt --out run --rounds 2 --latency-passes 1 -j 1";

fn lab() -> Folder {
    Folder::with(&[("set.txt", &lines(&[PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH, SOLUTION]))])
}

/// Runs `bench` with `flags`, and with arguments that hold spaces. `$SOLVE` is our own solver.
fn bench(folder: &Folder, flags: &str, more: &[&str]) -> Run {
    let mut command = folder.command(&format!("{QUICK} {flags}"));
    command.args(more).env("SOLVE", env!("CARGO_BIN_EXE_ninefold"));
    finish(command, "")
}

fn summary_of(folder: &Folder, contestant: &str) -> Row {
    table(&folder.read("run/summary.csv"))
        .into_iter()
        .find(|row| row["contestant"] == contestant)
        .unwrap()
}

/// Checks that `x` failed as expected, and that the run went on without it.
#[track_caller]
fn assert_fails(folder: &Folder, run: &Run, status: &str, detail: &str) {
    let (ours, theirs) = (summary_of(folder, "auto"), summary_of(folder, "x"));
    let has_rank = status == "timeout" && !theirs["note"].contains("PROBE");
    assert_eq!((run.status, &*ours["status"], &*ours["rank"]), (1, "ok", "1"), "{}", run.err);
    assert_eq!(
        (&*theirs["status"], &*theirs["rank"]),
        (status, if has_rank { "2" } else { "" }),
        "{}",
        run.out
    );
    assert!(
        run.out.contains(detail) && folder.read("run/samples.csv").contains(detail),
        "{}",
        run.out
    );
}

/// Makes `lib.so`.
fn build_library(folder: &Folder) {
    let source = format!("{ROOT}/tests/cases/faulty-library.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-O1", "-shared", "-fPIC", &source, "-o"]).arg(folder.path("lib.so"));
    assert!(compiler.status().unwrap().success());
}

fn rows_of(folder: &Folder, contestant: &str) -> Vec<Row> {
    let mut rows = table(&folder.read("run/puzzles.csv"));
    rows.retain(|row| row["contestant"] == contestant);
    rows
}

fn is_running(folder: &Folder, pid_file: &str) -> bool {
    // A zombie has ended; it is only waiting for an init process to collect it.
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", folder.read(pid_file).trim()));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn a_run_is_stored_and_its_reports_can_be_made_again() {
    let folder = lab();
    let run = bench(&folder, "-s all -j 2", &[]);
    assert_eq!(run.status, 0, "{}", run.err);
    let strategies = ninefold::strategies().count();
    assert_eq!(table(&folder.read("run/puzzles.csv")).len(), 5 * 2 * strategies);
    assert_eq!(table(&folder.read("run/samples.csv")).len(), (1 + 1 + 1 + 2 * 2) * 2 * strategies);
    assert_eq!(table(&folder.read("run/summary.csv")).len(), 2 * 2 * strategies);

    let reports = || [folder.read("run/summary.csv"), folder.read("run/report.html")];
    let before = reports();
    ["run/summary.csv", "run/report.html", "set.txt"]
        .iter()
        .for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    assert_eq!(folder.run("report run").out, run.out);
    assert!(reports() == before);
    assert!(folder.run("report run --markdown").out.contains("| rank | contestant | set |"));
}

#[test]
fn every_contestant_gets_the_same_isomorphs_of_a_seed() {
    let puzzles = |flags: &str| {
        let folder = lab();
        bench(&folder, &format!("-s lanes,dlx --mode unique {flags}"), &[]);
        let puzzles: Vec<String> = table(&folder.read("run/puzzles.csv"))
            .iter()
            .map(|row| row["puzzle"].clone())
            .collect();
        let (lanes, dlx) = puzzles.split_at(puzzles.len() / 2);
        assert_eq!(lanes, dlx);
        lanes.to_vec()
    };
    assert_eq!(puzzles("--no-isomorphs"), [PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH, SOLUTION]);
    assert_eq!(puzzles("--seed 5"), puzzles("--seed 5"));
    assert!(puzzles("--seed 5") != puzzles("--seed 6") && !puzzles("").contains(&PUZZLE.into()));
    assert_eq!(puzzles("--puzzles 12").len(), 12);
}

#[test]
fn an_existing_run_is_only_replaced_on_request() {
    let folder = lab();
    bench(&folder, "", &[]);
    let before = folder.read("run/samples.csv");
    let refused = bench(&folder, "-s dlx", &[]);
    assert!(
        refused.status == 2
            && refused.err.contains("--force")
            && folder.read("run/samples.csv") == before
    );
    assert_eq!(bench(&folder, "-s dlx --force", &[]).status, 0);
    assert!(folder.read("run/samples.csv").contains("dlx"));
}

#[test]
#[ignore = "needs python3 on the path; .ci/run runs it"]
fn an_engine_gets_latency_only_if_it_flushes_and_runs_in_its_own_mode() {
    let folder = lab();
    let python = format!("python=python3 '{ROOT}/examples/engine.py'");
    let engines = [
        "--engine",
        "batch=\"$SOLVE\" solve",
        "--engine",
        "any=\"$SOLVE\" solve --mode first",
        "--engine",
        &python,
    ];
    let run = bench(&folder, "-j 2 --engine-first any --engine-flushes python", &engines);
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    for (name, mode, has_latency) in
        [("batch", "unique", false), ("any", "first", false), ("python", "unique", true)]
    {
        let row = summary_of(&folder, name);
        assert_eq!(
            (&*row["mode"], !row["median_ns"].is_empty(), row["startup_ns"].is_empty()),
            (mode, has_latency, false),
            "{name}"
        );
    }
}

#[test]
fn a_faulty_engine_is_a_row_and_the_run_goes_on() {
    for (command, status, detail) in [
        (
            "\"$SOLVE\" solve | sed 's/^[1-9]*$/NO SOLUTION/'",
            "wrong",
            "it found no solution, but there is one",
        ),
        ("\"$SOLVE\" solve --mode first", "wrong", "it claimed that the solution is unique"),
        ("\"$SOLVE\" solve | tr 12 21", "wrong", "its solution ignores the clues"),
        ("\"$SOLVE\" solve | tr 1 2", "wrong", "its solution breaks the rules"),
        ("sed s/.*/42/", "wrong", "is neither a solution nor a verdict"),
        ("\"$SOLVE\" solve; echo done", "wrong", "it wrote 6 lines for 5 puzzles"),
        ("yes", "wrong", "far more than one answer"),
        ("cat /dev/zero", "wrong", "far more than one answer"),
        (
            "\"$SOLVE\" solve -q | head -n 3",
            "crashed",
            "after 3 of 5 answers, it ended with exit status: 0",
        ),
        ("echo oh no >&2; kill -SEGV $$", "crashed", "SIGSEGV"),
        ("exit 3", "crashed", "exit status: 3"),
        // Right when checked, and wrong when timed.
        (
            "echo >> calls; if [ $(wc -l < calls) -gt 2 ]; then sed 's/.*/NO SOLUTION/'; else \"$SOLVE\" solve; fi",
            "wrong",
            "it found no solution",
        ),
    ] {
        let folder = lab();
        assert_fails(
            &folder,
            &bench(&folder, "--mode unique --no-probe x", &["--engine", &format!("x={command}")]),
            status,
            detail,
        );
    }
}

#[test]
fn an_engine_that_hangs_or_forks_leaves_no_process_behind() {
    for (ending, status) in [("wait", "timeout"), ("yes >&2", "timeout"), ("exit 3", "crashed")] {
        let folder = lab();
        let run = bench(
            &folder,
            "--mode unique --timeout 1s",
            &["--engine", &format!("x=sleep 600 & echo $! > pid; {ending}")],
        );
        assert_fails(&folder, &run, status, status);
        wait_until(|| !is_running(&folder, "pid"));
    }
}

#[test]
fn an_interrupt_ends_the_engine_too() {
    let folder = lab();
    let mut command = folder.interruptible(QUICK);
    command.args(["--engine", "x=sleep 600 & echo $! > new; mv new pid; wait"]);
    let mut running = Running::start(command);
    wait_until(|| folder.path("pid").exists());
    running.signal("INT");
    assert_eq!(running.end().0, Some(130));
    wait_until(|| !is_running(&folder, "pid"));
}

#[test]
fn a_library_is_checked_and_its_crash_is_only_a_row() {
    let folder = lab();
    build_library(&folder);
    let run = bench(&folder, "-j 2 --library x=lib.so:solve --library y=lib.so:chatters", &[]);
    assert_eq!(run.status, 0, "{}", run.out);
    assert!(
        ["median_ns", "mean_guesses", "ns_per_puzzle"]
            .iter()
            .all(|&column| !summary_of(&folder, "x")[column].is_empty())
    );
    for (symbol, status, detail) in [
        ("crashes", "crashed", "SIGSEGV"),
        ("hangs", "timeout", "a pass took over 1s"),
        ("spoils", "wrong", "its solution breaks the rules"),
        ("always_unique", "wrong", "it claimed that the solution is unique"),
    ] {
        let run = bench(
            &folder,
            &format!("--force --mode unique --timeout 1s --library x=lib.so:{symbol}"),
            &[],
        );
        assert_fails(&folder, &run, status, detail);
    }
}

#[test]
fn a_slow_strategy_times_out() {
    let stalls_backtrack =
        "...4...5..5...7....71.............9....5.417............5...6...17...94..........";
    let folder = Folder::with(&[("set.txt", stalls_backtrack)]);
    assert_eq!(
        bench(&folder, "-s backtrack --mode unique --puzzles 5000 --timeout 100ms", &[]).status,
        1
    );
    assert_eq!(summary_of(&folder, "backtrack")["status"], "timeout");
}

#[test]
fn names_stay_text() {
    let folder = Folder::with(&[("set.txt", PUZZLE), ("<b>x.txt", PUZZLE), ("=1+1.txt", PUZZLE)]);
    let run = bench(
        &folder,
        "<b>x.txt =1+1.txt --engine-flushes <i>y --markdown",
        &["--engine", "<i>y=\"$SOLVE\" solve # <u>"],
    );
    assert_eq!(run.status, 0, "{}", run.err);
    let page = folder.read("run/report.html");
    assert!(
        page.contains("&lt;b&gt;x")
            && page.contains("&lt;i&gt;y")
            && !["<b>", "<i>", "<u>"].iter().any(|tag| page.contains(tag))
    );
    assert!(run.out.contains("\\<b\\>x") && !run.out.contains("<i>"));
    for name in ["puzzles", "samples", "summary"] {
        assert!(
            table(&folder.read(&format!("run/{name}.csv")))
                .iter()
                .any(|row| row["corpus"] == "'=1+1")
        );
    }
    assert_eq!(folder.run("report run --markdown").out, run.out);
}

#[test]
fn wrong_usage_is_exit_2_before_anything_runs() {
    for (flags, cause) in [
        ("-s magic", "there is no strategy"),
        ("-s dlx,dlx", "two contestants are named"),
        ("--engine cat", "expected a name"),
        ("--engine-first x", "no --engine is named"),
        ("--engine x=cat --mode first", "--mode leaves out"),
        ("--library x=lib.so", "lacks its :SYMBOL"),
        ("--library x=lib.so:solve", "cannot read the library"),
        ("--scatter auto,dlx", "no contestant is named"),
        ("set.txt", "given twice"),
        ("-s none", "there is no contestant"),
        ("--fail-above 5%", "needs a --baseline"),
        ("--baseline auto --fail-above 5%", "a contestant beside the baseline"),
        ("--baseline dlx", "no contestant is named"),
        ("--library-first auto", "no --library is named"),
        ("--library x=lib.so:solve:99999999999", "32 bits"),
        ("--engine x=cat --engine-file x=gone", "is no file"),
        ("--limit 5", "needs --mode count"),
        ("--counts-only auto", "no --engine or --library is named"),
        ("--engine x=cat --counts-only x", "--engine-count"),
        ("--engine x={in} --engine-flushes x", "works on files"),
        ("--engine x=cat --engine-blank x=5", "other than 1 to 9"),
    ] {
        let folder = lab();
        let run = bench(&folder, flags, &[]);
        assert!(run.status == 2 && run.err.contains(cause), "{flags}: {}", run.err);
        assert_eq!(folder.names(), ["set.txt"]);
    }
}
