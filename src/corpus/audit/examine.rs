//! What can be said of a record without looking at any other.

use std::ops::Range;
use std::sync::Arc;

use super::index::Key;
use super::{Finding, FindingKind};
use crate::batch::Reusable;
use crate::corpus::canon::{Forms, relabelled};
use crate::format::{Chunk, Format, Layout, Records};
use crate::grid::{Grid, Shape, Sudoku, Symbols};
use crate::solver::{Outcome, Puzzle, Solver, Status};

/// A finding without its place.
pub(super) type Fault = (FindingKind, String);

/// The records of one chunk.
#[derive(Default)]
pub(super) struct Examined {
    pub file: Arc<str>,
    /// `None` until a chunk has been examined.
    pub layout: Option<Arc<dyn Layout>>,
    /// The chunk, and after it each puzzle on one line.
    pub text: Vec<u8>,
    pub rows: Vec<Row>,
    pub skipped: Vec<u64>,
    pub refusal: Option<String>,
}

pub(super) struct Row {
    pub line: u64,
    pub span: Range<usize>,
    pub puzzle: Range<usize>,
    pub format: Format,
    /// `None` if it is invalid.
    pub key: Option<Key>,
    pub has_form: bool,
    pub has_solution: bool,
    pub clues: usize,
    pub faults: Vec<Fault>,
}

impl Reusable for Examined {
    fn clear(&mut self) {
        self.text.clear();
        self.rows.clear();
        self.skipped.clear();
    }
}

impl Examined {
    pub fn finding(&self, row: &Row, (kind, detail): Fault) -> Finding {
        let puzzle = String::from_utf8_lossy(&self.text[row.puzzle.clone()])
            .replace(char::is_control, "\u{fffd}");
        Finding { file: self.file.clone(), line: row.line, kind, detail, puzzle }
    }
}

/// The two types of puzzle, as the audit needs them.
trait Audited: Puzzle<Solver = Solver> {
    /// Its key, and whether that comes from its minlex form.
    fn key(&self, forms: &mut Forms) -> (Key, bool);

    fn push_line(&self, out: &mut Vec<u8>);

    /// Why `values` do not solve it, if they do not.
    fn objection_to(&self, values: &[u8]) -> Option<String>;
}

impl Audited for Sudoku {
    fn key(&self, forms: &mut Forms) -> (Key, bool) {
        (Key::new(&self.0, &forms.of_sudoku(self).0), true)
    }

    fn push_line(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.to_line());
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
    fn key(&self, forms: &mut Forms) -> (Key, bool) {
        let values = self.written_values();
        match forms.of_grid(self) {
            Some(form) => (Key::new(&values, &form), true),
            None if self.has_pencilmarks() => (Key::new(&values, &values), false),
            None => (Key::new(&values, &relabelled(values.clone())), false),
        }
    }

    fn push_line(&self, out: &mut Vec<u8>) {
        out.extend(self.to_string().bytes());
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

/// Why `values`, one for each cell, do not solve `puzzle`, if they do not.
pub fn objection(puzzle: &Grid, values: &[u8]) -> Option<String> {
    puzzle.objection_to(values)
}

pub(crate) struct Examiner {
    solver: Solver,
    forms: Forms,
    /// Whether the records are only read and keyed.
    is_of_other_set: bool,
}

impl Examiner {
    pub fn new(solver: &Solver, is_of_other_set: bool) -> Self {
        Self { solver: solver.clone(), forms: Forms::default(), is_of_other_set }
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
        let keys = puzzles.iter().map(|puzzle| puzzle.key(&mut self.forms).0);
        keys.zip(&outcomes)
            .map(|(key, it)| key.with_solution(it.solution().map(AsRef::as_ref)))
            .collect()
    }

    fn solve<P: Audited>(&mut self, puzzles: &[P]) -> Vec<Outcome<P::Solution>> {
        let (goal, mut outcomes) = (self.solver.goal.clone(), Vec::new());
        P::solve(puzzles, &mut self.solver, &goal, None, &mut outcomes);
        outcomes
    }

    pub(super) fn examine(&mut self, chunk: &Chunk, records: &Records, out: &mut Examined) {
        out.file = chunk.input_name.clone();
        out.layout = Some(chunk.layout.clone());
        out.skipped.extend(records.skipped());
        out.text.extend_from_slice(chunk.text());
        if records.is_plain() {
            self.examine_all(records.sudokus(), records, &*chunk.layout, out);
        } else {
            self.examine_all(records.grids(), records, &*chunk.layout, out);
        }
    }

    fn examine_all<P: Audited>(
        &mut self,
        puzzles: &[P],
        records: &Records,
        layout: &dyn Layout,
        out: &mut Examined,
    ) {
        let outcomes = match puzzles.iter().try_for_each(|puzzle| puzzle.suits(&self.solver)) {
            Ok(()) => self.solve(puzzles),
            // The strategy was chosen for the set that is checked, so that has no such solution.
            Err(_) if self.is_of_other_set => Vec::new(),
            Err(unsupported) => return out.refusal = Some(format!("{}: {unsupported}", out.file)),
        };
        let mut values = Vec::new();
        for (record, content) in records.iter() {
            let (line, span, format, start) =
                (record.line, record.span.clone(), record.format, out.text.len());
            let (puzzle, key, has_form, has_solution, clues, faults) = Default::default();
            let mut row =
                Row { line, span, format, puzzle, key, has_form, has_solution, clues, faults };
            match content {
                Err(fault) => {
                    out.text.extend(fault.excerpt.bytes());
                    row.faults.push((FindingKind::Invalid, fault.detail(line)));
                }
                Ok(index) => {
                    let puzzle = &puzzles[index];
                    puzzle.push_line(&mut out.text);
                    let (key, has_form) = puzzle.key(&mut self.forms);
                    let solution = outcomes.get(index).and_then(Outcome::solution);
                    row.key = Some(key.with_solution(solution.map(AsRef::as_ref)));
                    row.has_form = has_form;
                    row.clues = puzzle.clues();
                    if !self.is_of_other_set {
                        let status = outcomes[index].status();
                        let given = layout
                            .solution(&out.text[row.span.clone()])
                            .map(|text| layout.notation().read_solution(&text, &mut values));
                        row.has_solution = given.is_some();
                        let objection = given.and_then(|read| match read {
                            Ok(()) => puzzle.objection_to(&values),
                            // A puzzle without a single solution may rightly have a word or nothing there.
                            Err(cause) => (status == Status::Unique).then(|| {
                                format!("the solution cannot be read: {}", cause.of_solution())
                            }),
                        });
                        row.faults.extend(by_status(puzzle, status));
                        row.faults.extend(objection.map(|why| (FindingKind::WrongSolution, why)));
                    }
                }
            }
            out.rows.push(Row { puzzle: start..out.text.len(), ..row });
        }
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
