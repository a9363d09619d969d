use std::collections::HashSet;
use std::time::Duration;

use rayon::ThreadPoolBuilder;

use super::scales::DEEP;
use super::{Oracle, puzzles};
use crate::corpus::canonical;
use crate::grid::Sudoku;
use crate::human::ExplainerRating;
use crate::hunt::{Climb, Hunter};
use crate::solver::{Cancel, Options, Solver};

fn finds(climb: &Climb, start: &[Sudoku], threads: usize) -> Vec<(Sudoku, u64)> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| climb.run(start, |_| {}).best().collect())
}

#[test]
fn each_climb_gains_and_gives_the_same_minimal_classes_on_any_threads() {
    let mut solver = Solver::for_constants(&Options::new().strategy("lanes"));
    let (start, mut hunter, mut oracle) = (puzzles(1, 30..=30), Hunter::new(), Oracle::new());
    let climbs = [Climb::hardest(), Climb::fewest_clues(), Climb::slowest(&solver)];
    for (aim, climb) in climbs.into_iter().enumerate() {
        let before = finds(&climb.clone().rounds(0), &start, 1)[0].1;
        let climb = climb.rounds(2).keep(30).seed(5);
        let best = finds(&climb, &start, 1);
        assert_eq!(finds(&climb, &start, 3), best);
        assert_eq!(best.iter().map(|(it, _)| canonical(it)).collect::<HashSet<_>>().len(), 30);

        let merit = |score: u64| if aim == 1 { -(score as i64) } else { score as i64 };
        let rating = |puzzle| ExplainerRating::of(puzzle).unwrap().tenths;
        assert!(merit(best[0].1) > merit(before));
        match aim {
            0 => assert!(best.iter().rev().map(|(puzzle, _)| rating(puzzle)).is_sorted()),
            _ => assert!(best.is_sorted_by_key(|it| -merit(it.1))),
        }
        for (puzzle, score) in best {
            assert!(oracle.is_minimal(&puzzle), "{puzzle}");
            match aim {
                0 => assert!(score / 1000 <= u64::from(hunter.depth(&puzzle).unwrap())),
                1 => assert_eq!(score, puzzle.clues() as u64),
                _ => assert_eq!(score, solver.solve_batch(&[puzzle])[0].nodes()),
            }
        }
    }
}

#[test]
fn depth_3_scores_highest_and_is_recognised_among_its_neighbours() {
    let start = [DEEP[1].0.parse().unwrap(), DEEP[2].0.parse().unwrap(), Sudoku::EMPTY];
    // Without time for ratings, the finds stay in the order of their scores.
    let ascent = Climb::hardest().rounds(1).timeout(Duration::ZERO).run(&start, |_| {});
    let depths: Vec<u64> = ascent.best().map(|(_, score)| score / 1000).collect();
    assert!(depths.starts_with(&[3, 3]) && depths.contains(&2));
    assert_eq!((ascent.left_out(), ascent.rounds()), (1, 1));
}

#[test]
fn a_deep_puzzle_that_a_hidden_triple_solves_scores_low() {
    let text = ".................1.23.45..............16.7.8.57.4..2.............98..3...3...24.5";
    let puzzle = text.parse().unwrap();
    assert_eq!(Hunter::new().depth(&puzzle), Ok(2));
    assert!(finds(&Climb::hardest().rounds(0), &[puzzle], 1)[0].1 < 1100);
}

#[test]
fn a_handle_or_a_time_ends_a_climb_which_keeps_its_finds() {
    let (handle, start) = (Cancel::new(), puzzles(3, 30..=30));
    let stop = |ascent: &crate::hunt::Ascent| (ascent.rounds() == 1).then(|| handle.cancel());
    let ascent = Climb::hardest().cancel(&handle).run(&start, |it| _ = stop(it));
    assert!(ascent.best().eq(finds(
        &Climb::hardest().rounds(1).timeout(Duration::ZERO),
        &start,
        1
    )));
    assert_eq!(ascent.rated().0, 0);

    let ascent = Climb::fewest_clues().time(Duration::from_millis(1)).run(&start, |_| {});
    assert!(ascent.best().len() >= start.len());
    assert_eq!(Climb::hardest().run(&[], |_| {}).best().len(), 0);
}
