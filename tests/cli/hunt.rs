//! `hunt`, the scales of `rate`, and patterns.

use std::collections::BTreeSet;

use ninefold::hunt::{Hunter, Vicinity};
use ninefold::{Generator, Sudoku};

use crate::support::*;

fn loose(count: u64) -> Vec<Sudoku> {
    Generator::new(4).clues(28..=28).generate(0..count).unwrap()
}

fn text(puzzles: &[Sudoku]) -> String {
    puzzles.iter().map(|puzzle| format!("{puzzle}\n")).collect()
}

#[test]
fn each_record_gets_the_librarys_answer_or_its_verdict() {
    let (puzzle, mut hunter) = (loose(1)[0], Hunter::new());
    let input = lines(&[TWO_WAYS, &puzzle.to_string(), &PUZZLE[1..], CLASH, &puzzle.to_string()]);
    let redundant: Vec<String> =
        hunter.redundant(&puzzle).unwrap().iter().map(|it| it.to_string()).collect();
    for (args, answer) in [
        ("hunt redundant", redundant.join(" ")),
        ("hunt minimize --seed 9", hunter.minimize(&puzzle, 9).unwrap().to_string()),
        ("hunt expand", hunter.expand(&puzzle).unwrap().to_string()),
        ("rate --scale depth", hunter.depth(&puzzle).unwrap().to_string()),
        ("rate --scale backdoor", hunter.backdoor(&puzzle).unwrap().to_string()),
        ("rate --scale guesses", format!("{:.2}", hunter.guesses(&puzzle).unwrap())),
    ] {
        let run = run(&format!("{args} -q"), input.as_str());
        let expected = lines(&["MULTIPLE SOLUTIONS", &answer, "INVALID", "NO SOLUTION", &answer]);
        assert_eq!((run.status, run.out), (1, expected), "{args}");
        assert!(run.err.starts_with("<stdin>:3: "), "{args}: {}", run.err);
    }
    let minimal = answers("hunt minimize", text(&[puzzle]));
    assert_eq!(answers("hunt redundant", minimal), "MINIMAL\n");
}

#[test]
fn other_kinds_of_puzzle_are_refused() {
    for args in [
        "hunt expand",
        "hunt near",
        "hunt search --for hardest",
        "rate --scale depth",
        "convert --add backdoor",
    ] {
        let run = run(args, "1...\n..2.\n.3..\n...4\n");
        assert!(
            run.status == 2 && run.err.contains("classic 9x9 clues, not"),
            "{args}: {}",
            run.err
        );
    }
}

#[test]
fn all_minimal_puzzles_come_in_groups_and_a_full_grid_needs_a_limit() {
    let puzzle = Generator::new(4).clues(31..=31).generate(0..1).unwrap()[0];
    let input = lines(&[SOLUTION, IMPOSSIBLE, &puzzle.to_string()]);
    let sizes =
        |out: &str| out.split_terminator("\n\n").map(|it| it.lines().count()).collect::<Vec<_>>();
    let unlimited = run("hunt minimize --all -q", input.as_str());
    assert!(unlimited.out.starts_with("LIMIT REACHED\n\nNO SOLUTION\n\n") && unlimited.status == 1);
    assert!(unlimited.err.starts_with("<stdin>:1: left out: with 81 redundant clues"));
    let count = sizes(&unlimited.out)[2];
    assert!((2..300).contains(&count), "{count}");
    assert_eq!(sizes(&answers("hunt minimize --all --limit 300", input)), [300, 1, count]);
}

#[test]
fn near_writes_each_class_once_in_one_order_and_leaves_out_the_known() {
    let (seeds, mut hunter) = (loose(20), Hunter::new());
    let input = text(&seeds) + &answers("shuffle", text(&seeds[..3]));
    let found = answers("hunt near -j 1", input.as_str());
    assert_eq!(answers("hunt near -j 4", input.as_str()), found);
    let forms = seeds.iter().flat_map(|it| hunter.near(it, &Vicinity::new(1, 1)).unwrap());
    let mut sorted: Vec<&str> = found.lines().collect();
    sorted.sort_unstable();
    assert_eq!(lines(&sorted), text(&Vec::from_iter(forms.collect::<BTreeSet<_>>())));

    let (new, old) = found.split_at(5 * 82);
    let catalogue = format!("puzzle,note\n{}", answers("shuffle", old).replace('\n', ",x\n"));
    let folder = Folder::with(&[
        ("seeds.txt", &input),
        ("known.csv", &catalogue),
        ("bad.txt", &lines(&[PUZZLE, &PUZZLE[1..]])),
    ]);
    assert_eq!(folder.run("hunt near seeds.txt --known known.csv").out, new);
    let with_fault = folder.run("hunt near -q seeds.txt --known known.csv --known bad.txt");
    assert!(
        with_fault.status == 1
            && with_fault.out == new
            && with_fault.err.starts_with("bad.txt:2: ")
    );
    assert_eq!(folder.run("hunt near seeds.txt --known known.csv -o known.csv").status, 2);
}

#[test]
fn near_names_each_seed_that_it_leaves_out_and_goes_on() {
    let alone = answers("hunt near", lines(&[PUZZLE]));
    let run = run("hunt near -q --max-bases 30", lines(&[TWO_WAYS, SOLUTION, CLASH, PUZZLE]));
    assert_eq!((run.status, run.out), (1, alone));
    let messages = [
        "<stdin>:1: left out: it has more than one solution",
        "<stdin>:2: left out: its neighbourhood has about 81 bases, and the limit is 30",
        "<stdin>:3: left out: it has no solution",
        "ninefold: to search so large a neighbourhood, raise --max-bases",
    ];
    assert_eq!(run.err, lines(&messages));
    assert_ne!(answers("hunt near --remove 0 --any-seed", lines(&[TWO_WAYS])), "");
}

