//! `ninefold diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ninefold::internal::lab::diff::Diff;
use ninefold::internal::lab::report::tables;
use ninefold::internal::lab::store;

use super::exit::{self, Finished};
use super::progress::counted;
use super::report::{TableFlags, stored_files};

/// Compare two stored `bench` runs
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold diff before after --fail-above 5%")]
pub(super) struct Args {
    /// The earlier run
    #[arg(value_name = "OLD_DIR")]
    old: PathBuf,

    /// The later run
    #[arg(value_name = "NEW_DIR")]
    new: PathBuf,

    /// Exit 1 if a contestant is slower by more than this and than the noise, or has begun to fail
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_above: Option<f64>,

    #[command(flatten)]
    tables: TableFlags,

    /// Show no closing line
    #[arg(short, long)]
    quiet: bool,
}

/// The sign is required: 0.05 could mean 5% as well as 0.05%.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    percent
        .filter(|percent| percent.is_finite() && *percent >= 0.0)
        .map(|percent| percent / 100.0)
        .ok_or("expected a percentage, such as 5%")
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (old, new) = (store::load(&args.old)?, store::load(&args.new)?);
    let mut diff = Diff::between(&old, &new);
    ensure!(
        !diff.changes.is_empty(),
        "the runs have nothing in common to compare: {}",
        diff.warnings.join("; ")
    );
    if old.meta.settings.rounds.min(new.meta.settings.rounds) < 2 {
        ensure!(
            args.fail_above.is_none(),
            "a run of one round shows no noise, so --fail-above cannot judge it; raise --rounds"
        );
        diff.warnings.push(
            "a run of one round shows no noise, so no difference can be clear; raise --rounds"
                .into(),
        );
    }
    let mut output = args.tables.open(&stored_files(&[&args.old, &args.new])?)?;
    args.tables.print(
        &tables::of_diff(&new, &diff, args.fail_above),
        &diff.warnings,
        &mut output,
    )?;
    output.commit()?;

    let Some(threshold) = args.fail_above else { return Ok(Finished::Clean) };
    let regressions = diff.changes.iter().filter(|change| change.is_regression(threshold)).count();
    if !args.quiet {
        exit::tell(&format!(
            "{} in {}\n",
            counted(regressions as u64, "regression"),
            counted(diff.changes.len() as u64, "comparison")
        ));
    }
    Ok(Finished::clean_if(regressions == 0))
}
