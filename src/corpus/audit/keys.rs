//! The hashes by which puzzles and their solutions are compared.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::corpus::canon::Forms;
use crate::corpus::classes::{Classes, Unsettled};
use crate::grid::{CELLS, Shape, Sudoku};

/// There are only 288 solved 4x4 grids, so that two sets share some means nothing.
const SMALLEST_SIZE_WITH_MANY_GRIDS: usize = 5;

/// The solved 6x6 grids make only 49 classes, and the 8x8 grids over a million.
const SMALLEST_SIZE_WITH_MANY_CLASSES: usize = 8;

/// A grid's class, and which member of that it is.
#[derive(Clone, Copy)]
pub(crate) struct Hashes {
    pub class: u128,
    /// It only has to tell the members of one class apart.
    pub exact: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub puzzle: Hashes,
    /// `None` unless there is one solution, of a size at which it means something to share it. Its class
    /// is the grid alone, unless the size has many classes and there is another set to compare with.
    pub solution: Option<Hashes>,
    /// Whether a class could not be settled, so that the grid was taken for the first of its class.
    pub is_unsettled: bool,
}

impl Key {
    /// What tells its puzzle from all others: half of its class's hash, and its own.
    pub fn member(self) -> u128 {
        self.puzzle.class << 64 | u128::from(self.puzzle.exact)
    }
}

/// Makes keys. Those of a keyer and of its clones can be compared.
#[derive(Default)]
pub(crate) struct Keyer {
    classes: Arc<Classes>,
    forms: Forms,
    /// Whether solutions are compared up to isomorphism. That takes longer than all else.
    pub has_solution_classes: bool,
}

impl Clone for Keyer {
    fn clone(&self) -> Self {
        Self { classes: self.classes.clone(), forms: Forms::default(), ..*self }
    }
}

impl Keyer {
    /// `puzzle` is the values of the cells, or of the pencilmarks' places.
    pub fn key(&mut self, shape: &Shape, puzzle: &[u8], solution: Option<&[u8]>) -> Key {
        let has_classes =
            self.has_solution_classes && shape.size() >= SMALLEST_SIZE_WITH_MANY_CLASSES;
        let mut is_unsettled = false;
        let mut hashes = |values: &[u8], is_up_to_isomorphism: bool| {
            let class = is_up_to_isomorphism.then(|| self.class(shape, values));
            is_unsettled |= matches!(class, Some(Err(Unsettled)));
            let class = class.and_then(Result::ok).unwrap_or_else(|| xxh3_128(values));
            Hashes { class, exact: xxh3_64(values) }
        };
        let puzzle = hashes(puzzle, true);
        let solution = solution.filter(|_| shape.size() >= SMALLEST_SIZE_WITH_MANY_GRIDS);
        let solution = solution.map(|values| hashes(values, has_classes));
        Key { puzzle, solution, is_unsettled }
    }

    fn class(&mut self, shape: &Shape, values: &[u8]) -> Result<u128, Unsettled> {
        match <[u8; CELLS]>::try_from(values) {
            Ok(digits) if shape.is_classic() => Ok(xxh3_128(&self.forms.key_of(&Sudoku(digits)))),
            _ => self
                .forms
                .of_values(shape, values)
                .map_or_else(|| self.classes.of(shape, values), |form| Ok(xxh3_128(&form))),
        }
    }
}

/// How many solutions of `shape` the keys can tell apart, if that is known.
pub(super) fn different_solutions(shape: &Shape) -> Option<f64> {
    let (rows, columns) = shape.plain_boxes()?;
    match (rows.min(columns), rows.max(columns)) {
        // Grids.
        (2, 3) => Some(28_200_960.0),
        // Classes, as counted by Ed Russell and Frazer Jarvis.
        (2, 4) => Some(1_673_187.0),
        (3, 3) => Some(5_472_730_538.0),
        // There are over 10^15 classes of 10x10, and far more of any larger size.
        (2.., 4..) => Some(f64::INFINITY),
        _ => None,
    }
}
