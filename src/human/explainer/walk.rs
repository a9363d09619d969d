//! A rating in the making, which can stop as soon as enough is known, and go on later.

use std::ops::RangeInclusive;

use super::cells::COVER;
use super::ladder::{BEYOND_THE_SCALE, LADDER};
use super::rating::ExplainerRating;
use crate::grid::{CELLS, Sudoku};
use crate::human::board::Board;
use crate::human::focus::Focus;
use crate::human::step::Step;

/// One of the three numbers of a rating.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Score,
    Pearl,
    Diamond,
}

/// All scores here are in tenths.
pub(crate) struct Walk {
    pub(super) board: Board,
    pub(super) solution: Sudoku,
    /// The highest score so far, and the first technique that had it.
    pub(super) highest: u8,
    technique: &'static str,
    pub(super) pearl: Option<u8>,
    diamond: Option<u8>,
    /// The least score that the next step can have, as far as the search for it has come.
    pub(super) floor: u8,
    /// For each rung of the ladder, what has changed since it last found nothing.
    pub(super) changes: [Focus; LADDER.len()],
}

impl Walk {
    /// `solution` is the only one that `puzzle` has.
    pub fn new(puzzle: &Sudoku, solution: &Sudoku) -> Self {
        Self {
            board: Board::of_values(&COVER, &puzzle.0),
            solution: *solution,
            highest: 0,
            technique: "none",
            pearl: None,
            diamond: None,
            floor: 0,
            changes: [Focus::ALL; LADDER.len()],
        }
    }

    pub fn is_done(&self) -> bool {
        self.board.is_full() || self.highest == BEYOND_THE_SCALE
    }

    pub(super) fn take(&mut self, step: &Step) {
        let tenths = step.tenths.unwrap_or(0);
        self.diamond.get_or_insert(tenths);
        if tenths > self.highest {
            (self.highest, self.technique) = (tenths, step.technique);
        }
        if step.place.is_some() {
            self.pearl.get_or_insert(self.highest);
        }
        self.change(|board| board.apply(step));
    }

    pub(super) fn change(&mut self, change: impl FnOnce(&mut Board)) {
        let before: [u64; CELLS] = std::array::from_fn(|cell| self.board.options[cell]);
        change(&mut self.board);
        let focus = Focus::on_changes(&self.board, &before);
        self.changes.iter_mut().for_each(|changes| changes.widen(focus));
        self.floor = 0;
    }

    /// The values that `number` may still turn out to have.
    pub fn bounds(&self, number: Number) -> RangeInclusive<u8> {
        let least = self.highest.max(self.floor);
        let known = match number {
            Number::Score => None,
            Number::Pearl => self.pearl,
            Number::Diamond => self.diamond,
        };
        match known.or(self.is_done().then_some(least)) {
            Some(known) => known..=known,
            None => least..=BEYOND_THE_SCALE,
        }
    }

    /// Until the walk is done, each number is the least of its [bounds](Walk::bounds).
    pub fn rating(&self) -> ExplainerRating {
        let numbers = [Number::Score, Number::Pearl, Number::Diamond];
        ExplainerRating {
            tenths: numbers.map(|number| *self.bounds(number).start()),
            technique: self.technique,
        }
    }
}
