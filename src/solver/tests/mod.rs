//! Every strategy, at every SIMD level, against the oracle.

mod engine;
mod learn;
mod shapes;

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Once;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::auto::AUTO;
use super::registry::STRATEGIES;
use super::*;
use crate::grid::{ClassicIsomorphism, Grid, Random, Shape, Sudoku};
use crate::testing::setting;

/// A solver for each strategy at each level that it can run at here.
fn contestants(options: &Options) -> Vec<Solver> {
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        for level in SimdLevel::ALL
            .into_iter()
            .filter(|&level| SimdLevel::available().all(|has| has != level))
        {
            // Straight to the stream, past the test harness's capture.
            writeln!(std::io::stderr(), "skipped: SIMD level {level}, which this CPU lacks")
                .unwrap();
        }
    });
    let goal = options.goal().unwrap();
    let at_32_lanes = lanes::AT_32_LANES
        .iter()
        .map(|strategy| Solver::built_in(strategy, simd::Available::best(), goal.clone()));
    let mut solvers: Vec<Solver> = at_32_lanes.collect();
    for strategy in STRATEGIES.iter().chain([&AUTO]) {
        for level in SimdLevel::available().take(if strategy.vectorised { usize::MAX } else { 1 }) {
            solvers
                .push(Solver::new(&options.clone().strategy(strategy.name).simd(level)).unwrap());
        }
    }
    solvers
}

fn oracle(mode: Mode) -> Solver {
    Solver::new(&Options::new().strategy("backtrack").mode(mode).max_nodes(20_000)).unwrap()
}

fn dataset(text: &str, count: usize) -> Vec<Sudoku> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .take(count)
        .map(|line| line.parse().unwrap())
        .collect()
}

fn hard_puzzles(count: usize) -> Vec<Sudoku> {
    dataset(include_str!("../../../datasets/hard.txt"), count)
}

/// A random grid of one of several characters.
fn random_grid(random: &mut Random) -> Sudoku {
    let minimal = include_str!("../../../datasets/minimal.txt").lines().nth(1 + random.below(1000));
    let mut grid = ClassicIsomorphism::random(random).apply(&minimal.unwrap().parse().unwrap());
    let cells = random.permutation::<81>();
    let (clues, blanks): (Vec<usize>, Vec<usize>) =
        cells.iter().partition(|&&cell| grid.0[cell] != 0);
    let digit = random.below(9) as u8 + 1;
    match random.below(6) {
        // Unique.
        0 => {}
        // Ambiguous.
        1 => clues[..1 + random.below(3)].iter().for_each(|&cell| grid.0[cell] = 0),
        // One more clue: often a clash, or a contradiction that takes a search to see.
        2 => grid.0[blanks[0]] = digit,
        3 => (grid.0[clues[0]], grid.0[blanks[0]]) = (0, digit),
        // Sparse, and not drawn from a solution.
        4 => {
            grid = Sudoku::EMPTY;
            for &cell in &cells[..random.below(28)] {
                grid.0[cell] = random.below(9) as u8 + 1;
                if grid.has_conflict() {
                    grid.0[cell] = 0;
                }
            }
        }
        // Nearly full, and perhaps wrong.
        _ => {
            grid = oracle(Mode::First).solve(&grid).solution().copied().unwrap_or(grid);
            cells[..random.below(50)].iter().for_each(|&cell| grid.0[cell] = 0);
            grid.0[cells[0]] = [0, digit][random.below(2)];
        }
    }
    grid
}

/// `count` random grids that the oracle settles within its budget, with its outcomes.
fn settled_grids(seed: u64, count: usize, mode: Mode) -> (Vec<Sudoku>, Vec<Outcome>) {
    let (mut random, mut oracle) = (Random::new(seed, 0), oracle(mode));
    std::iter::repeat_with(|| random_grid(&mut random))
        .map(|grid| (grid, oracle.solve(&grid)))
        .filter(|(_, outcome)| outcome.status() != Status::LimitReached)
        .take(count)
        .unzip()
}

