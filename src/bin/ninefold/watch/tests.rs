use ninefold::{Options, Status};

use super::recorder::Kind;
use super::*;

const ALL: [Follow; 3] = [Follow::Dlx, Follow::Bitboard, Follow::Human];

/// The grid at a step, as the page works it out.
fn grid_at(recording: &Recording, index: usize) -> Sudoku {
    let step = &recording.steps[index];
    let mut digits = if index == 0 { [0; 81] } else { *grid_at(recording, step.parent).digits() };
    for candidate in &step.chosen {
        assert_eq!(std::mem::replace(&mut digits[candidate / 9], (candidate % 9) as u8 + 1), 0);
    }
    Sudoku::from_digits(digits).unwrap()
}

fn samples() -> impl Iterator<Item = Sudoku> {
    let sets = [
        include_str!("../../../../datasets/mixed.txt"),
        include_str!("../../../../datasets/minimal.txt"),
    ];
    sets.into_iter().flat_map(|set| set.lines().skip(1).take(25)).map(|line| line.parse().unwrap())
}

#[test]
fn a_recording_is_the_real_run_and_ends_in_its_verdict() {
    let mut seen = Vec::new();
    for (puzzle, follow) in samples().flat_map(|puzzle| ALL.map(|follow| (puzzle, follow))) {
        let recording = Recording::of(&puzzle, follow, 100_000);
        let name = if follow == Follow::Bitboard { "bitboard" } else { "dlx" };
        let outcome = Solver::new(&Options::new().strategy(name)).unwrap().solve(&puzzle);
        let (steps, last) = (&recording.steps, recording.steps());
        let of_kind = |kind| (0..last).filter(move |&index| steps[index].kind == kind);
        if follow != Follow::Human {
            assert_eq!(
                (steps[last].nodes, steps[last].guesses),
                (outcome.nodes(), outcome.guesses()),
                "{puzzle}"
            );
        }
        assert_eq!(
            of_kind(Kind::Solution).count() as u64,
            outcome.solutions(),
            "{follow:?} {puzzle}"
        );
        assert!(of_kind(Kind::Solution).all(|index| grid_at(&recording, index).solves(&puzzle)));
        assert!(of_kind(Kind::Backtrack).all(
            |index| grid_at(&recording, index).clues() < grid_at(&recording, index - 1).clues()
        ));
        assert_eq!(grid_at(&recording, last).solves(&puzzle), outcome.solutions() > 0);
        let verdict = match outcome.status() {
            Status::Unique => "exactly one solution",
            Status::Multiple => "multiple solutions",
            _ => "no solution",
        };
        assert!(recording.ending().contains(verdict));
        assert!(
            outcome.solutions() > 0 || steps[last - 1].kind == Kind::DeadEnd,
            "{follow:?} {puzzle}"
        );
        seen.push(outcome.status());
    }
    assert!(
        [Status::Unique, Status::Multiple, Status::NoSolution]
            .iter()
            .all(|status| seen.contains(status))
    );
}

#[test]
fn a_long_run_is_cut_at_its_limit_and_a_short_one_is_not() {
    let puzzle = samples().last().unwrap();
    for follow in ALL {
        let moves = Recording::of(&puzzle, follow, 100_000).steps() - 1;
        assert!(!Recording::of(&puzzle, follow, moves).ending().contains("cut"));
        for limit in [10, moves - 1] {
            let cut = Recording::of(&puzzle, follow, limit);
            assert_eq!(cut.steps(), limit + 1);
            assert!(
                cut.ending().contains(&format!("cut here, after {limit} steps"))
                    && cut.ending().contains("exactly one")
            );
        }
    }
}

#[test]
fn clashing_clues_are_named() {
    let puzzle: Sudoku = format!("77{}", ".".repeat(79)).parse().unwrap();
    for follow in ALL {
        let recording = Recording::of(&puzzle, follow, 100);
        assert_eq!(
            (recording.steps(), recording.ending()),
            (1, "The puzzle has no solution: r1c1 and r1c2 both hold 7 in row 1.")
        );
    }
}
