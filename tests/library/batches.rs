//! Batches in the caller's buffers.

use std::collections::HashSet;
use std::ops::ControlFlow;

use ninefold::{
    Grid, GridError, Mode, Options, Outcome, Solver, Status, Sudoku, canonical, canonical_grid,
    shuffle, shuffle_grid,
};

use crate::{PUZZLE, puzzles};

#[test]
fn rows_of_digits_are_solved_into_the_given_buffers() {
    // More than one piece, and one puzzle without a solution to give.
    let mut rows: Vec<[u8; 81]> =
        puzzles(100).iter().cycle().take(5000).map(|it| *it.digits()).collect();
    rows[4500] = [0; 81];
    let (mut solutions, mut outcomes) = (vec![[7; 81]; 5000], vec![Outcome::default(); 5000]);
    Solver::default().solve_digits(&rows, &mut solutions, &mut outcomes).unwrap();
    assert_eq!((solutions[4500], outcomes[4500].status()), ([0; 81], Status::Multiple));
    let [puzzles, solved] = [&rows, &solutions].map(|rows| Sudoku::from_rows(rows).unwrap());
    assert_eq!(
        solved.iter().zip(puzzles).filter(|(solution, it)| solution.solves(it)).count(),
        4999
    );

    rows[3][10] = 10;
    let error = Solver::default().solve_digits(&rows, &mut solutions, &mut outcomes).unwrap_err();
    assert!(error.to_string().starts_with("puzzle 3, counting from 0: r2c2 cannot hold 10"));
    let error = Solver::default().solve_digits(&rows[..2], &mut solutions, &mut outcomes);
    assert!(matches!(error, Err(GridError::Count { .. })));
}

#[test]
fn a_batch_of_grids_may_mix_shapes() {
    let grids =
        [PUZZLE.parse().unwrap(), Grid::of_order(2).unwrap(), "..4..32.3..41...".parse().unwrap()];
    let outcomes = Solver::default().solve_grids(&grids).unwrap();
    assert!(outcomes.iter().map(Outcome::status).eq([
        Status::Unique,
        Status::Multiple,
        Status::Unique
    ]));
    assert!(outcomes[2].solution().unwrap().solves(&grids[2]));
    assert!(
        Solver::new(&Options::new().strategy("bitboard")).unwrap().solve_grids(&grids).is_err()
    );
}

#[test]
fn a_grid_converts_shuffles_and_has_a_form_like_a_sudoku() {
    let (sudoku, grid): (Sudoku, Grid) = (PUZZLE.parse().unwrap(), PUZZLE.parse().unwrap());
    assert_eq!(Sudoku::try_from(&shuffle_grid(&grid, 5)), Ok(shuffle(&sudoku, 5)));
    assert_eq!(canonical_grid(&grid), Ok(canonical(&sudoku).into()));

    let small: Grid = "..4..32.3..41...".parse().unwrap();
    assert_ne!(shuffle_grid(&small, 1), small);
    assert_eq!(canonical_grid(&shuffle_grid(&small, 1)), canonical_grid(&small));
    assert!(Sudoku::try_from(&small).unwrap_err().to_string().ends_with("found a 4x4 puzzle"));
    assert!(canonical_grid(&Grid::of_order(4).unwrap()).is_err());
}

#[test]
fn a_solver_changes_its_mode_and_lists_the_solutions_of_any_grid() {
    let (empty, mut solver) = (Grid::of_order(2).unwrap(), Solver::default());
    assert!(solver.set_mode(Mode::CountUpTo(0)).is_err());
    solver.set_mode(Mode::Count).unwrap();
    let mut solutions = HashSet::new();
    let outcome = solver.for_each_grid_solution(&empty, |solution| {
        assert!(solution.solves(&empty));
        solutions.insert(solution.to_string());
        ControlFlow::Continue(())
    });
    assert_eq!((outcome.unwrap().solution_count(), solutions.len()), (288, 288));
}
