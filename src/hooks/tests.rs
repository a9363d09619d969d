use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::Continue;

use super::*;
use crate::grid::Random;
use crate::solver::{Mode, Status};

/// The cells of each hook, from the largest, for one corner each. Corner 0 is the bottom right.
fn hook_cells(size: usize, mut corner: impl FnMut() -> usize) -> Vec<Vec<usize>> {
    let (mut left, mut top): (Vec<usize>, _) = ((0..size * size).collect(), (0, 0));
    let cut = |side: usize| {
        let (is_top, is_left) = [(0, 0), (0, 1), (1, 0), (1, 1)][corner()];
        let (row, column) = (top.0 + (1 - is_top) * (side - 1), top.1 + (1 - is_left) * (side - 1));
        top = (top.0 + is_top, top.1 + is_left);
        left.extract_if(.., |cell| *cell / size == row || *cell % size == column).collect()
    };
    (1..=size).rev().map(cut).collect()
}

fn puzzle_of(values: &[u8], is_free: bool) -> Hooks {
    let size = values.len().isqrt();
    let sums = |down: usize, across: usize| {
        (0..size)
            .map(|line| (0..size).map(|i| u64::from(values[line * down + i * across])).sum())
            .collect()
    };
    Hooks { sums: [sums(size, 1), sums(1, size)], is_free }
}

fn planted(size: usize, is_free: bool, random: &mut Random) -> Vec<u8> {
    let mut values = vec![0; size * size];
    for mut cells in hook_cells(size, || if is_free { random.below(4) } else { 0 }) {
        random.shuffle(&mut cells);
        let number = cells.len().div_ceil(2);
        cells[..number].iter().for_each(|&cell| values[cell] = number as u8);
    }
    values
}

/// Every filled grid, by its sums.
fn by_brute_force(size: usize, is_free: bool) -> BTreeMap<[Vec<u64>; 2], BTreeSet<Vec<u8>>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for mut corners in 0..if is_free { 4usize.pow(size as u32 - 1) } else { 1 } {
        let mut grids = vec![vec![0; size * size]];
        for cells in hook_cells(size, || {
            let rest = corners / 4;
            std::mem::replace(&mut corners, rest) % 4
        }) {
            let number = cells.len().div_ceil(2) as u32;
            let fill = |mut grid: Vec<u8>, set: u32| {
                board::each(set).for_each(|index| grid[cells[index]] = number as u8);
                grid
            };
            let sets = (0u32..1 << cells.len()).filter(|set| set.count_ones() == number);
            grids = sets
                .flat_map(|set| grids.iter().map(move |grid| fill(grid.clone(), set)))
                .collect();
        }
        grids.into_iter().for_each(|grid| {
            _ = all.entry(puzzle_of(&grid, is_free).sums).or_default().insert(grid)
        });
    }
    all
}

fn solutions(puzzle: &Hooks) -> Vec<Vec<u8>> {
    let mut grids = Vec::new();
    let mut keep = |values: &[u8]| {
        grids.push(values.to_vec());
        Continue(())
    };
    puzzle.run(&Options::new().mode(Mode::Count).goal().unwrap(), &mut Some(&mut keep));
    grids.sort();
    grids
}

#[test]
fn both_variants_have_the_solutions_that_brute_force_finds() {
    let mut seen = [0; 3];
    for (size, is_free) in (1..=4).flat_map(|size| [(size, false), (size, true)]) {
        let (all, random) = (by_brute_force(size, is_free), &mut Random::new(1, size as u64));
        let keys: Vec<_> = all.keys().collect();
        for round in 0..1000 {
            // The rows of one grid and the columns of another seldom have a solution.
            let [a, b] = [(); 2].map(|()| keys[random.below(keys.len())]);
            let puzzle = Hooks { sums: [a[0].clone(), [a, b][round % 2][1].clone()], is_free };
            let expected: Vec<_> = all.get(&puzzle.sums).into_iter().flatten().cloned().collect();
            assert_eq!(solutions(&puzzle), expected, "{puzzle:?}");
            seen[expected.len().min(2)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

#[test]
fn a_planted_grid_is_among_the_solutions_and_none_is_listed_twice() {
    for (size, is_free) in [(6, false), (9, false), (11, false), (6, true), (8, true)] {
        for seed in 0..12 {
            let values = planted(size, is_free, &mut Random::new(2, seed));
            let puzzle = puzzle_of(&values, is_free);
            let all = solutions(&puzzle);
            assert!(all.contains(&values) && all.is_sorted_by(|a, b| a < b), "{puzzle:?}");
            assert!(all.iter().all(|grid| puzzle_of(grid, is_free) == puzzle));
        }
    }
}

#[test]
fn large_planted_puzzles_get_a_grid_that_obeys_the_rules() {
    for size in [15, 20, 32] {
        let puzzle = puzzle_of(&planted(size, false, &mut Random::new(3, 0)), false);
        let values =
            puzzle.solve(&Options::new().mode(Mode::First)).unwrap().solution().unwrap().clone();
        assert_eq!(puzzle_of(&values, false), puzzle);
        for cells in hook_cells(size, || 0) {
            let number = cells.len().div_ceil(2);
            let filled =
                cells.iter().map(|&cell| usize::from(values[cell])).filter(|&value| value != 0);
            assert_eq!(filled.collect::<Vec<_>>(), vec![number; number]);
        }
    }
}

#[test]
fn a_spent_budget_is_no_verdict() {
    let puzzle = puzzle_of(&planted(20, false, &mut Random::new(4, 0)), false);
    let outcome = puzzle.solve(&Options::new().max_nodes(5)).unwrap();
    assert_eq!((outcome.status(), outcome.nodes()), (Status::LimitReached, 5));
    let hurried = Options::new().mode(Mode::Count).timeout(std::time::Duration::from_millis(1));
    assert_eq!(puzzle.solve(&hurried).unwrap().status(), Status::LimitReached);
}

#[test]
fn text_that_is_no_puzzle_says_why() {
    let long = format!("{0}|{0}", "1 ".repeat(33));
    for (text, why) in [
        ("1 4 | 5", "2 and 1 sums"),
        ("1 4 | 6 -1", "column 2, \"-1\", is negative"),
        ("1 four | 1 4", "row 2, \"four\", is not a whole number"),
        ("1 4 1 4", "one '|'"),
        ("1 | 1 | 1", "one '|'"),
        ("|", "0 sums"),
        (&long, "33 sums"),
    ] {
        assert!(text.parse::<Hooks>().unwrap_err().to_string().contains(why), "{text}");
    }
    let huge: Hooks = "99999999999999999999999, 1 | 1, 4".parse().unwrap();
    assert_eq!(huge.solve(&Options::new()).unwrap().status(), Status::NoSolution);
}
