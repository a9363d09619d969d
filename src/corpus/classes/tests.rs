use std::collections::HashMap;

use super::*;
use crate::corpus::{Forms, Generator};
use crate::grid::{Grid, Isomorphism, Random};
use crate::testing::variant_shapes;

fn shuffled(shape: &Shape, values: &[u8], random: &mut Random) -> Vec<u8> {
    Isomorphism::of_shape(shape, random).apply_to_values(values)
}

/// The solved grid whose rows are shifts of one another, as simple generators make it.
fn shifted((height, width): (usize, usize)) -> Vec<u8> {
    let size = height * width;
    let value = |cell: usize| (cell / size % height * width + cell / size / height + cell) % size;
    (0..size * size).map(|cell| value(cell) as u8 + 1).collect()
}

/// The most regular solved grid of a size that is a power of four.
fn by_xor(order: usize) -> Vec<u8> {
    let size = order * order;
    let value = |cell: usize| (cell / size % order * order + cell / size / order) ^ (cell % size);
    (0..size * size).map(|cell| value(cell) as u8 + 1).collect()
}

/// Solved grids, and some of their cells: from none to all.
fn samples(shape: &Shape, count: u64, random: &mut Random) -> Vec<Vec<u8>> {
    let cells = shape.cells();
    let solved = Generator::new(1).clues(cells..=cells).generate_grids(shape, 0..count).unwrap();
    let thinned = |grid: &Grid| {
        let kept = [1, 2, 3, 6, cells / 3, cells - 2, 2 * cells][random.below(7)];
        grid.to_values().iter().map(|&it| if random.below(cells) < kept { it } else { 0 }).collect()
    };
    solved.iter().map(thinned).collect()
}

#[test]
fn two_grids_share_a_class_exactly_if_they_share_a_minlex_form() {
    let random = &mut Random::new(1, 0);
    let shapes = [Shape::of_order(2), Shape::boxes(2, 3), Shape::latin(5), Shape::of_order(3)];
    for (shape, count) in shapes.into_iter().flatten().zip([2000, 500, 500, 1000]) {
        let classes = Classes::default();
        let (mut forms, mut form_of, mut class_of) =
            (Forms::default(), HashMap::new(), HashMap::new());
        for values in samples(&shape, count, random) {
            let form = forms.of_values(&shape, &values).unwrap();
            for image in [shuffled(&shape, &values, random), values] {
                let class = classes.of(&shape, &image).unwrap();
                assert_eq!(*class_of.entry(form.clone()).or_insert(class), class, "{image:?}");
                assert_eq!(*form_of.entry(class).or_insert(form.clone()), form, "{image:?}");
            }
        }
        assert!((100..count as usize).contains(&class_of.len()), "{shape}: {}", class_of.len());
    }
}

#[test]
fn whatever_shuffle_makes_of_a_large_grid_keeps_its_class() {
    let random = &mut Random::new(2, 0);
    for boxes in [(2, 4), (5, 2), (3, 4), (4, 4), (5, 5)] {
        let (shape, classes) = (Shape::boxes(boxes.0, boxes.1).unwrap(), Classes::default());
        let mut grids = samples(&shape, 20, random);
        grids.extend([shifted(boxes), vec![0; shape.cells()]]);
        let marks = |grid: &Vec<u8>| Grid::from_values(shape.clone(), grid).unwrap().marks();
        grids.extend(grids[..5].iter().map(marks).collect::<Vec<_>>());
        for values in grids {
            let image = shuffled(&shape, &values, random);
            assert_eq!(classes.of(&shape, &values).unwrap(), classes.of(&shape, &image).unwrap());
        }
    }
}

#[test]
fn the_most_regular_grids_are_told_apart_and_matched() {
    let random = &mut Random::new(3, 0);
    for order in [4, 8] {
        let (shape, classes) = (Shape::of_order(order).unwrap(), Classes::default());
        let grids = [by_xor(order), shifted((order, order))];
        let [first, second] = grids.map(|grid| {
            let class = classes.of(&shape, &grid).unwrap();
            assert_eq!(class, classes.of(&shape, &shuffled(&shape, &grid, random)).unwrap());
            class
        });
        assert_ne!(first, second);
    }
}

#[test]
fn under_further_rules_an_isomorph_keeps_its_class_and_its_rules_and_no_other_grid_has_that() {
    let random = &mut Random::new(4, 0);
    for shape in variant_shapes().into_iter().filter(|shape| shape.free_chutes().is_none()) {
        let class = |values: &[u8]| Classes::default().of(&shape, values).unwrap();
        let Ok(full) =
            Generator::new(1).clues(shape.cells()..=shape.cells()).generate_grids(&shape, 0..3)
        else {
            continue;
        };
        for grid in full {
            let mut clues = grid.to_values();
            assert!(
                grid.with_values(&shuffled(&shape, &clues, random))
                    .solves(&Grid::new(shape.clone())),
                "{shape}"
            );
            assert_eq!(class(&clues), class(&shuffled(&shape, &clues, random)), "{shape}");
            clues.iter_mut().for_each(|value| *value *= u8::from(random.below(2) == 0));
            for values in [grid.with_values(&clues).marks(), clues.clone()] {
                assert_eq!(class(&values), class(&shuffled(&shape, &values, random)), "{shape}");
            }
            if shape.size() == 9 {
                assert_ne!(
                    class(&clues),
                    class(&shuffled(Shape::classic(), &clues, random)),
                    "{shape}"
                );
            }
        }
    }
}

#[test]
fn a_diagonal_pattern_has_96_images() {
    let (shape, random) = (Shape::classic().with_diagonals(), &mut Random::new(5, 0));
    let clues: Vec<u8> =
        shifted((3, 3)).iter().map(|&it| it * u8::from(random.below(3) == 0)).collect();
    let pattern =
        |_| shuffled(&shape, &clues, random).iter().map(|&value| value != 0).collect::<Vec<_>>();
    assert_eq!((0..2000).map(pattern).collect::<std::collections::HashSet<_>>().len(), 96);
}
