//! `ninefold hunt near`.

use anyhow::{Result, ensure};
use ninefold::Job;
use ninefold::hunt::Vicinity;
use ninefold::jobs::Near;

use super::known::KnownFlags;
use crate::cli::batch::{Printing, Run};
use crate::cli::exit::{self, Finished};
use crate::cli::flags::{BatchFlags, BudgetFlags, InputFlags, at_least_one};
use crate::cli::output::Wanted;
use crate::cli::progress::counted;

/// Write the puzzles with one solution that removing some clues and adding others gives
///
/// This is the forum's {-N,+M}. Each is written in minlex form, and once in the whole run. A new clue may
/// be one that was removed, so with N = M a puzzle's own form is among them.
#[derive(clap::Args)]
#[command(
    mut_arg("shard", |shard| shard.hide(true)),
    after_help = "\
Examples:
  ninefold hunt near puzzles.txt --minimal
  ninefold hunt near 18-clues.txt --remove 2 --add 1 --known all-17-clues.txt"
)]
pub(super) struct Args {
    /// How many clues to remove
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=81))]
    remove: u8,

    /// How many clues to add
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=81))]
    add: u8,

    /// Write only the puzzles that have no clue to spare
    #[arg(long)]
    minimal: bool,

    #[command(flatten)]
    known: KnownFlags,

    /// Also start from puzzles that have no solution, or several
    #[arg(long)]
    any_seed: bool,

    /// Leave out a puzzle with more bases: ways to remove the clues and add all new ones but the last.
    /// A base takes about 0.1 ms
    #[arg(long, value_name = "N", default_value_t = Vicinity::MAX_BASES, value_parser = at_least_one)]
    max_bases: u64,

    #[command(flatten)]
    batch: BatchFlags,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    ensure!(
        args.batch.shard.is_none(),
        "near compares all its results, so it cannot be split; split the puzzles with `convert --shard`, and run `canon --unique` on the outputs"
    );
    let vicinity = Vicinity::new(args.remove.into(), args.add.into())
        .minimal(args.minimal)
        .any_seed(args.any_seed)
        .max_bases(args.max_bases);
    let mut run = Run::new(&args.batch, args.input.hints()?)?;
    let catalogues = args.known.sources(&run.inputs)?;
    let path = Some(args.batch.run.output_path());
    let mut outputs = run.open(&[Wanted::text("the puzzles", path)], &catalogues)?;

    let (known, is_known_sound) = args.known.learn(&catalogues, &args.batch.run)?;
    let job = Near::new(vicinity, &known, &args.budget.options())?;
    let printing = Printing::answers(&args.batch, None);
    let counts = run.stream(|reader, sink| job.run(reader, sink), printing, &mut outputs)?;
    outputs.commit()?;
    if counts.limited() > 0 && args.budget.timeout.is_none() && args.budget.max_nodes.is_none() {
        exit::tell("ninefold: to search so large a neighbourhood, raise --max-bases\n");
    }
    let written = format!("{} written", counted(counts.kept, "neighbour"));
    run.finish(&counts, vec![written]);
    Ok(Finished::clean_if(counts.all_answered() && is_known_sound))
}
