//! `ninefold grade`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ninefold::jobs::{Grading, Predictions};
use ninefold::{AnswerTag, Job};

use super::batch::{Printing, Run};
use super::exit::{self, Finished};
use super::flags::{BatchFlags, BudgetFlags, LabelledInputFlags, at_least_one};
use super::input::{Sources, is_standard};
use super::output::Wanted;
use super::scores::summary;

/// Score a model's predictions against their puzzles
///
/// A prediction is a grid in any form, or a reply, of which only the final answer counts: the last
/// <answer> or \boxed, or else the last whole grid outside its reasoning.
/// Any completion that obeys the rules and keeps the clues is correct. A list of replies is so many
/// samples, and the summary then gives pass@k.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold grade results.jsonl --prediction reply --by level
  ninefold grade test.parquet --predictions predictions.npy --csv grades.csv")]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// The column with the predictions
    #[arg(long, value_name = "COLUMN", group = "source")]
    prediction: Option<String>,

    /// A file with one line for each record, or an array with one row for each
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "shard")]
    predictions: Option<PathBuf>,

    /// Also give the scores for each value of a column of the input, or of level, clues or technique
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Only take an answer that stands between <NAME> and </NAME>
    #[arg(long, value_name = "NAME")]
    answer_tag: Option<AnswerTag>,

    /// With lists of samples, give pass@k for these k [default: 1, 2, 4 and so on, and the fewest samples]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = at_least_one)]
    pass_at: Vec<u64>,

    /// Write a row for each prediction. `-` writes the rows in place of the summary
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// In place of the summary, write the input's own columns with the grade after them
    #[arg(long)]
    append: bool,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: LabelledInputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (hints, flags, csv) = (args.input.hints()?, &args.batch.run, args.csv.as_deref());
    let mut run = Run::new(&args.batch, hints.clone())?;
    let file = Sources::only(args.predictions.as_slice())?;
    ensure!(
        !(run.inputs.has_standard() && file.has_standard()),
        "standard input cannot be both the puzzles and --predictions"
    );
    let form = flags.form_with_columns();
    let appends = args.append || form.is_some();
    let has_summary = !appends && (flags.output.is_some() || !csv.is_some_and(is_standard));
    let output_if = |is_wanted: bool| is_wanted.then(|| flags.output_path());
    let rows = Wanted::new("the rows", output_if(appends), form);
    let totals = Wanted::text("the summary", output_if(has_summary));
    let mut outputs = run.open(&[rows, Wanted::csv(csv), totals], &file)?;

    let predictions = match &args.prediction {
        Some(column) => Predictions::in_column(column),
        None => Predictions::in_file(file.reader(hints, 1))?,
    };
    let mut job = Grading::new(predictions, &args.budget.options())?;
    job.by.clone_from(&args.by);
    job.answer_tag = args.answer_tag;
    let printing = Printing { answers: output_if(appends), csv, form, format: None, appends };
    let counts = run.stream(|reader, sink| job.run(reader, sink), printing, &mut outputs)?;
    let summary = summary(&job.into_scores(), args.by.as_deref(), &args.pass_at);
    outputs.write(&run.progress, &[b"", b"", summary.as_bytes()], "");
    outputs.commit()?;
    if !has_summary && !flags.quiet {
        exit::tell(&summary);
    }
    Ok(run.finish(&counts, Vec::new()))
}
