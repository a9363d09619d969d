//! `split`, and `--apart` wherever it is taken.

use std::collections::BTreeMap;

use ninefold::{Generator, Random, Solver, Sudoku, shuffle};

use crate::support::*;

/// The families of the planted sets.
const FAMILIES: u64 = 150;

/// A CSV in which each puzzle has random relatives: copies, isomorphs, and other puzzles with its solution or an isomorph of
/// that. The columns `copy`, `class` and `family` tell which are related at each level.
fn planted(seed: u64) -> String {
    let (random, mut rows) = (&mut Random::new(seed, 0), Vec::new());
    for (family, puzzle) in Generator::new(seed).generate(0..FAMILIES).unwrap().iter().enumerate() {
        let solution = *Solver::default().solve(puzzle).solution().unwrap();
        let blanks: Vec<usize> = (0..81).filter(|&cell| puzzle.digits()[cell] == 0).collect();
        for added in 0..=random.below(3) {
            let mut digits = *puzzle.digits();
            blanks[..added].iter().for_each(|&cell| digits[cell] = solution.digits()[cell]);
            let own = Sudoku::from_digits(digits).unwrap();
            for image in 0..=random.below(2) {
                let own = if image == 0 && random.below(2) == 0 {
                    own
                } else {
                    shuffle(&own, random.word())
                };
                let (class, kind) =
                    (format!("{family}-{added}"), ["a", "b", "b", "c"][random.below(4)]);
                let row = format!("{own},{class}-{image},{class},{family},{kind}\n");
                rows.extend(std::iter::repeat_n(row, 1 + random.below(4) / 3));
            }
        }
    }
    random.shuffle(&mut rows);
    format!("puzzle,copy,class,family,kind\n{}", rows.concat())
}

#[test]
fn no_part_has_a_relative_in_another() {
    const PARTS: [&str; 3] = ["a.csv", "b.csv", "c.csv"];

    for seed in 0..6 {
        let (level, column) =
            [("solutions", "family"), ("isomorphs", "class"), ("copies", "copy")][seed % 3];
        let all = planted(seed as u64);
        let folder = Folder::with(&[("all.csv", &all)]);
        folder.succeed(&format!(
            "split all.csv --part a.csv=rest --part b.csv=20% --part c.csv=50 --by kind --apart {level} --seed {seed}"
        ));
        let (all, parts) = (table(&all), PARTS.map(|name| table(&folder.read(name))));
        assert_eq!(
            [parts[1].len(), parts[2].len()],
            [(all.len() as f64 / 5.0).round() as usize, 50]
        );

        let mut part_of = BTreeMap::new();
        for (number, part) in parts.iter().enumerate() {
            for row in part {
                assert_eq!(
                    *part_of.entry(&row[column]).or_insert(number),
                    number,
                    "{seed} {row:?}"
                );
            }
            let share = |rows: &[Row]| {
                rows.iter().filter(|it| it["kind"] == "b").count() as f64 / rows.len() as f64
            };
            assert!((share(part) - share(&all)).abs() * (part.len() as f64) < 2.0, "{seed}");
        }
        // Each part has all the records of its groups, in the order of the input.
        for (number, part) in parts.iter().enumerate() {
            assert!(all.iter().filter(|row| part_of[&row[column]] == number).eq(part), "{seed}");
        }
        for (one, other) in [(0, 1), (0, 2), (1, 2)] {
            let leaks = |level: &str| {
                let run = folder.run(&format!(
                    "check {} --against {} --apart {level} --csv -",
                    PARTS[one], PARTS[other]
                ));
                table(&run.out)
                    .iter()
                    .filter(|it| ["leak", "same_solution"].contains(&&*it["finding"]))
                    .count()
            };
            assert_eq!(leaks(level), 0, "{seed}");
            assert_eq!(leaks("solutions") == 0, level == "solutions", "{seed}");
        }
    }
}

#[test]
fn the_parts_depend_on_the_seed_alone() {
    let many = answers("shuffle datasets/minimal.txt --copies 2", "");
    let folder = Folder::with(&[("all.txt", &many)]);
    let part = |source: &str, flags: &str| {
        let line =
            format!("{source} --part a.txt=rest --part b.txt=10% --by level -q {flags} >/dev/null");
        assert_eq!(finish(folder.shell(&line), "").status, 0, "{line}");
        folder.read("b.txt")
    };
    let first = part("$0 split all.txt", "-j 1");
    assert_eq!(first.lines().count(), many.lines().count() / 10);
    assert_eq!(part("$0 split all.txt", "-j 5"), first);
    assert_eq!(part("cat all.txt | $0 split", "-j 3"), first);
    assert_ne!(part("$0 split all.txt", "--seed 2"), first);
}

#[test]
fn a_shape_with_too_few_classes_is_told_the_level_that_would_work() {
    let folder = Folder::with(&[(
        "4.txt",
        &answers("generate -n 1000 --box 2x2 --seed 1 --apart copies", ""),
    )]);
    let split = "split 4.txt --part a.txt=80% --part b.txt=10% --part c.txt=10%";
    folder.assert_refused(
        split,
        "only 2 groups, so b.txt would get 0 records in place of 100; --apart isomorphs would work",
    );
    let tiny: String = (0..40).map(|number| format!(" --part {number}.csv=20")).collect();
    folder.assert_refused(&format!("split 4.txt{tiny}"), "--apart copies would work");
    folder.succeed(&format!("{split} --apart isomorphs"));
    assert_eq!(folder.run("check c.txt --against a.txt --csv -").out.matches(",leak,").count(), 0);

    let more = "generate -n 50 --box 2x2 --seed 2 --against 4.txt -o new.txt";
    assert!(folder.run(more).err.contains("--apart copies would allow more"));
    folder.succeed(&format!("{more} --apart copies"));
    folder.succeed("check new.txt --against 4.txt --apart copies");
    assert_eq!(
        (
            folder.read("new.txt").lines().count(),
            folder.run("check new.txt --against 4.txt").status
        ),
        (50, 1)
    );
}

