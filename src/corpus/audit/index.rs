//! Where each puzzle, and each class of isomorphs, was first seen.
//!
//! It holds hashes and not puzzles, about 50 bytes for each. Among a billion classes, the chance that
//! any two share their 128 bits is about 1 in 10^21.

use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::Arc;

use super::keys::Key;
use crate::corpus::ByHash;

/// The number of a file in the upper 20 bits, and a line in the rest.
type Place = u64;
const LINE_BITS: u32 = 44;

#[derive(Default)]
pub(super) struct Index {
    files: Vec<Arc<str>>,
    /// The first puzzle of each class.
    firsts: ByHash<u128, (u64, Place)>,
    /// The other puzzles, by [`Key::member`].
    later: ByHash<u128, Place>,
    /// The first solution of each class, if those are noted.
    solutions: ByHash<u128, (u64, Place)>,
}

/// The first record that has the same puzzle, or else an isomorph.
pub(super) struct Earlier<'a> {
    pub is_exact: bool,
    file: &'a str,
    line: u64,
}

impl fmt::Display for Earlier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relation = if self.is_exact { "the same puzzle as" } else { "an isomorph of" };
        write!(f, "{relation} {}:{}", self.file, self.line)
    }
}

impl Index {
    /// Notes a puzzle, and returns what [`Index::find`] would have before.
    pub fn insert(&mut self, key: Key, file: &Arc<str>, line: u64) -> Option<Earlier<'_>> {
        let place = self.place(file, line);
        let (first, first_place) = match self.firsts.entry(key.puzzle.class) {
            Entry::Vacant(entry) => {
                entry.insert((key.puzzle.exact, place));
                return None;
            }
            Entry::Occupied(entry) => *entry.get(),
        };
        let own = if first == key.puzzle.exact {
            first_place
        } else {
            *self.later.entry(key.member()).or_insert(place)
        };
        Some(self.earlier(own != place, if own == place { first_place } else { own }))
    }

    pub fn find(&self, key: Key) -> Option<Earlier<'_>> {
        let &(first, first_place) = self.firsts.get(key.puzzle.class)?;
        let own = self.later.get(key.member());
        Some(self.earlier(first == key.puzzle.exact || own.is_some(), *own.unwrap_or(&first_place)))
    }

    pub fn insert_solution(&mut self, key: Key, file: &Arc<str>, line: u64) {
        let place = self.place(file, line);
        if let Some(solution) = key.solution {
            self.solutions.entry(solution.class).or_insert((solution.exact, place));
        }
    }

    /// Words for the first record with the same solution, or an isomorph of it.
    pub fn find_solution(&self, key: Key) -> Option<String> {
        let solution = key.solution?;
        let &(first, place) = self.solutions.get(solution.class)?;
        let Earlier { file, line, .. } = self.earlier(false, place);
        Some(match first == solution.exact {
            true => format!("the same solution as {file}:{line}"),
            false => format!("a solution that is an isomorph of that of {file}:{line}"),
        })
    }

    /// The number of classes of solutions that have been noted.
    pub fn solution_classes(&self) -> usize {
        self.solutions.len()
    }

    /// The number of different puzzles.
    pub fn len(&self) -> u64 {
        (self.firsts.len() + self.later.len()) as u64
    }

    fn place(&mut self, file: &Arc<str>, line: u64) -> Place {
        if self.files.last().is_none_or(|last| !Arc::ptr_eq(last, file)) {
            self.files.push(file.clone());
        }
        (self.files.len() as u64 - 1) << LINE_BITS | line
    }

    fn earlier(&self, is_exact: bool, place: Place) -> Earlier<'_> {
        Earlier {
            is_exact,
            file: &self.files[(place >> LINE_BITS) as usize],
            line: place % (1 << LINE_BITS),
        }
    }
}
