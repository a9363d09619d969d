//! The pencilmarks of a classic grid, in the compact form that a search for chains copies and changes.
//!
//! A candidate is the number `cell * 9 + digit`. Constraints are numbered as in [`Cover`](crate::human::cover::Cover).

use crate::grid::{ALL_DIGITS, CELLS, values_in};
use crate::human::board::Board;
use crate::human::cover::Mark;

pub(super) const CANDIDATES: usize = CELLS * 9;
pub(super) const FACTS: usize = CANDIDATES * 2;
pub(super) const CONSTRAINTS: usize = CELLS * 4;

/// The numbers of the first unit of each kind.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 9;
pub(super) const BOXES: usize = 18;

/// The constraint that `unit` hold `digit`.
pub(super) const fn constraint(unit: usize, digit: usize) -> usize {
    CELLS + unit * 9 + digit
}

/// A candidate's place in one of its constraints.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub constraint: u16,
    pub bit: u16,
    /// The other places of the constraint, without those that an earlier home has too.
    pub new_rivals: u16,
}

/// For each candidate: its cell, box, row and column. Links are followed in this order.
pub(super) static HOMES: [[Home; 4]; CANDIDATES] = homes();

const fn homes() -> [[Home; 4]; CANDIDATES] {
    const fn home(constraint: usize, index: usize) -> Home {
        Home { constraint: constraint as u16, bit: 1 << index, new_rivals: ALL_DIGITS ^ 1 << index }
    }
    const fn in_line(constraint: usize, index: usize) -> Home {
        Home { new_rivals: ALL_DIGITS ^ 0b111 << (index / 3 * 3), ..home(constraint, index) }
    }
    let mut homes = [[home(0, 0); 4]; CANDIDATES];
    let mut candidate = 0;
    while candidate < CANDIDATES {
        let (cell, digit) = (candidate / 9, candidate % 9);
        let (row, column) = (cell / 9, cell % 9);
        homes[candidate] = [
            home(cell, digit),
            home(constraint(BOXES + row / 3 * 3 + column / 3, digit), row % 3 * 3 + column % 3),
            in_line(constraint(ROWS + row, digit), column),
            in_line(constraint(COLUMNS + column, digit), row),
        ];
        candidate += 1;
    }
    homes
}

/// For each constraint, its nine candidates.
static MEMBERS: [[u16; 9]; CONSTRAINTS] = {
    let (homes, mut members) = (homes(), [[0; 9]; CONSTRAINTS]);
    let mut index = 0;
    while index < CANDIDATES * 4 {
        let home = homes[index / 4][index % 4];
        members[home.constraint as usize][home.bit.trailing_zeros() as usize] = (index / 4) as u16;
        index += 1;
    }
    members
};

/// The candidates of `constraint` that `bits` selects.
#[inline]
pub(super) fn members(constraint: usize, bits: u16) -> impl Iterator<Item = usize> {
    values_in(bits.into()).map(move |index| MEMBERS[constraint][index].into())
}

#[inline]
pub(super) fn member(constraint: u16, index: u32) -> u16 {
    MEMBERS[usize::from(constraint)][index as usize]
}

/// The index of the first of the [`HOMES`] of `candidate` that has `rival` too.
#[inline]
pub(super) fn shared_home(candidate: usize, rival: usize) -> usize {
    let is_shared =
        |index: usize| HOMES[candidate][index].constraint == HOMES[rival][index].constraint;
    let shared = (0..4).fold(0_u32, |shared, index| shared | u32::from(is_shared(index)) << index);
    shared.trailing_zeros() as usize
}

pub(super) fn mark_of(candidate: usize) -> Mark {
    Mark { cell: candidate / 9, digit: candidate % 9 }
}

/// For each constraint, a bit for each candidate that can still meet it.
#[derive(Clone)]
pub(super) struct Marks(pub [u16; CONSTRAINTS]);

impl Marks {
    pub fn of(board: &Board) -> Self {
        Self(std::array::from_fn(|constraint| board.options[constraint] as u16))
    }

    #[inline]
    pub fn members(&self, constraint: usize) -> impl Iterator<Item = usize> + use<> {
        members(constraint, self.0[constraint])
    }

    /// Gives `take` each candidate in order. Taking several cells as one word makes for fewer and longer loops.
    #[inline]
    pub fn for_each_candidate(&self, mut take: impl FnMut(usize)) {
        const CELLS_PER_WORD: usize = 7;

        for (word, cells) in self.0[..CELLS].chunks(CELLS_PER_WORD).enumerate() {
            let bits = cells.iter().rfold(0, |bits, &digits| bits << 9 | u64::from(digits));
            values_in(bits).for_each(|bit| take(word * CELLS_PER_WORD * 9 + bit));
        }
    }

    pub fn count(&self, constraint: usize) -> u32 {
        self.0[constraint].count_ones()
    }

    /// The other candidates of the constraint of `home`.
    #[inline]
    pub fn rivals(&self, home: Home) -> u16 {
        self.0[usize::from(home.constraint)] & !home.bit
    }

    #[inline]
    pub fn remove(&mut self, candidate: usize) {
        for home in HOMES[candidate] {
            self.0[usize::from(home.constraint)] &= !home.bit;
        }
    }

    /// The candidates of `constraint` that `earlier` has, and these marks lack.
    pub fn lost_since(&self, earlier: &Self, constraint: usize) -> u16 {
        earlier.0[constraint] & !self.0[constraint]
    }
}

/// The statement that a candidate is true, or that it is false.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Fact(u16);

impl Fact {
    #[inline]
    pub fn new(candidate: usize, holds: bool) -> Self {
        Self(candidate as u16 * 2 + u16::from(holds))
    }

    #[inline]
    pub fn candidate(self) -> usize {
        usize::from(self.0 / 2)
    }

    #[inline]
    pub fn holds(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// A number below [`FACTS`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A set of numbers up to [`FACTS`].
#[derive(Clone, Default)]
pub(super) struct Set([u64; FACTS / 64 + 1]);

impl Set {
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// Returns whether `index` is new.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.0[index / 64] |= 1 << (index % 64);
        is_new
    }

    /// Removes the greatest number, which is known to be at most `most`.
    #[inline]
    pub fn take_last_up_to(&mut self, most: usize) -> Option<usize> {
        let word = self.0[..=most / 64].iter().rposition(|&word| word != 0)?;
        let bit = self.0[word].ilog2();
        self.0[word] ^= 1 << bit;
        Some(word * 64 + bit as usize)
    }

    pub fn keep_common(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own &= other);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }
}
