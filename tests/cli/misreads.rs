//! Files that invite a reader to answer the wrong puzzle, or to lose a record.

use crate::support::*;

fn sheet_rows(puzzle: &str) -> String {
    rows(puzzle).lines().map(|row| apart(row, ",", "") + "\n").collect()
}

const EMPTY_ROW: &str = ",,,,,,,,\n";

/// Puzzles in minlex form, whose top rows are often empty.
fn sparse_puzzles(count: usize) -> Vec<String> {
    let all = answers("canon datasets/minimal.txt", "");
    let puzzles: Vec<String> = all.lines().cycle().take(count).map(String::from).collect();
    assert!(puzzles.iter().any(|puzzle| puzzle.starts_with(".........")));
    puzzles
}

#[test]
fn a_sheet_of_ten_thousand_grids_has_each_answer_in_its_place() {
    let puzzles = sparse_puzzles(10_000);
    let sheet: Vec<String> = puzzles.iter().map(|puzzle| sheet_rows(puzzle)).collect();
    let folder = Folder::with(&[("in", &sheet.join(EMPTY_ROW))]);
    let expected = answers("solve", puzzles.join("\n"));
    assert!(folder.run("solve in --format line").out == expected);
    assert!(answers("solve --format line -j 1", sheet.join(EMPTY_ROW)) == expected);
    let shards =
        (1..=3).map(|shard| folder.run(&format!("solve in --format line --shard {shard}/3")));
    assert!(shards.map(|run| run.out).collect::<String>() == expected);
}

#[test]
fn gaps_numbers_and_an_empty_top_row_do_not_shift_a_sheet() {
    let puzzles = sparse_puzzles(200);
    let expected = answers("solve", puzzles.join("\n"));
    for (above, between, is_numbered) in [(0, 0, false), (1, 1, false), (0, 3, false), (2, 1, true)]
    {
        let grid = |(number, puzzle): (usize, &String)| {
            let title = if is_numbered { format!("{number}{EMPTY_ROW}") } else { String::new() };
            title + &sheet_rows(puzzle)
        };
        let grids: Vec<String> = (1..).zip(&puzzles).map(grid).collect();
        let sheet = EMPTY_ROW.repeat(above) + &grids.join(&EMPTY_ROW.repeat(between));
        assert!(answers("solve --format line", sheet) == expected, "{above} {between}");
    }
}

#[test]
fn a_stray_empty_line_or_sign_does_not_shift_a_sheet() {
    let sheet = include_str!("../cases/wild/sheet-three-rows-apart.csv");
    let expected = answers("solve", sheet);
    for (plain, stray) in [("\n", "\n\n"), ("\n", "\n  \n"), (",,", ",NaN,"), (",6,", ",6E+00,")] {
        assert_eq!(answers("solve", sheet.replacen(plain, stray, 1)), expected, "{stray:?}");
    }
}

#[test]
fn floats_and_empty_cells_are_cells() {
    let floats: String = apart(PUZZLE, ",", "")
        .chars()
        .map(|c| match c {
            ',' => c.to_string(),
            digit => format!("{digit}.0"),
        })
        .collect();
    assert_eq!(answers("solve", floats), lines(&[SOLUTION]));
    let row_of_16x16 =
        run("solve", "10.0,13.0,12.0,14.0,1.0,11.0,2.0,3.0,9.0,5.0,15.0,16.0,6.0,7.0,8.0,4.0");
    assert_eq!(row_of_16x16.out, "INVALID\n");
    let row_with_eight_blanks = run("solve", "7 11 -1 -1 -1 -1 -1 -1 -1 -1 10 9 14 8 5 6");
    assert_eq!(row_with_eight_blanks.out, "INVALID\n");
}

#[test]
fn answers_are_never_taken_for_the_puzzles() {
    let table = |blank| format!("x,y\n{},{SOLUTION}\n", apart(TWO_WAYS, " ", blank));
    assert_eq!(answers("solve", table("?")), "MULTIPLE SOLUTIONS\n");
    for command in ["solve", "check"] {
        let not_understood = run(command, table("blank"));
        assert_ne!(not_understood.status, 0);
        assert!(!not_understood.out.contains(SOLUTION), "{}", not_understood.out);
    }
}

