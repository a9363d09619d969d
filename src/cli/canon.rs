//! `ninefold canon`.

use anyhow::{Result, ensure};
use ninefold::jobs::Canon;

use super::batch::{self, Printing};
use super::exit::Finished;
use super::flags::{BatchFlags, InputFlags};

/// Write each puzzle's minlex form, which all its isomorphs share
///
/// The form is the smallest string among the isomorphs, with blanks lowest.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold canon --unique puzzles.txt -o classes.txt
  ninefold canon --append train.csv -o with-forms.csv")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// Write each form only for the first puzzle that has it
    #[arg(long)]
    unique: bool,

    /// Write the form of the pattern: which cells hold clues, whatever their digits. In the input, a
    /// digit, x or * then marks a clue
    #[arg(long)]
    pattern: bool,

    /// Write the input's own columns, with the form after them
    #[arg(long)]
    append: bool,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    ensure!(
        !(args.unique && args.batch.shard.is_some()),
        "--unique compares all records, so it cannot be split; run the shards without it, and then --unique on their outputs"
    );
    let form = args.batch.run.form().filter(|form| form.has_columns() || !args.append);
    let job = Canon { is_of_pattern: args.pattern, is_unique: args.unique };
    let printing = Printing::answers(&args.batch, form).appending(args.append);
    batch::run_plain(&job, &args.batch, args.input.hints()?, printing)
}
