//! Runs with made-up times, for tests that need no clock.

use super::run::*;
use crate::grid::Sudoku;

/// Seven rounds of a steady contestant, in nanoseconds per puzzle.
pub(crate) const JITTER: [f64; 7] = [100.0, 102.0, 99.0, 101.0, 98.0, 100.5, 99.0];

/// One corpus of 100 puzzles, and for each contestant its nanoseconds per puzzle in each round.
pub(crate) fn run_of(rounds: &[&[f64]]) -> Run {
    let meta = Meta {
        format_version: super::store::FORMAT_VERSION,
        version: "0.1.0".into(),
        started: "2026-01-01T00:00:00Z".into(),
        origin: Origin::default(),
        machine: Machine {
            cpu: "Test CPU".into(),
            cores: 2,
            os: "linux".into(),
            simd: "avx2".into(),
            compiler: "rustc".into(),
            debug_build: false,
        },
        settings: Settings {
            seed: 1,
            isomorphs: true,
            rounds: rounds[0].len() as u32,
            latency_passes: 1,
            modes: vec![Task::Unique],
            threads: vec![1],
            ..Settings::default()
        },
        corpora: vec![CorpusInfo {
            name: "set".into(),
            kind: "9x9".into(),
            sha256: "00".into(),
            puzzles: 100,
            measured: 100,
            flags: Vec::new(),
            solutions: None,
        }],
        contestants: (0..rounds.len())
            .map(|index| ContestantInfo::new(&format!("c{index}"), Kind::Strategy, "auto"))
            .collect(),
    };
    let puzzles = vec![
        (1..=100).map(|line| Puzzle { text: Sudoku::EMPTY.to_string(), line, clues: 0 }).collect(),
    ];
    let mut run = Run { meta, puzzles, series: Vec::new(), samples: Vec::new() };
    for (contestant, times) in rounds.iter().enumerate() {
        let entry = Entry { corpus: 0, mode: Task::Unique, contestant };
        let result = |n| PuzzleResult {
            claim: Claim::Multiple,
            is_correct: Some(true),
            counts: Counts { nodes: Some(n), ..Counts::default() },
            detail: None,
            answers: None,
            time_ns: Some(n * 10),
        };
        run.series.push(Series { entry, results: (1..=100).map(result).collect() });
        let sample = |phase, round, ns: f64| Sample {
            entry,
            phase,
            threads: 1,
            round,
            puzzles: 1000,
            time_ns: (ns * 1000.0).round() as u64,
            yardstick_ns: 1000,
            instructions: None,
            failure: None,
        };
        run.samples.push(sample(Phase::Check, 1, times[0]));
        run.samples
            .extend((1..).zip(*times).map(|(round, &ns)| sample(Phase::Throughput, round, ns)));
    }
    run
}
