//! Inputs that are refused, and the advice that gets past each refusal.

use crate::support::*;

#[track_caller]
fn refusal(args: &str, input: impl Into<Vec<u8>>) -> String {
    let run = run(args, input);
    assert_eq!((run.status, run.out.as_str()), (2, ""), "{}", run.err);
    run.err
}

#[test]
fn each_unclear_sample_is_refused_with_its_true_cause() {
    for (name, cause) in [
        ("6x6-no-flag.txt", "--box 2x3 or --box 3x2"),
        ("framed-space-blanks.txt", "spaces for blanks"),
        ("lines.txt.bz2", "`bzip2 -dc`"),
        ("opensudoku.xml", "it is XML"),
        ("pencilmarks.xz", "`xz -dc`"),
        ("row-numbers.txt", "starts with its own number"),
        ("sheet-from-column-b.csv", "columns 1 to 2; say which with --column"),
        ("solo-game-ids.txt", "game IDs of Solo"),
        ("zero-padded.txt.gz", "`gzip -dc`"),
    ] {
        let message = refusal(&format!("solve tests/cases/unclear/{name}"), "");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_flag_that_a_refusal_names_works() {
    let from_zero: String =
        PUZZLE.bytes().map(|it| char::from(it - u8::from(it != b'.'))).collect();
    let sparse_sheet = ",,,,,,,,\n".to_owned()
        + ",,1,,,,,,\n,,,,,,,,2\n,,,3,,,,,\n,4,,,,,,,\n,,,,5,,,,\n,,,,,,6,,\n,,,,,7,,,\n,,,,,,,8,\n,,,,,,,,\n";
    for (text, advice, flag) in [
        (from_zero, "--symbols 1-9 or --symbols 0-8", "--symbols 0-8"),
        (format!("a,b\n{CLASH},{PUZZLE}\n"), "--column", "--column b"),
        (format!("id,solution\n1,{SOLUTION}\n"), "--column \"solution\"", "--column solution"),
        (sparse_sheet, "--gaps 0,0 or --gaps 1,0", "--gaps 1,0"),
    ] {
        let message = refusal("solve", &*text);
        assert!(message.contains(advice), "{message}");
        assert!(!answers(&format!("solve {flag}"), text).is_empty());
    }
}

#[test]
fn a_layout_can_be_named_and_then_no_other_is_tried() {
    let texts = [
        ("lines", lines(&[PUZZLE])),
        ("grids", rows(PUZZLE)),
        ("table", format!("id,puzzle\n1,{PUZZLE}\n")),
        ("jsonl", format!("{{\"p\": \"{PUZZLE}\"}}\n")),
        ("json", format!("[\n\"{PUZZLE}\"\n]")),
    ];
    for (name, text) in texts {
        let args = format!("solve --format line --input-format {name}");
        assert_eq!(answers(&args, text), lines(&[SOLUTION]));
    }
    assert!(refusal("solve --input-format json", rows(PUZZLE)).contains("in the layout json"));
}

#[test]
fn advice_on_the_other_set_names_its_own_flag() {
    let folder = Folder::with(&[("test", PUZZLE), ("train", &format!("a,b\n{CLASH},{PUZZLE}\n"))]);
    assert!(folder.run("check test --against train").err.contains("with --against-column"));
    assert!(folder.run("check test --against train --against-column b").out.contains("train:2"));
}

#[test]
fn an_archive_with_a_long_window_names_the_command_that_unpacks_it() {
    let mut archive = zstd::Encoder::new(Vec::new(), 1).unwrap();
    archive.window_log(28).and_then(|()| archive.include_contentsize(false)).unwrap();
    std::io::Write::write_all(&mut archive, PUZZLE.as_bytes()).unwrap();
    std::io::Write::flush(&mut archive).unwrap();
    assert!(refusal("solve", archive.finish().unwrap()).contains("`zstd -dc --long=31`"));
}

#[test]
fn a_puzzle_in_place_of_a_file_name_is_told_how_to_be_passed() {
    assert!(refusal(&format!("solve {PUZZLE}"), "").contains("echo PUZZLE | ninefold solve"));
    assert!(!refusal("solve missing.txt", "").contains("echo"));
}

#[test]
fn a_grid_above_the_limit_is_told_the_limit() {
    let row = |row: usize| {
        let value = |column: usize| (row * 9 + row / 9 + column) % 81 + 1;
        let cell = |column: usize| {
            if (row + column).is_multiple_of(3) { ".".into() } else { value(column).to_string() }
        };
        (0..81).map(cell).collect::<Vec<String>>().join(" ")
    };
    for separator in ["\n", " "] {
        let message = refusal("solve", (0..81).map(row).collect::<Vec<_>>().join(separator));
        assert!(
            message.contains("81x81, and the largest that can be solved is 64x64"),
            "{message}"
        );
    }
}
