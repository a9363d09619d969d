//! `convert`, and binary outputs of the other commands.

use std::collections::BTreeMap;

use crate::support::*;

/// Each with the extension of its file.
const FORMS: &[(&str, &str)] = &[
    ("line", "txt"),
    ("grid", "txt"),
    ("pretty", "txt"),
    ("csv", "csv"),
    ("tsv", "tsv"),
    ("jsonl", "jsonl.gz"),
    ("npy", "npy"),
    #[cfg(feature = "parquet")]
    ("parquet", "parquet"),
];

#[track_caller]
fn succeed(folder: &Folder, args: &str) -> String {
    let run = folder.run(&format!("{args} -q"));
    assert_eq!((run.status, run.err.as_str()), (0, ""), "{args}");
    run.out
}

#[test]
fn each_form_reads_back_and_converts_to_each_other() {
    for shape in ["--box 3x3", "--box 2x3", "--box 4x4 --clues 150"] {
        let puzzles = answers(&format!("generate -n 5 --seed 1 {shape}"), "");
        let (folder, shape) = (Folder::with(&[("in.txt", &puzzles)]), &shape[..9]);
        for (first, extension) in FORMS {
            succeed(&folder, &format!("convert in.txt {shape} --to {first} -o a.{extension}"));
            for (second, other) in FORMS {
                let args = format!("convert a.{extension} {shape} --to {second} -o b.{other}");
                succeed(&folder, &args);
                let back = succeed(&folder, &format!("convert b.{other} {shape} --to line"));
                assert_eq!(back, puzzles, "{args}");
            }
        }
    }
}

