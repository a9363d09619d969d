//! What is known about the crossings, and the propagation of sums.
//!
//! Lines and hooks count from 0 here, so hook h holds the number h + 1.

use super::MAX_SIZE;
use crate::grid::values_in;

/// A set of lines, of hooks or of counts.
pub(super) type Set = u32;

pub(super) fn each(set: Set) -> impl Iterator<Item = usize> {
    values_in(set.into())
}

fn below(end: usize) -> Set {
    ((1u64 << end) - 1) as Set
}

/// The rows or the columns.
#[derive(Clone)]
pub(super) struct Side {
    /// For each line, the larger hooks at which it is filled.
    pub filled: [Set; MAX_SIZE],
    /// For each line, the larger hooks at which that is undecided.
    pub open: [Set; MAX_SIZE],
    /// For each hook, the smaller lines at which it is undecided.
    pub open_lines: [Set; MAX_SIZE],
    /// For each hook, how many smaller lines are filled at it so far.
    pub fills: [u8; MAX_SIZE],
    /// For each hook, what that number can be in the end.
    pub counts: [Set; MAX_SIZE],
    /// For each line, what its open crossings must add up to if its own hook's count is 0. Each one
    /// more in that count takes a digit off this line, and so adds to this.
    pub lacking: [i16; MAX_SIZE],
    /// The lines that have their sum. With a free nesting, they get them one by one.
    pub has_sum: Set,
    stale_lines: Set,
}

#[derive(Clone)]
pub(super) struct Board {
    pub size: usize,
    pub sides: [Side; 2],
    stale_hooks: Set,
}

impl Board {
    pub fn new(size: usize) -> Self {
        let side = Side {
            filled: [0; MAX_SIZE],
            open: std::array::from_fn(|line| below(size) & !below(line + 1)),
            open_lines: std::array::from_fn(below),
            fills: [0; MAX_SIZE],
            counts: std::array::from_fn(|hook| below(hook + 1)),
            lacking: std::array::from_fn(|line| -(line as i16 + 1).pow(2)),
            has_sum: 0,
            stale_lines: 0,
        };
        Self { size, sides: [side.clone(), side], stale_hooks: below(size) }
    }

    /// `sum` is at most the square of the size.
    pub fn give_sum(&mut self, side: usize, line: usize, sum: u64) {
        let side = &mut self.sides[side];
        side.lacking[line] += sum as i16;
        side.has_sum |= 1 << line;
        side.stale_lines |= 1 << line;
    }

    /// Decides an open crossing.
    pub fn decide(&mut self, side: usize, line: usize, hook: usize, is_filled: bool) {
        let side = &mut self.sides[side];
        side.open[line] ^= 1 << hook;
        side.open_lines[hook] ^= 1 << line;
        if is_filled {
            side.filled[line] |= 1 << hook;
            side.fills[hook] += 1;
            side.lacking[line] -= hook as i16 + 1;
        }
        side.stale_lines |= 1 << line;
        self.stale_hooks |= 1 << hook;
    }

    /// Draws every conclusion that one line or one hook allows. `None` is a contradiction.
    pub fn propagate(&mut self) -> Option<()> {
        loop {
            while let Some(hook) = self.stale_hooks.checked_ilog2() {
                self.revise_hook(hook as usize)?;
                self.stale_hooks &= !(1 << hook);
            }
            let stale = self.sides.each_ref().map(|side| side.stale_lines & side.has_sum);
            let Some(line) = (stale[0] | stale[1]).checked_ilog2() else { return Some(()) };
            let side = usize::from(stale[0] >> line == 0);
            self.revise_line(side, line as usize)?;
            self.sides[side].stale_lines &= !(1 << line);
        }
    }

