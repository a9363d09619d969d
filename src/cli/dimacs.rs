//! `ninefold dimacs`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ninefold::{Content, write_dimacs};

use super::exit::Finished;
use super::flags::InputFlags;
use super::single::SingleFlags;

/// Write a puzzle as DIMACS CNF, for a SAT solver of your own
///
/// In a grid of size n, value v in row r and column c, all from 1, is the variable
/// ((r - 1) n + c - 1) n + v.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold dimacs datasets/hard.txt --record 1 | cadical")]
pub(super) struct Args {
    #[command(flatten)]
    source: SingleFlags,

    /// Write the formula to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let Some(chosen) = args.source.read(&args.input)? else { return Ok(Finished::WithFindings) };
    if chosen.is_first_of_several {
        bail!("a formula holds one puzzle, and the input has several; choose one with --record");
    }
    let mut output =
        args.source.open_output(Content::Text, args.output.as_deref(), &chosen, &args.input)?;
    let mut formula = Vec::new();
    write_dimacs(&chosen.puzzle, &mut formula)?;
    output.write(&formula)?;
    output.commit().map(|()| Finished::Clean)
}
