//! Sets that should be independent do not overlap, and `check` sees it when two sets do.

use std::collections::BTreeSet;

use crate::support::*;

fn shared(first: &str, second: &str) -> usize {
    let first: BTreeSet<&str> = first.lines().collect();
    second.lines().filter(|line| first.contains(line)).count()
}

/// The kind of each finding.
fn findings(run: &Run) -> Vec<String> {
    table(&run.out).iter().map(|row| row["finding"].clone()).collect()
}

#[test]
fn samples_of_different_sizes_are_drawn_independently() {
    let sample = |size| answers(&format!("convert datasets/easy.txt --sample {size}"), "");
    // Of 5,000 puzzles, the two should share 500 * 1,000 / 5,000, give or take 9.
    assert!((60..140).contains(&shared(&sample(1000), &sample(500))));
    assert_eq!(sample(500), sample(500));
}

#[test]
fn different_requests_with_one_seed_share_no_solution() {
    let puzzles = |request: &str| answers(&format!("generate --seed 7 {request}"), "");
    let requests = ["", "--clues 30", "--clues 36", "--symmetry half-turn", "--difficulty 1"];
    let all: String = requests.iter().map(|it| puzzles(&format!("-n 20 {it}"))).collect();
    assert_eq!(answers("canon --unique", answers("solve", all)).lines().count(), 100);
    assert!(puzzles("-n 40 --clues 30").starts_with(&puzzles("-n 20 --clues 30")));
}

#[test]
fn a_shared_solution_is_seen_through_a_shuffle() {
    let test = answers("generate -n 9 --seed 7", "");
    let solutions = answers("solve", &*test);
    let train: String = solutions.lines().map(|it| format!("....{}\n", &it[4..])).collect();
    let folder =
        Folder::with(&[("test", &test), ("same", &train), ("train", &answers("shuffle", &*train))]);
    for other in ["same", "train"] {
        let run = folder.run(&format!("check test --against {other} --csv -"));
        assert_eq!((run.status, findings(&run)), (1, vec!["same_solution".to_owned(); 9]));
    }
    assert!(folder.run("check test --against train").out.contains("chance explains under 0.01"));
    assert!(folder.succeed("check test same").contains("Shared solutions: 9 "));

    folder.succeed("generate -n 9 --seed 7 --against train -o new");
    assert_eq!((folder.read("new").lines().count(), shared(&folder.read("new"), &test)), (9, 0));
    folder.succeed("check new --against train");
}

#[test]
fn the_few_classes_of_small_solutions_are_no_finding() {
    let folder = Folder::with(&[]);
    folder.succeed("generate -n 100 --seed 1 --box 2x3 -o train");
    folder.succeed("generate -n 100 --seed 2 --box 2x3 --against train -o test");
    assert_eq!(folder.read("test").lines().count(), 100);
    folder.succeed("check test --against train --box 2x3");
}

#[test]
fn check_finds_whatever_shuffle_makes_and_nothing_else() {
    for (rules, clues) in [
        ("--box 2x4", ""),
        ("--box 2x5", "--clues 50"),
        ("--box 3x4", "--clues 80"),
        ("--box 4x4", "--clues 150"),
        ("--box 5x5", "--clues 450"),
        ("--diagonal", ""),
        ("--rules windoku", ""),
        ("--rules latin", ""),
    ] {
        let folder = Folder::with(&[]);
        folder.succeed(&format!("generate -n 12 --seed 1 {rules} {clues} -o source"));
        folder.succeed(&format!("generate -n 12 --seed 2 {rules} {clues} -o other"));
        folder.succeed(&format!("shuffle source {rules} -o shuffled"));
        let against = folder.run(&format!("check shuffled --against source {rules} --csv -"));
        assert_eq!(findings(&against), ["leak"; 12], "{rules}");
        let within = folder.run(&format!("check source shuffled {rules} --csv -"));
        assert_eq!(findings(&within), ["isomorph"; 12], "{rules}");
        folder.succeed(&format!("check other --against source {rules}"));
    }
}

#[test]
fn there_is_no_check_against_an_empty_set() {
    for empty in ["", "\n", "# no puzzles\n"] {
        let folder = Folder::with(&[("test", PUZZLE), ("train", TWO_WAYS), ("empty", empty)]);
        folder.assert_refused(
            "check test --against train --against empty --clean out",
            "--against: empty",
        );
        folder.assert_refused("generate -n 1 --against empty -o out", "--against: empty");
    }
}
