//! What changed from one run to another. Everything that the old run measured is looked for in the new one.

mod settings;
#[cfg(test)]
mod tests;
mod times;

use self::times::{Times, calm_limit};
use super::run::*;
use super::stats::{self, Ratio};
use super::summary::Count;

pub struct Diff {
    pub changes: Vec<Change>,
    /// One for each count that the old run has, also if it has not changed.
    pub counts: Vec<CountChange>,
    pub warnings: Vec<String>,
}

/// The growth that is allowed, as a share. With either, whatever is missing or has begun to fail is a regression.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    pub time: Option<f64>,
    pub counts: Option<f64>,
}

impl Gate {
    pub fn is_set(self) -> bool {
        self.time.is_some() || self.counts.is_some()
    }
}

/// The throughput of one entry of the old run, beside the new.
pub struct Change {
    pub entry: Entry,
    /// The same in the new run.
    pub counterpart: Option<Entry>,
    pub threads: usize,
    pub old: Side,
    pub new: Side,
    /// New time over old, beyond what the machine explains.
    pub ratio: Option<Ratio>,
    /// Whether the corpus only has its name in common.
    pub has_other_puzzles: bool,
    /// Whether it has begun to fail when it gets the puzzles one by one.
    pub now_fails_alone: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// In nanoseconds per puzzle.
    Time(f64),
    Failed(Fault),
    Missing,
}

impl Change {
    /// A slowdown counts if even the low end of its interval is above the gate.
    pub fn is_regression(&self, gate: Gate) -> bool {
        match (self.old, self.new) {
            (_, Side::Missing | Side::Failed(Fault::Wrong)) | (Side::Time(_), Side::Failed(_)) => {
                gate.is_set()
            }
            _ if self.has_other_puzzles || self.now_fails_alone => gate.is_set(),
            _ => gate
                .time
                .zip(self.ratio)
                .is_some_and(|(share, ratio)| ratio.is_clearly_above(share)),
        }
    }
}

/// The mean of one count, for an entry of the old run.
pub struct CountChange {
    pub entry: Entry,
    /// `nodes` or `guesses`.
    pub what: &'static str,
    pub old_mean: f64,
    /// `None` if the new run has not this count for the very same puzzles.
    pub new_mean: Option<f64>,
    pub puzzles_changed: usize,
}

impl CountChange {
    pub fn is_regression(&self, gate: Gate) -> bool {
        gate.counts.is_some_and(|share| {
            self.new_mean.is_none_or(|new| new > self.old_mean * (1.0 + share))
        })
    }
}

impl Diff {
    pub fn between(old: &Run, new: &Run) -> Self {
        let warnings = settings::differences(&old.meta, &new.meta);
        let mut diff = Self { changes: Vec::new(), counts: Vec::new(), warnings };
        let (calm_ns, mut drifts) = (calm_limit(old, new), Vec::new());
        for entry in old.entries() {
            let counterpart = counterpart(old, new, entry);
            let hash = &old.meta.corpora[entry.corpus].sha256;
            let has_other_puzzles =
                counterpart.is_some_and(|it| new.meta.corpora[it.corpus].sha256 != *hash);
            let fails_alone = |run: &Run, entry| run.failure_of(entry, Phase::Latency, 1).is_some();
            let now_fails_alone =
                !fails_alone(old, entry) && counterpart.is_some_and(|it| fails_alone(new, it));
            for &threads in &old.meta.settings.threads {
                let keeps_startup = old.keeps_startup(entry, threads)
                    || counterpart.is_some_and(|it| new.keeps_startup(it, threads));
                let before = Times::of(old, entry, threads, calm_ns, keeps_startup);
                let after =
                    counterpart.map(|it| Times::of(new, it, threads, calm_ns, keeps_startup));
                diff.changes.push(Change {
                    entry,
                    counterpart,
                    threads,
                    old: before.side,
                    new: after.as_ref().map_or(Side::Missing, |after| after.side),
                    ratio: after.as_ref().and_then(|after| after.over(&before)),
                    has_other_puzzles,
                    now_fails_alone,
                });
                drifts.extend(after.map(|after| after.drift_from(&before)));
            }
            let alike = counterpart.filter(|it| have_same_puzzles(old, entry, new, *it));
            let after = alike.and_then(|it| new.series_of(it));
            diff.counts.extend(
                old.series_of(entry).into_iter().flat_map(|before| count_changes(before, after)),
            );
        }
        if let Some(drift) =
            stats::median(drifts.into_iter()).filter(|drift| drift.max(1.0 / drift) > CALM)
        {
            let busier = if drift > 1.0 { "new" } else { "old" };
            diff.warnings.push(format!("the machine was much busier in the {busier} run, which can hide a change; measure it again"));
        }
        diff
    }

    /// The contestants of the old run that gave no count.
    pub fn uncounted<'a>(&self, old: &'a Run) -> impl Iterator<Item = &'a str> {
        let has_none = |&contestant: &usize| {
            self.counts.iter().all(|count| count.entry.contestant != contestant)
        };
        (0..old.meta.contestants.len())
            .filter(has_none)
            .map(|contestant| old.contestant_name(contestant))
    }

    pub fn regressions(&self, gate: Gate) -> usize {
        let times = self.changes.iter().filter(|change| change.is_regression(gate));
        times.count() + self.counts.iter().filter(|count| count.is_regression(gate)).count()
    }
}

/// The same entry in the new run. A corpus is known by its puzzles, or else by its name.
fn counterpart(old: &Run, new: &Run, entry: Entry) -> Option<Entry> {
    let corpus = matching_corpus(&new.meta, &old.meta.corpora[entry.corpus])?;
    let name = old.contestant_name(entry.contestant);
    let contestant = new.meta.contestants.iter().position(|it| it.name == name)?;
    Some(Entry { corpus, contestant, ..entry }).filter(|&it| new.took_part(it))
}

fn matching_corpus(meta: &Meta, corpus: &CorpusInfo) -> Option<usize> {
    let likeness = |&index: &usize| {
        (meta.corpora[index].sha256 == corpus.sha256, meta.corpora[index].name == corpus.name)
    };
    (0..meta.corpora.len()).max_by_key(likeness).filter(|index| likeness(index) != (false, false))
}

fn have_same_puzzles(old: &Run, before: Entry, new: &Run, after: Entry) -> bool {
    let (before, after) = (&old.puzzles[before.corpus], &new.puzzles[after.corpus]);
    before.iter().map(|it| &it.text).eq(after.iter().map(|it| &it.text))
}

fn count_changes(old: &Series, new: Option<&Series>) -> impl Iterator<Item = CountChange> {
    let counts: [(&str, Count); 2] = [("nodes", |it| it.nodes), ("guesses", |it| it.guesses)];
    counts.into_iter().filter_map(move |(what, count)| {
        let pairs = old.results.iter().zip(new.map_or(&[][..], |new| &new.results));
        Some(CountChange {
            entry: old.entry,
            what,
            old_mean: old.mean(count)?,
            new_mean: new.and_then(|new| new.mean(count)),
            puzzles_changed: pairs
                .filter(|(old, new)| count(&old.counts) != count(&new.counts))
                .count(),
        })
    })
}
