//! What `grade` takes for the final answer of a reply, and that `shuffle` keeps each such answer right.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

fn rows_of(grid: &str) -> Vec<&str> {
    let size = grid.len().isqrt();
    (0..size).map(|row| &grid[row * size..][..size]).collect()
}

/// Each row of `grid` as `write` gives it, from its number and its cells with `separator` between them.
fn by_rows(grid: &str, separator: &str, write: impl Fn(usize, String) -> String) -> String {
    (1..)
        .zip(rows_of(grid))
        .map(|(number, row)| write(number, apart(row, separator, ".")))
        .collect()
}

fn ruled(grid: &str) -> String {
    let order = grid.len().isqrt().isqrt();
    let rule = format!("{}+\n", format!("+{}", "-".repeat(2 * order + 1)).repeat(order));
    let rows = by_rows(grid, " ", |number, row| {
        let boxes = row.as_bytes().chunks(2 * order).map(|it| str::from_utf8(it).unwrap().trim());
        let floor = if number % order == 0 { &rule } else { "" };
        format!("| {} |\n{floor}", boxes.collect::<Vec<_>>().join(" | "))
    });
    rule + &rows
}

/// `grid` in each way in which models write one.
fn spellings(grid: &str) -> Vec<String> {
    let size = grid.len().isqrt();
    let markdown_header = format!("{}|\n{}|\n", "|   ".repeat(size), "|---".repeat(size));
    let latex = by_rows(grid, " & ", |_, row| format!("{row} \\\\\n\\hline\n"));
    vec![
        grid.into(),
        apart(grid, ",", "."),
        format!("[{}]", apart(grid, ", ", ".")),
        by_rows(grid, "", |_, row| row + "\n"),
        by_rows(grid, " ", |_, row| row + "\n"),
        by_rows(grid, " ", |number, row| format!("Row {number}: {row}\n")),
        format!(
            "[{}]",
            by_rows(grid, ", ", |_, row| format!("[{row}],\n")).trim_end_matches(",\n")
        ),
        format!("\n{markdown_header}{}", by_rows(grid, " | ", |_, row| format!("| {row} |\n"))),
        format!("\\begin{{array}}{{{}|}}\n\\hline\n{latex}\\end{{array}}", "|c".repeat(size)),
        format!("\n{}", ruled(grid)),
    ]
}

/// `answer` in each setting in which it is the final one.
fn settings(answer: &str, puzzle: &str) -> Vec<Value> {
    vec![
        json!(answer),
        json!(format!("The answer is {answer}.")),
        json!(format!("<answer>{answer}</answer>")),
        json!(format!("So it is $\\boxed{{{answer}}}$")),
        json!(format!("Here you go:\n```\n{answer}\n```\nDone!")),
        json!(format!("<think>We start from {puzzle}.</think>\n<answer>\n{answer}\n</answer>")),
        json!(format!("{answer}\n\nThe puzzle was {puzzle}")),
        json!({"role": "assistant", "content": answer}),
        json!([{"role": "user", "content": "Solve it."}, {"role": "assistant", "content": answer}]),
    ]
}

/// The CSV's row for each record of JSON lines with a puzzle and a reply.
fn graded(records: &str) -> Vec<Row> {
    table(&answers("grade --column puzzle --prediction reply --csv -", records))
}

