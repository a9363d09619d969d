//! The tables that the terminal and the page share.

pub use super::failures::table as failures;
use super::table::{Align, Table};
use super::{View, changes, units};
use crate::bench::baseline::Comparison;
use crate::bench::run::{Entry, Fault, Kind, Phase, Run, Series, Task};
use crate::bench::summary::{Contest, Count, Latency, Standing, Summary};

/// The heading of the column that matters most.
pub(super) const RATIO: &str = "times the best (95%)";

/// Everything that the terminal shows of a run.
pub fn of_run(run: &Run, summary: &Summary, view: View) -> Vec<Table> {
    let throughput = summary.contests.iter().map(|contest| ranking(run, contest));
    [corpora(run)]
        .into_iter()
        .chain(throughput)
        .chain(run.meta.settings.modes.iter().map(|&mode| latency(run, mode)))
        .chain([instructions(run)])
        .chain(against_baseline(run, view))
        .chain([failures(run)])
        .collect()
}

/// How many of each corpus's puzzles have one solution, several and none.
pub(crate) fn corpora(run: &Run) -> Table {
    let columns = ["corpus", ">measured", ">unique", ">multiple", ">impossible", ">unsettled"];
    let mut table = Table::new("Puzzles by their solutions", &columns);
    for corpus in &run.meta.corpora {
        let Some(tally) = corpus.solutions else { continue };
        let mut row = vec![corpus.name.clone()];
        row.extend(
            [corpus.measured, tally.unique, tally.multiple, tally.none].map(|it| it.to_string()),
        );
        row.extend((tally.unsettled > 0).then(|| tally.unsettled.to_string()));
        table.rows.push(row);
    }
    table
}

/// It has no rows unless they were counted.
pub(crate) fn instructions(run: &Run) -> Table {
    let counter =
        run.meta.settings.instruction_counter.map(|it| it.to_string()).unwrap_or_default();
    let title = format!("Instructions per puzzle, counted by {counter}");
    let mut table = Table::new(title, &["contestant", ">instructions", "corpus", "mode"]);
    for entry in run.entries() {
        table.rows.extend(run.instructions(entry).map(|mean| {
            let (contestant, corpus) =
                (run.contestant_name(entry.contestant), run.corpus_name(entry.corpus));
            vec![contestant.into(), units::number(mean), corpus.into(), entry.mode.to_string()]
        }));
    }
    table
}

pub(crate) fn setting(contest: &Contest) -> String {
    format!("mode {}, {}", contest.mode, units::threads(contest.threads))
}

/// A row for each contestant, and its time per puzzle on each corpus.
pub(crate) fn ranking(run: &Run, contest: &Contest) -> Table {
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
pub(crate) fn by_corpus(run: &Run, contest: &Contest) -> Table {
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

pub(crate) fn note(run: &Run, standing: &Standing) -> String {
    let place = match (standing.failure, standing.absent_from, standing.tied_with) {
        (Some((_, corpus)), ..) if standing.has_failed_probe => Some(format!(
            "FAILED A PROBE for {}, so unranked in this mode",
            run.corpus_name(corpus)
        )),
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
    let info = &run.meta.contestants[standing.contestant];
    let caveats = [(info.counts_only, "counts only"), (info.is_unprobed, "not probed")];
    let caveats =
        caveats.into_iter().filter(|&(applies, _)| applies).map(|(_, words)| words.into());
    caveats.chain(place).collect::<Vec<_>>().join("; ")
}

pub(crate) fn latency(run: &Run, mode: Task) -> Table {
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
    let is_wanted = |entry: &Entry| entry.mode == mode && run.meta.settings.latency_passes > 0;
    for entry in run.entries().into_iter().filter(is_wanted) {
        let is_new_corpus = previous_corpus.replace(entry.corpus) != Some(entry.corpus);
        let corpus_name = if is_new_corpus { run.corpus_name(entry.corpus) } else { "" };
        let series = run.sound_series().find(|series| series.entry == entry);
        let Latency { median, p90, p99, worst } = series.map(Series::latency).unwrap_or_default();
        let counts: [Count; 3] = [|it| it.nodes, |it| it.guesses, |it| it.conflicts];
        let mut row = vec![corpus_name.into(), run.contestant_name(entry.contestant).into()];
        row.extend([median, p90, p99, worst].map(|ns| ns.map_or("-".into(), units::time)));
        row.extend(counts.map(|count| {
            series.and_then(|it| it.mean(count)).map(units::number).unwrap_or_default()
        }));
        match series.map(|it| (it.sorted_times().len(), it.results.len())) {
            None | Some((0, _)) => {
                row.push(format!("not clocked: {}", why_not_clocked(run, entry)))
            }
            Some((finished, all)) => {
                row.extend((finished < all).then(|| format!("finished {finished} of {all}")))
            }
        }
        table.rows.push(row);
    }
    table
}

fn why_not_clocked(run: &Run, entry: Entry) -> String {
    match run.failure_of(entry, Phase::Latency, 1) {
        _ if run.wrong_on(entry.contestant).is_some() => "it was wrong".into(),
        _ if run.has_failed_probe(entry) => "it failed a probe".into(),
        Some(failure) => format!("it {}", failure.fault.verb()),
        None if run.meta.contestants[entry.contestant].kind == Kind::Engine => {
            "only an engine that answers each line at once can be; see --engine-flushes".into()
        }
        None => "the run has no such pass".into(),
    }
}

/// `None` without a baseline.
pub(crate) fn against_baseline(run: &Run, view: View) -> Option<Table> {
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
        let Comparison { entry, threads, times, change } = comparison;
        let decision = view.threshold.map(|threshold| change.decide(threshold));
        let mut row = vec![
            run.contestant_name(entry.contestant).into(),
            change.ratio.map_or("-".into(), |ratio| units::ratio(ratio, units::percent_change)),
            changes::marked(change.verdict().words(), decision),
            run.corpus_name(entry.corpus).into(),
            entry.mode.to_string(),
            threads.to_string(),
        ];
        row.extend(times.map(|ns| ns.map_or("-".into(), units::time)));
        table.rows.push(row);
    }
    Some(table)
}
