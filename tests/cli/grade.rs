//! `grade`. The Python package's tests hold its counts to a plain reference.

use crate::support::*;

const HEADER: &str = "file,line,result,blanks,blanks_right,cells_right,clues_changed,answer";

#[test]
fn each_record_gets_one_row_whatever_its_prediction() {
    let puzzles = lines(&[PUZZLE, PUZZLE, PUZZLE, &PUZZLE[1..], IMPOSSIBLE, TWO_WAYS, TWO_WAYS]);
    let so_far = format!("So far: {PUZZLE}");
    let predictions = lines(&[SOLUTION, "", &so_far, SOLUTION, SOLUTION, OTHER_WAY, TWO_WAYS]);
    let folder = Folder::with(&[("in", &puzzles), ("lf", &predictions)]);
    std::fs::write(folder.path("padded"), format!("{predictions}\n  \n")).unwrap();
    std::fs::write(folder.path("crlf"), format!("\u{feff}{}", predictions.replace('\n', "\r\n")))
        .unwrap();
    let expected = lines(&[
        HEADER,
        &format!("in,1,correct,57,57,81,0,{SOLUTION}"),
        "in,2,unreadable,57,0,0,0,",
        &format!("in,3,wrong,57,0,24,0,{PUZZLE}"),
        "in,4,invalid,,,,,",
        &format!("in,5,invalid,,,,,{SOLUTION}"),
        &format!("in,6,correct,4,4,81,0,{OTHER_WAY}"),
        &format!("in,7,wrong,4,0,77,0,{TWO_WAYS}"),
    ]);
    for file in ["lf", "crlf", "padded"] {
        let graded = folder.run(&format!("grade in --predictions {file} --csv -"));
        assert_eq!((graded.status, &graded.out), (1, &expected));
    }
}

#[test]
fn a_reply_of_any_length_is_one_prediction_and_the_last_needs_no_line_end() {
    let long = format!("{}{SOLUTION}", "Let me think. ".repeat(400_000));
    let replies = format!("{long}\n\n{long}");
    let folder = Folder::with(&[("in", &lines(&[PUZZLE; 3])), ("replies", &replies)]);
    let rows = table(&folder.run("grade in --predictions replies --csv -").out);
    let results: Vec<_> = rows.iter().map(|row| &row["result"]).collect();
    assert_eq!(results, ["correct", "unreadable", "correct"]);
}

#[test]
fn the_counts_must_agree() {
    let (one, two) = (lines(&[SOLUTION]), lines(&[SOLUTION; 2]));
    let folder = Folder::with(&[("one", &one), ("two", &two)]);
    for files in ["one --predictions two", "two --predictions one"] {
        let graded = folder.run(&format!("grade {files} --csv out.csv"));
        assert!(graded.status == 2 && graded.err.contains("number of its lines"), "{}", graded.err);
    }
    assert_eq!(folder.names(), ["one", "two"]);
}

#[test]
fn predictions_stay_with_their_puzzles_over_many_chunks_and_threads() {
    let puzzles = std::fs::read_to_string("datasets/easy.txt").unwrap().repeat(8);
    let folder = Folder::with(&[("in.txt", &puzzles)]);
    for name in ["out.txt.gz", "out.npy"] {
        assert_eq!(folder.run(&format!("solve in.txt -o {name}")).status, 0);
        let graded = folder.run(&format!("grade in.txt --predictions {name} -j 4"));
        assert!(graded.out.starts_with("Records: 40,000 (40,000 correct,"), "{}", graded.out);
    }
}

#[test]
fn the_summary_has_a_row_for_each_group_and_the_label_decides_among_solutions() {
    let wrong = SOLUTION.replacen('8', "7", 1);
    let input = lines(&[
        "model,puzzle,reply,solution",
        &format!("b,{PUZZLE},{SOLUTION},{SOLUTION}"),
        &format!("b,{PUZZLE},no idea,{SOLUTION}"),
        &format!("a,{TWO_WAYS},{wrong},{SOLUTION}"),
    ]);
    let summary = |by: &str| -> Vec<String> {
        let text = answers(&format!("grade --prediction reply --by {by}"), input.as_str());
        let rows = text.lines().filter(|line| line.contains(" to "));
        rows.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    };
    let (a, b) = ("1 0 0.00% 0.00% to 79.35% 75.00%", "2 1 50.00% 9.45% to 90.55% 50.00%");
    let all = "all 3 1 33.33% 6.15% to 79.23% 50.85%";
    assert_eq!(summary("model"), [&format!("a {a}"), &format!("b {b}"), all]);
    assert_eq!(summary("clues"), [&format!("24 {b}"), &format!("77 {a}"), all]);

    let rows = table(&answers("grade --prediction reply --append", input.as_str()));
    let results: Vec<_> = rows.iter().map(|it| [&it["model"], &it["ninefold_result"]]).collect();
    assert_eq!(results, [["b", "correct"], ["b", "unreadable"], ["a", "wrong"]]);
    let unknown = run("grade --prediction replies", input);
    assert!(unknown.status == 2 && unknown.err.contains("replies"), "{}", unknown.err);
}
