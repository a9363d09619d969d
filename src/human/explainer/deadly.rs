//! The techniques that rely on the puzzle having one solution.
//!
//! Each finds a *deadly pattern*: candidates that could be filled in two ways. So one of the *extras*, which are the
//! other candidates of its cells, must be true.

use super::cells::{
    UNITS, cell_at, cells_in, cells_where, common_peers, common_units, holders_of, set_of, units_of,
};
use super::ladder::Technique;
use crate::grid::{CELLS, values_in};
use crate::human::board::{Board, has_one, has_two};
use crate::human::cover::Mark;
use crate::human::focus::Focus;
use crate::human::patterns::find_sets;
use crate::human::step::Step;

pub(super) const LOOPS: [Technique; 2] = [("unique-rectangle", 45..=48), ("unique-loop", 46..=53)];
pub(super) const GRAVE: Technique = ("bug", 56..=62);

/// Candidates that a finding removes.
type Removals = Vec<Mark>;

/// The open candidates of `digits` in `cells`.
fn marks_in(board: &Board, cells: u128, digits: u64) -> Removals {
    let of_cell = |cell: usize| {
        values_in(board.options[cell] & digits).map(move |digit| Mark { cell, digit })
    };
    cells_in(cells).flat_map(of_cell).collect()
}

fn step_of(board: &Board, cells: u128, removals: Removals) -> Step {
    board.removing(board.citing(marks_in(board, cells, !0).into_iter(), &[]), removals.into_iter())
}

/// The `extras` of `cells` count as one cell of `unit`. With `size - 1` others, that may be a naked subset.
fn naked_subset(
    board: &Board,
    unit: usize,
    cells: u128,
    extras: u64,
    size: usize,
) -> Option<Removals> {
    let mut sets = [extras; 10];
    for (index, set) in sets[..9].iter_mut().enumerate() {
        let cell = cell_at(unit, index);
        *set = if cells >> cell & 1 == 1 { 0 } else { board.options[cell] };
    }
    let removals = |chosen: u64, digits| {
        let rest = set_of(values_in(!chosen & 0x1ff).map(|index| cell_at(unit, index)));
        marks_in(board, rest & !cells, digits)
    };
    let is_useful = |chosen: u64, digits| chosen >> 9 == 1 && !removals(chosen, digits).is_empty();
    find_sets(&sets, size, &is_useful).map(|(chosen, digits)| removals(chosen, digits))
}

/// The best unique rectangle or loop.
pub(super) fn unique_loop(board: &Board, _: Focus) -> Option<Step> {
    let mut search =
        LoopSearch { board, pair: 0, path: Vec::new(), open: 0, units: [0; 2], best: None };
    let (holders, mut untried) = (holders_of(board), !0);
    for cell in cells_in(cells_where(board, has_two)) {
        search.pair = board.options[cell];
        let both =
            holders[search.pair.trailing_zeros() as usize] & holders[search.pair.ilog2() as usize];
        search.open = with_partners(both & untried, cell);
        if search.open != 0 {
            search.extend(cell, None, 0, 0);
        }
        untried ^= 1 << cell;
    }
    search.best.map(|(_, step)| step)
}

/// A loop has two cells in each of its units. So this drops each of `cells` that is alone in a unit, until none is. It returns none at
/// all once `start` is dropped.
fn with_partners(mut cells: u128, start: usize) -> u128 {
    let has_partners = |cell: usize, cells: u128| {
        units_of(cell).iter().fold(true, |all, &unit| all & (cells & UNITS[unit] != 1 << cell))
    };
    while cells >> start & 1 == 1 && has_partners(start, cells) {
        let before = cells;
        cells_in(before).for_each(|cell| cells ^= u128::from(!has_partners(cell, cells)) << cell);
        if cells == before {
            return cells;
        }
    }
    0
}

struct LoopSearch<'a> {
    board: &'a Board,
    /// The two digits that all cells of the loop have.
    pair: u64,
    path: Vec<usize>,
    /// The cells that may still be added to the path.
    open: u128,
    /// The cells of the path take the two digits in turn. These are the units of those that take the one, and the other.
    /// The path is a deadly loop when the two sets are equal.
    units: [u32; 2],
    /// It is ranked by its score, and then by its type.
    best: Option<((u8, u8), Step)>,
}

