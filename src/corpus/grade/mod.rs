//! Grading a prediction against its puzzle.
//!
//! A correct prediction proves itself, and a sound label tells what a wrong one should have been. So
//! only the puzzles that have neither are solved.

mod nearest;
mod passes;
mod score;

use std::borrow::Cow;
use std::fmt;

use self::nearest::nearest_solution;
pub use self::passes::Passes;
pub use self::score::Score;
use crate::format::Notation;
use crate::grid::{Grid, Puzzles, Sudoku};
use crate::solver::{Outcomes, Solver, Status};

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
    /// The blank cells that the prediction has right, or 0 if it changes a clue: it then answers another
    /// puzzle. Among several solutions, the label counts, or else the nearest that is found.
    pub blanks_right: Option<usize>,
    /// All cells that the prediction has right.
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

    /// Grades `reply`, which is a grid in any form or a text. Only [its answer](Grade::answer_in) counts.
    pub fn of_reply(puzzle: &Grid, reply: &str) -> Self {
        let answer = Self::answer_in(puzzle, reply);
        let read = &mut |_, values: &mut Vec<u8>| {
            *values = answer.iter().flat_map(Grid::to_values).collect();
            answer.is_some()
        };
        Grader::default().grade(&vec![puzzle.clone()].into(), &[0], read, &mut |_, _| false)[0]
    }

    /// The grid that `reply` gives as its final answer to `puzzle`.
    ///
    /// Reasoning never counts. If the reply marks its answer, with `<answer>` or `\boxed`, nothing else
    /// is read. Otherwise it is the last whole grid that does not just repeat the puzzle or check an
    /// earlier grid. The reply may be a chat message, or a conversation, in JSON.
    ///
    /// ```
    /// use ninefold::{Grade, Grid};
    ///
    /// let puzzle: Grid = "..4..32.3..41...".parse()?;
    /// assert_eq!(Grade::answer_in(&puzzle, "<think>2143432132141432</think> I give up."), None);
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn answer_in(puzzle: &Grid, reply: &str) -> Option<Grid> {
        let (notation, mut values) = (Notation::of(puzzle.shape(), puzzle.symbols()), Vec::new());
        let is_read = notation.read_answer(reply.as_bytes(), &puzzle.to_values(), &mut values);
        is_read.then(|| puzzle.with_values(&values))
    }

    /// Grades each puzzle's prediction, on this thread.
    pub fn of_pairs(pairs: impl IntoIterator<Item = (Sudoku, Sudoku)>) -> Vec<Self> {
        let (puzzles, predictions): (Vec<Sudoku>, Vec<Sudoku>) = pairs.into_iter().unzip();
        let read = &mut |index: usize, values: &mut Vec<u8>| {
            values.clear();
            values.extend(predictions[index].0);
            true
        };
        let indices: Vec<usize> = (0..puzzles.len()).collect();
        Grader::default().grade(&puzzles.into(), &indices, read, &mut |_, _| false)
    }

    /// In the order of the fields.
    pub(crate) fn counts(&self) -> [Option<usize>; 4] {
        [self.blanks, self.blanks_right, self.cells_right, self.clues_changed]
    }

    fn correct(clues: usize, cells: usize) -> Self {
        let blanks = Some(cells - clues);
        let (result, clues_changed) = (GradeResult::Correct, Some(0));
        Self { result, blanks, blanks_right: blanks, cells_right: Some(cells), clues_changed }
    }

    /// For the puzzle at `index`, which has the solution `truth`. An unreadable `prediction` is empty.
    fn missed(puzzles: &Puzzles, index: usize, prediction: &[u8], truth: &[u8]) -> Self {
        let clues = puzzles.cell_values(index);
        let count = |counts: fn(u8, u8, u8) -> bool| {
            let cells = clues.iter().zip(prediction).zip(truth);
            let counted = cells.map(|((&clue, &own), &right)| u16::from(counts(clue, own, right)));
            usize::from(counted.sum::<u16>())
        };
        let clues_changed = count(|clue, own, _| (clue != 0) & (own != clue));
        let blanks_right = count(|clue, own, right| (clue == 0) & (own == right));
        Self {
            result: if prediction.is_empty() {
                GradeResult::Unreadable
            } else {
                GradeResult::Wrong
            },
            blanks: Some(clues.len() - puzzles.clues(index)),
            blanks_right: Some(if clues_changed == 0 { blanks_right } else { 0 }),
            cells_right: Some(count(|_, own, right| own == right)),
            clues_changed: Some(clues_changed),
        }
    }
}

