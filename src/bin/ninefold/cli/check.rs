//! `ninefold check`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ninefold::internal::{self, Batch};
use ninefold::{Audit, InputFormat};

use super::advice::InOtherSet;
use super::exit::{self, Finished};
use super::findings::{Report, Streams};
use super::flags::{LabelledInputFlags, RunFlags, SolverFlags, layout_names};
use super::input::{Sources, is_standard};
use super::output::Outputs;

/// Audit a data set: broken rows, wrong solutions, duplicates and leaks
///
/// It finds invalid rows, puzzles with no solution or many, wrong solution columns, and puzzles that
/// repeat exactly or as isomorphs. It prints a summary, and exits with 1 on any finding.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold check kaggle.csv
  ninefold check test.csv --against train.csv --csv findings.csv --clean clean-test.csv")]
pub(super) struct Args {
    /// The files of the data set. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Also find the puzzles that occur in FILE, up to isomorphism. It may be given several times
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,

    /// The column with the puzzles in those files
    #[arg(long, value_name = "NAME|NUMBER", requires = "against")]
    against_column: Option<String>,

    /// The layout of those files
    #[arg(long, value_name = "LAYOUT", value_parser = layout_names(), requires = "against")]
    against_format: Option<InputFormat>,

    /// Write the findings as CSV. `-` writes them in place of the summary
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write the findings as a JSON array, likewise
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Write the records that have no finding, with their own columns, likewise
    #[arg(long, value_name = "FILE")]
    clean: Option<PathBuf>,

    #[command(flatten)]
    run: RunFlags,

    #[command(flatten)]
    solver: SolverFlags,

    #[command(flatten)]
    input: LabelledInputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (hints, threads) = (args.input.hints()?, args.run.threads());
    let mut audit = Audit::with_options(&args.solver.options())?;
    let inputs = Sources::new(&args.files)?;
    let others =
        if args.against.is_empty() { Sources::default() } else { Sources::new(&args.against)? };
    ensure!(
        !(inputs.has_standard() && others.has_standard()),
        "standard input cannot be both the data set and --against"
    );

    let [csv, json, clean] = [&args.csv, &args.json, &args.clean].map(Option::as_deref);
    let has_summary =
        args.run.output.is_some() || ![csv, json, clean].into_iter().flatten().any(is_standard);
    let summary = has_summary.then(|| args.run.output_path());
    let paths = [("--csv", csv), ("--json", json), ("--clean", clean), ("the summary", summary)];
    let mut outputs = Outputs::open(paths, &[&inputs, &others])?;
    let [csv, json, clean] = [csv, json, clean].map(|path| path.map(|_| Vec::new()));
    let mut report = Report::new(Streams { csv, json, clean }, !args.against.is_empty());

    let progress = others.progress(args.run.quiet || args.against.is_empty());
    let mut of_others = hints.clone();
    of_others.format = args.against_format;
    of_others.column = args.against_column;
    of_others.solution_column = None;
    let learnt = internal::learn(
        &mut audit,
        Batch { hints: of_others, ..Batch::on_threads(others.open(&progress), threads) },
        |done| progress.set_done(done),
    );
    progress.clear();
    learnt.context(InOtherSet)?.iter().for_each(|finding| report.add_finding(finding));

    let progress = inputs.progress(args.run.quiet);
    let write = |outputs: &mut Outputs<4>, report: &mut Report, summary: &str| {
        let Streams { csv, json, clean } = &mut report.streams;
        let [csv, json, clean] =
            [csv, json, clean].map(|text| text.as_mut().map(std::mem::take).unwrap_or_default());
        outputs.write(&progress, [&csv, &json, &clean, summary.as_bytes()], "");
    };
    let checked = internal::check(
        &mut audit,
        Batch { hints, ..Batch::on_threads(inputs.open(&progress), threads) },
        &mut |records| {
            records.iter().try_for_each(|record| report.add(record))?;
            progress.set_done(report.records);
            write(&mut outputs, &mut report, "");
            // On files it goes on even without an output, since its exit status is its verdict.
            if outputs.is_any_closed() && inputs.may_never_end() {
                report.finish();
                let summary = report.to_string();
                write(&mut outputs, &mut report, &summary);
                outputs.end_early(&progress, Finished::clean_if(report.findings == 0));
            }
            Ok(())
        },
    );
    progress.clear();
    report.skipped = checked?;
    report.finish();
    let summary = report.to_string();
    write(&mut outputs, &mut report, &summary);
    outputs.commit()?;
    if !args.run.quiet {
        exit::tell(&format!(
            "{}{}\n",
            if has_summary { "" } else { &summary },
            progress.summary(report.records)
        ));
    }
    Ok(Finished::clean_if(report.findings == 0))
}
