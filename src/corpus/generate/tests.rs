use std::collections::HashSet;

use super::*;
use crate::corpus::canonical;
use crate::grid::Random;
use crate::human::rate;
use crate::solver::{Options, SimdLevel, Status};
use crate::testing::variant_shapes;

fn status(grid: &Grid) -> Status {
    Solver::new(&Options::new().strategy("sat")).unwrap().solve_grid(grid).unwrap().status()
}

#[test]
fn puzzles_of_every_shape_are_unique_and_minimal() {
    let jigsaw = Shape::regions("AAABB ACABB CCCDB CEDDD EEEED").unwrap();
    let boxes = [(3, 3), (2, 2), (2, 3), (4, 2)]
        .map(|(rows, columns)| Shape::boxes(rows, columns).unwrap());
    for shape in boxes.into_iter().chain([jigsaw]).chain(variant_shapes()) {
        if status(&Grid::new(shape.clone())) == Status::NoSolution {
            let error = Generator::new(5).generate_grids(&shape, 0..4).unwrap_err();
            assert_eq!(error.kind(), GenerateErrorKind::Impossible);
            continue;
        }
        for puzzle in Generator::new(5).generate_grids(&shape, 0..4).unwrap() {
            assert_eq!(status(&puzzle), Status::Unique, "{puzzle:?}");
            for (pos, _) in puzzle.cells().filter(|(_, value)| value.is_some()) {
                let mut fewer = puzzle.clone();
                fewer.set(pos, None).unwrap();
                assert_eq!(status(&fewer), Status::Multiple, "{puzzle:?} without {pos}");
            }
        }
    }
}

#[test]
fn large_grids_are_filled_legally_and_not_alike() {
    for (rows, columns) in [(4, 4), (5, 5), (4, 6), (8, 8)] {
        let shape = Shape::boxes(rows, columns).unwrap();
        let plan = Plan::new(&Generator::new(0).0, &shape).unwrap();
        let mut randoms = [1, 2].map(|seed| Random::new(seed, 0));
        let [a, b] = fill::full_grids(&plan, &mut Solver::default(), &mut randoms)
            .unwrap()
            .try_into()
            .unwrap();
        assert!(Grid::from_values(shape.clone(), &a).unwrap().solves(&Grid::new(shape)));
        assert_ne!(a, b);
    }
}

#[test]
fn a_seed_gives_one_series_at_any_thread_count_and_level() {
    let generator = Generator::new(9).difficulty(2);
    let series = |level, threads, numbers| {
        let (solver, mut all) =
            (Solver::new(&Options::new().simd(level)).unwrap(), Vec::<u8>::new());
        generator
            .stream(Shape::classic(), numbers, &solver, threads, &mut |values| all.extend(values))
            .unwrap();
        all
    };
    let expected = series(SimdLevel::Portable, 1, 0..24);
    for level in SimdLevel::available() {
        assert_eq!([series(level, 3, 0..7), series(level, 2, 7..24)].concat(), expected, "{level}");
    }
    let forms = [9, 10].into_iter().flat_map(|seed| Generator::new(seed).generate(0..50).unwrap());
    assert_eq!(forms.map(|puzzle| canonical(&puzzle)).collect::<HashSet<_>>().len(), 100);
}

