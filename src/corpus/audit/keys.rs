//! The hashes by which puzzles and their solutions are compared.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use super::Apart;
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
    /// is the grid alone, unless there is another set with whose classes it is compared.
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
    /// Without a level, solutions are compared as far as the size of the grid makes that meaningful.
    level: Option<Apart>,
    /// Only other sets need the classes of solutions, which take longer than all else.
    pub has_other_sets: bool,
}

impl Clone for Keyer {
    fn clone(&self) -> Self {
        Self { classes: self.classes.clone(), forms: Forms::default(), ..*self }
    }
}

impl Keyer {
    pub fn for_level(level: Apart) -> Self {
        Self { level: Some(level), ..Self::default() }
    }

    /// Whether a solution that another set has too is a finding.
    pub fn compares_solutions(&self) -> bool {
        self.level.is_none_or(|level| level == Apart::Solutions)
    }

    /// Whether the solutions of `shape` are compared up to isomorphism.
    fn has_solution_classes(&self, shape: &Shape) -> bool {
        let by_size = shape.size() >= SMALLEST_SIZE_WITH_MANY_CLASSES;
        self.level.map_or(by_size, |level| level == Apart::Solutions)
    }

    /// `puzzle` is the values of the cells, or of the pencilmarks' places.
    pub fn key(&mut self, shape: &Shape, puzzle: &[u8], solution: Option<&[u8]>) -> Key {
        let has_classes = self.has_other_sets && self.has_solution_classes(shape);
        let mut is_unsettled = false;
        let mut hashes = |values: &[u8], is_up_to_isomorphism: bool| {
            let class = is_up_to_isomorphism.then(|| self.class(shape, values));
            is_unsettled |= matches!(class, Some(Err(Unsettled)));
            let class = class.and_then(Result::ok).unwrap_or_else(|| xxh3_128(values));
            Hashes { class, exact: xxh3_64(values) }
        };
        let puzzle = hashes(puzzle, true);
        let solution =
            solution.filter(|_| has_classes || shape.size() >= SMALLEST_SIZE_WITH_MANY_GRIDS);
        let solution = solution.map(|values| hashes(values, has_classes));
        Key { puzzle, solution, is_unsettled }
    }

    /// A hash that a grid shares with its isomorphs. At the level of copies, it shares it only with its copies.
    pub fn class(&mut self, shape: &Shape, values: &[u8]) -> Result<u128, Unsettled> {
        if self.level == Some(Apart::Copies) {
            // The records of one table may have different regions.
            let regions = shape.definition().regions.as_deref().filter(|_| !shape.is_classic());
            return Ok(xxh3_128_with_seed(values, regions.map_or(0, xxh3_64)));
        }
        match <[u8; CELLS]>::try_from(values) {
            Ok(digits) if shape.is_classic() => Ok(xxh3_128(&self.forms.key_of(&Sudoku(digits)))),
            _ => self
                .forms
                .of_values(shape, values)
                .map_or_else(|| self.classes.of(shape, values), |form| Ok(xxh3_128(&form))),
        }
    }

    /// How many solutions of `shape` the keys can tell apart, if that is known and they are compared.
    pub(super) fn different_solutions(&self, shape: &Shape) -> Option<f64> {
        let (rows, columns) = shape.plain_boxes().filter(|_| self.compares_solutions())?;
        match (rows.min(columns), rows.max(columns)) {
            (2, 3) if !self.has_solution_classes(shape) => Some(28_200_960.0),
            // Classes, as counted by Ed Russell and Frazer Jarvis.
            (2, 4) => Some(1_673_187.0),
            (3, 3) => Some(5_472_730_538.0),
            // There are over 10^15 classes of 10x10, and far more of any larger size.
            (2.., 4..) => Some(f64::INFINITY),
            _ => None,
        }
    }
}
