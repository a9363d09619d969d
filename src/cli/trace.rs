//! `ninefold trace`.

use anyhow::Result;
use indicatif::HumanCount;
use ninefold::jobs::{TraceForm, Tracing};
use ninefold::{Filter, StreamSummary, Trace};

use super::batch::{self, Printing};
use super::exit::Finished;
use super::flags::{BatchFlags, BudgetFlags, InputFlags, at_least_one};

/// Write a person's solving steps, as JSON or as training text
///
/// A step has its technique, what it places and removes, and the cells and digits that justify it.
/// Where the techniques run out, guesses and their undoing are steps too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold trace puzzles.txt -o traces.jsonl.zst
  ninefold trace train.parquet --chat --where 'length<=8000' -o chat.parquet
  ninefold trace finds.txt --scale se
  ninefold generate -n 1 --box 2x2 | ninefold trace --placements")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// Whose steps to take
    #[arg(long, value_enum, default_value_t)]
    scale: Scale,

    /// Place exactly one digit in each step, and take none back. What leads up to it is in its `because`
    #[arg(long)]
    placements: bool,

    /// Write the input's columns, and in `text` the puzzle, a sentence for each step, and the solution
    #[arg(long)]
    text: bool,

    /// Write that text as chat messages, in the columns `prompt` and `completion`
    #[arg(long)]
    chat: bool,

    /// Keep the records that pass a test, as for convert. It may also test the trace's `steps`, or its
    /// `length` in characters
    #[arg(long = "where", value_name = "TEST")]
    filters: Vec<Filter>,

    /// Cut a longer path after N steps, with the status `limit`
    #[arg(long, value_name = "N", default_value_t = Trace::MOST_STEPS as u64, value_parser = at_least_one)]
    max_steps: u64,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: InputFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Scale {
    /// The easiest technique that finds anything, for any shape
    #[default]
    Technique,
    /// Sudoku Explainer's, with their scores, for classic 9x9 clues
    Se,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let mut job = Tracing::new(&args.budget.options())?;
    job.is_by_placement = args.placements;
    job.is_of_explainer = args.scale == Scale::Se;
    job.most_steps = args.max_steps.try_into().unwrap_or(usize::MAX);
    job.form = TraceForm::of_flags(args.text, args.chat);
    job.filters = args.filters;
    let keeps_all = job.form == TraceForm::Json && job.filters.is_empty();
    let kept = |summary: &StreamSummary| match keeps_all {
        true => Vec::new(),
        false => vec![format!("{} kept", HumanCount(summary.kept))],
    };
    let form = job.form.output_format(args.batch.run.form());
    batch::run(
        &job,
        &args.batch,
        args.input.hints()?,
        Printing::answers(&args.batch, Some(form)),
        kept,
    )
}
