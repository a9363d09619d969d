//! `convert --top`, and what `--sample` says when it cannot draw equally.

use ninefold::Random;

use crate::support::*;

#[test]
fn the_top_is_what_a_stable_sort_would_give() {
    let random = &mut Random::new(1, 0);
    // Rising scores make it drop most of what it has kept.
    let scores: Vec<i64> =
        (0..20_000).map(|id| id / 10 + random.below(900) as i64 - 1500).collect();
    let rows = scores.iter().enumerate().map(|(id, score)| format!("{id},{PUZZLE},{score}\n"));
    let folder =
        Folder::with(&[("all.csv", &format!("id,puzzle,score\n{}", rows.collect::<String>()))]);
    let mut expected: Vec<usize> = (0..scores.len()).collect();
    expected.sort_by_key(|&id| -scores[id]);

    let mut inputs = vec!["all.csv"];
    if cfg!(feature = "parquet") {
        folder.succeed("convert all.csv -o all.parquet");
        inputs.push("all.parquet");
    }
    for (input, (size, threads)) in
        inputs.iter().flat_map(|it| [(1, 1), (1500, 3), (30_000, 2)].map(|own| (it, own)))
    {
        let top = table(
            &folder
                .succeed(&format!("convert {input} --top {size} --by score --to csv -j {threads}")),
        );
        let ids: Vec<usize> = top.iter().map(|row| row["id"].parse().unwrap()).collect();
        assert_eq!(ids, expected[..size.min(scores.len())], "{input} {size}");
    }
}

#[test]
fn the_top_may_be_by_a_computed_column() {
    let all = table(&answers("convert datasets/minimal.txt --add clues,rating", ""));
    let mut expected: Vec<&Row> = all.iter().filter(|row| row["clues"] == "23").collect();
    expected.sort_by(|a, b| {
        f64::total_cmp(&b["rating"].parse().unwrap(), &a["rating"].parse().unwrap())
    });
    let top = answers(
        "convert datasets/minimal.txt --where clues=23 --top 40 --by rating --add clues,rating",
        "",
    );
    assert!(table(&top).iter().eq(expected[..40].iter().copied()));
}

#[test]
fn the_top_leaves_out_missing_values_and_refuses_text() {
    let with = |values: &[&str]| {
        format!(
            "puzzle,n\n{}",
            values.iter().map(|it| format!("{PUZZLE},{it}\n")).collect::<String>()
        )
    };
    let top = answers(
        "convert --top 9 --by n",
        with(&["9007199254740992", "", "NaN", "9007199254740993", "1e3", "NA"]),
    );
    assert_eq!(top, with(&["9007199254740993", "9007199254740992", "1e3"]));

    let folder = Folder::with(&[("a.csv", &with(&["9.0", "11.9/1.2/1.2"]))]);
    folder.assert_refused(
        "convert a.csv --top 1 --by n -o b.csv",
        "a.csv:3: the top is chosen by numbers",
    );
    folder.assert_refused("convert a.csv --top 1 -o b.csv", "--by");
    folder.assert_refused("convert a.csv --top 1 --sample 1 --by n", "cannot be used with");
    folder.assert_refused(
        "convert a.csv --top 1 --by n --shard 1/2",
        "--top chooses among all records",
    );
}

#[test]
fn a_sample_says_when_a_value_has_too_few() {
    let kinds = ["rare", "usual", "other", "usual", "other", "usual", "other", "usual", "other"];
    let input = format!("puzzle,kind\n{}", kinds.map(|kind| format!("{PUZZLE},{kind}\n")).concat());
    answers("convert --sample 4 --by kind", input.clone());
    let run = run("convert --sample 7 --by kind -q", input);
    assert_eq!((run.status, table(&run.out).len()), (0, 7));
    assert!(
        run.err.contains("up to 3 records for a value, but there are only 1 with \"rare\""),
        "{}",
        run.err
    );
}
