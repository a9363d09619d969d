//! The techniques that are fixed patterns: singles, locked candidates, subsets, fish and wings.
//!
//! Each gives its first use on a board, without its name. It may pass over a pattern that an easier
//! technique finds too.

use super::board::{Board, has_one};
use super::cover::Mark;
use super::focus::Focus;
use super::step::Step;
use crate::grid::values_in;

/// It may pass over what lies outside the focus.
pub(super) type Finder = fn(&Board, Focus) -> Option<Step>;

/// The most sets that [`find_locked_set`] takes.
const LARGEST_SIZE: usize = 64;

impl Board {
    /// A step that cites the marks of `pattern`, which lie in `units`.
    pub(super) fn citing(&self, pattern: impl Iterator<Item = Mark>, units: &[usize]) -> Step {
        let mut step = Step::default();
        let mut digits = 0;
        for mark in pattern {
            let pos = self.cover.shape.pos(mark.cell);
            if !step.cells.contains(&pos) {
                step.cells.push(pos);
            }
            digits |= 1 << mark.digit;
        }
        step.values = values_in(digits).map(|digit| digit as u8 + 1).collect();
        step.units = units.iter().map(|&unit| self.cover.unit(unit)).collect();
        step
    }

    /// `step` with those marks as its eliminations.
    pub(super) fn removing(&self, step: Step, marks: impl Iterator<Item = Mark>) -> Step {
        let mut remove: Vec<_> = marks.map(|mark| self.cover.candidate(mark)).collect();
        remove.sort_unstable();
        remove.dedup();
        Step { remove, ..step }
    }

    /// The open marks of `digits` at `places` of `unit`.
    pub(super) fn marks_at(
        &self,
        unit: usize,
        places: u64,
        digits: u64,
    ) -> impl Iterator<Item = Mark> {
        values_in(places & self.cover.shape.all_values()).flat_map(move |index| {
            let cell = self.cover.cells_of(unit)[index];
            values_in(self.options[cell] & digits).map(move |digit| Mark { cell, digit })
        })
    }

    pub(super) fn single(&self, constraint: usize, units: &[usize]) -> Step {
        let place = self.members(constraint).next().map(|mark| self.cover.candidate(mark));
        Step { place, ..self.citing(self.members(constraint), units) }
    }

    /// The units of `focus`, in the order in which they are tried.
    pub(super) fn units_in(&self, focus: Focus) -> impl Iterator<Item = usize> {
        self.cover.unit_order.iter().copied().filter(move |&unit| focus.has_unit(unit))
    }

    /// The digits of `focus`.
    pub(super) fn digits_in(&self, focus: Focus) -> impl Iterator<Item = usize> + use<> {
        values_in(focus.digits & self.cover.shape.all_values())
    }
}

pub(super) fn hidden_single<const IN_BOX: bool>(board: &Board, focus: Focus) -> Option<Step> {
    board.units_in(focus).filter(|&unit| board.cover.is_box(unit) == IN_BOX).find_map(|unit| {
        let digit = board.places_in(unit).iter().position(|&places| has_one(places))?;
        Some(board.single(board.cover.constraint(unit, digit), &[unit]))
    })
}

pub(super) fn naked_single(board: &Board, _: Focus) -> Option<Step> {
    let cell = board.options[..board.cover.cells].iter().position(|&digits| has_one(digits))?;
    Some(board.single(cell, &[]))
}

/// A digit that a unit can only hold where it crosses another leaves the rest of that one.
pub(super) fn locked_candidates<const IN_BOX: bool>(board: &Board, focus: Focus) -> Option<Step> {
    for crossing in &board.cover.crossings {
        let unit = crossing.unit;
        if focus.has_unit(unit) && board.cover.is_box(unit) == IN_BOX {
            let is_locked = |(&own, &other): (&u64, &u64)| {
                (own != 0)
                    & (own & !crossing.own_places == 0)
                    & (other & !crossing.other_places != 0)
            };
            let mut places = board.places_in(unit).iter().zip(board.places_in(crossing.other));
            if let Some(digit) = places.position(is_locked) {
                let mut step = board.citing(board.marks_at(unit, !0, 1 << digit), &[unit]);
                step.cover = vec![board.cover.unit(crossing.other)];
                let rest = board.marks_at(crossing.other, !crossing.other_places, 1 << digit);
                return Some(board.removing(step, rest));
            }
        }
    }
    None
}

