//! Finding the faults of a data set.
//!
//! Workers examine each record on its own. Their results then pass, in input order, by one index of
//! all puzzles so far, which finds the repeats.

mod examine;
mod index;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

pub(crate) use self::examine::Examiner;
pub use self::examine::objection;
use self::examine::{Examined, Fault, Row};
use self::index::Index;
pub(crate) use self::index::Key;
use crate::batch::{Batch, Error, Parsed, Skipped, Turn};
use crate::format::{Format, Hints, Input, Layout};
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
    seen: Index,
    others: Index,
    /// Half the hash of each solution that has been seen. They are only counted.
    solutions: BTreeSet<u64>,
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
    /// A puzzle of the set that it is checked against has other clues, but the very same solution. It
    /// is not looked for in 4x4 grids, which have only 288.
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
    /// Whether every isomorph of it would have been noticed, and not only relabellings.
    pub has_form: bool,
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
    /// If `data` cannot be read, or its layout cannot be told, or the audit is cancelled.
    pub fn against(mut self, name: &str, data: impl Read + Send) -> io::Result<Self> {
        self.learn(self.batch(name, data), |_| {}).map_err(io::Error::other)?;
        Ok(self)
    }

    /// The findings on `data`, in its order. Duplicates of what was checked before count too.
    ///
    /// # Errors
    /// As [`Audit::against`].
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
        let mut records = 0;
        examine(batch, &self.solver.clone(), true, |examined| {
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
        })
    }

    /// Gives `take` the records of each chunk, in order.
    pub(crate) fn run(
        &mut self,
        batch: Batch<'_>,
        take: &mut (dyn FnMut(Vec<Checked<'_>>) -> Result<(), String> + Send),
    ) -> Result<(), Error> {
        examine(batch, &self.solver.clone(), false, |examined| {
            let Some(layout) = &examined.layout else { return Ok(()) };
            self.skipped.note(&examined.file, &examined.skipped);
            let findings: Vec<_> =
                examined.rows.iter().map(|row| self.compare(examined, row)).collect();
            let checked =
                examined.rows.iter().zip(&findings).map(|(row, (findings, shares_solution))| {
                    Checked {
                        file: &examined.file,
                        layout,
                        own: &examined.text[row.span.clone()],
                        puzzle: &examined.text[row.puzzle.clone()],
                        shares_solution: *shares_solution,
                        format: row.format,
                        clues: row.key.map(|_| row.clues),
                        has_solution: row.has_solution,
                        has_form: row.has_form,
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
            shares_solution = !is_duplicate
                && key.solution.is_some_and(|it| !self.solutions.insert(it.get() as u64));
        }
        (faults.into_iter().map(|fault| examined.finding(row, fault)).collect(), shares_solution)
    }

    fn in_other_sets(&self, key: Key) -> Option<Fault> {
        let leak = self.others.find(key).map(|other| (FindingKind::Leak, other.to_string()));
        leak.or_else(|| self.others.find_solution(key).map(|why| (FindingKind::SameSolution, why)))
    }

    /// Notes a puzzle that comes from `source`, if no comparison has a finding on it.
    pub(crate) fn admit(&mut self, key: Key, source: &Arc<str>, number: u64) -> bool {
        let is_new = self.in_other_sets(key).is_none() && self.seen.find(key).is_none();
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
    solver: &Solver,
    is_other_set: bool,
    mut take: impl FnMut(&Examined) -> Result<(), String> + Send,
) -> Result<(), Error> {
    let new_worker = || {
        let mut examiner = Examiner::new(solver, is_other_set);
        move |Parsed { chunk, records }: &mut Parsed, turn: &mut Turn<'_, '_, Examined>| {
            examiner.examine(chunk, records, &mut turn.output);
        }
    };
    batch.work(new_worker, &mut |examined| {
        examined.refusal.clone().map_or_else(|| take(examined), Err).map_err(io::Error::other)
    })
}
