use std::collections::BTreeSet;

use super::ladder::LADDER;
use super::*;
use crate::corpus::{Generator, shuffle, shuffle_grid};
use crate::grid::{Grid, Shape, Sudoku};
use crate::solver::{Solver, Status};
use crate::testing::variant_shapes;

fn samples() -> Vec<Sudoku> {
    let hard = include_str!("../../datasets/hard.txt").lines().skip(1).take(30);
    let mut puzzles = Generator::new(11).generate(0..500).unwrap();
    puzzles.extend(hard.map(|line| line.parse::<Sudoku>().unwrap()));
    puzzles
}

#[test]
fn isomorphs_get_one_grade_alone_and_on_the_lanes_and_the_quick_level_agrees() {
    let (puzzles, mut rater, mut techniques) = (samples(), Rater::default(), BTreeSet::new());
    let outcomes = Solver::default().solve_batch(&puzzles);
    let solutions = outcomes.iter().map(|outcome| &outcome.solution().unwrap().0[..]);
    let ratings = rater.of_sudokus(&puzzles.iter().zip(solutions).collect::<Vec<_>>(), 3);
    for (index, puzzle) in puzzles.iter().enumerate() {
        let (rating, solution) = (rate(puzzle).unwrap(), outcomes[index].solution().unwrap());
        assert_eq!(ratings[index], rating, "{puzzle}");
        assert_eq!(rate(&shuffle(puzzle, index as u64)), Ok(rating), "{puzzle}");
        assert_eq!(rater.level(Shape::classic(), &puzzle.0, &solution.0), rating.level());
        techniques.insert(rating.technique());
    }
    assert!(techniques.len() > 8, "{techniques:?}");
}

/// A trace takes the easiest deduction each time, which the rater does not.
#[test]
fn the_rating_is_that_of_the_hardest_step_of_the_trace_in_any_shape() {
    let six = Shape::boxes(2, 3).unwrap();
    let mut puzzles: Vec<Grid> = samples().into_iter().map(Grid::from).collect();
    for shape in [six.with_diagonals(), six, Shape::boxes(2, 4).unwrap()] {
        puzzles.extend(Generator::new(1).generate_grids(&shape, 0..60).unwrap());
    }
    puzzles.extend(
        variant_shapes()
            .iter()
            .flat_map(|shape| Generator::new(1).generate_grids(shape, 0..6))
            .flatten(),
    );
    for puzzle in puzzles {
        let rank = |name| LADDER.iter().position(|it| it.name == name).unwrap_or(LADDER.len());
        let trace = Trace::of(&puzzle);
        let hardest = trace.steps().iter().map(|step| rank(step.technique)).max();
        let rating = Rating::of_grid(&puzzle).unwrap();
        assert_eq!(trace.status(), Status::Unique, "{puzzle:?}");
        assert_eq!(Some(rank(rating.technique())), hardest, "{puzzle}");
        assert_eq!(Rating::of_grid(&shuffle_grid(&puzzle, 1)), Ok(rating), "{puzzle}");
    }
}

#[test]
fn the_ladder_rises() {
    assert!(LADDER.iter().flat_map(|technique| technique.tenths).is_sorted());
    assert!(LADDER.is_sorted_by_key(|technique| technique.level));
}

#[test]
fn the_ends_of_the_scale_and_what_has_no_grade() {
    // Arto Inkala's puzzle of 2012.
    let hardest: Sudoku =
        "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
            .parse()
            .unwrap();
    let full = *Solver::default().solve(&hardest).solution().unwrap();
    let puzzles = [hardest, full, Sudoku::EMPTY, Sudoku([1; 81])];
    let expected =
        [Ok(Rating::SEARCH), Ok(Rating::FULL), Err(Status::Multiple), Err(Status::Conflict)];
    assert_eq!(puzzles.map(|puzzle| rate(&puzzle)), expected);
    let ratings = Rater::default().of_sudokus(&[(&hardest, &full.0), (&full, &full.0)], 3);
    assert_eq!(ratings, [Rating::SEARCH, Rating::FULL]);
}
