//! Other people's solvers as they come, the baseline, and the file of `--config`.

use super::*;

fn meta(folder: &Folder) -> serde_json::Value {
    serde_json::from_str(&folder.read("run/meta.json")).unwrap()
}

#[test]
#[ignore = "needs qqwing on the path; .ci/run runs it"]
fn qqwing_is_ranked_with_flags_alone() {
    // It counts no solution for a full grid, so there is none here.
    let folder = Folder::with(&[("set.txt", &lines(&[PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH]))]);
    let flags = "--mode unique,count --engine-header qq --engine-count qq=2";
    let more = [
        "--engine",
        "qq=qqwing --solve --count-solutions --csv",
        "--engine-none",
        "qq=not possible",
    ];
    let run = bench(&folder, flags, &more);
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    assert!(!summary_of(&folder, "qq")["rank"].is_empty() && rows_of(&folder, "qq").len() == 8);
}

#[test]
fn a_program_may_use_files_other_words_and_another_blank() {
    let script = r#"echo starting; ! grep -qF . "$1" || exit 1
        "$SOLVE" solve -q "$1" | sed 's/NO SOLUTION/unsat/; s/MULTIPLE.*/ambiguous!/' | paste -d, "$1" - > "$2""#;
    let folder = lab();
    std::fs::write(folder.path("solver.sh"), script).unwrap();
    let flags = "--force --mode unique -j 1,2 --engine-blank x=0 --engine-none x=unsat";
    let engine = ["--engine", "x=sh solver.sh {in} {out}"];

    // The puzzle before the comma must not pass for its answer.
    let run = bench(&folder, flags, &engine);
    assert!(run.status == 1 && run.out.contains(r#",ambiguous!" is neither"#), "{}", run.out);
    let run = bench(&folder, &format!("{flags} --engine-multiple x=ambiguous"), &engine);
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);

    let before = meta(&folder);
    assert!(before["command_line"].as_array().unwrap().contains(&engine[1].into()));
    std::fs::write(folder.path("solver.sh"), "true").unwrap();
    assert_fails(&folder, &bench(&folder, flags, &engine), "crashed", "wrote no file {out}");
    let [before, after] = [before, meta(&folder)].map(|it| it["contestants"][1]["sha256"].clone());
    assert!(before.is_string() && after.is_string() && before != after);
}

#[test]
fn a_library_gets_its_config() {
    let folder = lab();
    build_library(&folder);
    let status = |library: &str| {
        bench(&folder, &format!("--force --library x=lib.so:{library}"), &[]).status
    };
    assert_eq!(["needs_config_7", "needs_config_7:7"].map(status), [1, 0]);
    assert_eq!(meta(&folder)["contestants"][1]["source"], "lib.so:needs_config_7:7");
}

#[test]
fn a_program_may_report_its_nodes_and_says_why_it_was_not_clocked() {
    let folder = lab();
    let engine = ["--engine", "x=\"$SOLVE\" solve -q | sed 's/$/ 12/'"];
    let run = bench(&folder, "--mode unique --engine-nodes x=2", &engine);
    assert!(
        run.status == 0 && rows_of(&folder, "x").iter().all(|row| row["nodes"] == "12"),
        "{}",
        run.out
    );
    assert!(run.out.contains("not clocked: only an engine that answers each line at once"));
    assert!(folder.read("run/report.html").contains("--engine-flushes"));
    let run = bench(&folder, "--force --mode unique --engine-nodes x=3", &engine);
    assert!(run.status == 1 && run.out.contains("has no nodes in field 3"), "{}", run.out);
}

#[test]
fn a_hunt_finds_the_slowest_puzzles_of_a_library_and_stops_at_its_crash() {
    let folder = Folder::with(&[("start", &answers("generate -n 2 --seed 1", ""))]);
    build_library(&folder);
    let hunt = |rounds: u32, library: &str| {
        folder.run(&format!(
            "hunt search start --for slowest --keep 3 --rounds {rounds} --library {library}"
        ))
    };
    let most_guesses = |run: Run| {
        assert!(run.status == 0 && run.err.contains(" guesses to "), "{}", run.err);
        std::fs::write(folder.path("set.txt"), run.out).unwrap();
        bench(
            &folder,
            "--force -s none --no-isomorphs --mode unique --library x=lib.so:solve",
            &[],
        );
        let guesses: Vec<u64> =
            rows_of(&folder, "x").iter().map(|row| row["guesses"].parse().unwrap()).collect();
        assert!(
            run.err.contains(&format!("from {} guesses", guesses[0]))
                && guesses.iter().rev().is_sorted()
        );
        guesses[0]
    };
    assert!(most_guesses(hunt(1, "lib.so:solve")) > most_guesses(hunt(0, "x=lib.so:solve")));

    assert!(hunt(0, "lib.so:counts_nothing").err.contains("s to "));
    let crashed = hunt(5, "lib.so:crashes_late");
    assert!(
        crashed.status == 1 && crashed.err.contains("the library crashed on "),
        "{}",
        crashed.err
    );
    assert_eq!(hunt(1, "lib.so:missing").status, 2);
}

#[test]
fn a_library_that_only_counts_is_checked_and_marked() {
    let folder = lab();
    build_library(&folder);
    let with = |flags: &str| bench(&folder, &format!("--force --library x=lib.so:{flags}"), &[]);
    assert_fails(&folder, &with("only_counts --mode unique"), "wrong", "give --counts-only");
    assert_fails(
        &folder,
        &with("miscounts --mode unique --counts-only x"),
        "wrong",
        "claimed that the solution is unique",
    );
    let run = with("only_counts --counts-only x");
    assert!(
        run.status == 0 && summary_of(&folder, "x")["note"].starts_with("counts only"),
        "{}",
        run.out
    );
}

#[test]
fn a_gate_on_the_baseline_fails_whatever_cannot_be_compared() {
    let folder = lab();
    let flags = "-s none --baseline old --fail-above 1e30% --force";
    let engines = ["--engine", "old=\"$SOLVE\" solve -q", "--engine", "new=\"$SOLVE\" solve -q"];
    let run = bench(&folder, flags, &engines);
    assert!(
        run.out.contains("Against the baseline old") && !run.out.contains("auto"),
        "{}",
        run.out
    );
    assert_eq!(run.status, 0);

    let other_mode = [engines[0], engines[1], "--engine", "new=\"$SOLVE\" solve -q --mode first"];
    let run = bench(&folder, &format!("{flags} --engine-first new"), &other_mode);
    assert!(run.status == 1 && run.out.contains("REGRESSION: not comparable"), "{}", run.out);
}

#[test]
fn a_file_holds_a_comparison_and_typed_flags_go_before_it() {
    let folder = lab();
    build_library(&folder);
    let config = r#"
        corpora = ["set.txt"]
        strategy = ["lanes", "dlx"]
        mode = "unique"
        threads = 1
        rounds = 3
        out = "run"
        no-isomorphs = true

        [[engine]]
        name = "x"
        command = "test -e set.txt && \"$SOLVE\" solve -q | sed s/NO.*/-/"
        none = ["-"]

        [[library]]
        name = "y"
        path = "lib.so"
        symbol = "only_counts"
        counts-only = true
    "#;
    let from_elsewhere = |text: &str| {
        std::fs::write(folder.path("lab.toml"), text).unwrap();
        let mut command = ninefold("bench --rounds 2 -s bitboard --force --config");
        command.arg(folder.path("lab.toml")).env("SOLVE", env!("CARGO_BIN_EXE_ninefold"));
        finish(command, "")
    };
    let run = from_elsewhere(&format!("\u{feff}{}", config.replace('\n', "\r\n")));
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    let meta = meta(&folder);
    let names = meta["contestants"].as_array().unwrap().iter().map(|it| &it["name"]);
    assert!(names.eq(["bitboard", "y", "x"]) && meta["rounds"] == 2 && meta["isomorphs"] == false);

    for (text, cause) in [
        ("round = 3", "in `round`: bench has no such flag"),
        ("seed = 'x'", "invalid value 'x' for '--seed"),
        ("\nseed = = 1", "line 2"),
        ("[[engine]]\nname = 'x'", "one has no `command`"),
        ("[[engine]]\nname = 'x'\ncommand = 'cat'\nseed = 1", "unknown key `seed`"),
    ] {
        let run = from_elsewhere(text);
        assert!(
            run.status == 2 && run.err.contains("lab.toml") && run.err.contains(cause),
            "{}",
            run.err
        );
    }
}
