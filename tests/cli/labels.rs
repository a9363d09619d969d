//! `shuffle` leaves no label stale: it transforms a field, or refuses it.

use serde_json::json;

use crate::support::*;

#[test]
fn a_label_that_counts_from_zero_stays_right() {
    let puzzles = answers("generate -n 200 --seed 1", "");
    let less_one = |grid: &str| grid.bytes().map(|digit| digit - b'1').collect::<Vec<u8>>();
    let solutions = answers("solve", &*puzzles);
    let records = puzzles.lines().zip(solutions.lines()).map(|(puzzle, solution)| {
        let text: String = less_one(solution).iter().map(u8::to_string).collect();
        format!("{}\n", json!({"puzzle": puzzle, "label": less_one(solution), "text": text}))
    });
    let shuffled = answers("shuffle --column puzzle", records.collect::<String>());
    let solutions = answers("solve --column puzzle", &*shuffled);
    assert_eq!(solutions.lines().count(), 200);
    for (record, solution) in objects(&shuffled).iter().zip(solutions.lines()) {
        let text: String = less_one(solution).iter().map(u8::to_string).collect();
        assert_eq!((&record["label"], &record["text"]), (&json!(less_one(solution)), &json!(text)));
    }
}

#[test]
fn a_pattern_of_clues_moves_with_its_puzzle() {
    let pattern = |puzzle: &str| puzzle.replace(|cell: char| cell.is_ascii_digit(), "x");
    let input = format!("puzzle,pattern\n{PUZZLE},{}\n", pattern(PUZZLE));
    let row = &table(&answers("shuffle --column puzzle", input))[0];
    assert_ne!(row["puzzle"], PUZZLE);
    assert_eq!(row["pattern"], pattern(&row["puzzle"]));

    let alone = answers("shuffle", lines(&[&pattern(PUZZLE)]));
    assert_eq!(answers("canon --pattern", alone), answers("canon --pattern", pattern(PUZZLE)));
}

#[test]
fn steps_are_refused_until_the_user_settles_them() {
    let folder = Folder::with(&[("steps.jsonl", &answers("trace", PUZZLE))]);
    folder.assert_refused("shuffle steps.jsonl -o out.jsonl", "--drop \"steps");
    let before = objects(&folder.read("steps.jsonl")).remove(0);
    let kept = objects(&folder.succeed("shuffle steps.jsonl --keep steps")).remove(0);
    assert!(kept["steps"] == before["steps"] && kept["puzzle"] != before["puzzle"]);
    let dropped = objects(&folder.succeed("shuffle steps.jsonl --drop steps")).remove(0);
    assert!(dropped.get("steps").is_none() && dropped["puzzle"] == kept["puzzle"]);
    folder.assert_refused("shuffle steps.jsonl --drop steps --keep stpes -o out.jsonl", "stpes");
}

#[test]
fn text_that_names_a_place_is_refused_and_other_text_is_kept() {
    let places = ["r1c2 is 1", "Look at row 3", "the third column is easy", "start at (4, 7)"];
    let moves =
        ["R1 C1 = 8", "grid[0][2] = 4", "A1=8", "Place 8 in A1", "Row: 1, Column: 3", "1,1,8"];
    let in_html: String = SOLUTION.chars().map(|digit| format!("<td>{digit}</td>")).collect();
    let in_name = format!("img/sudoku_{}.png", PUZZLE.replace('.', "0"));
    let spellings = [&*in_html, &in_name, &SOLUTION[9..18]];
    for hint in places.into_iter().chain(moves).chain(spellings) {
        let folder = Folder::with(&[("in.csv", &format!("puzzle,hint\n{PUZZLE},\"{hint}\"\n"))]);
        folder.assert_refused("shuffle in.csv -o out.csv", "--keep \"hint\"");
        assert_eq!(table(&folder.succeed("shuffle in.csv --keep hint"))[0]["hint"], hint);
        assert!(folder.succeed("shuffle in.csv --drop hint").starts_with("puzzle\n"));
    }
    for note in [
        "Fill each row, column and box with 1-9",
        "Give each row 9 digits, from the first row to the last.",
        "Format: Row 1: ..., Row 2: ...",
        "[0.1, 0.5, 0.2]",
        "[0, 1, 1, 0, 1]",
        "2024-05-01",
        "0123456789abcdef",
    ] {
        let input = format!("puzzle,note\n{PUZZLE},\"{note}\"\n");
        assert_eq!(table(&answers("shuffle", input))[0]["note"], note);
    }
}

