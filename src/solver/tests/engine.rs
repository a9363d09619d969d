//! What only the SIMD engine promises: its counts, and how it shares a search.

use super::*;

const MANY_SOLUTIONS: &str =
    "..6498.3.............2......1.5.3...............7......6...4823......9.6.7...2541";

#[test]
fn lanes_searches_alike_at_every_level_and_in_any_company() {
    let grids = [settled_grids(1, 150, Mode::Unique).0, hard_puzzles(20)].concat();
    for mode in [Mode::Unique, Mode::First] {
        let options = Options::new().strategy("lanes").mode(mode);
        let trace =
            |outcome: Outcome| (outcome.nodes(), outcome.guesses(), outcome.solution().copied());
        let mut alone = Solver::new(&options).unwrap();
        let expected: Vec<_> = grids.iter().map(|grid| trace(alone.solve(grid))).collect();
        for mut solver in
            contestants(&options).into_iter().filter(|solver| solver.strategy() == "lanes")
        {
            assert!(
                solver.solve_batch(&grids).into_iter().map(trace).eq(expected.clone()),
                "{solver:?}"
            );
            assert!(
                solver.solve_parallel(&grids).into_iter().map(trace).eq(expected.clone()),
                "{solver:?}"
            );
        }
    }
}

#[test]
fn an_exhaustive_search_has_the_same_tree_however_many_lanes_share_it() {
    let puzzles = hard_puzzles(40);
    let counts = |solver: &mut Solver| {
        solver
            .solve_batch(&puzzles)
            .iter()
            .map(|outcome| (outcome.nodes(), outcome.guesses()))
            .collect::<Vec<_>>()
    };
    let on = |strategy| counts(&mut Solver::new(&Options::new().strategy(strategy)).unwrap());
    let (of_lanes, of_wide) = (on("lanes"), on("wide"));
    for mut solver in
        contestants(&Options::new()).into_iter().filter(|solver| solver.simd().is_some())
    {
        let expected = if solver.strategy() == "wide" { &of_wide } else { &of_lanes };
        assert_eq!(&counts(&mut solver), expected, "{solver:?}");
    }
}

#[test]
fn the_engine_makes_no_guess_where_singles_suffice() {
    let mut by_singles = Solver::new(&Options::new().strategy("bitboard").max_nodes(1)).unwrap();
    let mut puzzles = crate::Generator::new(1).generate(0..200).unwrap();
    puzzles.retain(|puzzle| by_singles.solve(puzzle).status() == Status::Unique);
    assert!(puzzles.len() > 50);
    for mut solver in
        contestants(&Options::new()).into_iter().filter(|solver| solver.simd().is_some())
    {
        assert!(solver.solve_batch(&puzzles).iter().all(|it| it.guesses() == 0), "{solver:?}");
    }
}

#[test]
fn auto_goes_wide_for_a_lone_puzzle_but_not_where_the_answer_would_vary() {
    let used = |options: Options, is_alone: bool| {
        let mut solver = Solver::new(&options).unwrap();
        if is_alone {
            solver.solve(&Sudoku::EMPTY)
        } else {
            solver.solve_batch(&[Sudoku::EMPTY])[0]
        }
        .strategy()
    };
    assert_eq!(used(Options::new(), true), "wide");
    assert_eq!(used(Options::new().mode(Mode::CountUpTo(1000)), false), "wide");
    assert_eq!(used(Options::new().max_nodes(1000), true), "lanes");
    assert_eq!(used(Options::new().mode(Mode::First), false), "lanes");
}

#[test]
fn a_count_shared_among_threads_is_exact_and_obeys_its_limits() {
    let many: Sudoku = MANY_SOLUTIONS.parse().unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let count = |options: Options, grids: &[Sudoku]| -> Vec<(u64, Status, bool)> {
        let outcomes = pool.install(|| Solver::new(&options).unwrap().solve_parallel(grids));
        outcomes
            .iter()
            .map(|outcome| (outcome.solution_count(), outcome.status(), outcome.is_exhaustive()))
            .collect()
    };
    for strategy in ["auto", "wide"] {
        let options = || Options::new().strategy(strategy);
        // Enough puzzles that one piece holds the long count and those after it.
        let grids = [vec![many], hard_puzzles(30)].concat();
        let expected =
            [vec![(957_263, Status::Multiple, true)], vec![(1, Status::Unique, true); 30]].concat();
        assert_eq!(count(options().mode(Mode::Count), &grids), expected);
        assert_eq!(
            count(options().mode(Mode::CountUpTo(200_000)), &[Sudoku::EMPTY]),
            [(200_000, Status::Multiple, false)]
        );
        let endless = options().mode(Mode::Count).timeout(Duration::from_millis(200));
        assert_eq!(count(endless, &[Sudoku::EMPTY])[0].1, Status::LimitReached);
    }
}

