//! The calls of a [`Solver`] for grids of any shape.

use std::ops::ControlFlow;
use std::slice::from_ref;

use super::goal::{Goal, Helpers, Visit};
use super::outcome::Outcome;
use super::outcomes::Outcomes;
use super::registry::UnsupportedShape;
use super::runner::{LARGEST_PIECE, Solver};
use super::shaped::{Cells, Results, Shaped};
use crate::grid::{Grid, GridError, Puzzles, Shape, Stored, check_values};

impl Solver {
    /// Solves a grid of any shape, with clues or pencilmarks.
    ///
    /// # Errors
    /// If the strategy cannot take this kind of grid. `auto` takes all.
    pub fn solve_grid(&mut self, puzzle: &Grid) -> Result<Outcome<Grid>, UnsupportedShape> {
        self.check_grids(from_ref(puzzle))?;
        Ok(self.solve_grid_alone(puzzle, None))
    }

    /// Solves grids of any shapes on this thread, and returns their outcomes in order.
    ///
    /// # Errors
    /// If the strategy cannot take one of them. Then none is solved.
    pub fn solve_grids(
        &mut self,
        puzzles: &[Grid],
    ) -> Result<Vec<Outcome<Grid>>, UnsupportedShape> {
        self.check_grids(puzzles)?;
        let mut outcomes = Outcomes::default();
        self.run_grids(puzzles, &self.goal.clone(), &mut outcomes);
        let with_grid = |(outcome, puzzle): (Outcome<&[u8]>, &Grid)| {
            outcome.map(|values| puzzle.with_values(values))
        };
        Ok(outcomes.iter().zip(puzzles).map(with_grid).collect())
    }

    /// Solves puzzles of one `shape` where they lie, into buffers of yours, and allocates nothing for each. A puzzle
    /// has a value for each cell, with 0 for a blank. One without a solution to give gets zeros.
    ///
    /// ```
    /// use ninefold::{Outcome, Shape, Solver, Status};
    ///
    /// let puzzles = [[0, 0, 4, 0, 0, 3, 2, 0, 3, 0, 0, 4, 1, 0, 0, 0], [0; 16]].concat();
    /// let (mut solutions, mut outcomes) = ([0; 32], [Outcome::default(); 2]);
    /// Solver::default().solve_values(&Shape::of_order(2)?, &puzzles, &mut solutions, &mut outcomes)?;
    /// assert_eq!(outcomes.map(|outcome| outcome.status()), [Status::Unique, Status::Multiple]);
    /// assert_eq!(solutions[..4], [2, 1, 4, 3]);
    /// # Ok::<(), ninefold::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If a value is above the size, the lengths do not suit that of `outcomes`, or the strategy cannot take the
    /// shape. Then nothing is written.
    pub fn solve_values(
        &mut self,
        shape: &Shape,
        puzzles: &[u8],
        solutions: &mut [u8],
        outcomes: &mut [Outcome<()>],
    ) -> Result<(), GridError> {
        let (cells, expected) = (shape.cells(), outcomes.len() * shape.cells());
        for (what, found) in
            [("values", puzzles.len()), ("places for the solutions", solutions.len())]
        {
            if found != expected {
                return Err(GridError::Count { what, expected, found });
            }
        }
        for (index, puzzle) in puzzles.chunks(cells).enumerate() {
            check_values(puzzle, shape.size())
                .map_err(|cause| GridError::InBatch { index, cause: Box::new(cause) })?;
        }
        self.check(shape, false).map_err(|why| GridError::Unsupported(why.to_string()))?;
        let (goal, values_of_piece) = (self.goal.clone(), LARGEST_PIECE * cells);
        let places = outcomes.chunks_mut(LARGEST_PIECE).zip(solutions.chunks_mut(values_of_piece));
        for (clues, (outcomes, solutions)) in puzzles.chunks(values_of_piece).zip(places) {
            self.run_shaped(
                Shaped { shape, cells: Cells::Clues(clues) },
                &goal,
                Results::new(outcomes, solutions),
                None,
            );
            let all = outcomes.iter().zip(solutions.chunks_mut(cells));
            all.filter(|(outcome, _)| outcome.solution().is_none())
                .for_each(|(_, solution)| solution.fill(0));
        }
        Ok(())
    }

