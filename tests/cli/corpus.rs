//! `check`, `generate`, `rate`, `canon` and `shuffle`.

use crate::support::*;

#[test]
fn check_summarises_writes_its_findings_and_keeps_the_clean_rows() {
    let isomorph = answers("shuffle", PUZZLE);
    let others = answers("generate -n 2 --seed 1", "");
    let solved = answers("solve", others.as_str());
    let [leaked, clean]: [String; 2] = std::array::from_fn(|i| {
        format!("{},{}", others.lines().nth(i).unwrap(), solved.lines().nth(i).unwrap())
    });
    let data = format!(
        "id,puzzle,solution\n\"a, b\",{PUZZLE},{SOLUTION}\nb,{TWO_WAYS},{OTHER_WAY}\nc,{},{SOLUTION}\nd,=1+1,\ne,{leaked}\n=f,{clean}\n",
        isomorph.trim()
    );
    let folder =
        Folder::with(&[("data.csv", &data), ("train", &answers("shuffle", &others[..82]))]);
    let run = folder
        .run("check data.csv --against train --csv found.csv --json found.json --clean clean.csv");
    assert_eq!(run.status, 1, "{}", run.err);
    for part in [
        "6, of which 2 clean",
        "in column \"solution\"",
        "Clues: ",
        "data.csv:4: an isomorph of data.csv:2",
    ] {
        assert!(run.out.contains(part), "{}", run.out);
    }
    let found = table(&folder.read("found.csv"));
    let kinds: Vec<String> =
        found.iter().map(|row| format!("{} {}", row["line"], row["finding"])).collect();
    assert_eq!(kinds, ["3 multiple", "4 wrong_solution", "4 isomorph", "5 invalid", "6 leak"]);
    let json: serde_json::Value = serde_json::from_str(&folder.read("found.json")).unwrap();
    assert_eq!(
        (json.as_array().unwrap().len(), &json[0]["puzzle"], &json[4]["line"]),
        (5, &TWO_WAYS.into(), &6.into())
    );
    assert_eq!(
        folder.read("clean.csv"),
        format!("id,puzzle,solution\n\"a, b\",{PUZZLE},{SOLUTION}\n'=f,{clean}\n")
    );

    let again = folder.run("check clean.csv --json - -q");
    assert_eq!((again.status, again.out.as_str()), (0, "[\n]\n"));
    for command in [
        "check data.csv --clean data.csv",
        "check data.csv --against train --csv train",
        "check data.csv --csv - --json -",
    ] {
        assert_eq!(folder.run(command).status, 2, "{command}");
    }
}

#[test]
fn check_takes_the_solution_column_that_it_is_given() {
    let data = format!("puzzle,solution,guess\n{PUZZLE},{SOLUTION},{OTHER_WAY}\n");
    assert_eq!(run("check", data.as_str()).status, 0);
    assert_eq!(
        table(&run("check --solution-column guess --csv -", data.as_str()).out)[0]["finding"],
        "wrong_solution"
    );
    assert!(run("check --solution-column nope", data).err.contains("no column \"nope\""));
}

#[test]
fn shuffle_keeps_every_form_and_turns_the_solution_with_the_puzzle() {
    let apart = |grid: &str, blank: &str| {
        grid.chars().map(String::from).collect::<Vec<_>>().join(",").replace('.', blank)
    };
    let mut inputs = vec![
        format!("7 {PUZZLE} {SOLUTION} easy\n"),
        format!("answer;note;quiz\n{SOLUTION};\"x;y\";{}\n", PUZZLE.replace('.', "0")),
        format!("{},{}\n", apart(PUZZLE, ""), apart(SOLUTION, "")),
        format!(
            "{{\"id\": 1, \"puzzle\": [{}], \"solution\": \"{SOLUTION}\"}}\n",
            apart(PUZZLE, "0")
        ),
        format!("{{\"data\": {{\"puzzle\": \"{PUZZLE}\", \"solution\": \"{SOLUTION}\"}}}}\n"),
        format!("Puzzle,Solution,Givens\n{PUZZLE},{SOLUTION},26,\n"),
    ];
    for input in &inputs {
        let output = answers("shuffle --copies 3 --seed 5", input.as_str());
        let header = input.len() - input.lines().last().unwrap().len() - 1;
        assert_eq!(
            (output.len() - header, &output[..header]),
            (3 * (input.len() - header), &input[..header]),
            "{output}"
        );
        assert_eq!(answers("canon", output.as_str()), answers("canon", PUZZLE).repeat(3));
        let audit = run("check --csv -", output.as_str());
        assert!(audit.err.contains("Solutions: 3 given"), "{output}{}", audit.err);
        assert!(
            table(&audit.out).iter().map(|row| &row["finding"]).eq(["isomorph"; 2]),
            "{output}{}",
            audit.out
        );
        assert_ne!(output, answers("shuffle --copies 3 --seed 6", input.as_str()));
    }
    inputs = ["grids-ruled.txt", "16x16-numbers.txt", "4x4.txt", "pencilmarks.txt"]
        .map(|name| format!("tests/cases/forms/{name}"))
        .into();
    for file in inputs {
        let counts = answers("solve --mode count", answers(&format!("shuffle {file}"), ""));
        assert_eq!(counts, answers(&format!("solve --mode count {file}"), ""), "{file}");
    }
}

