use std::collections::BTreeSet;

use super::*;
use crate::corpus::Generator;
use crate::human::board::Board;
use crate::human::cover::Mark;
use crate::solver::{Solver, Status};

/// Each puzzle with its three ratings.
fn cases() -> impl DoubleEndedIterator<Item = (Sudoku, &'static str)> {
    let lines = include_str!("../../../tests/cases/explainer.txt").lines();
    lines.filter(|line| !line.starts_with('#')).map(|line| {
        let (puzzle, rating) = line.split_once(" ED=").unwrap();
        (puzzle.parse().unwrap(), rating)
    })
}

fn hardest_case() -> Sudoku {
    cases().next_back().unwrap().0
}

fn solution_of(puzzle: &Sudoku) -> Sudoku {
    *Solver::default().solve(puzzle).solution().unwrap()
}

/// Each step, with the board before it.
fn steps_of(puzzle: &Sudoku, explainer: &mut Explainer) -> Vec<(Board, Step)> {
    let mut walk = Walk::new(puzzle, &solution_of(puzzle));
    let next =
        || Some((walk.board.clone(), explainer.explain_step(&mut walk, &|| false).unwrap()?));
    std::iter::from_fn(next).collect()
}

#[test]
fn the_ratings_are_those_of_sudoku_explainer() {
    for (puzzle, rating) in cases() {
        assert_eq!(ExplainerRating::of(&puzzle).unwrap().to_string(), rating, "{puzzle}");
    }
}

#[test]
fn every_step_agrees_with_the_solution_and_follows_from_its_links() {
    let (mut explainer, mut names) = (Explainer::default(), BTreeSet::new());
    let seeded = Generator::new(27).generate(0..200).unwrap();
    for puzzle in cases().map(|(puzzle, _)| puzzle).chain(seeded) {
        let solution = solution_of(&puzzle).0;
        let is_true = |it: &crate::Candidate| solution[it.pos.row * 9 + it.pos.column] == it.value;
        for (board, step) in steps_of(&puzzle, &mut explainer) {
            let is_sound = step.place.iter().all(is_true) && !step.remove.iter().any(is_true);
            let is_listed = techniques().any(|(name, tenths)| {
                name == step.technique && tenths.contains(&step.tenths.unwrap())
            });
            assert!(is_sound && is_listed, "{puzzle} {step}");
            check_links(&board, &step);
            names.insert(step.technique);
        }
    }
    assert!(names.len() >= 28, "{names:?}");
}

/// Checks by the rules alone that each link follows from those that it names, and that the assumptions leave no other case.
fn check_links(board: &Board, step: &Step) {
    let is_chain = ["chain", "cycle", "nishio"].iter().any(|name| step.technique.contains(name));
    assert_eq!(is_chain, !step.links.is_empty(), "{step}");
    let cover = &board.cover;
    let facts: Vec<(Mark, bool)> =
        step.links.iter().map(|link| (cover.mark(link.candidate), link.holds)).collect();
    for (index, (link, &(mark, holds))) in step.links.iter().zip(&facts).enumerate() {
        assert!(board.has(mark) && link.from.iter().all(|&it| it < index), "{step}");
        if link.from.is_empty() || link.by.is_some() {
            continue;
        }
        let is_named =
            |&it: &usize| cover.unit_and_digit(it).map(|(unit, _)| cover.unit(unit)) == link.unit;
        let constraint = cover.constraints_of(mark).find(is_named).unwrap();
        let mut rivals = board.members(constraint).filter(|&rival| rival != mark);
        let is_cited = |rival| link.from.iter().any(|&it| facts[it] == (rival, !holds));
        assert!(
            if holds { rivals.all(is_cited) } else { rivals.any(is_cited) },
            "{index} of {step}"
        );
    }
    let Some(&last) = facts.last() else { return };
    let starts: Vec<usize> =
        (0..facts.len()).filter(|&it| step.links[it].from.is_empty()).collect();
    let (first, concluded) = (
        facts[0],
        match step.place {
            Some(placed) => (cover.mark(placed), true),
            None => (cover.mark(step.remove[0]), false),
        },
    );
    if step.technique.contains("cycle") {
        assert_eq!(first, last, "{step}");
    } else if starts.len() == 1 {
        assert!(facts.contains(&(last.0, !last.1)) && concluded == (first.0, !first.1), "{step}");
    } else {
        let assumed: Vec<(Mark, bool)> = starts.iter().map(|&it| facts[it]).collect();
        let are_all_of =
            |constraint| board.members(constraint).map(|it| (it, true)).eq(assumed.clone());
        assert!(
            assumed == [first, (first.0, false)] || cover.constraints_of(first.0).any(are_all_of)
        );
        assert!(last == concluded && starts[1..].iter().all(|&it| facts[it - 1] == last), "{step}");
    }
}

#[test]
fn idle_threads_change_no_step() {
    let steps = |threads| {
        let steps = steps_of(&hardest_case(), &mut Explainer::on(&Cores::new(threads)));
        steps.into_iter().map(|(_, step)| step).collect::<Vec<_>>()
    };
    let alone = steps(1);
    assert!(alone.iter().any(|step| step.technique == "nested-chain"));
    assert_eq!(steps(3), alone);
}

#[test]
fn a_walk_that_stops_early_has_true_bounds_and_can_go_on() {
    let mut explainer = Explainer::default();
    for (puzzle, rating) in cases().step_by(3) {
        let (mut walk, mut bounds) = (Walk::new(&puzzle, &solution_of(&puzzle)), Vec::new());
        for enough in [10, 30, 65, 75, 85, 90, u8::MAX] {
            let is_enough = |walk: &Walk| *walk.bounds(Number::Score).start() >= enough;
            explainer.advance(&mut walk, &|| false, &is_enough).unwrap();
            bounds.push([Number::Score, Number::Pearl, Number::Diamond].map(|it| walk.bounds(it)));
        }
        assert_eq!(walk.rating().to_string(), rating);
        for bounds in bounds {
            assert!(bounds.iter().zip(walk.rating().tenths).all(|(it, own)| it.contains(&own)));
        }
    }
}

#[test]
fn a_long_search_stops_when_it_is_asked_to() {
    let hardest = hardest_case();
    assert_eq!(Explainer::default().rate(&hardest, &solution_of(&hardest), &|| true), Err(Stopped));
}

#[test]
fn a_full_grid_takes_no_step_and_an_ambiguous_puzzle_has_no_rating() {
    let full = solution_of(&hardest_case());
    assert_eq!(ExplainerRating::of(&full).unwrap().to_string(), "0.0/0.0/0.0");
    assert_eq!(ExplainerRating::of(&Sudoku::EMPTY).unwrap_err().status(), Status::Multiple);
}