fn assert_agrees_with_oracle(seed: u64, count: usize, mode: Mode) {
    let (grids, expected) = settled_grids(seed, count, mode);
    for mut solver in contestants(&Options::new().mode(mode)) {
        let outcomes = solver.solve_batch(&grids);
        assert_eq!(outcomes.len(), count);
        for ((grid, expected), outcome) in grids.iter().zip(&expected).zip(outcomes) {
            let facts = |outcome: &Outcome| {
                (outcome.status(), outcome.solution_count(), outcome.is_exhaustive())
            };
            assert_eq!(facts(&outcome), facts(expected), "{solver:?} on {grid}");
            assert!(
                outcome.solution().is_none_or(|solution| solution.solves(grid)),
                "{solver:?} on {grid}"
            );
        }
    }
}

/// Clues, or pencilmarks, around a solution; now and then one of them is wrong.
fn random_shaped_grid(shape: Shape, random: &mut Random) -> Grid {
    let mut grid = Grid::new(shape);
    let full = Solver::new(&Options::new().mode(Mode::First))
        .unwrap()
        .solve_grid(&grid)
        .unwrap()
        .solution()
        .cloned();
    let (size, has_marks, given) = (grid.size(), random.below(2) == 0, 30 + random.below(35));
    for (pos, value) in full.unwrap_or(grid.clone()).cells() {
        let value = value
            .filter(|_| random.below(3 * size * size) != 0)
            .unwrap_or(random.below(size) as u8 + 1);
        if has_marks {
            grid.set_candidates(
                pos,
                (1..=size as u8)
                    .filter(|&other| other == value || random.below(size) < 3)
                    .collect::<Vec<_>>(),
            )
            .unwrap();
        } else if random.below(100) < given {
            grid.set(pos, Some(value)).unwrap();
        }
    }
    grid
}

fn solutions_of(solver: &mut Solver, grid: &Sudoku) -> Vec<Sudoku> {
    let mut solutions = Vec::new();
    solver.for_each_solution(grid, |solution| {
        solutions.push(*solution);
        Continue(())
    });
    solutions.sort();
    solutions
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: setting("PROPERTY_CASES", 8) as u32,
        rng_seed: RngSeed::Fixed(setting("PROPERTY_SEED", 9)),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn verdicts_agree_with_the_oracle(seed: u64) {
        assert_agrees_with_oracle(seed, 150, Mode::Unique);
    }

    #[test]
    fn first_solutions_agree_with_the_oracle(seed: u64) {
        assert_agrees_with_oracle(seed, 50, Mode::First);
    }

    #[test]
    fn counts_agree_with_the_oracle(seed: u64) {
        assert_agrees_with_oracle(seed, 40, Mode::CountUpTo(60));
    }

    #[test]
    fn fed_candidates_agree_with_the_oracle(seed: u64) {
        let (mut random, mode) = (Random::new(seed, 0), Mode::CountUpTo(12));
        let drawn = std::iter::repeat_with(|| random_shaped_grid(Shape::classic().clone(), &mut random));
        let judged = drawn.map(|grid| (oracle(mode).solve_grid(&grid).unwrap(), grid));
        let (expected, grids): (Vec<_>, Vec<_>) = judged.filter(|(it, _)| it.status() != Status::LimitReached).take(40).unzip();
        for mut solver in contestants(&Options::new().mode(mode)) {
            // The bits above the ninth are to be ignored.
            let masks = grids.iter().map(|grid| std::array::from_fn(|cell| grid.masks()[cell] as u16 | 0x8000));
            let mut found = vec![Vec::new(); grids.len()];
            let fed = solver.solve_candidates(masks, |index, outcome| found[index].push(*outcome));
            prop_assert_eq!(fed.is_err(), solver.strategy() == "bitboard");
            for ((found, expected), grid) in found.iter().zip(&expected).zip(&grids).filter(|_| fed.is_ok()) {
                prop_assert_eq!(found.len(), 1);
                prop_assert_eq!(found[0].solution_count(), expected.solution_count(), "{:?} on {:?}", solver, grid);
                prop_assert!(found[0].solution().is_none_or(|it| Grid::from(*it).solves(grid)));
            }
        }
    }

    #[test]
    fn every_solution_is_listed_once(seed: u64) {
        let mode = Mode::CountUpTo(100);
        // A draw in which no grid has solutions to list would show nothing.
        let has_list = |outcome: &Outcome| outcome.is_exhaustive() && outcome.solution_count() > 0;
        let mut draws = (0..10).map(|draw| settled_grids(seed ^ draw, 20, mode));
        let (grids, outcomes) = draws.find(|(_, outcomes)| outcomes.iter().any(has_list)).unwrap();
        let listable = grids.iter().zip(outcomes).filter(|(_, outcome)| outcome.is_exhaustive());
        for (grid, _) in listable {
            let expected = solutions_of(&mut oracle(mode), grid);
            prop_assert_eq!(expected.iter().collect::<BTreeSet<_>>().len(), expected.len());
            prop_assert!(expected.iter().all(|solution| solution.solves(grid)));
            for mut solver in contestants(&Options::new().mode(mode)) {
                prop_assert_eq!(&solutions_of(&mut solver, grid), &expected, "{:?} on {}", solver, grid);
            }
        }
    }
}

