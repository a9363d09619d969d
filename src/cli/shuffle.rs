//! `ninefold shuffle`.

use anyhow::Result;
use ninefold::jobs::Shuffle;

use super::batch::{self, Printing};
use super::exit::Finished;
use super::flags::{BatchFlags, LabelledInputFlags, at_least_one};

/// Replace each puzzle by random isomorphs
///
/// Records keep their order and their other columns. Every other grid of a record, such as its
/// solution, is transformed to match. A column that depends on the grid in another way, such as a list
/// of steps, stops the run until --drop or --keep names it.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold shuffle train.csv --copies 10 --seed 1 -o augmented.csv")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// Write N isomorphs of each puzzle
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = at_least_one)]
    copies: u64,

    /// The same seed and input give the same output
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Keep this column, though only its whole grids can be transformed. It may be given several times
    #[arg(long, value_name = "COLUMN")]
    keep: Vec<String>,

    /// Leave this column out. It may be given several times
    #[arg(long, value_name = "COLUMN")]
    drop: Vec<String>,

    #[command(flatten)]
    input: LabelledInputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let mut job = Shuffle::new(args.seed);
    job.copies = args.copies;
    job.keep = args.keep;
    job.drop = args.drop;
    let printing = Printing::answers(&args.batch, args.batch.run.form());
    batch::run_plain(&job, &args.batch, args.input.hints()?, printing)
}
