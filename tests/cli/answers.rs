//! Modes, formats, budgets and exit statuses of `solve`.

use ninefold::{SimdLevel, strategies};

use crate::support::*;

#[test]
fn unique_mode_gives_each_verdict_with_every_strategy() {
    let input = lines(&[PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH, SOLUTION]);
    let expected = lines(&[SOLUTION, "MULTIPLE SOLUTIONS", "NO SOLUTION", "NO SOLUTION", SOLUTION]);
    for strategy in strategies().chain(["auto"]) {
        assert_eq!(answers(&format!("solve -s {strategy}"), input.as_str()), expected);
    }
}

#[test]
fn first_mode_gives_any_solution() {
    let out = answers("solve --mode first", lines(&[TWO_WAYS, IMPOSSIBLE]));
    assert!(
        [SOLUTION, OTHER_WAY].iter().any(|first| out == lines(&[first, "NO SOLUTION"])),
        "{out}"
    );
}

#[test]
fn count_mode_marks_a_count_that_stopped_at_the_limit() {
    let input = lines(&[PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH]);
    assert_eq!(answers("solve --mode count", input.as_str()), "1\n2\n0\n0\n");
    assert_eq!(answers("solve --mode count --limit 3", input.clone() + EMPTY), "1\n2\n0\n0\n3+\n");
    assert_eq!(answers("solve --mode count --limit 2", input.as_str()), "1\n2+\n0\n0\n");
    assert_eq!(answers("solve --mode count --limit 1", input), "1+\n1+\n0\n0\n");
    assert_eq!(answers("solve --mode count", rows(PUZZLE) + &rows(TWO_WAYS)), "1\n2\n");
}

#[test]
fn all_mode_ends_each_record_with_an_empty_line() {
    let out = answers("solve --mode all", lines(&[PUZZLE, IMPOSSIBLE, TWO_WAYS]));
    let expected = |a, b| lines(&[SOLUTION, "", "NO SOLUTION", "", a, b, ""]);
    assert!(out == expected(SOLUTION, OTHER_WAY) || out == expected(OTHER_WAY, SOLUTION), "{out}");

    let out = answers("solve --mode all", rows(TWO_WAYS));
    let expected = |a, b| format!("{}\n{}\n", rows(a), rows(b));
    assert!(out == expected(SOLUTION, OTHER_WAY) || out == expected(OTHER_WAY, SOLUTION), "{out}");
}

#[test]
fn all_mode_keeps_order_when_a_record_outgrows_the_buffers() {
    let out =
        answers("solve --mode all --limit 30000 -j 3", lines(&[EMPTY, PUZZLE, EMPTY, PUZZLE]));
    let distinct = |record: &str| record.lines().collect::<std::collections::HashSet<_>>().len();
    assert_eq!(
        out.split_terminator("\n\n").map(distinct).collect::<Vec<_>>(),
        [30000, 1, 30000, 1]
    );
}

#[test]
fn nine_rows_in_give_nine_rows_or_one_verdict_out() {
    assert_eq!(answers("solve", rows(PUZZLE)), rows(SOLUTION));
    assert_eq!(answers("solve", rows(IMPOSSIBLE)), "NO SOLUTION\n");
    assert_eq!(
        answers("solve", rows(TWO_WAYS).replace('.', "0").replace('\n', "\r\n")),
        "MULTIPLE SOLUTIONS\n"
    );
}

#[test]
fn grids_are_answered_with_an_empty_line_between_across_chunks_too() {
    let out = answers("solve -j 3", (rows(PUZZLE) + "\n" + &rows(CLASH) + "\n").repeat(500));
    assert_eq!(out, vec![rows(SOLUTION) + "\nNO SOLUTION\n"; 500].join("\n"));
}

