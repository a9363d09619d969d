//! Puzzles per second on one thread: each strategy on each bundled data set, then parsing,
//! formatting and the whole pipeline.

use std::hint::black_box;
use std::io;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ninefold::hunt::{Hunter, Vicinity};
use ninefold::jobs::Solve;
use ninefold::{
    Computed, Conversion, ExplainerRating, Generator, Grade, GridRef, Hints, Hooks, Job, Options,
    Outcome, OutputFormat, Random, Reader, Shape, Sink, Solver, Sudoku, Trace, canonical, rate,
    strategies,
};

const DATASETS: [(&str, &str); 5] = [
    ("easy", include_str!("../datasets/easy.txt")),
    ("minimal", include_str!("../datasets/minimal.txt")),
    ("mixed", include_str!("../datasets/mixed.txt")),
    ("hard", include_str!("../datasets/hard.txt")),
    ("extreme", include_str!("../datasets/extreme.txt")),
];

fn reader(bytes: &[u8]) -> Reader<'_> {
    Reader::new("bench", bytes).threads(1)
}

/// A sink that does nothing with what it gets.
fn drain() -> Sink<'static> {
    Sink::new(|output| {
        black_box(output);
        Ok(())
    })
}

fn parse(text: &[u8], mut take: impl FnMut(GridRef<'_>) + Send) {
    let read =
        reader(text).for_each(|record| record.puzzle().map(&mut take).map_err(io::Error::other));
    read.expect("the text is sound");
}

fn puzzles(text: &str) -> Vec<Sudoku> {
    let mut puzzles = Vec::new();
    parse(text.as_bytes(), |puzzle| puzzles.extend(puzzle.to_sudoku()));
    puzzles
}

/// `text` in another form, with these columns added.
fn converted(text: &str, form: OutputFormat, add: &[Computed]) -> Vec<u8> {
    let (mut conversion, mut bytes) = (Conversion::default(), Vec::new());
    conversion.to = Some(form);
    conversion.add = add.into();
    reader(text.as_bytes()).convert(&conversion, &mut bytes).expect("the text is sound");
    bytes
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
    let (lines, puzzles) = (DATASETS[1].1, puzzles(DATASETS[1].1));
    let (values, like) =
        (puzzles.iter().flat_map(Sudoku::digits).copied().collect::<Vec<_>>(), puzzles[0].into());
    for form in [OutputFormat::Line, OutputFormat::Grid] {
        let (name, text) = (&*form.to_string(), converted(lines, form, &[]));
        measure(criterion, ["write", name], puzzles.len(), || {
            let reader = Reader::of_values("bench", &values[..], &like, 81).threads(1);
            Conversion::default().run(reader, drain().form(form)).expect("the values are sound")
        });
        measure(criterion, ["parse", name], puzzles.len(), || {
            parse(&text, |puzzle| _ = black_box(puzzle))
        });
    }
}

/// The time from opening an input to having its first record.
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
            let stop = io::ErrorKind::Interrupted;
            reader(text).batch_size(1).for_each(|_| Err(stop.into())).expect_err("it has a record")
        });
    }
}

fn other_shapes(criterion: &mut Criterion) {
    let jigsaw = include_str!("../datasets/shapes/jigsaw.txt");
    let map = jigsaw.lines().next().and_then(|heading| heading.rsplit(' ').next());
    for (set, text, shape) in [
        ("6x6", include_str!("../datasets/shapes/6x6.txt"), Shape::boxes(2, 3)),
        (
            "diagonal",
            include_str!("../datasets/shapes/diagonal.txt"),
            Ok(Shape::classic().with_diagonals()),
        ),
        ("jigsaw", jigsaw, Shape::regions(map.unwrap_or_default())),
        ("16x16", include_str!("../datasets/shapes/16x16.txt"), Shape::of_order(4)),
    ] {
        let (shape, mut hints, mut all) =
            (shape.expect("it is sound"), Hints::default(), Vec::new());
        hints.shape = Some(shape.clone());
        let read = reader(text.as_bytes()).hints(hints).for_each(|record| {
            all.extend(record.puzzle().map_err(io::Error::other)?.to_grid().to_values());
            Ok(())
        });
        let count = read.expect("the text is sound").records as usize;
        for strategy in ["auto", "lanes", "learn", "dlx", "sat"] {
            let mut solver =
                Solver::new(&Options::new().strategy(strategy)).expect("it is registered");
            let count = if solver.simd().is_some() { count } else { count / 50 };
            let puzzles = &all[..count * shape.size().pow(2)];
            let (mut solutions, mut outcomes) = (puzzles.to_vec(), vec![Outcome::default(); count]);
            measure(criterion, [set, strategy], count, || {
                solver
                    .solve_values(&shape, puzzles, &mut solutions, &mut outcomes)
                    .expect("they are sound")
            });
        }
    }
}

fn corpus_tools(criterion: &mut Criterion) {
    let puzzles = &puzzles(DATASETS[1].1)[..500];
    measure(criterion, ["corpus", "canon"], puzzles.len(), || puzzles.iter().map(canonical).max());
    measure(criterion, ["corpus", "rate se"], puzzles.len(), || {
        puzzles.iter().flat_map(ExplainerRating::of).count()
    });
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
    use OutputFormat::{Arrow, Csv, Npy, Parquet};

    let (lines, count) = (DATASETS[1].1, puzzles(DATASETS[1].1).len());
    let mut solve = |name: &str, bytes: &[u8], has_report: bool| {
        let job = Solve::default();
        measure(criterion, ["pipeline", name], count, || {
            job.run(reader(bytes), drain().report(has_report)).expect("the input is sound")
        });
    };
    let table = |form| converted(lines, form, &[Computed::Solution, Computed::Clues]);
    let typed = [Parquet, Arrow].into_iter().filter(|form| form.is_supported());
    solve("answers", lines.as_bytes(), false);
    solve("with-csv", lines.as_bytes(), true);
    solve("from-table", &table(Csv), false);
    solve("from-npy", &converted(lines, Npy, &[]), false);
    typed.clone().for_each(|form| solve(&format!("from-{form}"), &table(form), false));
    for (from, to) in typed.flat_map(|to| [(Csv, to), (to, to)]) {
        let bytes = table(from);
        measure(criterion, ["convert", &format!("{from}-to-{to}")], count, || {
            Conversion::default().run(reader(&bytes), drain().form(to)).expect("the input is sound")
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
