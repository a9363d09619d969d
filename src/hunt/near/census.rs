//! For each candidate of a base, whether no solution has it, or one, or more.
//!
//! A candidate with exactly one solution is a clue that completes the base. Each solution that is
//! found counts toward all of its cells, so most candidates reach two without a search of their own.
//!
//! ```text
//! list some solutions of the base; if that was all of them, stop
//! for each candidate that has fewer than two:
//!     search under it until it has two
//!     if the search ends first, all its solutions are known: leave it out of later searches
//! ```

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::{Level, dispatch};
use xxhash_rust::xxh3::xxh3_64;

use super::bases::Base;
use crate::grid::{CELLS, Sudoku};
use crate::hunt::cells::{Masks, candidates_of, mask_of};
use crate::solver::Probes;

/// Listing is much quicker for each solution than a search under a candidate, but the solutions of a
/// long list are so alike that few of them add anything.
const MOST_LISTED: usize = 64;

/// What is known of one base's solutions.
pub(in crate::hunt) struct Census {
    /// The candidates that unknown solutions may have.
    open: Masks,
    /// Those in at least one known solution, and in at least two.
    pub once: Masks,
    pub twice: Masks,
    /// The candidates that may still get a search. None is in a cell before `next_cell`.
    waiting: Masks,
    next_cell: usize,
    solutions: Vec<Sudoku>,
    hashes: Vec<u64>,
}

impl Default for Census {
    fn default() -> Self {
        let none = [0; CELLS];
        let (solutions, hashes) = Default::default();
        Self { open: none, once: none, twice: none, waiting: none, next_cell: 0, solutions, hashes }
    }
}

impl Census {
    pub fn start(&mut self, base: &Base) {
        self.open = candidates_of(&base.puzzle);
        self.once = [0; CELLS];
        self.twice = [0; CELLS];
        for (cell, waiting) in self.waiting.iter_mut().enumerate() {
            *waiting = if base.puzzle.0[cell] == 0 { self.open[cell] } else { 0 };
        }
        self.next_cell = base.first_cell;
        self.solutions.clear();
        self.hashes.clear();
    }

    /// Whether the base has more than one solution, once it has been listed.
    pub fn is_ambiguous(&self) -> bool {
        self.solutions.len() > 1
    }

    /// Counts `solution`, unless it is known.
    fn count(&mut self, solution: &Sudoku) {
        let hash = xxh3_64(&solution.0);
        dispatch!(Level::new(), _ => {
            if self.hashes.contains(&hash) && self.solutions.contains(solution) {
                return;
            }
            self.hashes.push(hash);
            self.solutions.push(*solution);
            let counts = self.twice.iter_mut().zip(&mut self.once);
            for ((twice, once), &digit) in counts.zip(&solution.0) {
                let mask = (1u32 << (digit % 16) >> 1) as u16;
                *twice |= *once & mask;
                *once |= mask;
            }
        });
    }

    /// Whether a known solution has the `added` digit and lacks the `old` one. Each is a cell and a digit.
    /// Two solutions with the first are as good, where at most one has both.
    pub fn shows_need(&self, added: (usize, u8), old: (usize, u8)) -> bool {
        let has = |solution: &Sudoku, (cell, digit): (usize, u8)| solution.0[cell] == digit;
        let is_in = |masks: &Masks| masks[added.0] & mask_of(added.1) != 0;
        is_in(&self.twice)
            || (is_in(&self.once)
                && self.solutions.iter().any(|it| has(it, added) && !has(it, old)))
    }

    /// The cell and the digit, as a set, of the next candidate that needs a search.
    fn take_waiting(&mut self) -> Option<(usize, u16)> {
        while self.next_cell < CELLS {
            let cell = self.next_cell;
            let waiting = self.waiting[cell] & !self.twice[cell];
            if waiting != 0 {
                let digit = waiting & waiting.wrapping_neg();
                self.waiting[cell] ^= digit;
                return Some((cell, digit));
            }
            self.next_cell += 1;
        }
        None
    }
}

/// The first step, for each of some bases.
pub(super) struct Listing<'a> {
    censuses: &'a mut [Census],
    started: usize,
}

impl<'a> Listing<'a> {
    pub fn new(censuses: &'a mut [Census]) -> Self {
        Self { censuses, started: 0 }
    }
}

impl Probes for Listing<'_> {
    type Tag = usize;

    fn next(&mut self, masks: &mut Masks) -> Option<usize> {
        *masks = self.censuses.get(self.started)?.open;
        self.started += 1;
        Some(self.started - 1)
    }

    fn found(&mut self, base: usize, solution: &Sudoku) -> ControlFlow<()> {
        let census = &mut self.censuses[base];
        census.count(solution);
        if census.solutions.len() < MOST_LISTED { Continue(()) } else { Break(()) }
    }

    fn exhausted(&mut self, base: usize) {
        self.censuses[base].next_cell = CELLS;
    }
}

/// The second step. The bases take turns, so that a search seldom starts before the last one of its
/// base has told what it found.
pub(super) struct Counting<'a> {
    censuses: &'a mut [Census],
    /// The bases that may have a candidate waiting.
    unfinished: Vec<usize>,
    turn: usize,
}

impl<'a> Counting<'a> {
    pub fn new(censuses: &'a mut [Census]) -> Self {
        Self { unfinished: (0..censuses.len()).collect(), censuses, turn: 0 }
    }
}

/// A search under one candidate of a base.
#[derive(Clone, Copy)]
pub(super) struct Assumption {
    base: u32,
    cell: u8,
    digit: u16,
}

impl Probes for Counting<'_> {
    type Tag = Assumption;

    fn next(&mut self, masks: &mut Masks) -> Option<Assumption> {
        loop {
            if self.turn >= self.unfinished.len() {
                self.turn = 0;
            }
            let base = *self.unfinished.get(self.turn)?;
            let census = &mut self.censuses[base];
            let Some((cell, digit)) = census.take_waiting() else {
                self.unfinished.swap_remove(self.turn);
                continue;
            };
            self.turn += 1;
            *masks = census.open;
            masks[cell] = digit;
            return Some(Assumption { base: base as u32, cell: cell as u8, digit });
        }
    }

    fn found(&mut self, assumed: Assumption, solution: &Sudoku) -> ControlFlow<()> {
        let census = &mut self.censuses[assumed.base as usize];
        census.count(solution);
        let has_two = census.twice[usize::from(assumed.cell)] & assumed.digit != 0;
        if has_two { Break(()) } else { Continue(()) }
    }

    fn exhausted(&mut self, assumed: Assumption) {
        self.censuses[assumed.base as usize].open[usize::from(assumed.cell)] &= !assumed.digit;
    }
}
