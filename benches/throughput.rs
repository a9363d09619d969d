//! Puzzles per second on one thread: each strategy on each bundled data set, then parsing,
//! formatting and the whole pipeline.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ninefold::hunt::{Hunter, Vicinity};
use ninefold::internal::{
    Answer, Batch, Chunk, Chunker, Format, Input, Job, Printing, Random, Records, SolveJob,
    push_sudoku,
};
use ninefold::{
    Generator, Grade, Grid, Hints, Hooks, Options, Solver, Sudoku, Trace, canonical, rate,
    strategies,
};

const DATASETS: [(&str, &str); 5] = [
    ("easy", include_str!("../datasets/easy.txt")),
    ("minimal", include_str!("../datasets/minimal.txt")),
    ("mixed", include_str!("../datasets/mixed.txt")),
    ("hard", include_str!("../datasets/hard.txt")),
    ("extreme", include_str!("../datasets/extreme.txt")),
];

/// Parses `text`, and gives each chunk's records to `take`.
fn parse(text: &[u8], mut take: impl FnMut(&Records)) {
    let mut chunker = Chunker::new(Input::new("bench", text), Hints::default());
    let (mut chunk, mut records) = (Chunk::default(), Records::default());
    while chunker.next(4096, &mut chunk).expect("the text is sound") {
        chunk.parse(&mut records);
        take(&records);
    }
}

fn puzzles(text: &str) -> Vec<Sudoku> {
    let mut puzzles = Vec::new();
    parse(text.as_bytes(), |records| puzzles.extend(records.sudokus()));
    puzzles
}

fn measure<T>(
    criterion: &mut Criterion,
    [group, name]: [&str; 2],
    puzzles: usize,
    mut run: impl FnMut() -> T,
) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(puzzles as u64));
    let (mut run, mut is_warm) = (|| drop(black_box(run())), false);
    group.bench_function(name, |bencher| {
        // A count of instructions is of one run, which is not to grow the buffers.
        if !std::mem::replace(&mut is_warm, true) {
            run();
        }
        bencher.iter(|| run_once(&mut run));
    });
    group.finish();
}

/// `scripts/regression.py --instructions` counts from the start of this function to its end.
#[inline(never)]
fn run_once(run: &mut dyn FnMut()) {
    run();
    // Or else the call would be a jump, and callgrind would see no end.
    black_box(());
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
            puzzles.iter().for_each(|puzzle| push_sudoku(text, black_box(puzzle), format));
        };
        let mut text = Vec::new();
        measure(criterion, ["format", name], puzzles.len(), || write(&mut text));
        write(&mut text);
        measure(criterion, ["parse", name], puzzles.len(), || {
            parse(&text, |records| _ = black_box(records))
        });
    }
}

/// The time from opening an input to having its first record cut out.
fn recognising(criterion: &mut Criterion) {
    let table = format!("id,puzzle\n{}", DATASETS[0].1.replace('\n', ",1\n"));
    let samples: [(&str, &[u8]); 6] = [
        ("lines", DATASETS[0].1.as_bytes()),
        ("table", table.as_bytes()),
        ("sheet", include_bytes!("../tests/cases/wild/sheet-three-rows-apart.csv")),
        ("json", include_bytes!("../tests/cases/wild/json-indent-grids.json")),
        ("pencilmarks", include_bytes!("../tests/cases/wild/forum-pencilmark-grid.txt")),
        ("16x16", include_bytes!("../tests/cases/forms/16x16-1-G.txt")),
    ];
    for (name, text) in samples {
        measure(criterion, ["recognise", name], 1, || {
            let mut chunker = Chunker::new(Input::new("bench", text), Hints::default());
            chunker.next(1, &mut Chunk::default()).expect("the text is sound")
        });
    }
}

fn other_shapes(criterion: &mut Criterion) {
    let grid: Grid =
        include_str!("../tests/cases/forms/16x16-1-G.txt").parse().expect("it is sound");
    for strategy in ["dlx", "sat"] {
        let mut solver = Solver::new(&Options::new().strategy(strategy)).expect("it is registered");
        measure(criterion, ["16x16", strategy], 1, || solver.solve_grid(&grid));
    }
}

