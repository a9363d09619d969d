use ninefold::{Options, Status};

use super::step::{Kind, Verdict};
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
    let sets =
        [include_str!("../../datasets/mixed.txt"), include_str!("../../datasets/minimal.txt")];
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
            outcome.solution_count(),
            "{follow:?} {puzzle}"
        );
        assert!(of_kind(Kind::Solution).all(|index| grid_at(&recording, index).solves(&puzzle)));
        assert!(of_kind(Kind::Backtrack).all(
            |index| grid_at(&recording, index).clues() < grid_at(&recording, index - 1).clues()
        ));
        assert_eq!(grid_at(&recording, last).solves(&puzzle), outcome.solution_count() > 0);
        let (verdict, words) = match outcome.status() {
            Status::Unique => (Verdict::Unique, "exactly one solution"),
            Status::Multiple => (Verdict::Multiple, "multiple solutions"),
            _ => (Verdict::NoSolution, "no solution"),
        };
        assert_eq!(steps[last].verdict, Some(verdict));
        assert!(recording.ending().contains(words));
        assert!(
            outcome.solution_count() > 0 || steps[last - 1].kind == Kind::DeadEnd,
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
            assert_eq!(cut.steps[limit + 1].verdict, Some(Verdict::Cut));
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
        assert!(recording.steps.iter().all(|step| step.clashes == [0, 1]));
    }
}

/// Each kind of wing and chain finds something in it, and so do two kinds of fish.
const MANY_TECHNIQUES: &str =
    ".....5.8.2.74....6.4.......8..9....4..4.82....3....1...6.....319..2..........35..";

fn first_step<'a>(recording: &'a Recording, name: &str) -> &'a Step {
    let step = recording.steps.iter().find(|step| step.text.starts_with(name));
    step.unwrap_or_else(|| panic!("no step is named {name}"))
}

#[test]
fn a_single_is_named_by_the_constraint_that_forces_it() {
    for follow in [Follow::Bitboard, Follow::Human] {
        let recordings = samples().map(|puzzle| Recording::of(&puzzle, follow, 100));
        let steps: Vec<Step> = recordings.flat_map(|recording| recording.steps).collect();
        for (name, is_in_cell) in [("Naked single: cell", true), ("Hidden single: ", false)] {
            let mut singles = steps.iter().filter(|step| step.text.starts_with(name)).peekable();
            assert!(singles.peek().is_some(), "{follow:?} {name}");
            assert!(singles.all(|step| (step.focus.unwrap() < 81) == is_in_cell));
        }
    }
}

#[test]
fn the_pincers_of_an_xy_wing_have_its_digit_and_the_pivot_does_not() {
    let recording = Recording::of(&MANY_TECHNIQUES.parse().unwrap(), Follow::Human, 1000);
    let wing = first_step(&recording, "XY-wing");
    let digit = wing.removed[0] % 9;
    let names = |has_digit: bool| {
        let cells = wing
            .base
            .iter()
            .filter(|&cell| wing.pattern.contains(&(cell * 9 + digit)) == has_digit);
        let names: Vec<String> =
            cells.map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)).collect();
        names.join(" and ")
    };
    let claim = format!(
        "pincers {} must hold {}, whether the pivot {} ",
        names(true),
        digit + 1,
        names(false)
    );
    assert!(wing.text.contains(&claim), "{}", wing.text);
}

#[test]
fn a_fish_lies_where_its_lines_cross_and_clears_the_rest_of_its_cover() {
    let recording = Recording::of(&MANY_TECHNIQUES.parse().unwrap(), Follow::Human, 1000);
    for (name, lines) in [("X-wing", 2), ("Swordfish", 3)] {
        let fish = first_step(&recording, name);
        let place = |candidate: &usize| {
            (fish.base.contains(&(candidate / 9)), fish.cover.contains(&(candidate / 9)))
        };
        assert_eq!((fish.base.len(), fish.cover.len()), (9 * lines, 9 * lines));
        assert!(fish.pattern.iter().all(|candidate| place(candidate) == (true, true)));
        assert!(fish.removed.iter().all(|candidate| place(candidate) == (false, true)));
        assert!(fish.text.contains("rows ") && fish.text.contains("columns "), "{}", fish.text);
    }
}

#[test]
fn multiple_solutions_end_with_the_cells_where_two_differ() {
    let puzzle = Sudoku::from_digits([0; 81]).unwrap();
    let recording = Recording::of(&puzzle, Follow::Dlx, 1000);
    let first = recording.steps.iter().position(|step| step.kind == Kind::Solution).unwrap();
    let [first, second] = [first, recording.steps()].map(|it| *grid_at(&recording, it).digits());
    let differing = (0..81).filter(|&cell| first[cell] != second[cell]);
    let expected: Vec<usize> =
        differing.map(|cell| cell * 9 + usize::from(first[cell]) - 1).collect();
    assert_eq!(recording.steps[recording.steps()].alternatives, expected);
    assert!(recording.ending().contains(&format!("differ in {} cells", expected.len())));
}
