//! `split`: parts of a data set that cannot leak into each other.
//!
//! The inputs are read twice. `survey` finds the groups of related records, `allot` gives each group to a part, and
//! the second pass writes all parts side by side.

mod allot;
mod size;
mod survey;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::allot::{Allotment, Portion};
pub use self::size::PartSize;
use self::survey::{Survey, checksum};
use crate::corpus::Apart;
use crate::format::{Batch, StreamError};
use crate::solver::{Options, OptionsError, Solver};
use crate::stream::{Output, Reader, Sink, StreamSummary, write_parts};

/// Divides a data set into parts, and keeps related records in one part. Each record keeps its columns, and each part
/// the order of the inputs. An invalid record goes to no part.
///
/// ```
/// use ninefold::jobs::{Part, PartSize, Split};
/// use ninefold::{Options, Reader, Sink};
///
/// let (mut train, mut test) = (Vec::new(), Vec::new());
/// let parts = vec![
///     Part::new("train", PartSize::Rest, Sink::to(&mut train)),
///     Part::new("test", "10%".parse()?, Sink::to(&mut test)),
/// ];
/// let summary = Split::new(&Options::new())?.run(Reader::open("datasets/hard.txt"), parts, |_| Ok(()))?;
/// assert_eq!(summary.parts[1].records, 50);
/// assert_eq!(String::from_utf8(train)?.lines().count(), 450);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Split {
    /// The column whose values each part gets in the same mix. It may be a computed one.
    pub by: Option<String>,
    /// Which records are related.
    pub apart: Apart,
    /// The same seed, inputs and request give the same parts.
    pub seed: u64,
    solver: Solver,
}

/// One output of a [`Split`].
#[derive(Debug)]
pub struct Part<'a> {
    name: String,
    size: PartSize,
    sink: Sink<'a>,
}

impl<'a> Part<'a> {
    /// `name` is what messages call it.
    pub fn new(name: &str, size: PartSize, sink: Sink<'a>) -> Self {
        Self { name: name.into(), size, sink }
    }
}

/// What a [`Split`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SplitSummary {
    /// What it has read, and how many records it has written in all.
    pub stream: StreamSummary,
    /// The groups of related records.
    pub groups: u64,
    /// The values of the column [`Split::by`], in the order of their first records. A missing one is empty.
    pub values: Vec<String>,
    /// One for each part.
    pub parts: Vec<PartSummary>,
}

/// What one part of a [`Split`] has got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartSummary {
    /// The records that it has. They differ from `wanted` by at most a tenth, and only if whole groups do not add up to that.
    pub records: u64,
    /// The records that its size asks for.
    pub wanted: u64,
    /// Its records with each of [`SplitSummary::values`].
    pub mix: Vec<u64>,
}

/// Why a [`Split`] has failed. No part has got any bytes, unless it is a [`SplitError::Stream`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// An input or a sink has failed.
    #[error(transparent)]
    Stream(#[from] StreamError),
    /// The sizes make no sense, or do not fit the number of records.
    #[error("{0}")]
    Request(String),
    /// The groups of related records are so few that some part cannot get its size or its mix.
    #[error("{detail}")]
    TooFewGroups {
        /// Which part that is, and how close it came.
        detail: String,
        /// The strictest level with enough groups, if there is one.
        would_work: Option<Apart>,
    },
}

impl Split {
    /// A puzzle is solved, and a computed column worked out, within the budget of `options`. A record that meets it goes to no part.
    ///
    /// # Errors
    /// As [`Solver::new`].
    pub fn new(options: &Options) -> Result<Self, OptionsError> {
        let solver = Solver::proving_uniqueness(options)?;
        Ok(Self { by: None, apart: Apart::default(), seed: 1, solver })
    }

