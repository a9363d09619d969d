//! Other puzzles than classic clues, and the mode `count`.

use super::*;

const SIXTEEN: &str = include_str!("../../cases/forms/16x16-A-P.txt");

/// [`PUZZLE`], with one candidate fewer in its first blank.
fn pencilmarks() -> String {
    let marks =
        |cell: char| ('1'..='9').map(move |it| if cell == '.' || cell == it { it } else { '.' });
    PUZZLE.chars().flat_map(marks).collect::<String>().replacen("123456789", "12345678.", 1)
}

#[test]
fn each_contestant_gets_the_kinds_that_it_takes_and_is_ranked_only_on_all() {
    let large = answers("generate --box 5x5 --clues 500 --seed 1", "");
    let folder =
        Folder::with(&[("set.txt", PUZZLE), ("big.txt", &large), ("marks.txt", &pencilmarks())]);
    let engines = ["--engine", "all=\"$SOLVE\" solve -q", "--engine", "plain=\"$SOLVE\" solve -q"];
    let run = bench(
        &folder,
        "big.txt marks.txt -s lanes,dlx,sat --mode unique -j 1,2 --takes all=all",
        &engines,
    );
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    assert!(run.err.contains("lanes leaves out the 25x25 puzzles of big"));
    let corpora = |name| {
        let mut corpora: Vec<String> =
            rows_of(&folder, name).iter().map(|row| row["corpus"].clone()).collect();
        corpora.dedup();
        corpora.join(" ")
    };
    assert_eq!(
        ["lanes", "sat", "all", "plain"].map(corpora),
        ["set marks", "set big marks", "set big marks", "set"]
    );
    let line = run.out.lines().find(|line| line.contains("lanes")).unwrap();
    assert!(
        line.trim_start().starts_with('-') && line.ends_with("takes no 25x25 puzzles, so unranked"),
        "{line}"
    );

    assert!(rows_of(&folder, "sat").iter().all(|row| row["conflicts"].parse::<u64>().is_ok()));
    let first = &rows_of(&folder, "dlx")[0];
    assert_eq!(
        (&*first["clues"], &*first["conflicts"]),
        (&*PUZZLE.replace('.', "").len().to_string(), "")
    );
    assert_eq!(folder.run("report run").out, run.out);

    let gated = bench(
        &folder,
        "big.txt --force -s lanes,dlx --mode first --baseline dlx --fail-above 1e30%",
        &[],
    );
    assert!(gated.status == 1 && gated.out.contains("REGRESSION: not comparable"), "{}", gated.out);

    let refused = folder.run("bench big.txt -s lanes");
    assert!(refused.status == 2 && refused.err.contains("no contestant takes the 25x25 puzzles"));
}

#[test]
fn a_wrong_solution_of_another_shape_is_caught() {
    let folder = Folder::with(&[("set.txt", SIXTEEN)]);
    let run = bench(
        &folder,
        "--mode unique --takes x=all",
        &["--engine", "x=\"$SOLVE\" solve -q | tr AB BA"],
    );
    assert_fails(&folder, &run, "wrong", "its solution ignores the clues");
}

#[test]
fn a_count_that_no_one_can_finish_is_refuted_or_else_left_unchecked() {
    let folder = Folder::with(&[("set.txt", EMPTY)]);
    let flags = "--force -s none --mode count --timeout 500ms --engine-count x=1 --counts-only x --no-probe x";
    let claim = |count| bench(&folder, flags, &["--engine", &format!("x=sed s/.*/{count}/")]);
    let run = claim(1);
    assert!(run.status == 1 && run.out.contains("but the right one is at least"), "{}", run.out);
    let run = claim(u64::MAX / 2);
    assert!(
        run.err.contains("could not be checked") && rows_of(&folder, "x")[0]["correct"].is_empty()
    );
}

#[test]
fn counts_are_checked_up_to_the_limit() {
    let loose = format!("{}{}", ".".repeat(27), &SOLUTION[27..]);
    let folder = Folder::with(&[("set.txt", &lines(&[&loose, TWO_WAYS, IMPOSSIBLE]))]);
    build_library(&folder);
    let flags = "--force --no-isomorphs --mode count --limit 20 --library lib=lib.so:solve --engine-count x=1";
    let count_to = |limit| {
        bench(
            &folder,
            flags,
            &["--engine", &format!("x=\"$SOLVE\" solve -q --mode count --limit {limit} | tr -d +")],
        )
    };

    let run = count_to(30);
    assert_eq!(run.status, 0, "{}{}", run.out, run.err);
    for name in ["auto", "lib", "x"] {
        assert!(
            rows_of(&folder, name).iter().map(|row| &row["solutions"]).eq(["20", "2", "0"]),
            "{name}"
        );
    }
    let run = count_to(10);
    assert!(
        run.status == 1 && run.out.contains("its count is 10, but the right one is 20"),
        "{}",
        run.out
    );
}
