//! Comparing the counts of two runs: nodes, guesses and instructions.

use super::Gate;
use crate::bench::run::{Entry, Run};
use crate::bench::summary::Count;
use crate::bench::verdict::Decision;

/// A measure of work that is free of the machine's noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counted {
    /// The nodes of the search.
    Nodes,
    /// The nodes that were reached by a guess.
    Guesses,
    /// The CPU's instructions.
    Instructions,
}

impl Counted {
    pub(crate) const ALL: [Self; 3] = [Self::Nodes, Self::Guesses, Self::Instructions];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
            Self::Guesses => "guesses",
            Self::Instructions => "instructions",
        }
    }

    /// Whether `ratio` shows that the work has changed.
    pub(crate) fn is_change(self, ratio: f64) -> bool {
        /// Instructions vary a little with the layout of memory, and with how a pipe cuts its data.
        const JITTER_OF_INSTRUCTIONS: f64 = 0.005;

        (ratio - 1.0).abs() > if self == Self::Instructions { JITTER_OF_INSTRUCTIONS } else { 0.0 }
    }

    /// How to read it for one puzzle. Instructions are only known for a whole corpus.
    fn of_puzzle(self) -> Option<Count> {
        match self {
            Self::Nodes => Some(|counts| counts.nodes),
            Self::Guesses => Some(|counts| counts.guesses),
            Self::Instructions => None,
        }
    }

    pub(crate) fn mean(self, run: &Run, entry: Entry) -> Option<f64> {
        match self.of_puzzle() {
            Some(count) => run.series_of(entry)?.mean(count),
            None => run.instructions(entry),
        }
    }
}

/// The mean of one count, for an entry of the old run.
pub struct CountChange {
    pub(crate) entry: Entry,
    pub(crate) what: Counted,
    pub(crate) old_mean: f64,
    /// `None` if the new run has not counted this in the same way, on the very same puzzles.
    pub(crate) new_mean: Option<f64>,
    /// `None` if it is not known.
    pub(crate) puzzles_changed: Option<usize>,
}

impl CountChange {
    /// One for each count that `entry` has in `old`. `counterpart` has the same task in `new`.
    pub(super) fn all(old: &Run, entry: Entry, new: &Run, counterpart: Option<Entry>) -> Vec<Self> {
        let has_same_puzzles = |later: &Entry| {
            let (before, after) = (&old.puzzles[entry.corpus], &new.puzzles[later.corpus]);
            before.iter().map(|it| &it.text).eq(after.iter().map(|it| &it.text))
        };
        let counterpart = counterpart.filter(has_same_puzzles);
        let has_same_counter =
            old.meta.settings.instruction_counter == new.meta.settings.instruction_counter;
        let change = |what: Counted| {
            let later = counterpart.filter(|_| what != Counted::Instructions || has_same_counter);
            let new_mean = later.and_then(|later| what.mean(new, later));
            let count_changed = |count: Count| {
                let pairs =
                    old.series_of(entry)?.results.iter().zip(&new.series_of(later?)?.results);
                Some(pairs.filter(|(old, new)| count(&old.counts) != count(&new.counts)).count())
            };
            let puzzles_changed =
                what.of_puzzle().filter(|_| new_mean.is_some()).and_then(count_changed);
            Some(Self { entry, what, old_mean: what.mean(old, entry)?, new_mean, puzzles_changed })
        };
        Counted::ALL.into_iter().filter_map(change).collect()
    }

    /// The new mean over the old.
    pub(crate) fn ratio(&self) -> Option<f64> {
        self.new_mean.map(|new| if new == self.old_mean { 1.0 } else { new / self.old_mean })
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.ratio().is_some_and(|ratio| self.what.is_change(ratio))
            || self.puzzles_changed > Some(0)
    }

    /// `None` if `gate` does not judge this count.
    pub(crate) fn decide(&self, gate: Gate) -> Option<Decision> {
        let threshold =
            if self.what == Counted::Instructions { gate.instructions } else { gate.nodes }?;
        Some(Decision::regression_if(self.ratio().is_none_or(|ratio| ratio > 1.0 + threshold)))
    }
}
