//! Reader, solver, sink.

use std::io;

use ninefold::{
    CsvWriter, Grid, Hints, Options, ParseErrorKind, Rating, Reader, Shape, Solver, Status,
    StreamErrorKind,
};

use crate::{PUZZLE, lines, puzzles};

#[test]
fn every_record_reaches_the_sink_in_order_on_any_number_of_threads() {
    let all = puzzles(3000);
    let text = format!("A title\n{}oops\n{}", lines(&all[..1000]), lines(&all[1000..]));
    for threads in [1, 2, 9] {
        let mut seen = Vec::new();
        let reader = Reader::new("set", text.as_bytes()).threads(threads);
        let summary = reader
            .solve(&Solver::default(), |record, result| {
                match result {
                    Ok(outcome) => {
                        let puzzle = record.puzzle().unwrap().to_sudoku().unwrap();
                        assert!(outcome.solution().unwrap().to_sudoku().unwrap().solves(&puzzle));
                        seen.push(puzzle);
                    }
                    Err(fault) => assert_eq!(
                        (fault.line(), fault.column(), fault.kind()),
                        (Some(1002), Some(1), ParseErrorKind::Symbol)
                    ),
                }
                Ok(())
            })
            .unwrap();
        assert!(seen == all);
        assert_eq!((summary.records, summary.invalid, summary.skipped_lines), (3001, 1, 1));
    }
}

#[test]
fn any_job_keeps_its_results_beside_their_records() {
    let all = puzzles(500);
    let (first, second) = (format!("{}oops\n", lines(&all[..200])), lines(&all[200..]));
    let reader = Reader::new("a", first.as_bytes()).chain(Reader::new("b", second.as_bytes()));
    let mut rated = Vec::new();
    let rate = |puzzle: ninefold::GridRef<'_>| Rating::of(&puzzle.to_sudoku().unwrap()).unwrap();
    reader
        .map(rate, |record, rating| {
            rated.extend(rating.map(|rating| (record.file().to_owned(), rating)));
            Ok(())
        })
        .unwrap();
    let expected = (0..)
        .zip(&all)
        .map(|(index, it)| (if index < 200 { "a" } else { "b" }.into(), Rating::of(it).unwrap()));
    assert!(rated.into_iter().eq(expected));
}

#[test]
fn a_record_has_its_other_columns() {
    for (text, expected) in [
        (format!("id,puzzle,note\n7,{PUZZLE},\"a, b\"\n"), [("id", "7"), ("note", "a, b")]),
        (format!("7;{PUZZLE};x\n"), [("1", "7"), ("3", "x")]),
        (
            format!("[{{\"id\": 7, \"meta\": {{\"p\": \"{PUZZLE}\", \"by\": \"x\"}}}}]"),
            [("id", "7"), ("meta.by", "x")],
        ),
    ] {
        let mut columns = Vec::new();
        Reader::new("in", text.as_bytes())
            .for_each(|record| {
                columns = record.columns();
                Ok(())
            })
            .unwrap();
        assert_eq!(columns, expected.map(|(name, value)| (name.into(), value.into())));
    }
}

#[test]
fn other_shapes_are_solved_in_their_own_symbols() {
    let mut solutions = Vec::new();
    Reader::new("in", &b"..D..CB.C..DA...\n"[..])
        .solve(&Solver::default(), |_, result| {
            solutions.push(result.unwrap().solution().unwrap().to_grid());
            Ok(())
        })
        .unwrap();
    assert_eq!(solutions, ["BADCDCBACBADADCB".parse::<Grid>().unwrap()]);
}

#[test]
fn the_csv_has_a_row_for_each_record() {
    let mut csv = CsvWriter::new(Vec::new()).unwrap();
    let text = format!("{PUZZLE}\n=1+1\n");
    let reader =
        Reader::new("in", text.as_bytes()).chain(Reader::new("small", &b"..4..32.3..41..."[..]));
    reader.solve(&Solver::default(), |record, result| csv.write(&record, &result)).unwrap();
    let csv = csv.into_inner();
    let rows: Vec<_> =
        csv::Reader::from_reader(&csv[..]).into_records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][2], &rows[0][4], &rows[0][6][..9]], [PUZZLE, "unique", "534678912"]);
    assert_eq!([&rows[1][1], &rows[1][2], &rows[1][4]], ["2", "'=1+1", "invalid"]);
    assert_eq!([&rows[2][0], &rows[2][6]], ["small", "2143432132141432"]);
}

#[test]
fn each_early_end_has_its_kind_and_names_no_flag() {
    let two_columns = format!("a,b\n{PUZZLE},{PUZZLE}\n");
    let mut contradictory = Hints::default();
    contradictory.shape = Shape::boxes(2, 3).ok();
    contradictory.symbols = "1-9".parse().ok();
    let classic_only = Solver::new(&Options::new().strategy("bitboard")).unwrap();
    for (reader, kind) in [
        (Reader::open("no/such/file"), StreamErrorKind::Io),
        (Reader::new("in", &b"Dear reader,"[..]), StreamErrorKind::Unreadable),
        (Reader::new("in", PUZZLE.as_bytes()).hints(contradictory), StreamErrorKind::Unreadable),
        (Reader::new("in", two_columns.as_bytes()), StreamErrorKind::Ambiguous),
        (Reader::new("in", &b"..4..32.3..41..."[..]), StreamErrorKind::Unsupported),
        (Reader::new("in", PUZZLE.as_bytes()), StreamErrorKind::Sink),
    ] {
        let error = reader.solve(&classic_only, |_, _| Err(io::Error::other("full"))).unwrap_err();
        assert!(error.kind() == kind && !error.to_string().contains("--"), "{error}");
    }
    let mut hints = Hints::default();
    hints.column = Some("b".into());
    let summary =
        Reader::new("in", two_columns.as_bytes()).hints(hints).solve(&classic_only, |_, result| {
            assert_eq!(result.unwrap().status(), Status::Unique);
            Ok(())
        });
    assert_eq!(summary.unwrap().records, 1);
}