fn grade_of(puzzle: &str, reply: impl Into<Value>) -> Row {
    graded(&format!("{}\n", json!({"puzzle": puzzle, "reply": reply.into()}))).remove(0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_right_answer_in_any_form_is_still_right_after_a_shuffle(seed: u32) {
        for shape in ["3x3", "2x2", "4x4 --clues 160"] {
            let puzzles = answers(&format!("generate -n 10 --seed {seed} --box {shape}"), "");
            let solutions = answers("solve", &*puzzles);
            let mut records = String::new();
            for (form, (puzzle, solution)) in puzzles.lines().zip(solutions.lines()).enumerate() {
                for reply in settings(&spellings(solution)[form], puzzle) {
                    records += &format!("{}\n", json!({"puzzle": puzzle, "reply": reply}));
                }
            }
            let shuffled = answers(&format!("shuffle --column puzzle --seed {seed}"), &*records);
            for text in [&records, &shuffled] {
                let rows = graded(text);
                prop_assert_eq!(rows.len(), 90);
                for (row, record) in rows.iter().zip(text.lines()) {
                    prop_assert_eq!(&row["result"], "correct", "{}", record);
                }
            }
            let changed = records.lines().zip(shuffled.lines()).filter(|(old, new)| old != new);
            prop_assert!(changed.count() >= 88);
            let around_grids = |text: &str| text.replace(|it: char| it.is_ascii_alphanumeric() || it == '.', "");
            prop_assert_eq!(around_grids(&records), around_grids(&shuffled));
        }
    }
}

#[test]
fn reasoning_never_counts() {
    let wrong = SOLUTION.replacen("81", "18", 1);
    let thought = format!("<think>It is {SOLUTION}.</think>");
    for (reply, result) in [
        (json!(format!("{thought} I cannot solve it")), "unreadable"),
        (json!(format!("{thought}<answer>{}", &SOLUTION[..50])), "unreadable"),
        (json!(format!("{thought}<answer>{wrong}</answer>")), "wrong"),
        (json!(format!("<think>It is {SOLUTION}")), "unreadable"),
        (json!(format!("◁think▷{SOLUTION}◁/think▷ No idea.")), "unreadable"),
        (json!(format!("analysisIt is {SOLUTION} assistantfinalNo idea.")), "unreadable"),
        (json!(format!("Attempt: {SOLUTION}\nNo. Final answer: {}", &wrong[..40])), "unreadable"),
        (json!(format!("{SOLUTION} is my final answer. It has 81 digits.")), "correct"),
        (
            json!(format!("I will use <think> and <answer> tags. <answer>{SOLUTION}</answer>")),
            "correct",
        ),
        (json!(format!("It is {SOLUTION}.</think> I give up.")), "unreadable"),
        (json!({"role": "assistant", "content": wrong, "reasoning_content": SOLUTION}), "wrong"),
        (json!({"reasoning_content": SOLUTION, "content": "No idea."}), "unreadable"),
        (
            json!([{"role": "assistant", "content": wrong}, {"role": "user", "content": SOLUTION}]),
            "wrong",
        ),
    ] {
        assert_eq!(grade_of(PUZZLE, reply.clone())["result"], result, "{reply}");
    }
}

#[test]
fn a_marked_answer_is_all_that_is_read() {
    let wrong = SOLUTION.replacen("81", "18", 1);
    for (reply, answer) in [
        (format!("<answer>{wrong}</answer> or perhaps {SOLUTION}"), &*wrong),
        (format!("\\boxed{{{SOLUTION}}} and not {wrong}"), SOLUTION),
        (format!("<answer>{wrong} or {SOLUTION}</answer>"), ""),
        (format!("<answer>{SOLUTION}</answer> I put it in <answer> tags."), SOLUTION),
        (
            format!("<answer>{SOLUTION}</answer><solution>By singles.</solution> \\boxed{{yes}}"),
            SOLUTION,
        ),
        (format!("So the corner is \\boxed{{8}}.\n{SOLUTION}"), SOLUTION),
        (format!("{SOLUTION} <answer>I am not sure</answer>"), ""),
    ] {
        assert_eq!(grade_of(PUZZLE, &*reply)["answer"], answer, "{reply}");
    }
}

#[test]
fn what_follows_a_right_grid_to_check_it_is_no_answer() {
    let listed = |name: &str, cell_of: fn(usize, usize) -> usize| {
        let cells = (0..81).map(|at| &SOLUTION[cell_of(at / 9, at % 9)..][..1]).collect::<String>();
        by_rows(&cells, " ", |number, row| format!("{name} {number}: {row}\n"))
    };
    for afterword in [
        listed("Column", |column, row| row * 9 + column),
        listed("Box", |unit, at| (unit / 3 * 3 + at / 3) * 9 + unit % 3 * 3 + at % 3),
        format!("The puzzle was:\n{}", spellings(PUZZLE)[3]),
        "\n1 2 3 4 5 6 7 8 9".into(),
    ] {
        let row = grade_of(PUZZLE, format!("{}{afterword}", spellings(SOLUTION)[3]));
        assert_eq!([&row["result"], &row["answer"]], ["correct", SOLUTION], "{afterword}");
    }
}

#[test]
fn a_prompt_is_read_for_its_grid_and_a_conversation_is_one_record() {
    let prompt = format!("Use digits 1-9:\n{}", spellings(PUZZLE)[3]);
    assert_eq!(
        answers("solve --format line", format!("{}\n", json!({"prompt": prompt}))),
        lines(&[SOLUTION])
    );
    let messages =
        json!([{"role": "user", "content": prompt}, {"role": "assistant", "content": SOLUTION}]);
    for chat in [json!({"messages": messages}), messages] {
        assert_eq!(
            answers("solve --format line", format!("{chat}\n")),
            lines(&[SOLUTION]),
            "{chat}"
        );
    }
}

#[test]
fn the_share_of_right_blanks_is_a_sound_reward() {
    let counts = |row: Row| [row["blanks_right"].clone(), row["blanks"].clone()];
    let half_way = OTHER_WAY.replacen('7', "8", 1);
    assert_eq!(counts(grade_of(TWO_WAYS, half_way)), ["3", "4"]);
    let cells = PUZZLE.chars().zip(SOLUTION.chars());
    let over_the_clues = cells.map(|(clue, right)| match clue {
        '.' => right,
        '1' => '2',
        _ => '1',
    });
    assert_eq!(counts(grade_of(PUZZLE, over_the_clues.collect::<String>())), ["0", "57"]);
}

#[test]
fn the_summary_takes_a_group_for_each_record() {
    let rows = (0..20_000).map(|id| format!("id{id},{PUZZLE},{SOLUTION}\n"));
    let input = format!("id,puzzle,reply\n{}", rows.collect::<String>());
    let summary = answers("grade --prediction reply --by id", input);
    assert_eq!(summary.lines().filter(|line| line.trim_start().starts_with("id")).count(), 20_001);
}
