//! Other sizes, other rules, pencilmarks and DIMACS.

use std::process::Command;

use crate::support::*;

/// Those that take a grid with so many `cells`, of any shape.
fn general_strategies(cells: usize) -> impl Iterator<Item = &'static str> {
    let takes = move |name: &&str| {
        *name != "bitboard" && (cells <= 256 || !["lanes", "wide"].contains(name))
    };
    ninefold::strategies().filter(takes).chain(["auto"])
}

#[test]
fn every_shape_has_its_known_answers_with_every_general_strategy() {
    for case in include_str!("../cases/shapes.tsv").lines().skip(1) {
        let [flags, puzzle, answer] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        for strategy in general_strategies(puzzle.len()) {
            assert_eq!(
                answers(&format!("solve {flags} -s {strategy}"), puzzle).trim_end(),
                answer,
                "{strategy}: {case}"
            );
        }
    }
}

#[test]
fn the_empty_4x4_has_288_solutions() {
    for strategy in general_strategies(16) {
        assert_eq!(answers(&format!("solve --mode count -s {strategy}"), ".".repeat(16)), "288\n");
        let all = answers(&format!("solve --mode all -s {strategy}"), ".".repeat(16));
        assert_eq!(
            (all.lines().count(), all.lines().collect::<std::collections::HashSet<_>>().len()),
            (289, 289)
        );
    }
}

#[test]
fn budgets_hold_on_a_large_grid() {
    for strategy in general_strategies(625) {
        for budget in ["--max-nodes 20", "--timeout 20ms"] {
            let run = run(&format!("solve --mode count -s {strategy} {budget}"), ".".repeat(625));
            assert_eq!(
                (run.status, run.out.as_str()),
                (1, "LIMIT REACHED\n"),
                "{strategy} {budget}"
            );
        }
    }
}

#[test]
fn a_strategy_that_cannot_take_a_shape_says_so() {
    for (args, cause) in [
        (
            "-s bitboard tests/cases/forms/4x4.txt",
            "4x4.txt: the strategy bitboard cannot solve 4x4 puzzles; choose from auto, lanes",
        ),
        ("-s bitboard --diagonal tests/cases/forms/dots.txt", "cannot solve 9x9 diagonal puzzles"),
        ("-s bitboard", "cannot solve 9x9 pencilmark puzzles; choose from auto, lanes, wide"),
        ("--box 9x9", "a grid is 4x4 to 64x64"),
        ("--box 2x3 --symbols 1-9", "--symbols has 9 symbols"),
        ("--regions AAAB", "a grid is 4x4 to 64x64"),
    ] {
        let run = run(&format!("solve {args}"), "12.......".repeat(81));
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(cause),
            "{args}: {}",
            run.err
        );
    }
}

#[test]
fn pencilmarks_run_on_the_simd_engine() {
    let text = include_str!("../cases/forms/pencilmarks.txt").to_owned()
        + &".".repeat(9)
        + &"123456789".repeat(80);
    for strategy in ["lanes", "wide"] {
        let rows = table(&answers(&format!("solve --csv - -s {strategy}"), text.as_str()));
        assert_eq!(
            [&rows[0]["solution"], &rows[3]["puzzle"], &rows[3]["status"]],
            [SOLUTION, &text[text.len() - 729..], "none"]
        );
    }
}

#[test]
fn answers_use_the_symbols_of_the_input() {
    assert_eq!(answers("solve --symbols ♠♥♦♣", "..♣..♦♥.♦..♣♠..."), "♥♠♣♦♣♦♥♠♦♥♠♣♠♣♦♥\n");
    assert_eq!(answers("solve", "..d.\n.cb.\nc..d\na...\n"), "badc\ndcba\ncbad\nadcb\n");
    let row = &table(&answers("solve --csv - --symbols 1=+@", "..@..+=.+..@1..."))[0];
    assert_eq!(row["solution"], "'=1@+@+=1+=1@1@+=");
}

#[test]
fn pretty_draws_the_regions() {
    let boxes = answers("solve --format pretty --box 2x3", "..5.2..4.3.......5..6....1.....5.26.");
    assert!(
        boxes.starts_with(
            "+-------+-------+\n| 3 6 5 | 1 2 4 |\n| 2 4 1 | 3 5 6 |\n+-------+-------+\n"
        ),
        "{boxes}"
    );
    let jigsaw = answers("solve --format pretty --regions AAABCABBCCDBCDDD", "1234241331424321");
    assert!(
        jigsaw.starts_with(
            "+-----------+---+\n| 1   2   3 | 4 |\n+---+   +---+   |\n| 2 | 4 | 1   3 |\n"
        ),
        "{jigsaw}"
    );
}

#[test]
fn dimacs_takes_one_valid_record() {
    let formula = answers_loudly("dimacs --record 2", lines(&[CLASH, PUZZLE]));
    let clauses =
        formula.lines().filter(|line| line.ends_with(" 0") && !line.starts_with('c')).count();
    assert!(formula.contains(&format!("\np cnf 729 {clauses}\n54 0\n")), "{formula:.300}");
    assert_eq!(
        [
            run("dimacs", lines(&[PUZZLE; 2])).status,
            run("dimacs --record 2", PUZZLE).status,
            run("dimacs", &PUZZLE[1..]).status
        ],
        [2, 2, 1]
    );
}

fn answers_loudly(args: &str, input: String) -> String {
    let run = run(args, input);
    assert_eq!(run.status, 0, "{}", run.err);
    run.out
}

#[test]
#[ignore = "needs cadical on the path; .ci/run runs it"]
fn cadical_solves_an_exported_formula() {
    let model =
        |puzzle: &str| finish(Command::new("cadical"), answers_loudly("dimacs", puzzle.into()));
    let literals = model(PUZZLE)
        .out
        .lines()
        .filter_map(|line| line.strip_prefix("v "))
        .collect::<Vec<_>>()
        .join(" ");
    let digits = literals
        .split(' ')
        .filter_map(|literal| literal.parse::<u32>().ok()?.checked_sub(1))
        .map(|variable| (variable % 9 + 1).to_string());
    assert_eq!(digits.collect::<String>(), SOLUTION);
    assert!(model(IMPOSSIBLE).out.contains("s UNSATISFIABLE"));
}
