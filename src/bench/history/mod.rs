//! Each contestant's time and counts over a list of runs. Its figures are those of `diff`.

mod story;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use self::story::{Event, EventKind, Outage};
use super::diff::{Counted, Diff, Estimator, Side, StartupRule};
use super::run::*;
use super::stats::{self, Ratio};
use super::summary::warnings;
use super::verdict::{TimeChange, Verdict};

/// Several stored runs, as one series in time.
pub struct History {
    /// Of each run.
    pub(crate) labels: Vec<String>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) outages: Vec<Outage>,
    /// What makes the series doubtful, in words.
    pub warnings: Vec<String>,
    /// Among many comparisons, some are clear by chance. A change of time is only marked if it stays clear
    /// when its interval is this many times as wide.
    widening: f64,
}

/// One figure of one contestant on one corpus. They are known by their names.
pub(crate) struct Track {
    pub(crate) corpus: String,
    pub(crate) mode: Task,
    pub(crate) contestant: String,
    pub(crate) figure: Figure,
    pub(crate) points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Figure {
    /// Nanoseconds per puzzle in a batch.
    Time { threads: usize, has_startup: bool },
    /// The mean for a puzzle.
    Count(Counted),
}

pub(crate) struct Point {
    pub(crate) run: usize,
    /// With its 95% interval. A count has none.
    pub(crate) value: Result<Ratio, Fault>,
    /// From the last point before it that has a value.
    pub(crate) step: Option<Shift>,
    /// From the first point that has a value, if that is not the one of `step`.
    pub(crate) since_first: Option<Shift>,
}

/// A change from an earlier run.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    pub(crate) from: usize,
    pub(crate) change: TimeChange,
}

/// What a track is known by: its corpus, mode, contestant and figure.
type Key = (String, Task, String, Figure);

impl History {
    /// Each of `named_runs` comes with the name to use if it has neither a label nor a commit.
    pub fn of(named_runs: &[(String, Run)]) -> Self {
        let labels = labels_of(named_runs);
        let runs: Vec<&Run> = named_runs.iter().map(|(_, run)| run).collect();
        let rule = StartupRule::among(runs.iter().copied());
        let mut points = BTreeMap::<Key, Vec<Point>>::new();
        // Each text, and the runs that it is about.
        let mut all_warnings: Vec<(String, Vec<&str>)> = Vec::new();
        for index in 0..runs.len() {
            let differences = add_points(&runs[..=index], &rule, &mut points);
            for warning in warnings(runs[index]).into_iter().chain(differences) {
                match all_warnings.iter_mut().find(|(known, _)| *known == warning) {
                    Some((_, places)) => places.push(&labels[index]),
                    None => all_warnings.push((warning, vec![&labels[index]])),
                }
            }
        }
        let worded =
            |(warning, places): (String, Vec<&str>)| format!("in {}, {warning}", places.join(", "));
        let warnings = all_warnings.into_iter().map(worded).collect();

        let track = |((corpus, mode, contestant, figure), points)| Track {
            corpus,
            mode,
            contestant,
            figure,
            points,
        };
        let tracks: Vec<Track> = points.into_iter().map(track).collect();
        let of_times = tracks.iter().filter(|track| matches!(track.figure, Figure::Time { .. }));
        let comparisons = of_times.flat_map(Track::shifts).count();
        let rounds = runs.iter().map(|run| run.meta.settings.rounds as usize).min().unwrap_or(1);
        let widening = stats::widening_for(comparisons, rounds);
        Self { labels, tracks, outages: Outage::all(&runs), warnings, widening }
    }

    /// Whether `shift`, which is of `figure`, is beyond noise and chance.
    pub(crate) fn is_marked(&self, figure: Figure, shift: Shift) -> bool {
        let is_clear = matches!(shift.change.verdict(), Verdict::Slower | Verdict::Faster);
        shift.change.ratio.is_some_and(|ratio| match figure {
            Figure::Time { .. } => is_clear && self.widened(ratio, 1.0).is_clear(),
            Figure::Count(what) => what.is_change(ratio.value),
        })
    }

    /// `ratio` with the interval that decides about a mark, and `factor` times wider still.
    fn widened(&self, ratio: Ratio, factor: f64) -> Ratio {
        let widen = |margin: f64| margin * self.widening * factor;
        ratio.with_margins(widen, widen)
    }

