//! Aligned exclusion. Two or three cells cannot be filled in a way that leaves no candidate to a cell that sees them all.
//! That cell is an *excluder*. A candidate goes if each way that has it is excluded.

use super::cells::{PEERS, UNITS, cells_in, cells_where, holders_of, set_of, units_of};
use crate::grid::values_in;
use crate::human::board::Board;
use crate::human::cover::Mark;
use crate::human::focus::Focus;
use crate::human::patterns::has_at_most;
use crate::human::step::Step;

/// The search for N cells. Its excluders are the blanks with up to N candidates.
struct Search<'a, const N: usize> {
    board: &'a Board,
    excluders: u128,
    /// A new finding has one of these among its cells or its excluders.
    changed: u128,
    /// For each set of the five lowest digits, and of the other four, the cells that have none of the rest of those.
    within_low: [u128; 32],
    within_high: [u128; 16],
}

impl<'a, const N: usize> Search<'a, N> {
    fn new(board: &'a Board, focus: Focus) -> Self {
        let excluders = cells_where(board, |digits| (digits != 0) & has_at_most(digits, N));
        let holders = holders_of(board);
        let (within_low, within_high) = (within(&holders[..5]), within(&holders[5..]));
        Self { board, excluders, changed: focus.cells, within_low, within_high }
    }

    /// The pairs of blanks that see two excluders or more, with those.
    fn pairs(&self) -> impl Iterator<Item = ([usize; 2], u128)> {
        let blanks = cells_where(self.board, |digits| digits != 0);
        let near_change = cells_in(self.changed & self.excluders)
            .fold(self.changed, |near, cell| near | PEERS[cell]);
        cells_in(blanks).flat_map(move |second| {
            let seen = self.excluders & PEERS[second];
            let (_, by_two) = cells_in(seen)
                .fold((0, 0), |(once, twice), it| (once | PEERS[it], twice | once & PEERS[it]));
            let of_use = if near_change >> second & 1 == 1 { blanks } else { blanks & near_change };
            cells_in(of_use & by_two & ((1 << second) - 1))
                .map(move |first| ([first, second], seen & PEERS[first]))
        })
    }

    /// `common` are the excluders that see all of `cells`. Only one whose digits are all among those of `cells` can exclude
    /// anything. What one alone excludes, a subset or a wing has found.
    #[inline]
    fn try_cells(&self, cells: [usize; N], common: u128) -> Option<Step> {
        let digits =
            cells.iter().fold(0, |digits, &cell| digits | self.board.options[cell]) as usize;
        let of_use = common & self.within_low[digits % 32] & self.within_high[digits / 32 % 16];
        let is_new = (of_use | set_of(cells)) & self.changed != 0;
        (is_new & has_several(of_use)).then(|| exclude(self.board, cells, of_use))?
    }
}

/// For each subset of the digits with these `holders`, the cells that have no other of those digits.
fn within<const SUBSETS: usize>(holders: &[u128]) -> [u128; SUBSETS] {
    let mut within = [!0; SUBSETS];
    for digits in (0..SUBSETS - 1).rev() {
        let lacking = digits.trailing_ones() as usize;
        within[digits] = within[digits | 1 << lacking] & !holders[lacking];
    }
    within
}

fn has_several(cells: u128) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

pub(super) fn pair(board: &Board, focus: Focus) -> Option<Step> {
    let search = Search::<2>::new(board, focus);
    search.pairs().find_map(|(cells, common)| search.try_cells(cells, common))
}

/// The third cell is an excluder of one of the first two.
pub(super) fn triplet(board: &Board, focus: Focus) -> Option<Step> {
    let search = Search::<3>::new(board, focus);
    search.pairs().find_map(|([first, second], common)| {
        let pair = set_of([first, second]);
        let mut thirds = search.excluders & (PEERS[first] | PEERS[second]) & !pair;
        if (pair | common) & search.changed == 0 {
            thirds &= search.changed;
        }
        let steps = cells_in(thirds).filter_map(|third| {
            let step = search.try_cells([first, second, third], common & PEERS[third])?;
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
