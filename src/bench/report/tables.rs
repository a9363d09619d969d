//! The tables that the terminal and the page share.

use super::table::{Align, Table};
use super::units;
use crate::bench::diff::{Change, Diff};
use crate::bench::run::{Entry, Fault, Phase, Run, Sample, Task};
use crate::bench::summary::{Contest, Latency, Standing, Summary};

/// Everything that the terminal shows of a run.
pub fn of_run(run: &Run, summary: &Summary) -> Vec<Table> {
    let throughput = summary.contests.iter().map(|contest| ranking(run, contest));
    throughput
        .chain(run.meta.settings.modes.iter().map(|&mode| latency(run, mode)))
        .chain([failures(run)])
        .collect()
}

pub fn setting(contest: &Contest) -> String {
    format!(
        "mode {}, {} thread{}",
        contest.mode,
        contest.threads,
        if contest.threads == 1 { "" } else { "s" }
    )
}

/// A row for each contestant, and its time per puzzle on each corpus.
pub fn ranking(run: &Run, contest: &Contest) -> Table {
    let title = format!("Time per puzzle in a batch: {}", setting(contest));
    let mut table =
        Table::new(title, &[">rank", "contestant", ">times the best (95%)", ">start-up", "note"]);
    table
        .columns
        .splice(2..2, run.meta.corpora.iter().map(|corpus| (corpus.name.clone(), Align::Right)));
    for (place, overall) in contest.overall.iter().enumerate() {
        let contestant = overall.contestant;
        let mut row = vec![
            overall.rank.map_or("-".into(), |rank| rank.to_string()),
            run.contestant_name(contestant).into(),
        ];
        let own =
            contest.by_corpus.iter().flatten().filter(|standing| standing.contestant == contestant);
        row.extend(
            own.enumerate().map(|(corpus, standing)| time_or_fault(standing, corpus, units::time)),
        );
        let startup =
            run.startup_ns(Entry { corpus: 0, mode: contest.mode, contestant }, contest.threads);
        row.extend([
            ratio(overall, place),
            startup.map(units::time).unwrap_or_default(),
            note(run, overall),
        ]);
        table.rows.push(row);
    }
    table
}

/// The standings on each corpus, with their own intervals.
pub fn by_corpus(run: &Run, contest: &Contest) -> Table {
    let columns = ["corpus", ">rank", "contestant", ">puzzles", ">times the best (95%)", "note"];
    let mut table = Table::new(format!("Each corpus: {}", setting(contest)), &columns);
    for (corpus, standings) in contest.by_corpus.iter().enumerate() {
        table.rows.extend(standings.iter().enumerate().map(|(place, standing)| {
            vec![
                if place == 0 { run.corpus_name(corpus).into() } else { String::new() },
                standing.rank.map_or("-".into(), |rank| rank.to_string()),
                run.contestant_name(standing.contestant).into(),
                time_or_fault(standing, corpus, units::rate),
                ratio(standing, place),
                note(run, standing),
            ]
        }));
    }
    table
}

fn time_or_fault(standing: &Standing, corpus: usize, word: fn(f64) -> String) -> String {
    let fault = standing.failure.filter(|&(_, failed_on)| failed_on == corpus);
    standing.ns_per_puzzle.map_or_else(|| fault.map_or("-", |(fault, _)| fault.name()).into(), word)
}

fn ratio(standing: &Standing, place: usize) -> String {
    match standing.ratio {
        Some(_) if place == 0 => "1".into(),
        Some(ratio) => units::ratio(ratio, units::number),
        None => String::new(),
    }
}

pub fn note(run: &Run, standing: &Standing) -> String {
    match (standing.failure, standing.tied_with) {
        (Some((Fault::Wrong, corpus)), _) => {
            format!("WRONG on {}, so unranked", run.corpus_name(corpus))
        }
        (Some((fault, corpus)), _) => format!("{} on {}", fault.name(), run.corpus_name(corpus)),
        (None, Some(above)) => format!("no clear difference from {}", run.contestant_name(above)),
        (None, None) => String::new(),
    }
}

