//! `convert` as a job: what is asked for. `worker` does it for one chunk.

mod filter;
mod sample;
mod worker;

use std::sync::{Arc, Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::filter::Filter;
use self::sample::Sample;
use self::worker::Worker;
use super::answers::{Results, refuse};
use super::computed::{Computed, Facts};
use super::counts::Counts;
use super::job::{Job, Outlet};
use crate::batch::{Batch, Error, Turn, Unsuited};
use crate::format::{Added, Chunk, Format, Heading, Layout, OutputFormat, Records, RowWriter};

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
}

impl Conversion {
    /// The seed of the draws. All that decides which records are wanted goes into it.
    fn seed_of_sample(&self) -> u64 {
        let mut filters: Vec<String> = self.filters.iter().map(Filter::to_string).collect();
        filters.sort();
        let (size, by) = (self.sample.unwrap_or(0), self.by.as_deref().unwrap_or_default());
        xxh3_64_with_seed(format!("{size}\n{by}\n{}", filters.join("\n")).as_bytes(), self.seed)
    }
}

/// Why a text is no [`Computed`] column or no [`Filter`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConversionError(pub(super) String);

/// What `ninefold convert` does.
pub struct ConvertJob {
    conversion: Conversion,
    /// Whether a binary input is written as text, unless a form is given.
    pub prefers_text: bool,
}

/// How the records of one input are written.
struct Plan<'a> {
    /// `None` copies each line.
    form: Option<OutputFormat>,
    rows: RowWriter<'a>,
    added: Vec<Added>,
    has_new_puzzles: bool,
}

impl ConvertJob {
    /// A column that is listed twice is added once.
    pub fn new(mut conversion: Conversion) -> Self {
        for column in std::mem::take(&mut conversion.add) {
            if !conversion.add.contains(&column) {
                conversion.add.push(column);
            }
        }
        Self { conversion, prefers_text: false }
    }

    /// Says what is wrong with the request, whatever the input.
    pub fn check(&self) -> Result<(), String> {
        let Conversion { to, add, sample, by, blank, .. } = &self.conversion;
        match (to, blank) {
            (Some(form), _) if !form.has_columns() && !add.is_empty() => Err(format!(
                "the form {form} holds only puzzles; for more columns, write csv, tsv, jsonl, json or parquet"
            )),
            (Some(OutputFormat::Npy), Some(blank)) if *blank != '0' => {
                Err("an array always has 0 for a blank".into())
            }
            (_, Some(blank)) if blank.is_whitespace() || blank.is_control() => {
                Err(format!("{blank:?} cannot stand for a blank, because it cannot be seen"))
            }
            _ if by.is_some() && sample.is_none() => {
                Err("only a sample can be spread over a column; give its size".into())
            }
            _ => Ok(()),
        }
    }

    fn plan<'a>(&self, layout: &'a Arc<dyn Layout>) -> Plan<'a> {
        let Conversion { to, add, blank, .. } = &self.conversion;
        let (names, own_form) = (layout.named().names(), layout.form());
        let form = to.or(match own_form {
            OutputFormat::Line if add.is_empty() && blank.is_none() => None,
            form if !form.has_columns() && names.len() + add.len() > 1 => Some(OutputFormat::Csv),
            OutputFormat::Npy if self.prefers_text => Some(OutputFormat::Line),
            OutputFormat::Parquet if self.prefers_text => Some(OutputFormat::Jsonl),
            form => Some(form),
        });
        let is_taken = |column: Computed| {
            names.iter().any(|it| it.eq_ignore_ascii_case(column.column(false).name))
        };
        let mut rows = RowWriter::converting(layout, form);
        rows.keeps_strings = blank.is_none() && own_form.has_columns();
        Plan {
            form,
            rows,
            added: add.iter().map(|&column| column.column(is_taken(column))).collect(),
            has_new_puzzles: blank.is_some() || form != Some(own_form),
        }
    }
}

impl Job for ConvertJob {
    fn run(&self, mut batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        batch.hints.needs_all_grids = self.conversion.to.is_none_or(OutputFormat::has_columns)
            && batch.hints.column.is_none();
        self.check().map_err(|why| Error::Stopped(Unsuited(why).into()))?;
        let sample = self.conversion.sample.map(|size| Mutex::new(Sample::new(size)));
        let sample = sample.as_ref();
        let new_worker = || {
            let mut facts = Facts::default();
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let (conversion, plan) = (&self.conversion, self.plan(&chunk.layout));
                let mut worker = Worker { conversion, plan, chunk, records, facts: &mut facts };
                match worker.work(sample, &mut turn.output) {
                    Ok(()) => std::ops::ControlFlow::Continue(()),
                    Err(why) => refuse(turn, &chunk.input_name, why),
                }
            }
        };
        let close = |results: &mut Results| {
            let rows =
                sample.map(|it| it.lock().unwrap_or_else(PoisonError::into_inner).take_rows());
            for row in rows.into_iter().flatten() {
                results.counts.kept += 1;
                results.counts.guarded += row.guarded;
                results.begin_answer(row.format);
                results.answers.extend(row.text);
            }
        };
        batch.answer_then(self, new_worker, close, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        let plan = self.plan(layout);
        plan.rows.heading(&plan.added, plan.has_new_puzzles)
    }

    fn format(&self, own: Format) -> Format {
        match self.conversion.to {
            Some(OutputFormat::Grid) => Format::Grid,
            Some(OutputFormat::Pretty) => Format::Pretty,
            None if self.conversion.add.is_empty() => own,
            _ => Format::Line,
        }
    }
}
