//! The order of the passes. Each corpus goes through three phases:
//!
//! 1. **Check.** Everyone answers once. That warms them up, and settles the verdicts.
//! 2. **Latency.** A few passes in which each puzzle is clocked alone.
//! 3. **Throughput.** The rounds. Within a round, the contestants of one mode and thread count run
//!    back to back in random order, so that they meet the same machine and can be paired.
//!
//! Each round visits every corpus, which spreads a contestant's samples over the whole run.

use std::time::SystemTime;

use super::contest::Contest;
use super::contestant::Contestant;
use super::corpus::Corpus;
use super::machine;
use crate::bench::run::{Meta, Origin, Phase, Run, Settings};
use crate::bench::store::FORMAT_VERSION;
use crate::solver::SimdLevel;

pub struct Plan {
    pub origin: Origin,
    pub settings: Settings,
    pub simd: Option<SimdLevel>,
    pub corpora: Vec<Corpus>,
    pub contestants: Vec<Contestant>,
}

/// Runs `plan`. `report` hears the name of each step as it begins, its number, and their total.
pub fn measure(plan: Plan, mut report: impl FnMut(&str, u64, u64)) -> Run {
    let Plan { origin, settings, simd, corpora, contestants } = plan;
    let meta = Meta {
        format_version: FORMAT_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        origin,
        machine: machine::describe(simd),
        settings: settings.clone(),
        corpora: corpora.iter().map(|corpus| corpus.info.clone()).collect(),
        contestants: contestants.iter().map(|contestant| contestant.info.clone()).collect(),
    };
    let mut contest = Contest::new(meta, &corpora, contestants);

    let steps = corpora.len() as u64
        * (1 + u64::from(settings.latency_passes) + u64::from(settings.rounds));
    let mut step = 0..;
    let phases = [
        (Phase::Check, "checking", 1),
        (Phase::Latency, "latency", settings.latency_passes),
        (Phase::Throughput, "throughput", settings.rounds),
    ];
    for (phase, name, rounds) in phases {
        for round in 1..=rounds {
            for corpus in 0..corpora.len() {
                report(&format!("{name} {round}/{rounds}"), step.next().unwrap_or(steps), steps);
                match phase {
                    Phase::Check => contest.check(corpus),
                    Phase::Latency => contest.latency(corpus, round),
                    _ => contest.throughput(corpus, round),
                }
            }
        }
    }
    contest.into_run()
}
