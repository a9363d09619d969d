//! `ninefold hunt`.

mod known;
mod near;
mod outsider;
mod search;

use anyhow::Result;
use ninefold::jobs::{Hunt, HuntStep};

use super::batch::{self, Printing};
use super::exit::Finished;
use super::flags::{BatchFlags, BudgetFlags, InputFlags, at_least_one};

/// Search near known 9x9 puzzles for harder or sparser ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold hunt search --for hardest puzzles.txt --time 1m -o hard.txt
  ninefold hunt near hard.txt --minimal --known hard.txt")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the clues that can each go, or say MINIMAL
    ///
    /// Any one of them can go, and the solution stays unique. Two together may not.
    #[command(after_help = "Example:\n  ninefold hunt redundant puzzles.txt")]
    Redundant(Records),
    Minimize(Minimize),
    /// Fill in naked and hidden singles, until none is left
    #[command(after_help = "Example:\n  ninefold hunt expand puzzles.txt")]
    Expand(Records),
    Near(near::Args),
    Search(search::Args),
}

#[derive(clap::Args)]
struct Records {
    #[command(flatten)]
    batch: BatchFlags,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: InputFlags,
}

/// Take clues away until none can go
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold hunt minimize puzzles.txt --seed 7
  ninefold hunt minimize puzzles.txt --all --limit 100")]
struct Minimize {
    /// The seed chooses among a puzzle's minimal ones
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "all")]
    seed: u64,

    /// Write every minimal puzzle inside each, and then an empty line
    #[arg(long)]
    all: bool,

    /// Write at most N for each. A puzzle with over 40 redundant clues needs it
    #[arg(long, value_name = "N", value_parser = at_least_one, requires = "all")]
    limit: Option<u64>,

    #[command(flatten)]
    records: Records,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (step, Records { batch, budget, input }) = match args.command {
        Command::Near(args) => return near::run(args),
        Command::Search(args) => return search::run(args),
        Command::Redundant(records) => (HuntStep::Redundant, records),
        Command::Expand(records) => (HuntStep::Expand, records),
        Command::Minimize(Minimize { all: true, limit, records, .. }) => {
            (HuntStep::AllMinimal { limit }, records)
        }
        Command::Minimize(Minimize { seed, records, .. }) => (HuntStep::Minimize { seed }, records),
    };
    let job = Hunt::new(step, &budget.options())?;
    batch::run_plain(&job, &batch, input.hints()?, Printing::answers(&batch, None))
}
