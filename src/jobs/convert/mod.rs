//! `convert` as a job. A column is only computed for the records that cheaper tests have left.

mod choice;
mod copies;
mod sample;
mod top;

use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::choice::{Choice, Merit};
use self::top::Height;
use super::computed::{Computed, ConversionError};
use super::facts::{Facts, Named, cores_for};
use super::filter::Filter;
use crate::batch::locked;
use crate::format::{
    Batch, OnlyColumns, Origin, OutputFormat, Record, Slices, StreamError, Subject, Writing,
};
use crate::grid::Random;
use crate::solver::{Options, Solver, Status};
use crate::stream::{Job, Out, Reader, Run, Sink, StreamSummary, Task};

/// What [`Reader::convert`](crate::Reader::convert) does. By default it copies the records.
///
/// ```
/// use ninefold::{Computed, Conversion, OutputFormat, Reader};
///
/// let mut conversion = Conversion::default();
/// conversion.to = Some(OutputFormat::Csv);
/// conversion.add = vec![Computed::Solution, Computed::Level];
/// conversion.filters = vec!["clues<=25".parse()?];
/// conversion.sample = Some(30);
/// conversion.by = Some("level".into());
///
/// let mut table = Vec::new();
/// Reader::open("datasets/minimal.txt").convert(&conversion, &mut table)?;
/// let table = String::from_utf8(table)?;
/// assert!(table.starts_with("puzzle,solution,level\n"));
/// assert_eq!(table.lines().filter(|row| row.ends_with(",3")).count(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conversion {
    /// The form of the output. Without one, it is that of the input, or CSV if that has no room for
    /// the columns.
    pub to: Option<OutputFormat>,
    /// Columns after the input's own. One gets `ninefold_` in front if the input has its name.
    pub add: Vec<Computed>,
    /// A record is kept if it passes all of them.
    pub filters: Vec<Filter>,
    /// Keeps only so many of those, chosen at random, in their order.
    pub sample: Option<u64>,
    /// Keeps only so many of those, with the highest numbers in the column `by`, and writes the highest first.
    pub top: Option<u64>,
    /// The column over whose values the sample is spread evenly, or by which the top is chosen.
    pub by: Option<String>,
    /// The same one gives the same sample. A sample of another size, or with other filters or another
    /// column, is drawn independently.
    pub seed: u64,
    /// What stands for a blank cell of a puzzle.
    pub blank: Option<char>,
    /// The time after which the search for a puzzle's solution gives up. Its status is then `limit`.
    pub timeout: Option<Duration>,
    /// The nodes after which that search gives up.
    pub max_nodes: Option<u64>,
}

impl Conversion {
    /// Whether it chooses some records among all.
    fn chooses(&self) -> bool {
        self.sample.is_some() || self.top.is_some()
    }

    /// The seed of the draws. All that decides which records are wanted goes into it.
    fn seed_of_sample(&self) -> u64 {
        let mut filters: Vec<String> = self.filters.iter().map(Filter::to_string).collect();
        filters.sort();
        let (size, by) = (self.sample.unwrap_or(0), self.by.as_deref().unwrap_or_default());
        xxh3_64_with_seed(format!("{size}\n{by}\n{}", filters.join("\n")).as_bytes(), self.seed)
    }

    /// Checks what can be checked whatever the input.
    ///
    /// # Errors
    /// If the request makes no sense.
    pub fn check(&self) -> Result<(), ConversionError> {
        let why = match (self.to, self.blank) {
            (Some(form), _) if !form.has_columns() && !self.add.is_empty() => format!(
                "the form {form} holds only puzzles; for more columns, write csv, tsv, jsonl, json, parquet or arrow"
            ),
            (Some(OutputFormat::Npy), Some(blank)) if blank != '0' => {
                "an array always has 0 for a blank".into()
            }
            (_, Some(blank)) if blank.is_whitespace() || blank.is_control() => {
                format!("{blank:?} cannot stand for a blank, because it cannot be seen")
            }
            _ if self.sample.is_some() && self.top.is_some() => {
                "it keeps either a sample or the top, not both".into()
            }
            _ if self.top.is_some() && self.by.is_none() => {
                "the top needs the column by which it is chosen".into()
            }
            _ if self.by.is_some() && !self.chooses() => {
                "a column to go by needs the size of a sample or of the top".into()
            }
            _ => return Ok(()),
        };
        Err(ConversionError(why))
    }
}

impl Reader<'_> {
    /// Writes the records to `out` as `conversion` says. A malformed record keeps its place, unless
    /// there is a filter, a sample or a top.
    ///
    /// # Errors
    /// As [`Reader::for_each`], or if an input lacks a column or cannot be written in that form.
    pub fn convert(
        self,
        conversion: &Conversion,
        mut out: impl Write + Send,
    ) -> Result<StreamSummary, StreamError> {
        let summary = conversion.run(self, Sink::to(&mut out))?;
        out.flush().map(|()| summary).map_err(StreamError::of_sink)
    }
}

