//! Grading a prediction against its puzzle.
//!
//! A correct prediction proves itself, and a sound label tells what a wrong one should have been. So
//! only the puzzles that have neither are solved.

mod score;

use std::borrow::Cow;
use std::fmt;

pub use self::score::{Score, wilson_interval};
use crate::format::Replies;
use crate::grid::{Grid, Sudoku};
use crate::solver::{Puzzle, Solver, Status};

/// What a prediction is worth. It prints as in the CSV of `grade`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GradeResult {
    /// It is full, obeys the rules and keeps the clues. The puzzle may have other solutions too.
    Correct,
    /// It is any other grid of the puzzle's size.
    Wrong,
    /// It has no such grid, and no cell counts as right.
    Unreadable,
    /// The puzzle cannot be read, or has no solution.
    Invalid,
}

impl GradeResult {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::Wrong => "wrong",
            Self::Unreadable => "unreadable",
            Self::Invalid => "invalid",
        }
    }
}

impl fmt::Display for GradeResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How one prediction does on its puzzle. An invalid puzzle has no counts.
///
/// ```
/// use ninefold::{Grade, GradeResult, Grid};
///
/// let puzzle: Grid = "..4..32.3..41...".parse()?;
/// let grade = Grade::of_reply(&puzzle, "My answer is:\n2 1 4 3\n4 3 2 1\n3 2 1 4\n1 4 2 3");
/// assert_eq!((grade.result, grade.blanks, grade.blanks_right), (GradeResult::Wrong, Some(10), Some(8)));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// The verdict.
    pub result: GradeResult,
    /// The puzzle's blank cells.
    pub blanks: Option<usize>,
    /// Those that the prediction has right. A wrong prediction for a puzzle with several solutions has
    /// no such count, unless a label says which is meant.
    pub blanks_right: Option<usize>,
    /// The same among all cells.
    pub cells_right: Option<usize>,
    /// The clues that the prediction does not keep.
    pub clues_changed: Option<usize>,
}

impl Grade {
    pub(crate) const INVALID: Self = Self {
        result: GradeResult::Invalid,
        blanks: None,
        blanks_right: None,
        cells_right: None,
        clues_changed: None,
    };

    /// Grades `reply`, which is a grid in any form or a text with grids. The last whole one counts.
    pub fn of_reply(puzzle: &Grid, reply: &str) -> Self {
        let replies = Replies::new(puzzle.shape(), puzzle.symbols());
        let read = &mut |_, values: &mut Vec<u8>| replies.read(reply.as_bytes(), values);
        Grader::default().of_grids(std::slice::from_ref(puzzle), read, &mut |_, _| false)[0]
    }

    /// Grades each puzzle's prediction, on this thread.
    pub fn of_pairs(pairs: impl IntoIterator<Item = (Sudoku, Sudoku)>) -> Vec<Self> {
        let (puzzles, predictions): (Vec<Sudoku>, Vec<Sudoku>) = pairs.into_iter().unzip();
        let read = &mut |index: usize, values: &mut Vec<u8>| {
            values.clear();
            values.extend(predictions[index].0);
            true
        };
        Grader::default().of_sudokus(&puzzles, read, &mut |_, _| false)
    }

    /// In the order of the fields.
    pub(crate) fn counts(&self) -> [Option<usize>; 4] {
        [self.blanks, self.blanks_right, self.cells_right, self.clues_changed]
    }

    fn correct(puzzle: &impl Graded, cells: usize) -> Self {
        let blanks = Some(cells - puzzle.clues());
        let (result, clues_changed) = (GradeResult::Correct, Some(0));
        Self { result, blanks, blanks_right: blanks, cells_right: Some(cells), clues_changed }
    }

