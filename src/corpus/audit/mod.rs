//! Finding the faults of a data set.
//!
//! Workers examine each record on its own. Their results then pass, in input order, by one index of
//! all puzzles so far, which finds the repeats.

mod examine;
mod index;
mod keys;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Read};
use std::sync::{Arc, mpsc};

pub(crate) use self::examine::Examiner;
pub use self::examine::objection;
use self::examine::{Examined, Fault, Row};
use self::index::Index;
use self::keys::different_solutions;
pub(crate) use self::keys::{Key, Keyer};
use crate::batch::{Batch, Error, Parsed, Skipped, Turn};
use crate::format::{Format, Hints, Input, Layout, ReadError, Refusal};
use crate::solver::{Mode, Options, OptionsError, Solver};

/// Finds the faults of a data set, in any form that the command reads.
///
/// ```
/// use ninefold::{Audit, FindingKind, Generator, shuffle};
///
/// let puzzles = Generator::new(1).generate(0..2)?;
/// let train = format!("{}\n", puzzles[0]);
/// let test = format!("{}\n{}\n", puzzles[1], shuffle(&puzzles[0], 5));
///
/// let findings = Audit::new().against("train", train.as_bytes())?.check("test", test.as_bytes())?;
/// assert_eq!((findings[0].line(), findings[0].kind()), (2, FindingKind::Leak));
/// assert_eq!(findings[0].to_string(), "test:2: an isomorph of train:1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Audit {
    solver: Solver,
    hints: Hints,
    pub(crate) keyer: Keyer,
    seen: Index,
    others: Index,
    /// The hash of each solution that has been seen. They are only counted.
    solutions: BTreeSet<u64>,
    /// See [`Audit::same_solutions_by_chance`].
    by_chance: Option<f64>,
    /// The invalid records of the other sets, which may hide a leak.
    pending: Vec<Finding>,
    pub(crate) skipped: Skipped,
}

/// What is wrong with a record. It prints as in the findings' CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// It cannot be read.
    Invalid,
    /// The puzzle has no solution.
    NoSolution,
    /// The puzzle has more than one.
    Multiple,
    /// The solution beside it cannot be read, or breaks the rules or the clues.
    WrongSolution,
    /// An earlier record has the same puzzle.
    Duplicate,
    /// An earlier record has an isomorph of it.
    Isomorph,
    /// The set that it is checked against has it, or an isomorph.
    Leak,
    /// The budget ran out before the verdict.
    LimitReached,
    /// A puzzle of the set that it is checked against has other clues, but the same solution or an
    /// isomorph of it. Below 8x8 there are so few classes that only the very same solution counts, and
    /// at 4x4 not even that.
    SameSolution,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Invalid => "invalid",
            Self::NoSolution => "none",
            Self::Multiple => "multiple",
            Self::WrongSolution => "wrong_solution",
            Self::Duplicate => "duplicate",
            Self::Isomorph => "isomorph",
            Self::Leak => "leak",
            Self::LimitReached => "limit",
            Self::SameSolution => "same_solution",
        })
    }
}

/// One fault of one record. It prints as `file:line: detail`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    file: Arc<str>,
    line: u64,
    kind: FindingKind,
    detail: String,
    puzzle: String,
}

impl Finding {
    /// The name of the record's input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line on which the record starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// What is wrong.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// The same in words, such as `an isomorph of train:1`.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The puzzle on one line. For an invalid record, the start of its faulty line.
    pub fn puzzle(&self) -> &str {
        &self.puzzle
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.detail)
    }
}

/// One record after the audit.
#[expect(missing_docs, reason = "it is for the command alone")]
pub struct Checked<'a> {
    pub file: &'a Arc<str>,
    pub line: u64,
    pub layout: &'a Arc<dyn Layout>,
    /// As it stands in the input.
    pub own: &'a [u8],
    /// On one line.
    pub puzzle: &'a [u8],
    pub format: Format,
    /// `None` if it is invalid.
    pub clues: Option<usize>,
    pub has_solution: bool,
    /// Whether an earlier record has another puzzle with the same solution.
    pub shares_solution: bool,
    /// Whether its cells can move, so that its isomorphs are more than relabellings.
    pub has_plain_boxes: bool,
    pub findings: &'a [Finding],
}

