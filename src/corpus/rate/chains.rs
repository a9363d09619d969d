//! The techniques that assume a candidate, and rule it out if that leads to a contradiction. Each
//! reports the shortest contradictions that there are.

use super::Deduction;
use super::marks::{Candidates, Marks, PEERS, UNITS, each, each_candidate, is_single};
use crate::grid::units_of;

const NONE: Candidates = [0; 9];

fn add(set: &mut Candidates, more: &Candidates) {
    set.iter_mut().zip(more).for_each(|(cells, more)| *cells |= more);
}

fn only((cell, digit): (usize, usize)) -> Candidates {
    let mut set = NONE;
    set[digit] = 1 << cell;
    set
}

fn refutation((cell, digit): (usize, usize), length: usize) -> Deduction {
    Deduction {
        cells: 1 << cell,
        digits: 1 << digit,
        unit: None,
        length,
        removed: only((cell, digit)),
    }
}

/// The candidates that are false if this one is true: its weak links.
fn rivals(marks: &Marks, (cell, digit): (usize, usize), is_one_digit: bool) -> Candidates {
    let mut set = if is_one_digit { NONE } else { marks.among(1 << cell, !0) };
    set[digit] = marks.open[digit] & PEERS[cell];
    set
}

/// The candidates that are true if this one is false: its strong links.
fn partners(marks: &Marks, (cell, digit): (usize, usize), is_one_digit: bool) -> Candidates {
    let others = marks.digits(cell) & !(1 << digit);
    let mut set =
        if is_one_digit || others.count_ones() > 1 { NONE } else { marks.among(1 << cell, others) };
    for unit in units_of(cell) {
        let others = marks.open[digit] & UNITS[unit] & !(1 << cell);
        set[digit] |= if is_single(others) { others } else { 0 };
    }
    set
}

/// Alternating inference chains: a candidate is false if a walk from it, by a weak link and a strong
/// one in turn, makes one of its own rivals true. All walks advance together, a strong link a time.
pub(super) fn chains<const ONE_DIGIT: bool>(marks: &Marks, found: &mut Vec<Deduction>) {
    let open: Vec<(usize, usize)> = each_candidate(marks.open).collect();
    let mut numbers = [[0; 9]; 81];
    open.iter().zip(0u16..).for_each(|(&(cell, digit), number)| numbers[cell][digit] = number);
    let gather = |table: &[Candidates], set: Candidates| {
        let mut union = NONE;
        for (digit, cells) in set.into_iter().enumerate() {
            each(cells).for_each(|cell| add(&mut union, &table[usize::from(numbers[cell][digit])]));
        }
        union
    };
    let weak: Vec<Candidates> = open.iter().map(|&it| rivals(marks, it, ONE_DIGIT)).collect();
    let strong: Vec<Candidates> = open.iter().map(|&it| partners(marks, it, ONE_DIGIT)).collect();
    let implied: Vec<Candidates> = weak.iter().map(|&rivals| gather(&strong, rivals)).collect();

    // For each start, the candidates that it makes true, and the newest of those.
    let mut walks: Vec<_> = open
        .iter()
        .zip(&weak)
        .map(|(&start, rivals)| (start, rivals, only(start), only(start)))
        .collect();
    for length in 1.. {
        walks.retain_mut(|(start, rivals, reached, newest)| {
            let next = gather(&implied, *newest);
            *newest = std::array::from_fn(|digit| next[digit] & !reached[digit]);
            add(reached, newest);
            if newest.iter().zip(*rivals).any(|(cells, rivals)| cells & rivals != 0) {
                found.push(refutation(*start, length));
            }
            *newest != NONE
        });
        if walks.is_empty() || !found.is_empty() {
            return;
        }
    }
}

/// A candidate is false if placing it, and then singles in rounds, ends in a contradiction.
pub(super) fn forcing_chains(marks: &Marks, found: &mut Vec<Deduction>) {
    let mut trials: Vec<_> =
        each_candidate(marks.open).map(|start| (start, marks.clone(), only(start))).collect();
    for length in 1.. {
        trials.retain_mut(|(start, marks, singles)| {
            let Some(next) = place_all(marks, *singles).and_then(|()| all_singles(marks)) else {
                found.push(refutation(*start, length));
                return false;
            };
            *singles = next;
            next != NONE
        });
        if trials.is_empty() || !found.is_empty() {
            return;
        }
    }
}

/// `None` if two of them clash.
fn place_all(marks: &mut Marks, singles: Candidates) -> Option<()> {
    each_candidate(singles).try_for_each(|(cell, digit)| {
        (marks.open[digit] >> cell & 1 == 1).then(|| marks.place(cell, digit))
    })
}

/// `None` if a cell has no digit, or a unit no place for one.
fn all_singles(marks: &Marks) -> Option<Candidates> {
    let [one, two, ..] = marks.by_count();
    let mut singles = marks.among(one & !two, !0);
    for (singles, (open, placed)) in singles.iter_mut().zip(marks.open.iter().zip(&marks.placed)) {
        for places in UNITS.iter().filter(|&unit| placed & unit == 0).map(|unit| open & unit) {
            match places {
                0 => return None,
                _ if is_single(places) => *singles |= places,
                _ => {}
            }
        }
    }
    (one == marks.blanks()).then_some(singles)
}
