//! Each contestant's time and count over a list of runs.

use super::diff::Diff;
use super::run::*;
use super::stats::Ratio;

pub struct History {
    /// Of each run.
    pub labels: Vec<String>,
    pub tracks: Vec<Track>,
    pub warnings: Vec<String>,
}

/// One figure of one contestant on one corpus. They are known by their names.
pub struct Track {
    pub corpus: String,
    pub mode: Task,
    pub contestant: String,
    pub figure: Figure,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    /// Nanoseconds per puzzle in a batch.
    Time { threads: usize },
    /// The mean of `nodes`, or else of `guesses`.
    Count(&'static str),
}

pub struct Point {
    pub run: usize,
    /// With its 95% interval. A count has no noise, and so none.
    pub value: Result<Ratio, Fault>,
    /// The ratio to the point before, if they can be compared.
    pub change: Option<Ratio>,
    pub is_beyond_noise: bool,
}

impl History {
    /// Each of `runs` comes with the name to use if it has neither a label nor a commit.
    pub fn of(runs: &[(String, Run)]) -> Self {
        let mut history =
            Self { labels: labels_of(runs), tracks: Vec::new(), warnings: Vec::new() };
        for (index, (_, run)) in runs.iter().enumerate() {
            // From each earlier run to this one, once it is needed.
            let mut diffs: Vec<Option<Diff>> = (0..index).map(|_| None).collect();
            for entry in run.entries() {
                for (figure, value) in figures_of(run, entry) {
                    let points = history.points_of(run, entry, figure);
                    let before = points.iter().rfind(|point| point.value.is_ok());
                    let change = before.and_then(|before| {
                        let diff = diffs[before.run]
                            .get_or_insert_with(|| Diff::between(&runs[before.run].1, run));
                        change_in(diff, entry, figure)
                    });
                    let is_beyond_noise = change.is_some_and(|ratio| match figure {
                        Figure::Time { .. } => ratio.is_clear(),
                        Figure::Count(_) => ratio.value != 1.0,
                    });
                    points.push(Point { run: index, value, change, is_beyond_noise });
                }
            }
            let warnings = diffs.pop().flatten().into_iter().flat_map(|diff| diff.warnings);
            history
                .warnings
                .extend(warnings.map(|it| format!("at {}, {it}", history.labels[index])));
        }
        history.tracks.sort_by_cached_key(|it| {
            (it.corpus.clone(), it.mode, it.contestant.clone(), it.figure)
        });
        history
    }

    fn points_of(&mut self, run: &Run, entry: Entry, figure: Figure) -> &mut Vec<Point> {
        let (corpus, contestant) =
            (run.corpus_name(entry.corpus), run.contestant_name(entry.contestant));
        let is_same = |it: &Track| {
            (&*it.corpus, it.mode, &*it.contestant, it.figure)
                == (corpus, entry.mode, contestant, figure)
        };
        let index = self.tracks.iter().position(is_same).unwrap_or_else(|| {
            let (corpus, contestant) = (corpus.into(), contestant.into());
            self.tracks.push(Track {
                corpus,
                mode: entry.mode,
                contestant,
                figure,
                points: Vec::new(),
            });
            self.tracks.len() - 1
        });
        &mut self.tracks[index].points
    }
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

fn figures_of(run: &Run, entry: Entry) -> Vec<(Figure, Result<Ratio, Fault>)> {
    let time = |&threads: &usize| {
        let value = match run.failure_of(entry, Phase::Throughput, threads) {
            Some(failure) => Err(failure.fault),
            None => Ok(Ratio::paired(run.throughput(entry, threads).map(|(_, ns)| ns))?),
        };
        Some((Figure::Time { threads }, value))
    };
    let count = run.sound_series().find(|series| series.entry == entry).and_then(|series| {
        let nodes = series.mean(|it| it.nodes).map(|mean| ("nodes", mean));
        let (what, value) = nodes.or(series.mean(|it| it.guesses).map(|mean| ("guesses", mean)))?;
        Some((Figure::Count(what), Ok(Ratio { value, interval: None })))
    });
    run.meta.settings.threads.iter().filter_map(time).chain(count).collect()
}

/// `entry` is of the later run.
fn change_in(diff: &Diff, entry: Entry, figure: Figure) -> Option<Ratio> {
    let mut changes =
        diff.changes.iter().filter(|it| it.counterpart == Some(entry) && !it.has_other_puzzles);
    match figure {
        Figure::Time { threads } => changes.find(|change| change.threads == threads)?.ratio,
        Figure::Count(what) => {
            let before = changes.next()?.entry;
            let count =
                diff.counts.iter().find(|count| (count.entry, count.what) == (before, what))?;
            let new_mean = count.new_mean?;
            let value = if new_mean == count.old_mean { 1.0 } else { new_mean / count.old_mean };
            Some(Ratio { value, interval: None })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::{JITTER, run_of};
    use super::*;

    #[test]
    fn only_changes_beyond_noise_are_marked_also_across_a_failed_run() {
        let mut runs = [1.0, 1.005, 1.0, 1.3, 1.3]
            .map(|factor| (format!("x{factor}"), run_of(&[&JITTER.map(|ns| ns * factor)])));
        runs[2].1.samples[3].failure = Some(Fault::Crashed.because("planted"));
        runs[4].1.series[0].results[0].counts.nodes = Some(9);
        runs[0].1.meta.origin.label = Some("start".into());
        runs[3..].iter_mut().for_each(|(_, run)| run.meta.origin.commit = Some("abc".into()));
        runs[4].0 = "last".into();

        let history = History::of(&runs);
        assert_eq!(history.labels, ["start", "x1.005", "x1", "abc (x1.3)", "abc (last)"]);
        let marked = |track: &Track| {
            track.points.iter().filter(|it| it.is_beyond_noise).map(|it| it.run).collect::<Vec<_>>()
        };
        assert_eq!(history.tracks.iter().map(marked).collect::<Vec<_>>(), [[3], [4]]);
        assert_eq!(history.tracks[0].points[2].value, Err(Fault::Crashed));
    }
}
