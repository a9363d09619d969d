//! A conversion that keeps only so many records: a random sample, or those with the highest values.

use super::copies::Copies;
use super::sample::Sample;
use super::top::{Height, Top};
use crate::format::{Batch, StreamError};

/// What decides whether a record is kept.
pub(super) enum Merit {
    /// Its group, and its random number.
    Draw(Vec<u8>, u64),
    Height(Height),
}

/// The records that have been chosen so far.
pub(super) struct Choice {
    rule: Rule,
    size: u64,
    copies: Copies,
}

enum Rule {
    Sample(Sample),
    Top(Top),
}

impl Choice {
    /// Copies that are no longer chosen are only dropped once there are this many more of them than of the chosen.
    const SPARE_COPIES: u64 = 1024;

    pub fn sample(size: u64) -> Self {
        Self { rule: Rule::Sample(Sample::new(size)), size, copies: Copies::default() }
    }

    pub fn top(size: u64) -> Self {
        Self { rule: Rule::Top(Top::new(size)), size, copies: Copies::default() }
    }

    /// Each of `offers` is a row of `batch`, with the kind of merit that the rule asks for.
    pub fn offer(&mut self, batch: &Batch, offers: Vec<(usize, Merit)>) -> Result<(), StreamError> {
        let mut rows = Vec::new();
        for (row, merit) in offers {
            let number = batch.first_number + row as u64;
            let is_taken = match (&mut self.rule, merit) {
                (Rule::Sample(sample), Merit::Draw(group, word)) => {
                    sample.offer(&group, (word, number))
                }
                (Rule::Top(top), Merit::Height(height)) => top.offer(height, number),
                _ => unreachable!("one request decides both the rule and the merits"),
            };
            rows.extend(is_taken.then_some(row));
        }
        self.copies.add(batch, &rows)?;
        if self.copies.len() / 2 > self.size.saturating_add(Self::SPARE_COPIES) {
            self.copies.retain(&self.numbers().into_iter().collect())?;
        }
        Ok(())
    }

    /// The numbers of the chosen records, in the order in which they are written.
    fn numbers(&self) -> Vec<u64> {
        match &self.rule {
            Rule::Sample(sample) => sample.numbers(),
            Rule::Top(top) => top.numbers(),
        }
    }

    pub fn take_batches(&mut self) -> Result<Vec<Batch>, StreamError> {
        std::mem::take(&mut self.copies).in_order(&self.numbers())
    }

    /// A sentence on the values of `column` that had too few records for an even sample, if there are any.
    pub fn unevenness(&self, column: &str) -> Option<String> {
        if let Rule::Sample(sample) = &self.rule { sample.unevenness(column) } else { None }
    }
}
