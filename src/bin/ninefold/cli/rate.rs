//! `ninefold rate`.

use anyhow::Result;
use ninefold::OutputFormat;
use ninefold::internal::RateJob;

use super::batch;
use super::exit::Finished;
use super::flags::{BatchFlags, InputFlags};

/// Grade puzzles by the hardest human technique that each needs
///
/// Each answer is a score from 1.0 to 10.0, the technique, and a level from 1 to 3, with tabs between
/// them. A puzzle without exactly one solution gets its verdict.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold rate puzzles.txt
  ninefold rate kaggle.csv --append -o rated.csv")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// Write the input's own columns, with the results after them
    #[arg(long)]
    append: bool,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let form = args.batch.run.binary_form().filter(|&form| form == OutputFormat::Parquet);
    let job = RateJob { appends: args.append || form.is_some(), form };
    batch::run_plain(&job, &args.batch, args.input.hints()?, form)
}
