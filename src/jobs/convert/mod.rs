//! `convert` as a job. A column is only computed for the records that cheaper tests have left.

mod sample;

use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::sample::Drawn;
use super::computed::{Computed, ConversionError};
use super::facts::{Facts, Named};
use super::filter::Filter;
use crate::batch::locked;
use crate::format::{
    Batch, OnlyColumns, Origin, OutputFormat, Record, Refusal, StreamError, Subject, Writing,
};
use crate::grid::Random;
use crate::human::Cores;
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
    /// The column over whose values the sample is spread evenly.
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
            _ if self.by.is_some() && self.sample.is_none() => {
                "only a sample can be spread over a column; give its size".into()
            }
            _ => return Ok(()),
        };
        Err(ConversionError(why))
    }
}

impl Reader<'_> {
    /// Writes the records to `out` as `conversion` says. A malformed record keeps its place, unless
    /// there is a filter or a sample.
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
        reader.needs_numbers = self.sample.is_some();

        let request = &request;
        let columns = |origin: &Origin| {
            request.add.iter().map(|&it| it.column(is_taken(it, origin))).collect()
        };
        let names: Vec<String> =
            self.filters.iter().map(|filter| &filter.column).chain(&self.by).cloned().collect();
        let named = names.iter().filter_map(|name| Computed::named(name));
        reader.has_slow_records = named.chain(self.add.iter().copied()).any(Computed::is_slow);
        let cores = &Cores::new(reader.thread_count());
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
        let drawn = self.sample.map(|size| Mutex::new(Drawn::new(size)));
        let mut run = Run::start(task, reader, sink, || {
            let (mut worker, drawn) =
                (Worker { request, facts: Facts::new(solver, cores) }, drawn.as_ref());
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                let kept = worker.filtered(batch)?;
                let done = match drawn {
                    Some(drawn) => worker.offer(batch, kept, drawn),
                    None => worker.give(batch, &kept, out),
                };
                worker.end_batch(out);
                done
            }
        })?;
        if let Some(drawn) = drawn {
            run.resume(locked(&drawn).take_batches()?, || {
                let mut worker = Worker { request, facts: Facts::new(solver, cores) };
                move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                    worker
                        .give(batch, &batch.iter().collect::<Vec<_>>(), out)
                        .map(|()| worker.end_batch(out))
                }
            })?;
        }
        run.finish()
    }
}

/// Whether the input has a column with the name of `column`, which then gets a prefix.
fn is_taken(column: Computed, origin: &Origin) -> bool {
    origin.names.iter().any(|name| name.eq_ignore_ascii_case(column.name(false)))
}

struct Worker<'a> {
    request: &'a Conversion,
    facts: Facts,
}

impl Worker<'_> {
    fn named(&self, name: &str, batch: &Batch) -> Result<Named, StreamError> {
        let added =
            self.request.add.iter().find(|&&it| it.name(is_taken(it, &batch.origin)) == name);
        added.map_or_else(|| Named::in_batch(name, batch), |&column| Ok(Named::Computed(column)))
    }

    /// The records that pass all tests.
    fn filtered<'b>(&mut self, batch: &'b Batch) -> Result<Vec<Record<'b>>, StreamError> {
        let keeps_faults = self.request.filters.is_empty() && self.request.sample.is_none();
        let mut kept: Vec<Record<'_>> =
            batch.iter().filter(|it| keeps_faults || it.index().is_some()).collect();
        let mut tests = Vec::new();
        for filter in self.request.filters.iter().filter(|_| !kept.is_empty()) {
            let column = self.named(&filter.column, batch)?;
            let cost = match column {
                Named::Own(_) => 0,
                Named::Computed(column) => filter
                    .suits(column)
                    .map(|()| column.cost())
                    .map_err(|why| batch.origin.unsuited(why))?,
            };
            tests.push((cost, column, filter));
        }
        tests.sort_by_key(|&(cost, ..)| cost);
        for (_, column, filter) in tests {
            let mut verdicts = Vec::with_capacity(kept.len());
            self.facts.each_text((&column, Some(filter)), batch, &kept, |text| {
                verdicts.push(filter.can_test(text).then(|| filter.passes(text)))
            })?;
            if let Some(untested) = verdicts.iter().position(Option::is_none) {
                return Err(kept[untested].refused(Refusal::NotText));
            }
            kept = kept
                .into_iter()
                .zip(verdicts)
                .filter_map(|(record, passes)| passes?.then_some(record))
                .collect();
        }
        Ok(kept)
    }

    /// A record without a value in the column that the sample is spread over is in no group.
    fn offer(
        &mut self,
        batch: &Batch,
        kept: Vec<Record<'_>>,
        drawn: &Mutex<Drawn>,
    ) -> Result<(), StreamError> {
        let mut groups = Vec::new();
        match self.request.by.as_ref().filter(|_| !kept.is_empty()) {
            Some(name) => {
                let column = self.named(name, batch)?;
                self.facts.each_text((&column, None), batch, &kept, |text| {
                    groups.push(text.trim_ascii().to_vec())
                })?;
            }
            None => groups.resize(kept.len(), Vec::new()),
        }
        let seed = self.request.seed_of_sample();
        let in_groups = kept
            .iter()
            .zip(groups)
            .filter(|(_, group)| self.request.by.is_none() || !group.is_empty());
        let offers: Vec<_> = in_groups
            .map(|(record, group)| {
                (
                    record.row,
                    group,
                    Random::new(seed, batch.first_number + record.row as u64).word(),
                )
            })
            .collect();
        locked(drawn).offer(batch, offers)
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
