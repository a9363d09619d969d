//! Finding the faults of a data set.
//!
//! Workers examine each record on its own. Their results then pass, in input order, by one index of
//! all puzzles so far, which finds the repeats.

mod apart;
mod examine;
mod finding;
mod index;
mod keys;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

pub use self::apart::Apart;
pub(crate) use self::examine::Examiner;
use self::examine::Row;
use self::finding::Fault;
pub use self::finding::{Finding, FindingKind};
use self::index::Index;
pub(crate) use self::keys::{Key, Keyer};
use super::ByHash;
use crate::batch::locked;
use crate::format::{
    Batch, Hints, OnlyColumns, ReadError, Record, Refusal, StreamError, Subject, Writing,
};
use crate::solver::{Options, OptionsError, Solver};
use crate::stream::{Out, Output, Reader, Run, Sink, StreamSummary, Task};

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
    solutions: ByHash<u64, ()>,
    /// The number of classes among the solutions of the other sets.
    other_solutions: usize,
    /// The invalid records of the other sets, which may hide a leak.
    pending: Vec<Finding>,
    summary: AuditSummary,
}

/// What an [`Audit`] has seen of the sets that it has checked, apart from its findings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AuditSummary {
    /// The records, valid or not.
    pub records: u64,
    /// The records without a finding.
    pub clean: u64,
    /// The records that have a solution beside their puzzle.
    pub with_solution: u64,
    /// What messages call the columns with those solutions.
    pub solution_columns: Vec<String>,
    /// The puzzles whose solution an earlier one has too, which is no finding.
    pub sharing_solution: u64,
    /// The puzzles of a shape whose symmetries were too hard to find. Only their relabellings count as isomorphs.
    pub only_relabelled: u64,
    /// How many puzzles have each number of clues.
    pub by_clues: BTreeMap<usize, u64>,
    /// See [`Audit::same_solutions_by_chance`].
    pub same_solutions_by_chance: Option<f64>,
}

impl AuditSummary {
    /// Counts `record`. The other sets have so many classes of `other_solutions`.
    fn add(&mut self, record: Record<'_>, row: &Row, keyer: &Keyer, other_solutions: usize) {
        self.records += 1;
        self.clean += u64::from(row.faults.is_empty());
        let Some(key) = row.key else { return };
        let shape = record.shape();
        self.with_solution += u64::from(row.has_solution);
        self.only_relabelled +=
            u64::from(shape.free_chutes().is_none() && !shape.symmetries().are_complete);
        *self.by_clues.entry(row.clues).or_default() += 1;
        if let Some(all) = key.solution.and_then(|_| keyer.different_solutions(shape)) {
            *self.same_solutions_by_chance.get_or_insert(0.0) += other_solutions as f64 / all;
        }
    }
}

