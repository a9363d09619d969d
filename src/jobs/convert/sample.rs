//! A random sample that is spread evenly over groups, in one pass.
//!
//! Each row draws a random number, and its *rank* is its place among the draws of its group. The sample
//! is the rows with the least rank, and then the least draw. So it takes from the groups in turn, and
//! a group that runs out leaves its share to the others. The order in which rows come does not matter,
//! and only those of the sample so far are in memory.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::format::{Batch, StreamError};

/// A random number, and the number of its record in the run.
type Draw = (u64, u64);

/// The sample so far, with copies of its records.
pub(super) struct Drawn {
    sample: Sample,
    /// The records that have been in the sample, in batches, with the number of each.
    batches: Vec<(Vec<u64>, Batch)>,
    copies: u64,
    size: u64,
}

impl Drawn {
    /// Copies that have left the sample are only dropped once there are this many more of them than in it.
    const SPARE_COPIES: u64 = 1024;

    pub fn new(size: u64) -> Self {
        Self { sample: Sample::new(size), batches: Vec::new(), copies: 0, size }
    }

    /// Each of `offers` has a row of `batch`, its group and its random number.
    pub fn offer(
        &mut self,
        batch: &Batch,
        offers: Vec<(usize, Vec<u8>, u64)>,
    ) -> Result<(), StreamError> {
        let (mut rows, mut numbers) = (Vec::new(), Vec::new());
        for (row, group, random) in offers {
            let number = batch.first_number + row as u64;
            if self.sample.offer(&group, (random, number)) {
                rows.push(row);
                numbers.push(number);
            }
        }
        if !rows.is_empty() {
            self.copies += rows.len() as u64;
            self.batches.push((numbers, batch.select(&rows)?));
        }
        if self.copies / 2 > self.size.saturating_add(Self::SPARE_COPIES) {
            self.drop_spare_copies()
        } else {
            Ok(())
        }
    }

    fn drop_spare_copies(&mut self) -> Result<(), StreamError> {
        let wanted: HashSet<u64> = self.sample.numbers().collect();
        for (numbers, batch) in &mut self.batches {
            let rows: Vec<usize> =
                (0..numbers.len()).filter(|&row| wanted.contains(&numbers[row])).collect();
            if rows.len() < numbers.len() {
                *batch = batch.select(&rows)?;
                numbers.retain(|number| wanted.contains(number));
            }
        }
        self.batches.retain(|(numbers, _)| !numbers.is_empty());
        self.copies = wanted.len() as u64;
        Ok(())
    }

    /// The sample, in the order of the inputs.
    pub fn take_batches(&mut self) -> Result<Vec<Batch>, StreamError> {
        self.drop_spare_copies()?;
        self.batches.sort_by_key(|(numbers, _)| numbers[0]);
        Ok(self.batches.drain(..).map(|(_, batch)| batch).collect())
    }
}

struct Sample {
    room: u64,
    groups: HashMap<Vec<u8>, BTreeSet<Draw>>,
    /// The rank and the draw of each group's last row, and the group.
    lasts: BTreeSet<(usize, Draw, Vec<u8>)>,
}

impl Sample {
    fn new(size: u64) -> Self {
        Self { room: size, groups: HashMap::new(), lasts: BTreeSet::new() }
    }

    /// Returns `false` if the row is surely not in the sample.
    fn offer(&mut self, group: &[u8], draw: Draw) -> bool {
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

    fn numbers(&self) -> impl Iterator<Item = u64> {
        self.groups.values().flatten().map(|&(_, number)| number)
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
            let expected: HashSet<u64> = sorted[..size].iter().map(|(_, draw)| draw.1).collect();
            assert_eq!(sample.numbers().collect::<HashSet<_>>(), expected, "{seed}");
        }
    }
}
