//! Tables that are written back, with results or changed.

use crate::support::*;

#[test]
fn a_result_column_that_is_there_already_is_replaced() {
    let solved = answers("solve --append", format!("id,puzzle\n1,{PUZZLE}\n"));
    let rated = answers("rate --append", solved.replace("unique", "stale"));
    assert_eq!(rated.matches("ninefold_status").count(), 1);
    let row = &table(&rated)[0];
    assert_eq!([&row["ninefold_status"], &row["ninefold_solution"]], ["unique", SOLUTION]);
    assert_eq!(answers("solve --append", &*rated).lines().next(), rated.lines().next());

    let solved = answers("solve --append", format!("{{\"puzzle\": \"{PUZZLE}\"}}\n"));
    let rated = answers("rate --append", solved.replace("unique", "stale"));
    assert_eq!(rated.matches("ninefold_status").count(), 1);
    assert!(rated.contains("\"ninefold_status\": \"unique\""), "{rated}");
}

#[test]
fn appending_over_inputs_with_different_columns_is_refused() {
    let folder = Folder::with(&[
        ("a", &format!("id,puzzle\n1,{PUZZLE}\n")),
        ("quoted", &format!("\"id\",\"puzzle\"\r\n\"2\",\"{PUZZLE}\"\r\n")),
        ("b", &format!("level,puzzle\n1,{PUZZLE}\n")),
        ("lines", PUZZLE),
        ("out", "old"),
    ]);
    for args in ["solve a b", "rate a lines", "solve a b --shard 1/2"] {
        let run = folder.run(&format!("{args} --append -o out"));
        assert!(
            run.status == 2 && run.err.contains("differ from those of a"),
            "{args}: {}",
            run.err
        );
        assert_eq!(folder.read("out"), "old");
    }
    assert_eq!(table(&folder.run("solve a quoted --append").out).len(), 2);
}

#[test]
fn a_quoted_tab_does_not_turn_a_small_table_into_tabs() {
    for header in ["note,puzzle\n", ""] {
        let text = format!("{header}\"a\tb\",{PUZZLE}\n");
        let out = answers("solve --append", text);
        assert!(out.contains(&format!("\"a\tb\",{PUZZLE},unique,1,{SOLUTION},")), "{out}");
    }
}

#[test]
fn no_grid_or_number_gets_an_apostrophe_and_all_reads_back() {
    let apart = |separator: &str, blank: &str| apart(PUZZLE, separator, blank);
    let form = answers("canon", PUZZLE);
    for text in [
        format!("puzzle,score\n{},-2.5\n", apart("", "-")),
        format!("puzzle,score\n{},-2.5\n", apart(" ", "-1")),
        format!("{}\n", apart(",", "-")),
        format!("{}\n", apart("", "-")),
    ] {
        for command in ["shuffle --copies 20", "solve --append", "check --clean -"] {
            let out = answers(command, &*text);
            assert!(!out.contains('\''), "{command}: {out}");
            assert_eq!(answers("canon --unique", &*out), form, "{command}: {out}");
        }
    }
    let guarded = answers("shuffle", format!("note,puzzle\n=A1,{PUZZLE}\n-x,{PUZZLE}\n"));
    assert!(table(&guarded).iter().map(|row| &row["note"]).eq(["'=A1", "-x"]));
    assert!(table(&answers("shuffle", guarded)).iter().map(|row| &row["note"]).eq(["'=A1", "-x"]));
}
