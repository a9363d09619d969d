use std::collections::BTreeSet;

use super::marks::each_candidate;
use super::*;
use crate::corpus::{Generator, shuffle};

fn samples() -> Vec<Sudoku> {
    let hard = include_str!("../../../datasets/hard.txt").lines().skip(1).take(30);
    let mut puzzles = Generator::new(11).generate(0..500).unwrap();
    puzzles.extend(hard.map(|line| line.parse::<Sudoku>().unwrap()));
    puzzles
}

/// Every technique is tried on every position along the way, also where an easier one would do.
#[test]
fn no_technique_removes_the_true_digit_or_places_a_false_one() {
    let mut used = BTreeSet::new();
    for puzzle in samples() {
        let solution = *Solver::default().solve(&puzzle).solution().unwrap();
        let is_true = |(cell, digit): (usize, usize)| usize::from(solution.0[cell]) == digit + 1;
        let check = |name: &str, deduction: &Deduction| {
            assert!(!each_candidate(deduction.removed).any(is_true), "{name} in {puzzle}");
            assert!(deduction.placement().is_none_or(is_true), "{name} in {puzzle}");
        };
        let (mut marks, mut steps) = (Marks::new(&puzzle), 0);
        reason(&puzzle, |name, deduction| {
            check(name, deduction);
            for (rung, technique) in LADDER.iter().enumerate().filter(|_| steps % 16 == 0) {
                let mut found = Vec::new();
                (technique.find)(&marks, &mut found);
                found.iter().for_each(|deduction| check(technique.name, deduction));
                used.extend(found.first().map(|_| rung));
            }
            marks.apply(deduction);
            steps += 1;
        });
    }
    assert_eq!(used.len(), LADDER.len(), "a technique was never tested");
}

#[test]
fn isomorphs_get_the_same_grade_and_the_quick_level_agrees() {
    let mut techniques = BTreeSet::new();
    for (seed, puzzle) in (0..).zip(samples()) {
        let rating = rate(&puzzle).unwrap();
        assert_eq!(rate(&shuffle(&puzzle, seed)), Ok(rating), "{puzzle}");
        assert_eq!(level(&puzzle), rating.level(), "{puzzle}");
        techniques.insert(rating.technique());
    }
    assert!(techniques.len() > 8, "{techniques:?}");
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
    assert_eq!(rate(&hardest), Ok(SEARCH));
    assert_eq!(rate(Solver::default().solve(&hardest).solution().unwrap()), Ok(FULL));
    assert_eq!(rate(&Sudoku::EMPTY), Err(Status::Multiple));
    assert_eq!(rate(&Sudoku([1; 81])), Err(Status::Conflict));
}
