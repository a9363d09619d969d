//! Every strategy on every shape and rule.

use super::*;
use crate::grid::Rules;
use crate::testing::variant_shapes;

fn shapes() -> Vec<Shape> {
    let boxes = [(2, 2), (1, 5), (2, 3), (3, 2), (2, 4), (3, 3), (3, 4), (4, 4), (3, 6)];
    let mut all: Vec<Shape> =
        boxes.map(|(rows, columns)| Shape::boxes(rows, columns).unwrap()).into();
    // The 16th digit is a vector's sign bit.
    all.push(Shape::of_order(4).unwrap().with_rules(Rules::ANTI_KING).unwrap());
    all.extend(variant_shapes());
    all
}

fn takes(solver: &Solver, grids: &[Grid]) -> bool {
    match solver.strategy() {
        "lanes" | "wide" | "auto at 32 lanes" => grids.iter().all(|grid| grid.size() <= 16),
        "bitboard" => grids.iter().all(|grid| grid.to_sudoku().is_some()),
        _ => true,
    }
}

/// `count` random grids that the oracle settles in `mode`, with its outcomes.
fn settled_grids(
    shape: &Shape,
    count: usize,
    mode: Mode,
    random: &mut Random,
) -> (Vec<Grid>, Vec<Outcome<Grid>>) {
    let mut oracle =
        Solver::new(&Options::new().strategy("backtrack").mode(mode).max_nodes(3000)).unwrap();
    let drawn =
        std::iter::repeat_with(|| random_shaped_grid(shape.clone(), random)).take(50 * count);
    let judged = drawn.map(|grid| (oracle.solve_grid(&grid).unwrap(), grid));
    let settled =
        judged.filter(|(outcome, _)| outcome.status() != Status::LimitReached).take(count);
    let (outcomes, grids): (Vec<_>, Vec<_>) = settled.unzip();
    assert_eq!(grids.len(), count, "{shape}");
    (grids, outcomes)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: setting("PROPERTY_CASES", 8).div_ceil(4) as u32,
        rng_seed: RngSeed::Fixed(setting("PROPERTY_SEED", 9)),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn other_shapes_and_pencilmarks_agree_with_the_oracle(seed: u64) {
        let random = &mut Random::new(seed, 0);
        for mode in [Mode::First, Mode::Unique, Mode::CountUpTo(12)] {
            let mut solvers = contestants(&Options::new().mode(mode));
            for shape in shapes() {
                let (grids, expected) = settled_grids(&shape, if shape.size() > 9 { 2 } else { 6 }, mode, random);
                for solver in &mut solvers {
                    let outcomes = solver.solve_grids(&grids);
                    prop_assert_eq!(outcomes.is_ok(), takes(solver, &grids), "{:?} on {}", solver, shape);
                    for ((outcome, expected), grid) in outcomes.iter().flatten().zip(&expected).zip(&grids) {
                        let facts = |it: &Outcome<Grid>| (it.status(), it.solution_count(), it.is_exhaustive());
                        prop_assert_eq!(facts(outcome), facts(expected), "{:?} on {:?}", solver, grid);
                        prop_assert!(outcome.solution().is_none_or(|solution| solution.solves(grid)));
                    }
                }
            }
        }
    }

    #[test]
    fn every_solution_of_other_shapes_is_listed_once(seed: u64) {
        let (random, mode) = (&mut Random::new(seed, 0), Mode::CountUpTo(200));
        let listed = |solver: &mut Solver, grid: &Grid| {
            let mut solutions = Vec::new();
            let visit = |solution: &Grid| {
                solutions.push(solution.to_values());
                Continue(())
            };
            solver.for_each_grid_solution(grid, visit).unwrap();
            solutions.sort();
            solutions
        };
        let (mut solvers, mut most) = (contestants(&Options::new().mode(mode)), 0);
        for shape in shapes().into_iter().filter(|shape| shape.size() <= 9) {
            let (grids, outcomes) = settled_grids(&shape, 3, mode, random);
            for (grid, _) in grids.iter().zip(outcomes).filter(|(_, outcome)| outcome.is_exhaustive()) {
                let expected = listed(&mut oracle(mode), grid);
                most = most.max(expected.len());
                for solver in solvers.iter_mut().filter(|solver| takes(solver, std::slice::from_ref(grid))) {
                    prop_assert_eq!(&listed(solver, grid), &expected, "{:?} on {:?}", solver, grid);
                }
            }
        }
        prop_assert!(most > 1);
    }
}

