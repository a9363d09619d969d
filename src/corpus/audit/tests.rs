use super::FindingKind::*;
use super::*;
use crate::corpus::{Generator, shuffle};
use crate::grid::Sudoku;

fn solved(count: u64) -> Vec<(Sudoku, Sudoku)> {
    let puzzles = Generator::new(8).generate(0..count).unwrap();
    puzzles
        .iter()
        .map(|puzzle| (*puzzle, *Solver::default().solve(puzzle).solution().unwrap()))
        .collect()
}

fn found(audit: &mut Audit, text: &str) -> Vec<(u64, FindingKind, String)> {
    let findings = audit.check("set", text.as_bytes()).unwrap();
    findings
        .into_iter()
        .map(|finding| (finding.line(), finding.kind(), finding.detail().to_owned()))
        .collect()
}

#[test]
fn each_planted_fault_is_found_in_every_layout_and_nothing_else() {
    let mut rows = solved(14);
    let with = |mut grid: Sudoku, cell: usize, value: u8| {
        grid.0[cell] = value;
        grid
    };
    let first = |grid: &Sudoku, is_clue: bool| {
        grid.0.iter().position(|&value| (value != 0) == is_clue).unwrap()
    };
    rows[2].0 = with(rows[2].0, first(&rows[2].0, true), 0);
    rows[3].0 = with(with(rows[3].0, 0, 5), 1, 5);
    rows[4].1 = rows[5].1;
    let blank = first(&rows[6].0, false);
    rows[6].1 = with(rows[6].1, blank, rows[6].1.0[blank] % 9 + 1);
    rows[7].1 = with(rows[7].1, 80, 0);
    rows[8] = rows[0];
    rows[9] = (shuffle(&rows[1].0, 1), shuffle(&rows[1].1, 1));
    rows[10] = rows[9];
    let mut texts: Vec<[String; 2]> =
        rows.iter().map(|(a, b)| [a.to_string(), b.to_string()]).collect();
    texts[11][0].pop();
    texts[12][1].pop();
    let other = format!("{}\n", shuffle(&rows[13].0, 2));

    type Line = fn(&[String; 2]) -> String;
    let layouts: [(&str, Line); 4] = [
        ("quiz,answer", |[puzzle, solution]| format!("{puzzle},{solution}")),
        ("y;id;x", |[puzzle, solution]| format!("{solution};a;{puzzle}")),
        ("# lines", |[puzzle, solution]| format!(r#"{{"label": "{solution}", "q": "{puzzle}"}}"#)),
        ("# lines", |[puzzle, solution]| {
            format!("{puzzle} {}", solution.replace('.', "9z").split_at(solution.len()).0)
        }),
    ];
    for (index, (header, line)) in layouts.into_iter().enumerate() {
        let text: String = [header.into()]
            .into_iter()
            .chain(texts.iter().map(line))
            .map(|line| line + "\n")
            .collect();
        let mut findings =
            found(&mut Audit::new().against("other", other.as_bytes()).unwrap(), &text);
        let mut expected = vec![
            (4, Multiple, "more than one"),
            (5, NoSolution, "both hold 5"),
            (5, WrongSolution, "where the clue is 5"),
            (6, WrongSolution, "where the clue is"),
            (8, WrongSolution, "breaks the rules"),
            (9, WrongSolution, "leaves r9c9 blank"),
            (10, Duplicate, "the same puzzle as set:2"),
            (11, Isomorph, "an isomorph of set:3"),
            (12, Duplicate, "the same puzzle as set:11"),
            (13, Invalid, "80 cells"),
            (14, WrongSolution, "it has 80 cells"),
            (15, Leak, "an isomorph of other:1"),
        ];
        if index == 3 {
            // On a bare line, a solution with a blank would be a second puzzle.
            findings.retain(|finding| finding.0 != 9);
            expected.retain(|finding| finding.0 != 9);
        }
        assert_eq!(findings.len(), expected.len(), "{text}{findings:#?}");
        for (found, (line, kind, detail)) in findings.iter().zip(expected) {
            assert!(
                (found.0, found.1) == (line, kind) && found.2.contains(detail),
                "{text}{found:?}"
            );
        }
    }
}

#[test]
fn a_repeat_is_found_across_chunks_files_and_notations() {
    let rows = solved(600);
    let text: String = rows.iter().map(|(puzzle, _)| format!("{puzzle}\n")).collect();
    let mut audit = Audit::new();
    assert_eq!(found(&mut audit, &text), []);
    let again = rows[599].0.to_string().replace('.', "0");
    assert_eq!(found(&mut audit, &again), [(1, Duplicate, "the same puzzle as set:600".into())]);
}

#[test]
fn an_invalid_record_of_the_other_set_is_a_finding() {
    let rows = solved(2);
    let other = format!("{}\n{}\n", rows[0].0, &rows[1].0.to_string()[1..]);
    let findings =
        Audit::new().against("other", other.as_bytes()).unwrap().check("set", io::empty()).unwrap();
    assert_eq!(
        findings.iter().map(Finding::to_string).collect::<Vec<_>>(),
        ["other:2: the puzzle has 80 cells, not 81"]
    );
}