#[test]
fn a_set_of_other_rules_is_refused_and_the_other_commands_name_the_flag() {
    let regions: String = "123456789".chars().flat_map(|row| [row; 9]).collect();
    for (rules, read_as, flag) in [
        ("--diagonal".to_owned(), "", "--diagonal"),
        ("--box 3x2".to_owned(), "--box 2x3", "--box 3x2"),
        (format!("--regions {regions}"), "", "--regions"),
    ] {
        let folder = Folder::with(&[]);
        folder.succeed(&format!("generate -n 40 --seed 1 {rules} --add solution -o set.csv"));
        folder.assert_refused(&format!("shuffle set.csv {read_as} -o out.csv"), flag);
        for command in ["solve", "check", "bench -s auto -j 1 --rounds 1"] {
            let run = folder.run(&format!("{command} set.csv {read_as}"));
            assert!(run.err.contains(flag), "{command} {rules}: {}", run.err);
        }
        folder.succeed(&format!("shuffle set.csv {rules} -o out.csv"));
        folder.succeed(&format!("check out.csv {rules}"));
    }
    let unlabelled = Folder::with(&[("in", &answers("generate -n 40 --seed 1 --diagonal", ""))]);
    unlabelled.assert_refused("shuffle in -o out", "--diagonal");
    unlabelled.succeed("generate -n 40 --seed 1 --box 3x2 -o turned");
    unlabelled.assert_refused("shuffle turned --box 2x3 -o out", "--box 3x2");
}

#[test]
fn a_set_with_faulty_puzzles_is_not_taken_for_one_of_other_rules() {
    for set in
        [std::fs::read_to_string("datasets/mixed.txt").unwrap(), lines(&[TWO_WAYS, EMPTY, CLASH])]
    {
        answers("shuffle", set);
    }
}

#[test]
fn a_label_whose_clues_are_masked_still_counts_from_zero() {
    let label = |puzzle: &str, solution: &str| {
        let class =
            |(clue, digit): (u8, u8)| if clue == b'.' { i32::from(digit - b'1') } else { -1 };
        json!(puzzle.bytes().zip(solution.bytes()).map(class).collect::<Vec<_>>())
    };
    let record = json!({"puzzle": PUZZLE, "label": label(PUZZLE, SOLUTION)});
    for new in objects(&answers("shuffle --column puzzle --copies 5", format!("{record}\n"))) {
        let puzzle = new["puzzle"].as_str().unwrap();
        assert_eq!(new["label"], label(puzzle, &answers("solve", puzzle)));
    }
}

#[test]
fn a_kept_column_still_has_its_grids_transformed() {
    let record = json!({"puzzle": PUZZLE, "reply": format!("r1c1 is 8, so it is {SOLUTION}")});
    let shuffled = answers("shuffle --keep reply", format!("{record}\n"));
    assert!(shuffled.contains("r1c1 is 8, so it is ") && !shuffled.contains(PUZZLE));
    assert!(answers("grade --prediction reply", shuffled).contains("(1 correct,"));
}

#[test]
fn solutions_in_a_list_of_their_own_are_not_dropped() {
    let by_column =
        json!({"puzzle": {"0": PUZZLE, "1": PUZZLE}, "solution": {"0": SOLUTION, "1": SOLUTION}});
    let by_list = json!({"puzzles": [PUZZLE, PUZZLE], "solutions": [SOLUTION, SOLUTION]});
    for document in [by_column, by_list] {
        let folder = Folder::with(&[("in.json", &document.to_string())]);
        folder.assert_refused("shuffle in.json -o out.jsonl", "would be lost");
        folder.assert_refused("convert in.json -o out.csv", "would be lost");
        assert_eq!(folder.succeed("convert in.json --to line"), lines(&[PUZZLE; 2]));
    }
}
