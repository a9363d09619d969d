//! Grading a puzzle by the hardest human technique that it needs.
//!
//! The score is the least with which the techniques up to it solve the puzzle. No deduction spoils
//! another, so they may come in any order, and isomorphs get the same grade. The rater uses whatever
//! the score so far allows, and raises that only when it is stuck.

use std::sync::Arc;

use super::board::Board;
use super::cover::{Cover, Mark};
use super::focus::Focus;
use super::ladder::{LADDER, Method, SINGLES, rungs_for};
use super::refute::Refuter;
use super::singles::{self, LANES, Reached};
use crate::grid::{CELLS, Grid, Shape, Sudoku};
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
pub struct RateError(pub(super) Status);

impl RateError {
    /// The puzzle's status.
    pub fn status(&self) -> Status {
        self.0
    }
}

impl Rating {
    pub(super) const FULL: Self = Self { tenths: 10, technique: "none", level: 1 };
    pub(super) const SEARCH: Self = Self { tenths: 100, technique: "search", level: 3 };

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
        let outcome = Solver::default().solve(puzzle);
        let solution = outcome.solution().ok_or(RateError(outcome.status()))?;
        let board = Board::of_values(&Cover::of(Shape::classic()), &puzzle.0);
        Ok(Rater::default().climb(board, &solution.0, Hardest::NOTHING, 3))
    }

    /// The same for a grid of any shape, or pencilmarks. Above 16x16, no chain is looked for.
    ///
    /// # Errors
    /// Unless it has exactly one solution.
    pub fn of_grid(puzzle: &Grid) -> Result<Self, RateError> {
        let outcome = Solver::default().solve_grid_alone(puzzle, None);
        let solution = outcome.solution().ok_or(RateError(outcome.status()))?;
        Ok(Rater::default().of_grid(puzzle, &solution.to_values(), 3))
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
    Rating::of(puzzle).map_err(|error| error.status())
}

/// The hardest deduction so far.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Hardest {
    tenths: u8,
    rung: usize,
}

impl Hardest {
    const NOTHING: Self = Self { tenths: 0, rung: 0 };
    const ANY_SINGLE: Self = Self::at(SINGLES - 1);

    const fn at(rung: usize) -> Self {
        Self { tenths: LADDER[rung].tenths[0], rung }
    }

    fn rating(self) -> Rating {
        let (tenths, technique) = (self.tenths, &LADDER[self.rung]);
        match tenths {
            0 => Rating::FULL,
            _ => Rating { tenths, technique: technique.name, level: technique.level },
        }
    }
}

/// What one use of a rung achieves.
struct Progress {
    hardest: Hardest,
    place: Option<Mark>,
    remove: Vec<Mark>,
}

/// Rates puzzles whose one solution is known, with memory that it uses again.
#[derive(Default)]
pub struct Rater {
    cover: Option<Arc<Cover>>,
    refuter: Refuter,
}

impl Rater {
    /// The rating of each puzzle, which comes with its solution. Where techniques up to `level` do
    /// not solve it, that is the rating of a search.
    pub fn of_sudokus(&mut self, puzzles: &[(&Sudoku, &[u8])], level: u8) -> Vec<Rating> {
        let (cover, mut ratings) = (Cover::of(Shape::classic()), Vec::with_capacity(puzzles.len()));
        for group in puzzles.chunks(LANES) {
            let lanes: Vec<&Sudoku> = group.iter().map(|&(puzzle, _)| puzzle).collect();
            for (&(puzzle, solution), reached) in group.iter().zip(&singles::climb(&lanes)) {
                ratings.push(match reached {
                    Reached::Solved(0) if puzzle.clues() == CELLS => Rating::FULL,
                    Reached::Solved(rung) => Hardest::at(*rung).rating(),
                    Reached::Stuck(rest) => {
                        let board = Board::of_values(&cover, &rest.0);
                        self.climb(board, solution, Hardest::ANY_SINGLE, level)
                    }
                });
            }
        }
        ratings
    }

    /// The same for any grid. `solution` has a value for each cell.
    pub fn of_grid(&mut self, puzzle: &Grid, solution: &[u8], level: u8) -> Rating {
        let board = Board::of_grid(self.cover(puzzle.shape()), puzzle);
        self.climb(board, solution, Hardest::NOTHING, level)
    }

    /// The level alone, which is quicker.
    pub(crate) fn level(&mut self, shape: &Shape, puzzle: &[u8], solution: &[u8]) -> u8 {
        let board = Board::of_values(self.cover(shape), puzzle);
        self.climb(board, solution, Hardest::ANY_SINGLE, 2).level
    }

    fn cover(&mut self, shape: &Shape) -> &Arc<Cover> {
        self.cover.take_if(|cover| cover.shape != *shape);
        self.cover.get_or_insert_with(|| Cover::of(shape))
    }

    /// It uses no technique above `level`.
    fn climb(
        &mut self,
        mut board: Board,
        solution: &[u8],
        mut hardest: Hardest,
        level: u8,
    ) -> Rating {
        let rungs = rungs_for(&board, level);
        loop {
            let has_all_singles = hardest >= Hardest::ANY_SINGLE;
            if has_all_singles {
                board.place_singles();
            }
            if board.is_full() {
                return hardest.rating();
            }
            let mut attempt = |rung: usize| self.attempt(&board, solution, rung, hardest);
            // A search for chains rules out far more than one for a pattern, so it goes first.
            let is_at_chains = matches!(LADDER[hardest.rung].method, Method::Trial(_));
            let mut chains = is_at_chains.then(|| attempt(hardest.rung)).flatten();
            let progress = chains.take_if(|it| it.hardest <= hardest).or_else(|| {
                (if has_all_singles { SINGLES } else { 0 }..rungs).find_map(|rung| {
                    if is_at_chains && rung == hardest.rung { chains.take() } else { attempt(rung) }
                })
            });
            let Some(progress) = progress else { return Rating::SEARCH };
            progress.remove.into_iter().for_each(|mark| board.remove(mark));
            progress.place.into_iter().for_each(|mark| board.place(mark));
            if progress.hardest > hardest {
                hardest = progress.hardest;
            }
        }
    }

    fn attempt(
        &mut self,
        board: &Board,
        solution: &[u8],
        rung: usize,
        so_far: Hardest,
    ) -> Option<Progress> {
        let technique = &LADDER[rung];
        match technique.method {
            Method::Pattern(find) => {
                let (step, mark) =
                    (find(board, Focus::ALL)?, |candidate| board.cover.mark(candidate));
                let remove = step.remove.into_iter().map(mark).collect();
                Some(Progress { hardest: Hardest::at(rung), place: step.place.map(mark), remove })
            }
            Method::Trial(rule) => {
                let is_false = |mark: Mark| usize::from(solution[mark.cell]) != mark.digit + 1;
                let free_length = technique.longest_within(so_far.tenths);
                let (length, remove) = self.refuter.refute(board, rule, free_length, is_false)?;
                let hardest = Hardest { tenths: technique.tenths_at(length), rung };
                Some(Progress { hardest, place: None, remove })
            }
        }
    }
}
