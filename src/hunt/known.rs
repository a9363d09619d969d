//! The classes that a hunt leaves out of its results.

use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::xxh3_128;

use crate::batch::locked;
use crate::corpus::{ByHash, Minlex};
use crate::grid::Sudoku;

/// A set of puzzles with all their isomorphs. All its clones are the same set.
///
/// It holds hashes of 128 bits. Among a billion, the chance that any two are equal is about 1 in 10^21.
#[derive(Clone, Debug, Default)]
pub struct Known(Arc<Mutex<ByHash<u128, ()>>>);

impl Known {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the classes of `puzzles`.
    pub fn add(&self, puzzles: &[Sudoku]) {
        let mut minlex = Minlex::default();
        let hashes: Vec<u128> =
            puzzles.iter().map(|puzzle| xxh3_128(&minlex.of(puzzle).0)).collect();
        let mut known = locked(&self.0);
        hashes.into_iter().for_each(|hash| _ = known.insert(hash));
    }

    /// Adds the class with this minlex `form`, and returns whether it is new.
    pub(crate) fn insert(&self, form: &Sudoku) -> bool {
        locked(&self.0).insert(xxh3_128(&form.0))
    }

    /// Whether it has the class with this minlex `form`.
    pub(crate) fn contains(&self, form: &Sudoku) -> bool {
        locked(&self.0).get(xxh3_128(&form.0)).is_some()
    }
}
