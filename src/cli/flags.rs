//! Flags that several subcommands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::format::Hints;
use crate::grid::{Shape, Symbols};
use crate::solver::{AUTO, Options, STRATEGIES, SimdLevel};

/// Where a batch reads and writes, and on how many threads.
#[derive(clap::Args)]
pub(super) struct BatchFlags {
    /// Files of puzzles. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Write the results to FILE, which appears whole or not at all. A name that ends in .gz or
    /// .zst is compressed
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Work on N threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count)]
    threads: Option<usize>,

    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl BatchFlags {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(all_cores)
    }
}

/// What cannot be inferred from an input, or should not be.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(super) struct InputFlags {
    /// In a table or JSON Lines: the column with the puzzles, or with their first cells
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<String>,

    /// The alphabet, such as 0-9A-F
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    symbols: Option<Symbols>,

    /// Boxes of so many rows and columns, such as 2x3
    #[arg(long = "box", value_name = "RxC", value_parser = boxes)]
    boxes: Option<Shape>,

    /// Jigsaw regions in place of boxes: one character for each cell, row by row
    #[arg(long, value_name = "MAP", value_parser = Shape::regions, conflicts_with = "boxes")]
    regions: Option<Shape>,

    /// Both long diagonals must hold every value too
    #[arg(long)]
    diagonal: bool,
}

impl InputFlags {
    pub fn hints(&self) -> anyhow::Result<Hints> {
        let (shape, symbols) = (self.boxes.clone().or(self.regions.clone()), self.symbols.clone());
        if let Some((size, count)) = shape
            .as_ref()
            .map(Shape::size)
            .zip(symbols.as_ref().map(|symbols| symbols.iter().len()))
        {
            anyhow::ensure!(
                size == count,
                "--symbols has {count} symbols, but a {size}x{size} grid needs {size}"
            );
        }
        Ok(Hints { shape, has_diagonals: self.diagonal, symbols, column: self.column.clone() })
    }
}

fn boxes(text: &str) -> anyhow::Result<Shape> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(rows, columns)| rows.parse().ok().zip(columns.parse().ok()));
    let (rows, columns) = sides.ok_or(anyhow::anyhow!("expected rows x columns, such as 2x3"))?;
    Ok(Shape::boxes(rows, columns)?)
}

/// Which solver runs, and for how long.
#[derive(clap::Args)]
pub(super) struct SolverFlags {
    /// The solving strategy
    #[arg(short, long, default_value = "auto", value_parser = strategy_names())]
    strategy: String,

    #[command(flatten)]
    simd: SimdFlag,

    /// Give up on a puzzle after this long, such as 500ms or 2s
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    timeout: Option<Duration>,

    /// Give up on a puzzle that needs more than N search nodes
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    max_nodes: Option<u64>,
}

impl SolverFlags {
    pub fn options(&self) -> Options {
        Options::new()
            .strategy(&self.strategy)
            .simd(self.simd.level())
            .timeout(self.timeout)
            .max_nodes(self.max_nodes)
    }
}

#[derive(clap::Args)]
pub(super) struct SimdFlag {
    /// The instruction set of the SIMD engine
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = simd_names())]
    simd: String,
}

impl SimdFlag {
    pub fn level(&self) -> Option<SimdLevel> {
        SimdLevel::ALL.into_iter().find(|level| level.name() == self.simd)
    }
}

pub(super) fn strategy_names() -> impl TypedValueParser<Value = String> {
    let named = [&AUTO]
        .into_iter()
        .chain(STRATEGIES)
        .map(|strategy| PossibleValue::new(strategy.name).help(strategy.summary));
    // A build without it still takes the name, to say how to get it.
    PossibleValuesParser::new(named.chain([PossibleValue::new("glucose").hide(true)]))
}

fn simd_names() -> PossibleValuesParser {
    PossibleValuesParser::new(["auto"].into_iter().chain(SimdLevel::ALL.map(SimdLevel::name)))
}

pub(super) fn at_least_one(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number of at least 1")
}

pub(super) fn positive_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = humantime::parse_duration(text).ok().filter(|duration| !duration.is_zero());
    duration.ok_or("expected a time above zero with its unit, such as 500ms or 2s")
}

pub(super) fn thread_count(text: &str) -> Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|count| (1..=4096).contains(count))
        .ok_or("expected a number of threads from 1 to 4096")
}

pub(super) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}
