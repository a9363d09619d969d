//! `ninefold rate`.

use anyhow::{Result, ensure};
use clap::builder::TypedValueParser;
use ninefold::Computed;
use ninefold::jobs::Rate;

use super::batch::{self, Printing};
use super::exit::Finished;
use super::flags::{BatchFlags, BudgetFlags, InputFlags, one_of};

/// Rate puzzles by their hardest technique, or on another scale
///
/// By technique, each answer is a score from 1.0 to 10.0, the technique, and a level from 1 to 3, with tabs between
/// them. A puzzle without exactly one solution gets its verdict.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold rate puzzles.txt
  ninefold rate hardest.txt --scale depth
  ninefold rate finds.txt --scale se --forum
  ninefold rate kaggle.csv --append -o rated.csv")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// What to measure. `se`, `depth` and `backdoor` take only classic 9x9 clues
    #[arg(long, default_value = "technique", value_parser = scale_names())]
    scale: Scale,

    /// With --scale se, write each puzzle and then its rating, as in ED=8.3/1.2/1.2
    #[arg(long, conflicts_with = "append")]
    forum: bool,

    /// Write the input's own columns, with the results after them
    #[arg(long)]
    append: bool,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: InputFlags,
}

/// `None` is by technique. Under this name, clap does not take it for an optional flag.
type Scale = Option<Computed>;

fn scale_names() -> impl TypedValueParser<Value = Scale> {
    one_of([
        ("technique", "The hardest human technique", None),
        ("se", "Sudoku Explainer's three ratings, as in 8.3/1.2/1.2", Some(Computed::Se)),
        ("depth", "Trial-and-error depth: 0 to 2, or 3 for more", Some(Computed::Depth)),
        ("backdoor", "The fewest cells after which singles finish", Some(Computed::Backdoor)),
        ("guesses", "The engine's mean guesses over 50 isomorphs", Some(Computed::Guesses)),
    ])
}

pub(super) fn run(args: Args) -> Result<Finished> {
    ensure!(!args.forum || args.scale == Some(Computed::Se), "--forum needs --scale se");
    let mut job = Rate::new(args.scale, &args.budget.options())?;
    job.is_for_forum = args.forum;
    let printing = Printing::answers(&args.batch, args.batch.run.form_with_columns());
    batch::run_plain(&job, &args.batch, args.input.hints()?, printing.appending(args.append))
}
