//! The totals of a batch.

use crate::batch::Skipped;
use crate::solver::{Outcome, Status};

/// How many records ended in each way, and which strategies ran.
#[derive(Clone, Default)]
pub struct Counts {
    by_status: [u64; Status::ALL.len()],
    pub(crate) invalid: u64,
    /// Records that were answered without a search.
    pub(crate) unsearched: u64,
    /// Records that were written, where some may not be.
    pub kept: u64,
    /// The cells of the input that got an apostrophe, so that no spreadsheet runs them.
    pub guarded: u64,
    /// The lines that were no records.
    pub skipped: Skipped,
    strategies: Vec<&'static str>,
}

impl Counts {
    /// The CSV's word for each status, with its count.
    pub fn by_name(&self) -> impl Iterator<Item = (&'static str, u64)> {
        Status::ALL
            .map(Status::name)
            .into_iter()
            .zip(self.by_status)
            .chain([("invalid", self.invalid)])
    }

    /// The number of records.
    pub fn total(&self) -> u64 {
        self.by_name().map(|(_, count)| count).sum::<u64>() + self.unsearched
    }

    /// Whether every record was valid and stayed within its budget.
    pub fn all_answered(&self) -> bool {
        self.invalid + self.limited() == 0
    }

    /// The records that met their budget.
    pub fn limited(&self) -> u64 {
        self.by_status[Status::LimitReached as usize]
    }

    /// The strategies that ran, in the order of the registry.
    pub fn strategies(&self) -> impl Iterator<Item = &'static str> {
        crate::solver::strategies().filter(|name| self.strategies.contains(name))
    }

    #[inline]
    pub(crate) fn count<S>(&mut self, outcome: &Outcome<S>) {
        self.count_status(outcome.status());
        self.note_strategy(outcome.strategy());
    }

    /// Counts a record that several strategies have solved. If one has met its budget, that counts.
    #[inline]
    pub(super) fn count_worst<'a, S: 'a>(
        &mut self,
        outcomes: impl Iterator<Item = &'a Outcome<S>>,
    ) {
        let statuses = outcomes.map(|outcome| {
            self.note_strategy(outcome.strategy());
            outcome.status()
        });
        if let Some(status) = statuses.max_by_key(|&status| status == Status::LimitReached) {
            self.count_status(status);
        }
    }

    #[inline]
    pub(super) fn count_status(&mut self, status: Status) {
        self.by_status[status as usize] += 1;
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(sum, count)| *sum += count);
        self.invalid += other.invalid;
        self.unsearched += other.unsearched;
        self.kept += other.kept;
        self.guarded += other.guarded;
        self.skipped.add(&other.skipped);
        other.strategies.iter().for_each(|name| self.note_strategy(name));
    }

    /// Addresses are compared because that is quick. A name that has two is merely listed twice.
    #[inline]
    fn note_strategy(&mut self, name: &'static str) {
        if !self.strategies.iter().any(|&known| std::ptr::eq(known, name)) {
            self.strategies.push(name);
        }
    }
}
