//! `--shard`.

use crate::support::*;

/// The answers and the messages of all shards, joined, must be those of the whole.
#[track_caller]
fn check_shards(folder: &Folder, command: &str, counts: &[usize]) {
    let whole = folder.run(&format!("{command} -q"));
    assert!(whole.status < 2 && !whole.out.is_empty(), "{command}: {}", whole.err);
    for count in counts {
        let parts: Vec<Run> = (1..=*count)
            .map(|k| folder.run(&format!("{command} -q --shard {k}/{count}")))
            .collect();
        assert_eq!(
            parts.iter().map(|part| &*part.out).collect::<String>(),
            whole.out,
            "{command} in {count}"
        );
        assert_eq!(
            parts.iter().map(|part| &*part.err).collect::<String>(),
            whole.err,
            "{command} in {count}"
        );
        assert!(
            parts.iter().filter(|part| !part.out.is_empty()).count() > 1,
            "{command} was not split"
        );
    }
}

#[test]
fn shards_of_every_form_join_to_the_whole() {
    let forms = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/forms");
    for name in [
        "cr-only.txt",
        "count-line.txt",
        "dots.txt.gz",
        "grids-ruled.txt",
        "grids.txt",
        "objects.jsonl",
        "quizzes-bom.csv",
        "utf16-tabs.txt",
        "zeros-crlf-no-final-newline.txt",
    ] {
        let folder = Folder::with(&[]);
        std::fs::copy(forms.join(name), folder.path(name)).unwrap();
        check_shards(&folder, &format!("solve {name}"), &[2, 7]);
    }
}

#[test]
fn every_command_shards_over_several_files_with_faults_and_headers() {
    let puzzles = answers("generate -n 6 --seed 1", "");
    let grids: String = puzzles.lines().map(|puzzle| format!("Grid\n{}", rows(puzzle))).collect();
    let table: String = puzzles.lines().map(|puzzle| format!("\"a\nb\",{puzzle}\n")).collect();
    let folder = Folder::with(&[
        ("a", &format!("{puzzles}oops\n{PUZZLE}")),
        ("empty", ""),
        ("b", &grids),
        ("c", &format!("note,puzzle\n{table}")),
    ]);
    for command in ["solve", "solve --mode all", "solve --mode count", "canon"] {
        check_shards(&folder, &format!("{command} a empty b c c a"), &[3, 23]);
    }
    check_shards(&folder, "shuffle --copies 2 a empty b a", &[3, 11]);
    check_shards(&folder, "shuffle c c", &[3, 11]);
    check_shards(&folder, "rate --append a empty b a", &[3, 23]);
    check_shards(&folder, "rate --append c empty c", &[3, 23]);
    check_shards(&folder, "generate -n 10 --seed 3", &[3, 12]);
}

#[test]
fn a_shard_of_a_large_file_knows_its_line_numbers() {
    let folder =
        Folder::with(&[("a", &format!("# title\r\n{}", format!("{SOLUTION}\r\n").repeat(20_000)))]);
    let numbers = |k| {
        table(&folder.run(&format!("solve a --csv - --shard {k}/3")).out)
            .into_iter()
            .map(|row| row["line"].parse::<u64>().unwrap())
    };
    assert!((1..=3).flat_map(numbers).eq(2..=20_001));
    assert!(numbers(2).count().abs_diff(6667) <= 1);
}

#[test]
fn what_cannot_be_split_is_an_error() {
    for (command, why) in [
        ("solve --shard 1/2", "<stdin> cannot be split"),
        ("solve datasets/hard.txt --shard 0/2", "K from 1 to N"),
        ("solve datasets/hard.txt --shard 3/2", "K from 1 to N"),
        ("canon datasets/hard.txt --unique --shard 1/2", "cannot be split"),
        ("generate -n 4 --shard 1/2", "give --seed"),
    ] {
        let run = run(command, PUZZLE);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(why),
            "{command}: {}",
            run.err
        );
    }
}
