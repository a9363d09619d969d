//! Sudoku Explainer's scale.

use std::collections::BTreeSet;

use crate::support::*;

/// Arto Inkala's puzzle of 2012, which is rated 10.7.
const INKALA: &str =
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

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
    let slip = run("convert --where se_technique=xwing", PUZZLE);
    assert!(slip.status == 2 && slip.err.contains("no technique is named"), "{}", slip.err);
}

#[test]
fn a_rating_obeys_the_timeout() {
    assert_eq!(run("rate --scale se --timeout 5ms", INKALA).out, "LIMIT REACHED\n");
    assert_eq!(objects(&run("trace --scale se --timeout 5ms", INKALA).out)[0]["status"], "limit");
}

#[test]
fn another_shape_is_refused_and_so_is_the_forum_style_of_another_scale() {
    let folder = Folder::with(&[("small.txt", "..4..32.3..41...\n")]);
    folder.assert_refused("rate --scale se small.txt", "the scale se is for classic 9x9 clues");
    folder.assert_refused("trace --scale se small.txt", "the scale se is for classic 9x9 clues");
    folder.assert_refused("rate --forum small.txt", "--forum needs --scale se");
}

#[test]
fn a_filter_that_stops_early_keeps_what_the_whole_rating_would() {
    let input = puzzles(&cases()[..58]);
    let rated = answers("convert --add se,se_pearl,se_diamond --to csv", input.as_str());
    let kept =
        |test: &str, input: &str| answers(&format!("convert --where {test} --to line"), input);
    for test in
        ["se>=7.2", "se>7.2", "se<8.35", "se=8.3", "se!=6.6", "se_pearl<=1.5", "se_diamond>1.2"]
    {
        assert_eq!(kept(test, &input), kept(test, &rated), "{test}");
        assert_ne!(kept(test, &input), "", "{test}");
    }
    let resumed = answers("convert --where se>=7.2 --add se,se_pearl,se_diamond --to csv", input);
    assert_eq!(resumed, answers("convert --where se>=7.2", rated));
}

#[test]
fn a_filter_does_not_wait_for_a_rating_that_it_does_not_need() {
    // Rating all of these in full would outlast the time that a test may take.
    let input = lines(&[INKALA; 2000]);
    assert_eq!(answers("convert --where se>=7 --to line", input.as_str()), input);
}

#[test]
fn a_sample_and_a_grade_can_go_by_the_rating() {
    let input = puzzles(&cases()[..30]);
    let rows = table(&answers(
        "convert --sample 5 --by se_technique --add se_technique --to csv",
        input.as_str(),
    ));
    let names: BTreeSet<&String> = rows.iter().map(|row| &row["se_technique"]).collect();
    assert_eq!(names.len(), 5);

    let folder =
        Folder::with(&[("set.txt", &input), ("right.txt", &answers("solve", input.as_str()))]);
    let summary = folder.succeed("grade set.txt --predictions right.txt --by se");
    assert!(summary.lines().any(|line| line.trim_start().starts_with("3.4")), "{summary}");
}

#[test]
fn generate_meets_a_rating_or_a_technique_at_any_thread_count() {
    let request = "generate -n 5 --seed 1 --se 7.0-7.3 --add se";
    let made = answers(&format!("{request} -j 1"), "");
    assert_eq!(answers(&format!("{request} -j 3"), ""), made);
    let ratings: Vec<f64> = table(&made).iter().map(|row| row["se"].parse().unwrap()).collect();
    assert!(ratings.len() == 5 && ratings.iter().all(|it| (7.0..=7.3).contains(it)), "{made}");

    let made = answers(
        "generate -n 2 --seed 1 --technique x-wing --symmetry half-turn --add se_technique",
        "",
    );
    assert_eq!(made.matches(",x-wing\n").count(), 2, "{made}");
}

#[test]
fn generate_says_when_a_rating_cannot_be_met() {
    for (request, cause) in [
        ("--se 1.3-1.4", "no puzzle has a rating of 1.3 to 1.4"),
        ("--se 7-8 --technique x-wing", "no puzzle has a rating of 7.0 to 8.0 and x-wing as"),
        ("--technique xwing", "no technique is named \"xwing\", only full-house, hidden-single,"),
        ("--se 8-7", "expected a rating or a range"),
        ("--se 2.0 --box 2x3", "for classic 9x9 grids"),
        ("--se 11.5-12 --timeout 200ms", "a long search found no 9x9 puzzle"),
    ] {
        let run = run(&format!("generate {request}"), "");
        assert!(run.status == 2 && run.err.contains(cause), "{request}: {}", run.err);
    }
}

#[test]
fn a_trace_has_the_scores_of_the_rating() {
    let cases = &cases()[..58];
    for (case, trace) in cases.iter().zip(objects(&answers("trace --scale se", puzzles(cases)))) {
        let scores =
            trace["steps"].as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap());
        assert!(case.contains(&format!("ED={:.1}/", scores.fold(0.0, f64::max))), "{case}");
    }
    let ambiguous = &objects(&answers("trace --scale se", TWO_WAYS))[0];
    assert!(ambiguous["status"] == "multiple" && ambiguous["steps"] == serde_json::json!([]));
}

#[test]
fn the_hardest_finds_are_ranked_by_their_ratings_and_known_ones_are_left_out() {
    let folder = Folder::with(&[("start.txt", &puzzles(&cases()[30..40]))]);
    let search = "hunt search -q --for hardest start.txt --rounds 1 --keep 10";
    let found = folder.succeed(&format!("{search} -j 1"));
    assert_eq!(folder.succeed(&format!("{search} -j 3")), found);
    assert_eq!(answers("rate --scale se --forum", found.as_str()), found);
    let ratings =
        found.lines().map(|line| line[85..].split('/').next().unwrap().parse::<f64>().unwrap());
    assert!(found.lines().count() == 10 && ratings.rev().is_sorted(), "{found}");

    std::fs::write(folder.path("known.txt"), answers("shuffle --seed 1", found.as_str())).unwrap();
    let new = folder.succeed(&format!("{search} --known known.txt --no-scores"));
    assert!(new.len() == 10 * 82 && new.lines().all(|puzzle| !found.contains(puzzle)), "{new}");
}
