//! What `diff` writes.

use serde_json::{Value, json};

use super::table::Table;
use super::{failures, units};
use crate::bench::diff::{Change, CountChange, Counted, Diff, Gate, Side};
use crate::bench::run::{Entry, Run};
use crate::bench::verdict::Decision;

/// The failures of the new run, the changes in time, and those in counts. `gate` marks the regressions.
pub fn tables([old, new]: [&Run; 2], diff: &Diff, gate: Gate) -> Vec<Table> {
    let columns =
        ["corpus", "mode", "contestant", ">threads", ">old", ">new", ">change (95%)", "verdict"];
    let mut times = Table::new("Time per puzzle in a batch", &columns);
    for change in &diff.changes {
        let mut row = names(old, change.entry);
        row.push(change.threads.to_string());
        row.extend([change.old, change.new].map(|side| match side {
            Side::Time(ns) => units::time(ns.value),
            _ => status(side).into(),
        }));
        row.push(
            change
                .time
                .ratio
                .map(|ratio| units::ratio(ratio, units::percent_change))
                .unwrap_or_default(),
        );
        row.push(marked(time_verdict(change), Some(change.decide(gate))));
        times.rows.push(row);
    }

    let columns = [
        "corpus",
        "mode",
        "contestant",
        "count",
        ">puzzles changed",
        ">old mean",
        ">new mean",
        ">change",
        "verdict",
    ];
    let mut counts = Table::new("Counts per puzzle", &columns);
    let is_of_note = |count: &&CountChange| {
        count.has_changed()
            || count.what == Counted::Instructions
            || count.decide(gate) == Some(Decision::Regression)
    };
    for count in diff.counts.iter().filter(is_of_note) {
        let mut row = names(old, count.entry);
        row.extend([
            count.what.name().into(),
            count.puzzles_changed.map(|it| it.to_string()).unwrap_or_default(),
            units::number(count.old_mean),
            count.new_mean.map_or("-".into(), units::number),
            count
                .ratio()
                .filter(|it| it.is_finite())
                .map(units::percent_change)
                .unwrap_or_default(),
            marked(count_verdict(count), count.decide(gate)),
        ]);
        counts.rows.push(row);
    }
    let mut failures = failures::table(new);
    failures.title = "Failures of the new run".into();
    vec![failures, times, counts]
}

/// What [`tables`] shows, as one JSON object.
pub fn json([old, new]: [&Run; 2], diff: &Diff, gate: Gate) -> String {
    let ns = |side| if let Side::Time(ns) = side { Some(ns.value) } else { None };
    let time = |change: &Change| {
        let (low, high) = change.time.ratio.and_then(|ratio| ratio.interval).unzip();
        let own = json!({
            "threads": change.threads,
            "old_status": status(change.old),
            "new_status": status(change.new),
            "old_ns": ns(change.old),
            "new_ns": ns(change.new),
            "ratio": change.time.ratio.map(|ratio| ratio.value),
            "ratio_low": low,
            "ratio_high": high,
            "verdict": time_verdict(change),
            "regression": change.decide(gate) == Decision::Regression,
            "undecided": change.decide(gate) == Decision::Undecided,
        });
        with_names(own, old, change.entry)
    };
    let count = |count: &CountChange| {
        let own = json!({
            "count": count.what.name(),
            "old_mean": count.old_mean,
            "new_mean": count.new_mean,
            "puzzles_changed": count.puzzles_changed,
            "verdict": count_verdict(count),
            "regression": count.decide(gate) == Some(Decision::Regression),
        });
        with_names(own, old, count.entry)
    };
    let failures = new.failures().map(|(sample, failure)| {
        with_names(
            json!({"status": failure.fault.name(), "detail": failure.detail}),
            new,
            sample.entry,
        )
    });
    let tally = diff.tally(gate);
    let all = json!({
        "failures": failures.collect::<Value>(),
        "undecided": tally.undecided,
        "times": diff.changes.iter().map(time).collect::<Value>(),
        "counts": diff.counts.iter().map(count).collect::<Value>(),
        "regressions": tally.regressions,
        "warnings": diff.warnings,
    });
    format!("{all:#}\n")
}

/// The corpus, the mode and the contestant.
fn names(run: &Run, entry: Entry) -> Vec<String> {
    vec![
        run.corpus_name(entry.corpus).into(),
        entry.mode.to_string(),
        run.contestant_name(entry.contestant).into(),
    ]
}

fn with_names(mut object: Value, run: &Run, entry: Entry) -> Value {
    for (key, name) in ["corpus", "mode", "contestant"].into_iter().zip(names(run, entry)) {
        object[key] = name.into();
    }
    object
}

fn status(side: Side) -> &'static str {
    match side {
        Side::Time(_) => "ok",
        Side::Failed(fault) => fault.name(),
        Side::Missing => "missing",
    }
}

fn time_verdict(change: &Change) -> &'static str {
    match (change.new, change.mismatch) {
        (Side::Failed(fault), _) => fault.verb(),
        (_, Some(mismatch)) => mismatch,
        _ => change.time.verdict().words(),
    }
}

fn count_verdict(count: &CountChange) -> &'static str {
    match count.ratio() {
        None if count.what == Counted::Instructions => {
            "not counted by the same tool on the same puzzles"
        }
        None => "not counted on the same puzzles",
        Some(ratio) if !count.what.is_change(ratio) => "as many",
        Some(ratio) if ratio > 1.0 => "more",
        Some(_) => "fewer",
    }
}

pub(super) fn marked(verdict: &str, decision: Option<Decision>) -> String {
    match decision {
        Some(Decision::Regression) => format!("REGRESSION: {verdict}"),
        Some(Decision::Undecided) => format!("UNDECIDED: {verdict}"),
        Some(Decision::Pass) | None => verdict.into(),
    }
}
