//! What changed from one run to another. Everything that the old run measured is looked for in the new one.

mod counts;
mod estimate;
mod settings;
#[cfg(test)]
mod tests;

pub use self::counts::{CountChange, Counted};
pub use self::estimate::{Estimator, Side, StartupRule};
use super::run::*;
use super::stats;
use super::summary::noise_warning;
use super::verdict::{Decision, Tally, TimeChange};

/// What has changed from one run to another.
pub struct Diff {
    /// One for each entry that is compared.
    pub changes: Vec<Change>,
    /// One for each count that the old run has, also if it has not changed.
    pub(crate) counts: Vec<CountChange>,
    /// The entries of the new run that have failed in a way that no change shows.
    pub(crate) other_failures: Vec<Entry>,
    /// What makes the comparison doubtful, in words.
    pub warnings: Vec<String>,
}

/// The growth that is allowed, as a share. With any, whatever cannot be compared is a regression. A
/// failure in the new run is one even without.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    /// For the time of a puzzle.
    pub time: Option<f64>,
    /// For the guesses too.
    pub nodes: Option<f64>,
    /// For the instructions of a puzzle.
    pub instructions: Option<f64>,
}

impl Gate {
    /// Whether it has any threshold.
    pub fn is_set(self) -> bool {
        self.time.or(self.nodes).or(self.instructions).is_some()
    }
}

/// The throughput of one entry of the old run, beside the new.
pub struct Change {
    /// The contestant, the corpus and the mode.
    pub entry: Entry,
    /// The entry of the new run that has the same names.
    pub(crate) counterpart: Option<Entry>,
    pub(crate) threads: usize,
    pub(crate) old: Side,
    /// How it has done in the new run.
    pub new: Side,
    /// What has become of its time.
    pub time: TimeChange,
    /// What makes it another task, such as `other rules`.
    pub(crate) mismatch: Option<&'static str>,
}

impl Change {
    pub(crate) fn decide(&self, gate: Gate) -> Decision {
        match (self.old, self.new) {
            (_, Side::Failed(_)) => Decision::Regression,
            (_, Side::Missing) => Decision::regression_if(gate.is_set()),
            _ if self.mismatch.is_some() => Decision::regression_if(gate.is_set()),
            (Side::Time(_), _) => {
                gate.time.map_or(Decision::Pass, |threshold| self.time.decide(threshold))
            }
            _ => Decision::Pass,
        }
    }
}

impl Diff {
    /// Compares the entries of `new` with those of `old`.
    pub fn between(old: &Run, new: &Run) -> Self {
        let mut diff = Self::with_rule(old, new, &StartupRule::among([old, new]));
        for (name, run) in [("old", old), ("new", new)] {
            diff.warnings
                .extend(noise_warning(run).map(|warning| format!("in the {name} run, {warning}")));
        }
        diff
    }