impl Audit {
    /// An audit that has seen no puzzle yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// An audit with the strategy, the budget and the [`Cancel`](crate::Cancel) of `options`. Their
    /// mode is not used.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn with_options(options: &Options) -> Result<Self, OptionsError> {
        Ok(Self { solver: Solver::proving_uniqueness(options)?, ..Self::default() })
    }

    /// Says what cannot be recognised in the sets that are read from now on.
    #[must_use]
    pub fn hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    /// Says which puzzles are related, before any set is read. With [`Apart::Copies`], isomorphs within one set are no
    /// finding either.
    ///
    /// The default is [`Apart::Solutions`] from 8x8 on. Smaller grids have so few classes of solutions that any two sets share
    /// them. So from 5x5 to 7x7 only the very same solution counts by default, and at 4x4 not even that.
    #[must_use]
    pub fn apart(self, level: Apart) -> Self {
        Self { keyer: Keyer::for_level(level), ..self }
    }

    /// Reads another set, such as the training set, whose puzzles should not occur in those checked.
    ///
    /// # Errors
    /// If `data` has no record or cannot be read, its layout cannot be told, or the audit is cancelled.
    pub fn against(mut self, name: &str, data: impl Read + Send) -> io::Result<Self> {
        let (reader, mut pending) = (self.reader(name, data), Vec::new());
        self.learn(reader, |_| {}, |finding| pending.push(finding)).map_err(io::Error::other)?;
        self.pending.append(&mut pending);
        Ok(self)
    }

    /// The findings on `data`, in its order. Duplicates of what was checked before count too.
    ///
    /// # Errors
    /// If `data` cannot be read, its layout cannot be told, or the audit is cancelled.
    pub fn check(&mut self, name: &str, data: impl Read + Send) -> io::Result<Vec<Finding>> {
        let (mut findings, sink) =
            (std::mem::take(&mut self.pending), Sink::new(|_| Ok(())).without_answers());
        self.run(self.reader(name, data), sink, |found, _| findings.extend(found))
            .map_err(io::Error::other)?;
        Ok(findings)
    }

    /// What it has seen so far.
    pub fn summary(&self) -> &AuditSummary {
        &self.summary
    }

    /// How many [`FindingKind::SameSolution`] to expect among the puzzles checked so far, if they have
    /// nothing to do with the other sets. `None` for a shape whose number of solutions is not known.
    pub fn same_solutions_by_chance(&self) -> Option<f64> {
        self.summary.same_solutions_by_chance
    }

    fn reader<'a>(&self, name: &str, data: impl Read + Send + 'a) -> Reader<'a> {
        self.solver
            .goal
            .cancel
            .iter()
            .fold(Reader::new(name, data).hints(self.hints.clone()), Reader::cancel)
    }

    /// Reads other sets, as [`Audit::against`] does. `found` gets their invalid records, which may hide a leak, and
    /// `progress` hears of each stretch.
    ///
    /// # Errors
    /// As [`Job::run`](crate::Job::run), or if an input has no record.
    pub fn learn(
        &mut self,
        reader: Reader<'_>,
        mut progress: impl FnMut(Output<'_>) + Send,
        mut found: impl FnMut(Finding) + Send,
    ) -> Result<StreamSummary, StreamError> {
        self.keyer.has_other_sets = true;
        let mut all = StreamSummary::default();
        for (name, reader) in reader.into_each() {
            let mut number = 0;
            let sink = Sink::new(|output| {
                progress(output);
                Ok(())
            });
            let note = |audit: &mut Self, batch: &Batch, rows: &mut [Row]| {
                for (record, row) in batch.iter().zip(rows) {
                    if let Some(key) = row.key {
                        audit.others.insert(key, record.file_name(), record.line());
                        if audit.keyer.compares_solutions() {
                            audit.others.insert_solution(key, record.file_name(), record.line());
                        }
                    }
                    row.findings(record, number).for_each(&mut found);
                    number += 1;
                }
            };
            let summary =
                self.examine(Task::default(), reader, sink.without_answers(), true, note)?;
            // Any set would pass against an empty one, such as the output of a command that has failed.
            if summary.records == 0 {
                return Err(ReadError::Refused { name, line: None, why: Refusal::Empty }.into());
            }
            all.add(&summary);
        }
        self.other_solutions = self.others.solution_classes();
        Ok(all)
    }

    /// Checks the records of `reader`. For each stretch of them, `found` gets the findings and the totals so far,
    /// and `sink` the records that have no finding, as they stand.
    ///
    /// # Errors
    /// As [`Job::run`](crate::Job::run).
    pub fn run(
        &mut self,
        reader: Reader<'_>,
        sink: Sink<'_>,
        mut found: impl FnMut(Vec<Finding>, &AuditSummary) + Send,
    ) -> Result<StreamSummary, StreamError> {
        let task = Task {
            writing: Writing { subject: Subject::Records, ..Writing::default() },
            reads: OnlyColumns { names: Vec::new(), has_solutions: true },
            ..Task::default()
        };
        let first = self.summary.records;
        self.examine(task, reader, sink, false, |audit, batch, rows| {
            let (known, mut findings) = (&mut audit.summary.solution_columns, Vec::new());
            let column = batch.origin.solutions.as_ref().map(|(_, name)| name);
            known.extend(column.filter(|name| !known.contains(name)).cloned());
            audit.compare(batch, rows);
            for (record, row) in batch.iter().zip(rows) {
                audit.summary.add(record, row, &audit.keyer, audit.other_solutions);
                findings.extend(row.findings(record, audit.summary.records - first - 1));
            }
            found(findings, &audit.summary);
        })
    }

    /// The workers examine each record on its own. `take` then gets the batches in order, and may add faults. The
    /// records without one are passed on.
    fn examine(
        &mut self,
        task: Task<'_>,
        reader: Reader<'_>,
        sink: Sink<'_>,
        is_other_set: bool,
        take: impl FnMut(&mut Self, &Batch, &mut [Row]) + Send,
    ) -> Result<StreamSummary, StreamError> {
        let (solver, keyer) = (&self.solver.clone(), &self.keyer.clone());
        let shared = &Mutex::new((self, take));
        Run::all(task, reader, sink, || {
            let mut examiner = Examiner::new(solver, keyer, is_other_set);
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                let mut rows = examiner.examine(batch)?;
                out.in_order(|| {
                    let (audit, take) = &mut *locked(shared);
                    take(audit, batch, &mut rows);
                })?;
                if out.wants_rows() {
                    let clean = batch.iter().filter(|record| rows[record.row].faults.is_empty());
                    clean.for_each(|record| out.row(record, []));
                }
                Ok(())
            }
        })
    }

    /// Notes the records of `batch`, and adds their findings against all that came before to their `rows`. Each table
    /// has a short loop of its own, in which the waits for memory overlap.
    fn compare(&mut self, batch: &Batch, rows: &mut [Row]) {
        for (record, row) in batch.iter().zip(&mut *rows) {
            if let Some(earlier) =
                row.key.and_then(|key| self.seen.insert(key, record.file_name(), record.line()))
            {
                let kind =
                    if earlier.is_exact { FindingKind::Duplicate } else { FindingKind::Isomorph };
                row.faults.push((kind, earlier.to_string()));
            }
        }
        let is_duplicate =
            |row: &Row| row.faults.last().is_some_and(|(kind, _)| *kind == FindingKind::Duplicate);
        let solutions =
            rows.iter().filter(|row| !is_duplicate(row)).filter_map(|row| row.key?.solution);
        self.summary.sharing_solution +=
            solutions.filter(|it| !self.solutions.insert(it.exact)).count() as u64;
        if self.others.len() > 0 {
            rows.iter_mut()
                .for_each(|row| row.faults.extend(row.key.and_then(|key| self.in_other_sets(key))));
        }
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
