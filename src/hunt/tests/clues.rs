use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use super::{Oracle, clues, puzzles, with};
use crate::corpus::canonical;
use crate::grid::Sudoku;
use crate::hunt::{HuntError, Hunter, Vicinity, uniquely_solved};
use crate::solver::Cancel;

#[test]
fn redundant_clues_agree_with_the_oracle() {
    let (mut hunter, mut oracle, mut kinds) = (Hunter::new(), Oracle::new(), BTreeSet::new());
    for puzzle in [puzzles(20, 23..=26), puzzles(20, 27..=81)].concat() {
        let found = hunter.redundant(&puzzle).unwrap();
        let cells: Vec<usize> = found.iter().map(|pos| pos.row * 9 + pos.column).collect();
        assert_eq!(cells, oracle.redundant(&puzzle), "{puzzle}");
        kinds.insert(cells.is_empty());
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn a_minimized_puzzle_agrees_with_the_oracle_and_not_with_its_neighbours_in_a_batch() {
    let (mut hunter, mut oracle, all) = (Hunter::new(), Oracle::new(), puzzles(20, 25..=81));
    for (puzzle, minimal) in all.iter().zip(hunter.minimize_each(&all, 3).unwrap()) {
        assert!(oracle.is_minimal(&minimal), "{puzzle}");
        assert!(clues(&minimal).all(|cell| minimal.0[cell] == puzzle.0[cell]));
        assert_eq!(hunter.minimize(puzzle, 3), Ok(minimal));
    }
    assert_ne!(hunter.minimize_each(&all, 3), hunter.minimize_each(&all, 4));
}

#[test]
fn knowing_that_some_clues_are_needed_does_not_change_which_others_go() {
    let (mut hunter, all) = (Hunter::new(), puzzles(20, 28..=40));
    let outcomes = hunter.solve_all(&all).unwrap();
    let redundant = hunter.redundant_in(uniquely_solved(&all, &outcomes)).unwrap();
    let questions = all.iter().copied().zip(redundant).collect();
    assert_eq!(hunter.drop_redundant(questions, 3), hunter.minimize_each(&all, 3));
}

/// Every puzzle with one solution that clues from `first` on can be taken from.
fn unique_parts(puzzle: &Sudoku, first: usize, oracle: &mut Oracle, parts: &mut BTreeSet<Sudoku>) {
    parts.insert(*puzzle);
    for cell in clues(puzzle).filter(|&cell| cell >= first) {
        let fewer = with(puzzle, cell, 0);
        if oracle.is_unique(&fewer) {
            unique_parts(&fewer, cell, oracle, parts);
        }
    }
}

#[test]
fn all_minimal_puzzles_agree_with_the_oracle() {
    let (mut hunter, mut oracle, mut most) = (Hunter::new(), Oracle::new(), 0);
    for puzzle in puzzles(10, 27..=31) {
        let (mut parts, mut found) = (BTreeSet::new(), Vec::new());
        unique_parts(&puzzle, 0, &mut oracle, &mut parts);
        let is_minimal = |it: &&Sudoku| clues(it).all(|cell| !parts.contains(&with(it, cell, 0)));
        let listed = hunter.for_each_minimal(&puzzle, |minimal| {
            found.push(*minimal);
            Continue(())
        });
        found.sort();
        assert!(listed.is_ok() && found.iter().eq(parts.iter().filter(is_minimal)), "{puzzle}");
        most = most.max(found.len());
    }
    assert!(most > 10);
}

/// What changing each of `count` cells of each puzzle, in turn, gives.
fn changed(
    puzzles: BTreeSet<Sudoku>,
    count: usize,
    change: impl Fn(&Sudoku) -> Vec<Sudoku>,
) -> BTreeSet<Sudoku> {
    (0..count).fold(puzzles, |puzzles, _| puzzles.iter().flat_map(&change).collect())
}

fn neighbours(seed: &Sudoku, remove: usize, add: usize, oracle: &mut Oracle) -> Vec<Sudoku> {
    let reduced =
        changed([*seed].into(), remove, |it| clues(it).map(|cell| with(it, cell, 0)).collect());
    let extended = changed(reduced, add, |it| {
        let blanks = (0..81).filter(|&cell| it.0[cell] == 0);
        let all = blanks.flat_map(|cell| (1..=9).map(move |digit| with(it, cell, digit)));
        all.filter(|it| !it.has_conflict()).collect()
    });
    extended.into_iter().filter(|it| oracle.is_unique(it)).collect()
}

fn forms(puzzles: &[Sudoku]) -> Vec<Sudoku> {
    puzzles.iter().map(canonical).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn neighbourhoods_agree_with_the_oracle() {
    let (mut hunter, mut oracle) = (Hunter::new(), Oracle::new());
    let minimal = hunter.minimize_each(&puzzles(2, 40..=40), 1).unwrap();
    let without = |count: usize| {
        let fewer = |it: &Sudoku| clues(it).take(count).fold(*it, |it, cell| with(&it, cell, 0));
        minimal.iter().map(fewer).collect()
    };
    // A blank gets a wrong digit, so there is no solution.
    let spoilt = |it: &Sudoku| {
        let blank = (0..81).find(|&cell| it.0[cell] == 0).unwrap();
        with(it, blank, Oracle::new().solution(it).0[blank] % 9 + 1)
    };
    let cases: [(usize, usize, Vec<Sudoku>); 9] = [
        (1, 1, minimal.clone()),
        (1, 1, puzzles(1, 27..=27)),
        (1, 1, minimal.iter().take(1).map(spoilt).collect()),
        (2, 1, minimal[..minimal.len() / 2].into()),
        (0, 1, without(1)),
        (0, 2, without(2)),
        (0, 3, puzzles(1, 66..=66)),
        (2, 0, puzzles(3, 25..=28)),
        (0, 0, minimal.clone()),
    ];
    for (remove, add, seeds) in cases {
        let (vicinity, mut total) = (Vicinity::new(remove, add).any_seed(true), 0);
        for seed in seeds {
            let mut expected = neighbours(&seed, remove, add, &mut oracle);
            total += expected.len();
            assert_eq!(hunter.near(&seed, &vicinity), Ok(forms(&expected)), "{seed} {vicinity:?}");
            expected.retain(|it| oracle.is_minimal(it));
            let found = hunter.near(&seed, &vicinity.minimal(true));
            assert_eq!(found, Ok(forms(&expected)), "{seed} {vicinity:?}, minimal");
        }
        assert!(total > 0, "{vicinity:?}");
    }
}

#[test]
fn what_has_no_answer_is_told_apart() {
    let (handle, puzzle) = (Cancel::new(), puzzles(1, 50..=50)[0]);
    let mut hunter = Hunter::new().cancel(&handle);
    let clash = with(&with(&Sudoku::EMPTY, 0, 1), 1, 1);
    assert_eq!(hunter.expand(&Sudoku::EMPTY), Err(HuntError::MultipleSolutions));
    assert_eq!(hunter.near(&clash, &Vicinity::new(1, 1)), Err(HuntError::NoSolution));
    assert_eq!(hunter.near(&puzzle, &Vicinity::new(usize::MAX, usize::MAX)), Ok(Vec::new()));
    assert_eq!(
        hunter.near(&puzzle, &Vicinity::new(2, 1).max_bases(1224)),
        Err(HuntError::TooManyBases { bases: 1225, limit: 1224 })
    );

    assert_eq!(hunter.for_each_minimal(&puzzle, |_| Break(())), Ok(()));
    let cancelled = hunter.for_each_minimal(&puzzle, |_| {
        handle.cancel();
        Continue(())
    });
    assert_eq!(cancelled, Err(HuntError::Cancelled));
    handle.reset();
    assert!(Oracle::new().is_minimal(&hunter.minimize(&puzzle, 1).unwrap()));
}
