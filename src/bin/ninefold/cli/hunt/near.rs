//! `ninefold hunt near`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ninefold::hunt::Vicinity;
use ninefold::jobs::Near;
use ninefold::{Hints, InputFormat, Job, Sink};

use crate::cli::advice::InOtherSet;
use crate::cli::batch::{Printing, Run};
use crate::cli::exit::{self, Finished};
use crate::cli::flags::{BatchFlags, BudgetFlags, InputFlags, at_least_one, layout_names};
use crate::cli::input::Sources;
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

    /// Leave out the puzzles of this catalogue, and their isomorphs. It may be given several times
    #[arg(long, value_name = "FILE")]
    known: Vec<PathBuf>,

    /// The column with the puzzles in those files
    #[arg(long, value_name = "NAME|NUMBER", requires = "known")]
    known_column: Option<String>,

    /// The layout of those files
    #[arg(long, value_name = "LAYOUT", value_parser = layout_names(), requires = "known")]
    known_format: Option<InputFormat>,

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
    let known = Sources::only(&args.known)?;
    ensure!(
        !(known.has_standard() && run.inputs.has_standard()),
        "the puzzles and --known cannot both be standard input"
    );
    let path = Some(args.batch.run.output_path());
    let mut outputs = run.open([Wanted::text("the puzzles", path)], &known)?;

    let job = Near::new(vicinity, &args.budget.options())?;
    let is_known_sound = learn(&job, &known, &args)?;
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

/// Tells whether all records of the catalogues were valid.
fn learn(job: &Near, known: &Sources, args: &Args) -> Result<bool> {
    let progress = known.progress(args.batch.run.quiet);
    let mut hints = Hints::default();
    hints.format = args.known_format;
    hints.column.clone_from(&args.known_column);
    let sink = Sink::new(|output| {
        progress.follow(&output);
        progress.around(!output.messages.is_empty(), || exit::tell(output.messages));
        Ok(())
    });
    let counts = job.learn(known.reader(hints, args.batch.run.threads()), sink);
    progress.clear();
    Ok(counts.context(InOtherSet("--known"))?.all_answered())
}