#[test]
fn the_random_grids_reach_every_verdict() {
    let (_, outcomes) = settled_grids(0, 300, Mode::Unique);
    for status in [Status::Unique, Status::Multiple, Status::NoSolution, Status::Conflict] {
        assert!(
            outcomes.iter().filter(|outcome| outcome.status() == status).count() >= 10,
            "{status}"
        );
    }
}

#[test]
fn batches_around_each_lane_count_agree_with_the_oracle() {
    for count in [0, 1, 7, 8, 9, 15, 16, 17, 31, 32, 33] {
        assert_agrees_with_oracle(count as u64, count, Mode::Unique);
    }
}

#[test]
fn a_digit_repeated_in_one_box_is_seen_at_the_root() {
    for digit in 1..=9 {
        for copies in 2..=9 {
            let mut grid = Sudoku::EMPTY;
            [30, 40, 50, 31, 41, 48, 32, 39, 49][..copies]
                .iter()
                .for_each(|&cell| grid.0[cell] = digit);
            for mut solver in contestants(&Options::new().max_nodes(50)) {
                let outcome = solver.solve(&grid);
                assert_eq!(
                    (outcome.status(), outcome.nodes()),
                    (Status::Conflict, 1),
                    "{solver:?} on {grid}"
                );
            }
        }
    }
}

#[test]
fn a_node_budget_is_exact() {
    let puzzle = hard_puzzles(1)[0];
    for (index, mut solver) in contestants(&Options::new()).into_iter().enumerate() {
        let needed = solver.solve(&puzzle).nodes();
        for (budget, status) in [
            (needed, Status::Unique),
            (needed - 1, Status::LimitReached),
            (1, Status::LimitReached),
        ] {
            let outcome = contestants(&Options::new().max_nodes(budget))[index].solve(&puzzle);
            assert_eq!((outcome.status(), outcome.nodes()), (status, budget), "{solver:?}");
            assert_eq!(outcome.solution().is_some(), status == Status::Unique);
        }
    }
}

#[test]
fn a_timeout_ends_an_endless_count_and_spares_its_neighbours() {
    let easy = dataset(include_str!("../../../datasets/easy.txt"), 1)[0];
    for mut solver in
        contestants(&Options::new().mode(Mode::Count).timeout(Duration::from_millis(20)))
    {
        let statuses = solver
            .solve_batch(&[easy, Sudoku::EMPTY, easy])
            .into_iter()
            .map(|outcome| outcome.status());
        assert!(statuses.eq([Status::Unique, Status::LimitReached, Status::Unique]), "{solver:?}");
    }
}

