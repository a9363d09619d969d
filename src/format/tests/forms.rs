//! Each kind of file, in the ways that people write it.

use super::*;
use crate::grid::{Grid, Shape};

fn spread(text: &str, separator: &str) -> String {
    text.chars().map(String::from).collect::<Vec<_>>().join(separator)
}

fn each(separator: &str, write: impl Fn(usize, &str) -> String) -> String {
    [A, B, C]
        .iter()
        .enumerate()
        .map(|(index, puzzle)| write(index, puzzle))
        .collect::<Vec<_>>()
        .join(separator)
        + "\n"
}

fn each_row(puzzle: &str, write: impl Fn(usize, &str) -> String) -> String {
    rows(puzzle).lines().enumerate().map(|(index, row)| write(index, row) + "\n").collect()
}

fn in_triads(row: &str, separator: &str) -> String {
    [&row[..3], &row[3..6], &row[6..]].join(separator)
}

/// Files that all hold `A`, `B` and `C`.
pub(super) fn all_forms() -> Vec<String> {
    let mut forms = Vec::new();
    for blank in [".", "0", "_", "-", "*", "x", "X"] {
        forms.push(each("\n", |_, puzzle| puzzle.replace('.', blank)));
        forms.push(each("\n", |_, puzzle| {
            each_row(&puzzle.replace('.', blank), |index, row| {
                in_triads(row, "|") + if index % 3 == 2 { "\n---+---+---" } else { "" }
            })
        }));
    }
    forms.extend([
        format!("3\n{}", each("\n", |_, puzzle| format!("    {puzzle}"))),
        each("\n", |index, puzzle| format!("p-{index} {puzzle} 7.1 # hard")),
        each("\n", |_, puzzle| format!("{FULL} {puzzle}")),
        each("\n", |_, puzzle| spread(puzzle, " ")),
        each("\n", |_, puzzle| rows(puzzle).trim().replace('\n', "/")),
        each("\n", |_, puzzle| {
            format!(
                "[[{}]]",
                rows(puzzle)
                    .lines()
                    .map(|row| spread(&row.replace('.', "0"), ", "))
                    .collect::<Vec<_>>()
                    .join("], [")
            )
        }),
        each("", |_, puzzle| rows(puzzle)),
        each("", |index, puzzle| format!("Grid 0{index}\n{}", rows(puzzle))),
        each("", |index, puzzle| {
            format!("{index}\n{}Time: 0.505 milliseconds\nNumber of Givens: 28\n\n", rows(puzzle))
        }),
        each("\n", |_, puzzle| {
            each_row(puzzle, |index, row| {
                in_triads(row, " ") + if index % 3 == 2 { "\n" } else { "" }
            })
        }),
        each("", |_, puzzle| each_row(puzzle, |_, row| format!("{row}\n"))),
        each("\n", |_, puzzle| {
            format!(
                "*-----------*\n{}*-----------*\n",
                each_row(puzzle, |_, row| format!(" |{}|", in_triads(row, "|")))
            )
        }),
        each("\n", |_, puzzle| {
            format!(
                "╔═══╤═══╗\n{}╚═══╧═══╝\n",
                each_row(puzzle, |_, row| format!("║ {} ║", spread(&row.replace('.', " "), " │ ")))
            )
        }),
        each("\n", |_, puzzle| {
            format!(
                "[\n{}]\n",
                each_row(puzzle, |_, row| format!("  [{}],", spread(&row.replace('.', "0"), ", ")))
            )
        }),
        each("\n", |index, puzzle| {
            format!("{{\"id\": {index}, \"solution\": \"{FULL}\", \"grid\": \"{puzzle}\"}}")
        }),
        each("\n", |_, puzzle| {
            format!(
                "{{\"board\": [{}], \"note\": \"a \\\"b\\\"\"}}",
                spread(puzzle, ",").replace('.', "null")
            )
        }),
        each("\n", |_, puzzle| format!("{{\"board\": \"{}\"}}", rows(puzzle).replace('\n', "\\n"))),
    ]);
    for d in [",", ";", "\t"] {
        let cells = |puzzle: &str, blank| spread(puzzle, d).replace('.', blank);
        let numbered =
            |stem: &str| (0..81).map(|cell| format!("{stem}{cell}")).collect::<Vec<_>>().join(d);
        let void = d.repeat(8);
        forms.extend([
            format!(
                "id{d}puzzle{d}solution\n{}",
                each("\n", |index, puzzle| format!("{index}{d}{puzzle}{d}{FULL}"))
            ),
            format!(
                "Export{d}{d}\n{d}{d}\nb{d}a{d}note\n{}{d}{d}\n",
                each("\n", |_, puzzle| format!("{FULL}{d}{puzzle}{d}café"))
            ),
            each("\n", |index, puzzle| format!("{FULL}{d}{puzzle}{d}{index}")),
            format!(
                "\"note\"{d}\"quiz\"\n{}",
                each("\n", |_, puzzle| format!("\"a{d} \"\"b\"\"\nand c\"{d}\"{puzzle}\""))
            ),
            format!(
                "puzzle{d}n\n{}",
                each("\n", |index, puzzle| format!("\"{}\"{d}{index}", rows(puzzle).trim()))
            ),
            each("\n", |_, puzzle| cells(puzzle, "0")),
            each("\n", |index, puzzle| format!("{index}{d}{}", cells(puzzle, ""))),
            format!(
                "{d}{}\n{}",
                numbered(""),
                each("\n", |index, puzzle| format!("{index}{d}{}", cells(puzzle, "0")))
            ),
            format!(
                "id{d}{}{d}{}{d}level\n{}",
                numbered("s"),
                numbered("p"),
                each("\n", |_, puzzle| format!(
                    "7{d}{}{d}{}{d}1",
                    cells(FULL, ""),
                    cells(puzzle, "")
                ))
            ),
            each("\n", |_, puzzle| each_row(puzzle, |_, row| cells(row, ""))),
            each(&format!("{void}\n"), |_, puzzle| each_row(puzzle, |_, row| cells(row, ""))),
        ]);
    }
    forms
}

