//! The order of the passes. Each corpus goes through these phases:
//!
//! 1. **Probe.** Everyone gets puzzles with several solutions and with none. One that fails goes no further.
//! 2. **Check.** Everyone answers once. That warms them up, and settles the verdicts.
//! 3. **Instructions**, if they are to be counted.
//! 4. **Latency.** A few passes in which each puzzle is clocked alone.
//! 5. **Throughput.** The rounds. Within a round, the contestants of one mode and thread count run
//!    back to back in random order, so that they meet the same machine and can be paired.
//!
//! Each round visits every corpus, which spreads a contestant's samples over the whole run.

use std::time::{Duration, Instant, SystemTime};

use super::contest::Contest;
use super::contestant::Contestant;
use super::corpus::Corpus;
use super::machine;
use crate::bench::baseline::PairedGate;
use crate::bench::run::{Meta, Origin, Phase, Run, Settings};
use crate::bench::store::FORMAT_VERSION;
use crate::solver::SimdLevel;

/// All that is to be measured.
pub struct Plan {
    /// What the run will say about where it came from.
    pub origin: Origin,
    /// The rounds, the modes, the threads and the limits.
    pub settings: Settings,
    /// The instruction set that was asked for, if any.
    pub simd: Option<SimdLevel>,
    /// The puzzles, which have been drawn.
    pub corpora: Vec<Corpus>,
    /// The solvers, each with a name of its own.
    pub contestants: Vec<Contestant>,
    /// Whether more rounds follow while a gate is undecided.
    pub overtime: Option<Overtime>,
}

/// More rounds for as long as a gate is undecided.
#[derive(Clone, Copy)]
pub struct Overtime {
    /// The gate that is to be decided.
    pub gate: PairedGate,
    /// No further round starts after this long.
    pub time: Duration,
}

/// Runs `plan`. `report` hears the name of each step as it begins, its number, and their total.
pub fn measure(plan: Plan, mut report: impl FnMut(&str, u64, u64)) -> Run {
    let Plan { origin, settings, simd, corpora, contestants, overtime } = plan;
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

    let phases = [
        (Phase::Probe, "probing", 1),
        (Phase::Check, "checking", 1),
        (
            Phase::Instructions,
            "counting instructions",
            u32::from(settings.instruction_counter.is_some()),
        ),
        (Phase::Latency, "latency", settings.latency_passes),
        (Phase::Throughput, "throughput", settings.rounds),
    ];
    let steps =
        corpora.len() as u64 * phases.iter().map(|&(.., rounds)| u64::from(rounds)).sum::<u64>();
    let mut step = 0..;
    for (phase, name, rounds) in phases {
        for round in 1..=rounds {
            for corpus in 0..corpora.len() {
                report(&format!("{name} {round}/{rounds}"), step.next().unwrap_or(steps), steps);
                match phase {
                    Phase::Probe => contest.probe(corpus),
                    Phase::Check => contest.check(corpus),
                    Phase::Instructions => contest.count_instructions(corpus),
                    Phase::Latency => contest.latency(corpus, round),
                    Phase::Startup | Phase::Throughput => contest.throughput(corpus, round),
                }
            }
        }
    }
    if let Some(overtime) = overtime {
        overtime.play(&mut contest, corpora.len(), |round| {
            report(&format!("undecided, so round {round}"), steps, steps)
        });
    }
    contest.into_run()
}

impl Overtime {
    /// Each look at the gate is another chance for noise to decide it. So it looks only when the rounds
    /// have doubled.
    fn play(self, contest: &mut Contest<'_>, corpora: usize, mut report: impl FnMut(u32)) {
        let started = Instant::now();
        while self.gate.needs_more_rounds(contest.run()) {
            let done = contest.run().meta.settings.rounds;
            for round in done + 1..=2 * done {
                if started.elapsed() >= self.time {
                    return;
                }
                report(round);
                (0..corpora).for_each(|corpus| contest.throughput(corpus, round));
                contest.set_rounds(round);
            }
        }
    }
}
