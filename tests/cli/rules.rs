//! `--rules`, through every tool.

use crate::support::*;

#[test]
fn each_tool_takes_each_rule() {
    for rules in ["windoku", "disjoint,diagonal", "anti-knight", "anti-king --diagonal", "latin"] {
        let with_rules =
            |command: &str, input: &str| answers(&format!("{command} --rules {rules}"), input);
        let puzzles = with_rules("generate -n 3 --seed 1", "");
        let (isomorphs, solutions) =
            (with_rules("shuffle --seed 2", &puzzles), with_rules("solve", &puzzles));
        assert_eq!(solutions.len(), puzzles.len(), "{rules}");
        assert_ne!(
            puzzles.replace(char::is_numeric, "x"),
            isomorphs.replace(char::is_numeric, "x"),
            "{rules}"
        );
        for scale in ["rate", "rate --scale guesses"] {
            assert_eq!(
                with_rules(scale, &puzzles),
                with_rules(scale, &isomorphs),
                "{scale} {rules}"
            );
        }
        assert!(
            objects(&with_rules("trace", &puzzles)).iter().all(|trace| trace["status"] == "unique")
        );

        let folder =
            Folder::with(&[("p.txt", &puzzles), ("i.txt", &isomorphs), ("s.txt", &solutions)]);
        folder.succeed(&format!("check p.txt --rules {rules}"));
        assert_eq!(folder.run(&format!("check p.txt i.txt --rules {rules}")).status, 1, "{rules}");
        assert!(
            folder
                .succeed(&format!("grade p.txt --predictions s.txt --rules {rules}"))
                .contains("100")
        );
        folder.succeed(&format!("bench p.txt -s lanes,learn,dlx --rounds 1 --rules {rules}"));
        folder.succeed(&format!("convert p.txt -o p.parquet --rules {rules}"));
        assert_eq!(folder.succeed("solve p.parquet"), solutions, "{rules}");
    }
}

#[test]
fn a_latin_square_of_any_size_is_known_by_its_cells() {
    for size in [4, 5, 6, 7, 8, 11, 13, 27, 37, 64] {
        let clues = if size > 8 { size * size - 2 * size } else { size * size / 2 };
        for form in ["line", "grid", "pretty", "csv"] {
            let flags = format!("--rules latin --size {size} --clues {clues} --to {form}");
            let puzzles = answers(&format!("generate -n 2 --seed 1 {flags}"), "");
            assert_eq!(answers("solve --rules latin --mode count", puzzles), "1\n1\n", "{flags}");
        }
        let values = answers(
            &format!(
                "generate -n 3 --seed 1 --rules latin --size {size} --clues {clues} --blank 0"
            ),
            "",
        );
        let names: Vec<String> = (0..size * size).map(|cell| format!("c{cell}")).collect();
        let cells_of =
            |line: &str| if size > 35 { line.replace(' ', ",") } else { apart(line, ",", "0") };
        let rows: String = values.lines().map(|line| cells_of(line) + "\n").collect();
        let table = format!("{}\n{rows}", names.join(","));
        assert_eq!(answers("solve --rules latin --mode count", table), "1\n1\n1\n", "{size}");
    }
}

#[test]
fn a_shape_that_cannot_exist_has_no_solution_and_no_puzzle() {
    assert_eq!(run("solve --rules anti-king", ".".repeat(16)).out, "NO SOLUTION\n");
    let all = "--rules diagonal,windoku,disjoint,anti-knight,anti-king";
    assert_eq!(
        run(&format!("solve --max-nodes 500000 {all}"), ".".repeat(81)).out,
        "NO SOLUTION\n"
    );
    let folder = Folder::with(&[]);
    folder.assert_refused(
        "generate --box 2x2 --rules anti-king",
        "no way to fill this 4x4 anti-king grid",
    );
    folder.assert_refused(&format!("generate {all}"), "no way to fill");
}

#[test]
fn a_rule_that_is_unknown_or_does_not_fit_is_refused() {
    let folder = Folder::with(&[("five.txt", &format!("1{}\n", ".".repeat(24)))]);
    folder.assert_refused(
        "solve five.txt --rules knight",
        "there is no rule \"knight\"; choose from latin",
    );
    folder.assert_refused("solve five.txt --rules latin,windoku", "the rule windoku needs");
    folder.assert_refused("generate --box 2x3 --rules windoku", "the rule windoku needs");
    folder.assert_refused("generate --size 7", "--rules latin");
    folder.assert_refused("generate --size 7 --box 2x3", "--size is 7");
}

#[test]
fn a_clash_between_loose_peers_is_named() {
    let puzzle = format!("{:.<81}", format!("..7{}7", ".".repeat(10)));
    let report = run("solve --rules anti-knight --csv - -o /dev/null", puzzle).out;
    assert_eq!(table(&report)[0]["detail"], "r1c3 and r2c5 both hold 7, a knight's move apart");
}

#[test]
fn shuffle_refuses_puzzles_that_follow_rules_which_it_would_break() {
    for (own, given, missing) in
        [("anti-knight", "", "anti-knight"), ("diagonal,anti-king", "--diagonal", "anti-king")]
    {
        let folder = Folder::with(&[(
            "p.txt",
            &answers(&format!("generate -n 4 --seed 1 --rules {own}"), ""),
        )]);
        folder
            .assert_refused(&format!("shuffle p.txt {given}"), &format!("give --rules {missing}"));
    }
}
