//! `hooks`.

use crate::support::*;

const SMALL: &str = "4 4 6 | 6 5 3";

#[test]
fn the_known_cases_get_their_answers() {
    let cases: Vec<Vec<&str>> = include_str!("../cases/hooks.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    let column = |index: usize| lines(&cases.iter().map(|case| case[index]).collect::<Vec<_>>());
    assert_eq!(answers("hooks --format line", column(0)), column(1));
}

#[test]
fn it_has_the_modes_formats_and_csv_of_solve() {
    let twice = "6 11 11 17 10 | 10 5 12 13 15";
    assert_eq!(
        answers("hooks --format grid", lines(&[SMALL, twice])),
        "1 . 3\n2 2 .\n3 3 .\n\nMULTIPLE SOLUTIONS\n"
    );
    let count: usize = answers("hooks --mode count", twice).trim().parse().unwrap();
    assert!(count > 1 && answers("hooks --mode all", twice).lines().count() == count + 1);
    assert!(answers("hooks --mode all", twice).contains(&answers("hooks --mode first", twice)));
    let row = &table(&answers("hooks --csv -", "# a comment\r\n4,4,6|6,5,3\r\n"))[0];
    assert_eq!(
        ["line", "puzzle", "status", "solution"].map(|name| &*row[name]),
        ["2", SMALL, "unique", "1 . 3 2 2 . 3 3 ."]
    );
    let spent = run("hooks --max-nodes 1", twice);
    assert_eq!((spent.status, spent.out.as_str()), (1, "LIMIT REACHED\n"));
}

#[test]
fn the_pretty_format_draws_the_nesting_that_was_found() {
    let turned = "6 4 4 | 3 5 6";
    assert_eq!(answers("hooks", turned), "NO SOLUTION\n");
    let drawing = "\
+-----------+
| .   3   3 | 6
|   +-------+
| . | 2   2 | 4
|   |   +---+
| 3 | . | 1 | 4
+---+---+---+
  3   5   6
";
    assert!(answers("hooks --free --mode all --format pretty", turned).contains(drawing));
}

#[test]
fn a_broken_line_is_invalid_and_costs_no_neighbour() {
    let broken = run("hooks -q", lines(&["1 2 | 3", SMALL, "1 -4 | 1 4", "oops", "1 | 2"]));
    assert_eq!(
        (broken.status, broken.out),
        (1, lines(&["INVALID", "1 . 3 2 2 . 3 3 .", "INVALID", "INVALID", "NO SOLUTION"]))
    );
    assert!(
        broken.err.contains("<stdin>:3: the sum of row 2, \"-4\", is negative"),
        "{}",
        broken.err
    );
    assert_eq!(run("hooks", "just words\n").status, 2);
}
