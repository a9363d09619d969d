//! Aligned exclusion. Two or three cells cannot be filled in a way that leaves no candidate to a cell that sees them all.
//! That cell is an *excluder*. A candidate goes if each way that has it is excluded.

use super::cells::{PEERS, UNITS, cells_in, set_of, units_of};
use crate::grid::{CELLS, values_in};
use crate::human::board::Board;
use crate::human::cover::Mark;
use crate::human::step::Step;

/// The cells that have from 2 to `most` candidates.
fn cells_with(board: &Board, most: u32) -> u128 {
    set_of((0..CELLS).filter(|&cell| (2..=most).contains(&board.options[cell].count_ones())))
}

struct Excluders {
    cells: u128,
    /// For each set of digits, the excluders that have no other digit.
    within: [u128; 512],
}

impl Excluders {
    /// The cells with up to `most` candidates.
    fn of(board: &Board, most: u32) -> Self {
        let cells = cells_with(board, most);
        let mut holders = [0; 9];
        for cell in cells_in(cells) {
            values_in(board.options[cell]).for_each(|digit| holders[digit] |= 1_u128 << cell);
        }
        let mut within = [cells; 512];
        for digits in (0..511_usize).rev() {
            let lacking = digits.trailing_ones() as usize;
            within[digits] = within[digits | 1 << lacking] & !holders[lacking];
        }
        Self { cells, within }
    }

    /// The pairs of blanks that see two excluders or more, with those.
    fn pairs(&self, board: &Board) -> impl Iterator<Item = ([usize; 2], u128)> {
        let blanks = cells_with(board, 9);
        cells_in(blanks).flat_map(move |second| {
            let seen = self.cells & PEERS[second];
            cells_in(blanks & ((1 << second) - 1))
                .map(move |first| ([first, second], seen & PEERS[first]))
                .filter(|&(_, common)| has_two(common))
        })
    }

    /// `common` are the excluders that see all of `cells`. Only one whose digits are all among those of `cells` can exclude
    /// anything. What one alone excludes, a subset or a wing has found.
    #[inline]
    fn try_cells<const N: usize>(
        &self,
        board: &Board,
        cells: [usize; N],
        common: u128,
    ) -> Option<Step> {
        let digits = cells.iter().fold(0, |digits, &cell| digits | board.options[cell]);
        let of_use = common & self.within[digits as usize];
        has_two(of_use).then(|| exclude(board, cells, of_use))?
    }
}

fn has_two(cells: u128) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

pub(super) fn pair(board: &Board) -> Option<Step> {
    let excluders = Excluders::of(board, 2);
    excluders.pairs(board).find_map(|(cells, common)| excluders.try_cells(board, cells, common))
}

/// The third cell is an excluder of one of the first two.
pub(super) fn triplet(board: &Board) -> Option<Step> {
    let excluders = Excluders::of(board, 3);
    excluders.pairs(board).find_map(|([first, second], common)| {
        let thirds = excluders.cells & (PEERS[first] | PEERS[second]) & !set_of([first, second]);
        let steps = cells_in(thirds).filter_map(|third| {
            let step = excluders.try_cells(board, [first, second, third], common & PEERS[third])?;
            // The peers of the first cell come first, by box, row and column.
            let mut units = [first, second].into_iter().flat_map(units_of);
            Some((units.position(|unit| UNITS[unit] >> third & 1 == 1), step))
        });
        steps.min_by_key(|&(unit, _)| unit).map(|(_, step)| step)
    })
}

fn exclude<const N: usize>(board: &Board, cells: [usize; N], excluders: u128) -> Option<Step> {
    let mut possible = [0; N];
    fill(board, cells, excluders, [0; N], 0, &mut possible);
    let excluded = |(cell, possible): (usize, u64)| {
        values_in(board.options[cell] & !possible).map(move |digit| Mark { cell, digit })
    };
    let mut removals = cells.into_iter().zip(possible).flat_map(excluded).peekable();
    removals.peek()?;
    let pattern = cells.into_iter().chain(cells_in(excluders)).flat_map(|cell| board.members(cell));
    Some(board.removing(board.citing(pattern, &[]), removals))
}

/// Completes `way`, whose first `filled` cells have their digits, and adds each result that is not excluded to `possible`.
fn fill<const N: usize>(
    board: &Board,
    cells: [usize; N],
    excluders: u128,
    mut way: [u64; N],
    filled: usize,
    possible: &mut [u64; N],
) {
    let sees = |&index: &usize| PEERS[cells[filled]] >> cells[index] & 1 == 1;
    let mut digits = (0..filled)
        .filter(sees)
        .fold(board.options[cells[filled]], |left, index| left & !way[index]);
    if filled + 1 < N {
        for digit in values_in(digits) {
            way[filled] = 1 << digit;
            fill(board, cells, excluders, way, filled + 1, possible);
        }
        return;
    }
    let used = way.iter().fold(0, |all, digit| all | digit);
    for excluder in cells_in(excluders) {
        match board.options[excluder] & !used {
            0 => return,
            left if left.is_power_of_two() => digits &= !left,
            _ => {}
        }
    }
    if digits != 0 {
        way[filled] = digits;
        possible.iter_mut().zip(way).for_each(|(possible, digits)| *possible |= digits);
    }
}
