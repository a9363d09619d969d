//! Flags that several subcommands share.

use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ninefold::{
    Gaps, Hints, InputFormat, Options, OutputFormat, Rules, Shape, SimdLevel, Symbols,
    TextEncoding, strategy_summaries,
};

use super::output::named_form;

/// Where a command writes, and on how many threads it works.
#[derive(clap::Args)]
pub(super) struct RunFlags {
    /// Write the results to FILE, which appears whole or not at all. A name such as .csv, .jsonl or
    /// .parquet chooses the form, and one that ends in .gz or .zst is compressed
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Work on N threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count)]
    threads: Option<usize>,

    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl RunFlags {
    pub fn output_path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    /// The form that the output's name asks for, if that is more than plain text.
    pub fn form(&self) -> Option<OutputFormat> {
        named_form(self.output_path())
    }

    /// That form, if it has columns.
    pub fn form_with_columns(&self) -> Option<OutputFormat> {
        self.form().filter(|form| form.has_columns())
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(all_cores)
    }
}

/// The files of a command that answers each record of its inputs.
#[derive(clap::Args)]
pub(super) struct BatchFlags {
    /// Files of puzzles, or folders of Parquet or Arrow parts. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    #[command(flatten)]
    pub run: RunFlags,

    /// Do only the Kth of N parts, from 1. The N outputs, joined, are the whole output
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,

    #[command(flatten)]
    pub force: ForceFlag,
}

#[derive(clap::Args)]
pub(super) struct ForceFlag {
    /// Replace a file of puzzles even if it seems to be meant as an input, as the first file of
    /// `-o data/*.txt` does
    #[arg(long = "force")]
    pub is_set: bool,
}

/// One of several equal parts of a job.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    pub number: u64,
    pub count: u64,
}

impl Shard {
    /// Its part of `0..total`.
    pub fn of(self, total: u64) -> Range<u64> {
        let bound =
            |number: u64| (u128::from(total) * u128::from(number) / u128::from(self.count)) as u64;
        bound(self.number - 1)..bound(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let both = text
            .split_once('/')
            .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let sound = both.filter(|&(number, count)| (1..=count).contains(&number));
        sound
            .map(|(number, count)| Self { number, count })
            .ok_or("expected K/N with K from 1 to N, such as 3/8")
    }
}

/// What cannot be recognised in an input, or should not be.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub(super) struct InputFlags {
    #[command(flatten)]
    layout: LayoutFlags,

    #[command(flatten)]
    shape: ShapeFlags,
}

impl InputFlags {
    pub fn hints(&self) -> anyhow::Result<Hints> {
        Ok(self.layout.added_to(self.shape.hints()?))
    }
}

/// Where the puzzles stand in an input.
#[derive(clap::Args)]
struct LayoutFlags {
    /// The layout of the inputs [default: recognised for each]
    #[arg(long, value_name = "LAYOUT", value_parser = layout_names())]
    input_format: Option<InputFormat>,

    /// In a table or JSON: the column with the puzzles, or with their first cells. A nested key is
    /// written as metadata.puzzle
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Option<String>,

    /// In a table or JSON: the column with each puzzle's own jigsaw map
    #[arg(long, value_name = "NAME|NUMBER", conflicts_with_all = ["regions", "boxes"])]
    regions_column: Option<String>,

    /// In a spreadsheet of grids: the empty rows above the first grid, and between two grids
    #[arg(long, value_name = "ABOVE,BETWEEN", value_parser = gaps)]
    gaps: Option<Gaps>,

    /// The encoding of text without a byte order mark, such as latin1 or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,

    /// Skip no titles or other text: every such line is an invalid record
    #[arg(long)]
    strict: bool,
}

impl LayoutFlags {
    pub fn added_to(&self, mut hints: Hints) -> Hints {
        hints.format = self.input_format;
        hints.column.clone_from(&self.column);
        hints.regions_column.clone_from(&self.regions_column);
        hints.gaps = self.gaps;
        hints.encoding = self.encoding;
        hints.is_strict = self.strict;
        hints
    }
}

fn gaps(text: &str) -> Result<Gaps, &'static str> {
    let count = |text: &str| text.parse::<u16>().ok().map(usize::from);
    let both = text.split_once(',').and_then(|(above, between)| count(above).zip(count(between)));
    both.map(|(above, between)| Gaps { above, between }).ok_or("expected two numbers, such as 0,1")
}

