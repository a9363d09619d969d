//! The techniques that place a digit without any removal before it.

use super::cells::crossings;
use crate::grid::values_in;
use crate::human::board::{Board, has_one};
use crate::human::cover::Mark;
use crate::human::focus::Focus;
use crate::human::patterns::find_sets;
use crate::human::step::Step;

fn placing(board: &Board, step: Step, unit: usize, place: u64, digit: usize) -> Step {
    let cell = board.cover.cells_of(unit)[place.trailing_zeros() as usize];
    Step { place: Some(board.cover.candidate(Mark { cell, digit })), ..step }
}

/// The last blank of a unit.
pub(super) fn full_house(board: &Board, focus: Focus) -> Option<Step> {
    board.units_in(focus).find_map(|unit| {
        let blanks = board.places_in(unit).iter().fold(0, |all, places| all | places);
        let digit =
            has_one(blanks).then(|| board.places_in(unit).iter().position(|&it| it != 0))??;
        Some(board.single(board.cover.constraint(unit, digit), &[unit]))
    })
}

/// Locked candidates that leave one place for their digit in another unit of the base's kind.
pub(super) fn locked_candidates<const IN_BOX: bool>(board: &Board, focus: Focus) -> Option<Step> {
    let (from_boxes, from_lines) = crossings().split_at(crossings().len() / 2);
    for crossing in if IN_BOX { from_boxes } else { from_lines } {
        let (own, other) = (board.places_in(crossing.unit), board.places_in(crossing.other));
        for digit in board.digits_in(focus) {
            let places = own[digit];
            let is_locked = (places != 0) & (places & !crossing.own_places == 0);
            if !(is_locked & (other[digit] & !crossing.other_places != 0)) {
                continue;
            }
            let beside = crossings().iter().filter(|it| {
                it.other == crossing.other
                    && it.unit != crossing.unit
                    && it.unit / 9 == crossing.unit / 9
            });
            for third in beside {
                let left = board.places_in(third.unit)[digit] & !third.own_places;
                if has_one(left) {
                    let pattern = board.marks_at(crossing.unit, places, 1 << digit);
                    let mut step = board.citing(pattern, &[crossing.unit, third.unit]);
                    step.cover = vec![board.cover.unit(crossing.other)];
                    return Some(placing(board, step, third.unit, left, digit));
                }
            }
        }
    }
    None
}

/// A hidden subset that leaves one place for another digit of its unit.
pub(super) fn hidden_subset<const N: usize>(board: &Board, focus: Focus) -> Option<Step> {
    board.units_in(focus).find_map(|unit| {
        let all = board.places_in(unit);
        let left_alone = |digits: u64, places: u64| {
            values_in(!digits & board.cover.shape.all_values())
                .find(|&digit| has_one(all[digit] & !places))
        };
        let is_useful = |digits, places| left_alone(digits, places).is_some();
        let (digits, places) = find_sets(all, N, &is_useful)?;
        let digit = left_alone(digits, places)?;
        let step = board.citing(board.marks_at(unit, places, digits), &[unit]);
        Some(placing(board, step, unit, all[digit] & !places, digit))
    })
}
