//! The per-puzzle CSV.

use ninefold::SimdLevel;

use crate::support::*;

fn columns(row: &Row, names: &str) -> String {
    names.split(',').map(|name| row[name].as_str()).collect::<Vec<_>>().join(",")
}

#[test]
fn there_is_a_row_for_each_record_in_place_of_the_answers() {
    let input =
        lines(&["# five and a stump", PUZZLE, TWO_WAYS, IMPOSSIBLE, CLASH, EMPTY, "@1,2345"]);
    let run = run("solve --csv - --max-nodes 20", input);
    assert_eq!(run.status, 1);
    assert!(run.out.starts_with("file,line,puzzle,strategy,status,solutions,solution,clues,nodes,guesses,time_ns,timing,detail\n"));
    let rows = table(&run.out);
    let facts: Vec<_> = rows
        .iter()
        .map(|row| columns(row, "line,puzzle,status,solutions,solution,clues,detail"))
        .collect();
    assert_eq!(
        facts,
        [
            format!("2,{PUZZLE},unique,1,{SOLUTION},24,"),
            format!("3,{TWO_WAYS},multiple,2,,77,there may be more"),
            format!("4,{IMPOSSIBLE},none,0,,9,"),
            format!("5,{CLASH},conflict,0,,2,r1c1 and r1c2 both hold 7 in row 1"),
            format!("6,{EMPTY},limit,0,,0,out of nodes"),
            "7,'@1,2345,invalid,,,,unexpected '@' at column 1; a cell is 1 to 9, or '.' for a blank".into(),
        ]
    );
    assert_eq!(columns(&rows[1], "file,strategy,nodes,guesses,timing"), "<stdin>,lanes,1,0,shared");
}

#[test]
fn first_mode_does_not_claim_uniqueness_and_a_lone_clock_is_exact() {
    for strategy in ninefold::strategies() {
        let rows = table(&answers(&format!("solve --csv - --mode first -s {strategy}"), PUZZLE));
        assert_eq!(
            columns(&rows[0], "strategy,status,solution,timing"),
            format!("{strategy},solved,{SOLUTION},exact")
        );
    }
}

#[test]
fn a_file_name_stays_text() {
    let folder = Folder::with(&[("=a,\"b\".txt", PUZZLE)]);
    assert_eq!(table(&folder.run("solve --csv - =a,\"b\".txt").out)[0]["file"], "'=a,\"b\".txt");
}

#[test]
fn counts_do_not_depend_on_threads_or_level() {
    let counts = |flags: &str| -> Vec<String> {
        let csv = answers(
            &format!("solve datasets/mixed.txt datasets/hard.txt -s lanes --csv - {flags}"),
            "",
        );
        table(&csv).iter().map(|row| columns(row, "file,line,status,nodes,guesses")).collect()
    };
    let expected = counts("-j 1");
    assert_eq!(expected.len(), 5500);
    for level in SimdLevel::available() {
        assert!(counts(&format!("-j 5 --simd {level}")) == expected, "{level}");
    }
}

/// Puzzles of one chunk share one reading of the clock, so noise cannot reorder their times.
#[test]
fn shared_time_rises_with_nodes() {
    let rows = table(&answers(
        "solve --csv - --mode count --limit 500 -s lanes",
        lines(&[EMPTY, SOLUTION, &format!("{}{}", ".".repeat(18), &SOLUTION[18..])]),
    ));
    for column in ["nodes", "time_ns"] {
        let values: Vec<u64> = rows.iter().map(|row| row[column].parse().unwrap()).collect();
        assert!(values[1] < values[2] && values[2] < values[0], "{column}: {values:?}");
    }
}

#[test]
fn several_strategies_each_get_a_row_for_each_puzzle() {
    let input = lines(&[PUZZLE, "INVALID", TWO_WAYS]);
    let rows = table(&run("solve -s dlx,bitboard --csv -", &*input).out);
    let names: Vec<String> =
        rows.iter().map(|row| format!("{} {}", row["line"], row["strategy"])).collect();
    assert_eq!(names, ["1 dlx", "1 bitboard", "2 ", "3 dlx", "3 bitboard"]);
    let alone = table(&answers("solve -s bitboard --csv -", PUZZLE)).remove(0);
    assert!(rows[1]["nodes"] == alone["nodes"] && rows[0]["nodes"] != alone["nodes"]);

    // Only the second strategy meets the budget.
    let limited =
        run(&format!("solve -s bitboard,dlx --csv - --max-nodes {}", alone["nodes"]), PUZZLE);
    assert_eq!((limited.status, &*table(&limited.out)[0]["status"]), (1, "unique"));
    for refused in [
        "solve -s dlx,bitboard",
        "solve -s dlx,bitboard --mode all --csv /dev/null",
        "check -s dlx,sat",
    ] {
        assert_eq!(run(refused, PUZZLE).status, 2, "{refused}");
    }
}