    /// For a puzzle that has a solution. An unreadable `prediction` is empty.
    fn missed(puzzle: &impl Graded, prediction: &[u8], truth: Option<&[u8]>) -> Self {
        let (clues, is_unreadable) = (puzzle.values(), prediction.is_empty());
        let truth = truth.or(is_unreadable.then_some(prediction));
        let count = |truth: &[u8], counts: fn(u8, u8, u8) -> bool| {
            let cells = clues.iter().zip(prediction).zip(truth);
            cells
                .map(|((&clue, &own), &right)| u16::from(counts(clue, own, right)))
                .sum::<u16>()
                .into()
        };
        Self {
            result: if is_unreadable { GradeResult::Unreadable } else { GradeResult::Wrong },
            blanks: Some(clues.len() - puzzle.clues()),
            blanks_right: truth
                .map(|it| count(it, |clue, own, right| (clue == 0) & (own == right))),
            cells_right: truth.map(|it| count(it, |_, own, right| own == right)),
            clues_changed: Some(count(prediction, |clue, own, _| (clue != 0) & (own != clue))),
        }
    }
}

/// The two types of puzzle, as grading needs them.
trait Graded: Puzzle<Solver = Solver> + Clone {
    /// One for each cell, with 0 for a blank.
    fn values(&self) -> Cow<'_, [u8]>;

    fn is_solved_by(&self, values: &[u8]) -> bool;
}

impl Graded for Sudoku {
    fn values(&self) -> Cow<'_, [u8]> {
        self.0[..].into()
    }

    fn is_solved_by(&self, values: &[u8]) -> bool {
        values.try_into().is_ok_and(|digits| Sudoku(digits).solves(self))
    }
}

impl Graded for Grid {
    fn values(&self) -> Cow<'_, [u8]> {
        (0..self.shape().cells()).map(|cell| self.value(cell)).collect()
    }

    fn is_solved_by(&self, values: &[u8]) -> bool {
        self.with_values(values).solves(self)
    }
}

/// Replaces the values by those of the grid for the puzzle with an index, and tells whether there is
/// one. It has a value for each cell, and none above the size.
type ReadGrid<'a> = &'a mut dyn FnMut(usize, &mut Vec<u8>) -> bool;

/// Grades batches. Its solver proves uniqueness, and takes any grid.
#[derive(Default)]
pub struct Grader(pub Solver);

impl Grader {
    /// `label` is only asked about the puzzles whose prediction is not correct.
    pub fn of_sudokus(
        &mut self,
        puzzles: &[Sudoku],
        prediction: ReadGrid<'_>,
        label: ReadGrid<'_>,
    ) -> Vec<Grade> {
        self.grade(puzzles, prediction, label)
    }

    /// The same for any grids.
    pub fn of_grids(
        &mut self,
        puzzles: &[Grid],
        prediction: ReadGrid<'_>,
        label: ReadGrid<'_>,
    ) -> Vec<Grade> {
        self.grade(puzzles, prediction, label)
    }

    fn grade<P: Graded>(
        &mut self,
        puzzles: &[P],
        prediction: ReadGrid<'_>,
        label: ReadGrid<'_>,
    ) -> Vec<Grade> {
        let (mut grades, mut own, mut given) =
            (Vec::with_capacity(puzzles.len()), Vec::new(), Vec::new());
        // The puzzles to be solved, and for each its index and where its prediction is kept.
        let (mut unproven, mut places, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (index, puzzle) in puzzles.iter().enumerate() {
            if !prediction(index, &mut own) {
                own.clear();
            }
            grades.push(if !own.is_empty() && puzzle.is_solved_by(&own) {
                Grade::correct(puzzle, own.len())
            } else if label(index, &mut given) && puzzle.is_solved_by(&given) {
                Grade::missed(puzzle, &own, Some(&given))
            } else {
                unproven.push(puzzle.clone());
                places.push((index, kept.len()..kept.len() + own.len()));
                kept.extend_from_slice(&own);
                Grade::INVALID
            });
        }
        let (goal, mut outcomes) = (self.0.goal.clone(), Vec::new());
        P::solve(&unproven, &mut self.0, &goal, None, &mut outcomes);
        for ((index, span), outcome) in places.into_iter().zip(&outcomes) {
            let truth = match outcome.status() {
                Status::Unique => outcome.solution().map(AsRef::as_ref),
                Status::Multiple => {
                    (label(index, &mut given) && !given.contains(&0)).then_some(&given[..])
                }
                _ => continue,
            };
            grades[index] = Grade::missed(&puzzles[index], &kept[span], truth);
        }
        grades
    }
}
