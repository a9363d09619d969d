//! The nodes that are in the lanes: a round of propagation on them, and the choice of their guesses.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::rules::{Cells, clear_loose_peers, lock_candidates, solved_lanes, sweep};
use super::table::{MOST_CELLS, Table};
use crate::solver::lanes::pace::Verdicts;
use crate::solver::lanes::vector::{LaneSet, Vector, align_frame};

pub(super) struct Board<V> {
    /// Only these are ever transposed. The methods take them as they are during a round.
    pub cells: Cells<V>,
    /// Only a buffer.
    singles: Cells<V>,
    /// For each unit, how often it has been the first to fail in each lane's search.
    failures: Vec<V>,
    /// No bit in the lanes whose failures are those of an earlier search, and every bit in the others.
    remembered: V,
    /// The cell on which each lane is to guess.
    guesses: V,
}

impl<V: Vector> Board<V> {
    pub fn new(simd: V::Token, table: &Table) -> Box<Self> {
        let none = V::splat(simd, 0);
        let (cells, failures) = ([none; MOST_CELLS], vec![none; table.units().len()]);
        Box::new(Self { cells, singles: cells, failures, remembered: none, guesses: none })
    }

    #[inline(always)]
    pub fn forget_failures(&mut self, lane: usize) {
        self.remembered[lane % V::LEN] = 0;
    }

    #[inline(always)]
    pub fn guess(&self, lane: usize) -> usize {
        self.guesses[lane % V::LEN].into()
    }

    /// Runs two sweeps. The code is long, so it exists only once.
    #[inline(never)]
    #[simd]
    pub fn propagate(&mut self, _: V::Token, table: &Table, busy: LaneSet) -> Verdicts {
        let none = self.guesses.filled(0);
        align_frame(none);
        self.fade_failures();
        // On smaller grids, locked candidates cost more than they save.
        match table.order {
            Some(3) => lock_candidates::<3, V>(&mut self.cells),
            Some(4) => lock_candidates::<4, V>(&mut self.cells),
            _ => {}
        }
        let alive = self.sweep(table, none.filled(1));
        let (sum_before, _) = self.survey(table);
        let dead = self.sweep(table, alive).lanes_equal_to(0);
        let (sum_after, open) = self.survey(table);

        let full = open.lanes_equal_to(0) & !dead & busy;
        let solved = if full == 0 { 0 } else { full & solved_lanes(&self.cells, table) };
        // The sums can also agree by overflow. The lane then guesses early, which loses nothing.
        let stalled = (sum_before ^ sum_after).lanes_equal_to(0);
        Verdicts { dead: dead | (full & !solved), solved, stalled, slowed: 0 }
    }

    /// Clears the failures of the lanes that have a new search, and halves those of a lane in which one unit has many.
    #[inline(always)]
    fn fade_failures(&mut self) {
        /// The three units of a cell then stay below the weight that a score can hold.
        const MANY: u16 = 80;

        let mut most = self.remembered.filled(0);
        for failures in &mut self.failures {
            *failures &= self.remembered;
            most = most.max(*failures);
        }
        self.remembered = most.filled(u16::MAX);
        let has_many = most.simd_gt(MANY);
        if has_many.any_true() {
            for failures in &mut self.failures {
                *failures = has_many.select(*failures >> 1, *failures);
            }
        }
    }

    #[inline(always)]
    fn sweep(&mut self, table: &Table, alive: V) -> V {
        if table.shape.has_loose_peers() {
            clear_loose_peers(&mut self.cells, table, &mut self.singles);
        }
        sweep(&mut self.cells, table, &mut self.failures, alive)
    }

    /// The sum of all masks, and a value that is 0 where no cell has two digits.
    #[inline(always)]
    fn survey(&self, table: &Table) -> (V, V) {
        let (mut sum, mut open) = (self.guesses.filled(0), self.guesses.filled(0));
        for &digits in &self.cells[..table.cells] {
            sum += digits;
            open |= digits.without_lowest();
        }
        (sum, open)
    }

    /// Gives each lane the first cell with the most weight for its candidates. A cell's weight grows with the
    /// failures of its units, so a search returns to where it has found trouble.
    #[inline(never)]
    #[simd]
    pub fn choose_guesses(&mut self, _: V::Token, table: &Table) {
        /// The weight of a cell whose units have not failed.
        const FIRST_WEIGHT: u16 = 4;
        /// A score is a product of two bytes, and so fits in a lane.
        const MOST_WEIGHT: u16 = 255;
        /// For a cell with `n + 1` candidates, 510 divided by that number. A solved cell gets nothing.
        const FACTORS: [u8; 16] = {
            let (mut factors, mut n) = ([0; 16], 1);
            while n < 16 {
                factors[n] = (510 / (n + 1)) as u8;
                n += 1;
            }
            factors
        };

        let none = self.guesses.filled(0);
        let (mut best_score, mut guesses, mut cell) = (none, none, none);
        for (&digits, units) in self.cells.iter().zip(table.units_of_cells.iter()) {
            let mut weight = none.filled(FIRST_WEIGHT);
            for &unit in units {
                weight = weight.saturating_add(self.failures[usize::from(unit)]);
            }
            let factor = digits.without_lowest().count_ones().look_up_bytes(FACTORS);
            let score = best_score.max(factor * weight.min(none.filled(MOST_WEIGHT)));
            guesses = score.simd_eq(best_score).select(guesses, cell);
            best_score = score;
            cell += 1;
        }
        self.guesses = guesses;
    }
}
