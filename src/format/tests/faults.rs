//! Broken records, and what they may not do to their neighbours.

use super::*;
use crate::format::text::MAX_LINE;
use crate::grid::Sudoku;

#[test]
fn lines_and_grids_mix_with_comments_zeros_and_crlf() {
    let text = format!(
        "\u{feff}# title\n\n{A}\n{}# next\n{}\n  {}  ",
        rows(B),
        rows(C),
        A.replace('.', "0")
    );
    let expected = [at(3, A), at(4, B), at(14, C), at(24, A)];
    assert_eq!(read(&text), expected);
    assert_eq!(read(text.replace('\n', "\r\n")), expected);
}

#[test]
fn a_broken_line_names_its_fault_and_costs_no_neighbour() {
    for (broken, cause) in [
        (A.as_bytes()[1..].to_vec(), "the puzzle has 80 cells"),
        (format!("{A}1").into_bytes(), "the puzzle has 82 cells"),
        (format!("  {}", A.replacen('9', "q", 1)).into_bytes(), "unexpected 'q' at column 8"),
        (A.replacen('9', "é", 1).into_bytes(), "unexpected 'é' at column 6"),
        (A.replacen('9', "\u{1b}", 1).into_bytes(), "unexpected '\\u{1b}' at column 6"),
        ([b"\xff", A.as_bytes()].concat(), "unexpected byte that is not UTF-8 at column 1"),
        (b"123456789".to_vec(), "the grid has 1 row, not 9"),
        (b"oops".to_vec(), "unexpected 'o' at column 1"),
    ] {
        let records =
            read([format!("{B}\n").as_bytes(), &broken, format!("\n{C}\n").as_bytes()].concat());
        assert_eq!((records.len(), &records[0], &records[2]), (3, &at(1, B), &at(3, C)));
        assert!(records[1].starts_with(&at(2, cause)), "{}", records[1]);
    }
}

#[test]
fn short_broken_lines_in_a_row_are_one_record_each() {
    assert_eq!(read(format!("{A}\n1234\n12\nwords\n{B}\n")).len(), 5);
}

#[test]
fn a_broken_grid_is_one_record() {
    for (broken, line, cause) in [
        (rows(&B[9..]), 11, "the grid has 8 rows, not 9"),
        (rows(B) + "123456789\n", 11, "the grid has 10 rows, not 9"),
        (rows(&B[..80]), 19, "the row has 8 cells, not 9"),
        (rows(&B.replacen('3', "q", 1)), 12, "unexpected 'q' at column 1"),
    ] {
        let records = read(format!("{}\n{broken}\n{}", rows(A), rows(C)));
        assert_eq!((records.len(), &records[0]), (3, &at(1, A)));
        assert!(records[1].starts_with(&at(line, cause)), "{}", records[1]);
        assert!(records[2].ends_with(C));
    }
}

#[test]
fn a_row_lost_among_touching_grids_never_shifts_the_others() {
    let puzzles = [A, B, C, A, B];
    let text: String = puzzles.map(rows).concat();
    let mut answered = 0;
    for lost in 0..45 {
        let records = read(format!("{}{}", &text[..lost * 10], &text[lost * 10 + 10..]));
        assert_eq!(records.len(), 5);
        for (index, record) in records.iter().enumerate() {
            let is_answered = record.ends_with(puzzles[index]);
            assert!(
                is_answered != record.contains(" rows") && !(is_answered && index == lost / 9),
                "{lost}: {record}"
            );
            answered += usize::from(is_answered);
        }
    }
    assert!(answered >= 45 * 3, "only {answered} grids were saved");
}

#[test]
fn a_long_run_of_touching_grids_is_read_in_pieces() {
    let records =
        read_as([A, B, C].map(rows).concat().repeat(4000).as_bytes(), usize::MAX, 64, false)
            .unwrap();
    assert!(
        records.into_iter().eq((0..12_000).map(|index| at(index * 9 + 1, [A, B, C][index % 3])))
    );
}

#[test]
fn a_line_over_the_limit_is_one_invalid_record() {
    for (length, cause) in [
        (MAX_LINE, "the puzzle has 1048576 cells"),
        (MAX_LINE + 1, "the line is longer"),
        (5 * MAX_LINE, "the line is longer"),
    ] {
        for end in ["\n", "\r\n"] {
            let text = format!("{A}{end}{}{end}{B}", "1".repeat(length));
            let records = read_as(text.as_bytes(), usize::MAX, 64, false).unwrap();
            assert_eq!((records.len(), &records[2]), (3, &at(3, B)));
            assert!(records[1].starts_with(&at(2, cause)), "{}", records[1]);
        }
    }
}

