//! `ninefold grade`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use ninefold::jobs::{Grading, Predictions, Scores};
use ninefold::lab::report::table::Table;
use ninefold::{GradeResult, Job, Score};

use super::batch::{Printing, Run};
use super::exit::{self, Finished};
use super::flags::{BatchFlags, BudgetFlags, LabelledInputFlags};
use super::input::{Sources, is_standard};
use super::output::Wanted;

/// Score a model's predictions against their puzzles
///
/// A prediction is a grid in any form, or a reply, of which only the final answer counts: the last
/// <answer> or \boxed, or else the last whole grid outside its reasoning.
/// Any completion that obeys the rules and keeps the clues is correct.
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

    /// Write a row for each record. `-` writes the rows in place of the summary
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
    let mut outputs = run.open([rows, Wanted::csv(csv), totals], &file)?;

    let predictions = match &args.prediction {
        Some(column) => Predictions::in_column(column),
        None => Predictions::in_file(file.reader(hints, 1))?,
    };
    let mut job = Grading::new(predictions, &args.budget.options())?;
    job.by.clone_from(&args.by);
    let printing = Printing { answers: output_if(appends), csv, form, format: None, appends };
    let counts = run.stream(|reader, sink| job.run(reader, sink), printing, &mut outputs)?;
    let summary = summary(&job.into_scores(), args.by.as_deref());
    outputs.write(&run.progress, [b"", b"", summary.as_bytes()], "");
    outputs.commit()?;
    if !has_summary && !flags.quiet {
        exit::tell(&summary);
    }
    Ok(run.finish(&counts, Vec::new()))
}

fn summary(Scores { all, groups, .. }: &Scores, by: Option<&str>) -> String {
    use GradeResult::{Correct, Invalid, Unreadable, Wrong};

    let results = [Correct, Wrong, Unreadable, Invalid]
        .map(|it| format!("{} {it}", HumanCount(all.count(it))));
    let title = format!(
        "Records: {} ({})",
        HumanCount(all.graded() + all.count(Invalid)),
        results.join(", ")
    );
    let mut table = Table::new(
        title,
        &["", ">graded", ">correct", ">accuracy", ">95% interval", ">blank cells"],
    );
    table.columns[0].0 = by.unwrap_or_default().into();
    let mut groups: Vec<_> =
        groups.iter().map(|(value, it)| (String::from_utf8_lossy(value), it)).collect();
    let number = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    groups.sort_by(|(first, _), (second, _)| number(first).total_cmp(&number(second)));
    for (value, score) in groups.iter().filter(|(_, score)| score.graded() > 0) {
        table.rows.push(row(if value.is_empty() { "(none)" } else { value }, score));
    }
    table.rows.push(row("all", all));
    table.to_text(false).trim_end().to_owned() + "\n"
}

fn row(name: &str, score: &Score) -> Vec<String> {
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);
    let interval =
        score.interval().map(|it| format!("{} to {}", percent(*it.start()), percent(*it.end())));
    let counts =
        [score.graded(), score.count(GradeResult::Correct)].map(|it| HumanCount(it).to_string());
    let shares = [score.accuracy().map(percent), interval, score.blank_accuracy().map(percent)];
    [name.into()].into_iter().chain(counts).chain(shares.map(Option::unwrap_or_default)).collect()
}
