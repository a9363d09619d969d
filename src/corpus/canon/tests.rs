use std::array::from_fn;
use std::cmp::Ordering;

use super::partial::ORDERS;
use super::rows::Values;
use super::*;
use crate::corpus::{Generator, shuffle};
use crate::grid::symmetries::{crossing, identity, product};
use crate::grid::{Random, levels};
use crate::solver::Solver;

/// The least of all 2 * 1296 * 1296 arrangements, each with its best labels.
fn by_brute_force(grid: &Sudoku) -> Sudoku {
    let order = |n: usize| {
        let line = |i: usize| ORDERS[n % 6][i / 3] * 3 + ORDERS[n / [6, 36, 216][i / 3] % 6][i % 3];
        from_fn(|i| usize::from(line(i)))
    };
    let orders: Vec<[usize; 9]> = (0..1296).map(order).collect();
    let (mut best, mut tried) = ([10; 81], 0);
    for (down, across) in [(9, 1), (1, 9)] {
        for (rows, columns) in orders.iter().flat_map(|a| orders.iter().map(move |b| (a, b))) {
            let (mut labels, mut count, mut is_better) = ([0; 10], 0, false);
            tried += 1;
            for cell in 0..81 {
                let value = usize::from(grid.0[rows[cell / 9] * down + columns[cell % 9] * across]);
                if value != 0 && labels[value] == 0 {
                    count += 1;
                    labels[value] = count;
                }
                match labels[value].cmp(&best[cell]) {
                    Ordering::Greater if !is_better => break,
                    order => is_better |= order == Ordering::Less,
                }
                best[cell] = labels[value];
            }
        }
    }
    assert_eq!(tried, 3_359_232);
    Sudoku(best)
}

/// Puzzles, solutions, grids with a few clues, and noise that clashes everywhere.
fn samples(count: u64) -> Vec<Sudoku> {
    let mut grids = Generator::new(3).generate(0..count).unwrap();
    for (index, grid) in grids.iter_mut().enumerate() {
        let random = &mut Random::new(4, index as u64);
        let full = *Solver::default().solve(grid).solution().unwrap();
        let (share, digits) = (1 + random.below(40), 1 + random.below(9));
        *grid = match index % 8 {
            0 | 1 => *grid,
            2 => full,
            3..=5 => Sudoku(full.0.map(|digit| digit * u8::from(random.below(60) < share))),
            _ => Sudoku(from_fn(|_| {
                (1 + random.below(digits) as u8) * u8::from(random.below(40) < share)
            })),
        };
    }
    grids
}

#[test]
fn the_form_is_the_least_of_all_transformations() {
    let pattern = Sudoku(from_fn(|i| ((i / 9 * 3 + i / 27 + i) % 9 + 1) as u8));
    let equal_rows = Sudoku(from_fn(|cell| cell as u8 % 9 + 1));
    for grid in samples(24).into_iter().chain([Sudoku::EMPTY, pattern, equal_rows]) {
        let expected = by_brute_force(&grid);
        for level in levels() {
            let form = Minlex::default().at_level(level, &grid, Values::Digits);
            assert_eq!(form, expected, "{grid} at {level:?}");
        }
    }
}

#[test]
fn a_pattern_has_the_form_of_a_grid_with_one_digit() {
    for (index, grid) in samples(60).into_iter().enumerate() {
        let marks = *Pattern::from(grid).marks();
        let expected = if index < 4 { by_brute_force(&marks) } else { canonical(&marks) };
        assert_eq!(*Pattern::from(grid).canonical().marks(), expected, "{grid}");
    }
}

#[test]
fn the_short_start_for_a_full_grid_misses_nothing() {
    let puzzles = Generator::new(9).generate(0..60).unwrap();
    let (mut minlex, mut third_digits) = (Minlex::default(), [0; 10]);
    for (seed, outcome) in (0..).zip(Solver::default().solve_batch(&puzzles)) {
        let form = minlex.of(outcome.solution().unwrap());
        assert_eq!(minlex.of(&shuffle(&form, seed)), form);
        // Each way to start the second row is checked a few times.
        third_digits[usize::from(form.0[11])] += 1;
        if third_digits[usize::from(form.0[11])] <= 3 {
            assert_eq!(form, by_brute_force(&form));
        }
    }
    assert!(third_digits[6] >= 3 && third_digits[7] >= 3);
}

