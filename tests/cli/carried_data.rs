//! The columns beside the puzzles come out as they went in.

use serde_json::json;

use crate::support::*;

const HARMLESS: [&str; 4] = ["-a1", "@bob", "+44 20 7946 0958", "-inf"];
const CALLS: [&str; 4] = ["=1+1", "+SUM(A1)", "-2+cmd|x", "@Sheet!A1"];

/// A table with the column `-score`, which holds `cells` beside different puzzles.
fn table_of(cells: &[&str]) -> String {
    let puzzles = answers(&format!("generate -n {} --seed 1", cells.len()), "");
    let rows = puzzles.lines().zip(cells).map(|(puzzle, cell)| format!("{puzzle},{cell}\n"));
    format!("puzzle,-score\n{}", rows.collect::<String>())
}

#[test]
fn a_cell_goes_back_into_a_table_as_it_came_unless_it_could_call_something() {
    let folder = Folder::with(&[("in.csv", &table_of(&[HARMLESS, CALLS].concat()))]);
    let guarded = CALLS.map(|cell| format!("'{cell}"));
    let expected: Vec<&str> =
        HARMLESS.into_iter().chain(guarded.iter().map(String::as_str)).collect();
    for command in [
        "convert in.csv -o",
        "shuffle in.csv -o",
        "solve in.csv --append -o",
        "check in.csv --clean",
    ] {
        let run = folder.run(&format!("{command} out.csv"));
        let cells: Vec<String> =
            table(&folder.read("out.csv")).iter().map(|row| row["-score"].clone()).collect();
        assert_eq!(cells, expected, "{command}");
        let summary = run.out + &run.err;
        assert!(summary.contains("4 cells"), "{command}: {summary}");
    }
}

#[test]
fn text_from_another_form_gets_the_full_guard() {
    let record = json!({"puzzle": PUZZLE, "name": "@bob"});
    assert_eq!(table(&answers("convert --to csv", format!("{record}\n")))[0]["name"], "'@bob");
}

#[test]
fn bytes_that_are_not_text_pass_through_or_stop_the_run() {
    let folder = Folder::with(&[]);
    let latin1 = [b"name,puzzle\nJos\xe9,", PUZZLE.as_bytes(), b"\n"].concat();
    std::fs::write(folder.path("in.csv"), &latin1).unwrap();
    folder.succeed("convert in.csv -o out.csv");
    assert_eq!(std::fs::read(folder.path("out.csv")).unwrap(), latin1);
    folder.assert_refused("convert in.csv -o out.jsonl", "in.csv:2");
    folder.assert_refused("convert in.csv -o out.jsonl", "--encoding");
    #[cfg(feature = "parquet")]
    folder.assert_refused("convert in.csv -o out.parquet", "--encoding");
    assert_eq!(
        objects(&folder.succeed("convert in.csv --to jsonl --encoding latin1"))[0]["name"],
        "José"
    );
    let marked = format!("\u{feff}name,puzzle\nJosé,{PUZZLE}\n");
    assert_eq!(
        objects(&answers("convert --to jsonl --encoding latin1", marked))[0]["name"],
        "José"
    );
    folder.assert_refused("convert in.csv --encoding klingon", "klingon");
}

#[test]
fn a_column_is_a_number_only_if_its_text_survives() {
    let forms = if cfg!(feature = "parquet") { &["jsonl", "parquet"][..] } else { &["jsonl"] };
    for cells in [
        ["12e3", "7"],
        ["1.10", "1.1"],
        ["007", "8"],
        ["1.5", "2"],
        ["12345678901234567890123", "1"],
    ] {
        let input = table_of(&cells).replace("-score", "id");
        let folder = Folder::with(&[("in.csv", &input)]);
        for form in forms {
            folder.succeed(&format!("convert in.csv -o out.{form}"));
            assert_eq!(folder.succeed(&format!("convert out.{form} --to csv")), input, "{form}");
        }
    }
    assert_eq!(objects(&answers("convert --to jsonl", table_of(&["7", "-8"])))[1]["-score"], -8);
}

#[test]
fn the_keys_of_a_document_become_a_column() {
    let document = format!("{{\n  \"a\": \"{PUZZLE}\",\n  \"b\": \"{TWO_WAYS}\"\n}}\n");
    assert_eq!(
        answers("convert --to csv", document),
        format!("key,puzzle\na,{PUZZLE}\nb,{TWO_WAYS}\n")
    );
}
