//! What only long searches of `learn` reach: its restarts, its counting arguments, and the handover from the engine.

use super::*;

fn solver(strategy: &str, options: Options) -> Solver {
    Solver::new(&options.strategy(strategy)).unwrap()
}

/// A 25x25 in which `count` digits are kept out of the first three rows of box 1, which leaves them ten cells.
fn with_digits_in_ten_cells(count: usize) -> Grid {
    let mut grid = Grid::of_order(5).unwrap();
    for (row, digit) in (0..3).flat_map(|row| (0..count).map(move |digit| (row, digit))) {
        grid.set((row, 5 + (digit + 5 * row) % 20), Some(digit as u8 + 1)).unwrap();
    }
    grid
}

/// A 25x25 in which the first `rows` rows can only have a 1 in twelve columns.
fn with_ones_in_twelve_columns(rows: usize) -> Grid {
    let mut grid = Grid::of_order(5).unwrap();
    // The rows and the columns are spread over the boxes, so that those have room enough.
    let spread = |line: usize| line % 5 * 5 + line / 5;
    for (row, column) in (0..rows).flat_map(|row| (12..25).map(move |column| (row, column))) {
        grid.set_candidates((spread(row), spread(column)), 2..=25).unwrap();
    }
    grid
}

#[test]
fn pigeons_without_holes_are_found_in_few_nodes_in_any_orientation() {
    for (grid, status) in [
        (with_digits_in_ten_cells(11), Status::NoSolution),
        (with_digits_in_ten_cells(10), Status::Multiple),
        (with_ones_in_twelve_columns(13), Status::NoSolution),
        (with_ones_in_twelve_columns(12), Status::Multiple),
    ] {
        for seed in 0..3 {
            let isomorph = crate::shuffle_grid(&grid, seed);
            let outcome =
                solver("auto", Options::new().max_nodes(50_000)).solve_grid(&isomorph).unwrap();
            assert_eq!(outcome.status(), status, "{isomorph}");
        }
    }
}

/// Minimal 16x16 puzzles without the clues of their first six cells. They have thousands of solutions, with many dead
/// ends between them.
fn hard_grids() -> Vec<Grid> {
    let lines = include_str!("../../../datasets/shapes/16x16.txt").lines().skip(1).take(6);
    lines.map(|line| format!("......{}", &line[6..]).parse().unwrap()).collect()
}

#[test]
fn long_counts_agree_with_the_engine_through_restarts() {
    let (grids, options) = (hard_grids(), || Options::new().mode(Mode::CountUpTo(30_000)));
    let counts = |strategy| {
        let outcomes = solver(strategy, options()).solve_grids(&grids).unwrap();
        (outcomes.iter().map(Outcome::solution_count).collect::<Vec<_>>(), outcomes)
    };
    let (expected, (of_learn, outcomes)) = (counts("wide").0, counts("learn"));
    assert_eq!((&of_learn, &counts("auto").0), (&expected, &expected));
    assert!(outcomes.iter().any(|outcome| outcome.conflicts > 4100), "no search has restarted");
}

#[test]
fn auto_hands_a_long_search_to_learn_within_the_same_budget() {
    let mut grid = Grid::of_order(4).unwrap();
    // Twelve cells of a row have only eleven digits.
    (4..16).for_each(|column| grid.set_candidates((9, column), 1..=11).unwrap());
    let within = |nodes| solver("auto", Options::new().max_nodes(nodes)).solve_grid(&grid).unwrap();
    let whole = within(1_000_000);
    assert_eq!((whole.status(), whole.strategy()), (Status::NoSolution, "learn"));
    assert_eq!(within(whole.nodes()).status(), Status::NoSolution);
    for nodes in [whole.nodes() - 1, LONG_TRIAL + 1, LONG_TRIAL, 1] {
        assert_eq!((within(nodes).status(), within(nodes).nodes()), (Status::LimitReached, nodes));
    }
    // In a batch, the trials soon become short.
    let outcomes = Solver::default().solve_grids(&vec![grid.clone(); 6]).unwrap();
    assert!(outcomes.iter().all(|outcome| outcome.status() == Status::NoSolution));
    assert!(outcomes[0].nodes() > LONG_TRIAL && outcomes[5].nodes() < LONG_TRIAL);
}

#[test]
fn putting_unused_digits_in_order_keeps_a_solution_if_there_is_any() {
    let (random, mut verdicts) = (&mut Random::new(1, 0), Vec::new());
    for shape in crate::testing::variant_shapes().into_iter().filter(|shape| shape.size() <= 6) {
        for _ in 0..40 {
            let mut masks = vec![shape.all_values(); shape.cells()];
            for _ in 0..random.below(8) {
                masks[random.below(shape.cells())] = 1 + random.below(4) as u64;
            }
            let count = |masks: &[u64]| {
                let grid =
                    Grid::from_masks(&shape, &crate::Symbols::usual(shape.size()), masks.into());
                solver("dlx", Options::new()).solve_grid(&grid).unwrap().solution_count()
            };
            let before = count(&masks);
            if unused_digits::put_in_order(&shape, &mut masks) {
                assert_eq!(before, if count(&masks) > 0 { 2 } else { 0 }, "{shape}: {masks:?}");
                verdicts.push(before);
            }
        }
    }
    assert!(verdicts.contains(&0) && verdicts.contains(&2));
}

#[test]
fn an_empty_grid_with_few_solutions_gets_its_verdict_in_few_nodes() {
    let shape = Shape::classic().with_rules("diagonal,anti-knight".parse().unwrap()).unwrap();
    let outcome =
        solver("auto", Options::new().max_nodes(100_000)).solve_grid(&Grid::new(shape)).unwrap();
    assert_eq!((outcome.status(), outcome.solution_count()), (Status::Multiple, 2));
}