#[test]
fn a_size_that_whole_groups_cannot_make_is_shown() {
    let folder =
        Folder::with(&[("all.txt", &answers("shuffle datasets/hard.txt --copies 10", ""))]);
    let summary = folder.succeed("split all.txt --part a.txt=1000 --part b.txt=103");
    let words: Vec<&str> = summary.split_whitespace().collect();
    assert!(
        words.ends_with(&["records", "1,000", "100", "asked", "for", "1,000", "103"]),
        "{summary}"
    );
    assert!(
        summary.contains("5,000, in 500 groups with solutions kept apart; 3,900 in no part"),
        "{summary}"
    );
}

#[test]
fn a_bad_request_writes_no_part() {
    let ids: String = (0..10_001).map(|id| format!("{id},{PUZZLE}\n")).collect();
    let folder = Folder::with(&[
        ("two.txt", &lines(&[PUZZLE, EMPTY])),
        ("ids.csv", &format!("id,puzzle\n{ids}")),
    ]);
    for (flags, cause) in [
        ("--part a.txt", "a file, an = and a size"),
        ("--part a.txt=0.5", "no size of a part"),
        ("--part a.txt=0", "no size of a part"),
        ("--part a.txt=NaN%", "no size of a part"),
        ("--part a.txt=rest --part b.txt=rest", "only one part can take the rest"),
        ("--part a.txt=60% --part b.txt=60%", "more than 100%"),
        ("--part a.txt=2 --part b.txt=1", "ask for 3 records, and there are only 2"),
        ("--part a.txt=2 --part b.txt=rest", "b.txt would be empty"),
        ("--part a.txt=1 --part ./a.txt=1", "the same place"),
        ("--part a.txt=1 --part two.txt=1", "it is also the input"),
        ("--part a.txt=1 --part missing/b.txt=1", "cannot write missing/b.txt"),
        ("--part a.txt=1 --part b.xlsx=1", "cannot write b.xlsx"),
        ("--part a.txt=1 --by nothing", "nothing"),
    ] {
        folder.assert_refused(&format!("split two.txt {flags}"), cause);
    }
    folder.assert_refused(
        "split ids.csv --part a.csv=rest --by id",
        "more than 10000 different values",
    );
    folder.assert_refused(
        "split ids.csv --part a.csv=rest --part b.csv=9",
        "no level of --apart would work",
    );
}

#[test]
fn each_jigsaw_keeps_its_map() {
    const MAP: &str = "1112312233423444";

    let puzzles = answers(&format!("generate -n 8 --seed 1 --distinct --regions {MAP}"), "");
    let rows: String = puzzles.lines().map(|puzzle| format!("{puzzle},{MAP}\n")).collect();
    let folder = Folder::with(&[("all.csv", &format!("puzzle,map\n{rows}"))]);
    let split = "split all.csv --regions-column map --apart isomorphs --part a.csv=rest";
    folder.assert_refused(&format!("{split} --part b.txt=2"), "b.txt would lose the jigsaws' maps");
    folder.succeed(&format!("{split} --part b.csv=2"));
    folder.succeed("check b.csv --against a.csv --regions-column map");
}

#[test]
fn a_record_whose_relatives_are_unknown_goes_to_no_part() {
    let folder = Folder::with(&[("all.txt", &lines(&[SOLUTION, &PUZZLE[1..], IMPOSSIBLE, EMPTY]))]);
    let run = folder.run("split all.txt --part a.txt=rest --max-nodes 2");
    assert!(
        run.err.contains("all.txt:2: ") && run.err.contains("all.txt:4: the budget ran out"),
        "{}",
        run.err
    );
    assert_eq!((run.status, folder.read("a.txt")), (1, lines(&[SOLUTION, IMPOSSIBLE])));
}

#[cfg(feature = "parquet")]
#[test]
fn all_parts_get_the_same_columns_and_types() {
    let puzzles = answers("generate -n 20 --seed 1", "");
    let row = |(id, puzzle): (usize, &str)| match id {
        7 => format!("{{\"note\": true, \"id\": \"seven\", \"puzzle\": \"{puzzle}\"}}\n"),
        _ => format!("{{\"puzzle\": \"{puzzle}\", \"id\": {id}}}\n"),
    };
    let folder =
        Folder::with(&[("all.jsonl", &puzzles.lines().enumerate().map(row).collect::<String>())]);
    folder.succeed("split all.jsonl --part a.parquet=50% --part b.parquet=50%");
    let rows = objects(&folder.succeed("convert a.parquet b.parquet --to jsonl"));
    assert!(rows.iter().all(|row| row["id"].is_string() && row.get("note").is_some()));
    let seventh = rows.iter().find(|row| row["note"] == true).unwrap();
    assert_eq!(
        (rows.len(), &seventh["id"], seventh["puzzle"].as_str()),
        (20, &"seven".into(), puzzles.lines().nth(7))
    );

    folder.succeed("split a.parquet b.parquet --part c.arrow=15 --part d.csv=rest");
    assert_eq!(
        (folder.succeed("solve c.arrow").lines().count(), table(&folder.read("d.csv")).len()),
        (15, 5)
    );
}
