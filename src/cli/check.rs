//! `ninefold check`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use ninefold::{Audit, Sink, StreamSummary};

use super::advice;
use super::against::AgainstFlags;
use super::exit::{self, Finished};
use super::findings::Report;
use super::flags::{ForceFlag, LabelledInputFlags, RunFlags, SolverFlags};
use super::input::{Sources, is_standard};
use super::output::{Outputs, Wanted, named_form};

/// Find broken rows, wrong solutions, duplicates and leaks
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
    let audit = Audit::with_options(&args.solver.options()?)?;
    let mut audit = args.against.apart.into_iter().fold(audit, Audit::apart);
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
    let mut outputs = Outputs::open(&wanted, &[&inputs, &others])?;
    if !args.force.is_set {
        outputs.guard(&inputs, &hints)?;
    }
    let mut report = Report::new(
        csv.is_some(),
        json.is_some(),
        !args.against.files.is_empty(),
        args.against.apart.unwrap_or_default(),
    );
    report.add(args.against.learn(&mut audit, &others, &hints, &args.run)?);
    let report = Mutex::new(report);
    let report = || report.lock().unwrap_or_else(PoisonError::into_inner);

    let progress = inputs.progress(args.run.quiet);
    // It returns the summary.
    let finish = |outputs: &mut Outputs, report: &mut Report, read: &StreamSummary| {
        report.finish(read);
        let ([csv, json], summary) = (report.take_texts(), report.to_string());
        outputs.write(&progress, &[b"", &csv, &json, summary.as_bytes()], "");
        summary
    };
    let sink = Sink::new(|output| {
        progress.follow(&output);
        let [csv, json] = report().take_texts();
        outputs.write(&progress, &[output.answers, &csv, &json, b""], "");
        // On files it goes on even without an output, since its exit status is its verdict.
        if outputs.is_any_closed() && inputs.may_never_end() {
            let report = &mut *report();
            finish(&mut outputs, report, output.summary);
            outputs.end_early(&progress, Finished::clean_if(report.findings == 0));
        }
        Ok(())
    });
    let sink = if clean.is_some() { sink.form(form) } else { sink.without_answers() };
    let reader = advice::on_other_rules(inputs.reader(hints, threads), &progress);
    let read = audit.run(reader, sink, |findings, seen| {
        let mut report = report();
        report.add(findings);
        report.seen.clone_from(seen);
    });
    progress.clear();
    let (read, report) = (read?, &mut *report());
    let summary = finish(&mut outputs, report, &read);
    outputs.commit()?;
    if !args.run.quiet {
        exit::tell(&format!(
            "{}{}\n",
            if has_summary { "" } else { &summary },
            progress.summary(read.records)
        ));
    }
    Ok(Finished::clean_if(report.findings == 0))
}