#[test]
fn an_input_without_anything_like_a_record_is_an_error_unless_empty() {
    for is_live in [false, true] {
        for text in ["Dear reader,\nno puzzles today.\n", "# only a comment\n", "\0\u{1}\u{2}"] {
            assert!(
                read_as(text.as_bytes(), 5, 64, is_live).is_err_and(
                    |it| it.to_string() == ReadError::NoRecords("in".into()).to_string()
                ),
                "{text:?}"
            );
        }
        for text in ["", "\n \r\n", "\u{feff}"] {
            assert_eq!(read_as(text.as_bytes(), 5, 64, is_live).unwrap(), [""; 0]);
        }
    }
}

#[test]
fn a_text_parses_as_exactly_one_puzzle() {
    assert_eq!(rows(A).parse::<Sudoku>().unwrap().to_string(), A);
    let error = |text: &str| text.parse::<Sudoku>().unwrap_err().to_string();
    assert_eq!(error(""), "expected one puzzle, found 0");
    assert_eq!(error(&format!("{A}\n{B}")), "expected one puzzle, found 2");
    assert!(error(&A[1..]).starts_with("the puzzle has 80 cells"));
}

#[test]
fn a_broken_first_record_is_not_a_title() {
    for first in [&A[1..], &A[..30], "53..7", "4.3E+80", &A.replace('9', "?")] {
        for text in [
            format!("{first}\n{B}\n"),
            format!("id,puzzle\n1,{first}\n2,{B}\n"),
            format!("1;{first}\n2;{B}\n3;{B}\n"),
        ] {
            let records = contents(&text);
            assert!(records[0].contains(' ') && records[1] == B, "{text}: {records:?}");
        }
    }
}

#[test]
fn the_solution_is_never_taken_for_a_broken_puzzle() {
    for broken in [&A[1..], "4.3002E+78", &A.replace('9', "?"), &A.replacen('8', " ", 1)] {
        for text in [
            format!("{broken} {FULL}\n"),
            format!("{broken},{FULL}\n"),
            format!("a,b\n{FULL},{broken}\n"),
        ] {
            let records = contents(&text);
            assert!(records.len() == 1 && records[0].contains(' '), "{text}: {records:?}");
        }
    }
    let shifted = contents(format!("id,puzzle,solution\n1,{A},{FULL}\n2,{A},{FULL}\n{A},{FULL}\n"));
    assert!(shifted[2].contains("columns have shifted"));
    assert!(contents(format!("{A}\n7 {}\n", &A[1..]))[1].starts_with("the puzzle has 80 cells"));
    assert!(contents(format!("{A}\n{A}\n{A} {B}\n"))[2].contains("two puzzles"));
}

#[test]
fn a_puzzle_that_a_spreadsheet_rounded_is_named_as_such() {
    let records = contents("quizzes,solutions\n4.3E+80,8.64371E+80\n4.01E+79,3.46179E+80\n");
    assert!(
        records.len() == 2
            && records[0]
                .starts_with("a spreadsheet has turned the puzzle into the number 4.3E+80"),
        "{records:?}"
    );
}

#[test]
fn a_stray_quote_or_a_broken_object_costs_no_neighbour() {
    assert_eq!(
        read(format!("note,puzzle\n\"open,{A}\nb,{B}\n5\" c,{C}\n")),
        [at(2, &error::Cause::OpenQuote.to_string()), at(3, B), at(4, C)]
    );
    let records = contents(format!("{{\"p\": \"{A}\n{{\"p\": \"{B}\"}}\n{{\"q\": 1}}\n"));
    assert!(
        records[0].contains("not a JSON object")
            && records[1] == B
            && records[2].contains("no key \"p\""),
        "{records:?}"
    );
}

#[test]
fn a_grid_in_bands_that_lacks_a_row_or_holds_prose_is_one_record() {
    let banded = |puzzle: &str| {
        puzzle
            .as_bytes()
            .chunks(27)
            .map(|band| rows(&String::from_utf8_lossy(band)) + "\n")
            .collect::<String>()
    };
    for broken in [
        banded(B).replacen("9...4....\n", "", 1),
        rows(B).replacen("9...4....", "a line of prose", 1),
    ] {
        let records = contents(banded(A) + &broken + "\n" + &banded(C));
        assert!(
            records.len() == 3 && records[0] == A && records[1].contains(' ') && records[2] == C,
            "{records:?}"
        );
    }
}