#[test]
fn deleted_candidates_of_hodoku_count_and_are_no_grid() {
    let line = |deleted: &str| format!(":0000:x:+{}:{deleted}::\n", TWO_WAYS);
    assert_eq!(answers("solve", line("")), "MULTIPLE SOLUTIONS\n");
    assert_eq!(answers("solve", line("711")), lines(&[SOLUTION]));
    assert_eq!(answers("solve", line(&["811"; 27].join(" "))), lines(&[OTHER_WAY]));
    assert_eq!(answers("solve", line("711 811")), "NO SOLUTION\n");
}

#[test]
fn a_table_is_never_cut_inside_its_quotes() {
    let note = format!("\"see\n2,{CLASH},x\nabove\"");
    let long_note = format!("\"{}\"", "a line\n".repeat(5000));
    let row = format!("{note},{PUZZLE},{long_note}\n");
    assert_eq!(answers("solve", format!("a,puzzle,b\n{}", row.repeat(9))), lines(&[SOLUTION; 9]));
}

#[test]
fn a_quote_that_never_closes_names_its_line_and_swallows_no_row() {
    let run = run("solve -q", format!("note,puzzle\na,{PUZZLE}\n\"b,{PUZZLE}\nc,{PUZZLE}\n"));
    assert_eq!((run.status, run.out), (1, lines(&[SOLUTION, "INVALID", SOLUTION])));
    assert!(run.err.starts_with("<stdin>:3: a quote opens on this line"), "{}", run.err);
}

#[test]
fn no_record_vanishes() {
    let broken = &PUZZLE[1..];
    for text in [
        format!("NO SOLUTION\n{PUZZLE}\n"),
        format!("LIMIT REACHED\n\n{}", rows(PUZZLE)),
        format!("id,puzzle\n#1,{broken}\n#2,{PUZZLE}\n"),
        format!("note,puzzle\n5\" wide,{broken}\n6\" wide,{PUZZLE}\n"),
        format!("{{\"items\": [{{\"p\": \"{broken}\"}}, {{\"p\": \"{PUZZLE}\"}}]}}"),
    ] {
        let run = run("solve --format line", &*text);
        assert_eq!((run.status, run.out), (1, lines(&["INVALID", SOLUTION])), "{text}");
    }
}

#[test]
fn a_row_that_looks_like_a_date_is_a_row() {
    let puzzle = format!("24.5.1938{}", &EMPTY[9..]);
    assert_eq!(answers("canon", rows(&puzzle)), answers("canon", puzzle));
}

#[test]
fn the_summary_says_which_lines_were_skipped_and_strict_skips_none() {
    let text = format!("Club\n50 puzzles\n# a comment\nin two\nsets\n{PUZZLE}\n");
    let skipped = "Skipped 4 lines of other text: <stdin>:1, <stdin>:2, <stdin>:4 and more\n";
    assert!(run("solve", &*text).err.ends_with(skipped));
    assert!(run("check", &*text).out.contains(skipped));
    let strict = run("solve --strict", &*text);
    assert_eq!((strict.status, strict.out), (1, "INVALID\n".repeat(4) + &lines(&[SOLUTION])));
    assert!(!strict.err.contains("Skipped"));
}

#[test]
fn a_nested_key_can_be_named() {
    let record = format!("{{\"puzzle\": \"{CLASH}\", \"metadata\": {{\"puzzle\": \"{PUZZLE}\"}}}}");
    for text in [format!("{record}\n{record}\n"), format!("[{record},\n{record}]")] {
        assert_eq!(answers("solve --column metadata.puzzle", text), lines(&[SOLUTION; 2]));
    }
}

#[test]
fn a_json_document_on_one_line_may_be_longer_than_any_line() {
    let document =
        format!("{{\"puzzles\": [{}]}}", vec![format!("\"{PUZZLE}\""); 60_000].join(","));
    assert!(answers("solve", document) == lines(&[SOLUTION]).repeat(60_000));
}
