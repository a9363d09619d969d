//! `ninefold diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ninefold::internal::lab::diff::{Diff, Gate, Side};
use ninefold::internal::lab::report::changes;
use ninefold::internal::lab::store;

use super::exit::{self, Finished};
use super::flags::percentage;
use super::input::is_standard;
use super::output::{Outputs, Wanted};
use super::progress::{Progress, counted};
use super::report::{TableFlags, stored_files, warn};

/// Compare two stored `bench` runs
///
/// With either --fail flag, it also exits 1 if anything that the old run measured is missing from the new
/// one, or has begun to fail.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold diff before after --fail-above 5% --fail-on-nodes 1%")]
pub(super) struct Args {
    /// The earlier run
    #[arg(value_name = "OLD_DIR")]
    old: PathBuf,

    /// The later run
    #[arg(value_name = "NEW_DIR")]
    new: PathBuf,

    /// Exit 1 if a contestant is slower by more than this and than the noise
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_above: Option<f64>,

    /// Exit 1 if a contestant's mean nodes or guesses have grown by more than this. It needs the same
    /// corpora, seed and --puzzles
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_on_nodes: Option<f64>,

    #[command(flatten)]
    tables: TableFlags,

    /// Also write the comparison to FILE as JSON. With `-`, it takes the place of the tables
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Show no closing line
    #[arg(short, long)]
    quiet: bool,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (old, new) = (store::load(&args.old)?, store::load(&args.new)?);
    let gate = Gate { time: args.fail_above, counts: args.fail_on_nodes };
    let mut diff = Diff::between(&old, &new);
    ensure!(
        gate.is_set() || diff.changes.iter().any(|change| change.new != Side::Missing),
        "the runs have nothing in common to compare: {}",
        diff.warnings.join("; ")
    );
    ensure!(
        gate.counts.is_none() || !diff.counts.is_empty(),
        "no contestant of the old run gave its nodes or guesses, so --fail-on-nodes has nothing to judge"
    );
    if gate.counts.is_some() {
        let unjudged = diff
            .uncounted(&old)
            .map(|name| format!("{name} gave no counts, so --fail-on-nodes does not judge it"));
        diff.warnings.extend(unjudged.collect::<Vec<_>>());
    }
    if old.meta.settings.rounds.min(new.meta.settings.rounds) < 2 {
        ensure!(
            gate.time.is_none(),
            "a run of one round shows no noise, so --fail-above cannot judge it; raise --rounds"
        );
        diff.warnings.push(
            "a run of one round shows no noise, so no difference can be clear; raise --rounds"
                .into(),
        );
    }

    let is_standard_taken = args.json.as_deref().is_some_and(is_standard);
    let tables = Some(args.tables.path()).filter(|path| !(is_standard_taken && is_standard(path)));
    let wanted = [Wanted::text("the tables", tables), Wanted::json(args.json.as_deref())];
    let mut outputs = Outputs::open(wanted, &[&stored_files(&[&args.old, &args.new])?])?;
    let texts =
        [args.tables.text(&changes::tables(&old, &diff, gate)), changes::json(&old, &diff, gate)];
    outputs.write(&Progress::up_to(None, true), texts.each_ref().map(String::as_bytes), "");
    warn(&diff.warnings);
    outputs.commit()?;

    let regressions = diff.regressions(gate);
    if gate.is_set() && !args.quiet {
        tell_regressions(
            regressions,
            diff.changes.len() + gate.counts.map_or(0, |_| diff.counts.len()),
        );
    }
    Ok(Finished::clean_if(regressions == 0))
}

pub(super) fn tell_regressions(regressions: usize, comparisons: usize) {
    let (regressions, all) =
        (counted(regressions as u64, "regression"), counted(comparisons as u64, "comparison"));
    exit::tell(&format!("{regressions} in {all}\n"));
}
