//! Puzzles per second on one thread: each strategy on each bundled data set, then parsing,
//! formatting and the whole pipeline.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ninefold::internal::{Answer, Format, Input, Records, SolveJob, push_grid};
use ninefold::{Options, Solver, Sudoku, strategies};

const DATASETS: [(&str, &str); 4] = [
    ("easy", include_str!("../datasets/easy.txt")),
    ("minimal", include_str!("../datasets/minimal.txt")),
    ("mixed", include_str!("../datasets/mixed.txt")),
    ("hard", include_str!("../datasets/hard.txt")),
];

fn puzzles(text: &str) -> Vec<Sudoku> {
    let mut records = Records::default();
    records.parse(text.as_bytes(), 1);
    records.puzzles().to_vec()
}

fn measure<T>(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    puzzles: usize,
    mut run: impl FnMut() -> T,
) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(puzzles as u64));
    group.bench_function(name, |bencher| bencher.iter(&mut run));
    group.finish();
}

fn solving(criterion: &mut Criterion) {
    for (set, text) in DATASETS {
        let all = puzzles(text);
        for strategy in strategies() {
            let mut solver =
                Solver::new(&Options::new().strategy(strategy)).expect("it is registered");
            // The scalar strategies are so much slower that they get the first fiftieth of a set.
            let puzzles = if solver.simd().is_some() { &all } else { &all[..all.len() / 50] };
            measure(criterion, [set, strategy], puzzles.len(), || solver.solve_batch(puzzles));
        }
    }
}

fn text(criterion: &mut Criterion) {
    let puzzles = puzzles(DATASETS[1].1);
    for (name, format) in [("line", Format::Line), ("grid", Format::Grid)] {
        let write = |text: &mut Vec<u8>| {
            text.clear();
            puzzles.iter().for_each(|puzzle| push_grid(text, black_box(puzzle), format));
        };
        let (mut text, mut records) = (Vec::new(), Records::default());
        measure(criterion, ["format", name], puzzles.len(), || write(&mut text));
        write(&mut text);
        measure(criterion, ["parse", name], puzzles.len(), || records.parse(black_box(&text), 1));
    }
}

fn pipeline(criterion: &mut Criterion) {
    let text = DATASETS[1].1;
    for (name, csv) in [("answers", false), ("with-csv", true)] {
        let job = SolveJob {
            solver: Solver::default(),
            answer: Some(Answer::Verdict),
            format: None,
            csv,
            threads: 1,
        };
        measure(criterion, ["pipeline", name], puzzles(text).len(), || {
            let input =
                Input { name: "minimal".into(), reader: Box::new(text.as_bytes()), is_live: false };
            let sink = job.run([Ok(input)].into_iter(), |output| {
                black_box(output);
                Ok(())
            });
            sink.expect("memory reads and writes without fail").total()
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .sample_size(20);
    targets = solving, text, pipeline
}
criterion_main!(benches);
