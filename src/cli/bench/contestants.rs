//! Who takes part in `bench`.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use ninefold::lab::measure::{Contestant, Corpus};
use ninefold::lab::run::Task;
use ninefold::{Options, SimdLevel, Solver, strategies};

/// Our strategies for the list that `-s` gives.
pub(super) fn ours(list: &[String], simd: Option<SimdLevel>) -> Result<Vec<Contestant>> {
    let names = list.iter().flat_map(|name| match name.as_str() {
        "all" => strategies().collect(),
        "none" => Vec::new(),
        name => vec![name],
    });
    names
        .map(|name| {
            let solver = Solver::new(&Options::new().strategy(name).simd(simd))?;
            let level = simd.map(|level| format!("--simd={}", level.name()));
            let flags = [format!("--strategy={name}")].into_iter().chain(level);
            Ok(Contestant::of_solver(&solver).entered_by(flags.collect()))
        })
        .collect()
}

pub(super) fn check(contestants: &[Contestant], modes: &[Task]) -> Result<()> {
    ensure!(
        !contestants.is_empty(),
        "there is no contestant; give --engine, --library or a strategy"
    );
    let mut seen = HashSet::new();
    for contestant in contestants {
        let name = contestant.name();
        // The CSV files put an apostrophe before some names, which must not make two alike.
        ensure!(seen.insert(name.trim_start_matches('\'')), "two contestants are named {name:?}");
        ensure!(
            modes.iter().any(|&mode| contestant.runs_in(mode)),
            "{name:?} runs in a mode that --mode leaves out; see --engine-first, --library-first and --engine-count"
        );
    }
    Ok(())
}

/// Fails if no one takes a corpus. It returns a warning for each contestant that
/// has to leave out a corpus.
pub(super) fn match_up(contestants: &[Contestant], corpora: &[Corpus]) -> Result<Vec<String>> {
    const ADVICE: &str =
        "auto, learn, dlx and sat take every kind, and --takes says what an outside solver does";

    let mut warnings = Vec::new();
    for corpus in corpora {
        let (name, kind) = (&corpus.info().name, &corpus.info().kind);
        let absent: Vec<&str> =
            contestants.iter().filter(|it| !it.takes(corpus)).map(Contestant::name).collect();
        ensure!(
            absent.len() < contestants.len(),
            "no contestant takes the {kind} puzzles of {name}; {ADVICE}"
        );
        warnings.extend(
            absent.iter().map(|it| format!("{it} leaves out the {kind} puzzles of {name}")),
        );
    }
    Ok(warnings)
}