/// Finds `count` of `sets` whose union has `count` members, and shares one with another set. It
/// returns their indices and the union. Subsets and fish are both this.
///
/// The other sets then form a pattern of the mirror kind, with the same eliminations. So there is no
/// search unless `fewest` sets are open.
#[inline(always)]
fn find_locked_set(
    sets: impl Iterator<Item = u64> + Clone,
    count: usize,
    fewest: usize,
) -> Option<(u64, u64)> {
    if sets.clone().filter(|&set| set != 0).count() < fewest {
        return None;
    }
    let (mut all, mut length) = ([0; LARGEST_SIZE], 0);
    for set in sets {
        all[length] = set;
        length += 1;
    }
    let sets = &all[..length];
    find_sets(sets, count, &|chosen, union| {
        sets.iter().enumerate().any(|(index, set)| chosen >> index & 1 == 0 && set & union != 0)
    })
}

/// Finds `count` of `sets` whose union has `count` members, and returns their indices and the union, if `is_useful` accepts
/// those two. Of several, it finds the one whose indices make the least number.
#[inline(always)]
pub(super) fn find_sets(
    sets: &[u64],
    count: usize,
    is_useful: &impl Fn(u64, u64) -> bool,
) -> Option<(u64, u64)> {
    let is_small = |set: u64| set != 0 && has_at_most(set, count);
    let small = sets
        .iter()
        .enumerate()
        .fold(0, |small, (index, &set)| small | u64::from(is_small(set)) << index);
    grow(sets, count, small, (0, 0), count, is_useful)
}

/// Adds `missing` more of the sets in `untried` to those `chosen`.
fn grow(
    sets: &[u64],
    count: usize,
    untried: u64,
    (chosen, union): (u64, u64),
    missing: usize,
    is_useful: &impl Fn(u64, u64) -> bool,
) -> Option<(u64, u64)> {
    if missing == 0 {
        return (!has_at_most(union, count - 1) && is_useful(chosen, union))
            .then_some((chosen, union));
    }
    for index in values_in(untried).skip(missing - 1) {
        let (grown, lower) =
            ((chosen | 1 << index, union | sets[index]), untried & ((1 << index) - 1));
        if has_at_most(grown.1, count)
            && let Some(found) = grow(sets, count, lower, grown, missing - 1, is_useful)
        {
            return Some(found);
        }
    }
    None
}

/// For a small `count` this is quicker than a bit count, which not every CPU has.
#[inline(always)]
pub(super) fn has_at_most(set: u64, count: usize) -> bool {
    (0..count).fold(set, |rest, _| rest & rest.wrapping_sub(1)) == 0
}

/// N cells of a unit with only N digits take those from its other cells.
pub(super) fn naked_subset<const N: usize>(board: &Board, focus: Focus) -> Option<Step> {
    board.units_in(focus).find_map(|unit| {
        let sets = board.cover.cells_of(unit).iter().map(|&cell| board.options[cell]);
        let (places, digits) = find_locked_set(sets, N, 2 * N)?;
        let step = board.citing(board.marks_at(unit, places, digits), &[unit]);
        Some(board.removing(step, board.marks_at(unit, !places, digits)))
    })
}