pub fn latency(run: &Run, mode: Task) -> Table {
    let columns = [
        "corpus",
        "contestant",
        ">median",
        ">p90",
        ">p99",
        ">worst",
        ">mean nodes",
        ">mean guesses",
    ];
    let mut table = Table::new(format!("Time of one puzzle alone: mode {mode}"), &columns);
    let mut previous_corpus = None;
    for series in run.sound_series().filter(|series| series.entry.mode == mode) {
        let Some(Latency { median, p90, p99, worst }) = series.latency() else { continue };
        let Entry { corpus, contestant, .. } = series.entry;
        let corpus_name = if previous_corpus.replace(corpus) == Some(corpus) {
            ""
        } else {
            run.corpus_name(corpus)
        };
        let counts = [series.mean(|result| result.nodes), series.mean(|result| result.guesses)];
        let mut row = vec![corpus_name.into(), run.contestant_name(contestant).into()];
        row.extend([median, p90, p99, worst].map(units::time));
        row.extend(counts.map(|mean| mean.map(units::number).unwrap_or_default()));
        table.rows.push(row);
    }
    table
}

pub fn failures(run: &Run) -> Table {
    let mut table =
        Table::new("Failures", &["contestant", "corpus", "mode", "pass", "result", "detail"]);
    for Sample { entry, phase, threads, failure, .. } in &run.samples {
        let Some(failure) = failure else { continue };
        let pass = match phase {
            Phase::Check => "check".into(),
            Phase::Latency => "latency".into(),
            Phase::Startup | Phase::Throughput => format!("-j {threads}"),
        };
        let names = [run.contestant_name(entry.contestant), run.corpus_name(entry.corpus)]
            .map(String::from);
        table.rows.push(
            [
                names,
                [entry.mode.to_string(), pass],
                [failure.fault.name().into(), failure.detail.clone()],
            ]
            .concat(),
        );
    }
    table
}

/// The changes in time, and those in node counts. `threshold` marks the regressions.
pub fn of_diff(new: &Run, diff: &Diff, threshold: Option<f64>) -> Vec<Table> {
    let names = |entry: Entry| {
        vec![
            new.corpus_name(entry.corpus).into(),
            entry.mode.to_string(),
            new.contestant_name(entry.contestant).into(),
        ]
    };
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
        let [old, new] = [change.old, change.new]
            .map(|side| side.map_or_else(|fault| fault.name().into(), units::time));
        let ratio = change
            .ratio
            .map(|ratio| units::ratio(ratio, units::percent_change))
            .unwrap_or_default();
        times.rows.push(
            [
                names(change.entry),
                vec![
                    change.threads.to_string(),
                    old,
                    new,
                    ratio,
                    verdict(change, threshold).into(),
                ],
            ]
            .concat(),
        );
    }
    let mut counts = Table::new(
        "Changed searches",
        &[
            "corpus",
            "mode",
            "contestant",
            "count",
            ">puzzles changed",
            ">old mean",
            ">new mean",
            ">change",
        ],
    );
    for count in &diff.counts {
        let [old, new] = [count.old_mean, count.new_mean].map(units::number);
        let change = if count.old_mean > 0.0 {
            units::percent_change(count.new_mean / count.old_mean)
        } else {
            String::new()
        };
        counts.rows.push(
            [
                names(count.entry),
                vec![count.what.into(), count.puzzles_changed.to_string(), old, new, change],
            ]
            .concat(),
        );
    }
    vec![times, counts]
}

fn verdict(change: &Change, threshold: Option<f64>) -> &'static str {
    match change.ratio {
        _ if threshold.is_some_and(|threshold| change.is_regression(threshold)) => "REGRESSION",
        Some(ratio) if !ratio.is_clear() => "no clear difference",
        Some(ratio) if ratio.value > 1.0 => "slower",
        Some(_) => "faster",
        None => "not comparable",
    }
}
