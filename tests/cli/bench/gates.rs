//! What `diff` and `--fail-above` say about real contestants, where no timing decides it.

use super::*;

#[test]
fn a_contestant_that_fails_in_both_runs_fails_diff_without_a_flag() {
    let folder = lab();
    for name in ["old", "new"] {
        let run = bench(&folder, &format!("-s none --out {name}"), &["--engine", "x=exit 3"]);
        assert_eq!(
            (run.status, &*table(&folder.read(&format!("{name}/summary.csv")))[0]["rank"]),
            (1, "")
        );
    }
    for flags in ["", "--fail-above 5%"] {
        let run = folder.run(&format!("diff old new {flags}"));
        assert!(
            run.status == 1
                && run.err.contains("1 regression")
                && run.out.contains("exit status: 3")
        );
    }
}

#[test]
fn runs_of_other_rules_are_not_compared() {
    let folder =
        Folder::with(&[("set.txt", &answers("generate -n 3 --seed 1 --diagonal --clues 40", ""))]);
    bench(&folder, "--no-isomorphs --out old", &[]);
    bench(&folder, "--no-isomorphs --diagonal", &[]);
    let run = folder.run("diff old run");
    assert!(
        run.out.contains("other rules") && !run.out.contains('%') && run.status == 0,
        "{}",
        run.out
    );
    assert_eq!(folder.run("diff old run --fail-above 1e30%").status, 1);
}

#[test]
fn the_same_program_is_neither_faster_nor_slower_unless_a_file_of_it_changes() {
    let folder = lab();
    std::fs::write(
        folder.path("x.sh"),
        r#". ./pause.sh; while read -r p; do sleep $PAUSE; echo $p; done | "$SOLVE" solve -q"#,
    )
    .unwrap();
    let measure = |name: &str, pause: &str, flags: &str| {
        std::fs::write(folder.path("pause.sh"), format!("PAUSE={pause}")).unwrap();
        bench(&folder, &format!("--mode unique --out {name} {flags}"), &["--engine", "x=sh x.sh"]);
    };
    measure("a", "0", "");
    measure("b", "0.02", "");
    let run = folder.run("diff a b --fail-above 5%");
    assert!(run.status == 0 && run.out.matches("the same program").count() == 2, "{}", run.out);
    measure("c", "0", "--engine-file x=pause.sh");
    measure("d", "0.02", "--engine-file x=pause.sh");
    assert_eq!(folder.run("diff c d").out.matches("the same program").count(), 1);
}

#[test]
fn an_undecided_gate_adds_rounds_for_as_long_as_it_may_and_then_says_so() {
    let folder = lab();
    // The new engine is by turns far slower and far faster than the old, so no number of rounds is enough.
    let engine = |name: &str, phase: u32| {
        format!(
            "{name}=echo >> {name}; n=$(wc -l < {name}); [ $((n % 4)) != {phase} ] || sleep 0.1; \"$SOLVE\" solve -q"
        )
    };
    let engines = ["--engine", &engine("old", 1), "--engine", &engine("new", 3)];
    let rounds_within = |time: &str| {
        ["old", "new"].iter().for_each(|name| std::fs::write(folder.path(name), "").unwrap());
        let flags = format!(
            "--force -s none --mode unique --baseline old --fail-above 5% --decide-within {time}"
        );
        let run = bench(&folder, &flags, &engines);
        assert!(run.status == 0 && run.out.contains("UNDECIDED"), "{}", run.out);
        assert!(
            run.err.contains("UNDECIDED: 1 of 1 comparison") && !run.err.contains("0 regressions")
        );
        assert_eq!(folder.run("report run").status, 0);
        table(&folder.read("run/samples.csv"))
            .iter()
            .filter(|row| row["phase"] == "throughput")
            .count()
            / 2
    };
    assert_eq!(rounds_within("0s"), 2);
    assert!(rounds_within("1s") > 2);
}

#[test]
#[ignore = "needs valgrind on the path; .ci/run runs it"]
fn a_little_more_work_fails_the_gate_on_instructions() {
    // With fewer puzzles, the program's one look at the opening of its input would weigh too much.
    let folder = Folder::with(&[("set.txt", &lines(&[PUZZLE; 200]))]);
    build_library(&folder);
    let count = |name: &str, symbol: &str, more: &[&str]| {
        let flags = format!(
            "--no-isomorphs --instructions --mode unique --out {name} --library x=lib.so:{symbol}"
        );
        let run = bench(&folder, &flags, more);
        assert!(
            run.status == 0 && run.out.contains("Instructions per puzzle"),
            "{}{}",
            run.out,
            run.err
        );
    };
    let others = ["-s", "dlx", "--engine", "y=\"$SOLVE\" solve -q -j 1 -s dlx"];
    count("old", "solve", &others);
    count("same", "solve", &others);
    count("more", "works_more", &others);
    assert_eq!(folder.run("diff old same --fail-on-instructions 2%").status, 0);
    let run = folder.run("diff old more --fail-on-instructions 2%");
    assert!(run.status == 1 && run.out.matches("REGRESSION").count() == 1, "{}", run.out);

    let count_of = |run: &str, name: &str| {
        let rows = table(&folder.read(&format!("{run}/summary.csv")));
        let row = rows.iter().find(|row| row["contestant"] == name).unwrap();
        row["instructions"].parse::<f64>().unwrap()
    };
    let growth = count_of("more", "x") / count_of("old", "x");
    assert!((1.045..1.055).contains(&growth), "{growth}");
    // Start-up is taken off, so the same search counts about the same in a program as in a strategy.
    let ratio = count_of("old", "y") / count_of("old", "dlx");
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn the_counters_of_the_cpu_go_first_and_without_any_the_run_stops() {
    // It runs the program, and says that every second run took 5,000 instructions more.
    const PERF: &str = r#"#!/bin/sh
while [ "$1" != -o ]; do shift; done
out=$2; shift 3; "$@"; echo >> "$CALLS"
echo "$((1000 + $(wc -l < "$CALLS") % 2 * 5000)),,instructions:u,1,100.00,," > "$out""#;

    let folder = lab();
    std::fs::write(folder.path("perf"), PERF).unwrap();
    let with_path = |path: &str| {
        let line = format!(
            "chmod +x perf; CALLS=$PWD/calls PATH={path} \"$0\" {QUICK} --mode unique --instructions"
        );
        finish(folder.shell(&line), "")
    };
    let without = with_path("/nowhere");
    assert!(without.status == 2 && without.err.contains("valgrind"), "{}", without.err);
    assert!(with_path("$PWD:$PATH").out.contains("counted by perf"));
    assert_eq!(summary_of(&folder, "auto")["instructions"], "1000.0");
    stored::stored_run(&folder, "uncounted", "", |text| text);
    assert_eq!(folder.run("diff uncounted run --fail-on-instructions 2%").status, 2);
}
