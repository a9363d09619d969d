//! `ninefold dimacs`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::exit::{self, Finished};
use super::flags::{InputFlags, at_least_one};
use super::input::Sources;
use super::output::Destination;
use super::progress::{Progress, counted};
use crate::format::{Chunk, Chunker, Records};
use crate::solver::write_dimacs;

/// Write a puzzle as DIMACS CNF, for a SAT solver of your own
///
/// In a grid of size n, value v in row r and column c, all from 1, is the variable
/// ((r - 1) n + c - 1) n + v.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold dimacs datasets/hard.txt --record 1 | cadical")]
pub(super) struct Args {
    /// The file with the puzzle. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,

    /// Take the Nth record of a file that has several
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    record: Option<u64>,

    /// Write the formula to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let inputs = Sources::new(args.file.as_slice())?;
    let (mut chunk, mut records, mut seen, mut chosen) =
        (Chunk::default(), Records::default(), 0, None);
    for input in inputs.open(&Progress::new(&inputs, true)) {
        let mut chunker = Chunker::new(input?, args.input.hints()?);
        while seen < args.record.unwrap_or(2) && chunker.next(1024, &mut chunk)? {
            records.parse(&chunk);
            for (_, content) in records.iter_grids() {
                seen += 1;
                if seen == args.record.unwrap_or(1) {
                    chosen = Some(content.map_err(|fault| fault.message(&chunk.input_name)));
                }
            }
        }
    }
    match chosen {
        Some(_) if args.record.is_none() && seen > 1 => {
            bail!("a formula holds one puzzle, and the input has several; choose one with --record")
        }
        None => bail!("the input has only {}", counted(seen, "record")),
        Some(Err(message)) => {
            exit::tell(&message);
            Ok(Finished::WithFindings)
        }
        Some(Ok(puzzle)) => {
            let (mut output, mut formula) =
                (Destination::open(args.output.as_deref(), &[&inputs])?, Vec::new());
            write_dimacs(&puzzle, &mut formula)?;
            output.write(&formula)?;
            output.commit().map(|()| Finished::Clean)
        }
    }
}
