//! Joining the encoded batches into one output, in their order.

use std::io::{self, Write};
use std::sync::Arc;

use super::plan::{Encoded, Plan, Way};
use super::staged::StagedWriter;
use crate::format::arrow::TableWriter;
use crate::format::csv_cell::Guarded;
use crate::format::failure::StreamError;
use crate::format::grid_text::Format;
use crate::format::npy::ArrayWriter;
use crate::format::output_format::OutputFormat;
use crate::format::text::lines;

/// What has been written, as far as it decides what goes before the next answer.
#[derive(Default)]
pub(crate) struct OrderedWriter {
    /// The plan of the first input whose layout is known, and that of the last batch.
    first: Option<Arc<Plan>>,
    last: Option<Arc<Plan>>,
    /// The last header that was written.
    header: Vec<u8>,
    format: Option<Format>,
    file: Option<File>,
}

/// What a form does with the batches. Text is only passed on.
enum File {
    Text,
    JsonArray {
        has_items: bool,
    },
    Array(ArrayWriter),
    Staged(StagedWriter),
    /// The first table gives the file its columns.
    Typed(Option<Box<TableWriter>>),
}

impl File {
    fn new(plan: &Plan) -> Self {
        match (plan.way, plan.form) {
            (Way::Staged, _) => Self::Staged(StagedWriter::new()),
            (Way::Typed, _) => Self::Typed(None),
            (_, Some(OutputFormat::Npy)) => Self::Array(ArrayWriter::new()),
            (_, Some(OutputFormat::Json)) => Self::JsonArray { has_items: false },
            _ => Self::Text,
        }
    }
}

impl OrderedWriter {
    pub fn has_begun(&self) -> bool {
        self.last.is_some()
    }

    /// Goes on after another shard, which has written what leads up to the first answer of `plan`.
    pub fn resume(&mut self, plan: &Plan) {
        self.header.clone_from(&plan.header);
    }

    /// Writes `encoded`, and adds the guarded cells of a header to its count.
    pub fn push(&mut self, encoded: &mut Encoded, out: &mut dyn Write) -> Result<(), StreamError> {
        let Some(plan) = encoded.plan.clone() else { return Ok(()) };
        self.lead_up_to(&plan, encoded, out)?;
        let written = match self.file.get_or_insert_with(|| File::new(&plan)) {
            File::Typed(writer) if plan.way == Way::Typed => {
                for table in encoded.tables.drain(..) {
                    let form = plan.form.unwrap_or(OutputFormat::Parquet);
                    let new = || TableWriter::new(form, &plan.origin, &table).map(Box::new);
                    let known = writer.take().map_or_else(new, Ok)?;
                    writer.insert(known).push(table, &plan.origin, out)?;
                }
                Ok(())
            }
            File::Staged(writer) if plan.way == Way::Staged => {
                encoded.staged.drain(..).try_for_each(|staged| writer.push(staged))
            }
            _ if matches!(plan.way, Way::Typed | Way::Staged) && encoded.records > 0 => {
                return Err(plan
                    .origin
                    .unsuited("one output cannot hold both it and the broken records before it"));
            }
            File::Typed(_) | File::Staged(_) => Ok(()),
            File::Text => out.write_all(&encoded.text),
            File::JsonArray { has_items } => write_items(&encoded.text, has_items, out),
            File::Array(writer) => writer.push(&encoded.array),
        };
        written.map_err(StreamError::of_sink)
    }

    /// Writes what stands between the last answer and the first of the next shard, which has `plan` and is
    /// to a record in the format `own`.
    pub fn lead_up_to_next_shard(
        &mut self,
        plan: Arc<Plan>,
        own: Format,
        out: &mut dyn Write,
    ) -> Result<Guarded, StreamError> {
        let mut nothing =
            Encoded { formats: Some((plan.format(own), plan.format(own))), ..Encoded::default() };
        if matches!(self.file, Some(File::Text)) {
            self.lead_up_to(&plan, &mut nothing, out)?;
        }
        Ok(nothing.guarded)
    }

    fn lead_up_to(
        &mut self,
        plan: &Arc<Plan>,
        encoded: &mut Encoded,
        out: &mut dyn Write,
    ) -> Result<(), StreamError> {
        let is_new = self
            .last
            .replace(plan.clone())
            .is_none_or(|last| !Arc::ptr_eq(&last.origin, &plan.origin));
        if is_new && plan.origin.is_known {
            let first = self.first.get_or_insert_with(|| plan.clone());
            if !plan.joins(first) {
                return Err(plan.origin.unsuited(format!(
                    "its columns, size or symbols differ from those of {}, and one output cannot hold both; give it a run of its own",
                    first.origin.name
                )));
            }
        }
        let mut lead = Vec::new();
        if let Some((first, last)) = encoded.formats
            && self.format.replace(last).is_some_and(|previous| previous.is_apart_from(first))
        {
            lead.push(b'\n');
        }
        if plan.header != self.header && !plan.origin.is_table_without_rows() {
            self.header.clone_from(&plan.header);
            lead.extend_from_slice(&plan.header);
            encoded.guarded += plan.guarded;
        }
        out.write_all(&lead).map_err(StreamError::of_sink)
    }

    /// Gives the outputs whose columns are still open the same columns and types.
    pub fn share_columns(writers: &mut [Self]) {
        let staged = writers.iter_mut().filter_map(|writer| match &mut writer.file {
            Some(File::Staged(staged)) => Some(staged),
            _ => None,
        });
        StagedWriter::share_columns(&mut staged.collect::<Vec<_>>());
    }

    /// Writes the rest, and returns the number of cells that it has guarded there. `of_nothing` is the plan
    /// for an output that has had no batch.
    pub fn finish(
        self,
        of_nothing: &Plan,
        threads: usize,
        out: &mut (dyn Write + Send),
    ) -> Result<Guarded, StreamError> {
        let plan = self.first.as_deref().or(self.last.as_deref()).unwrap_or(of_nothing);
        let written = match self.file.unwrap_or_else(|| File::new(plan)) {
            File::Text if plan.origin.is_table_without_rows() => out.write_all(&plan.header),
            File::Text => Ok(()),
            File::JsonArray { has_items } => {
                out.write_all(if has_items { b"\n]\n" } else { b"[]\n" })
            }
            File::Array(writer) => writer.finish(plan.origin.notation.shape.cells(), out),
            File::Staged(writer) => return writer.finish(plan, threads, out),
            File::Typed(Some(writer)) => return writer.finish(out).map(|()| 0),
            File::Typed(None) => return StagedWriter::new().finish(plan, threads, out),
        };
        written.map(|()| 0).map_err(StreamError::of_sink)
    }
}

/// Writes each line of `text` as an item of an array.
fn write_items(text: &[u8], has_items: &mut bool, out: &mut dyn Write) -> io::Result<()> {
    let mut items = Vec::with_capacity(text.len());
    for line in lines(text) {
        items.extend(if std::mem::replace(has_items, true) { b",\n" } else { b"[\n" });
        items.extend_from_slice(line);
    }
    out.write_all(&items)
}
