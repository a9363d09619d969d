//! `ninefold split`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};
use clap::builder::{OsStringValueParser, TypedValueParser};
use indicatif::HumanCount;
use ninefold::jobs::{Part, PartSize, Split, SplitError, SplitSummary};
use ninefold::lab::report::table::{Align, Table};
use ninefold::{Apart, OutputFormat, Sink};

use super::advice;
use super::exit::{self, Finished};
use super::flags::{BudgetFlags, ForceFlag, InputFlags, RunFlags};
use super::input::{Sources, is_standard};
use super::output::{Outputs, Wanted, is_terminal};
use super::progress::{counted, guarded_cells};
use super::values::in_order_of_values;

/// Divide a data set into parts that cannot leak into each other
///
/// Related records stay in one part. Each part keeps the order and the columns of the input, and all
/// parts are written, or none is. It prints the size and the mix of each.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold split data.csv --part train.parquet=rest --part valid.parquet=5% --part test.parquet=1000 --by level
  ninefold split 6x6.txt --box 2x3 --part train.txt=90% --part test.txt=10% --apart isomorphs")]
#[command(mut_arg("output", |flag| flag.help("Write the summary to FILE")))]
pub(super) struct Args {
    /// The files of the data set. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// A part and its size: a count, a share such as 5%, or rest. The name of FILE chooses its form.
    /// Give it once for each part
    #[arg(long = "part", value_name = "FILE=SIZE", required = true, allow_hyphen_values = true)]
    #[arg(value_parser = OsStringValueParser::new().try_map(part))]
    parts: Vec<(PathBuf, PartSize)>,

    /// Give each part the same mix of this column's values. It may be a computed one, such as level
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Which records are related
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t)]
    apart: Apart,

    /// The same seed, input and request give the same parts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    force: ForceFlag,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: InputFlags,
}

/// The name of the file may have an `=` too.
fn part(text: OsString) -> Result<(PathBuf, PartSize), String> {
    let text = text.to_str().ok_or("the name of a part must be UTF-8")?;
    let (name, size) = text
        .rsplit_once('=')
        .filter(|(name, _)| !name.is_empty())
        .ok_or("expected a file, an = and a size, such as test.csv=5%")?;
    Ok((name.into(), size.parse().map_err(|why: SplitError| why.to_string())?))
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (hints, inputs) = (args.input.hints()?, Sources::new(&args.files)?);
    let mut job = Split::new(&args.budget.options())?;
    job.by.clone_from(&args.by);
    job.apart = args.apart;
    job.seed = args.seed;

    let names: Vec<String> =
        args.parts.iter().map(|(path, _)| path.display().to_string()).collect();
    let roles: Vec<String> = names.iter().map(|name| format!("the part {name}")).collect();
    let forms: Vec<_> = args.parts.iter().map(|(path, _)| OutputFormat::of_name(path)).collect();
    let has_summary =
        args.run.output.is_some() || !args.parts.iter().any(|(path, _)| is_standard(path));
    let of_parts =
        (0..names.len()).map(|at| Wanted::new(&roles[at], Some(&args.parts[at].0), forms[at]));
    let of_summary = Wanted::text("the summary", has_summary.then(|| args.run.output_path()));
    let mut outputs = Outputs::open(&of_parts.chain([of_summary]).collect::<Vec<_>>(), &[&inputs])?;
    if !args.force.is_set {
        outputs.guard(&inputs, &hints)?;
    }

    let (progress, outputs) = (&inputs.progress(args.run.quiet), &Mutex::new(outputs));
    let outputs = || outputs.lock().unwrap_or_else(PoisonError::into_inner);
    let part = |(at, (path, size)): (usize, &(PathBuf, PartSize))| {
        let sink = Sink::new(move |output| {
            progress.follow(&output);
            outputs().write_one(progress, at, output.answers);
            Ok(())
        });
        Part::new(&names[at], *size, sink.form(forms[at]).prefer_text(is_terminal(path)))
    };
    let reader = advice::on_other_rules(inputs.reader(hints, args.run.threads()), progress);
    let result = job.run(reader, args.parts.iter().enumerate().map(part).collect(), |output| {
        progress.follow(&output);
        outputs().write(progress, &[], output.messages);
        Ok(())
    });
    progress.clear();
    let done = result.map_err(with_advice)?;

    let summary = summary(&done, &names, &args);
    outputs().write_one(progress, names.len(), summary.as_bytes());
    outputs().commit()?;
    if !args.run.quiet {
        exit::tell(&format!(
            "{}{} (seed {}, {})\n{}{}",
            if has_summary { "" } else { &summary },
            progress.summary(done.stream.records),
            args.seed,
            counted(args.run.threads() as u64, "thread"),
            done.stream.note_on_skipped(),
            guarded_cells(done.stream.guarded)
        ));
    }
    Ok(Finished::clean_if(done.stream.all_answered()))
}

fn with_advice(error: SplitError) -> anyhow::Error {
    match error {
        SplitError::Stream(error) => error.into(),
        SplitError::TooFewGroups { detail, would_work: Some(level) } => {
            anyhow!("{detail}; --apart {level} would work")
        }
        SplitError::TooFewGroups { detail, .. } => {
            anyhow!("{detail}; no level of --apart would work, so ask for larger parts")
        }
        other => other.into(),
    }
}

/// A column for each part, and a row for each value of `--by`.
fn summary(done: &SplitSummary, names: &[String], args: &Args) -> String {
    let SplitSummary { stream, parts, .. } = done;
    let mut title = format!(
        "Records: {}, in {} with {} kept apart",
        HumanCount(stream.records),
        counted(done.groups, "group"),
        args.apart
    );
    if stream.kept < stream.records {
        title += &format!("; {} in no part", HumanCount(stream.records - stream.kept));
    }
    let mut table = Table::new(title, &[""]);
    table.columns.extend(names.iter().map(|name| (name.clone(), Align::Right)));
    let mut add_row = |name: &str, cell: &dyn Fn(usize) -> String| {
        table.rows.push([name.into()].into_iter().chain((0..parts.len()).map(cell)).collect());
    };
    add_row("records", &|at| HumanCount(parts[at].records).to_string());
    if parts.iter().any(|part| part.records != part.wanted) {
        add_row("asked for", &|at| HumanCount(parts[at].wanted).to_string());
    }
    if let Some(by) = &args.by {
        for (value, index) in in_order_of_values(done.values.iter().map(String::as_str).zip(0..)) {
            let percent =
                |at: usize| 100.0 * parts[at].mix[index] as f64 / parts[at].records as f64;
            add_row(&format!("{by} {value}"), &|at| format!("{:.1}%", percent(at)));
        }
    }
    table.to_text(false).trim_end().to_owned() + "\n"
}