#[test]
fn the_scales_are_columns_too() {
    let input = text(&Generator::new(2).generate(0..30).unwrap());
    let rows = table(&answers(
        "convert --add level,depth,rating,guesses --where depth>=1 --to csv",
        input.as_str(),
    ));
    let kept: String = rows.iter().map(|row| format!("{}\n", row["puzzle"])).collect();
    let column = |name: &str| rows.iter().map(|row| format!("{}\n", row[name])).collect::<String>();
    assert_eq!(
        rows.len(),
        answers("rate --scale depth", input).lines().filter(|&it| it != "0").count()
    );
    assert_eq!(column("guesses"), answers("rate --scale guesses", kept.as_str()));
    assert!(!rows.is_empty() && rows.iter().all(|row| row["rating"].parse::<f64>().unwrap() > 2.3));
}

#[test]
fn a_search_is_repeatable_and_goes_on_from_its_own_file() {
    let search = |args: &str, input: &str| {
        answers(&format!("hunt search --for fewest-clues --keep 9 {args}"), input)
    };
    let first = search("--rounds 1 -j 1", &lines(&[PUZZLE]));
    assert_eq!(search("--rounds 1 -j 3", &lines(&[PUZZLE])), first);
    assert_ne!(search("--rounds 1 --seed 1", &lines(&[PUZZLE])), first);
    assert_eq!(search("--rounds 0", &first), first);
    let blanks = |text: &str| text.matches('.').count();
    assert!(blanks(&search("--rounds 1", &first)) > blanks(&first));

    let run = run("hunt search --for hardest", lines(&[TWO_WAYS]));
    assert!(run.status == 2 && run.err.contains("no puzzle with exactly one solution"));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_a_search_with_its_file_written() {
    let folder = Folder::with(&[("start.txt", &lines(&[PUZZLE]))]);
    let args = "hunt search --for hardest start.txt --time 1h --keep 5 -j 2 -o best.txt";
    let mut running = Running::start(folder.interruptible(args));
    // After half a second of its own time, it is well into the climb.
    let stat = format!("/proc/{}/stat", running.0.id());
    let ticks = || {
        std::fs::read_to_string(&stat).unwrap().split(' ').nth(13).unwrap().parse::<u64>().unwrap()
    };
    wait_until(|| ticks() > 50);
    running.signal("INT");
    let (status, summary) = running.end();
    assert!(status == Some(130) && summary.contains("5 puzzles written, from score"), "{summary}");
    assert_eq!(folder.names(), ["best.txt", "start.txt"]);
    assert_eq!(answers("hunt redundant", folder.read("best.txt")), "MINIMAL\n".repeat(5));
}

#[test]
fn a_hunt_with_nothing_to_find_ends_at_once() {
    for request in ["--remove 20 --add 1", "--remove 0 --add 81"] {
        assert_eq!(answers(&format!("hunt near {request}"), PUZZLE), "");
    }
    let lonely =
        ".....6.8...51.......3...4..2.....5.16....7.......3.........8.6........79...5.....";
    let run = run("hunt search --for fewest-clues --time 10m", lonely);
    assert!(run.status == 0 && run.err.contains("no new neighbour is left"), "{}", run.err);
}

fn pattern_of(puzzles: &str) -> String {
    puzzles.replace(|it: char| it.is_ascii_digit(), "x")
}

#[test]
fn generate_fills_a_pattern() {
    let pattern = pattern_of(&loose(1)[0].to_string());
    let made =
        answers(&format!("generate -n 2 --seed 1 --pattern {}", pattern.replace('x', "-")), "");
    assert_eq!(pattern_of(&made), lines(&[&pattern, &pattern]));
    assert!(!answers("solve", made).contains("SOLUTION"));
    let with_dashes = run(&format!("generate --pattern={}", pattern.replace('.', "-")), "");
    assert!(with_dashes.status == 2 && with_dashes.err.contains("write blanks as dots"));
    let run = run("generate --pattern xxx", "");
    assert!(run.status == 2 && run.err.contains("a pattern has 81 cells"));
}

#[test]
fn a_pattern_has_one_form_however_it_is_written() {
    let pattern = pattern_of(PUZZLE);
    let form = format!("{}\n", pattern.parse::<ninefold::Pattern>().unwrap().canonical());
    for input in [
        lines(&[&pattern]),
        lines(&[&pattern.replace('x', "X").replace('.', "0")]),
        lines(&[&pattern.replace('x', "1").replace('.', "0")]),
        rows(&pattern),
        rows(&pattern.replace('x', "*")),
        rows(&pattern).replace('x', "x ").replace('.', ". "),
        format!("id,mask\n7,{pattern}\n"),
        answers("shuffle", lines(&[PUZZLE])),
    ] {
        assert_eq!(answers("canon --pattern", input.as_str()), form, "{input}");
    }

    let without = run("canon -q", lines(&[EMPTY, &pattern]));
    assert_eq!((without.status, without.out), (0, lines(&[EMPTY, EMPTY])));
    assert!(without.err.starts_with("<stdin>:2: ") && without.err.ends_with("give --pattern\n"));
    assert!(run("canon --pattern", PUZZLE.replace('.', "x")).err.contains("the pattern is full"));
}
