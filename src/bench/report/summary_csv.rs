//! `summary.csv`: a row for each corpus, mode, thread count and contestant.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::tables::note;
use crate::bench::run::{Entry, Run, Series, Task};
use crate::bench::summary::Summary;
use crate::format::defused;

#[derive(Serialize)]
struct Row<'a> {
    corpus: Cow<'a, str>,
    mode: Task,
    threads: usize,
    contestant: Cow<'a, str>,
    status: &'static str,
    rank: Option<usize>,
    puzzles: usize,
    ns_per_puzzle: Option<f64>,
    puzzles_per_second: Option<f64>,
    ratio: Option<f64>,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
    startup_ns: Option<f64>,
    median_ns: Option<f64>,
    p90_ns: Option<f64>,
    p99_ns: Option<f64>,
    worst_ns: Option<f64>,
    mean_nodes: Option<f64>,
    mean_guesses: Option<f64>,
    note: Cow<'a, str>,
    mean_conflicts: Option<f64>,
    instructions: Option<f64>,
}

pub(crate) fn write(run: &Run, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    for contest in &summary.contests {
        for (corpus, standings) in contest.by_corpus.iter().enumerate() {
            for standing in standings.iter().filter(|it| it.absent_from.is_none()) {
                let entry = Entry { corpus, mode: contest.mode, contestant: standing.contestant };
                let series = run.sound_series().find(|series| series.entry == entry);
                let latency = series.map(Series::latency).unwrap_or_default();
                let (ratio_low, ratio_high) =
                    standing.ratio.and_then(|ratio| ratio.interval).unzip();
                csv.serialize(Row {
                    corpus: defused(run.corpus_name(corpus)),
                    mode: contest.mode,
                    threads: contest.threads,
                    contestant: defused(run.contestant_name(standing.contestant)),
                    status: standing.failure.map_or("ok", |(fault, _)| fault.name()),
                    rank: standing.rank,
                    puzzles: run.meta.corpora[corpus].measured,
                    ns_per_puzzle: standing.ns_per_puzzle,
                    puzzles_per_second: standing.ns_per_puzzle.map(|ns| 1e9 / ns),
                    ratio: standing.ratio.map(|ratio| ratio.value),
                    ratio_low,
                    ratio_high,
                    startup_ns: run.startup_ns(entry, contest.threads),
                    median_ns: latency.median,
                    p90_ns: latency.p90,
                    p99_ns: latency.p99,
                    worst_ns: latency.worst,
                    mean_nodes: series.and_then(|series| series.mean(|result| result.nodes)),
                    mean_guesses: series.and_then(|series| series.mean(|result| result.guesses)),
                    note: defused(&note(run, standing)).into_owned().into(),
                    mean_conflicts: series
                        .and_then(|series| series.mean(|result| result.conflicts)),
                    instructions: run.instructions(entry),
                })?;
            }
        }
    }
    csv.flush()
}
