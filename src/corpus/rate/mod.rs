//! Grading a puzzle by the hardest human technique that it needs.
//!
//! At each step the easiest technique that finds anything is used, and all that it finds is applied
//! at once. No step depends on the order of cells or digits, so isomorphs get the same grade.

mod chains;
mod marks;
mod patterns;
#[cfg(test)]
mod tests;

use self::marks::Marks;
use self::marks::{Candidates, Cells};
pub use self::marks::{each, each_candidate};
use crate::grid::Sudoku;
use crate::solver::{Solver, Status};

/// How hard a puzzle is for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rating {
    tenths: u8,
    technique: &'static str,
    level: u8,
}

/// A puzzle has no [`Rating`], because it has no solution or more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("only a puzzle with exactly one solution has a rating, and the status of this one is {0}")]
pub struct RateError(Status);

impl RateError {
    /// The puzzle's status.
    pub fn status(&self) -> Status {
        self.0
    }
}

impl Rating {
    /// Grades `puzzle` by the hardest human technique that it needs.
    ///
    /// ```
    /// let puzzle = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    /// let rating = ninefold::Rating::of(&puzzle.parse()?)?;
    /// assert_eq!((rating.score(), rating.technique(), rating.level()), (1.2, "hidden-single", 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Unless it has exactly one solution.
    pub fn of(puzzle: &Sudoku) -> Result<Self, RateError> {
        rate(puzzle).map_err(RateError)
    }

    /// From 1.0 to 10.0, on a scale near that of Sudoku Explainer.
    pub fn score(&self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    /// The hardest technique needed, such as `x-wing`.
    pub fn technique(&self) -> &'static str {
        self.technique
    }

    /// 1 if singles solve the puzzle, 3 if it takes chains or search, and otherwise 2.
    pub fn level(&self) -> u8 {
        self.level
    }
}

/// The same as [`Rating::of`], with a bare status for an error.
///
/// # Errors
/// The puzzle's status, unless it has exactly one solution.
pub fn rate(puzzle: &Sudoku) -> Result<Rating, Status> {
    match Solver::default().solve(puzzle).status() {
        Status::Unique => Ok(reason(puzzle, |_, _| {})),
        status => Err(status),
    }
}

/// One use of a technique.
#[derive(Clone, Copy, Default)]
pub struct Deduction {
    /// The cells of the pattern.
    pub cells: Cells,
    /// Its digits.
    pub digits: u16,
    /// The row (0 to 8), column or box that holds it, if one does.
    pub unit: Option<usize>,
    /// The strong links of a chain, or the rounds of singles after an assumption.
    pub length: usize,
    /// The candidates that it rules out. If there are none, it places its digit in its cell.
    pub removed: Candidates,
}

impl Deduction {
    /// The cell and the digit from 0, if it places one.
    pub fn placement(&self) -> Option<(usize, usize)> {
        (self.removed == [0; 9])
            .then(|| (self.cells.trailing_zeros() as usize, self.digits.trailing_zeros() as usize))
    }
}

struct Technique {
    name: &'static str,
    level: u8,
    /// The score in tenths, by the length of the deduction. The last holds for all longer ones.
    tenths: &'static [u8],
    find: fn(&Marks, &mut Vec<Deduction>),
}

const fn technique(
    name: &'static str,
    level: u8,
    tenths: &'static [u8],
    find: fn(&Marks, &mut Vec<Deduction>),
) -> Technique {
    Technique { name, level, tenths, find }
}

/// From the easiest.
const LADDER: [Technique; 19] = [
    technique("hidden-single", 1, &[12], |marks, found| {
        patterns::hidden_singles(marks, 18..27, found)
    }),
    technique("hidden-single", 1, &[15], |marks, found| {
        patterns::hidden_singles(marks, 0..18, found)
    }),
    technique("naked-single", 1, &[23], patterns::naked_singles),
    technique("locked-candidates", 2, &[26], |marks, found| {
        patterns::locked_candidates(marks, 18..27, found)
    }),
    technique("locked-candidates", 2, &[28], |marks, found| {
        patterns::locked_candidates(marks, 0..18, found)
    }),
    technique("naked-pair", 2, &[30], patterns::naked_subsets::<2>),
    technique("hidden-pair", 2, &[32], patterns::hidden_subsets::<2>),
    technique("naked-triple", 2, &[34], patterns::naked_subsets::<3>),
    technique("hidden-triple", 2, &[35], patterns::hidden_subsets::<3>),
    technique("naked-quad", 2, &[36], patterns::naked_subsets::<4>),
    technique("hidden-quad", 2, &[37], patterns::hidden_subsets::<4>),
    technique("x-wing", 2, &[38], patterns::fish::<2>),
    technique("swordfish", 2, &[40], patterns::fish::<3>),
    technique("jellyfish", 2, &[41], patterns::fish::<4>),
    technique("xy-wing", 2, &[42], patterns::wings::<2>),
    technique("xyz-wing", 2, &[44], patterns::wings::<3>),
    technique("x-chain", 3, &[66, 66, 66, 67, 68, 69], chains::chains::<true>),
    technique("chain", 3, &[71, 71, 71, 71, 72, 73, 74, 75, 76, 77, 78], chains::chains::<false>),
    technique(
        "forcing-chain",
        3,
        &[82, 82, 82, 83, 83, 84, 85, 86, 87, 88, 89, 90],
        chains::forcing_chains,
    ),
];

const FULL: Rating = Rating { tenths: 10, technique: "none", level: 1 };
const SEARCH: Rating = Rating { tenths: 100, technique: "search", level: 3 };

/// Solves as far as the techniques go, and shows each deduction to `see` with its technique's name.
/// `puzzle` must have a solution.
pub fn reason(puzzle: &Sudoku, see: impl FnMut(&'static str, &Deduction)) -> Rating {
    climb(puzzle, 3, see)
}

/// The level of a puzzle that has one solution. It is quicker than the whole rating.
pub(super) fn level(puzzle: &Sudoku) -> u8 {
    climb(puzzle, 2, |_, _| {}).level
}

fn climb(puzzle: &Sudoku, top_level: u8, mut see: impl FnMut(&'static str, &Deduction)) -> Rating {
    let (mut marks, mut hardest, mut found) = (Marks::new(puzzle), FULL, Vec::new());
    while marks.blanks() != 0 {
        found.clear();
        let mut allowed = LADDER.iter().filter(|technique| technique.level <= top_level);
        let Some(&Technique { name, level, tenths, .. }) = allowed.find(|technique| {
            (technique.find)(&marks, &mut found);
            !found.is_empty()
        }) else {
            return SEARCH;
        };
        for deduction in &found {
            see(name, deduction);
            marks.apply(deduction);
        }
        let tenths = tenths[found[0].length.min(tenths.len() - 1)];
        if tenths > hardest.tenths {
            hardest = Rating { tenths, technique: name, level };
        }
    }
    hardest
}
