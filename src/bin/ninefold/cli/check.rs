//! `ninefold check`.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ninefold::Audit;
use ninefold::internal::{self, Batch};

use super::advice;
use super::against::AgainstFlags;
use super::clean::CleanRecords;
use super::exit::{self, Finished};
use super::findings::{Report, Streams};
use super::flags::{ForceFlag, LabelledInputFlags, RunFlags, SolverFlags};
use super::input::{Sources, is_standard};
use super::output::{Outputs, Wanted, named_form};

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

    #[command(flatten)]
    against: AgainstFlags,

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
    force: ForceFlag,

    #[command(flatten)]
    solver: SolverFlags,

    #[command(flatten)]
    input: LabelledInputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (hints, threads) = (args.input.hints()?, args.run.threads());
    let mut audit = Audit::with_options(&args.solver.options()?)?;
    let inputs = Sources::new(&args.files)?;
    let others = args.against.sources()?;
    ensure!(
        !(inputs.has_standard() && others.has_standard()),
        "standard input cannot be both the data set and --against"
    );

    let [csv, json, clean] = [&args.csv, &args.json, &args.clean].map(Option::as_deref);
    let has_summary =
        args.run.output.is_some() || ![csv, json, clean].into_iter().flatten().any(is_standard);
    let summary = has_summary.then(|| args.run.output_path());
    let form = clean.and_then(named_form);
    let wanted = [
        Wanted::new("--clean", clean, form),
        Wanted::csv(csv),
        Wanted::json(json),
        Wanted::text("the summary", summary),
    ];
    let mut outputs = Outputs::open(wanted, &[&inputs, &others])?;
    if !args.force.is_set {
        outputs.guard(&inputs, &hints)?;
    }
    let [csv, json] = [csv, json].map(|path| path.map(|_| Vec::new()));
    let clean = clean.map(|_| CleanRecords::new(form));
    let mut report = Report::new(Streams { csv, json, clean }, !args.against.files.is_empty());
    let of_others = args.against.learn(&mut audit, &others, &hints, &args.run)?;
    of_others.iter().for_each(|finding| report.add_finding(finding));

    let progress = inputs.progress(args.run.quiet);
    let write = |outputs: &mut Outputs<4>, report: &mut Report, summary: &str| {
        let Streams { csv, json, clean } = &mut report.streams;
        let [clean, csv, json] =
            [clean.as_mut().map(|it| &mut it.out), csv.as_mut(), json.as_mut()]
                .map(|text| text.map(std::mem::take).unwrap_or_default());
        outputs.write(&progress, [&clean, &csv, &json, summary.as_bytes()], "");
    };
    // It returns the summary.
    let finish = |outputs: &mut Outputs<4>, report: &mut Report| {
        let emit = &mut |bytes: &[u8]| {
            outputs.write(&progress, [bytes, b"", b"", b""], "");
            Ok(())
        };
        report.streams.clean.as_mut().map_or(Ok(()), |clean| clean.finish(emit))?;
        report.finish();
        let summary = report.to_string();
        write(outputs, report, &summary);
        io::Result::Ok(summary)
    };
    let batch = Batch::on_threads(inputs.open(&progress), threads);
    let batch = Batch { hints, inspector: Some(advice::on_other_rules(&progress)), ..batch };
    let checked = internal::check(&mut audit, batch, &mut |records| {
        records.iter().try_for_each(|record| report.add(record))?;
        progress.set_done(report.records);
        write(&mut outputs, &mut report, "");
        // On files it goes on even without an output, since its exit status is its verdict.
        if outputs.is_any_closed() && inputs.may_never_end() {
            finish(&mut outputs, &mut report)?;
            outputs.end_early(&progress, Finished::clean_if(report.findings == 0));
        }
        Ok(())
    });
    progress.clear();
    report.skipped = checked?;
    report.same_solutions_by_chance = audit.same_solutions_by_chance();
    let summary = finish(&mut outputs, &mut report)?;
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