    /// Compares two of the runs that `rule` was made from. Its warnings are only about their differences.
    pub(super) fn with_rule(old: &Run, new: &Run, rule: &StartupRule) -> Self {
        let (mut changes, mut counts, mut drifts) = (Vec::new(), Vec::new(), Vec::new());
        let [of_old, of_new] = [old, new].map(Estimator::new);
        let has_same_yardstick = yardstick_of(&old.meta.machine) == yardstick_of(&new.meta.machine);
        for entry in old.entries() {
            let counterpart = counterpart(old, new, entry);
            let mismatch = counterpart.and_then(|later| mismatch(old, entry, new, later));
            let comparable = counterpart.filter(|_| mismatch.is_none());
            let own_counts = CountChange::all(old, entry, new, comparable);
            let is_same_program = comparable
                .is_some_and(|later| is_same_program(old, entry, new, later, &own_counts));
            let keeps_startup =
                rule.keeps(old, entry) || counterpart.is_some_and(|it| rule.keeps(new, it));
            for &threads in &old.meta.settings.threads {
                let before = of_old.estimate(entry, threads, keeps_startup);
                let after = counterpart.map(|later| of_new.estimate(later, threads, keeps_startup));
                let drift =
                    after.as_ref().filter(|_| has_same_yardstick).map(|it| it.drift_from(&before));
                let ratio =
                    after.as_ref().and_then(|after| after.over(&before, drift.unwrap_or(1.0)));
                changes.push(Change {
                    entry,
                    counterpart,
                    threads,
                    old: before.side,
                    new: after.map_or(Side::Missing, |after| after.side),
                    time: TimeChange {
                        ratio: ratio.filter(|_| mismatch.is_none()),
                        is_same_program,
                    },
                    mismatch,
                });
                drifts.extend(drift);
            }
            counts.extend(own_counts);
        }

        let mut warnings = settings::differences(&old.meta, &new.meta);
        if let Some(drift) = stats::median(drifts.into_iter()).filter(|it| it.max(1.0 / it) > CALM)
        {
            let busier = if drift > 1.0 { "new" } else { "old" };
            warnings.push(format!("the machine was much busier in the {busier} run, which can hide a change; measure it again"));
        }
        Self { other_failures: other_failures(new, &changes), changes, counts, warnings }
    }

    /// The contestants of the old run that have none of the counts that `gate` judges.
    pub fn uncounted<'a>(&self, old: &'a Run, gate: Gate) -> Vec<&'a str> {
        let judged = self.counts.iter().filter(|count| count.decide(gate).is_some());
        let has_none =
            |&contestant: &usize| judged.clone().all(|count| count.entry.contestant != contestant);
        (0..old.meta.contestants.len()).filter(has_none).map(|it| old.contestant_name(it)).collect()
    }

    /// How many of the changes pass `gate`, fail it, or cannot be told.
    pub fn tally(&self, gate: Gate) -> Tally {
        let times = self.changes.iter().map(|change| change.decide(gate));
        let counts = self.counts.iter().filter_map(|count| count.decide(gate));
        times
            .chain(counts)
            .chain(self.other_failures.iter().map(|_| Decision::Regression))
            .collect()
    }
}

/// What the yardstick's time depends on, besides how busy the machine is.
fn yardstick_of(machine: &Machine) -> (&str, &str, bool) {
    (&machine.cpu, &machine.compiler, machine.debug_build)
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

fn mismatch(old: &Run, entry: Entry, new: &Run, later: Entry) -> Option<&'static str> {
    let (before, after) = (&old.meta.corpora[entry.corpus], &new.meta.corpora[later.corpus]);
    if !before.has_rules_of(after) {
        Some("other rules")
    } else if before.sha256 != after.sha256 {
        Some("other puzzles")
    } else if entry.mode == Task::Count
        && old.meta.settings.count_limit != new.meta.settings.count_limit
    {
        Some("another limit")
    } else {
        None
    }
}

fn is_same_program(
    old: &Run,
    entry: Entry,
    new: &Run,
    later: Entry,
    counts: &[CountChange],
) -> bool {
    let before = &old.meta.contestants[entry.contestant];
    before.is_same_program_as(&new.meta.contestants[later.contestant])
        && match before.kind {
            Kind::Strategy => old.meta.machine.simd == new.meta.machine.simd,
            // Other counts prove that something has changed which the hash does not cover.
            Kind::Engine | Kind::Library => !counts.iter().any(CountChange::has_changed),
        }
}

fn other_failures(new: &Run, changes: &[Change]) -> Vec<Entry> {
    let is_shown = |entry: &Entry| {
        changes.iter().any(|it| it.counterpart == Some(*entry) && matches!(it.new, Side::Failed(_)))
    };
    let mut entries: Vec<Entry> =
        new.failures().map(|(it, _)| it.entry).filter(|it| !is_shown(it)).collect();
    entries.sort_unstable();
    entries.dedup();
    entries
}
