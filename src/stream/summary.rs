//! The totals of a run.

use std::sync::Arc;

use super::skipped::Skipped;
use crate::format::SkippedLines;
use crate::solver::{Outcome, Status};

/// What a run has read, and how its records have ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamSummary {
    /// The records, valid or not.
    pub records: u64,
    /// The records that were malformed, or that the job could make nothing of.
    pub invalid: u64,
    /// The lines of other text, such as titles.
    pub skipped_lines: u64,
    /// The comments that hold a whole puzzle.
    pub commented_out: u64,
    /// The records that were written, by a job that may leave some out.
    pub kept: u64,
    /// The cells of the input that got an apostrophe, so that no spreadsheet runs them.
    pub guarded: u64,
    /// If a sample that was to be even over a column is not: a sentence on the values that had too few records.
    pub uneven_sample: Option<String>,
    by_status: [u64; Status::ALL.len()],
    skipped: Skipped,
    strategies: Vec<&'static str>,
}

impl StreamSummary {
    /// Each status that the job has reported, with the number of its puzzles.
    pub fn by_status(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::ALL.into_iter().zip(self.by_status).filter(|&(_, count)| count > 0)
    }

    /// The records that met their budget.
    pub fn limited(&self) -> u64 {
        self.by_status[Status::LimitReached as usize]
    }

    /// Whether every record was valid and stayed within its budget.
    pub fn all_answered(&self) -> bool {
        self.invalid + self.limited() == 0
    }

    /// The strategies that ran, in the order of [`strategies`](crate::strategies).
    pub fn strategies(&self) -> impl Iterator<Item = &'static str> {
        crate::solver::strategies().filter(|name| self.strategies.contains(name))
    }

    /// Lines for people that tell how many lines were skipped, and where the first are. It is empty if none was.
    pub fn note_on_skipped(&self) -> String {
        self.skipped.to_string()
    }

    #[inline]
    pub(crate) fn count_status(&mut self, status: Status) {
        self.by_status[status as usize] += 1;
    }

    /// Counts a record that one strategy or several have solved. If one has met its budget, that counts.
    #[inline]
    pub(crate) fn count_outcomes<S>(&mut self, outcomes: impl IntoIterator<Item = Outcome<S>>) {
        let statuses = outcomes.into_iter().map(|outcome| {
            self.note_strategy(outcome.strategy());
            outcome.status()
        });
        if let Some(status) = statuses.max_by_key(|&status| status == Status::LimitReached) {
            self.count_status(status);
        }
    }

    /// Counts records that one strategy has solved.
    #[inline]
    pub(crate) fn count_each<S>(&mut self, outcomes: &[Outcome<S>]) {
        // The counts of all statuses share one word, so that the loop keeps them in a register.
        const BITS: usize = 10;
        const MOST: usize = (1 << BITS) - 1;

        let mut noted = "";
        for some in outcomes.chunks(MOST) {
            let mut counts = 0_u64;
            for outcome in some {
                counts += 1 << (BITS * outcome.status() as usize);
                if outcome.strategy().as_ptr() != noted.as_ptr() {
                    noted = outcome.strategy();
                    self.note_strategy(noted);
                }
            }
            for (status, count) in self.by_status.iter_mut().enumerate() {
                *count += counts >> (BITS * status) & MOST as u64;
            }
        }
    }

    pub(super) fn note_skipped(&mut self, file: &Arc<str>, lines: &SkippedLines) {
        self.skipped.note(file, lines);
    }

    /// Adds the totals of what comes next.
    pub(crate) fn add(&mut self, next: &Self) {
        self.records += next.records;
        self.invalid += next.invalid;
        self.kept += next.kept;
        self.guarded += next.guarded;
        self.by_status.iter_mut().zip(next.by_status).for_each(|(sum, count)| *sum += count);
        self.skipped.add(&next.skipped);
        self.skipped_lines = self.skipped.lines_of_text();
        self.commented_out = self.skipped.commented_out();
        next.strategies.iter().for_each(|name| self.note_strategy(name));
    }

    /// Addresses are compared because that is quick. A name that has two is merely listed twice.
    #[inline]
    fn note_strategy(&mut self, name: &'static str) {
        if !self.strategies.iter().any(|&known| std::ptr::eq(known, name)) {
            self.strategies.push(name);
        }
    }
}
