//! The puzzles of a batch, as the job searches them and writes them.

use std::borrow::Cow;

use crate::format::{Format, Value};
use crate::grid::{Conflict, Puzzles};
use crate::hooks::Hooks;
use crate::solver::{Goal, Outcome, Outcomes, Shaped, Solver, UnsupportedShape, Visit};

/// A list of puzzles, each known by its index. A `buffer` may be overwritten to hold the value.
pub(super) trait Searched: Sync {
    /// The strategy and the scratch memory that a search needs.
    type Solver: Send;

    /// Replaces `outcomes` by those of all puzzles.
    fn solve(
        &self,
        solver: &mut Self::Solver,
        goal: &Goal,
        outcomes: &mut Outcomes,
    ) -> Result<(), UnsupportedShape>;

    /// Searches one puzzle that has been solved before, and gives `visit` its solutions.
    fn list(
        &self,
        index: usize,
        solver: &mut Self::Solver,
        goal: &Goal,
        visit: Visit<'_>,
    ) -> Outcome<Vec<u8>>;

    fn clues(&self, index: usize) -> usize;

    fn conflict(&self, index: usize) -> Option<Conflict>;

    fn as_value<'v>(&'v self, index: usize, buffer: &'v mut Vec<u8>) -> Value<'v>;

    /// The solution with these `values`, which is to be written in `format`.
    fn solution<'v>(
        &self,
        index: usize,
        values: &'v [u8],
        format: Format,
        buffer: &'v mut Vec<u8>,
    ) -> Value<'v>;
}

impl Searched for Puzzles {
    type Solver = Solver;

    fn solve(
        &self,
        solver: &mut Solver,
        goal: &Goal,
        outcomes: &mut Outcomes,
    ) -> Result<(), UnsupportedShape> {
        solver.solve_all(self, goal, outcomes)
    }

    fn list(
        &self,
        index: usize,
        solver: &mut Solver,
        goal: &Goal,
        visit: Visit<'_>,
    ) -> Outcome<Vec<u8>> {
        solver.search_alone(Shaped::one_of(self, index), goal, visit)
    }

    #[inline]
    fn clues(&self, index: usize) -> usize {
        Self::clues(self, index)
    }

    fn conflict(&self, index: usize) -> Option<Conflict> {
        Self::conflict(self, index)
    }

    #[inline]
    fn as_value<'v>(&'v self, index: usize, buffer: &'v mut Vec<u8>) -> Value<'v> {
        match self.values(index) {
            Cow::Borrowed(values) => Value::Grid(values),
            Cow::Owned(values) => {
                *buffer = values;
                Value::Grid(buffer)
            }
        }
    }

    #[inline]
    fn solution<'v>(&self, _: usize, values: &'v [u8], _: Format, _: &'v mut Vec<u8>) -> Value<'v> {
        Value::Grid(values)
    }
}

/// Their grids have no shape that a writer knows, so they write them themselves.
impl Searched for Vec<Hooks> {
    type Solver = ();

    fn solve(
        &self,
        (): &mut (),
        goal: &Goal,
        outcomes: &mut Outcomes,
    ) -> Result<(), UnsupportedShape> {
        outcomes.clear();
        self.iter().for_each(|puzzle| outcomes.push(&puzzle.run(goal, &mut None)));
        Ok(())
    }

    fn list(
        &self,
        index: usize,
        (): &mut (),
        goal: &Goal,
        mut visit: Visit<'_>,
    ) -> Outcome<Vec<u8>> {
        self[index].run(goal, &mut visit)
    }

    fn clues(&self, _: usize) -> usize {
        0
    }

    fn conflict(&self, _: usize) -> Option<Conflict> {
        None
    }

    fn as_value<'v>(&'v self, index: usize, buffer: &'v mut Vec<u8>) -> Value<'v> {
        *buffer = self[index].to_string().into();
        as_text(buffer)
    }

    fn solution<'v>(
        &self,
        index: usize,
        values: &'v [u8],
        format: Format,
        buffer: &'v mut Vec<u8>,
    ) -> Value<'v> {
        buffer.clear();
        self[index].push_solution(buffer, values, format);
        as_text(buffer.trim_ascii_end())
    }
}

fn as_text(ascii: &[u8]) -> Value<'_> {
    Value::Text(str::from_utf8(ascii).unwrap_or_default())
}
