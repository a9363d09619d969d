//! A random sample that is spread evenly over groups, in one pass.
//!
//! Each row draws a random number, and its *rank* is its place among the draws of its group. The sample
//! is the rows with the least rank, and then the least draw. So it takes from the groups in turn, and
//! a group that runs out leaves its share to the others. The order in which rows come does not matter,
//! and only those of the sample so far are in memory.

use std::collections::{BTreeSet, HashMap};

/// A random number, and the number of its record in the run.
type Draw = (u64, u64);

pub(super) struct Sample {
    room: u64,
    groups: HashMap<Vec<u8>, BTreeSet<Draw>>,
    /// The rank and the draw of each group's last row, and the group.
    lasts: BTreeSet<(usize, Draw, Vec<u8>)>,
}

impl Sample {
    pub fn new(size: u64) -> Self {
        Self { room: size, groups: HashMap::new(), lasts: BTreeSet::new() }
    }

    /// Returns `false` if the row is surely not in the sample.
    pub fn offer(&mut self, group: &[u8], draw: Draw) -> bool {
        let draws = self.groups.get(group);
        let rank = draws.map_or(0, BTreeSet::len) + 1;
        let is_taken = self.room > 0
            || draws.and_then(BTreeSet::last).is_some_and(|last| draw < *last)
            || self.lasts.last().is_some_and(|last| (rank, draw) < (last.0, last.1));
        if !is_taken {
            return false;
        }
        self.change(group, |draws| _ = draws.insert(draw));
        if self.room > 0 {
            self.room -= 1;
        } else if let Some((.., group)) = self.lasts.last().cloned() {
            self.change(&group, |draws| _ = draws.pop_last());
        }
        true
    }

    fn change(&mut self, group: &[u8], change: impl FnOnce(&mut BTreeSet<Draw>)) {
        let mut draws = self.groups.remove(group).unwrap_or_default();
        let last =
            |draws: &BTreeSet<Draw>| draws.last().map(|&draw| (draws.len(), draw, group.to_vec()));
        last(&draws).map(|last| self.lasts.remove(&last));
        change(&mut draws);
        if let Some(last) = last(&draws) {
            self.lasts.insert(last);
            self.groups.insert(group.into(), draws);
        }
    }

    /// The numbers of its records, in the order of the inputs.
    pub fn numbers(&self) -> Vec<u64> {
        let mut numbers: Vec<u64> = self.groups.values().flatten().map(|&(_, it)| it).collect();
        numbers.sort_unstable();
        numbers
    }

    /// A sentence on the groups that have run out, if there are any. Each group is a value of `column`.
    pub fn unevenness(&self, column: &str) -> Option<String> {
        /// More groups than these are only counted.
        const MOST_NAMED: usize = 3;

        let &(most, ..) = self.lasts.last()?;
        // A size that the groups do not divide gives some of them one more than the others.
        let short: Vec<_> = self.lasts.iter().take_while(|(count, ..)| count + 1 < most).collect();
        let mut words: Vec<String> = short
            .iter()
            .take(MOST_NAMED)
            .map(|(count, _, value)| format!("{count} with {:?}", String::from_utf8_lossy(value)))
            .collect();
        if short.len() > MOST_NAMED {
            words.push(format!("too few with {} more values", short.len() - MOST_NAMED));
        }
        (!short.is_empty()).then(|| {
            format!(
                "the sample is not even over {column}: it takes up to {most} records for a value, but there are only {}",
                words.join(", ")
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Random;

    #[test]
    fn it_is_what_sorting_all_rows_would_give() {
        for seed in 0..300 {
            let random = &mut Random::new(seed, 0);
            let (size, groups) = (random.below(40), 1 + random.below(30));
            let mut new_row =
                |place| (random.below(groups).min(random.below(groups)), (random.word(), place));
            let rows: Vec<(usize, Draw)> = (0..100).map(&mut new_row).collect();
            let mut sample = Sample::new(size as u64);
            for &(group, draw) in &rows {
                sample.offer(&[group as u8], draw);
            }
            let rank = |&(group, draw): &(usize, Draw)| {
                (rows.iter().filter(|other| other.0 == group && other.1 < draw).count(), draw)
            };
            let mut sorted: Vec<_> = rows.iter().map(rank).collect();
            sorted.sort_unstable();
            let mut expected: Vec<u64> = sorted[..size].iter().map(|(_, draw)| draw.1).collect();
            expected.sort_unstable();
            assert_eq!(sample.numbers(), expected, "{seed}");
        }
    }
}
