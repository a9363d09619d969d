//! Sudoku Explainer's scale.

use crate::support::*;

/// Each is a puzzle and its ratings, as forums write them. They rise.
fn cases() -> Vec<&'static str> {
    include_str!("../cases/explainer.txt").lines().filter(|line| !line.starts_with('#')).collect()
}

fn puzzles(cases: &[&str]) -> String {
    lines(&cases.iter().map(|case| &case[..81]).collect::<Vec<_>>())
}

#[test]
fn rate_prints_the_three_numbers_alone_or_as_forums_do() {
    let cases = &cases()[..30];
    assert_eq!(answers("rate --scale se --forum", puzzles(cases)), lines(cases));
    assert_eq!(answers("rate --scale se", puzzles(&cases[..1])), "1.2/1.2/1.2\n");
    assert_eq!(answers("rate --scale se --forum", ".".repeat(81)), "MULTIPLE SOLUTIONS\n");
}

#[test]
fn convert_adds_the_columns_and_filters_by_them() {
    let command = "convert --add se,se_pearl,se_diamond,se_technique --where se=3.4 --to csv";
    let csv = answers(command, puzzles(&cases()[..30]));
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!((rows.len(), rows[0]), (2, "puzzle,se,se_pearl,se_diamond,se_technique"));
    assert_eq!(&rows[1][81..], ",3.4,2.0,2.0,hidden-pair");
}

#[test]
fn a_rating_obeys_the_timeout() {
    let hardest =
        "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    assert_eq!(run("rate --scale se --timeout 20ms", hardest).out, "LIMIT REACHED\n");
}

#[test]
fn another_shape_is_refused_and_so_is_the_forum_style_of_another_scale() {
    let folder = Folder::with(&[("small.txt", "..4..32.3..41...\n")]);
    folder.assert_refused("rate --scale se small.txt", "the scale se is for classic 9x9 clues");
    folder.assert_refused("rate --forum small.txt", "--forum needs --scale se");
}
