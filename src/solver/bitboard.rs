//! Naked and hidden singles on u16 candidate masks, then dancing links on what is left.

use std::ops::ControlFlow::{self, Continue};

use super::Registered;
use super::dlx::Dlx;
use super::goal::End;
use super::search::{OneAtATime, Search};
use super::trace::{Event, Tracer};
use crate::grid::{ALL_DIGITS, CELLS, Grid, Sudoku, units_of};

pub(super) const STRATEGY: Registered = Registered {
    name: "bitboard",
    summary: "Candidate masks with naked and hidden singles, then dancing links on what is left",
    vectorised: false,
    takes: |shape, has_pencilmarks| shape.is_classic() && !has_pencilmarks,
    build: |_| Box::new(Bitboard { fallback: Dlx::with_blame() }),
};

struct Bitboard {
    fallback: Dlx,
}

impl OneAtATime for Bitboard {
    const NAME: &'static str = STRATEGY.name;

    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        explore(&mut self.fallback, puzzle, search, &mut ())
    }

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        match puzzle.to_sudoku() {
            Some(sudoku) => self.explore(&sudoku, search),
            None => self.fallback.explore_grid(puzzle, search),
        }
    }
}

pub(super) fn explore(
    fallback: &mut Dlx,
    puzzle: &Sudoku,
    search: &mut Search<'_, '_>,
    tracer: &mut impl Tracer,
) -> ControlFlow<End> {
    let mut board = Board::new(puzzle);
    match board.place_singles(tracer) {
        Err(Contradiction) => {
            tracer.note(|| Event::DeadEnd(None));
            Continue(())
        }
        Ok(()) if board.blank_count == 0 => {
            tracer.note(|| Event::Solution);
            search.found(|solution| solution.copy_from_slice(&board.grid.0))
        }
        Ok(()) => fallback.cover_classic(&board.grid, search, tracer),
    }
}

struct Contradiction;

struct Board {
    grid: Sudoku,
    /// The digits placed in each unit.
    used: [u16; 27],
    /// The blank cells come first, so that a pass gets shorter as the grid fills.
    blanks: [u8; CELLS],
    blank_count: usize,
}

impl Board {
    fn new(puzzle: &Sudoku) -> Self {
        let (mut used, mut blanks, mut blank_count) = ([0; 27], [0; CELLS], 0);
        for (cell, &value) in (0..).zip(&puzzle.0) {
            units_of(cell.into()).into_iter().for_each(|unit| used[unit] |= 1 << value >> 1);
            blanks[blank_count] = cell;
            blank_count += usize::from(value == 0);
        }
        Self { grid: *puzzle, used, blanks, blank_count }
    }

    #[inline]
    fn candidates(&self, cell: usize) -> u16 {
        let [row, column, square] = units_of(cell);
        ALL_DIGITS & !(self.used[row] | self.used[column] | self.used[square])
    }

    /// Places singles until there are none. Naked ones are cheaper to find, so hidden ones are
    /// only sought when a pass has found few of those.
    fn place_singles(&mut self, tracer: &mut impl Tracer) -> Result<(), Contradiction> {
        while self.blank_count > 0 {
            let naked = self.pass(tracer, |_, candidates| candidates)?;
            if naked * 8 > self.blank_count {
                continue;
            }
            let once = self.digits_with_one_place()?;
            let hidden = self.pass(tracer, |[row, column, square], candidates| {
                let hidden = candidates & (once[row] | once[column] | once[square]);
                if hidden == 0 { candidates } else { hidden & hidden.wrapping_neg() }
            })?;
            if naked + hidden == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Fills each blank whose candidates `narrow` leaves at one digit, and returns how many it
    /// filled. Whether a cell is a single is unpredictable, so the loop does not branch on it.
    #[inline]
    fn pass(
        &mut self,
        tracer: &mut impl Tracer,
        narrow: impl Fn([usize; 3], u16) -> u16,
    ) -> Result<usize, Contradiction> {
        let (mut kept, mut is_dead) = (0, false);
        for index in 0..self.blank_count {
            let cell = usize::from(self.blanks[index]);
            let digits = narrow(units_of(cell), self.candidates(cell));
            is_dead |= digits == 0;
            let single = if digits & digits.wrapping_sub(1) == 0 { digits } else { 0 };
            for unit in units_of(cell) {
                self.used[unit] |= single;
            }
            self.grid.0[cell] = (u16::BITS - single.leading_zeros()) as u8;
            if single != 0 {
                tracer.note(|| Event::Single { cell, digit: single.ilog2() as usize });
            }
            self.blanks[kept] = cell as u8;
            kept += usize::from(single == 0);
        }
        let filled = std::mem::replace(&mut self.blank_count, kept) - kept;
        if is_dead { Err(Contradiction) } else { Ok(filled) }
    }

    /// For each unit, the digits that exactly one of its blanks can take.
    fn digits_with_one_place(&self) -> Result<[u16; 27], Contradiction> {
        let (mut seen, mut again) = (self.used, self.used);
        for &cell in &self.blanks[..self.blank_count] {
            let candidates = self.candidates(cell.into());
            for unit in units_of(cell.into()) {
                again[unit] |= seen[unit] & candidates;
                seen[unit] |= candidates;
            }
        }
        if seen != [ALL_DIGITS; 27] {
            return Err(Contradiction);
        }
        Ok(again.map(|again| ALL_DIGITS & !again))
    }
}