    /// The smallest slowdown that would typically be marked, as a ratio.
    pub(crate) fn sensitivity(&self) -> Option<f64> {
        let shifts =
            self.tracks.iter().flat_map(Track::shifts).filter(|it| !it.change.is_same_program);
        let ratios = shifts.filter_map(|shift| Some(self.widened(shift.change.ratio?, 1.0)));
        stats::median(ratios.filter_map(|ratio| Some(ratio.value / ratio.interval?.0)))
    }
}

impl Track {
    pub(crate) fn shifts(&self) -> impl Iterator<Item = Shift> {
        self.points.iter().flat_map(|point| [point.step, point.since_first]).flatten()
    }
}

/// Adds the points of the last of `runs`, and returns how that run differs from the one before it.
fn add_points(
    runs: &[&Run],
    rule: &StartupRule,
    all_points: &mut BTreeMap<Key, Vec<Point>>,
) -> Vec<String> {
    let index = runs.len() - 1;
    let (run, estimator) = (runs[index], Estimator::new(runs[index]));
    // From each earlier run to this one, once it is needed.
    let mut diffs = BTreeMap::<usize, Diff>::new();
    let diff_from = |from: usize| Diff::with_rule(runs[from], run, rule);
    for entry in run.entries() {
        for (figure, value) in figures_of(run, &estimator, entry, rule.keeps(run, entry)) {
            let (corpus, contestant) =
                (run.corpus_name(entry.corpus), run.contestant_name(entry.contestant));
            let points = all_points
                .entry((corpus.into(), entry.mode, contestant.into(), figure))
                .or_default();
            let mut earlier =
                points.iter().filter(|it| it.value.is_ok() && value.is_ok()).map(|it| it.run);
            let (last, first) = (earlier.next_back(), earlier.next());
            let [step, since_first] = [last, first].map(|from| {
                let diff = diffs.entry(from?).or_insert_with_key(|&from| diff_from(from));
                Some(Shift { from: from?, change: change_in(diff, entry, figure) })
            });
            points.push(Point { run: index, value, step, since_first });
        }
    }
    let Some(previous) = index.checked_sub(1) else { return Vec::new() };
    diffs.remove(&previous).unwrap_or_else(|| diff_from(previous)).warnings
}

/// Runs that would share a label get their own names behind it.
fn labels_of(runs: &[(String, Run)]) -> Vec<String> {
    let given = |run: &Run| run.meta.origin.label.clone().or(run.meta.origin.commit.clone());
    let label = |(name, run): &(String, Run)| match given(run) {
        Some(label) if runs.iter().filter(|(_, it)| given(it) == given(run)).count() > 1 => {
            format!("{label} ({name})")
        }
        Some(label) => label,
        None => name.clone(),
    };
    runs.iter().map(label).collect()
}

/// The times of `entry`, its nodes or else its guesses, and its instructions.
fn figures_of(
    run: &Run,
    estimator: &Estimator<'_>,
    entry: Entry,
    has_startup: bool,
) -> Vec<(Figure, Result<Ratio, Fault>)> {
    let time = |&threads: &usize| {
        let value = match estimator.estimate(entry, threads, has_startup).side {
            Side::Time(time) => Ok(time),
            Side::Failed(fault) => Err(fault),
            Side::Missing => return None,
        };
        Some((Figure::Time { threads, has_startup }, value))
    };
    let count = |what: Counted| {
        let mean = what.mean(run, entry).filter(|_| run.wrong_on(entry.contestant).is_none())?;
        Some((Figure::Count(what), Ok(Ratio::exact(mean))))
    };
    let counts = [count(Counted::Nodes).or(count(Counted::Guesses)), count(Counted::Instructions)];
    run.meta.settings.threads.iter().map(time).chain(counts).flatten().collect()
}

/// `entry` is of the later run.
fn change_in(diff: &Diff, entry: Entry, figure: Figure) -> TimeChange {
    let mut changes = diff.changes.iter().filter(|it| it.counterpart == Some(entry));
    let change = match figure {
        Figure::Time { threads, .. } => changes.find(|it| it.threads == threads).map(|it| it.time),
        Figure::Count(what) => changes.next().and_then(|change| {
            let count =
                diff.counts.iter().find(|it| (it.entry, it.what) == (change.entry, what))?;
            Some(TimeChange { ratio: count.ratio().map(Ratio::exact), is_same_program: false })
        }),
    };
    change.unwrap_or_default()
}
