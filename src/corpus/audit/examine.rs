//! What can be said of a record without looking at any other.

use super::finding::{Fault, Finding, FindingKind};
use super::keys::{Key, Keyer};
use crate::format::{Batch, Record, StreamError};
use crate::grid::{Grid, Shape, Sudoku, Symbols};
use crate::solver::{Outcome, Puzzle, Solver, Status};

/// What is known of one record.
#[derive(Default)]
pub(super) struct Row {
    /// `None` if it is invalid.
    pub key: Option<Key>,
    pub has_solution: bool,
    pub clues: usize,
    pub faults: Vec<Fault>,
}

impl Row {
    /// `number` is that of its `record` in the set.
    pub fn findings(&self, record: Record<'_>, number: u64) -> impl Iterator<Item = Finding> {
        self.faults.iter().map(move |fault| Finding::new(record, number, fault.clone()))
    }
}

/// The two types of puzzle, as the audit needs them.
trait Audited: Puzzle<Solver = Solver> {
    fn key(&self, keyer: &mut Keyer, solution: Option<&[u8]>) -> Key;

    /// Why `values` do not solve it, if they do not.
    fn objection_to(&self, values: &[u8]) -> Option<String>;
}

impl Audited for Sudoku {
    fn key(&self, keyer: &mut Keyer, solution: Option<&[u8]>) -> Key {
        keyer.key(Shape::classic(), &self.0, solution)
    }

    fn objection_to(&self, values: &[u8]) -> Option<String> {
        if values.try_into().is_ok_and(|digits| Sudoku(digits).solves(self)) {
            None
        } else {
            Grid::from(*self).objection_to(values)
        }
    }
}

impl Audited for Grid {
    fn key(&self, keyer: &mut Keyer, solution: Option<&[u8]>) -> Key {
        keyer.key(self.shape(), &self.to_values(), solution)
    }

    fn objection_to(&self, values: &[u8]) -> Option<String> {
        let grid = Self::from_fitting(self.shape(), self.symbols(), values);
        let is_foreign =
            |&cell: &usize| values[cell] == 0 || grid.masks()[cell] & self.masks()[cell] == 0;
        let Some(cell) = (0..values.len()).find(is_foreign) else {
            return grid
                .conflict()
                .map(|conflict| format!("the solution breaks the rules: {conflict}"));
        };
        let (pos, symbols) = (self.shape().pos(cell), self.symbols());
        Some(match (values[cell], self.value(cell)) {
            (0, _) => format!("the solution leaves {pos} blank"),
            (own, 0) => format!(
                "the solution has {} at {pos}, which is no candidate",
                symbols.or_blank(own)
            ),
            (own, clue) => format!(
                "the solution has {} at {pos}, where the clue is {}",
                symbols.or_blank(own),
                symbols.or_blank(clue)
            ),
        })
    }
}

impl Grid {
    /// Checks that `solution` solves this puzzle.
    ///
    /// # Errors
    /// With the first reason why it does not, in words.
    pub fn check_solution(&self, solution: &Self) -> Result<(), String> {
        if solution.size() != self.size() || solution.has_pencilmarks() {
            return Err(format!("the solution is a {} grid", solution.kind()));
        }
        self.objection_to(&solution.to_values()).map_or(Ok(()), Err)
    }
}

pub(crate) struct Examiner {
    solver: Solver,
    keyer: Keyer,
    /// Whether the records are only read and keyed.
    is_of_other_set: bool,
}

impl Examiner {
    pub fn new(solver: &Solver, keyer: &Keyer, is_of_other_set: bool) -> Self {
        Self { solver: solver.clone(), keyer: keyer.clone(), is_of_other_set }
    }

    /// `values` are those of several puzzles.
    pub fn keys_of_values(&mut self, shape: &Shape, values: &[u8]) -> Vec<Key> {
        if shape.is_classic() {
            return self
                .keys(&values.as_chunks().0.iter().copied().map(Sudoku).collect::<Vec<_>>());
        }
        let grid = |values| Grid::from_fitting(shape, &Symbols::usual(shape.size()), values);
        self.keys(&values.chunks(shape.cells()).map(grid).collect::<Vec<_>>())
    }