fn corpus_tools(criterion: &mut Criterion) {
    let puzzles = &puzzles(DATASETS[1].1)[..500];
    measure(criterion, ["corpus", "canon"], puzzles.len(), || puzzles.iter().map(canonical).max());
    measure(criterion, ["corpus", "rate"], puzzles.len(), || puzzles.iter().flat_map(rate).count());
    measure(criterion, ["corpus", "trace"], puzzles.len(), || {
        puzzles.iter().map(|&puzzle| Trace::of(&puzzle.into()).steps().len()).max()
    });
    let outcomes = Solver::default().solve_batch(puzzles);
    let solutions = outcomes.iter().flat_map(|outcome| outcome.solution()).copied();
    let pairs: Vec<_> = puzzles.iter().copied().zip(solutions).collect();
    measure(criterion, ["corpus", "canon-full"], pairs.len(), || {
        pairs.iter().map(|(_, solution)| canonical(solution)).max()
    });
    measure(criterion, ["corpus", "grade"], pairs.len(), || Grade::of_pairs(pairs.iter().copied()));
    // Another thread would spin while it waits, which a count of instructions would include.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    let one_thread = one_thread.build().expect("this thread is in no pool yet");
    measure(criterion, ["corpus", "generate"], 1000, || {
        one_thread.install(|| Generator::new(1).generate(0..1000))
    });
}

fn hunting(criterion: &mut Criterion) {
    let (minimal, extreme) = (puzzles(DATASETS[1].1), puzzles(DATASETS[4].1));
    let mut hunter = Hunter::new();
    let mut each = |name, puzzles: &[Sudoku], job: fn(&mut Hunter, &Sudoku) -> Option<usize>| {
        measure(criterion, ["hunt", name], puzzles.len(), || {
            puzzles.iter().map(|it| job(&mut hunter, it).expect("it is unique")).sum::<usize>()
        });
    };
    each("redundant", &minimal[..500], |hunter, it| Some(hunter.redundant(it).ok()?.len()));
    each("near", &minimal[..10], |hunter, it| {
        Some(hunter.near(it, &Vicinity::new(1, 1).minimal(true)).ok()?.len())
    });
    each("depth", &extreme[..20], |hunter, it| hunter.depth(it).ok().map(usize::from));
    each("backdoor", &extreme[..20], |hunter, it| hunter.backdoor(it).ok().map(usize::from));
}

fn hooks(criterion: &mut Criterion) {
    for (number, row) in (1..).zip(include_str!("../tests/cases/hooks.tsv").lines().skip(1)) {
        let puzzle: Hooks = row.split('\t').next().unwrap_or(row).parse().expect("it is sound");
        let name = format!("case-{number}-size-{}", puzzle.size());
        measure(criterion, ["hooks", &name], 1, || puzzle.solve(&Options::new()));
    }
    for size in [9, 15] {
        let puzzles: Vec<Hooks> =
            (0..20).map(|seed| planted_hooks(size, &mut Random::new(1, seed))).collect();
        measure(criterion, ["hooks", &format!("planted-size-{size}")], puzzles.len(), || {
            puzzles.iter().flat_map(|puzzle| puzzle.solve(&Options::new())).count()
        });
    }
}

/// The sums of a grid that is filled at random.
fn planted_hooks(size: usize, random: &mut Random) -> Hooks {
    let mut sums = [vec![0; size], vec![0; size]];
    for hook in 0..size {
        let mut cells: Vec<_> =
            (0..hook).flat_map(|i| [[i, hook], [hook, i]]).chain([[hook, hook]]).collect();
        random.shuffle(&mut cells);
        for &[row, column] in &cells[..=hook] {
            sums[0][row] += hook + 1;
            sums[1][column] += hook + 1;
        }
    }
    let lists = sums.map(|sums| sums.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
    lists.join("|").parse().expect("it is sound")
}

fn pipeline(criterion: &mut Criterion) {
    let (lines, puzzles) = (DATASETS[1].1, puzzles(DATASETS[1].1));
    let rows = puzzles.iter().zip(Solver::default().solve_batch(&puzzles));
    let rows = rows.map(|(puzzle, outcome)| {
        format!("{puzzle},{},{}\n", outcome.solution().expect("it is unique"), puzzle.clues())
    });
    let table: String = ["puzzle,solution,clues\n".into()].into_iter().chain(rows).collect();
    for (name, text, csv) in
        [("answers", lines, false), ("with-csv", lines, true), ("from-table", &table, false)]
    {
        let printing = Printing { answer: Some(Answer::Verdict), format: None, form: None, csv };
        let job = SolveJob { solver: Solver::default(), rivals: Vec::new(), printing };
        measure(criterion, ["pipeline", name], puzzles.len(), || {
            let batch = Batch { threads: 1, ..Batch::of(Input::new("minimal", text.as_bytes())) };
            let counts = job.run(batch, &mut |output| {
                black_box(output);
                Ok(())
            });
            counts.expect("memory reads and writes without fail").total()
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .sample_size(20);
    targets = solving, other_shapes, text, recognising, corpus_tools, hunting, hooks, pipeline
}
criterion_main!(benches);