#[test]
fn a_band_lost_among_evenly_spaced_bands_never_shifts_the_others() {
    let puzzles = [A, B, C, A];
    let bands: Vec<String> = puzzles
        .iter()
        .flat_map(|puzzle| [0, 27, 54].map(|at| rows(&puzzle[at..at + 27])))
        .collect();
    assert_eq!(contents(bands.join("\n")), puzzles);
    for lost in 0..12 {
        let records = contents([&bands[..lost], &bands[lost + 1..]].concat().join("\n"));
        assert!(records.len() == 4 && records[lost / 3].contains(" rows"), "{lost}: {records:?}");
        assert!(
            records
                .iter()
                .zip(puzzles)
                .all(|(record, own)| record == own || record.contains(" rows"))
        );
        assert!(
            records.iter().filter(|record| record.contains(" rows")).count() <= 2,
            "{records:?}"
        );
    }
}

#[test]
fn a_broken_record_passes_for_no_title_comment_solution_or_other_puzzle() {
    let [a, b, c] = [A, B, C].map(|puzzle| spaced(puzzle, ","));
    let numbered = (1..)
        .zip([A, &B[1..], C, A, B])
        .map(|(id, puzzle)| format!("{id} {}\n", spaced(puzzle, " ")));
    let too_short = "the row ends before column 82, which holds the puzzles";
    assert_eq!(contents(numbered.collect::<String>()), [A, too_short, C, A, B]);
    for (text, index, cause) in [
        (format!("{}\n{A}\n{C}\n", B.replace('.', "?")), 0, "unexpected '?'"),
        (format!("x,,easy\ny,{A},easy\nz,{C},hard\n"), 0, "has 0 cells"),
        (format!("{A} {FULL}\n{} {FULL}\n{C} {FULL}\n", &B[..20]), 1, "no whole puzzle"),
        (format!("{A}:{FULL}\n:{FULL}\n{C}:{FULL}\n"), 1, "no whole puzzle"),
        (format!("puzzle,solution\n{A},{FULL}\n#N/A,#N/A\n{C},{FULL}\n"), 1, "unexpected 'N'"),
        (format!("{a}\n1,{b}\n{c}\n"), 1, "82 columns, not 81"),
        (
            format!("{}\n1 2 . .\n3 4 . .\n. . . .\n. 3 2 1\n\n{}", rows(A), rows(C)),
            1,
            "4 cells, not 9",
        ),
    ] {
        let mut records = contents(&text);
        assert!(records.remove(index).contains(cause), "{text}{:?}", contents(&text));
        assert_eq!(records, [A, C], "{text}");
    }
}

#[test]
fn symbols_that_may_start_at_zero_are_not_guessed() {
    let from_zero: String =
        A.bytes().map(|byte| char::from(byte - u8::from(byte != b'.'))).collect();
    assert!(try_read(from_zero).unwrap_err().contains("could be 1-9 or 0-8"));
    assert!(try_read("2013132.01323..1").unwrap_err().contains("could be 1-4 or 0-3"));
}

#[test]
fn a_cell_too_many_in_every_row_is_no_delimiter_at_the_end() {
    let names: Vec<String> = (0..81).map(|cell| format!("puzzle{cell}")).collect();
    let row = |puzzle: &str, notes: &str| format!("{};1;{notes}\n", spaced(puzzle, ";"));
    let text = format!("{};source;note\n{}{}", names.join(";"), row(A, "web;"), row(B, "web;easy"));
    assert!(try_read(text).is_err());
}

#[test]
fn a_broken_json_object_is_no_title() {
    let text = "{\"value\":[0,\"é\",0,3,4,3,1,2,0,4,3,0,0,1,0,4]}\n\
                {\"value\":[0,3,0,0,2,1,0,3,0,2,1,4,0,4,4,0,2]}\n";
    assert_eq!(contents(text).len(), 2);
}

#[test]
fn short_titles_above_rows_in_brackets_make_no_json_document() {
    let row = |row: usize| (0..16).map(|at| (at + row * 4 + row / 4) % 16 + 1).collect::<Vec<_>>();
    let rows: String = (0..16).map(|index| format!("{:?},\n", row(index))).collect();
    assert_eq!(contents(format!("Puzzles\nof the week\n1\n{rows}")), contents(rows));
}

fn spaced(puzzle: &str, gap: &str) -> String {
    puzzle.chars().map(String::from).collect::<Vec<_>>().join(gap)
}

