//! An output is what its name says, and replaces nothing by accident.

use serde_json::Value;

use crate::support::*;

/// Each command that writes records, up to the flag that takes the output's name.
const COMMANDS: [&str; 9] = [
    "convert in.csv -o",
    "shuffle in.csv -o",
    "solve in.csv -o",
    "rate in.csv -o",
    "canon in.csv -o",
    "grade in.csv --prediction solution -o",
    "generate -n 2 --seed 1 -o",
    "check in.csv --clean",
    "trace in.csv -o",
];

fn two_records() -> Folder {
    Folder::with(&[("in.csv", &answers("generate -n 2 --seed 1 --add solution --to csv", ""))])
}

#[test]
fn a_json_file_is_one_value_and_a_json_lines_file_has_one_on_each_line() {
    let folder = two_records();
    for command in COMMANDS {
        folder.succeed(&format!("{command} out.json"));
        folder.succeed(&format!("{command} out.jsonl"));
        let whole: Vec<Value> = serde_json::from_str(&folder.read("out.json")).unwrap();
        assert!(whole.len() == 2 && whole[0]["puzzle"].is_string(), "{command}");
        let without_times = |mut records: Vec<Value>| {
            records.iter_mut().for_each(|record| record["ninefold_time_ns"] = Value::Null);
            records
        };
        let by_line = objects(&folder.read("out.jsonl"));
        assert_eq!(without_times(whole), without_times(by_line), "{command}");
    }
    assert_eq!(
        serde_json::from_str::<Vec<Value>>(&answers("convert --to json", "")).unwrap().len(),
        0
    );
}

#[test]
fn a_name_of_a_form_that_cannot_be_written_is_refused() {
    let folder = two_records();
    let others = [
        "solve in.csv --csv",
        "hunt minimize in.csv -o",
        "dimacs in.csv --record 1 -o",
        "bench in.csv -o",
    ];
    for command in COMMANDS.into_iter().chain(others) {
        for extension in ["xlsx", "npz", "zip", "xz"] {
            folder.assert_refused(
                &format!("{command} out.{extension}"),
                &format!("says {extension}"),
            );
        }
    }
    folder.assert_refused("convert in.csv --to csv -o out.jsonl", "says jsonl");
    folder.assert_refused("solve in.csv --csv out.parquet", "says parquet");
}

#[cfg(unix)]
#[test]
fn a_pattern_behind_an_output_flag_does_not_cost_the_first_data_set() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("data")).unwrap();
    let sets =
        [("data/a.txt", lines(&[PUZZLE])), ("data/b.txt", answers("generate -n 3 --seed 1", ""))];
    sets.iter().for_each(|(name, text)| std::fs::write(folder.path(name), text).unwrap());
    for command in [
        "check --clean",
        "solve --csv",
        "solve -o",
        "shuffle -o",
        "bench -s auto -j 1 --rounds 1 -o",
    ] {
        let run = finish(folder.shell(&format!("\"$0\" {command} data/*.txt")), "");
        assert!(run.status == 2 && run.err.contains("--force"), "{command}: {}", run.err);
        assert_eq!(folder.read("data/a.txt"), sets[0].1, "{command}");
    }
    for command in ["check --clean data/c.txt", "solve --csv data/d.txt", "solve -o data/e.txt"] {
        folder.succeed(&format!("{command} data/b.txt"));
        folder.succeed(&format!("{command} data/b.txt"));
    }
    folder.succeed("check --force --clean data/a.txt data/b.txt");
    assert_eq!(folder.read("data/a.txt"), sets[1].1);
}

#[test]
fn report_replaces_only_a_history_that_it_wrote() {
    let folder = Folder::with(&[("in", PUZZLE), ("history.html", "<p>My own page</p>")]);
    for name in ["a", "b"] {
        folder.succeed(&format!("bench in -s auto -j 1 --rounds 1 --out {name}"));
    }
    folder.assert_refused("report a b", "history.html");
    assert_eq!(folder.read("history.html"), "<p>My own page</p>");
    folder.succeed("report a b --force");
    folder.succeed("report a b");
}
