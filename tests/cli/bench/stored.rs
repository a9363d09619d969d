//! `diff` and the history, on stored runs.

use super::*;

/// A copy of the stored run of format version 1, with `edit` applied to one file.
pub(super) fn stored_run(folder: &Folder, name: &str, file: &str, edit: impl Fn(String) -> String) {
    std::fs::create_dir(folder.path(name)).unwrap();
    for each in ["meta.json", "samples.csv", "puzzles.csv"] {
        let text = std::fs::read_to_string(format!("{ROOT}/tests/cases/bench-v1/{each}")).unwrap();
        std::fs::write(folder.path(name).join(each), if each == file { edit(text) } else { text })
            .unwrap();
    }
}

#[test]
fn diff_fails_on_a_slowdown_only_when_asked_to() {
    let folder = lab();
    stored_run(&folder, "old", "", |text| text);
    // Solving a tenth of the puzzles in the same time is ten times as slow.
    stored_run(&folder, "slow", "samples.csv", |text| {
        let slow = |row: &str| {
            row.split(',')
                .enumerate()
                .map(|(index, cell)| if index == 6 { &cell[..cell.len() - 1] } else { cell })
                .collect::<Vec<_>>()
                .join(",")
        };
        text.lines()
            .map(|row| if row.contains(",dlx,throughput,") { slow(row) } else { row.into() } + "\n")
            .collect()
    });
    assert_eq!(folder.run("diff old old --fail-above 5%").status, 0);
    assert_eq!(folder.run("diff slow old --fail-above 5%").status, 0);
    assert_eq!(folder.run("diff old slow").status, 0);
    let run = folder.run("diff old slow --fail-above 5%");
    assert!(
        run.status == 1
            && run.out.lines().all(|line| line.contains("dlx") == line.contains("REGRESSION")),
        "{}",
        run.out
    );
    assert_eq!(folder.run("diff old slow --fail-above 0.05").status, 2);
}

#[test]
fn a_run_of_format_2_opens_whole() {
    let folder = lab();
    std::fs::create_dir(folder.path("old")).unwrap();
    for name in ["meta.json", "samples.csv", "puzzles.csv"] {
        std::fs::copy(format!("{ROOT}/tests/cases/bench-v2/{name}"), folder.path("old").join(name))
            .unwrap();
    }
    let report = folder.succeed("report old");
    assert!(report.contains("mode count") && report.contains("WRONG on mixed"), "{report}");
    assert_eq!(table(&folder.read("old/summary.csv")).len(), 2 * 3);
    let failures = folder.read("old/failures.txt");
    assert!(
        failures.lines().next().unwrap().ends_with("--library=bad=lib.so:always_unique"),
        "{failures}"
    );
    let diff = folder.run("diff old old");
    assert!(diff.status == 1 && diff.out.matches("the same program").count() == 2, "{}", diff.out);
    assert!(folder.succeed("report old old").starts_with("bad was wrong in "));
}

#[test]
fn a_damaged_or_newer_folder_is_refused_with_the_place() {
    type Edit = fn(String) -> String;
    let cut: Edit = |text| text.lines().take(6).map(|line| format!("{line}\n")).collect();
    let cases: [(&str, Edit, &str); 5] = [
        (
            "meta.json",
            |text| text.replace("\"format_version\": 1", "\"format_version\": 99"),
            "format version 99",
        ),
        ("meta.json", |_| "[]".into(), "no format_version"),
        ("samples.csv", |text| text.replacen(",dlx,", ",other,", 1), "samples.csv: line "),
        ("samples.csv", cut, "is incomplete"),
        ("puzzles.csv", cut, "is incomplete"),
    ];
    for (file, edit, cause) in cases {
        let folder = lab();
        stored_run(&folder, "run", file, edit);
        let run = folder.run("report run");
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}

#[test]
fn a_run_of_format_1_guards_a_new_one_and_nothing_may_go_missing() {
    let folder = lab();
    // The old run's corpus is made again from the puzzles that it measured.
    let rows = table(include_str!("../../cases/bench-v1/puzzles.csv"));
    let puzzles: Vec<&str> = rows[..20].iter().map(|row| &*row["puzzle"]).collect();
    std::fs::write(folder.path("mixed.txt"), lines(&puzzles)).unwrap();
    let measure = |flags: &str| {
        let args =
            format!("bench mixed.txt {flags} --mode unique -j 1 --rounds 2 --out new --force");
        assert_eq!(folder.run(&args).status, 0);
    };
    measure("-s lanes,dlx --no-isomorphs");
    let hash = |meta: &str| meta.lines().find(|line| line.contains("sha256")).unwrap().to_owned();
    stored_run(&folder, "old", "meta.json", |old| {
        old.replace(&hash(&old), &hash(&folder.read("new/meta.json")))
    });
    assert!(folder.run("report old").out.contains("dlx"));
    let json = |flags: &str| {
        let run = folder.run(&format!("diff old new --json - {flags}"));
        let json: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        assert_eq!(run.status == 1, json["regressions"] != 0, "{}", run.err);
        json
    };

    let same = json("--fail-on-nodes 1000%");
    assert!(same["regressions"] == 0 && same["times"][1]["ratio"].is_f64());
    assert!(same["counts"][2]["contestant"] == "dlx" && same["counts"][2]["puzzles_changed"] == 0);

    measure("-s lanes --no-isomorphs");
    let lacking = json("--fail-above 100000%");
    assert!(lacking["regressions"] == 1 && lacking["times"][1]["new_status"] == "missing");
    assert_eq!(json("")["regressions"], 0);

    measure("-s lanes,dlx --seed 2");
    assert_eq!(json("--fail-on-nodes 1000%")["regressions"], 4);
}

#[test]
fn tripled_guesses_fail_the_gate_on_nodes_and_are_marked_in_the_history() {
    let folder = lab();
    stored_run(&folder, "old", "", |text| text);
    stored_run(&folder, "more", "puzzles.csv", |text| {
        let triple = |(index, cell): (usize, &str)| match cell.parse::<u64>() {
            Ok(count) if index == 7 || index == 8 => (count * 3).to_string(),
            _ => cell.into(),
        };
        let edit = |row: &str| row.split(',').enumerate().map(triple).collect::<Vec<_>>().join(",");
        text.lines()
            .map(|row| if row.contains(",dlx,") { edit(row) } else { row.into() } + "\n")
            .collect()
    });
    assert_eq!(folder.run("diff old more --fail-above 5%").status, 0);
    assert_eq!(folder.run("diff more old --fail-on-nodes 0%").status, 0);
    let run = folder.run("diff old more --fail-on-nodes 150%");
    assert!(run.status == 1 && run.out.matches("+200.0%  REGRESSION").count() == 2, "{}", run.out);

    assert_eq!(bench(&folder, "-s dlx --label <b>new", &[]).status, 0);
    let run = folder.run("report old more run");
    assert!(run.status == 0 && run.out.matches("+200.0%  changed").count() == 1, "{}", run.out);
    let page = folder.read("history.html");
    assert!(page.contains("&lt;b&gt;new") && !page.contains("<b>") && page.contains("+200.0%"));
}
