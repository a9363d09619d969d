//! A random sample that is spread evenly over groups, in one pass.
//!
//! Each row draws a random number, and its *rank* is its place among the draws of its group. The sample
//! is the rows with the least rank, and then the least draw. So it takes from the groups in turn, and
//! a group that runs out leaves its share to the others. The order in which rows come does not matter,
//! and only those of the sample so far are in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::format::Format;

/// A random number, and the place of its record in the inputs.
pub(super) type Draw = (u64, u64);

pub(super) struct Row {
    pub text: Vec<u8>,
    pub format: Format,
    /// Its cells that got an apostrophe.
    pub guarded: u64,
}

pub(super) struct Sample {
    room: u64,
    groups: HashMap<Vec<u8>, BTreeMap<Draw, Row>>,
    /// The rank and the draw of each group's last row, and the group.
    lasts: BTreeSet<(usize, Draw, Vec<u8>)>,
}

impl Sample {
    pub fn new(size: u64) -> Self {
        Self { room: size, groups: HashMap::new(), lasts: BTreeSet::new() }
    }

    /// If not, the row need not be written.
    pub fn may_take(&self, group: &[u8], draw: Draw) -> bool {
        let rows = self.groups.get(group);
        let rank = rows.map_or(0, BTreeMap::len) + 1;
        self.room > 0
            || rows.and_then(BTreeMap::last_key_value).is_some_and(|(last, _)| draw < *last)
            || self.lasts.last().is_some_and(|last| (rank, draw) < (last.0, last.1))
    }

    pub fn offer(&mut self, group: &[u8], draw: Draw, row: Row) {
        self.change(group, |rows| drop(rows.insert(draw, row)));
        match self.room.checked_sub(1) {
            Some(room) => self.room = room,
            None => {
                if let Some((.., group)) = self.lasts.last().cloned() {
                    self.change(&group, |rows| drop(rows.pop_last()));
                }
            }
        }
    }

    fn change(&mut self, group: &[u8], change: impl FnOnce(&mut BTreeMap<Draw, Row>)) {
        let mut rows = self.groups.remove(group).unwrap_or_default();
        let last = |rows: &BTreeMap<Draw, Row>| {
            rows.last_key_value().map(|(&draw, _)| (rows.len(), draw, group.to_vec()))
        };
        last(&rows).map(|last| self.lasts.remove(&last));
        change(&mut rows);
        if let Some(last) = last(&rows) {
            self.lasts.insert(last);
            self.groups.insert(group.into(), rows);
        }
    }

    /// In the order of the inputs.
    pub fn take_rows(&mut self) -> Vec<Row> {
        let mut rows: Vec<(Draw, Row)> = self.groups.drain().flat_map(|(_, rows)| rows).collect();
        rows.sort_unstable_by_key(|&((_, place), _)| place);
        rows.into_iter().map(|(_, row)| row).collect()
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
                if sample.may_take(&[group as u8], draw) || draw.1 % 2 == 0 {
                    sample.offer(
                        &[group as u8],
                        draw,
                        Row { text: vec![draw.1 as u8], format: Format::Line, guarded: 0 },
                    );
                }
            }
            let rank = |&(group, draw): &(usize, Draw)| {
                (rows.iter().filter(|other| other.0 == group && other.1 < draw).count(), draw)
            };
            let mut sorted: Vec<_> = rows.iter().map(rank).collect();
            sorted.sort_unstable();
            let mut expected: Vec<u8> =
                sorted[..size].iter().map(|(_, draw)| draw.1 as u8).collect();
            expected.sort_unstable();
            assert!(sample.take_rows().iter().map(|row| row.text[0]).eq(expected), "{seed}");
        }
    }
}