#[test]
fn pencilmarks_go_with_their_search_to_other_lanes_and_threads() {
    let mut random = Random::new(1, 0);
    let solutions = Solver::default().solve_batch(&hard_puzzles(12));
    let grid_of = |masks| Grid::from_masks(Shape::classic(), crate::Symbols::digits(), masks);
    // The first is counted for long enough to be spread over the threads.
    let mut masks = Grid::from(MANY_SOLUTIONS.parse::<Sudoku>().unwrap()).masks().to_vec();
    masks[9..12].fill(0b0_1101_1111);
    let mut grids = vec![grid_of(masks)];
    for solved in solutions {
        let mut masks = solved.solution().unwrap().0.map(|digit| 1u64 << (digit - 1));
        for &cell in &random.permutation::<81>()[..62] {
            masks[cell] |= (random.below(512) | random.below(512)) as u64;
        }
        grids.push(grid_of(masks.into()));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let counts = |solver: &mut Solver| -> Vec<u64> {
        let goal = solver.goal.with_helpers(goal::Helpers::Pool);
        let mut outcomes = Outcomes::default();
        pool.install(|| solver.run_grids(&grids, &goal, &mut outcomes));
        outcomes.iter().map(|outcome| outcome.solution_count()).collect()
    };
    let options = Options::new().mode(Mode::Count);
    let expected = counts(&mut Solver::new(&options.clone().strategy("dlx")).unwrap());
    assert!(expected[0] > 100_000, "{expected:?}");
    for strategy in ["auto", "lanes", "wide"] {
        let mut solver = Solver::new(&options.clone().strategy(strategy)).unwrap();
        assert_eq!(counts(&mut solver), expected, "{solver:?}");
    }
}

#[test]
fn a_feed_goes_on_wherever_a_node_budget_ends_a_search() {
    for max_nodes in 1..100 {
        for strategy in ["lanes", "wide"] {
            let options = Options::new().strategy(strategy).mode(Mode::Count).max_nodes(max_nodes);
            let mut nodes = Vec::new();
            let note = |_, outcome: &Outcome| nodes.push(outcome.nodes());
            Solver::new(&options).unwrap().solve_candidates([[0x1ff; 81]; 3], note).unwrap();
            assert_eq!(nodes, [max_nodes; 3], "{strategy}");
        }
    }
}

fn long_searches() -> Vec<Sudoku> {
    dataset(include_str!("../../../tests/cases/long-searches.txt"), usize::MAX)
}

fn engines(options: &Options) -> impl Iterator<Item = Solver> {
    contestants(options).into_iter().filter(|solver| solver.simd().is_some())
}

fn counts_of(solver: &mut Solver, grids: &[Sudoku]) -> Vec<u64> {
    solver.solve_batch(grids).iter().map(Outcome::solution_count).collect()
}

#[test]
fn a_probe_ends_a_long_search_soon_and_alike_at_every_level() {
    let (puzzles, options) = (long_searches(), Options::new().strategy("lanes"));
    let nodes = |solver: &mut Solver| -> Vec<u64> {
        solver.solve_batch(&puzzles).iter().map(Outcome::nodes).collect()
    };
    let expected = nodes(&mut Solver::new(&options).unwrap());
    assert!(expected.iter().all(|nodes| (400..1000).contains(nodes)), "{expected:?}");
    for mut solver in engines(&options).filter(|solver| solver.strategy() == "lanes") {
        assert_eq!(nodes(&mut solver), expected, "{solver:?}");
    }
}

#[test]
fn a_probe_loses_no_solution_of_clues_or_pencilmarks() {
    let (mut random, mut grids) = (Random::new(setting("PROPERTY_SEED", 1), 0), long_searches());
    for puzzle in long_searches() {
        let clues = random.permutation::<81>().into_iter().filter(|&cell| puzzle.0[cell] != 0);
        for cell in clues.take(3) {
            let mut changed = puzzle;
            for value in [0, puzzle.0[cell] % 9 + 1] {
                changed.0[cell] = value;
                grids.push(changed);
            }
        }
    }
    let options = Options::new().mode(Mode::CountUpTo(3000));
    let expected = counts_of(&mut Solver::new(&options.clone().strategy("dlx")).unwrap(), &grids);
    let masks = grids
        .iter()
        .map(|grid| grid.0.map(|value| if value == 0 { 0x1ff } else { 1 << (value - 1) }));
    for mut solver in engines(&options) {
        assert_eq!(counts_of(&mut solver, &grids), expected, "{solver:?}");
        let check = |index: usize, it: &Outcome| assert_eq!(it.solution_count(), expected[index]);
        solver.solve_candidates(masks.clone(), check).unwrap();
    }
}

#[test]
fn products_count_as_a_search_does_and_in_fewer_nodes() {
    let mut random = Random::new(setting("PROPERTY_SEED", 1), 0);
    let mut grids = crate::Generator::new(random.word()).generate(0..24).unwrap();
    for (grid, dropped) in grids.iter_mut().zip([1, 2, 3].into_iter().cycle()) {
        let clues: Vec<usize> =
            random.permutation::<81>().into_iter().filter(|&it| grid.0[it] != 0).collect();
        clues[..dropped].iter().for_each(|&cell| grid.0[cell] = 0);
    }
    let options = Options::new().mode(Mode::CountUpTo(20_000));
    let expected =
        counts_of(&mut Solver::new(&options.clone().strategy("bitboard")).unwrap(), &grids);
    for mut solver in engines(&options) {
        assert_eq!(counts_of(&mut solver, &grids), expected, "{solver:?}");
    }
    let outcome = Solver::new(&Options::new().mode(Mode::Count))
        .unwrap()
        .solve(&MANY_SOLUTIONS.parse().unwrap());
    assert!(outcome.solution_count() == 957_263 && outcome.nodes() < 400_000, "{outcome:?}");
}

#[test]
fn a_budget_that_is_not_met_changes_no_search() {
    let grids = [settled_grids(2, 150, Mode::Unique).0, hard_puzzles(20), long_searches()].concat();
    for mode in [Mode::Unique, Mode::First] {
        let search = |options: Options| -> Vec<_> {
            let outcomes =
                Solver::new(&options.strategy("lanes").mode(mode)).unwrap().solve_batch(&grids);
            let facts =
                |it: &Outcome| (it.status(), it.nodes(), it.guesses(), it.solution().copied());
            outcomes.iter().map(facts).collect()
        };
        assert_eq!(search(Options::new()), search(Options::new().max_nodes(1 << 40)));
    }
}