/// The input flags of a command that also reads solutions.
#[derive(clap::Args)]
pub(super) struct LabelledInputFlags {
    #[command(flatten)]
    pub puzzles: InputFlags,

    /// The column with the solutions [default: one that holds full grids]
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    solution_column: Option<String>,
}

impl LabelledInputFlags {
    pub fn hints(&self) -> anyhow::Result<Hints> {
        let mut hints = self.puzzles.hints()?;
        hints.solution_column.clone_from(&self.solution_column);
        Ok(hints)
    }
}

#[derive(clap::Args)]
pub(super) struct ShapeFlags {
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

    /// Further rules, with commas between them: diagonal, windoku, disjoint (the same place in each box),
    /// anti-knight, anti-king, or latin (no boxes)
    #[arg(long, value_name = "LIST")]
    rules: Vec<Rules>,
}

impl ShapeFlags {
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
        let mut hints = Hints::default();
        hints.shape = shape;
        let diagonal = if self.diagonal { Rules::DIAGONAL } else { Rules::NONE };
        hints.rules = self.rules.iter().fold(diagonal, |all, &own| all | own);
        hints.shape.iter().try_for_each(|shape| shape.with_rules(hints.rules).map(drop))?;
        hints.symbols = symbols;
        Ok(hints)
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
    /// The solving strategy. `solve --csv` takes several, with commas between them
    #[arg(short, long, default_value = "auto", value_parser = strategy_names())]
    #[arg(action = clap::ArgAction::Set, value_delimiter = ',')]
    strategy: Vec<String>,

    #[command(flatten)]
    simd: SimdFlag,

    #[command(flatten)]
    budget: BudgetFlags,
}

impl SolverFlags {
    /// The options for each strategy that was named. There is at least one.
    pub fn all_options(&self) -> impl Iterator<Item = Options> {
        self.strategy
            .iter()
            .map(|name| self.budget.options().strategy(name).simd(self.simd.level()))
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        anyhow::ensure!(self.strategy.len() == 1, "only solve takes several strategies");
        Ok(self.all_options().next().unwrap_or_default())
    }
}

#[derive(clap::Args)]
pub(super) struct BudgetFlags {
    /// Give up on a puzzle after this long, such as 500ms or 2s
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    pub timeout: Option<Duration>,

    /// Give up on a puzzle that needs more than N search nodes
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    pub max_nodes: Option<u64>,
}

impl BudgetFlags {
    pub fn options(&self) -> Options {
        Options::new().timeout(self.timeout).max_nodes(self.max_nodes)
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
    let named = strategy_summaries().map(|[name, summary]| PossibleValue::new(name).help(summary));
    // A build without it still takes the name, to say how to get it.
    PossibleValuesParser::new(named.chain([PossibleValue::new("glucose").hide(true)]))
}

/// The parser of a flag whose values are those of a type of the library. Each has a name and a help.
pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    values: [(&'static str, &'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(
        values.map(|(name, help, _)| PossibleValue::new(name).help(help)),
    );
    names.try_map(move |given| {
        values
            .iter()
            .find(|(name, ..)| *name == given)
            .map(|&(.., value)| value)
            .ok_or("it is not listed")
    })
}

pub(super) fn layout_names() -> impl TypedValueParser<Value = InputFormat> {
    one_of([
        ("lines", "One puzzle on each line", InputFormat::Lines),
        ("grids", "Each puzzle in rows", InputFormat::Grids),
        ("table", "CSV and its kin", InputFormat::Table),
        ("jsonl", "One JSON value on each line", InputFormat::Jsonl),
        ("json", "A JSON document", InputFormat::Json),
        ("npy", "A NumPy array", InputFormat::Npy),
        ("parquet", "A Parquet file", InputFormat::Parquet),
        ("arrow", "An Arrow IPC or Feather file or stream", InputFormat::Arrow),
    ])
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

/// As a share. The sign is required: 0.05 could mean 5% as well as 0.05%.
pub(super) fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    percent
        .filter(|percent| percent.is_finite() && *percent >= 0.0)
        .map(|percent| percent / 100.0)
        .ok_or("expected a percentage, such as 5%")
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