    fn keys<P: Audited>(&mut self, puzzles: &[P]) -> Vec<Key> {
        let outcomes = self.solve(puzzles);
        let key = |(puzzle, outcome): (&P, &Outcome<P::Solution>)| {
            puzzle.key(&mut self.keyer, outcome.solution().map(AsRef::as_ref))
        };
        puzzles.iter().zip(&outcomes).map(key).collect()
    }

    fn solve<P: Audited>(&mut self, puzzles: &[P]) -> Vec<Outcome<P::Solution>> {
        let (goal, mut outcomes) = (self.solver.goal.clone(), Vec::new());
        P::solve(puzzles, &mut self.solver, &goal, None, &mut outcomes);
        outcomes
    }

    /// A row for each record. It fails if the strategy cannot take their kind of puzzle.
    pub(super) fn examine(&mut self, batch: &Batch) -> Result<Vec<Row>, StreamError> {
        match batch.records.is_plain() {
            true => self.examine_all(batch.records.sudokus(), batch),
            false => self.examine_all(batch.records.grids(), batch),
        }
    }

    fn examine_all<P: Audited>(
        &mut self,
        puzzles: &[P],
        batch: &Batch,
    ) -> Result<Vec<Row>, StreamError> {
        let outcomes = match puzzles.iter().try_for_each(|puzzle| puzzle.suits(&self.solver)) {
            Ok(()) => self.solve(puzzles),
            // The strategy was chosen for the set that is checked, so that has no such solution.
            Err(_) if self.is_of_other_set => Vec::new(),
            Err(unsupported) => return Err(batch.origin.unsuited(unsupported)),
        };
        let mut label = Vec::new();
        let row = |record: Record<'_>| match record.content() {
            Ok(index) => self.row_of(record, &puzzles[index], outcomes.get(index), &mut label),
            Err(fault) => Row {
                faults: vec![(FindingKind::Invalid, fault.detail(record.line()))],
                ..Row::default()
            },
        };
        Ok(batch.iter().map(row).collect())
    }

    /// `label` is only a buffer.
    fn row_of<P: Audited>(
        &mut self,
        record: Record<'_>,
        puzzle: &P,
        outcome: Option<&Outcome<P::Solution>>,
        label: &mut Vec<u8>,
    ) -> Row {
        let key =
            puzzle.key(&mut self.keyer, outcome.and_then(Outcome::solution).map(AsRef::as_ref));
        let mut row = Row { key: Some(key), clues: puzzle.clues(), ..Row::default() };
        if key.is_unsettled {
            let why = "the grid is so regular that a long search did not settle its isomorphs";
            row.faults.push((FindingKind::LimitReached, why.into()));
        }
        let Some(status) = outcome.filter(|_| !self.is_of_other_set).map(Outcome::status) else {
            return row;
        };
        let given = record.solution().map(|text| record.notation().read_solution(&text, label));
        row.has_solution = given.is_some();
        let objection = given.and_then(|read| match read {
            Ok(()) => puzzle.objection_to(label),
            // A puzzle without a single solution may rightly have a word or nothing there.
            Err(cause) => (status == Status::Unique)
                .then(|| format!("the solution cannot be read: {}", cause.of_solution())),
        });
        row.faults.extend(by_status(puzzle, status));
        row.faults.extend(objection.map(|why| (FindingKind::WrongSolution, why)));
        row
    }
}

fn by_status(puzzle: &impl Puzzle, status: Status) -> Option<Fault> {
    Some(match status {
        Status::Unique | Status::Solved => return None,
        Status::Multiple => (FindingKind::Multiple, "the puzzle has more than one solution".into()),
        Status::LimitReached => (FindingKind::LimitReached, "the budget ran out".into()),
        Status::NoSolution | Status::Conflict => {
            let why = puzzle.conflict().map(|conflict| format!(": {conflict}")).unwrap_or_default();
            (FindingKind::NoSolution, format!("the puzzle has no solution{why}"))
        }
    })
}
