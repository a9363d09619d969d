//! Every record keeps its place, and nothing else takes one.

use serde_json::json;

use crate::support::*;

/// Solves `input`, and expects `SOLUTION` for each `S` of `pattern` and `INVALID` for each `-`.
#[track_caller]
fn assert_answers(input: &str, pattern: &str) {
    let expected: Vec<&str> =
        pattern.chars().map(|it| if it == 'S' { SOLUTION } else { "INVALID" }).collect();
    let run = run("solve -q --format line", input);
    assert_eq!(
        (run.out, run.status),
        (lines(&expected), i32::from(pattern.contains('-'))),
        "{input}{}",
        run.err
    );
}

#[test]
fn a_record_that_starts_with_a_hash_is_no_comment() {
    assert_answers(&lines(&[PUZZLE, &format!("#{}", &PUZZLE[1..]), PUZZLE]), "S-S");
    assert_answers(&lines(&[PUZZLE, &format!("#2 {PUZZLE}"), PUZZLE]), "SSS");
    assert_answers(&format!("id,puzzle\n2,{PUZZLE}\n# 3,{PUZZLE}\n4,{PUZZLE}\n"), "SSS");
}

#[test]
fn a_puzzle_that_is_commented_out_is_counted_in_the_summary() {
    let run =
        run("solve", lines(&[PUZZLE, &format!("# {PUZZLE}"), &format!("#{PUZZLE}"), "# a note"]));
    assert_eq!((run.status, run.out), (0, lines(&[SOLUTION])));
    assert!(run.err.contains("Skipped 2 commented-out puzzles"), "{}", run.err);
}

#[test]
fn an_empty_cell_in_a_table_of_one_column_is_a_record() {
    assert_answers(&lines(&["puzzle", PUZZLE, "\"\"", PUZZLE]), "S-S");
}

#[test]
fn a_grid_with_other_blanks_among_several_is_a_record() {
    for blank in ["O", " ", "#"] {
        let grids = [rows(PUZZLE), rows(&PUZZLE.replace('.', blank)), rows(PUZZLE)].join("\n");
        assert_answers(&grids, "S-S");
        let folder = Folder::with(&[("test", TWO_WAYS), ("train", &grids)]);
        assert!(folder.run("check test --against train --csv -").out.contains("invalid"));
    }
}

#[test]
fn rows_between_two_lone_quotes_are_not_swallowed() {
    let table = format!("puzzle,note\n{PUZZLE},\"\n{PUZZLE},fine\n{PUZZLE},\"\n{PUZZLE},fine\n");
    assert_answers(&table, "-S-S");
    let table =
        format!("puzzle,note\n{PUZZLE},\"5 inch\n{PUZZLE},fine\n{PUZZLE},6\"\n{PUZZLE},fine\n");
    assert_answers(&table, "-SSS");
}

#[test]
fn dashes_under_a_header_are_no_puzzle() {
    let header: Vec<String> = (1..=81).map(|cell| format!("c{cell}")).collect();
    let table = lines(&[&header.join(","), &["-"; 81].join(","), &apart(PUZZLE, ",", "0")]);
    assert_answers(&table, "S");
    let without_header = table.split_once('\n').unwrap().1;
    assert_eq!(answers("solve", without_header), lines(&["MULTIPLE SOLUTIONS", SOLUTION]));
}

#[test]
fn what_stands_around_a_puzzle_does_not_hide_it() {
    assert_answers(
        &format!("{{\"puzzle\": \"{PUZZLE}\", \"loss\": NaN, \"low\": -Infinity}}\n").repeat(2),
        "SS",
    );
    assert_answers(&format!("{}  from the Sunday paper\n", rows(PUZZLE).trim_end()), "S");
    assert_answers(&format!("800x600:24 JPG\n{}", rows(PUZZLE)), "S");
    assert_answers(&format!("{}\n", json!({"a": PUZZLE, "b": PUZZLE, "c": PUZZLE})), "SSS");
    assert_answers(&format!("{}\n", json!({"a": PUZZLE, "b": null, "c": PUZZLE})), "S-S");
}

#[test]
fn a_title_is_no_row_and_a_row_of_dashes_in_a_cell_is_no_underline() {
    let small = "100. An easy one\n. . 4 .\n. 3 2 .\n3 . . 4\n1 . . .\n";
    assert_eq!(answers("solve --format line", small.repeat(2)), "2143432132141432\n".repeat(2));
    let puzzle = format!(".........{}", &SOLUTION[9..]).replace('.', "-");
    assert_answers(&format!("x;rating\n\"{}\";1\n", rows(&puzzle).trim_end()), "S");
}

#[test]
fn a_6x6_with_a_bar_between_all_cells_asks_for_its_boxes() {
    let puzzle = answers("generate -n 1 --seed 1 --box 2x3", "");
    let grid: String = (0..6).map(|row| apart(&puzzle[row * 6..][..6], "|", ".") + "\n").collect();
    let folder = Folder::with(&[("in", &grid)]);
    folder.assert_refused("solve in", "--box 2x3");
    assert_eq!(
        folder.succeed("solve in --box 2x3 --format line"),
        answers("solve --box 2x3", puzzle)
    );
}

#[test]
fn a_binary_file_is_never_read_as_text() {
    let text = lines(&[PUZZLE; 30]);
    let mut tar = vec![0; 512];
    tar[..6].copy_from_slice(b"in.txt");
    tar[257..265].copy_from_slice(b"ustar\x0000");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packed, &[&tar, text.as_bytes()].concat()).unwrap();
    for (bytes, cause) in [
        (packed.finish().unwrap(), "tar archive"),
        ([b"\x04\x22\x4d\x18\x64\x40\xa7\n", text.as_bytes()].concat(), "lz4"),
        ([b"ARROW1\0\0\n", text.as_bytes()].concat(), "Arrow data is cut short"),
        (text.bytes().flat_map(|byte| [byte, 0]).collect(), "--encoding utf-16le"),
        (one_hot_array(), "one-hot"),
    ] {
        let folder = Folder::with(&[]);
        std::fs::write(folder.path("in"), bytes).unwrap();
        folder.assert_refused("solve in -o out", cause);
    }
}

/// `PUZZLE` as a `.npy` file with an axis for the digits.
fn one_hot_array() -> Vec<u8> {
    let header =
        format!("{:<117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (9, 9, 9), }");
    let cells =
        PUZZLE.bytes().flat_map(|cell| (b'1'..=b'9').map(move |digit| u8::from(cell == digit)));
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(cells).collect()
}
