use std::collections::BTreeSet;

use super::*;
use crate::corpus::Generator;

/// Each puzzle with its three ratings.
fn cases() -> impl Iterator<Item = (Sudoku, &'static str)> {
    let lines = include_str!("../../../tests/cases/explainer.txt").lines();
    lines.filter(|line| !line.starts_with('#')).map(|line| {
        let (puzzle, rating) = line.split_once(" ED=").unwrap();
        (puzzle.parse().unwrap(), rating)
    })
}

fn solution_of(puzzle: &Sudoku) -> Sudoku {
    *Solver::default().solve(puzzle).solution().unwrap()
}

#[test]
fn the_ratings_are_those_of_sudoku_explainer() {
    for (puzzle, rating) in cases() {
        assert_eq!(ExplainerRating::of(&puzzle).unwrap().to_string(), rating, "{puzzle}");
    }
}

#[test]
fn every_step_agrees_with_the_solution() {
    let (mut explainer, mut techniques) = (Explainer::default(), BTreeSet::new());
    let seeded = Generator::new(27).generate(0..200).unwrap();
    for puzzle in cases().map(|(puzzle, _)| puzzle).chain(seeded) {
        let solution = solution_of(&puzzle).0;
        let is_true = |it: &crate::Candidate| solution[it.pos.row * 9 + it.pos.column] == it.value;
        let mut board = Board::of_values(&cells::COVER, &puzzle.0);
        while !board.is_full() {
            let (_, step) = explainer.next_step(&board, &solution, &|| false).unwrap().unwrap();
            assert!(
                step.place.iter().all(is_true) && !step.remove.iter().any(is_true),
                "{puzzle} {step}"
            );
            techniques.insert(step.technique);
            board.apply(&step);
        }
    }
    assert!(techniques.len() >= 28, "{techniques:?}");
}

#[test]
fn a_long_search_stops_when_it_is_asked_to() {
    let (hardest, _) = cases().last().unwrap();
    assert_eq!(
        Explainer::default().rate(&hardest, &solution_of(&hardest).0, &|| true),
        Err(Stopped)
    );
}

#[test]
fn a_full_grid_takes_no_step_and_an_ambiguous_puzzle_has_no_rating() {
    let full = solution_of(&cases().next().unwrap().0);
    assert_eq!(ExplainerRating::of(&full).unwrap().to_string(), "0.0/0.0/0.0");
    assert_eq!(ExplainerRating::of(&Sudoku::EMPTY).unwrap_err().status(), Status::Multiple);
}