/// The oracle shares the shape's tables with the strategies, so those are compared with the rules as people say them.
#[test]
fn the_peers_of_each_rule_are_those_that_its_wording_gives() {
    type Joins = fn([usize; 2], [usize; 2]) -> bool;
    let rules: [(&str, Joins); 5] = [
        ("diagonal", |[r, c], [s, d]| (r == c && s == d) || (r + c == 8 && s + d == 8)),
        ("windoku", |a, b| {
            (0..2).all(|axis| {
                [1..4, 5..8].iter().any(|it| it.contains(&a[axis]) && it.contains(&b[axis]))
            })
        }),
        ("disjoint", |[r, c], [s, d]| r % 3 == s % 3 && c % 3 == d % 3),
        ("anti-knight", |[r, c], [s, d]| r.abs_diff(s) * c.abs_diff(d) == 2),
        ("anti-king", |[r, c], [s, d]| r.abs_diff(s) <= 1 && c.abs_diff(d) <= 1),
    ];
    for (name, joins) in rules {
        for has_boxes in [true, false] {
            let plain = if has_boxes { Shape::of_order(3) } else { Shape::latin(9) };
            let grid = Grid::new(plain.unwrap().with_rules(name.parse().unwrap()).unwrap());
            for own in grid.positions() {
                let is_peer = |other: &crate::Pos| {
                    let shares_box = has_boxes
                        && (own.row / 3, own.column / 3) == (other.row / 3, other.column / 3);
                    let shares_line = own.row == other.row || own.column == other.column;
                    own != *other
                        && (shares_line
                            || shares_box
                            || joins([own.row, own.column], [other.row, other.column]))
                };
                assert_eq!(
                    grid.peers(own).unwrap(),
                    grid.positions().filter(is_peer).collect::<Vec<_>>(),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn empty_grids_have_their_known_totals() {
    let with = |shape: Result<Shape, _>, rules: &str| {
        shape.and_then(|it| it.with_rules(rules.parse().unwrap())).unwrap()
    };
    for (shape, total) in [
        (with(Shape::of_order(2), ""), 288),
        (with(Shape::of_order(2), "diagonal"), 48),
        (with(Shape::of_order(2), "anti-king"), 0),
        (with(Shape::latin(4), ""), 576),
        (with(Shape::latin(5), ""), 161_280),
        (with(Shape::boxes(2, 3), ""), 28_200_960),
    ] {
        // The first row can have its values in any order, so a large total is counted for one of those.
        let (mut grid, mut orders) = (Grid::new(shape.clone()), 1);
        for column in (0..shape.size()).filter(|_| total > 1000) {
            grid.set((0, column), Some(column as u8 + 1)).unwrap();
            orders *= column as u64 + 1;
        }
        let is_quick_enough =
            |solver: &Solver| total < 1_000_000 || !["sat", "glucose"].contains(&solver.strategy());
        for mut solver in
            contestants(&Options::new().mode(Mode::Count)).into_iter().filter(is_quick_enough)
        {
            if takes(&solver, std::slice::from_ref(&grid)) {
                assert_eq!(
                    solver.solve_grid(&grid).unwrap().solution_count() * orders,
                    total,
                    "{solver:?} on {shape}"
                );
            }
        }
    }
}

#[test]
fn lanes_searches_other_shapes_alike_at_every_level_and_in_any_company() {
    let grids =
        crate::Generator::new(1).generate_grids(&Shape::classic().with_diagonals(), 0..40).unwrap();
    let options = Options::new().strategy("lanes");
    let mut alone = Solver::new(&options).unwrap();
    let expected: Vec<u64> =
        grids.iter().map(|grid| alone.solve_grid(grid).unwrap().nodes()).collect();
    assert!(expected.iter().any(|&nodes| nodes > 100));
    for mut solver in
        contestants(&options).into_iter().filter(|solver| solver.strategy() == "lanes")
    {
        let nodes: Vec<u64> =
            solver.solve_grids(&grids).unwrap().iter().map(Outcome::nodes).collect();
        assert_eq!(nodes, expected, "{solver:?}");
    }
}

#[test]
fn a_count_of_another_shape_is_shared_among_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let mut solver = Solver::new(&Options::new().mode(Mode::Count)).unwrap();
    let (goal, mut outcomes) = (solver.goal.with_helpers(goal::Helpers::Pool), Outcomes::default());
    pool.install(|| solver.run_grids(&[Grid::new(Shape::latin(5).unwrap())], &goal, &mut outcomes));
    assert_eq!(
        (outcomes.get(0).solution_count(), outcomes.get(0).is_exhaustive()),
        (161_280, true)
    );
}