    /// Calls `visit` with each solution of a grid of any shape, as [`Solver::for_each_solution`] does.
    ///
    /// # Errors
    /// If the strategy cannot take this kind of grid.
    pub fn for_each_grid_solution(
        &mut self,
        puzzle: &Grid,
        mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
    ) -> Result<Outcome<Grid>, UnsupportedShape> {
        self.check_grids(from_ref(puzzle))?;
        Ok(self.solve_grid_alone(puzzle, Some(&mut |values| visit(&puzzle.with_values(values)))))
    }

    /// For a grid that the strategy is known to take.
    pub(crate) fn solve_grid_alone(&mut self, puzzle: &Grid, visit: Visit<'_>) -> Outcome<Grid> {
        let outcome = self.search_alone(Shaped::of_grid(puzzle), &self.goal.clone(), visit);
        outcome.map(|values| puzzle.with_values(&values))
    }

    /// Searches one puzzle that the strategy is known to take, with all lanes.
    pub(crate) fn search_alone(
        &mut self,
        puzzle: Shaped<'_>,
        goal: &Goal,
        visit: Visit<'_>,
    ) -> Outcome<Vec<u8>> {
        let (mut outcome, mut solution) = ([Outcome::default()], vec![0; puzzle.shape.cells()]);
        let goal = goal.with_helpers(Helpers::AllLanes);
        self.run_shaped(puzzle, &goal, Results::new(&mut outcome, &mut solution), visit);
        outcome[0].map(|()| solution)
    }

    /// Whether the strategy can take all of `puzzles`.
    fn check_all(&self, puzzles: &Puzzles) -> Result<(), UnsupportedShape> {
        match puzzles.stored() {
            Stored::Sudokus(_) => Ok(()),
            Stored::Clues(shape, ..) => self.check(shape, false),
            Stored::Grids(grids) => self.check_grids(grids),
        }
    }

    pub(crate) fn check_grids(&self, grids: &[Grid]) -> Result<(), UnsupportedShape> {
        grids.iter().try_for_each(|grid| self.check(grid.shape(), grid.has_pencilmarks()))
    }

    /// Replaces `outcomes` by those of `puzzles`, unless the strategy cannot take them.
    pub(crate) fn solve_all(
        &mut self,
        puzzles: &Puzzles,
        goal: &Goal,
        outcomes: &mut Outcomes,
    ) -> Result<(), UnsupportedShape> {
        self.check_all(puzzles)?;
        match puzzles.stored() {
            Stored::Sudokus(sudokus) => {
                outcomes.clear_others();
                outcomes.classic.resize(sudokus.len(), Outcome::PENDING);
                self.run(sudokus, goal, None, &mut outcomes.classic);
            }
            Stored::Clues(shape, _, clues) => {
                outcomes.clear();
                let results = outcomes.extend(puzzles.len(), shape.cells());
                self.run_shaped(Shaped { shape, cells: Cells::Clues(clues) }, goal, results, None);
            }
            Stored::Grids(grids) => self.run_grids(grids, goal, outcomes),
        }
        Ok(())
    }

    /// Replaces `outcomes` by those of grids that the strategy is known to take. Neighbours that have one shape are
    /// solved together.
    pub(crate) fn run_grids(&mut self, grids: &[Grid], goal: &Goal, outcomes: &mut Outcomes) {
        let mut masks = Vec::new();
        outcomes.clear();
        let alike = grids.chunk_by(|one, next| one.shape() == next.shape());
        for piece in alike.flat_map(|alike| alike.chunks(LARGEST_PIECE)) {
            let shape = piece[0].shape();
            masks.clear();
            piece.iter().for_each(|grid| masks.extend_from_slice(grid.masks()));
            let results = outcomes.extend(piece.len(), shape.cells());
            self.run_shaped(
                Shaped { shape, cells: Cells::Candidates(&masks) },
                goal,
                results,
                None,
            );
        }
    }
}