impl LoopSearch<'_> {
    /// Adds `cell`, which was reached along a unit of the kind `entered`. With it, the path has `extras` in `extra_cells`.
    fn extend(&mut self, cell: usize, entered: Option<usize>, extras: u64, extra_cells: u128) {
        let (turn, next_turn) = (self.path.len() % 2, (self.path.len() + 1) % 2);
        self.path.push(cell);
        self.open ^= 1 << cell;
        self.units[turn] ^= set_of_units(cell);
        if self.units[0] == self.units[1] {
            self.try_loop(extras, extra_cells);
        }
        for (kind, unit) in units_of(cell).into_iter().enumerate() {
            if Some(kind) == entered || self.units[next_turn] >> unit & 1 == 1 {
                continue;
            }
            for next in cells_in(self.open & UNITS[unit]) {
                if self.units[next_turn] & set_of_units(next) != 0 {
                    continue;
                }
                let own = self.board.options[next] & !self.pair;
                let extra_cells = extra_cells | u128::from(own != 0) << next;
                if has_one(extras | own) || extra_cells.count_ones() <= 2 {
                    self.extend(next, Some(kind), extras | own, extra_cells);
                }
            }
        }
        self.units[turn] ^= set_of_units(cell);
        self.open ^= 1 << cell;
        self.path.pop();
    }

    fn try_loop(&mut self, extras: u64, cells: u128) {
        let (board, pair) = (self.board, self.pair);
        if has_one_cell(cells) {
            return self.offer(0, 1, marks_in(board, cells, pair));
        }
        if has_one(extras) {
            self.offer(0, 2, marks_in(board, common_peers(cells), extras));
        }
        if cells.count_ones() != 2 {
            return;
        }
        for size in (extras.count_ones() as usize..=LARGEST_SUBSET).filter(|_| !has_one(extras)) {
            for unit in common_units(cells) {
                let blanks = board.places_in(unit).iter().filter(|&&places| places != 0).count();
                let naked =
                    naked_subset(board, unit, cells, extras, size).filter(|_| 2 * size <= blanks);
                self.offer(size as u8 - 1, 3, naked.unwrap_or_default());
                let hidden = self.hidden_subset(unit, cells, size).filter(|_| 2 * size < blanks);
                self.offer(size as u8 - 2, 3, hidden.unwrap_or_default());
            }
        }
        for digit in values_in(pair) {
            if common_units(cells).any(|unit| board.places_in(unit)[digit].count_ones() == 2) {
                self.offer(0, 4, marks_in(board, cells, pair & !(1 << digit)));
            }
        }
    }

    /// At most one of the two `cells` holds a digit of the pair, so for those digits they count as one place of `unit`.
    fn hidden_subset(&self, unit: usize, cells: u128, size: usize) -> Option<Removals> {
        let board = self.board;
        let second = (0..9).rfind(|&index| cells >> cell_at(unit, index) & 1 == 1)?;
        let sets: [u64; 9] = std::array::from_fn(|digit| {
            let places = board.places_in(unit)[digit];
            if self.pair >> digit & 1 == 1 { places & !(1 << second) } else { places }
        });
        let removals = |digits: u64, places: u64| {
            let inside = set_of(values_in(places).map(|index| cell_at(unit, index)));
            marks_in(board, inside & !cells, !digits)
        };
        let own =
            marks_in(board, cells, !self.pair).iter().fold(0, |all, mark| all | 1 << mark.digit);
        let is_useful = |digits: u64, places| {
            digits & self.pair == self.pair
                && digits & own == 0
                && !removals(digits, places).is_empty()
        };
        find_sets(&sets, size, &is_useful).map(|(digits, places)| removals(digits, places))
    }

    /// `surcharge` is the tenths that a subset adds to the score.
    fn offer(&mut self, surcharge: u8, kind: u8, removals: Removals) {
        let (technique, tenths) = match self.path.len() {
            4 => ("unique-rectangle", 45),
            6 => ("unique-loop", 46),
            8 => ("unique-loop", 47),
            _ => ("unique-loop", 50),
        };
        let rank = (tenths + surcharge, kind);
        if !removals.is_empty() && self.best.as_ref().is_none_or(|(best, _)| rank < *best) {
            let step = step_of(self.board, set_of(self.path.iter().copied()), removals);
            self.best = Some((rank, step.scored(technique, tenths + surcharge)));
        }
    }
}

/// A larger subset in a loop's unit has a smaller one of the mirror kind beside it.
const LARGEST_SUBSET: usize = 4;

fn set_of_units(cell: usize) -> u32 {
    units_of(cell).into_iter().fold(0, |set, unit| set | 1 << unit)
}

fn has_one_cell(cells: u128) -> bool {
    cells.is_power_of_two()
}

/// A bivalue universal grave: without the extras, each blank would have two candidates, and each digit of a unit two places.
pub(super) fn grave(board: &Board, _: Focus) -> Option<Step> {
    let extras = extras_of_grave(board)?;
    let cells = set_of((0..CELLS).filter(|&cell| extras[cell] != 0));
    let digits = extras.iter().fold(0, |all, own| all | own);
    let found = |tenths: u8, removals: Removals| {
        let is_useful = !removals.is_empty();
        is_useful.then(|| step_of(board, cells, removals).scored("bug", tenths))
    };
    if has_one_cell(cells) {
        return found(56, marks_in(board, cells, !digits));
    }
    let one_digit =
        || found(57, marks_in(board, common_peers(cells), digits)).filter(|_| has_one(digits));
    // Two cells of a unit have one digit of the grave in common, which one of them holds. The other holds an extra.
    let shared_digit = || {
        common_units(cells).next().filter(|_| cells.count_ones() == 2)?;
        let shared = cells_in(cells).fold(!digits, |shared, cell| shared & board.options[cell]);
        let removals =
            cells_in(cells).flat_map(|cell| marks_in(board, 1 << cell, !shared & !extras[cell]));
        found(57, removals.collect()).filter(|_| has_one(shared))
    };
    let subset = || {
        (2..=6).filter(|_| !has_one(digits)).find_map(|size| {
            let removals =
                common_units(cells).find_map(|unit| naked_subset(board, unit, cells, digits, size));
            found(56 + size as u8, removals?)
        })
    };
    one_digit().or_else(shared_digit).or_else(subset)
}

/// For each cell, the candidates without which the board would be a grave. `None` if there are no such extras.
fn extras_of_grave(board: &Board) -> Option<[u64; CELLS]> {
    let (mut extras, mut rest) = ([0; CELLS], None);
    for constraint in CELLS..board.options.len() {
        if matches!(board.options[constraint].count_ones(), 0 | 2) {
            continue;
        }
        let mut crowded =
            board.members(constraint).filter(|mark| board.options[mark.cell].count_ones() > 2);
        if let (mark, None) = (crowded.next()?, crowded.next()) {
            extras[mark.cell] |= 1 << mark.digit;
            rest.get_or_insert_with(|| board.clone()).remove(mark);
        }
    }
    let rest = rest?;
    let is_pair = |(&left, &before): (&u64, &u64)| before == 0 || left.count_ones() == 2;
    rest.options.iter().zip(&board.options).all(is_pair).then_some(extras)
}