#[test]
fn isomorphs_share_a_form_which_is_its_own_form() {
    let mut minlex = Minlex::default();
    for (seed, grid) in (0..).zip(samples(400)) {
        let form = minlex.of(&grid);
        assert_eq!([minlex.of(&shuffle(&grid, seed)), minlex.of(&form)], [form; 2], "{grid}");
        assert!(form <= grid && form.clues() == grid.clues());
    }
}

/// `values` with labels in the order of their first appearance.
fn relabelled(values: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut seen = vec![0];
    let label = |value: u8| {
        seen.extend((!seen.contains(&value)).then_some(value));
        seen.iter().position(|&known| known == value).unwrap() as u8
    };
    values.map(label).collect()
}

#[test]
fn the_form_of_a_small_grid_is_the_least_under_all_moves() {
    let boxes = [(2, 2), (2, 3), (3, 2), (1, 4), (4, 1)]
        .map(|(rows, columns)| Shape::boxes(rows, columns).unwrap());
    let (mut forms, mut random) = (Forms::default(), Random::new(1, 0));
    for shape in boxes.into_iter().chain([Shape::latin(4).unwrap()]) {
        let size = shape.size();
        let mut moves = vec![identity(2 * size)];
        for step in &shape.symmetries().steps {
            moves = moves
                .iter()
                .flat_map(|so_far| step.moves.iter().map(|own| product(so_far, own)))
                .collect();
        }
        // A form has bands of the height that was given, even where the boxes are just lines.
        moves.retain(|lines| {
            usize::from(lines[0]) < size || shape.free_chutes().is_some_and(|(a, b)| a == b)
        });
        // From empty to full, and mostly with clues that clash.
        let noise = (0..40).map(|density| {
            (0..size * size)
                .map(|_| u8::from(random.below(39) < density) * (1 + random.below(size) as u8))
                .collect()
        });
        let proper = Generator::new(1).generate_grids(&shape, 0..20).unwrap();
        for values in
            noise.collect::<Vec<Vec<u8>>>().into_iter().chain(proper.iter().map(Grid::to_values))
        {
            let image = |lines: &Vec<u8>| {
                relabelled((0..size * size).map(|cell| {
                    values[crossing(size, lines[cell / size], lines[size + cell % size])]
                }))
            };
            assert_eq!(
                forms.of_values(&shape, &values),
                moves.iter().map(image).min(),
                "{shape}: {values:?}"
            );
        }
    }
    assert_eq!(forms.of_values(&Shape::of_order(4).unwrap(), &[0; 256]), None);
}

#[test]
fn the_quick_key_is_of_an_isomorph_and_all_isomorphs_share_it() {
    let mut random = Random::new(3, 0);
    let minimal = Generator::new(3).generate(0..300).unwrap();
    let symmetric = Generator::new(3).symmetry(crate::Symmetry::Full).generate(0..30).unwrap();
    let noise: Vec<Sudoku> = (0..1500)
        .map(|number| {
            let (mut grid, digits) = (Sudoku::EMPTY, 1 + random.below(9));
            (0..number % 100)
                .for_each(|_| grid.0[random.below(81)] = 1 + random.below(digits) as u8);
            grid
        })
        .collect();
    let mut forms = Forms::default();
    for grid in minimal.iter().chain(&symmetric).chain(&noise) {
        let key = forms.key_of(grid);
        let mut labels: Vec<u8> = [0].into_iter().chain(key).collect();
        labels.sort_unstable();
        labels.dedup();
        let isomorph = Sudoku(key.map(|label| labels.binary_search(&label).unwrap() as u8));
        assert_eq!(canonical(&isomorph), canonical(grid), "{grid}");
        for _ in 0..4 {
            assert_eq!(forms.key_of(&shuffle(grid, random.word())), key, "{grid}");
        }
    }
    assert!(minimal.iter().filter(|grid| sorted::key_of(grid).is_some()).count() > 290);
}