#[test]
fn a_visitor_can_stop_the_search_and_the_solver_goes_on_working() {
    let puzzle = hard_puzzles(1)[0];
    for mut solver in contestants(&Options::new().mode(Mode::Count)) {
        let mut seen = 0;
        let outcome = solver.for_each_solution(&Sudoku::EMPTY, |_| {
            seen += 1;
            if seen == 5 { Break(()) } else { Continue(()) }
        });
        assert_eq!((outcome.solution_count(), outcome.is_exhaustive()), (5, false), "{solver:?}");
        assert_eq!(solver.solve(&puzzle).status(), Status::Unique, "{solver:?}");
    }
}

#[test]
fn a_solver_is_clean_after_a_panic_in_its_visitor() {
    let puzzles = hard_puzzles(3);
    for mut solver in contestants(&Options::new().mode(Mode::Count)) {
        let facts = |outcomes: Vec<Outcome>| {
            outcomes.iter().map(|it| (it.nodes(), it.solution().copied())).collect::<Vec<_>>()
        };
        let before = facts(solver.solve_batch(&puzzles));
        // Unlike `panic!`, this prints nothing.
        let visit = || solver.for_each_solution(&Sudoku::EMPTY, |_| resume_unwind(Box::new(())));
        assert!(catch_unwind(AssertUnwindSafe(visit)).is_err());
        assert_eq!(facts(solver.solve_batch(&puzzles)), before, "{solver:?}");
    }
}

#[test]
fn options_that_cannot_be_met_are_errors() {
    let error = |options: Options| Solver::new(&options).unwrap_err().to_string();
    assert!(
        error(Options::new().strategy("magic"))
            .starts_with("there is no strategy \"magic\"; choose from auto, lanes")
    );
    assert!(error(Options::new().mode(Mode::CountUpTo(0))).contains("at least 1"));
    assert!(error(Options::new().max_nodes(0)).contains("at least 1"));
    let foreign = if cfg!(target_arch = "aarch64") { SimdLevel::Avx2 } else { SimdLevel::Neon };
    assert!(
        error(Options::new().simd(foreign))
            .starts_with(&format!("this CPU does not support the SIMD level {foreign}; it has "))
    );
}

/// Grids whose contradiction propagation does not see, or that a first guess can give one.
const HEAVY_TAILED: [&str; 7] = [
    "...4...5..5...7....71.............9....5.417............5...6...17...94..........",
    ".....3942..................95...6.....4...6........3..89........2........3..982..",
    "...8...2......1.8.....2...19.6.....4.5......7.......3........5.........9........6",
    "....4..2....6..............6...1......1...............1.7.........1.7..........89",
    "......3........58.9.6278......82......4.5.............6...........64............3",
    ".......1...........5....9.....6.9......3..6........2.........3.1.......8.......4.",
    "95...4....8........6.....7.273.............6...4..3........8..5...4..3.2....9....",
];

#[test]
fn sparse_grids_take_few_nodes_in_any_orientation() {
    let mut random = Random::new(4, 0);
    for grid in HEAVY_TAILED {
        let grid: Sudoku = grid.parse().unwrap();
        let isomorphs: Vec<Sudoku> =
            (0..12).map(|_| ClassicIsomorphism::random(&mut random).apply(&grid)).collect();
        let expected = Solver::default().solve(&grid).status();
        for strategy in ["lanes", "wide", "bitboard"] {
            let mut solver =
                Solver::new(&Options::new().strategy(strategy).max_nodes(20_000)).unwrap();
            assert!(
                solver.solve_batch(&isomorphs).iter().all(|outcome| outcome.status() == expected),
                "{strategy} on {grid}"
            );
        }
    }
}
