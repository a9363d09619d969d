//! What keeps a training set sound: no stale grid, and no repeat.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

fn nested(grid: &str) -> Value {
    let values: Vec<u32> = grid.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect();
    json!(values.chunks(9).collect::<Vec<_>>())
}

/// The solution's first three rows, and the clues of the rest.
fn partial_state() -> String {
    format!("{}{}", &SOLUTION[..27], &PUZZLE[27..])
}

#[test]
fn shuffle_transforms_every_grid_of_a_json_record() {
    let record = json!({
        "question": PUZZLE,
        "answer": SOLUTION,
        "metadata": {"puzzle": nested(PUZZLE), "solution": nested(SOLUTION), "id": 7},
        "states": [partial_state(), SOLUTION],
    });
    let shuffled = answers("shuffle --column question", format!("{record}\n"));
    let new: Value = serde_json::from_str(&shuffled).unwrap();
    let (puzzle, solution) = (new["question"].as_str().unwrap(), new["answer"].as_str().unwrap());
    assert_ne!(puzzle, PUZZLE);
    assert_eq!(answers("solve", puzzle), lines(&[solution]));
    let metadata = json!({"puzzle": nested(puzzle), "solution": nested(solution), "id": 7});
    assert_eq!((&new["metadata"], &new["states"][1]), (&metadata, &new["answer"]));
    assert_eq!(answers("solve", new["states"][0].as_str().unwrap()), lines(&[solution]));
}

#[test]
fn shuffle_transforms_a_column_with_a_partial_state() {
    let input = format!("puzzle,state\n{PUZZLE},{}\n", partial_state());
    let row = &table(&answers("shuffle --column puzzle", input))[0];
    assert_ne!(row["state"], partial_state());
    assert_eq!(answers("solve", &*row["state"]), answers("solve", &*row["puzzle"]));
}

#[test]
fn distinct_gives_exactly_n_classes_or_says_that_there_are_no_more() {
    let classes = |puzzles: &str| answers("canon --unique --box 2x3", puzzles).lines().count();
    let request = "generate -n 2000 --box 2x3 --seed 1";
    let distinct = answers(&format!("{request} --distinct -j 1"), "");
    assert!(classes(&answers(request, "")) < 2000);
    assert_eq!((distinct.lines().count(), classes(&distinct)), (2000, 2000));
    assert_eq!(distinct, answers(&format!("{request} --distinct -j 3"), ""));

    // That is all the minimal 4x4 puzzles.
    let small = run("generate -n 100 --box 2x2 --distinct --seed 1", "");
    assert_eq!((small.status, small.out.lines().count()), (1, 36));
    assert!(small.err.contains("only 36 of the 100"), "{}", small.err);
}

#[test]
fn generate_takes_levels_at_any_size_and_adds_the_columns_of_convert() {
    for (shape, levels, expected) in
        [("3x3", "2-3", "23"), ("2x3", "2", "2"), ("4x4 --clues 130", "1", "1")]
    {
        let request = format!("generate -n 12 --seed 1 --difficulty {levels} --box {shape}");
        let columns = "--add solution,level --to csv";
        let csv = answers(&format!("{request} {columns}"), "");
        let convert = format!("convert {columns} --box {}", &shape[..3]);
        assert_eq!(csv, answers(&convert, answers(&request, "")));
        let found: BTreeSet<_> = table(&csv).iter().map(|row| row["level"].clone()).collect();
        assert_eq!(String::from_iter(found), expected);
    }
}

#[test]
fn trace_writes_one_object_for_each_record() {
    let traced = run("trace", lines(&[PUZZLE, "INVALID", CLASH, TWO_WAYS]));
    let status = |line| serde_json::from_str::<Value>(line).unwrap()["status"].take();
    let statuses: Vec<Value> = traced.out.lines().map(status).collect();
    assert_eq!(statuses, ["unique", "invalid", "conflict", "multiple"]);
    assert_eq!(traced.status, 1);
}
