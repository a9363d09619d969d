//! Input and output files, and what happens when they fail.

use crate::support::*;

#[test]
fn files_and_standard_input_are_answered_in_the_order_given() {
    let folder = Folder::with(&[("a", PUZZLE), ("b", TWO_WAYS), ("out", "old")]);
    let run = finish(folder.command("solve -q b - a -o out --csv rows.csv"), CLASH);
    assert_eq!((run.status, run.out.as_str()), (0, ""));
    assert_eq!(folder.read("out"), lines(&["MULTIPLE SOLUTIONS", "NO SOLUTION", SOLUTION]));
    assert!(
        table(&folder.read("rows.csv")).iter().map(|row| &row["file"]).eq(["b", "<stdin>", "a"])
    );
    assert_eq!(folder.names(), ["a", "b", "out", "rows.csv"]);
}

#[test]
fn a_run_that_cannot_finish_is_exit_2_and_changes_no_file() {
    for (args, cause) in [
        ("in missing -o out", "cannot read missing"),
        ("in . -o out", "cannot read .: is a directory"),
        ("in prose -o out --csv new", "prose holds nothing like a puzzle"),
        ("in -o ./in", "it is also the input in"),
        ("in -o out --csv in", "it is also the input in"),
        ("in -o new --csv ./new", "go to the same place"),
        ("in -o out --csv nowhere/new", "cannot write nowhere/new"),
        ("in -o new/", "cannot write new/"),
    ] {
        let folder = Folder::with(&[("in", PUZZLE), ("out", "old"), ("prose", "Dear reader,\n")]);
        let run = folder.run(&format!("solve {args}"));
        assert!(run.status == 2 && run.err.contains(cause), "{args}: {}", run.err);
        assert_eq!(folder.names(), ["in", "out", "prose"], "{args}");
        assert_eq!([folder.read("in"), folder.read("out")], [PUZZLE, "old"], "{args}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_exit_2() {
    for args in ["-o /dev/full --csv new", "-o new --csv /dev/full"] {
        let folder = Folder::with(&[("in", PUZZLE)]);
        let run = folder.run(&format!("solve in {args}"));
        assert!(
            run.status == 2 && run.err.contains("cannot write /dev/full: No space left"),
            "{}",
            run.err
        );
        assert_eq!(folder.names(), ["in"]);
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_kept() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("in", PUZZLE), ("out", "old")]);
    fs::set_permissions(folder.path("out"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out", folder.path("link")).unwrap();
    fs::hard_link(folder.path("in"), folder.path("twin")).unwrap();
    assert_eq!(folder.run("solve in -o twin").status, 2);
    assert_eq!(folder.run("solve in -o link").status, 0);
    assert_eq!(folder.read("out"), lines(&[SOLUTION]));
    assert_eq!(fs::metadata(folder.path("out")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn appending_to_the_input_is_refused() {
    let folder = Folder::with(&[("in", PUZZLE)]);
    let append = std::fs::File::options().append(true).open(folder.path("in")).unwrap();
    assert_eq!(folder.command("solve in").stdout(append).output().unwrap().status.code(), Some(2));
    assert_eq!(folder.read("in"), PUZZLE);
}
