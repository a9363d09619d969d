//! Holds the SIMD engine to `bitboard`, with which it shares no propagation or search code, on as
//! many seeded puzzles as asked for. `scripts/differential.sh` runs it.
//!
//! Each block of puzzles draws a strategy, a SIMD level and a mode.

use std::process::ExitCode;
use std::sync::LazyLock;

use ninefold::{Mode, Options, Outcome, SimdLevel, Solver, Status, Sudoku};
use ninefold::{Random, shuffle};
use rayon::prelude::*;

const BLOCK: u64 = 2000;

static MINIMAL: LazyLock<Vec<Sudoku>> =
    LazyLock::new(|| dataset(include_str!("../datasets/minimal.txt")));
static HARD: LazyLock<Vec<Sudoku>> =
    LazyLock::new(|| dataset(include_str!("../datasets/hard.txt")));

/// Puzzles with no solution, with one, and with several.
type Verdicts = [u64; 3];

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|text| text.parse()).collect();
    let Ok(&[puzzles, seed]) = numbers.as_deref() else {
        eprintln!("usage: differential PUZZLES SEED");
        return ExitCode::from(2);
    };
    let blocks = (0..puzzles.div_ceil(BLOCK)).into_par_iter();
    let checked = blocks
        .map(|block| check(&mut Random::new(seed, block), BLOCK.min(puzzles - block * BLOCK)));
    match checked.try_reduce(Verdicts::default, |a, b| Ok([0, 1, 2].map(|kind| a[kind] + b[kind])))
    {
        Ok([none, one, several]) => {
            println!(
                "all {} agree: {none} with no solution, {one} with one found, {several} with several",
                none + one + several
            );
            ExitCode::SUCCESS
        }
        Err(difference) => {
            eprintln!("{difference}");
            ExitCode::FAILURE
        }
    }
}

fn check(random: &mut Random, count: u64) -> Result<Verdicts, String> {
    let strategy = pick(random, &["auto", "auto", "lanes", "lanes", "wide"]);
    let level = pick(random, &SimdLevel::available().collect::<Vec<_>>());
    let mode = pick(
        random,
        &[Mode::Unique, Mode::Unique, Mode::Unique, Mode::Unique, Mode::First, Mode::CountUpTo(64)],
    );
    let solver = |name| {
        Solver::new(&Options::new().strategy(name).simd(level).mode(mode))
            .map_err(|error| error.to_string())
    };
    let full_grids = full_grids(random);
    let puzzles: Vec<Sudoku> = (0..count).map(|_| puzzle(random, &full_grids)).collect();

    let mut verdicts = Verdicts::default();
    let (ours, theirs) =
        (solver(strategy)?.solve_batch(&puzzles), solver("bitboard")?.solve_batch(&puzzles));
    for ((puzzle, ours), theirs) in puzzles.iter().zip(ours).zip(theirs) {
        let facts = |outcome: &Outcome| {
            (
                outcome.status(),
                outcome.solution_count(),
                outcome.solution().map(|grid| grid.solves(puzzle)),
            )
        };
        if facts(&ours) != facts(&theirs) || facts(&ours).2 == Some(false) {
            return Err(format!(
                "{puzzle} in {mode:?}: {strategy} at {level} says {:?}, bitboard {:?}",
                facts(&ours),
                facts(&theirs)
            ));
        }
        verdicts[ours.solution_count().min(2) as usize] += 1;
    }
    Ok(verdicts)
}

fn dataset(text: &str) -> Vec<Sudoku> {
    text.lines().skip(1).map(|line| line.parse().expect("the bundled sets are sound")).collect()
}

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len())]
}

fn grid(cells: [u8; 81]) -> Sudoku {
    Sudoku::from_digits(cells).expect("only digits are placed")
}

/// Up to `clues` random digits that do not clash.
fn sparse(random: &mut Random, clues: usize) -> Sudoku {
    let mut cells = [0; 81];
    for &cell in &random.permutation::<81>()[..clues] {
        let digit = random.below(9) as u8 + 1;
        let is_peer = |other: usize| {
            other / 9 == cell / 9
                || other % 9 == cell % 9
                || (other / 27, other % 9 / 3) == (cell / 27, cell % 9 / 3)
        };
        if !(0..81).any(|other| cells[other] == digit && is_peer(other)) {
            cells[cell] = digit;
        }
    }
    grid(cells)
}

fn full_grids(random: &mut Random) -> Vec<Sudoku> {
    let mut solver = Solver::new(&Options::new().strategy("bitboard").mode(Mode::First))
        .expect("bitboard is a strategy");
    let outcomes = std::iter::repeat_with(|| solver.solve(&sparse(random, 20)));
    outcomes
        .filter(|outcome| outcome.status() == Status::Solved)
        .filter_map(|outcome| outcome.solution().copied())
        .take(16)
        .collect()
}

fn puzzle(random: &mut Random, full_grids: &[Sudoku]) -> Sudoku {
    let source = match random.below(100) {
        ..4 => {
            let clues = 10 + random.below(22);
            return sparse(random, clues);
        }
        4 => pick(random, &HARD),
        5..30 => pick(random, &MINIMAL),
        _ => {
            let (mut cells, blanks) = (*pick(random, full_grids).digits(), 20 + random.below(36));
            random.permutation::<81>()[..blanks].iter().for_each(|&cell| cells[cell] = 0);
            grid(cells)
        }
    };
    let mut cells = *shuffle(&source, random.word()).digits();
    for _ in 0..pick(random, &[0, 0, 1, 1, 2]) {
        let digit = random.below(9) as u8 + 1;
        cells[random.below(81)] = pick(random, &[0, digit]);
    }
    grid(cells)
}