#[test]
fn canon_writes_a_form_for_each_record_or_each_class() {
    let input = format!("{}oops\n{EMPTY}\n", answers("shuffle --copies 2", PUZZLE));
    let form = answers("canon", rows(PUZZLE));
    assert_eq!(run("canon", input.as_str()).out, format!("{form}{form}INVALID\n{EMPTY}\n"));
    let unique = run("canon --unique", input);
    assert_eq!((unique.status, unique.out), (1, format!("{form}INVALID\n{EMPTY}\n")));
    let large = run("canon tests/cases/forms/16x16-1-G.txt", "");
    assert!(large.status == 2 && large.err.contains("not 16x16 puzzles"), "{}", large.err);
}

#[test]
fn rate_grades_what_has_one_solution() {
    let rated =
        run("rate", lines(&[SOLUTION, &SOLUTION.replacen('8', ".", 1), TWO_WAYS, CLASH, "oops"]));
    let expected = lines(&[
        "1.0\tnone\t1",
        "1.2\thidden-single\t1",
        "MULTIPLE SOLUTIONS",
        "NO SOLUTION",
        "INVALID",
    ]);
    assert_eq!((rated.status, rated.out), (1, expected));
    assert_eq!(answers("rate", "1.3434122.43432.\n"), "1.2\thidden-single\t1\n");
}

#[test]
fn generate_makes_what_rate_and_check_confirm() {
    for level in ["1", "2", "3"] {
        let puzzles = answers(&format!("generate -n 20 --seed 4 --difficulty {level} -j 3"), "");
        assert_eq!(
            puzzles,
            answers(
                &format!("generate -n 20 --seed 4 --difficulty {level} -j 1 --simd portable"),
                ""
            )
        );
        assert!(
            table(&answers("rate --append", puzzles.as_str()))
                .iter()
                .map(|row| &row["ninefold_level"])
                .eq([level; 20])
        );
        assert_eq!(run("check", puzzles).status, 0);
    }
    let small = answers("generate -n 3 --seed 1 --box 2x3 --symbols A-F", "");
    assert_eq!(answers("solve --box 2x3 --mode count", small), "1\n1\n1\n");
    assert_ne!(answers("generate", ""), answers("generate", ""));
    let refused = run("generate --clues 16", "");
    assert!(refused.status == 2 && refused.err.contains("fewer than 17 clues"), "{}", refused.err);
}

#[test]
fn solutions_that_only_begin_after_the_opening_are_checked_and_shuffled() {
    let table_of = |solution| {
        format!("puzzle,solution\n{}{PUZZLE},{solution}\n", format!("{TWO_WAYS},\n").repeat(200))
    };
    let object = |solution| {
        format!(
            "{}{{\"q\": \"{PUZZLE}\", \"a\": \"{solution}\"}}\n",
            format!("{{\"q\": \"{TWO_WAYS}\"}}\n").repeat(200)
        )
    };
    let wrong = |data: String| {
        let audit = run("check --csv -", data);
        assert!(audit.err.contains("Solutions: 1 given"), "{}", audit.err);
        table(&audit.out).iter().filter(|row| row["finding"] == "wrong_solution").count()
    };
    assert_eq!([table_of(OTHER_WAY), object(OTHER_WAY)].map(wrong), [1, 1]);
    assert_eq!(
        [table_of(SOLUTION), object(SOLUTION)].map(|data| wrong(answers("shuffle", data))),
        [0, 0]
    );
}

#[test]
fn what_is_written_back_can_be_read_again_or_is_refused() {
    let (a, b) = (
        format!("puzzle,solution\n{PUZZLE},{SOLUTION}\n"),
        format!("solution,puzzle\n{SOLUTION},{PUZZLE}\n"),
    );
    let folder = Folder::with(&[("a", &a), ("b", &b)]);
    for command in ["shuffle a b -o out", "check a b --clean out"] {
        let run = folder.run(command);
        assert!(
            run.status == 2 && run.err.contains("cannot hold both") && folder.names().len() == 2,
            "{}",
            run.err
        );
    }
    let ruled = "tests/cases/forms/grids-ruled.txt";
    for command in ["rate", "solve"] {
        let appended = answers(&format!("{command} --append {ruled}"), "");
        assert_eq!(
            answers("solve", appended),
            answers(&format!("solve --format line {ruled}"), "")
        );
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let (help, script) = (run("--help", "").out, run("completions bash", "").out);
    let listed = help.lines().take_while(|line| *line != "Options:");
    let commands: Vec<&str> =
        listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.len() >= 13, "{commands:?}");
    for command in commands {
        assert!(
            run(&format!("{command} --help"), "").out.contains("Example")
                && script.contains(command),
            "{command}"
        );
    }
}
