//! What can be said of a record without looking at any other.

use std::ops::Range;
use std::sync::Arc;

use super::keys::{Key, Keyer};
use super::{Finding, FindingKind};
use crate::batch::Reusable;
use crate::format::{Chunk, Format, Layout, Records, SkippedLines};
use crate::grid::{Grid, Shape, Sudoku, Symbols};
use crate::solver::{Outcome, Puzzle, Solver, Status};

/// A finding without its place.
pub(super) type Fault = (FindingKind, String);

/// The records of one chunk.
#[derive(Default)]
pub(super) struct Examined {
    pub file: Arc<str>,
    /// Which of the batch's inputs that is.
    pub input_number: u64,
    /// `None` until a chunk has been examined.
    pub layout: Option<Arc<dyn Layout>>,
    /// The text of each record, and its puzzle on one line.
    pub text: Vec<u8>,
    pub rows: Vec<Row>,
    pub skipped: SkippedLines,
    pub refusal: Option<String>,
}

pub(super) struct Row {
    pub line: u64,
    pub span: Range<usize>,
    pub puzzle: Range<usize>,
    pub format: Format,
    /// `None` if it is invalid.
    pub key: Option<Key>,
    pub has_solution: bool,
    pub clues: usize,
    pub faults: Vec<Fault>,
}

impl Reusable for Examined {
    fn clear(&mut self) {
        self.text.clear();
        self.rows.clear();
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
    fn key(&self, keyer: &mut Keyer, solution: Option<&[u8]>) -> Key;

    fn push_line(&self, out: &mut Vec<u8>);

    /// Why `values` do not solve it, if they do not.
    fn objection_to(&self, values: &[u8]) -> Option<String>;
}

impl Audited for Sudoku {
    fn key(&self, keyer: &mut Keyer, solution: Option<&[u8]>) -> Key {
        keyer.key(Shape::classic(), &self.0, solution)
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
    fn key(&self, keyer: &mut Keyer, solution: Option<&[u8]>) -> Key {
        keyer.key(self.shape(), &self.written_values(), solution)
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

    pub(super) fn examine(&mut self, chunk: &Chunk, records: &Records, out: &mut Examined) {
        out.file = chunk.input_name.clone();
        out.layout = Some(chunk.layout.clone());
        out.skipped.clone_from(records.skipped());
        out.input_number = chunk.input_number;
        if records.is_plain() {
            self.examine_all(records.sudokus(), records, chunk, out);
        } else {
            self.examine_all(records.grids(), records, chunk, out);
        }
    }

    fn examine_all<P: Audited>(
        &mut self,
        puzzles: &[P],
        records: &Records,
        chunk: &Chunk,
        out: &mut Examined,
    ) {
        let outcomes = match puzzles.iter().try_for_each(|puzzle| puzzle.suits(&self.solver)) {
            Ok(()) => self.solve(puzzles),
            // The strategy was chosen for the set that is checked, so that has no such solution.
            Err(_) if self.is_of_other_set => Vec::new(),
            Err(unsupported) => return out.refusal = Some(format!("{}: {unsupported}", out.file)),
        };
        let (layout, mut values) = (&chunk.layout, Vec::new());
        for (record, content) in records.iter() {
            let own_start = out.text.len();
            out.text.extend_from_slice(records.text_of(chunk.text(), record));
            let (line, start) = (record.line, out.text.len());
            let mut row = Row {
                line,
                span: own_start..start,
                puzzle: start..start,
                format: record.format,
                key: None,
                has_solution: false,
                clues: 0,
                faults: Vec::new(),
            };
            match content {
                Err(fault) => {
                    out.text.extend(fault.excerpt.bytes());
                    row.faults.push((FindingKind::Invalid, fault.detail(line)));
                }
                Ok(index) => {
                    let puzzle = &puzzles[index];
                    puzzle.push_line(&mut out.text);
                    let solution = outcomes.get(index).and_then(Outcome::solution);
                    let key =
                        *row.key.insert(puzzle.key(&mut self.keyer, solution.map(AsRef::as_ref)));
                    if key.is_unsettled {
                        let why = "the grid is so regular that a long search did not settle its isomorphs";
                        row.faults.push((FindingKind::LimitReached, why.into()));
                    }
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