#[test]
fn clues_symmetry_and_difficulty_are_as_asked() {
    type Image = fn(usize, usize) -> (usize, usize);
    let cases: [(Symmetry, Image, RangeInclusive<usize>, u8); 6] = [
        (Symmetry::None, |r, c| (r, c), 21..=22, 1),
        (Symmetry::HalfTurn, |r, c| (8 - r, 8 - c), 27..=27, 3),
        (Symmetry::QuarterTurn, |r, c| (c, 8 - r), 29..=29, 2),
        (Symmetry::Mirror, |r, c| (r, 8 - c), 40..=50, 1),
        (Symmetry::Diagonal, |r, c| (c, r), 0..=30, 3),
        (Symmetry::Full, |r, c| (8 - c, 8 - r), 30..=999, 1),
    ];
    for (symmetry, image, clues, level) in cases {
        let generator = Generator::new(2).symmetry(symmetry).clues(clues.clone()).difficulty(level);
        for puzzle in generator.generate(0..6).unwrap() {
            assert!(clues.contains(&puzzle.clues()), "{puzzle}");
            assert_eq!(rate(&puzzle).unwrap().level(), level, "{puzzle}");
            let is_clue = |(r, c): (usize, usize)| puzzle.0[r * 9 + c] != 0;
            assert!(
                (0..81).all(|i| is_clue((i / 9, i % 9)) == is_clue(image(i / 9, i % 9))),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn a_request_that_cannot_be_met_says_why() {
    let why = |generator: Generator, shape: &Shape| {
        generator.generate_grids(shape, 0..100).unwrap_err().to_string()
    };
    let (any, classic, small) =
        (|| Generator::new(1), Shape::classic(), &Shape::boxes(2, 2).unwrap());
    assert!(why(any().clues(0..=16), classic).contains("fewer than 17 clues"));
    assert!(why(any().clues(82..=90), classic).contains("only 81 cells"));
    assert!(why(any().clues(RangeInclusive::new(30, 20)), classic).contains("is empty"));
    assert!(
        why(any().clues(30..=31).symmetry(Symmetry::QuarterTurn), classic)
            .contains("this symmetry")
    );
    assert!(why(any().difficulty(4), classic).contains("1, 2 or 3"));
    assert!(why(any().difficulty(3), small).contains("found no 4x4 puzzle"));
    assert!(why(any().clues(3..=3), small).contains("found no 4x4 puzzle with 3 clues"));
    assert!(
        why(any(), &Shape::regions("AAAB BBBA CCCC DDDD").unwrap().with_diagonals())
            .contains("no way to fill")
    );
}

#[test]
fn a_pattern_gets_its_clues_in_exactly_its_cells_on_any_threads() {
    for model in Generator::new(8).clues(24..=40).generate(0..4).unwrap() {
        let generator = Generator::new(2).pattern(model.into());
        let puzzles = generator.generate(0..3).unwrap();
        assert!(puzzles.iter().all(|&it| Pattern::from(it) == model.into()), "{model}");
        assert!(puzzles.iter().all(|&it| status(&it.into()) == Status::Unique), "{model}");
        assert_eq!(puzzles.iter().collect::<HashSet<_>>().len(), 3);
        assert_eq!(generator.generate(2..3).unwrap(), puzzles[2..]);
    }
    let model = Generator::new(8).generate(0..1).unwrap()[0];
    let of_level_2 = Generator::new(2).pattern(model.into()).difficulty(2).generate(0..2).unwrap();
    assert!(of_level_2.iter().all(|puzzle| rate(puzzle).unwrap().level() == 2));
}

#[test]
fn a_pattern_that_cannot_be_met_is_refused() {
    let with = |text: String| Generator::new(1).pattern(text.parse().unwrap());
    let full = || with("x".repeat(81));
    for (generator, cause) in [
        (with(format!("{:x<81}", ".".repeat(18))), "rows 1 and 2 have no clue"),
        (with("xxx.x.xxx".repeat(9)), "columns 4 and 6 have no clue"),
        (with(format!("{}x", "x.........".repeat(8))), "fewer than 17 clues"),
        (full().clues(81..=81), "no number of clues"),
        (full().symmetry(Symmetry::Mirror), "no symmetry"),
    ] {
        let error = generator.generate(0..1).unwrap_err();
        assert!(
            error.kind() == GenerateErrorKind::Impossible && error.to_string().contains(cause),
            "{error}"
        );
    }
    assert!(full().generate_grids(&Shape::of_order(2).unwrap(), 0..1).is_err());
    assert_eq!(full().generate(0..1).unwrap()[0].clues(), 81);
}

#[test]
fn other_shapes_have_one_series_at_any_thread_count_and_level() {
    let knight = Shape::classic().with_rules(crate::Rules::ANTI_KNIGHT).unwrap();
    for (shape, generator, count) in [
        (Shape::boxes(2, 3).unwrap(), Generator::new(1), 60),
        (knight, Generator::new(1).symmetry(Symmetry::QuarterTurn), 8),
        (Shape::of_order(4).unwrap(), Generator::new(1).clues(104..=104), 4),
        (Shape::of_order(5).unwrap(), Generator::new(1).clues(330..=330), 3),
    ] {
        let series = |level, threads, numbers| {
            let (solver, mut all) =
                (Solver::new(&Options::new().simd(level)).unwrap(), Vec::<u8>::new());
            generator
                .stream(&shape, numbers, &solver, threads, &mut |values| all.extend(values))
                .unwrap();
            all
        };
        let expected = series(SimdLevel::Portable, 1, 0..count);
        for level in SimdLevel::available() {
            assert!(
                [series(level, 2, 0..1), series(level, 2, 1..count)].concat() == expected,
                "{shape} at {level}"
            );
        }
        for values in expected.chunks(shape.cells()) {
            assert_eq!(
                status(&Grid::from_values(shape.clone(), values).unwrap()),
                Status::Unique,
                "{shape}"
            );
        }
    }
}

#[test]
fn a_minimal_puzzle_that_is_out_of_reach_says_how_close_it_came() {
    let generator = Generator::new(1).timeout(Duration::from_millis(50));
    let error = generator.generate_grids(&Shape::of_order(6).unwrap(), 0..1).unwrap_err();
    assert_eq!(error.kind(), GenerateErrorKind::GaveUp);
    assert!(error.to_string().contains("clues, of which"), "{error}");
}
