//! `--shard`, and the scripts that are built on it.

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
        ("solve --shard 1/2", "cannot split <stdin>"),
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

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs GNU parallel on the path; .ci/run runs it"]
fn the_cluster_scripts_redo_only_a_shard_that_was_killed() {
    use std::io::Write;
    use std::os::unix::fs::OpenOptionsExt;

    // It runs each job at once, as a cluster of one machine would, and limits an index as Slurm does.
    const SBATCH: &str = r#"#!/bin/sh
script=$(cat)
last=$(printf '%s\n' "$@" | sed -n 's/^--array=0-//p')
[ "${last:-0}" -lt 2 ] || { echo "Invalid job array specification" >&2; exit 1; }
for task in $(seq 0 "${last:-0}"); do SLURM_ARRAY_TASK_ID=$task sh -c "$script"; done
echo 1
"#;
    const SCONTROL: &str = "#!/bin/sh\necho 'MaxArraySize            = 2'\n";
    // Like a login on another machine, it sets `SHELL` and passes on none of the caller's own variables.
    const SSH: &str = r#"#!/bin/sh
shift 2
exec env -u NINEFOLD -u THREADS SHELL=/bin/sh sh -c "$*"
"#;
    // The bash of macOS lacks these.
    const OLD_BASH: &str = "enable -n mapfile readarray\n";
    const FLAKY: &str = r#"#!/bin/sh
echo "$*" >>calls
case "$*" in *"--shard 2/3"*) [ -f killed ] || { touch killed; kill -9 $$; } ;; esac
exec "$REAL" "$@"
"#;
    for script in ["parallel.sh", "slurm.sh"] {
        let folder = Folder::with(&[("my puzzles", &answers("generate -n 30 --seed 1", ""))]);
        for (name, text) in [
            ("sbatch", SBATCH),
            ("scontrol", SCONTROL),
            ("login", SSH),
            ("old-bash", OLD_BASH),
            ("flaky", FLAKY),
        ] {
            let file = std::fs::File::options()
                .create_new(true)
                .write(true)
                .mode(0o755)
                .open(folder.path(name));
            file.unwrap().write_all(text.as_bytes()).unwrap();
        }
        let run = |count: &str| {
            let mut command = std::process::Command::new(format!(
                "{}/scripts/cluster/{script}",
                env!("CARGO_MANIFEST_DIR")
            ));
            command.args(["a $run", count, "solve", "my puzzles"]).current_dir(folder.path(""));
            command.env(
                "PATH",
                format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap()),
            );
            command.env("NINEFOLD", "flaky").env("REAL", env!("CARGO_BIN_EXE_ninefold"));
            command.env("THREADS", "2").env("BASH_ENV", folder.path("old-bash"));
            command.env_remove("SHELL");
            command
                .env("PARALLEL", "--ssh login --sshlogin 2/elsewhere")
                .env("HOME", folder.path(""));
            finish(command, "")
        };
        let killed = run("3").err;
        assert!(killed.contains("shards 2 are missing"), "{script}: {killed}");
        assert!(!folder.path("a $run/answers.txt").exists());
        assert!(run("4").err.contains("other arguments"), "{script}");
        assert_eq!((run("3").status, folder.read("calls").lines().count()), (0, 4), "{script}");
        assert!(folder.read("calls").lines().all(|call| call.contains("-j 2")), "{script}");
        assert_eq!(folder.read("a $run/answers.txt"), answers("solve", folder.read("my puzzles")));
        assert!(
            table(&folder.read("a $run/results.csv"))
                .iter()
                .map(|row| row["line"].clone())
                .eq((1..=30).map(|n| n.to_string()))
        );
    }
}
