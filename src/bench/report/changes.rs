//! What `diff` writes.

use serde_json::{Value, json};

use super::table::Table;
use super::units;
use crate::bench::diff::{Change, CountChange, Diff, Gate, Side};
use crate::bench::run::{Entry, Run};
use crate::bench::stats::Ratio;

/// The changes in time, and those in counts. `gate` marks the regressions.
pub fn tables(old: &Run, diff: &Diff, gate: Gate) -> Vec<Table> {
    let columns = [
        "corpus",
        "mode",
        "contestant",
        ">threads",
        ">old",
        ">new",
        ">change beyond the machine's (95%)",
        "verdict",
    ];
    let mut times = Table::new("Time per puzzle in a batch", &columns);
    for change in &diff.changes {
        let mut row = names(old, change.entry);
        row.push(change.threads.to_string());
        row.extend([change.old, change.new].map(|side| match side {
            Side::Time(ns) => units::time(ns),
            _ => status(side).into(),
        }));
        row.push(
            change
                .ratio
                .map(|ratio| units::ratio(ratio, units::percent_change))
                .unwrap_or_default(),
        );
        row.push(marked(time_verdict(change), change.is_regression(gate)));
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
    let mut counts = Table::new("Changed searches", &columns);
    for count in diff.counts.iter().filter(|it| it.puzzles_changed > 0 || it.is_regression(gate)) {
        let ratio = count.new_mean.filter(|_| count.old_mean > 0.0).map(|new| new / count.old_mean);
        let mut row = names(old, count.entry);
        row.extend([
            count.what.into(),
            count.new_mean.map(|_| count.puzzles_changed.to_string()).unwrap_or_default(),
            units::number(count.old_mean),
            count.new_mean.map_or("-".into(), units::number),
            ratio.map(units::percent_change).unwrap_or_default(),
            marked(count_verdict(count), count.is_regression(gate)),
        ]);
        counts.rows.push(row);
    }
    vec![times, counts]
}

/// The same as one JSON object.
pub fn json(old: &Run, diff: &Diff, gate: Gate) -> String {
    let ns = |side| if let Side::Time(ns) = side { Some(ns) } else { None };
    let time = |change: &Change| {
        let (low, high) = change.ratio.and_then(|ratio| ratio.interval).unzip();
        let own = json!({
            "threads": change.threads,
            "old_status": status(change.old),
            "new_status": status(change.new),
            "old_ns": ns(change.old),
            "new_ns": ns(change.new),
            "ratio": change.ratio.map(|ratio| ratio.value),
            "ratio_low": low,
            "ratio_high": high,
            "verdict": time_verdict(change),
            "regression": change.is_regression(gate),
        });
        with_names(own, old, change.entry)
    };
    let count = |count: &CountChange| {
        let own = json!({
            "count": count.what,
            "old_mean": count.old_mean,
            "new_mean": count.new_mean,
            "puzzles_changed": count.new_mean.map(|_| count.puzzles_changed),
            "verdict": count_verdict(count),
            "regression": count.is_regression(gate),
        });
        with_names(own, old, count.entry)
    };
    let all = json!({
        "times": diff.changes.iter().map(time).collect::<Value>(),
        "counts": diff.counts.iter().map(count).collect::<Value>(),
        "regressions": diff.regressions(gate),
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

pub(super) fn verdict(ratio: Option<Ratio>) -> &'static str {
    match ratio {
        Some(ratio) if !ratio.is_clear() => "no clear difference",
        Some(ratio) if ratio.value > 1.0 => "slower",
        Some(_) => "faster",
        None => "not comparable",
    }
}

fn time_verdict(change: &Change) -> &'static str {
    match change {
        Change { has_other_puzzles: true, .. } => "other puzzles",
        Change { now_fails_alone: true, ratio: Some(_), .. } => "fails puzzle by puzzle",
        _ => verdict(change.ratio),
    }
}

fn count_verdict(count: &CountChange) -> &'static str {
    match count.new_mean {
        None => "not counted on the same puzzles",
        Some(new) if new > count.old_mean => "more",
        Some(new) if new < count.old_mean => "fewer",
        Some(_) => "as many",
    }
}

pub(super) fn marked(verdict: &str, is_regression: bool) -> String {
    if is_regression { format!("REGRESSION: {verdict}") } else { verdict.into() }
}