#[test]
fn titles_line_ends_encodings_and_empty_rows_change_nothing_in_any_form() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    for form in all_forms() {
        let mut variants = vec![
            utf16(&format!("\u{feff}{form}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{form}"), u16::to_be_bytes),
            form.replace('é', "\u{1}")
                .bytes()
                .map(|byte| if byte == 1 { 0xe9 } else { byte })
                .collect(),
        ];
        let titled = format!("Weekly puzzles, set 12\n2024-05-01\n\n# by a club\n{form}\n\n");
        let recased = form.replace("puzzle", "PUZZLE").replace("solution", "Solution");
        let texts = [
            format!("\u{feff}{form}"),
            form.replace('\n', "\r\n"),
            form.replace('\n', "\r"),
            form.trim_end_matches('\n').into(),
            titled,
            format!("```text\n{form}\n```\n"),
            recased,
        ];
        variants.extend(texts.map(String::into_bytes));
        assert_eq!(contents(&form), [A, B, C], "{form}");
        variants.iter().for_each(|variant| {
            assert_eq!(contents(variant), [A, B, C], "{}", String::from_utf8_lossy(variant))
        });
    }
}

#[test]
fn a_line_of_dashes_is_a_ruler_unless_dashes_are_blanks() {
    let puzzle = format!(".........{}", &A[9..]);
    assert_eq!(contents(rows(&puzzle.replace('.', "-"))), [puzzle.as_str()]);
    assert_eq!(contents(format!("---------\n{}---------\n", rows(&puzzle))), [puzzle]);
    assert_eq!(contents(format!("{A}\n{}\n{B}\n", "-".repeat(81))), [A, B]);
}