/// Replaces the values by those of the grid with an index, and tells whether there is
/// one. It has a value for each cell, and none above the size.
type ReadGrid<'a> = &'a mut dyn FnMut(usize, &mut Vec<u8>) -> bool;

/// Grades batches. Its solver proves uniqueness, and takes any grid.
#[derive(Default)]
pub(crate) struct Grader(pub Solver);

impl Grader {
    /// A grade for each prediction. `indices` has the index of the puzzle of each, and those of one puzzle stand together.
    /// `label` is asked by the index of a puzzle, and only for a prediction that is not correct.
    pub fn grade(
        &mut self,
        puzzles: &Puzzles,
        indices: &[usize],
        prediction: ReadGrid<'_>,
        label: ReadGrid<'_>,
    ) -> Vec<Grade> {
        let (mut grades, mut own, mut given) =
            (Vec::with_capacity(indices.len()), Vec::new(), Vec::new());
        // The puzzles to be solved, and for each of their predictions its number and where it is kept.
        let (mut unproven, mut places, mut kept) = (Puzzles::default(), Vec::new(), Vec::new());
        for (number, &index) in indices.iter().enumerate() {
            if !prediction(number, &mut own) {
                own.clear();
            }
            grades.push(if !own.is_empty() && puzzles.is_solved_by(index, &own) {
                Grade::correct(puzzles.clues(index), own.len())
            } else if label(index, &mut given) && puzzles.is_solved_by(index, &given) {
                Grade::missed(puzzles, index, &own, &given)
            } else {
                if places.last().is_none_or(|&(last, _): &(usize, _)| indices[last] != index) {
                    unproven.push_copy(puzzles, index);
                }
                places.push((number, kept.len()..kept.len() + own.len()));
                kept.extend_from_slice(&own);
                Grade::INVALID
            });
        }
        let (goal, mut outcomes) = (self.0.goal.clone(), Outcomes::default());
        let is_taken = self.0.solve_all(&unproven, &goal, &mut outcomes).is_ok();
        debug_assert!(is_taken, "its solver takes any grid");
        let of_each_puzzle = places.chunk_by(|one, other| indices[one.0] == indices[other.0]);
        let with_outcomes = of_each_puzzle
            .zip(outcomes.iter())
            .flat_map(|(places, outcome)| places.iter().map(move |place| (place, outcome)));
        for (&(number, ref span), outcome) in with_outcomes {
            let (index, prediction) = (indices[number], &kept[span.clone()]);
            let truth: Cow<'_, [u8]> = match (outcome.status(), outcome.solution()) {
                (Status::Unique, Some(&solution)) => solution.into(),
                (Status::Multiple, _) => {
                    nearest_solution(&puzzles.grid(index), prediction, &mut self.0).into()
                }
                (Status::LimitReached, _) => {
                    // It is no solution either way, and nothing shows which of its cells are right.
                    let missed = Grade::missed(puzzles, index, prediction, &[]);
                    grades[number] =
                        Grade { result: missed.result, blanks: missed.blanks, ..Grade::INVALID };
                    continue;
                }
                _ => continue,
            };
            grades[number] = Grade::missed(puzzles, index, prediction, &truth);
        }
        grades
    }
}