    /// Writes the records of `reader` to the `parts`. `progress` gets the messages and the totals while the inputs are
    /// first read, and an error from it ends the run. An input that cannot be read twice is first copied to a temporary file.
    ///
    /// # Errors
    /// See [`SplitError`].
    pub fn run(
        &self,
        reader: Reader<'_>,
        parts: Vec<Part<'_>>,
        progress: impl FnMut(Output<'_>) -> std::io::Result<()> + Send,
    ) -> Result<SplitSummary, SplitError> {
        size::check(&parts.iter().map(|part| part.size).collect::<Vec<_>>())?;
        let drops_columns =
            |part: &&Part<'_>| part.sink.form.is_some_and(|form| !form.has_columns());
        if let Some(part) =
            parts.iter().find(drops_columns).filter(|_| reader.hints.regions_column.is_some())
        {
            let why = format!(
                "{} would lose the jigsaws' maps; give it a form with columns, such as csv",
                part.name
            );
            return Err(SplitError::Request(why));
        }
        let sizes: Vec<(&str, PartSize)> = parts.iter().map(|it| (&*it.name, it.size)).collect();
        let mut inputs = reader.into_rereadable()?;
        let draft = self.draft(inputs.next_pass(), self.apart, &sizes, Sink::new(progress))?;
        if let Some(detail) = draft.objection(self, &sizes) {
            drop(draft);
            let mut would_work = None;
            for apart in Apart::ALL.into_iter().filter(|&apart| apart < self.apart) {
                let other = self.draft(inputs.next_pass(), apart, &sizes, Sink::new(|_| Ok(())))?;
                if other.objection(self, &sizes).is_none() {
                    would_work = Some(apart);
                    break;
                }
            }
            return Err(SplitError::TooFewGroups { detail, would_work });
        }
        let sinks = parts.into_iter().map(|part| part.sink).collect();
        Ok(draft.write(inputs.next_pass(), sinks)?)
    }

    fn draft(
        &self,
        reader: Reader<'_>,
        apart: Apart,
        parts: &[(&str, PartSize)],
        sink: Sink<'_>,
    ) -> Result<Draft, SplitError> {
        let (survey, read) = Survey::of(reader, (apart, self.by.as_deref()), &self.solver, sink)?;
        let groups = survey.groups();
        let mut sizes = size::counts(parts, groups.records())?;
        sizes.push(groups.records() - sizes.iter().sum::<u64>());
        let mut allotment = Allotment::best(&groups, &sizes, parts.len(), self.seed);
        allotment.portions.truncate(parts.len());
        Ok(Draft { survey, read, allotment })
    }
}

/// The part of each record, before any is written.
struct Draft {
    survey: Survey,
    read: StreamSummary,
    /// A group whose part has no portion is left out.
    allotment: Allotment,
}

impl Draft {
    /// Why it will not do, if some part is too far from its size or its mix.
    fn objection(&self, split: &Split, parts: &[(&str, PartSize)]) -> Option<String> {
        let named = self.allotment.portions.iter().zip(parts.iter().map(|&(name, _)| name));
        let flawed = named.filter(|(portion, _)| !portion.is_acceptable());
        let (portion, name) = flawed.min_by_key(|(portion, _)| portion.wanted())?;
        let miss = match portion.value_out_of_mix().filter(|_| portion.has_its_size()) {
            Some(value) => format!(
                "{} records with the {} {:?} in place of {}",
                portion.counts[value],
                split.by.as_deref().unwrap_or_default(),
                String::from_utf8_lossy(&self.survey.values[value]),
                portion.quotas[value]
            ),
            None => format!("{} records in place of {}", portion.size(), portion.wanted()),
        };
        let (apart, groups) = (split.apart, self.allotment.part_of_group.len());
        let noun = if groups == 1 { "group" } else { "groups" };
        Some(format!(
            "with {apart} kept apart, the records make only {groups} {noun}, so {name} would get {miss}"
        ))
    }

    fn write(self, reader: Reader<'_>, sinks: Vec<Sink<'_>>) -> Result<SplitSummary, StreamError> {
        let Self { survey, mut read, allotment } = self;
        let sum = AtomicU64::new(0);
        let deal = |batch: &Batch, rows_of_parts: &mut [Vec<usize>]| {
            sum.fetch_add(checksum(batch, batch.first_number), Relaxed);
            for row in 0..batch.records.len() {
                let group = survey.group_of(batch.first_number + row as u64);
                let part = group.map(|group| usize::from(allotment.part_of_group[group]));
                if let Some(rows) = part.and_then(|part| rows_of_parts.get_mut(part)) {
                    rows.push(row);
                }
            }
        };
        let written = write_parts(reader, sinks, &deal)?;
        if sum.into_inner() != survey.checksum {
            return Err(StreamError::unsuited("an input has changed while it was being split"));
        }
        (read.kept, read.guarded) = (written.kept, written.guarded);
        let of_part = |portion: &Portion| PartSummary {
            records: portion.size(),
            wanted: portion.wanted(),
            mix: portion.counts.clone(),
        };
        Ok(SplitSummary {
            stream: read,
            groups: allotment.part_of_group.len() as u64,
            values: survey.values.iter().map(|text| String::from_utf8_lossy(text).into()).collect(),
            parts: allotment.portions.iter().map(of_part).collect(),
        })
    }
}
