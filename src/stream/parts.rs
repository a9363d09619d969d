//! One pass over the inputs that writes each record to one of several outputs.

use std::sync::Arc;

use super::drive::{Done, Totals, drive};
use super::inputs::{Inputs, Neighbours};
use super::reader::Reader;
use super::run::Answers;
use super::sink::Sink;
use super::summary::StreamSummary;
use crate::batch::{Reusable, Turn};
use crate::format::{
    Batch, Encoded, OrderedWriter, Origin, OutputFormat, Plan, Results, StreamError, Subject,
    Writing,
};

/// Adds the rows of a batch to the lists of the outputs that get them. The batch knows its first number.
type Deal<'a> = &'a (dyn Fn(&Batch, &mut [Vec<usize>]) + Sync);

/// What a worker has made of a batch, for each output.
#[derive(Default)]
struct EncodedParts(Vec<Encoded>);

impl Reusable for EncodedParts {
    fn clear(&mut self) {
        self.0.iter_mut().for_each(Encoded::clear);
    }
}

/// Writes the records as a conversion does, in the form of each sink. The outputs get the same columns and types.
pub(crate) fn write_parts(
    mut reader: Reader<'_>,
    mut sinks: Vec<Sink<'_>>,
    deal: Deal<'_>,
) -> Result<StreamSummary, StreamError> {
    let writing_of = |sink: &Sink<'_>| Writing {
        subject: Subject::Converted,
        form: sink.form,
        prefers_text: sink.prefers_text,
        ..Writing::default()
    };
    let writings: Vec<Writing> = sinks.iter().map(writing_of).collect();
    let plans_for = |origin: &Arc<Origin>| -> Vec<Arc<Plan>> {
        writings.iter().map(|writing| Plan::new(writing, origin, Vec::new()).into()).collect()
    };
    let has_columns = sinks.iter().any(|sink| sink.form.is_none_or(OutputFormat::has_columns));
    reader.hints.needs_all_grids = has_columns && reader.hints.column.is_none();

    let new_worker = || {
        let (mut plans, mut rows_of_parts) =
            (Vec::<Arc<Plan>>::new(), vec![Vec::new(); writings.len()]);
        let mut results = Results::default();
        move |batch: &mut Batch, turn: &mut Turn<'_, '_, Done<EncodedParts>>| {
            if plans.first().is_none_or(|plan| !Arc::ptr_eq(&plan.origin, &batch.origin)) {
                plans = plans_for(&batch.origin);
            }
            deal(batch, &mut rows_of_parts);
            let EncodedParts(all) = &mut turn.output.output;
            all.resize_with(plans.len(), Encoded::default);
            for ((plan, encoded), rows) in plans.iter().zip(all).zip(&mut rows_of_parts) {
                results.rows.clear();
                results.rows.append(rows);
                encoded.plan = Some(plan.clone());
                if !results.rows.is_empty() || plan.is_typed() {
                    plan.push_records(encoded, batch, &results)?;
                }
                encoded.end_batch(batch);
            }
            Ok(())
        }
    };

    let (threads, neighbours) = (reader.thread_count(), Neighbours::default());
    let of_nothing = plans_for(&Origin::of_nothing(&reader.hints).into());
    let mut totals = Totals { cancel: reader.cancel.clone(), ..Totals::default() };
    let mut writers: Vec<OrderedWriter> = sinks.iter().map(|_| OrderedWriter::default()).collect();
    let inputs = Inputs::new(reader, &neighbours, totals.bytes_read.clone())?;
    drive(inputs, (threads, true), new_worker, |done| {
        totals.add(done)?;
        for ((writer, sink), encoded) in writers.iter_mut().zip(&mut sinks).zip(&mut done.output.0)
        {
            writer.push(encoded, &mut Answers(sink, &totals))?;
            totals.summary.kept += encoded.records;
            totals.summary.guarded += encoded.guarded;
        }
        Ok(())
    })?;
    OrderedWriter::share_columns(&mut writers);
    for ((writer, sink), plan) in writers.into_iter().zip(&mut sinks).zip(of_nothing) {
        totals.summary.guarded += writer.finish(&plan, threads, &mut Answers(sink, &totals))?;
    }
    Ok(totals.summary)
}
