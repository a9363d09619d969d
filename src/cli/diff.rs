//! `ninefold diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ninefold::lab::diff::{Diff, Gate, Side};
use ninefold::lab::report::changes;
use ninefold::lab::run::{ContestantInfo, Kind, Run};
use ninefold::lab::store;
use ninefold::lab::verdict::{Tally, Verdict};

use super::exit::{self, Finished};
use super::flags::percentage;
use super::input::is_standard;
use super::output::{Outputs, Wanted};
use super::progress::Progress;
use super::report::{TableFlags, stored_files, warn};

/// Compare two stored `bench` runs
///
/// It exits 1 if a contestant of the new run was wrong, crashed or timed out. With any --fail flag, it also
/// does if anything that the old run measured is missing from the new one, or cannot be compared.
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

    /// Exit 1 if a contestant's instructions have grown by more than this. Both runs need --instructions,
    /// and the same corpora, seed and --puzzles
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_on_instructions: Option<f64>,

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
    let gate = Gate {
        time: args.fail_above,
        nodes: args.fail_on_nodes,
        instructions: args.fail_on_instructions,
    };
    let mut diff = Diff::between(&old, &new);
    ensure!(
        gate.is_set()
            || new.has_failure()
            || diff.changes.iter().any(|change| change.new != Side::Missing),
        "the runs have nothing in common to compare: {}",
        diff.warnings.join("; ")
    );
    let warnings = [unjudged(&old, &diff, gate)?, of_unchanged_engines(&old, &diff)].concat();
    diff.warnings.extend(warnings);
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
    let mut outputs = Outputs::open(&wanted, &[&stored_files(&[&args.old, &args.new])?])?;
    let texts = [
        args.tables.text(&changes::tables([&old, &new], &diff, gate)),
        changes::json([&old, &new], &diff, gate),
    ];
    outputs.write(&Progress::up_to(None, true), &texts.each_ref().map(String::as_bytes), "");
    warn(&diff.warnings);
    outputs.commit()?;

    let tally = diff.tally(gate);
    if (gate.is_set() || tally.regressions > 0) && !args.quiet {
        tell_tally(
            tally,
            "compare in one run with bench --baseline, or count with bench --instructions",
        );
    }
    Ok(Finished::clean_if(tally.regressions == 0))
}

/// A warning for each contestant that a gate on counts cannot judge. It fails if that is all of them.
fn unjudged(old: &Run, diff: &Diff, gate: Gate) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for (flag, counts, gate) in [
        ("--fail-on-nodes", "nodes or guesses", Gate { nodes: gate.nodes, ..Gate::default() }),
        (
            "--fail-on-instructions",
            "instructions",
            Gate { instructions: gate.instructions, ..Gate::default() },
        ),
    ] {
        let names = if gate.is_set() { diff.uncounted(old, gate) } else { continue };
        ensure!(
            names.len() < old.meta.contestants.len(),
            "the old run has no contestant's {counts}, so {flag} has nothing to judge"
        );
        warnings.extend(
            names.iter().map(|name| format!("{name} has no {counts}, so {flag} does not judge it")),
        );
    }
    Ok(warnings)
}

/// An engine's hash covers only the files that its command names.
fn of_unchanged_engines(old: &Run, diff: &Diff) -> Vec<String> {
    let is_doubtful = |contestant: usize| {
        let mut own = diff.changes.iter().filter(|it| it.entry.contestant == contestant);
        own.any(|it| {
            it.time.verdict() == Verdict::SameProgram
                && it.time.ratio.is_some_and(|it| it.is_clear())
        })
    };
    let engines = old.meta.contestants.iter().enumerate().filter(|(_, it)| it.kind == Kind::Engine);
    let warning = |(_, engine): (usize, &ContestantInfo)| {
        let (name, files) = (&engine.name, engine.files.join(", "));
        format!(
            "the time of {name} differs, but its files do not ({files}); if it runs others, name them with bench --engine-file"
        )
    };
    engines.filter(|&(index, _)| is_doubtful(index)).map(warning).collect()
}

/// The closing line of a gate. `remedy` is what could settle an undecided one.
pub(super) fn tell_tally(tally: Tally, remedy: &str) {
    let advice = if tally.undecided > 0 { format!("; {remedy}") } else { String::new() };
    exit::tell(&format!("{tally}{advice}\n"));
}
