//! The summary of `grade`.

use std::ops::RangeInclusive;

use indicatif::HumanCount;
use ninefold::GradeResult::{Correct, Invalid, Unreadable, Wrong};
use ninefold::jobs::{Scores, Tally};
use ninefold::lab::report::table::{Align, Table};

use super::progress::counted;
use super::values::in_order_of_values;

/// `by` is the column of the groups, and `pass_at` each k that the user has asked for.
pub(super) fn summary(
    Scores { all, groups, .. }: &Scores,
    by: Option<&str>,
    pass_at: &[u64],
) -> String {
    let (fewest, most) = all.passes.samples().unwrap_or(1..=1).into_inner();
    let has_samples = most > 1 || !pass_at.is_empty();
    let higher_ks = higher_ks(pass_at, fewest);

    let mut table = match has_samples {
        true => Table::new(
            title_with_samples(all),
            &["", ">puzzles", ">samples", ">pass@1", ">95% interval"],
        ),
        false => Table::new(title(all), &["", ">graded", ">correct", ">accuracy", ">95% interval"]),
    };
    table.columns[0].0 = by.unwrap_or_default().into();
    let last_names = higher_ks.iter().map(|k| format!("pass@{k}")).chain(["blank cells".into()]);
    table.columns.extend(last_names.map(|name| (name, Align::Right)));

    let groups: Vec<_> =
        groups.iter().map(|(value, it)| (String::from_utf8_lossy(value), it)).collect();
    let groups = in_order_of_values(groups.iter().map(|(value, tally)| (&**value, *tally)));
    let graded = groups.into_iter().filter(|(_, tally)| tally.score.graded() > 0);
    for (name, Tally { score, passes, .. }) in graded.chain([("all", all)]) {
        let second_count = if has_samples { score.graded() } else { score.count(Correct) };
        let mut row = vec![name.to_owned()];
        row.extend([passes.puzzles(), second_count].map(|count| HumanCount(count).to_string()));
        row.extend([percent(passes.at(1)), interval(passes.interval())]);
        row.extend(higher_ks.iter().map(|&k| percent(passes.at(k))));
        row.push(percent(score.blank_accuracy()));
        table.rows.push(row);
    }

    let mut text = table.to_text(false).trim_end().to_owned() + "\n";
    if fewest < pass_at.iter().copied().max().unwrap_or(most) {
        text += &format!(
            "A puzzle has only {}, so pass@k is not known for a larger k\n",
            counted(fewest, "sample")
        );
    }
    text
}

/// Each k above 1 that gets a column, in rising order. Every puzzle has at least the `fewest` samples.
fn higher_ks(asked_for: &[u64], fewest: u64) -> Vec<u64> {
    let powers_of_two = (1..u64::BITS).map(|power| 1 << power).take_while(|&k| k < fewest);
    let mut all: Vec<u64> = match asked_for {
        [] => powers_of_two.chain([fewest]).collect(),
        _ => asked_for.into(),
    };
    all.retain(|&k| k > 1);
    all.sort_unstable();
    all.dedup();
    all
}

fn title(all: &Tally) -> String {
    let records = all.passes.puzzles() + all.score.count(Invalid);
    format!(
        "Records: {} ({}, {} {Invalid})",
        HumanCount(records),
        results(all),
        HumanCount(all.score.count(Invalid))
    )
}

fn title_with_samples(all: &Tally) -> String {
    let invalid = all.score.count(Invalid);
    format!(
        "Records: {} ({} {Invalid}), with {} ({})",
        HumanCount(all.passes.puzzles() + invalid),
        HumanCount(invalid),
        counted(all.score.graded(), "sample"),
        results(all)
    )
}

fn results(all: &Tally) -> String {
    [Correct, Wrong, Unreadable]
        .map(|it| format!("{} {it}", HumanCount(all.score.count(it))))
        .join(", ")
}

fn percent(share: Option<f64>) -> String {
    share.map(|share| format!("{:.2}%", 100.0 * share)).unwrap_or_default()
}

fn interval(range: Option<RangeInclusive<f64>>) -> String {
    let ends = range.map(|range| [*range.start(), *range.end()].map(|end| percent(Some(end))));
    ends.map(|ends| ends.join(" to ")).unwrap_or_default()
}
