//! `ninefold watch`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ninefold::Content;
use ninefold::Sudoku;

use super::exit::{self, Finished};
use super::flags::InputFlags;
use super::progress::counted;
use super::single::SingleFlags;
use crate::watch::{Follow, Recording};

/// Record a solver at work, as a page that plays it step by step
///
/// The page is one HTML file that works offline. It plays the run step by step, beside all 324
/// constraints.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold watch datasets/minimal.txt --record 3 -s bitboard -o page.html")]
pub(super) struct Args {
    #[command(flatten)]
    source: SingleFlags,

    /// Write the page to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The solver to follow
    #[arg(short, long, value_enum, default_value_t)]
    strategy: Follow,

    /// Cut a longer run after N steps
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..=200_000))]
    max_steps: u32,

    /// Show no summary
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let Some(chosen) = args.source.read(&args.input)? else { return Ok(Finished::WithFindings) };
    let puzzle = Sudoku::try_from(&chosen.puzzle)
        .with_context(|| format!("{}: it cannot be watched", chosen.place))?;
    let mut output =
        args.source.open_output(Content::Html, args.output.as_deref(), &chosen, &args.input)?;
    if output.is_terminal() {
        bail!("the page is HTML; name a file for it, such as -o page.html");
    }
    let recording = Recording::of(&puzzle, args.strategy, args.max_steps as usize);
    output.write(recording.page(&chosen.place).as_bytes())?;
    output.commit()?;
    if !args.quiet {
        let others = if chosen.is_first_of_several {
            ", the first of several; --record takes another"
        } else {
            ""
        };
        exit::tell(&format!(
            "{} for {}{others}\n{}\n",
            counted(recording.steps() as u64, "step"),
            chosen.place,
            recording.ending()
        ));
    }
    Ok(Finished::Clean)
}