impl Job for Conversion {
    fn run(&self, mut reader: Reader<'_>, sink: Sink<'_>) -> Result<StreamSummary, StreamError> {
        let mut request = Self { to: self.to.or(sink.form), add: Vec::new(), ..self.clone() };
        for column in &self.add {
            request.add.extend((!request.add.contains(column)).then_some(column));
        }
        request.check().map_err(StreamError::unsuited)?;
        let options = Options::new().timeout(self.timeout).max_nodes(self.max_nodes);
        let solver = &Solver::new(&reader.cancel.iter().fold(options, Options::cancel))
            .map_err(StreamError::unsuited)?;
        reader.hints.needs_all_grids =
            request.to.is_none_or(OutputFormat::has_columns) && reader.hints.column.is_none();
        reader.needs_numbers = self.chooses();

        let request = &request;
        let columns = |origin: &Origin| {
            request.add.iter().map(|&it| it.column(is_taken(it, origin))).collect()
        };
        let names: Vec<String> =
            self.filters.iter().map(|filter| &filter.column).chain(&self.by).cloned().collect();
        let named = names.iter().filter_map(|name| Computed::named(name));
        let cores = &cores_for(&mut reader, named.chain(self.add.iter().copied()));
        let task = Task {
            writing: Writing {
                subject: Subject::Converted,
                form: request.to,
                blank: self.blank,
                ..Writing::default()
            },
            columns: Some(&columns),
            reads: OnlyColumns { names, has_solutions: false },
            ..Task::default()
        };
        let choice = self.sample.map(Choice::sample).or(self.top.map(Choice::top)).map(Mutex::new);
        let mut run = Run::start(task, reader, sink, || {
            let (mut worker, choice) =
                (Worker { request, facts: Facts::new(solver, cores) }, choice.as_ref());
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                let kept = worker.filtered(batch)?;
                let done = match choice {
                    Some(choice) => worker
                        .offers(batch, &kept)
                        .and_then(|offers| locked(choice).offer(batch, offers)),
                    None => worker.give(batch, &kept, out),
                };
                worker.end_batch(out);
                done
            }
        })?;
        if let Some(choice) = &choice {
            run.resume(locked(choice).take_batches()?, || {
                let mut worker = Worker { request, facts: Facts::new(solver, cores) };
                move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                    worker
                        .give(batch, &batch.iter().collect::<Vec<_>>(), out)
                        .map(|()| worker.end_batch(out))
                }
            })?;
        }
        let mut summary = run.finish()?;
        summary.uneven_sample =
            choice.zip(self.by.as_ref()).and_then(|(choice, by)| locked(&choice).unevenness(by));
        Ok(summary)
    }
}

/// Whether the input has a column with the name of `column`, which then gets a prefix.
fn is_taken(column: Computed, origin: &Origin) -> bool {
    origin.has_column(column.name(false))
}

impl Conversion {
    /// The column that a test or [`Conversion::by`] means by `name`.
    fn named(&self, name: &str, batch: &Batch) -> Result<Named, StreamError> {
        let added = self.add.iter().find(|&&it| it.name(is_taken(it, &batch.origin)) == name);
        added.map_or_else(|| Named::in_batch(name, batch), |&column| Ok(Named::Computed(column)))
    }
}

struct Worker<'a> {
    request: &'a Conversion,
    facts: Facts,
}

impl Worker<'_> {
    /// The records that pass all tests.
    fn filtered<'b>(&mut self, batch: &'b Batch) -> Result<Vec<Record<'b>>, StreamError> {
        let request = self.request;
        let keeps_faults = request.filters.is_empty() && !request.chooses();
        let records = batch.iter().filter(|it| keeps_faults || it.index().is_some()).collect();
        self.facts.passing(&request.filters, |name| request.named(name, batch), batch, records)
    }

    /// The row and the merit of each of `records`. One without a value in the column [`Conversion::by`] has none.
    fn offers(
        &mut self,
        batch: &Batch,
        records: &[Record<'_>],
    ) -> Result<Vec<(usize, Merit)>, StreamError> {
        let (request, mut values) = (self.request, Slices::default());
        match request.by.as_ref().filter(|_| !records.is_empty()) {
            Some(name) => {
                let column = (&request.named(name, batch)?, None);
                self.facts
                    .each_text(column, batch, records, |text| values.push(text.trim_ascii()))?;
            }
            None => values.ends.resize(records.len(), 0),
        }
        let (seed, mut offers) = (request.seed_of_sample(), Vec::new());
        for (record, value) in records.iter().zip(values.iter()) {
            let merit = if request.top.is_some() {
                let height = Height::of(value).map_err(|()| no_number(*record, request, value))?;
                height.map(Merit::Height)
            } else {
                let word = Random::new(seed, batch.first_number + record.row as u64).word();
                (request.by.is_none() || !value.is_empty()).then(|| Merit::Draw(value.into(), word))
            };
            offers.extend(merit.map(|merit| (record.row, merit)));
        }
        Ok(offers)
    }

    fn give(
        &mut self,
        batch: &Batch,
        records: &[Record<'_>],
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(), StreamError> {
        let columns = &self.request.add;
        self.facts.learn(columns, batch, records)?;
        for &record in records {
            out.row(record, columns.iter().map(|&column| self.facts.value(column, record)));
        }
        Ok(())
    }

    fn end_batch(&mut self, out: &mut Out<'_, '_, '_>) {
        (0..self.facts.limited()).for_each(|_| out.summary().count_status(Status::LimitReached));
        self.facts.begin();
    }
}

fn no_number(record: Record<'_>, request: &Conversion, value: &[u8]) -> StreamError {
    /// So many characters show what a value is.
    const SHOWN: usize = 40;

    let shown: String = String::from_utf8_lossy(value).chars().take(SHOWN).collect();
    StreamError::unsuited(format!(
        "{}:{}: the top is chosen by numbers, and the {} {shown:?} is none",
        record.file(),
        record.line(),
        request.by.as_deref().unwrap_or_default()
    ))
}
