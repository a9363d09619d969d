//! The records with the highest values, in one pass.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::jobs::filter::number;

/// A number from a column. Whole numbers compare exactly, even where a float cannot tell them apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Height {
    float: f64,
    whole: i128,
}

impl Height {
    /// `Ok(None)` for a missing value, and an error for a text that is no number.
    pub fn of(text: &[u8]) -> Result<Option<Self>, ()> {
        /// What pandas, R and JSON write for a missing number.
        const MISSING: [&str; 5] = ["", "nan", "na", "n/a", "null"];

        let text = str::from_utf8(text).map_err(drop)?.trim();
        if MISSING.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        // The sum turns -0 into 0.
        let float = number(text).ok_or(())? + 0.0;
        Ok(Some(Self { float, whole: text.parse().unwrap_or(float as i128) }))
    }
}

impl Eq for Height {}

impl Ord for Height {
    fn cmp(&self, other: &Self) -> Ordering {
        self.float.total_cmp(&other.float).then(self.whole.cmp(&other.whole))
    }
}

impl PartialOrd for Height {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Of records with equal values, the earlier wins. So the order in which they are offered does not matter.
pub(super) struct Top {
    size: u64,
    /// The value and the number of each record that is kept. The first to go is on top.
    kept: BinaryHeap<(Reverse<Height>, u64)>,
}

impl Top {
    pub fn new(size: u64) -> Self {
        Self { size, kept: BinaryHeap::new() }
    }

    /// Returns `false` if the record with this `number` is surely not kept.
    pub fn offer(&mut self, height: Height, number: u64) -> bool {
        let entry = (Reverse(height), number);
        if (self.kept.len() as u64) < self.size {
            self.kept.push(entry);
            return true;
        }
        self.kept.peek_mut().filter(|last| entry < **last).map(|mut last| *last = entry).is_some()
    }

    /// The numbers of the records, with the highest value first.
    pub fn numbers(&self) -> Vec<u64> {
        self.kept.clone().into_sorted_vec().into_iter().map(|(_, number)| number).collect()
    }
}
