//! `ninefold convert`.

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use ninefold::{Computed, Conversion, Filter, OutputFormat, StreamSummary};

use super::batch::{self, Printing};
use super::exit::Finished;
use super::flags::{BatchFlags, BudgetFlags, InputFlags, one_of};

/// Change the format, add columns, filter, sample or take the top
///
/// Records keep their order and their other columns. The same input always gives the same bytes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold convert kaggle.csv -o kaggle.parquet
  ninefold convert puzzles.txt --add solution,rating --where 'clues<=22' -o few.csv
  ninefold convert all.parquet --add level --sample 30000 --by level -o even.parquet
  ninefold convert finds.txt --top 100 --by se --add se")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    #[command(flatten)]
    form: FormFlags,

    /// Keep the records that pass a test such as 'clues<=22': a column of the input or of --add, then
    /// =, !=, <, <=, > or >=, then a value. It may be given several times
    #[arg(long = "where", value_name = "TEST")]
    filters: Vec<Filter>,

    /// Keep N of the records, chosen at random
    #[arg(long, value_name = "N", group = "choice")]
    sample: Option<u64>,

    /// Keep the N records with the highest numbers in the column --by, the highest first
    #[arg(long, value_name = "N", group = "choice", requires = "by")]
    top: Option<u64>,

    /// The column for --top. With --sample, take equally many for each of its values
    #[arg(long, value_name = "COLUMN", requires = "choice")]
    by: Option<String>,

    /// The same seed, input and request give the same sample. Other requests draw independently
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    seed: u64,

    #[command(flatten)]
    input: InputFlags,
}

/// How puzzles are written.
#[derive(clap::Args)]
pub(super) struct FormFlags {
    /// The form of the output [default: by the name after -o]
    #[arg(long, value_name = "FORM", value_parser = one_of([
        ("line", "Each puzzle on one line", OutputFormat::Line),
        ("grid", "Bare rows", OutputFormat::Grid),
        ("pretty", "Rows with the boxes drawn, for people", OutputFormat::Pretty),
        ("csv", "A table with commas", OutputFormat::Csv),
        ("tsv", "A table with tabs", OutputFormat::Tsv),
        ("jsonl", "A JSON object on each line", OutputFormat::Jsonl),
        ("json", "One JSON array of objects", OutputFormat::Json),
        ("npy", "A NumPy array of uint8, with a row for each puzzle", OutputFormat::Npy),
        ("parquet", "A Parquet file", OutputFormat::Parquet),
        ("arrow", "An Arrow IPC file, also known as Feather", OutputFormat::Arrow),
    ]))]
    to: Option<OutputFormat>,

    /// Add these columns: solution, status, clues, rating, technique, level, canon, depth, backdoor,
    /// guesses, se, se_pearl, se_diamond or se_technique
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    add: Vec<Computed>,

    /// Write the puzzles' blank cells as CHAR, such as 0
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true)]
    blank: Option<char>,

    #[command(flatten)]
    pub budget: BudgetFlags,
}

impl FormFlags {
    pub fn adds_columns(&self) -> bool {
        !self.add.is_empty()
    }

    /// `by_name` is the form that the output's name asks for.
    pub fn conversion(&self, by_name: Option<OutputFormat>) -> Conversion {
        Conversion {
            to: self.to.or(by_name),
            add: self.add.clone(),
            blank: self.blank,
            timeout: self.budget.timeout,
            max_nodes: self.budget.max_nodes,
            ..Conversion::default()
        }
    }
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (size, flag) =
        (args.sample.or(args.top), if args.top.is_some() { "--top" } else { "--sample" });
    ensure!(
        size.is_none() || args.batch.shard.is_none(),
        "{flag} chooses among all records, so it cannot be split; run the shards without it, and then {flag} on their outputs"
    );
    let output = args.batch.run.output_path();
    let mut conversion = args.form.conversion(OutputFormat::of_name(output));
    conversion.filters = args.filters;
    conversion.sample = args.sample;
    conversion.top = args.top;
    conversion.by = args.by;
    conversion.seed = args.seed;
    let (form, keeps_all) = (conversion.to, conversion.filters.is_empty() && size.is_none());
    let kept = |summary: &StreamSummary| match size {
        _ if keeps_all => Vec::new(),
        Some(wanted) if summary.kept < wanted => {
            vec![format!(
                "only {} kept of the {} asked for",
                HumanCount(summary.kept),
                HumanCount(wanted)
            )]
        }
        _ => vec![format!("{} kept", HumanCount(summary.kept))],
    };
    conversion.check()?;
    batch::run(
        &conversion,
        &args.batch,
        args.input.hints()?,
        Printing::answers(&args.batch, form),
        kept,
    )
}
