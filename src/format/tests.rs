//! The reader, from bytes to records, however the bytes arrive.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::grid::Sudoku;

const A: &str = ".....9..6..2.74.......1.8...43.....8....8..17.....5...57..2...3..83....12......75";
const B: &str = ".6...5.7.3.......1...9.15..9...4..........9...527..3....1....63....6..5...43.8...";
const C: &str = ".1...5.8.9.3..7.....2...5.6.....1....4.7...29.9..2..676..3.4.......5....5.....3..";

fn rows(puzzle: &str) -> String {
    puzzle.as_bytes().chunks(9).map(|row| format!("{}\n", String::from_utf8_lossy(row))).collect()
}

/// Gives at most `step` bytes for each read.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Read::take(&mut self.bytes, self.step as u64).read(buffer)
    }
}

/// Each record as `line: puzzle` or `line: cause`.
fn read_as(
    bytes: &[u8],
    step: usize,
    size: usize,
    is_live: bool,
) -> Result<Vec<String>, ReadError> {
    let mut chunker = Chunker::new(Input {
        name: "in".into(),
        reader: Box::new(Trickle { bytes, step }),
        is_live,
    });
    let (mut chunk, mut records, mut all) = (Chunk::default(), Records::default(), Vec::new());
    while chunker.next(size, &mut chunk)? {
        records.parse(chunk.text(), chunk.first_line);
        all.extend(records.iter().map(|(record, content)| match content {
            Ok(index) => format!("{}: {}", record.line, records.puzzles()[index]),
            Err(fault) => format!("{}: {}", fault.line, fault.cause),
        }));
    }
    Ok(all)
}

/// Reads a file, and checks that the sizes of reads and chunks make no difference.
fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    let whole = read_as(text.as_ref(), usize::MAX, 4096, false).unwrap();
    for (step, size) in [(1, 1), (7, 2), (100, 1)] {
        assert_eq!(read_as(text.as_ref(), step, size, false).unwrap(), whole, "step {step}");
    }
    whole
}

fn at(line: usize, content: &str) -> String {
    format!("{line}: {content}")
}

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
        (A.as_bytes()[1..].to_vec(), "the line has 80 cells"),
        (format!("{A}1").into_bytes(), "the line has 82 cells"),
        (format!("  {}", A.replacen('9', "q", 1)).into_bytes(), "unexpected 'q' at column 8"),
        (A.replacen('9', "é", 1).into_bytes(), "unexpected 'é' at column 6"),
        (A.replacen('9', "\u{1b}", 1).into_bytes(), "unexpected '\\u{1b}' at column 6"),
        ([b"\xff", A.as_bytes()].concat(), "unexpected byte 0xff at column 1"),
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
        (rows(&B.replacen('3', "x", 1)), 12, "unexpected 'x' at column 1"),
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
        (MAX_LINE, "the line has 1048576 cells"),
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
                matches!(read_as(text.as_bytes(), 5, 64, is_live), Err(ReadError::NoRecords(_))),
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
    assert!(error(&A[1..]).starts_with("the line has 80 cells"));
}

fn grids() -> impl Strategy<Value = Sudoku> {
    prop::collection::vec(0..=9u8, 81).prop_map(|digits| Sudoku(digits.try_into().unwrap()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_reads_back(grids in prop::collection::vec((grids(), any::<bool>()), 1..6), step in 1..200usize, is_live: bool) {
        let mut text = Vec::new();
        for (grid, as_rows) in &grids {
            push_grid(&mut text, grid, if *as_rows { Format::Grid } else { Format::Line });
        }
        let records = read_as(&text, step, 1, is_live).unwrap();
        prop_assert_eq!(records.len(), grids.len());
        prop_assert!(records.iter().zip(&grids).all(|(record, (grid, _))| record.ends_with(&grid.to_string())));
    }

    #[test]
    fn damaged_bytes_read_alike_in_any_chunks(edits in prop::collection::vec((0..500usize, prop_oneof![any::<u8>(), Just(b'\n')]), 0..12)) {
        let mut text = format!("{A}\n{}{}\n# note\n{}{B}\n{C}\n", rows(B), rows(C), rows(A)).into_bytes();
        edits.into_iter().for_each(|(index, byte)| text[index] = byte);
        prop_assert!(!read(text).is_empty());
    }
}