/// N digits with only N cells in a unit drive the other digits from those.
pub(super) fn hidden_subset<const N: usize>(board: &Board, focus: Focus) -> Option<Step> {
    board.units_in(focus).find_map(|unit| {
        let (digits, places) =
            find_locked_set(board.places_in(unit).iter().copied(), N, 2 * N + 1)?;
        let step = board.citing(board.marks_at(unit, places, digits), &[unit]);
        Some(board.removing(step, board.marks_at(unit, places, !digits)))
    })
}

/// N columns that can only hold a digit in N rows take it from the rest of those; and the transpose.
pub(super) fn fish<const N: usize>(board: &Board, focus: Focus) -> Option<Step> {
    let size = board.cover.size;
    [(size, 0), (0, size)].into_iter().find_map(|(first_base, first_cover)| {
        let of_digit = |digit: usize| {
            let sets = (first_base..first_base + size).map(|line| board.places_in(line)[digit]);
            find_locked_set(sets, N, 2 * N).map(|(bases, covers)| (bases, digit, covers))
        };
        let (bases, digit, covers) = board.digits_in(focus).filter_map(of_digit).min()?;
        let base_lines: Vec<usize> = values_in(bases).map(|line| first_base + line).collect();
        let cover_lines = || values_in(covers).map(|line| first_cover + line);
        let pattern = base_lines.iter().flat_map(|&line| board.marks_at(line, !0, 1 << digit));
        let mut step = board.citing(pattern, &base_lines);
        step.cover = cover_lines().map(|line| board.cover.unit(line)).collect();
        let rest = cover_lines().flat_map(|line| board.marks_at(line, !bases, 1 << digit));
        Some(board.removing(step, rest))
    })
}

/// A pivot with N candidates sees two pincers, xz and yz, and has x and y itself. One of the three
/// holds z, so z leaves the cells that see all that could.
pub(super) fn wing<const N: usize>(board: &Board, focus: Focus) -> Option<Step> {
    let (cover, digits) = (&*board.cover, &board.options);
    let cells_with = |count: usize| {
        let has_count = move |set: u64| has_at_most(set, count) & !has_at_most(set, count - 1);
        (0..cover.cells).filter(move |&cell| has_count(digits[cell]))
    };
    let (pairs, mut pincers): (Vec<usize>, _) = (cells_with(2).collect(), Vec::new());
    let is_near = |&cell: &usize| cover.homes[cell].iter().any(|home| focus.has_unit(home.unit));
    for pivot in cells_with(N).filter(is_near) {
        let fits = |&&cell: &&usize| {
            let shared = digits[cell] & digits[pivot];
            (if N == 2 { has_one(shared) } else { shared == digits[cell] })
                && cover.sees(pivot, cell)
        };
        pincers.clear();
        pincers.extend(pairs.iter().filter(fits));
        for (index, &second) in pincers.iter().enumerate() {
            for &first in &pincers[..index] {
                let step = wing_at(board, [pivot, first, second]);
                if step.is_some() {
                    return step;
                }
            }
        }
    }
    None
}

fn wing_at(board: &Board, cells: [usize; 3]) -> Option<Step> {
    let [of_pivot, of_first, of_second] = cells.map(|cell| board.options[cell]);
    let z = of_first & of_second;
    if !has_one(z) || of_pivot & !z != of_first ^ of_second {
        return None;
    }
    let holders = if of_pivot & z == 0 { &cells[1..] } else { &cells[..] };
    let sees_all = |mark: &Mark| holders.iter().all(|&cell| board.cover.sees(cell, mark.cell));
    let homes = board.cover.homes[cells[1]].iter();
    let beside = board
        .cover
        .shape
        .loose_peers(cells[1])
        .map(|cell| Mark { cell, digit: z.trailing_zeros() as usize });
    let seen = homes
        .flat_map(|home| board.marks_at(home.unit, !0, z))
        .chain(beside.filter(|&mark| board.has(mark)));
    let mut gone = seen.filter(sees_all).peekable();
    gone.peek()?;
    let step = board.citing(cells.into_iter().flat_map(|cell| board.members(cell)), &[]);
    Some(board.removing(step, gone))
}
