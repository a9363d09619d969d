//! What a release has promised: its flags and the columns of its CSV files, in `cases/released.tsv`.

use crate::support::*;

#[test]
fn every_released_flag_and_column_is_still_there() {
    let folder = Folder::with(&[("in", PUZZLE)]);
    assert_eq!(folder.run("bench in -s lanes -j 1 --rounds 1 --out run").status, 0);
    for row in include_str!("../cases/released.tsv").lines() {
        let [kind, subject, names] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let header = match kind {
            "flags" if subject == "serve" && !cfg!(feature = "serve") => continue,
            "flags" => {
                let help = run(&format!("{subject} --help"), "").out;
                let entries =
                    help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
                let flags: Vec<&str> =
                    entries.flat_map(|line| line.split([' ', ',']).take(3)).collect();
                names
                    .split(' ')
                    .for_each(|flag| assert!(flags.contains(&flag), "{subject} {flag}"));
                continue;
            }
            "columns" => answers(subject, PUZZLE),
            _ => folder.read(&format!("run/{subject}")),
        };
        // New columns go at the end, since a program may count them.
        let columns = header.lines().next().unwrap().split(',');
        assert!(columns.take(names.split(' ').count()).eq(names.split(' ')), "{subject}: {header}");
    }
}