impl Audit {
    /// An audit that has seen no puzzle yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same with the strategy, the budget and the [`Cancel`](crate::Cancel) of `options`. Their
    /// mode is not used.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn with_options(options: &Options) -> Result<Self, OptionsError> {
        Ok(Self { solver: Solver::new(&options.clone().mode(Mode::Unique))?, ..Self::default() })
    }

    /// Says what cannot be recognised in the sets that are read from now on.
    #[must_use]
    pub fn hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    /// Reads another set, such as the training set, whose puzzles should not occur in those checked.
    ///
    /// # Errors
    /// If `data` has no record or cannot be read, its layout cannot be told, or the audit is cancelled.
    pub fn against(mut self, name: &str, data: impl Read + Send) -> io::Result<Self> {
        self.learn(self.batch(name, data), |_| {}).map_err(io::Error::other)?;
        Ok(self)
    }

    /// The findings on `data`, in its order. Duplicates of what was checked before count too.
    ///
    /// # Errors
    /// If `data` cannot be read, its layout cannot be told, or the audit is cancelled.
    pub fn check(&mut self, name: &str, data: impl Read + Send) -> io::Result<Vec<Finding>> {
        let mut findings = self.take_pending();
        let batch = self.batch(name, data);
        self.run(batch, &mut |checked| {
            checked.into_iter().for_each(|it| findings.extend_from_slice(it.findings));
            Ok(())
        })
        .map_err(io::Error::other)?;
        Ok(findings)
    }

    /// How many [`FindingKind::SameSolution`] to expect among the puzzles checked so far, if they have
    /// nothing to do with the other sets. `None` for a shape whose number of solutions is not known.
    pub fn same_solutions_by_chance(&self) -> Option<f64> {
        self.by_chance
    }

    fn batch<'a>(&self, name: &str, data: impl Read + Send + 'a) -> Batch<'a> {
        let (hints, cancel) = (self.hints.clone(), self.solver.goal.cancel.clone());
        Batch { hints, cancel, ..Batch::of(Input::new(name, data)) }
    }

    /// The findings on the other sets.
    pub(crate) fn take_pending(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.pending)
    }

    /// Indexes the other sets, and tells `done` how many records that has taken so far.
    pub(crate) fn learn(
        &mut self,
        batch: Batch<'_>,
        done: impl Fn(u64) + Sync,
    ) -> Result<(), Error> {
        self.keyer.has_solution_classes = true;
        let (mut records, mut with_records) = (0, BTreeSet::new());
        let (name_sender, names) = mpsc::channel();
        let inputs = batch.inputs.inspect(move |input| {
            if let Ok(input) = input {
                name_sender.send(input.name.clone()).expect("the receiver outlives the batch");
            }
        });
        let batch = Batch { inputs: Box::new(inputs), inspector: None, ..batch };
        examine(batch, (&self.solver.clone(), &self.keyer.clone()), true, |examined| {
            with_records.extend(examined.rows.first().map(|_| examined.input_number));
            records += examined.rows.len() as u64;
            done(records);
            self.skipped.note(&examined.file, &examined.skipped);
            for row in &examined.rows {
                if let Some(key) = row.key {
                    self.others.insert(key, &examined.file, row.line);
                    self.others.insert_solution(key, &examined.file, row.line);
                }
                self.pending
                    .extend(row.faults.iter().map(|fault| examined.finding(row, fault.clone())));
            }
            Ok(())
        })?;
        // Any set would pass against an empty one, such as the output of a command that has failed.
        match (0..).zip(names.try_iter()).find(|(number, _)| !with_records.contains(number)) {
            Some((_, name)) => {
                Err(ReadError::Refused { name, line: None, why: Refusal::Empty }.into())
            }
            None => Ok(()),
        }
    }

    /// Gives `take` the records of each chunk, in order.
    pub(crate) fn run(
        &mut self,
        batch: Batch<'_>,
        take: &mut (dyn FnMut(Vec<Checked<'_>>) -> io::Result<()> + Send),
    ) -> Result<(), Error> {
        examine(batch, (&self.solver.clone(), &self.keyer.clone()), false, |examined| {
            let Some(layout) = &examined.layout else { return Ok(()) };
            let shape = &layout.notation().shape;
            let solved = examined
                .rows
                .iter()
                .filter(|row| row.key.is_some_and(|key| key.solution.is_some()));
            if let Some(all) =
                different_solutions(shape).filter(|_| solved.clone().next().is_some())
            {
                let pairs = solved.count() as f64 * self.others.solution_classes() as f64;
                *self.by_chance.get_or_insert(0.0) += pairs / all;
            }
            self.skipped.note(&examined.file, &examined.skipped);
            let findings: Vec<_> =
                examined.rows.iter().map(|row| self.compare(examined, row)).collect();
            let checked =
                examined.rows.iter().zip(&findings).map(|(row, (findings, shares_solution))| {
                    Checked {
                        file: &examined.file,
                        line: row.line,
                        layout,
                        own: &examined.text[row.span.clone()],
                        puzzle: &examined.text[row.puzzle.clone()],
                        shares_solution: *shares_solution,
                        format: row.format,
                        clues: row.key.map(|_| row.clues),
                        has_solution: row.has_solution,
                        has_plain_boxes: shape.plain_boxes().is_some(),
                        findings,
                    }
                });
            take(checked.collect())
        })
    }

    /// Notes `row`. It returns its findings, and whether it shares its solution within the set.
    fn compare(&mut self, examined: &Examined, row: &Row) -> (Vec<Finding>, bool) {
        let (mut faults, mut shares_solution) = (row.faults.clone(), false);
        if let Some(key) = row.key {
            let earlier = self.seen.insert(key, &examined.file, row.line);
            let is_duplicate = earlier.as_ref().is_some_and(|it| it.is_exact);
            let kind = if is_duplicate { FindingKind::Duplicate } else { FindingKind::Isomorph };
            faults.extend(earlier.map(|earlier| (kind, earlier.to_string())));
            faults.extend(self.in_other_sets(key));
            shares_solution =
                !is_duplicate && key.solution.is_some_and(|it| !self.solutions.insert(it.exact));
        }
        (faults.into_iter().map(|fault| examined.finding(row, fault)).collect(), shares_solution)
    }

    fn in_other_sets(&self, key: Key) -> Option<Fault> {
        let leak = self.others.find(key).map(|other| (FindingKind::Leak, other.to_string()));
        leak.or_else(|| self.others.find_solution(key).map(|why| (FindingKind::SameSolution, why)))
    }

    /// Notes a puzzle that comes from `source`, if no comparison has a finding on it.
    pub(crate) fn admit(&mut self, key: Key, source: &Arc<str>, number: u64) -> bool {
        let is_new =
            !key.is_unsettled && self.in_other_sets(key).is_none() && self.seen.find(key).is_none();
        is_new && self.seen.insert(key, source, number).is_none()
    }

    /// The number of different puzzles in all that it has read.
    pub(crate) fn puzzles(&self) -> u64 {
        self.seen.len() + self.others.len()
    }
}

impl fmt::Debug for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audit").finish_non_exhaustive()
    }
}

fn examine(
    batch: Batch<'_>,
    (solver, keyer): (&Solver, &Keyer),
    is_other_set: bool,
    mut take: impl FnMut(&Examined) -> io::Result<()> + Send,
) -> Result<(), Error> {
    let new_worker = || {
        let mut examiner = Examiner::new(solver, keyer, is_other_set);
        move |Parsed { chunk, records }: &mut Parsed, turn: &mut Turn<'_, '_, Examined>| {
            examiner.examine(chunk, records, &mut turn.output);
        }
    };
    batch.work(new_worker, &mut |examined| {
        examined.refusal.clone().map_or_else(|| take(examined), |why| Err(io::Error::other(why)))
    })
}
