//! The hidden subcommands in which `bench` runs a contestant apart from itself.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use ninefold::lab::measure::{Corpus, host, solve_for_counter};
use ninefold::{Options, Reader, Solver};

use crate::cli::exit::Finished;
use crate::cli::flags::{InputFlags, SimdFlag};

#[derive(clap::Args)]
pub(in crate::cli) struct LibraryArgs {
    path: OsString,
    symbol: String,
    config: u32,
    progress: PathBuf,
}

pub(in crate::cli) fn library(args: LibraryArgs) -> Result<Finished> {
    host::serve(&args.path, &args.symbol, args.config, &args.progress)?;
    Ok(Finished::Clean)
}

#[derive(clap::Args)]
pub(in crate::cli) struct StrategyArgs {
    strategy: String,
    limit: u64,

    /// Only read the puzzles
    #[arg(long)]
    idle: bool,

    #[command(flatten)]
    simd: SimdFlag,

    #[command(flatten)]
    input: InputFlags,
}

pub(in crate::cli) fn strategy(args: StrategyArgs) -> Result<Finished> {
    let solver = Solver::new(&Options::new().strategy(&args.strategy).simd(args.simd.level()))?;
    // With the whole text at hand, reading takes the same instructions however a pipe has cut it.
    let text = std::io::read_to_string(std::io::stdin())?;
    let mut is_all_valid = true;
    let reader = Reader::new("the corpus", text.as_bytes()).hints(args.input.hints()?);
    let corpus = Corpus::read(String::new(), reader, |_| is_all_valid = false)?;
    if !args.idle {
        solve_for_counter(&corpus, solver, args.limit);
    }
    Ok(Finished::clean_if(is_all_valid))
}