/// A grid of `order` with about two thirds of its cells given.
fn grid_of(order: usize) -> Grid {
    let size = order * order;
    let value = |cell: usize| {
        if cell * 7 % 11 < 4 {
            0
        } else {
            ((cell / size * order + cell / size / order + cell) % size + 1) as u8
        }
    };
    Grid::from_values(
        Shape::of_order(order).unwrap(),
        &(0..size * size).map(value).collect::<Vec<_>>(),
    )
    .unwrap()
}

#[test]
fn size_and_symbols_are_inferred() {
    for (order, symbols, blanks) in [
        (2, "1-4", ".0x"),
        (2, "A-D", "."),
        (4, "1-9A-G", ".0x"),
        (4, "0-9A-F", ".x"),
        (4, "a-p", ".0"),
        (5, "A-Y", ".x"),
        (5, "1-9A-P", ".X"),
        (6, "0-9A-Z", "."),
    ] {
        let line = grid_of(order).with_symbols(symbols.parse().unwrap()).unwrap().to_string();
        for text in blanks.chars().map(|blank| line.replace('.', &blank.to_string())) {
            let rows: Vec<String> = text
                .as_bytes()
                .chunks(order * order)
                .map(|row| spread(&String::from_utf8_lossy(row), " "))
                .collect();
            for form in [
                rows.join("\n"),
                rows.join("\n").replace(' ', ""),
                format!("id,puzzle\n1,{text}\n"),
                text,
            ] {
                assert_eq!(contents(&form), [line.as_str()], "{form}");
            }
        }
    }
    let numbers = grid_of(8).to_string();
    let rows: Vec<String> = numbers
        .split(' ')
        .collect::<Vec<_>>()
        .chunks(64)
        .map(|row| row.join(",").replace('.', "0"))
        .collect();
    assert_eq!([contents(&numbers), contents(rows.join("\n"))], [[numbers.clone()], [numbers]]);
}

#[test]
fn letter_case_changes_no_value() {
    let upper = grid_of(5).with_symbols("A-Y".parse().unwrap()).unwrap().to_string();
    assert_eq!(
        contents(format!("{upper}\n{upper}\n{}\n", upper.to_lowercase())),
        [upper.clone(), upper.clone(), upper]
    );
}

#[test]
fn two_readings_are_an_error_that_gives_the_cause() {
    let without_zero_or_g = grid_of(4).to_string().replace('G', ".");
    for (text, cause) in [
        (without_zero_or_g.clone(), "could be 1-9A-G or 0-9A-F"),
        ("..5.2..4.3.......5..6....1.....5.26.".into(), "boxes can lie either way"),
        (format!("a,b\n{A},{B}\n"), "could both hold"),
        (format!("id,solution\n1,{FULL}\n"), "seem to be solutions"),
        (format!("7,{},3\n", spread(A, ",")), "any of the columns 1 to 3"),
    ] {
        assert!(try_read(&text).unwrap_err().contains(cause), "{text}");
    }
    let hinted = |text: String, hints| {
        read_hinted(text.as_bytes(), 99, 9, false, hints).map_err(|error| error.to_string())
    };
    let column = |name: &str| Hints { column: Some(name.into()), ..Hints::default() };
    assert_eq!(hinted(format!("a,b\n{A},{B}\n"), column("B")).unwrap(), [at(2, B)]);
    assert_eq!(hinted(format!("{A} {B}\n"), column("2")).unwrap(), [at(1, B)]);
    assert_eq!(
        hinted(format!("puzzle,solution\n{A},{FULL}\n"), column("solution")).unwrap(),
        [at(2, FULL)]
    );
    assert_eq!(hinted(format!("7,{},3\n", spread(A, ",")), column("2")).unwrap(), [at(1, A)]);
    assert!(
        hinted(format!("a,b\n{A},{B}\n"), column("c"))
            .unwrap_err()
            .contains("no column \"c\"; its columns are \"a\", \"b\"")
    );
    let hex = Hints { symbols: Some("0-9A-F".parse().unwrap()), ..Hints::default() };
    assert_eq!(hinted(without_zero_or_g.clone(), hex).unwrap(), [at(1, &without_zero_or_g)]);
}
