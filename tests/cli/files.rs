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
        ("in . -o out", "cannot read .: it is a directory without Parquet"),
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

#[cfg(unix)]
#[test]
fn a_descriptor_is_written_where_it_stands() {
    for line in [
        "$0 solve -q in -o /dev/fd/3 3>>log",
        "$0 solve -q in -o /dev/stderr 2>>log",
        "$0 solve -q in -o log 2>>log",
        "{ echo old >&3; $0 solve -q in -o /dev/fd/3; } 3>log",
    ] {
        let folder = Folder::with(&[("in", PUZZLE), ("log", "old\n")]);
        assert_eq!(finish(folder.shell(line), "").status, 0, "{line}");
        assert_eq!(folder.read("log"), lines(&["old", SOLUTION]), "{line}");
    }
    let folder = Folder::with(&[("in", PUZZLE), ("log", "old\n")]);
    finish(folder.shell("$0 solve in --csv /dev/stderr 2>>log"), "");
    let log = folder.read("log");
    assert!(log.starts_with("old\nfile,line,") && log.ends_with("1 unique\n"), "{log}");
    for line in ["$0 solve in -o /dev/fd/3 3<log", "$0 solve in -o new --csv /dev/fd/5"] {
        let run = finish(folder.shell(line), "");
        assert!(run.status == 2 && run.err.contains("not open for writing"), "{}", run.err);
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_written_if_and_only_if_it_is_writable_whatever_its_folder() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    let long = "old\n".repeat(100);
    let folder = Folder::with(&[
        ("in", PUZZLE),
        ("prose", "Dear reader,"),
        ("out", &long),
        ("locked", "old"),
    ]);
    finish(
        folder.shell("cp $0 ninefold; chmod 666 out; chmod 444 in prose locked; chmod 555 ."),
        "",
    );
    let run = |args: &str| {
        let mut command = folder.shell(&format!("./ninefold solve {args}"));
        // No permission holds for root.
        if folder.path("in").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY);
        }
        finish(command, "")
    };
    assert!(run("in -o locked").err.contains("cannot write locked"));
    assert!(run("in -o new").err.contains("cannot write new"));
    assert_eq!((run("in prose -o out").status, folder.read("out")), (2, long));
    assert_eq!((run("in -o out").status, folder.read("out")), (0, lines(&[SOLUTION])));
    finish(folder.shell("chmod 755 ."), "");
}

#[cfg(unix)]
#[test]
fn a_new_file_follows_the_umask() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(&[("in", PUZZLE)]);
    finish(folder.shell("umask 027; $0 solve in -o new"), "");
    assert_eq!(folder.path("new").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failure_that_shows_only_at_the_sync_is_exit_2_and_changes_no_file() {
    const LATE_QUOTA: &str =
        "#include <errno.h>\nint fsync(int fd) { errno = EDQUOT; return -1; }\n";
    let folder = Folder::with(&[("in", PUZZLE), ("out", "old"), ("quota.c", LATE_QUOTA)]);
    let line = "cc -shared -fPIC quota.c -o quota.so && LD_PRELOAD=./quota.so $0 solve in -o out";
    let run = finish(folder.shell(line), "");
    assert!(run.status == 2 && run.err.contains("cannot write out: Disk quota"), "{}", run.err);
    assert_eq!(folder.names(), ["in", "out", "quota.c", "quota.so"]);
    assert_eq!(folder.read("out"), "old");
}

#[test]
fn man_writes_a_page_for_each_command() {
    let folder = Folder::with(&[]);
    folder.succeed("man pages/man1");
    assert!(folder.read("pages/man1/ninefold.1").contains(r"ninefold\-split(1)"));
    assert!(folder.read("pages/man1/ninefold-hunt-near.1").contains(r"\-\-remove"));
    assert!(!folder.read("pages/man1/ninefold.1").contains("host"));
}
