//! `trace --text` and `--chat`. The Python tests replay their sentences.

use crate::support::*;

#[test]
fn grade_finds_every_completion_correct() {
    let folder = Folder::with(&[]);
    let regions = "1112312233423444";
    for (shape, clues) in [
        ("--box 3x3", ""),
        ("--box 2x3", ""),
        ("--box 2x2 --symbols A-D", ""),
        ("--box 4x4", "--clues 130"),
        ("--rules anti-knight,windoku", "--clues 30"),
        (&format!("--regions {regions}"), ""),
    ] {
        let output = if cfg!(feature = "parquet") { "chat.parquet" } else { "chat.jsonl" };
        folder
            .succeed(&format!("generate -n 8 --seed 1 {shape} {clues} --add clues -o puzzles.csv"));
        for (flag, column) in [("--chat", "completion"), ("--text", "text")] {
            folder.succeed(&format!("trace puzzles.csv {shape} {flag} -o {output}"));
            let summary = folder.succeed(&format!(
                "grade {output} {shape} --prediction {column} --answer-tag answer --by clues"
            ));
            assert!(summary.starts_with("Records: 8 (8 correct,"), "{shape} {flag}: {summary}");
        }
    }
}

#[test]
fn one_long_chat_or_several_are_read_back_as_json_lines() {
    let puzzles = answers("convert datasets/extreme.txt --sample 12", "");
    // Each is longer than the first opening by which a layout is told.
    let chats = answers("trace --chat --where length>17000", puzzles);
    for count in [1, 3] {
        let summary = answers(
            "grade --prediction completion",
            lines(&chats.lines().take(count).collect::<Vec<_>>()),
        );
        assert!(summary.starts_with(&format!("Records: {count} ({count} correct")), "{summary}");
    }
}

#[test]
fn the_other_columns_stay_and_a_taken_name_gets_a_prefix() {
    let row = &objects(&answers("trace --chat", format!("id,puzzle\n7,{PUZZLE}\n")))[0];
    assert_eq!((&row["id"], &row["puzzle"]), (&7.into(), &PUZZLE.into()));
    assert_eq!(
        (&row["prompt"][0]["role"], &row["completion"][0]["role"]),
        (&"user".into(), &"assistant".into())
    );
    let row = &objects(&answers("trace --text", format!("text,puzzle\nown,{PUZZLE}\n")))[0];
    assert!(row["text"] == "own" && row["ninefold_text"].as_str().unwrap().ends_with("</answer>"));
}

#[test]
fn a_path_that_ends_in_no_solution_is_reported_and_left_out() {
    let run =
        run("trace --text -q --max-steps 30", lines(&[TWO_WAYS, CLASH, PUZZLE, &PUZZLE[1..]]));
    let rows = objects(&run.out);
    assert_eq!((run.status, rows.len(), &rows[0]["puzzle"]), (1, 1, &TWO_WAYS.into()));
    for message in [":2: the puzzle has no solution", ":3: its path was cut short", ":4: "] {
        assert!(run.err.contains(message), "{}", run.err);
    }
}

#[test]
fn where_tests_the_trace_and_the_record() {
    let puzzles = answers("generate -n 40 --seed 1", "");
    let all = objects(&answers("trace --text", puzzles.clone()));
    let length = |row: &serde_json::Value| row["text"].as_str().unwrap().len();
    let (bound, clues) = (length(&all[0]), |row: &serde_json::Value| {
        81 - row["puzzle"].as_str().unwrap().matches('.').count()
    });
    let kept = objects(&answers(
        &format!("trace --text --where length<={bound} --where clues>23"),
        puzzles.clone(),
    ));
    assert!(all.iter().filter(|row| length(row) <= bound && clues(row) > 23).eq(&kept));
    assert!((1..all.len()).contains(&kept.len()));

    let all = objects(&answers("trace", puzzles.clone()));
    let kept = objects(&answers("trace --where steps<58", puzzles));
    assert!(all.iter().filter(|row| row["steps"].as_array().unwrap().len() < 58).eq(&kept));
    assert!((1..all.len()).contains(&kept.len()));
    Folder::with(&[("a.txt", PUZZLE)])
        .assert_refused("trace a.txt --where steps<many -o b.jsonl", "holds numbers");
}
