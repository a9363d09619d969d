//! What can be said of a record without looking at any other.

use super::finding::{Fault, Finding, FindingKind};
use super::keys::{Key, Keyer};
use crate::format::{Batch, Record, StreamError};
use crate::grid::{Grid, Puzzles, Shape, Symbols};
use crate::solver::{Outcome, Outcomes, Solver, Status, UnsupportedShape};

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

impl Grid {
    /// Why `values` do not solve it, if they do not.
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
        let mut puzzles = Puzzles::default();
        puzzles.extend_by_clues(shape, &Symbols::usual(shape.size()), values);
        let outcomes = self.solve(&puzzles).unwrap_or_default();
        outcomes
            .iter()
            .enumerate()
            .map(|(index, outcome)| self.key(&puzzles, index, Some(outcome)))
            .collect()
    }

    fn key(&mut self, puzzles: &Puzzles, index: usize, outcome: Option<Outcome<&[u8]>>) -> Key {
        let solution = outcome.and_then(|outcome| outcome.solution().copied());
        self.keyer.key(puzzles.shape(index), &puzzles.values(index), solution)
    }

    fn solve(&mut self, puzzles: &Puzzles) -> Result<Outcomes, UnsupportedShape> {
        let (goal, mut outcomes) = (self.solver.goal.clone(), Outcomes::default());
        self.solver.solve_all(puzzles, &goal, &mut outcomes).map(|()| outcomes)
    }

    /// A row for each record. It fails if the strategy cannot take their kind of puzzle.
    pub(super) fn examine(&mut self, batch: &Batch) -> Result<Vec<Row>, StreamError> {
        let outcomes = match self.solve(&batch.records.puzzles) {
            Ok(outcomes) => Some(outcomes),
            // The strategy was chosen for the set that is checked, so that has no such solution.
            Err(_) if self.is_of_other_set => None,
            Err(unsupported) => return Err(batch.origin.unsuited(unsupported)),
        };
        let mut label = Vec::new();
        let row = |record: Record<'_>| match record.content() {
            Ok(index) => {
                self.row_of(record, index, outcomes.as_ref().map(|all| all.get(index)), &mut label)
            }
            Err(fault) => Row {
                faults: vec![(FindingKind::Invalid, fault.detail(record.line()))],
                ..Row::default()
            },
        };
        Ok(batch.iter().map(row).collect())
    }

    /// `label` is only a buffer.
    fn row_of(
        &mut self,
        record: Record<'_>,
        index: usize,
        outcome: Option<Outcome<&[u8]>>,
        label: &mut Vec<u8>,
    ) -> Row {
        let puzzles = record.puzzles();
        let key = self.key(puzzles, index, outcome);
        let mut row = Row { key: Some(key), clues: puzzles.clues(index), ..Row::default() };
        if key.is_unsettled {
            let why = "the grid is so regular that a long search did not settle its isomorphs";
            row.faults.push((FindingKind::LimitReached, why.into()));
        }
        let Some(status) = outcome.filter(|_| !self.is_of_other_set).map(|it| it.status()) else {
            return row;
        };
        let given = record.solution().map(|text| record.notation().read_solution(&text, label));
        row.has_solution = given.is_some();
        let objection = given.and_then(|read| match read {
            Ok(()) if puzzles.is_solved_by(index, label) => None,
            Ok(()) => puzzles.grid(index).objection_to(label),
            // A puzzle without a single solution may rightly have a word or nothing there.
            Err(cause) => (status == Status::Unique)
                .then(|| format!("the solution cannot be read: {}", cause.of_solution())),
        });
        row.faults.extend(by_status(puzzles, index, status));
        row.faults.extend(objection.map(|why| (FindingKind::WrongSolution, why)));
        row
    }
}

fn by_status(puzzles: &Puzzles, index: usize, status: Status) -> Option<Fault> {
    Some(match status {
        Status::Unique | Status::Solved => return None,
        Status::Multiple => (FindingKind::Multiple, "the puzzle has more than one solution".into()),
        Status::LimitReached => (FindingKind::LimitReached, "the budget ran out".into()),
        Status::NoSolution | Status::Conflict => {
            let why =
                puzzles.conflict(index).map(|conflict| format!(": {conflict}")).unwrap_or_default();
            (FindingKind::NoSolution, format!("the puzzle has no solution{why}"))
        }
    })
}