#[test]
fn an_id_or_a_rating_beside_spaced_cells_stands_in_for_no_lost_cell() {
    let small = ["1..4..1..1..4..1", ".2.44...2..3..2."];
    for ([first, second], delimiter) in [([A, B], ","), ([A, B], "\t"), (small, ",")] {
        for has_id in [true, false] {
            let row = |puzzle: &str| match spaced(puzzle, " ") {
                cells if has_id => format!("2{delimiter}{cells}\n"),
                cells => format!("{cells}{delimiter}2\n"),
            };
            let text = [&first[1..], second, first].map(row).concat();
            let records = contents(&text);
            assert!(records[0].contains(" cells"), "{text}{records:?}");
            assert_eq!(records[1..], [second, first], "{text}");
        }
    }
}

#[test]
fn clues_that_happen_to_rise_are_no_row_numbers() {
    let table =
        |firsts: [u8; 3]| firsts.map(|first| format!("{first},{}\n", spaced(A, ","))).concat();
    assert!(try_read(table([6, 7, 8])).unwrap_err().contains("columns 1 to 2"));
    for ids in [[0, 1, 2], [1, 2, 3], [8, 9, 10]] {
        assert_eq!(contents(table(ids)), [A; 3], "{ids:?}");
    }
}

#[test]
fn a_short_row_of_a_4x4_in_halves_is_no_prose() {
    for (blank, short) in [("0", "01 0"), ("0", "0 00"), (".", ".. 1")] {
        let grid = |row: &str| format!("1. .4\n{row}\n\n.1 ..\n4. .1\n").replace('.', blank);
        let records = contents([".. 1.", short, ".. 1.", ".. 1."].map(grid).concat());
        assert!(records[1].contains("cells, not 4"), "{short}: {records:?}");
        assert_eq!([&records[..1], &records[2..]].concat(), ["1..4..1..1..4..1"; 3], "{short}");
    }
}

#[test]
fn a_note_or_an_accent_makes_no_title_of_a_broken_row() {
    for text in [
        "easy,. . . . 3 . 2 4 . 3 . 2 1 é 4 .\na,. . . . . . . 2 3 . 1 4 2 . . 3 .\n",
        "2,3,,,4,,2,,,é,,,1,,,\n4,,,,1,z,,3,,,,4,,4,3,1\n",
    ] {
        assert_eq!(contents(text).len(), 2, "{text}");
    }
}

#[test]
fn prose_among_the_bands_of_touching_4x4s_shifts_no_grid() {
    let grid = "1. .4\n.. 1.\n\n.1 ..\n4. .1\n";
    for (broken, row) in (0..6).flat_map(|it| grid.lines().map(move |row| (it, row))) {
        if row.is_empty() {
            continue;
        }
        let text = grid.repeat(broken) + &grid.replace(row, "lost") + &grid.repeat(5 - broken);
        let records = contents(&text);
        let is_right = |record: &String| record == "1..4..1..1..4..1" || record.contains(' ');
        assert!(records.len() == 6 && records.iter().all(is_right), "{text}{records:?}");
        assert!(records[broken].contains(' '), "{text}{records:?}");
    }
}

#[test]
fn a_broken_first_row_does_not_choose_the_symbols() {
    let cell = |row: usize, column: usize| match (4 * row + row / 4 + column) % 16 {
        _ if (row + column).is_multiple_of(3) => "0",
        value => &"123456789ABCDEFG"[value..=value],
    };
    let row = |row: usize, cells: usize| -> String {
        (0..cells).map(|column| format!("{};", cell(row, column))).chain(["\n".into()]).collect()
    };
    let rest: String = (1..16).map(|index| row(index, 16)).collect();
    // Without its G, the row can be read in 0-9A-F, with the empty field for a blank.
    let records = contents(row(0, 15) + &rest + "\n" + &row(0, 16) + &rest);
    assert!(records[0].contains(' '), "{records:?}");
    assert_eq!(records[1..], contents(row(0, 16) + &rest));
}

#[test]
fn a_broken_first_row_is_no_header_for_another_delimiter() {
    let names: String = (0..81).map(|cell| format!("board{cell},")).collect();
    let cells = spaced(A, ",").replace('.', "");
    let notes = "\"one, two; three\",\"two\nlines\"";
    let records = contents(format!(
        "{names}note,source\n,{cells},easy,\"one, two; three\"\n{cells},{notes}\n"
    ));
    assert!(records[0].contains("84 columns, not 83"), "{records:?}");
    assert_eq!(records[1..], [A]);
}

#[test]
fn names_that_start_with_a_sign_for_blanks_are_a_header() {
    let names: String = (0..81).map(|cell| format!("x{cell};")).collect();
    assert_eq!(contents(format!("{names}note\n{};one, two\n", spaced(A, ";"))), [A]);
}
