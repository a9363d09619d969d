//! The puzzles of a climb: the best so far, and those whose neighbours are still to be looked at.
//!
//! One best puzzle would soon fill a single queue with its close relatives. So there are several
//! *families*, each with its own queue and the same share of every round. A puzzle is in the family of
//! the one beside which it was first found.

use std::collections::{BTreeSet, HashSet};

use crate::grid::Sudoku;

const FAMILIES: usize = 8;
const PARENTS_PER_FAMILY: usize = 8;

/// A puzzle that is further back in its queue would hardly ever get its turn.
const LONGEST_QUEUE: usize = 10_000;

/// Above this, the classes that no queue has wanted are forgotten. One that turns up again is only
/// scored again.
const MOST_REMEMBERED: usize = 3_000_000;

/// A scored puzzle. The better one is greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub merit: u64,
    /// A hash of its minlex form and the climb's seed. So the seed breaks ties.
    pub class: u64,
    pub score: u64,
    pub puzzle: Sudoku,
    /// Whether the hunter has it already. It may still lead to new ones.
    pub is_known: bool,
}

pub(super) struct Pool {
    pub best: Bounded,
    queues: [Bounded; FAMILIES],
    /// The classes that have been parents.
    expanded: Vec<u64>,
    seen: HashSet<u64>,
    forget_above: usize,
    /// How many have been added.
    pub scored: u64,
}

impl Pool {
    pub fn new(keep: usize) -> Self {
        Self {
            best: Bounded::new(keep),
            queues: std::array::from_fn(|_| Bounded::new(LONGEST_QUEUE)),
            expanded: Vec::new(),
            seen: HashSet::new(),
            forget_above: MOST_REMEMBERED,
            scored: 0,
        }
    }

    pub fn knows(&self, class: u64) -> bool {
        self.seen.contains(&class)
    }

    /// Adds a puzzle to start from. The families get them in turn.
    pub fn add_start(&mut self, entry: Entry) {
        self.add(self.scored as usize % FAMILIES, entry);
    }

    /// It does nothing if the class is known.
    pub fn add(&mut self, family: usize, entry: Entry) {
        if self.seen.insert(entry.class) {
            self.scored += 1;
            if !entry.is_known {
                self.best.offer(entry);
            }
            self.queues[family].offer(entry);
        }
    }

    /// The puzzles whose neighbours the next round looks at, each with its family. A family whose queue
    /// is empty takes from the longest.
    pub fn take_parents(&mut self) -> Vec<(usize, Entry)> {
        let mut parents = Vec::new();
        for family in (0..FAMILIES).cycle().take(FAMILIES * PARENTS_PER_FAMILY) {
            let own = self.queues[family].entries.pop_last();
            let parent = own.or_else(|| {
                self.queues.iter_mut().max_by_key(|it| it.entries.len())?.entries.pop_last()
            });
            parents.extend(parent.map(|parent| (family, parent)));
        }
        self.expanded.extend(parents.iter().map(|(_, parent)| parent.class));
        parents
    }

    pub fn bound_memory(&mut self) {
        if self.seen.len() > self.forget_above {
            let held = self.queues.iter().chain([&self.best]).flat_map(|it| &it.entries);
            self.seen.clear();
            self.seen.extend(held.map(|entry| entry.class).chain(self.expanded.iter().copied()));
            self.forget_above = MOST_REMEMBERED.max(2 * self.seen.len());
        }
    }
}

/// The best entries, up to a number of them.
pub(super) struct Bounded {
    pub entries: BTreeSet<Entry>,
    most: usize,
}

impl Bounded {
    fn new(most: usize) -> Self {
        Self { entries: BTreeSet::new(), most }
    }

    fn offer(&mut self, entry: Entry) {
        if self.entries.len() < self.most {
            self.entries.insert(entry);
        } else if self.entries.first().is_some_and(|worst| *worst < entry) {
            self.entries.pop_first();
            self.entries.insert(entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(number: u64) -> Entry {
        Entry {
            merit: number,
            class: number,
            score: number,
            puzzle: Sudoku::EMPTY,
            is_known: false,
        }
    }

    #[test]
    fn a_poor_family_gets_its_share_of_a_round() {
        let mut pool = Pool::new(1);
        (0..100).for_each(|number| pool.add(0, entry(number)));
        (100..1000).for_each(|number| pool.add(1, entry(number)));
        let parents = pool.take_parents();
        let poor = parents.iter().filter(|(_, parent)| parent.score < 100);
        assert_eq!((poor.count(), parents.len()), (PARENTS_PER_FAMILY, 64));
    }

    #[test]
    fn only_classes_that_were_dropped_are_forgotten() {
        let (mut pool, last) = (Pool::new(5), 2 * LONGEST_QUEUE as u64);
        pool.add(0, entry(0));
        pool.take_parents();
        (1..=last).for_each(|number| pool.add(0, entry(number)));
        pool.forget_above = 0;
        pool.bound_memory();
        assert_eq!(
            [0, 1, last / 2, last / 2 + 1, last].map(|it| pool.knows(it)),
            [true, false, false, true, true]
        );
    }
}
