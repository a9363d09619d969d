//! `ninefold generate`.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use ninefold::internal::{self, push_line, shape_of};
use ninefold::{Generator, Grid, Options, Solver, Symmetry};

use super::exit::{self, Finished};
use super::flags::{RunFlags, ShapeFlags, Shard, SimdFlag};
use super::output::Outputs;
use super::progress::{Progress, counted};

/// Make puzzles with exactly one solution, one on each line
///
/// They are minimal, unless --clues says otherwise: no clue can be taken away.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold generate -n 100000 --seed 1 -o minimal.txt
  ninefold generate -n 10 --difficulty 2 --symmetry half-turn --clues 28-32
  ninefold generate -n 10 --box 2x3")]
pub(super) struct Args {
    /// How many puzzles
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// The same seed gives the same puzzles [default: a random one, which the summary names]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The number of clues, or its range, such as 30 or 25-35
    #[arg(long, value_name = "N|MIN-MAX", value_parser = clue_range)]
    clues: Option<RangeInclusive<usize>>,

    /// The symmetry of the clues' places
    #[arg(long, value_enum, default_value_t)]
    symmetry: Symmetry,

    /// The level that `rate` gives: 1 singles, 2 locked candidates up to wings, 3 chains and search
    #[arg(long, value_name = "1|2|3", value_parser = clap::value_parser!(u8).range(1..=3))]
    difficulty: Option<u8>,

    #[command(flatten)]
    run: RunFlags,

    /// Make only the Kth of N parts, from 1. The N outputs, joined, are the whole output
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    simd: SimdFlag,

    #[command(flatten, next_help_heading = "Shape")]
    shape: ShapeFlags,
}

fn clue_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let both = least.parse().ok().zip(most.parse().ok());
    both.map(|(least, most)| least..=most)
        .ok_or("expected a number or a range, such as 30 or 25-35")
}

pub(super) fn run(args: Args) -> Result<Finished> {
    ensure!(args.seed.is_some() || args.shard.is_none(), "shards must share a seed; give --seed");
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let mut generator = Generator::new(seed).symmetry(args.symmetry);
    generator = args.clues.into_iter().fold(generator, Generator::clues);
    generator = args.difficulty.into_iter().fold(generator, Generator::difficulty);

    let hints = args.shape.hints()?;
    let size = hints.symbols.as_ref().map_or(9, |symbols| symbols.iter().len());
    let shape = shape_of(size, &hints).map_err(|_| {
        anyhow::anyhow!("{size} symbols make no square boxes; give --box or --regions")
    })?;
    let symbols = hints.symbols.unwrap_or_else(|| Grid::new(shape.clone()).symbols().clone());
    let solver = Solver::new(&Options::new().simd(args.simd.level()))?;
    let numbers = args.shard.map_or(0..args.count, |shard| shard.of(args.count));

    let mut outputs = Outputs::open([("the puzzles", Some(args.run.output_path()))], &[])?;
    let progress = Progress::up_to(Some(numbers.end - numbers.start), args.run.quiet);
    let (threads, mut made, mut text) = (args.run.threads(), 0, Vec::new());
    let result = internal::generate(&generator, &shape, numbers, &solver, threads, &mut |values| {
        text.clear();
        values
            .chunks(shape.size().pow(2))
            .for_each(|puzzle| push_line(&mut text, &symbols, puzzle));
        made += (values.len() / shape.size().pow(2)) as u64;
        progress.set_made(made);
        outputs.write(&progress, [&text], "");
        if outputs.are_all_closed() {
            outputs.end_early(&progress, Finished::Clean);
        }
    });
    progress.clear();
    result?;
    outputs.commit()?;
    if !args.run.quiet {
        exit::tell(&format!(
            "{} (seed {seed}, {})\n",
            progress.summary(made),
            counted(threads as u64, "thread")
        ));
    }
    Ok(Finished::Clean)
}
