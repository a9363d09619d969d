//! `ninefold hooks`.

use anyhow::Result;
use ninefold::jobs::SolveHooks;
use ninefold::{Hints, OutputFormat};

use super::batch;
use super::exit::Finished;
use super::flags::{BatchFlags, BudgetFlags};
use super::question::Question;

/// Solve Number Hooks puzzles, each given as ROW SUMS | COLUMN SUMS
///
/// The grid, of up to 32x32, is divided into nested L-shaped hooks. Hook 1 is the top left cell. Hook k
/// holds k copies of k, and its other cells are empty. Each row and column adds up to its sum.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  echo '6 11 15 8 15 | 9 13 10 8 15' | ninefold hooks --format pretty")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// Let each hook lie in any corner of the square that the larger ones leave
    #[arg(long)]
    free: bool,

    #[command(flatten)]
    question: Question,

    #[command(flatten)]
    budget: BudgetFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let Args { batch, question, .. } = &args;
    let form = batch.run.form().filter(|&form| form != OutputFormat::Npy);
    let (mode, answer) = question.mode(form)?;
    let mut job = SolveHooks::new(&args.budget.options().mode(mode))?;
    job.has_free_nesting = args.free;
    job.answer = answer;
    batch::run_plain(&job, batch, Hints::default(), question.printing(batch, form))
}
