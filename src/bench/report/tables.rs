//! The tables that the terminal and the page share.

use super::table::{Align, Table};
use super::{View, changes, units};
use crate::bench::baseline::Comparison;
use crate::bench::run::{Entry, Fault, Phase, Run, Sample, Task};
use crate::bench::summary::{Contest, Latency, Standing, Summary};

/// The heading of the column that matters most.
pub(super) const RATIO: &str = "times the best (95%)";

/// Everything that the terminal shows of a run.
pub fn of_run(run: &Run, summary: &Summary, view: View) -> Vec<Table> {
    let throughput = summary.contests.iter().map(|contest| ranking(run, contest));
    throughput
        .chain(run.meta.settings.modes.iter().map(|&mode| latency(run, mode)))
        .chain(against_baseline(run, view))
        .chain([failures(run)])
        .collect()
}

pub fn setting(contest: &Contest) -> String {
    format!("mode {}, {}", contest.mode, units::threads(contest.threads))
}

/// A row for each contestant, and its time per puzzle on each corpus.
pub fn ranking(run: &Run, contest: &Contest) -> Table {
    let title = format!("Time per puzzle in a batch: {}", setting(contest));
    let mut table =
        Table::new(title, &[">rank", "contestant", &format!(">{RATIO}"), ">start-up", "note"]);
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
        let entries = (0..run.meta.corpora.len()).map(|corpus| Entry {
            corpus,
            mode: contest.mode,
            contestant,
        });
        let startup = entries.into_iter().find_map(|entry| run.startup_ns(entry, contest.threads));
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
    let columns =
        ["corpus", ">rank", "contestant", ">puzzles per second", &format!(">{RATIO}"), "note"];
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
        None => standing.failure.map_or("-", |(fault, _)| fault.name()).into(),
    }
}

pub fn note(run: &Run, standing: &Standing) -> String {
    let place = match (standing.failure, standing.absent_from, standing.tied_with) {
        (Some((Fault::Wrong, corpus)), ..) => {
            Some(format!("WRONG on {}, so unranked", run.corpus_name(corpus)))
        }
        (Some((fault, corpus)), ..) => {
            Some(format!("{} on {}", fault.name(), run.corpus_name(corpus)))
        }
        (_, Some(corpus), _) => {
            Some(format!("takes no {} puzzles, so unranked", run.meta.corpora[corpus].kind))
        }
        (.., tied_with) => {
            tied_with.map(|it| format!("no clear difference from {}", run.contestant_name(it)))
        }
    };
    let kind = run.meta.contestants[standing.contestant].counts_only.then(|| "counts only".into());
    kind.into_iter().chain(place).collect::<Vec<_>>().join("; ")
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
        ">mean conflicts",
        "note",
    ];
    let mut table = Table::new(format!("Time of one puzzle alone: mode {mode}"), &columns);
    let mut previous_corpus = None;
    for series in
        run.sound_series().filter(|series| series.entry.mode == mode && series.is_clocked())
    {
        let Latency { median, p90, p99, worst } = series.latency();
        let Entry { corpus, contestant, .. } = series.entry;
        let corpus_name = if previous_corpus.replace(corpus) == Some(corpus) {
            ""
        } else {
            run.corpus_name(corpus)
        };
        let counts = [
            series.mean(|result| result.nodes),
            series.mean(|result| result.guesses),
            series.mean(|result| result.conflicts),
        ];
        let mut row = vec![corpus_name.into(), run.contestant_name(contestant).into()];
        row.extend([median, p90, p99, worst].map(|ns| ns.map_or("-".into(), units::time)));
        row.extend(counts.map(|mean| mean.map(units::number).unwrap_or_default()));
        let (finished, all) = (series.sorted_times().len(), series.results.len());
        row.extend((finished < all).then(|| format!("finished {finished} of {all}")));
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

/// `None` without a baseline.
pub fn against_baseline(run: &Run, view: View) -> Option<Table> {
    let baseline = view.baseline?;
    let columns = [
        "contestant",
        ">change (95%)",
        "verdict",
        "corpus",
        "mode",
        ">threads",
        ">baseline",
        ">time",
    ];
    let mut table =
        Table::new(format!("Against the baseline {}", run.contestant_name(baseline)), &columns);
    for comparison in Comparison::all(run, baseline) {
        let is_regression =
            view.threshold.is_some_and(|threshold| comparison.is_regression(threshold));
        let Comparison { entry, threads, times, ratio } = comparison;
        let mut row = vec![
            run.contestant_name(entry.contestant).into(),
            ratio.map_or("-".into(), |ratio| units::ratio(ratio, units::percent_change)),
            changes::marked(changes::verdict(ratio), is_regression),
            run.corpus_name(entry.corpus).into(),
            entry.mode.to_string(),
            threads.to_string(),
        ];
        row.extend(times.map(|ns| ns.map_or("-".into(), units::time)));
        table.rows.push(row);
    }
    Some(table)
}