#[test]
fn added_columns_agree_with_the_commands_that_compute_them() {
    let input = lines(&[PUZZLE, TWO_WAYS, IMPOSSIBLE]);
    let all = "solution,status,clues,rating,technique,level,canon";
    let csv = answers(&format!("convert --to csv --add {all}"), input.as_str());
    let (rating, forms) = (answers("rate", PUZZLE).replace('\t', ","), answers("canon", input));
    let forms: Vec<&str> = forms.lines().collect();
    let expected = [
        format!("puzzle,{all}"),
        format!("{PUZZLE},{SOLUTION},unique,24,{},{}", rating.trim_end(), forms[0]),
        format!("{TWO_WAYS},,multiple,77,,,,{}", forms[1]),
        format!("{IMPOSSIBLE},,none,9,,,,{}", forms[2]),
    ];
    assert_eq!(csv.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn own_columns_stay_and_keep_their_names() {
    let input = format!("id,puzzle,level,note\n007,{PUZZLE},own,\"a,\"\"b\"\n");
    let json = answers("convert --to jsonl --add clues,level --blank 0", input.as_str());
    let record: serde_json::Value = serde_json::from_str(&json).unwrap();
    let level: u8 =
        answers("rate", PUZZLE).trim_end().rsplit('\t').next().unwrap().parse().unwrap();
    let expected = serde_json::json!({
        "id": "007", "puzzle": PUZZLE.replace('.', "0"), "level": "own", "note": "a,\"b",
        "clues": 24, "ninefold_level": level,
    });
    assert_eq!(record, expected);
    assert_eq!(answers("convert --where level=own", input.as_str()), input);
}

#[test]
fn filters_compare_numbers_as_numbers_and_all_must_pass() {
    let input = lines(&[PUZZLE, TWO_WAYS, IMPOSSIBLE]);
    for (tests, kept) in [
        ("clues<24", &[IMPOSSIBLE][..]),
        ("clues<=24", &[PUZZLE, IMPOSSIBLE]),
        ("clues>24", &[TWO_WAYS]),
        ("clues>=24 --where status!=multiple", &[PUZZLE]),
        ("clues=24.0", &[PUZZLE]),
        ("level>0", &[PUZZLE]),
    ] {
        assert_eq!(answers(&format!("convert --where {tests}"), input.as_str()), lines(kept));
    }
    let unknown = run("convert --where cluez=1", input);
    assert!(unknown.status == 2 && unknown.err.contains("cluez"), "{}", unknown.err);
}

#[test]
fn an_invalid_record_keeps_its_place_in_every_form() {
    let folder = Folder::with(&[("in.txt", &lines(&[PUZZLE, &PUZZLE[1..], TWO_WAYS]))]);
    for (form, extension) in FORMS {
        let written = folder.run(&format!("convert in.txt --to {form} -o out.{extension}"));
        assert!(written.status == 1 && written.err.contains("in.txt:2:"), "{}", written.err);
        let solved = folder.run(&format!("solve --format line out.{extension}"));
        assert_eq!(solved.out, lines(&[SOLUTION, "INVALID", "MULTIPLE SOLUTIONS"]), "{form}");
    }
}

#[test]
fn a_sample_is_seeded_in_order_and_even_as_far_as_each_group_has_enough() {
    let group = |id: usize| {
        ["rare", "a", "b"][if id < 5 { 0 } else { 1 + usize::from(id.is_multiple_of(9)) }]
    };
    let input: String = (0..9_000).map(|id| format!("{id},{},{PUZZLE}\n", group(id))).collect();
    let input = format!("id,group,puzzle\n{input}");
    let sample = |flags: &str| answers(&format!("convert --sample 105 {flags}"), input.as_str());
    let ids = |csv: &str| -> Vec<usize> {
        table(csv).iter().map(|row| row["id"].parse().unwrap()).collect()
    };
    let plain = ids(&sample("--seed 2 -j 1"));
    assert!(plain.len() == 105 && plain.is_sorted_by(|first, second| first < second));
    assert!((35..70).contains(&plain.partition_point(|&id| id < 4_500)));
    assert_eq!(plain, ids(&sample("--seed 2 -j 3")));
    assert_ne!(plain, ids(&sample("--seed 3")));

    let mut counts = BTreeMap::new();
    for id in ids(&run("convert --sample 105 --by group", input.as_str()).out) {
        *counts.entry(group(id)).or_insert(0) += 1;
    }
    assert_eq!(counts, [("a", 50), ("b", 50), ("rare", 5)].into());
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_threads_and_in_shards() {
    let puzzles = std::fs::read_to_string("datasets/easy.txt").unwrap().repeat(3);
    let folder = Folder::with(&[("in.txt", &puzzles)]);
    for (form, extension) in FORMS {
        let add = if ["csv", "jsonl", "parquet"].contains(form) { "--add solution" } else { "" };
        let convert = format!("convert in.txt --to {form} {add}");
        let bytes = |threads: &str| {
            succeed(&folder, &format!("{convert} -j {threads} -o {threads}.{extension}"));
            std::fs::read(folder.path(format!("{threads}.{extension}"))).unwrap()
        };
        assert!(bytes("1") == bytes("3"), "{form}");
        if !["npy", "parquet"].contains(form) {
            let shards = [1, 2, 3].map(|it| succeed(&folder, &format!("{convert} --shard {it}/3")));
            assert!(shards.concat() == succeed(&folder, &convert), "{form}");
        }
    }
}

#[test]
#[cfg(feature = "parquet")]
fn a_binary_name_gets_that_form_or_a_refusal() {
    let folder = Folder::with(&[("in.csv", &format!("id,puzzle\n1,{PUZZLE}\n"))]);
    succeed(&folder, "solve in.csv -o out.npy");
    assert_eq!(succeed(&folder, "convert out.npy --to line"), lines(&[SOLUTION]));
    for (command, column) in [("solve", "solution"), ("rate", "level"), ("canon", "canon")] {
        succeed(&folder, &format!("{command} in.csv -o out.parquet"));
        let written = table(&succeed(&folder, "convert out.parquet --to csv"));
        let appended = table(&succeed(&folder, &format!("{command} in.csv --append")));
        for name in ["id", "puzzle", &format!("ninefold_{column}")] {
            assert_eq!(written[0][name], appended[0][name]);
        }
    }
    for args in [
        "trace in.csv -o no.parquet",
        "rate in.csv -o no.npy",
        "solve in.csv --csv no.parquet",
        "solve in.csv --mode count -o no.npy",
        "convert in.csv --add level -o no.npy",
    ] {
        assert_eq!(folder.run(args).status, 2, "{args}");
    }
    assert_eq!(folder.names(), ["in.csv", "out.npy", "out.parquet"]);
}

#[test]
fn an_array_is_read_from_a_pipe_too_and_a_cut_one_is_refused() {
    let array = std::fs::read("tests/cases/unclear/int8.npy").unwrap();
    let solutions = answers("solve tests/cases/wild/json-array-of-objects.json --format line", "");
    assert_eq!(answers("solve", array.as_slice()), solutions);
    assert_eq!(run("solve", &array[..array.len() - 1]).status, 2);
}