#[test]
fn the_format_flag_overrides_the_form_of_the_input() {
    assert_eq!(answers("solve --format line", rows(PUZZLE).repeat(2)), lines(&[SOLUTION; 2]));
    assert_eq!(
        answers("solve --format grid", lines(&[PUZZLE; 2])),
        [rows(SOLUTION), rows(SOLUTION)].join("\n")
    );
    let pretty = answers("solve --format pretty", PUZZLE);
    assert!(pretty.starts_with("+-------+-------+-------+\n| 8 1 4 | 5 3 9 | 7 2 6 |\n"));
    assert_eq!(
        (pretty.lines().count(), pretty.replace(|c: char| !c.is_ascii_digit(), "")),
        (13, SOLUTION.into())
    );
}

#[test]
fn a_spent_budget_is_never_taken_for_a_verdict() {
    for strategy in strategies() {
        for budget in ["--max-nodes 1000", "--timeout 50ms"] {
            let run = run(
                &format!("solve -s {strategy} --mode count {budget}"),
                lines(&[EMPTY, SOLUTION]),
            );
            assert_eq!(
                (run.status, run.out.as_str()),
                (1, "LIMIT REACHED\n1\n"),
                "{strategy} {budget}"
            );
        }
        let cut = run(&format!("solve -s {strategy} --mode all --max-nodes 5000"), EMPTY);
        assert!(cut.status == 1 && cut.out.len() > 164 && cut.out.ends_with("\nLIMIT REACHED\n\n"));
        assert_eq!(
            run(&format!("solve -s {strategy} --max-nodes 1"), EMPTY).out,
            "LIMIT REACHED\n"
        );
    }
}

#[test]
fn a_malformed_record_is_reported_and_the_run_goes_on() {
    let run = run("solve -q", lines(&[PUZZLE, "# note", &PUZZLE[1..], PUZZLE]));
    assert_eq!((run.status, run.out), (1, lines(&[SOLUTION, "INVALID", SOLUTION])));
    assert_eq!(run.err, "<stdin>:3: the puzzle has 80 cells, not 81\n");
}

#[test]
fn a_lone_malformed_record_is_invalid_and_no_input_is_no_answer() {
    let run = run("solve", &PUZZLE[1..]);
    assert_eq!((run.status, run.out.as_str()), (1, "INVALID\n"));
    assert_eq!(answers("solve", ""), "");
}

#[test]
fn the_summary_gives_counts_rate_strategy_and_level() {
    let err = run("solve -j 2", lines(&[PUZZLE, PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH])).err;
    let level = SimdLevel::available().next().unwrap();
    assert!(err.starts_with("5 puzzles in "), "{err}");
    assert!(
        err.ends_with(&format!(
            " puzzles/s (lanes, {level}, 2 threads)\n2 unique, 1 multiple, 1 none, 1 conflict\n"
        )),
        "{err}"
    );
}

#[test]
fn wrong_usage_is_exit_2_with_the_cause() {
    let foreign = if cfg!(target_arch = "aarch64") { "--simd avx2" } else { "--simd neon" };
    for (flags, cause) in [
        ("-s magic", "possible values: auto, lanes"),
        ("--limit 5", "needs --mode count or --mode all"),
        ("--mode count --limit 0", "at least 1"),
        ("--timeout 5", "such as 500ms"),
        ("-j 0", "--threads"),
        (foreign, "this CPU does not support the SIMD level"),
    ] {
        let run = run(&format!("solve {flags}"), PUZZLE);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(cause),
            "{flags}: {}",
            run.err
        );
    }
}

#[test]
fn the_tricky_grids_have_their_known_counts() {
    for case in include_str!("../cases/tricky.tsv").lines().skip(1) {
        let [what, puzzle, count] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let (limit, expected) = match count.parse::<u64>() {
            Ok(..1_000_000) => (1_000_000, count),
            _ => (2, "2+"),
        };
        assert_eq!(
            answers(&format!("solve --mode count --limit {limit}"), puzzle).trim_end(),
            expected,
            "{what}"
        );
    }
}
