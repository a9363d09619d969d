//! Files as people save them: forms, archives, and results appended to a table.

use std::io::{Read, Write};
use std::path::Path;

use crate::support::*;

#[test]
fn each_sample_file_has_its_expected_answers() {
    for (group, at_least) in [("forms", 29), ("bad", 6), ("wild", 29), ("reported", 4)] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(group);
        let names = std::fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let names: Vec<String> = names.filter(|name| !name.ends_with(".expected")).collect();
        assert!(names.len() >= at_least);
        for name in names {
            let read =
                |name: &str| std::fs::read_to_string(folder.join(format!("{name}.expected")));
            let expected = read(&name).or_else(|_| read("default")).unwrap();
            let faults = expected.matches("INVALID").count();
            let from_file = run(&format!("solve -q --format line tests/cases/{group}/{name}"), "");
            let from_pipe =
                run("solve -q --format line -s sat", std::fs::read(folder.join(&name)).unwrap());
            for run in [from_file, from_pipe] {
                assert_eq!(
                    (run.status, &run.out, run.err.lines().count()),
                    (i32::from(faults > 0), &expected, faults),
                    "{name}: {}",
                    run.err
                );
            }
        }
    }
}

#[test]
fn each_example_of_the_manual_is_read() {
    let blocks = include_str!("../../docs/formats.md").split("```").skip(1).step_by(2);
    let examples: Vec<&str> = blocks
        .filter_map(|block| block.strip_prefix("text").or(block.strip_prefix("json")))
        .collect();
    assert_eq!(examples.len(), 6);
    let both = answers("canon", "1..4..1..1..4..1\n.2.44...2..3..2.");
    for example in examples {
        let forms = answers("canon", example);
        assert!(!forms.is_empty() && both.starts_with(&forms), "{example}");
    }
}

fn archives(text: &str) -> [Vec<u8>; 2] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(text.as_bytes()).unwrap();
    let mut zstd = zstd::Encoder::new(Vec::new(), 0).unwrap();
    zstd.include_checksum(true).and_then(|()| zstd.write_all(text.as_bytes())).unwrap();
    [gzip.finish().unwrap(), zstd.finish().unwrap()]
}

#[test]
fn archives_are_read_by_content_and_written_by_name() {
    for archive in archives(&lines(&[PUZZLE])) {
        assert_eq!(answers("solve", archive.repeat(2)), lines(&[SOLUTION; 2]));
    }
    let folder = Folder::with(&[("in", &lines(&[PUZZLE; 9000]))]);
    assert_eq!(folder.run("solve in -o out.gz --csv rows.csv.zst").status, 0);
    let (open, mut out) = (|name| std::fs::File::open(folder.path(name)).unwrap(), String::new());
    flate2::read::MultiGzDecoder::new(open("out.gz")).read_to_string(&mut out).unwrap();
    assert!(out == lines(&[SOLUTION; 9000]));
    assert_eq!(
        table(&String::from_utf8(zstd::decode_all(open("rows.csv.zst")).unwrap()).unwrap()).len(),
        9000
    );
}

#[test]
fn a_cut_or_corrupt_archive_is_exit_2_and_leaves_no_file() {
    for archive in archives(include_str!("../../datasets/easy.txt")) {
        let mut corrupt = archive.clone();
        corrupt[archive.len() / 2] ^= 0x55;
        for damaged in
            [&archive[..archive.len() / 2], &archive[..archive.len() - 1], &archive[..5], &corrupt]
        {
            let folder = Folder::with(&[]);
            std::fs::write(folder.path("in"), damaged).unwrap();
            let run = folder.run("solve in -o out --max-nodes 1000");
            assert!(
                run.status == 2 && run.err.contains("archive is cut short or corrupt"),
                "{}",
                run.err
            );
            assert_eq!(folder.names(), ["in"]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_line_is_one_invalid_record_and_is_not_held_in_memory() {
    let folder = Folder::with(&[]);
    let mut running = Running::start(folder.command("solve -j 2 -o out"));
    let megabyte = "1".repeat(1 << 20);
    (0..300).for_each(|_| running.send(&megabyte));
    running.send(&format!("\n{PUZZLE}\n"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", running.0.id())).unwrap();
    let peak_kb: u64 =
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!(peak_kb < 100_000, "{peak_kb} kB");
    running.0.stdin = None;
    assert!(running.end().1.starts_with("<stdin>:1: the line is longer than 1 MiB\n"));
    assert_eq!(folder.read("out"), lines(&["INVALID", SOLUTION]));
}

/// The output of `--append`, without the three counts at the end of each row.
fn appended(input: String, delimiter: char) -> Vec<String> {
    run("solve -q --append", input)
        .out
        .lines()
        .map(|row| row.rsplitn(4, delimiter).last().unwrap().into())
        .collect()
}

#[test]
fn append_keeps_the_columns_of_a_table() {
    let input = format!("Title\nid;note;puzzle\n-1;\"a;b\";{PUZZLE}\n2;=x;{TWO_WAYS}\n\n3\n");
    let expected = [
        "id;note;puzzle;ninefold_status;ninefold_solutions;ninefold_solution".into(),
        format!("-1;\"a;b\";{PUZZLE};unique;1;{SOLUTION}"),
        format!("2;'=x;{TWO_WAYS};multiple;2;"),
        "3;;;invalid;;".into(),
    ];
    assert_eq!(appended(input, ';'), expected);
    assert_eq!(
        appended(format!("7 {PUZZLE}\n"), ',')[1],
        format!("7 {PUZZLE},unique,1,{SOLUTION}")
    );
    assert_eq!(
        appended(lines(&[PUZZLE; 5000]), ',')
            .iter()
            .filter(|row| row.starts_with("input,"))
            .count(),
        1
    );
}

#[test]
fn append_keeps_the_keys_of_an_object() {
    let out = run(
        "solve -q --append",
        format!("{{\"id\": [1], \"puzzle\": \"{PUZZLE}\"}}\n{{broken\n{{}}\n"),
    )
    .out;
    let objects: Vec<serde_json::Value> =
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        (&objects[0]["id"][0], &objects[0]["ninefold_solution"]),
        (&1.into(), &SOLUTION.into())
    );
    assert_eq!(
        (&objects[1]["input"], &objects[2]["ninefold_status"]),
        (&"{broken".into(), &"invalid".into())
    );
}
