//! Seeded property tests of the readers and writers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::forms::all_forms;
use super::*;
use crate::format::alphabet::Alphabet;
use crate::format::grid_text::push_sudoku;
use crate::format::notation::Notation;
use crate::grid::{Grid, Random, Shape, Sudoku};

fn sudokus() -> impl Strategy<Value = Sudoku> {
    prop::collection::vec(0..=9u8, 81).prop_map(|digits| Sudoku(digits.try_into().unwrap()))
}

fn bytes() -> impl Strategy<Value = u8> {
    prop_oneof![any::<u8>(), prop::sample::select(&b"\n\r,;\t|\"{}[]# .-019Ex+"[..])]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(crate::testing::setting("PROPERTY_SEED", 9)), failure_persistence: None, max_shrink_iters: 50, ..ProptestConfig::default() })]

    #[test]
    fn classic_grids_read_back_from_a_file_or_a_pipe(grids in prop::collection::vec((sudokus(), 0..3usize), 1..6), step in 1..200usize, is_live: bool) {
        let mut text = Vec::new();
        grids.iter().for_each(|(grid, format)| push_sudoku(&mut text, grid, [Format::Line, Format::Grid, Format::Pretty][*format]));
        let records = read_as(&text, step, 1, is_live).unwrap();
        prop_assert_eq!(records.len(), grids.len());
        prop_assert!(records.iter().zip(&grids).all(|(record, (grid, _))| record.ends_with(&grid.to_string())));
    }

    #[test]
    fn grids_of_any_shape_read_back(rows in 1..=8usize, columns in 4..=8usize, format in 0..3usize, seed: u64) {
        let (shape, mut random) = (Shape::boxes(rows, columns).unwrap(), Random::new(seed, 0));
        let size = shape.size();
        let values: Vec<u8> = (0..shape.cells()).map(|cell| (((cell / size + cell) % size + 1) * random.below(2)) as u8).collect();
        let grid = Grid::from_values(shape.clone(), &values).unwrap();
        let notation = Notation::new(shape.clone(), Alphabet::new(grid.symbols().clone()), false);
        let mut text = Vec::new();
        notation.push_grid(&mut text, &values, [Format::Line, Format::Grid, Format::Pretty][format]);
        let hints = Hints { shape: Some(shape), symbols: Some(grid.symbols().clone()), ..Hints::default() };
        let records = read_hinted(&text, 4096, 1, false, hints).unwrap();
        prop_assert!(records.len() == 1 && records[0].ends_with(&grid.to_string()), "{:?}", records);
    }

    #[test]
    fn pencilmarks_read_back(masks in prop::collection::vec(0..512u64, 81)) {
        let grid = Grid::from_masks(Shape::classic(), crate::grid::Symbols::digits(), masks);
        prop_assert_eq!(grid.to_string().parse::<Grid>().unwrap(), grid);
    }

    #[test]
    fn random_bytes_cause_no_panic(text in prop::collection::vec(bytes(), 0..600), is_live: bool) {
        let records = read_as(&text, 37, 1, is_live);
        prop_assert!(records.is_err() || records.is_ok_and(|records| records.len() <= text.len()));
    }
}

#[test]
fn damage_causes_no_panic_and_reads_alike_in_any_chunks() {
    let (forms, mut random, mut read) = (all_forms(), Random::new(5, 0), 0);
    for form in forms.iter().cycle().take(1500) {
        let mut text = form.clone().into_bytes();
        for _ in 0..1 + random.below(4) {
            let (at, marks) = (random.below(text.len()), b"\n\r,;\t|\"{}[]# .-019Ex+\xff\xe2");
            match random.below(3) {
                0 => text[at] = marks[random.below(marks.len())],
                1 => text.insert(at, marks[random.below(marks.len())]),
                _ => drop(text.drain(at..text.len().min(at + random.below(20)))),
            }
        }
        read += usize::from(try_read(text).is_ok());
    }
    assert!(read > 1300, "only {read} of the damaged files were read");
}