    /// The two arms hold all digits of a hook, or all but the one in its corner.
    fn revise_hook(&mut self, hook: usize) -> Option<()> {
        let reach = |side: &Side| {
            let least = usize::from(side.fills[hook]);
            (least, least + side.open_lines[hook].count_ones() as usize)
        };
        let possible = self
            .sides
            .each_ref()
            .map(|side| side.counts[hook] & !below(reach(side).0) & below(reach(side).1 + 1));
        for side in 0..2 {
            let rest = possible[1 - side].reverse_bits() >> (MAX_SIZE - 1 - hook);
            let (counts, own) = (possible[side] & (rest | rest << 1), &mut self.sides[side]);
            if counts == 0 {
                return None;
            }
            own.stale_lines |= Set::from(counts != own.counts[hook]) << hook;
            own.counts[hook] = counts;
            let (least, most) = reach(own);
            if counts == 1 << least || counts == 1 << most {
                each(own.open_lines[hook])
                    .for_each(|line| self.decide(side, line, hook, counts == 1 << most));
            }
        }
        Some(())
    }

    /// Keeps the counts and the crossings that are part of some way to make the line's sum.
    fn revise_line(&mut self, side: usize, line: usize) -> Option<()> {
        let own = &mut self.sides[side];
        let (open, mut before, mut made) = (own.open[line], [Sums::NONE; MAX_SIZE], Sums::ZERO);
        for hook in each(open) {
            before[hook] = made;
            made = made.or(made.plus(hook + 1));
        }
        let (mut wanted, mut counts) = (Sums::NONE, 0);
        for count in each(own.counts[line]) {
            if let Some(sum) = own.open_sum(line, count).filter(|&sum| made.has(sum)) {
                wanted.0[sum / 64] |= 1 << (sum % 64);
                counts |= 1 << count;
            }
        }
        if counts == 0 {
            return None;
        }
        self.stale_hooks |= Set::from(counts != own.counts[line]) << line;
        own.counts[line] = counts;
        for hook in (line..self.size).rev().filter(|hook| open >> hook & 1 == 1) {
            let if_filled = wanted.minus(hook + 1);
            let may_be_filled = before[hook].meets(if_filled);
            if may_be_filled != before[hook].meets(wanted) {
                self.decide(side, line, hook, may_be_filled);
            }
            wanted = wanted.or(if_filled);
        }
        Some(())
    }

    /// The number in a cell of a board without open crossings, or 0.
    pub fn value(&self, row: usize, column: usize) -> u8 {
        let ([rows, columns], hook) = (&self.sides, row.max(column));
        let is_filled = match row.cmp(&column) {
            std::cmp::Ordering::Less => rows.filled[row] >> column & 1 == 1,
            std::cmp::Ordering::Equal => {
                usize::from(rows.fills[hook] + columns.fills[hook]) == hook
            }
            std::cmp::Ordering::Greater => columns.filled[column] >> row & 1 == 1,
        };
        u8::from(is_filled) * (hook as u8 + 1)
    }
}

impl Side {
    /// What the open crossings of `line` add up to if its own hook has this `count`.
    pub fn open_sum(&self, line: usize, count: usize) -> Option<usize> {
        (count * (line + 1)).checked_add_signed(self.lacking[line].into())
    }
}

/// A set of sums. The crossings of a line make at most 2 + 3 + ... + 32.
#[derive(Clone, Copy)]
struct Sums([u64; 9]);

impl Sums {
    const NONE: Self = Self([0; 9]);
    const ZERO: Self = Self([1, 0, 0, 0, 0, 0, 0, 0, 0]);

    fn has(&self, sum: usize) -> bool {
        self.0.get(sum / 64).is_some_and(|word| word >> (sum % 64) & 1 == 1)
    }

    fn meets(&self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |both, (own, other)| both | (own & other)) != 0
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }

    fn plus(self, number: usize) -> Self {
        Self(std::array::from_fn(|i| {
            self.0[i] << number | if i > 0 { self.0[i - 1] >> (64 - number) } else { 0 }
        }))
    }

    fn minus(self, number: usize) -> Self {
        Self(std::array::from_fn(|i| {
            self.0[i] >> number | self.0.get(i + 1).map_or(0, |next| next << (64 - number))
        }))
    }
}
