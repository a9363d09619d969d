//! The scripts that run shards on several machines, against stand-ins for Slurm and for ssh.

use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::process::Command;

use crate::support::*;

/// It runs each job at once, as a cluster of one machine would, and has the limits of `SCONTROL`.
const SBATCH: &str = r#"#!/bin/sh
script=$(cat)
last=$(printf '%s\n' "$@" | sed -n 's/^--array=0-//p')
[ "${last:-0}" -lt 3 ] || { echo "Invalid job array specification" >&2; exit 1; }
seq 0 "${last:-0}" >>queue
[ "$(wc -l <queue)" -le 4 ] || { echo "Slurm temporarily unable to accept job" >&2; exit 1; }
for task in $(seq 0 "${last:-0}"); do SLURM_ARRAY_TASK_ID=$task sh -c "$script"; done
echo 1
"#;
const SCONTROL: &str = "#!/bin/sh\necho 'MaxArraySize = 3'\necho 'MaxJobCount  = 4'\n";
const SQUEUE: &str = "#!/bin/sh\ncat queue\n";

/// Like a login on another machine, it sets `SHELL` and passes on none of the caller's own variables.
const SSH: &str = r#"#!/bin/sh
shift 2
exec env -u NINEFOLD -u THREADS SHELL=/bin/sh sh -c "$*"
"#;

/// The bash of macOS lacks these.
const OLD_BASH: &str = "enable -n mapfile readarray\n";

/// It runs the real binary. It dies once in shard 2 of 3, and notes it if two shards run at a time.
const FLAKY: &str = r#"#!/bin/sh
echo "$*" >>calls
case "$*" in *"--shard 2/3"*) [ -f killed ] || { touch killed; kill -9 $$; } ;; esac
mkdir running || touch overlapped
sleep 0.1
rmdir running
exec "$REAL" "$@"
"#;

/// A folder with 30 puzzles and the stand-ins.
fn cluster() -> Folder {
    let folder = Folder::with(&[("my puzzles", &answers("generate -n 30 --seed 1", ""))]);
    for (name, text) in [
        ("sbatch", SBATCH),
        ("scontrol", SCONTROL),
        ("squeue", SQUEUE),
        ("login", SSH),
        ("old-bash", OLD_BASH),
        ("flaky", FLAKY),
    ] {
        let mut options = std::fs::File::options();
        let file = options.create_new(true).write(true).mode(0o755).open(folder.path(name));
        file.unwrap().write_all(text.as_bytes()).unwrap();
    }
    folder
}

/// Slurm's queue starts with one job of somebody else.
fn script(folder: &Folder, name: &str, args: &[&str]) -> Command {
    std::fs::write(folder.path("queue"), "other\n").unwrap();
    let mut command =
        Command::new(format!("{}/scripts/cluster/{name}", env!("CARGO_MANIFEST_DIR")));
    let path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
    command.args(args).current_dir(folder.path("")).env("PATH", path).env("HOME", folder.path(""));
    command.env("NINEFOLD", "flaky").env("REAL", env!("CARGO_BIN_EXE_ninefold"));
    command.env("THREADS", "2").env("BASH_ENV", folder.path("old-bash")).env_remove("SHELL");
    command.env("PARALLEL", "--ssh login --sshlogin 2/elsewhere");
    command
}

#[test]
#[ignore = "needs GNU parallel on the path; .ci/run runs it"]
fn only_a_shard_that_was_killed_is_done_again() {
    for name in ["parallel.sh", "slurm.sh"] {
        let folder = cluster();
        let run =
            |count| finish(script(&folder, name, &["a $run", count, "solve", "my puzzles"]), "");
        let killed = run("3").err;
        assert!(killed.contains("shards 2 are missing"), "{name}: {killed}");
        assert!(!folder.path("a $run/answers.txt").exists());
        assert!(run("4").err.contains("other arguments"), "{name}");
        assert_eq!((run("3").status, folder.read("calls").lines().count()), (0, 4), "{name}");
        assert!(folder.read("calls").lines().all(|call| call.contains("-j 2")), "{name}");
        assert_eq!(folder.read("a $run/answers.txt"), answers("solve", folder.read("my puzzles")));
        let rows = table(&folder.read("a $run/results.csv"));
        assert!(rows.iter().map(|row| row["line"].clone()).eq((1..=30).map(|n| n.to_string())));
    }
}

#[test]
#[ignore = "needs GNU parallel on the path; .ci/run runs it"]
fn shards_that_take_every_core_run_one_at_a_time() {
    for (threads, options) in [("2", "--ssh login --sshlogin 2/elsewhere"), ("4096", "")] {
        let folder = cluster();
        let mut command = script(&folder, "parallel.sh", &["run", "4", "solve", "my puzzles"]);
        command.env("THREADS", threads).env("PARALLEL", options).env("REAL", "true");
        finish(command, "");
        assert_eq!(folder.read("calls").lines().count(), 4);
        assert!(!folder.path("overlapped").exists(), "{options}");
    }
}

#[test]
fn more_shards_than_slurm_takes_jobs_still_end_in_a_merge() {
    let folder = cluster();
    let run = finish(script(&folder, "slurm.sh", &["run", "7", "solve", "my puzzles"]), "");
    assert_eq!(run.status, 0, "{}", run.err);
    assert_eq!(folder.read("run/answers.txt"), answers("solve", folder.read("my puzzles")));

    let command = script(&folder, "slurm.sh", &["again", "7", "solve", "my puzzles"]);
    std::fs::write(folder.path("queue"), "1\n2\n3\n").unwrap();
    let run = finish(command, "");
    assert!(run.status == 2 && run.err.contains("MaxJobCount is 4"), "{}", run.err);
}

#[test]
fn shards_that_are_whole_files_are_gathered_without_a_lost_row() {
    for form in
        ["npy", "json", "parquet"].into_iter().take(if cfg!(feature = "parquet") { 3 } else { 2 })
    {
        let folder = cluster();
        let args = ["run", "10", "convert", "my puzzles", "--to", form];
        let run = finish(script(&folder, "slurm.sh", &args), "");
        assert_eq!(run.status, 0, "{}", run.err);
        assert!(!folder.path("run/answers.txt").exists());
        let joined = finish(folder.shell(r#""$0" convert -q run/answers/* --to line"#), "");
        assert_eq!(joined.out, folder.read("my puzzles"), "{form}");
    }
}
