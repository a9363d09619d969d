//! The clauses that a search has learnt. At least one literal of each is true in every solution.
//!
//! A clause *watches* its first two literals, and is only looked at when one of those becomes false.

use super::cover::Cover;
use super::literal::Literal;
use super::trail::{Failure, Reason, Trail};

#[derive(Clone, Copy)]
struct Watch {
    /// Where the clause starts.
    start: u32,
    /// One of its literals. While that is true, the clause need not be read.
    blocker: Literal,
}

#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    /// The number of levels among its literals when it was learnt. Clauses with few are the most useful.
    levels: u32,
}

#[derive(Default)]
pub(super) struct Clauses {
    /// Each clause is its length, and then its literals.
    store: Vec<Literal>,
    /// From the oldest.
    entries: Vec<Entry>,
    /// The clauses that watch each literal.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn start(&mut self, cover: &Cover) {
        self.take_all();
        let literals = self.watches.len().max(2 * cover.candidates.len());
        self.watches.resize_with(literals, Vec::new);
    }

    /// Leaves no clause, and returns those that it had.
    fn take_all(&mut self) -> (Vec<Literal>, Vec<Entry>) {
        for entry in &self.entries {
            for literal in &self.store[entry.start as usize + 1..][..2] {
                self.watches[literal.index()].clear();
            }
        }
        (std::mem::take(&mut self.store), std::mem::take(&mut self.entries))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn literals(&self, start: u32) -> &[Literal] {
        clause_at(&self.store, start)
    }

    /// Adds a clause of two literals or more, and returns where it starts.
    pub fn add(&mut self, literals: &[Literal], levels: u32) -> u32 {
        let start = self.store.len() as u32;
        self.store.push(Literal(literals.len() as u32));
        self.store.extend_from_slice(literals);
        self.entries.push(Entry { start, levels });
        self.watches[literals[0].index()].push(Watch { start, blocker: literals[1] });
        self.watches[literals[1].index()].push(Watch { start, blocker: literals[0] });
        start
    }

    /// Drops the less useful half. The others move, so no reason may refer to any.
    pub fn thin_out(&mut self) {
        let (store, mut entries) = self.take_all();
        entries.sort_by_key(|entry| (entry.levels, std::cmp::Reverse(entry.start)));
        entries.truncate(entries.len() / 2);
        entries.sort_unstable_by_key(|entry| entry.start);
        for Entry { start, levels } in entries {
            self.add(clause_at(&store, start), levels);
        }
    }

    /// Draws the conclusions from the literals of `trail` that are new to it, until it has drawn one.
    pub fn propagate(&mut self, cover: &Cover, trail: &mut Trail) -> Result<(), Failure> {
        let known = trail.literals.len();
        while trail.shown_to_clauses < known && trail.literals.len() == known {
            let falsified = !trail.literals[trail.shown_to_clauses];
            trail.shown_to_clauses += 1;
            if !self.watches[falsified.index()].is_empty() {
                let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
                let result = self.visit(&mut watches, falsified, cover, trail);
                self.watches[falsified.index()] = watches;
                result?;
            }
        }
        Ok(())
    }

    /// Each of the clauses that watch `falsified` finds another literal to watch, or concludes its last one.
    #[inline(always)]
    fn visit(
        &mut self,
        watches: &mut Vec<Watch>,
        falsified: Literal,
        cover: &Cover,
        trail: &mut Trail,
    ) -> Result<(), Failure> {
        let mut kept = 0;
        for next in 0..watches.len() {
            let Watch { start, blocker } = watches[next];
            watches[kept] = Watch { start, blocker };
            kept += 1;
            if trail.is_true[blocker.index()] {
                continue;
            }
            let length = self.store[start as usize].index();
            let [first, second, rest @ ..] = &mut self.store[start as usize + 1..][..length] else {
                continue;
            };
            let other = Literal(first.0 ^ second.0 ^ falsified.0);
            watches[kept - 1].blocker = other;
            if trail.is_true[other.index()] {
                continue;
            }
            if let Some(open) = rest.iter_mut().find(|literal| !trail.is_false(**literal)) {
                *first = other;
                *second = std::mem::replace(open, falsified);
                self.watches[second.index()].push(Watch { start, blocker: other });
                kept -= 1;
            } else if trail.is_false(other) {
                watches.drain(kept..=next);
                return Err(Failure::Clause(start));
            } else {
                trail.assign(cover, other, Reason::Clause(start));
            }
        }
        watches.truncate(kept);
        Ok(())
    }
}

#[inline(always)]
fn clause_at(store: &[Literal], start: u32) -> &[Literal] {
    &store[start as usize + 1..][..store[start as usize].index()]
}
