//! What errors and findings tell.

use ninefold::{
    Audit, FindingKind, GenerateErrorKind, Generator, Grid, Hints, Hooks, Options, ParseErrorKind,
    Rating, Shape, Status, Sudoku,
};

use crate::PUZZLE;

#[test]
fn a_parse_error_tells_its_kind_and_its_place() {
    let facts = |text: &str| {
        let error = text.parse::<Sudoku>().unwrap_err();
        assert!(!error.to_string().contains("--"), "{error}");
        (error.kind(), error.line(), error.column())
    };
    assert_eq!(
        facts(&format!("\n{}", PUZZLE.replacen('7', "q", 1))),
        (ParseErrorKind::Symbol, Some(2), Some(5))
    );
    assert_eq!(facts(&PUZZLE[1..]), (ParseErrorKind::Length, Some(1), None));
    assert_eq!(facts("Dear reader,").0, ParseErrorKind::NoPuzzle);
    assert_eq!(facts("..4..32.3..41...").0, ParseErrorKind::Shape);
    assert_eq!(
        "..5.2..4.3.......5..6....1.....5.26.".parse::<Grid>().unwrap_err().kind(),
        ParseErrorKind::Ambiguous
    );
    assert_eq!("1 2".parse::<Hooks>().unwrap_err().kind(), ParseErrorKind::Syntax);
}

#[test]
fn a_generate_error_tells_its_kind_and_its_puzzle() {
    let refused = Generator::new(1).clues(3..=9).generate(0..1).unwrap_err();
    assert_eq!((refused.kind(), refused.number()), (GenerateErrorKind::Impossible, None));
    let in_vain = Generator::new(1)
        .clues(3..=3)
        .generate_grids(&Shape::of_order(2).unwrap(), 5..7)
        .unwrap_err();
    assert_eq!((in_vain.kind(), in_vain.number()), (GenerateErrorKind::GaveUp, Some(5)));
}

#[test]
fn a_rate_error_has_the_status() {
    assert_eq!(Rating::of(&Sudoku::EMPTY).unwrap_err().status(), Status::Multiple);
}

#[test]
fn an_audit_takes_hints_and_a_budget_and_a_finding_tells_all() {
    let mut hints = Hints::default();
    hints.column = Some("b".into());
    let mut audit = Audit::with_options(&Options::new().max_nodes(1)).unwrap().hints(hints);
    let empty = Sudoku::EMPTY.to_string();
    let findings = audit.check("set", format!("a,b\n{PUZZLE},{empty}\n").as_bytes()).unwrap();
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(
        (finding.file(), finding.line(), finding.kind()),
        ("set", 2, FindingKind::LimitReached)
    );
    assert_eq!([finding.detail(), finding.puzzle()], ["the budget ran out", &empty]);
}

#[test]
fn an_audit_reads_archives_with_any_features() {
    let text = format!("{PUZZLE}\n{PUZZLE}\n");
    let gzip = flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast());
    let zstd = zstd::encode_all(text.as_bytes(), 1).unwrap();
    for findings in [Audit::new().check("gzip", gzip), Audit::new().check("zstd", &zstd[..])] {
        assert_eq!(findings.unwrap()[0].kind(), FindingKind::Duplicate);
    }
}
