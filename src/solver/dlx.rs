//! Sudoku as exact cover.
//!
//! A classic grid has 324 constraints: each cell holds a value, and each of the 27 units holds each
//! value. A candidate (a value in a cell) meets that of its cell and one for each of its units. The
//! clues settle some constraints and rule out some candidates, and the matrix holds the rest. Two loose
//! peers share an optional column for each value, which at most one of them may cover.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::Registered;
use super::blame::Blame;
use super::exact_cover::{Matrix, Observer};
use super::goal::End;
use super::search::{OneAtATime, Search};
use super::trace::{Event, Tracer};
use crate::grid::{Grid, Shape, Sudoku, values_in};

pub(super) const STRATEGY: Registered = Registered {
    name: "dlx",
    summary: "Algorithm X with dancing links alone",
    vectorised: false,
    takes: |_, _| true,
    build: |_| Box::new(Dlx::default()),
};

#[derive(Default)]
pub(super) struct Dlx {
    matrix: Matrix,
    columns: Columns,
    /// `dlx` itself has none: it is the textbook algorithm.
    blame: Option<Blame>,
}

/// The open cells have the first columns of the matrix, and the units' open values the rest.
#[derive(Default)]
struct Columns {
    /// The values that each unit's clues hold.
    used: Vec<u64>,
    /// The column of each unit's first open constraint. Those of its other open values follow.
    first: Vec<u32>,
}

impl Columns {
    /// The number, among all 324, of the constraint that a column of a classic grid stands for.
    fn constraint(&self, masks: &[u64], column: usize) -> usize {
        let cells = masks.iter().map(|mask| !mask.is_power_of_two());
        let values = self.used.iter().flat_map(|used| (0..9).map(move |bit| used >> bit & 1 == 0));
        let mut open = cells.chain(values).enumerate().filter(|&(_, is_open)| is_open);
        open.nth(column).map_or(0, |(constraint, _)| constraint)
    }
}

impl Dlx {
    /// A search that learns from its dead ends, and so does not stall on sparse grids.
    pub fn with_blame() -> Self {
        Self { blame: Some(Blame::default()), ..Self::default() }
    }

    /// Builds the matrix of the constraints and candidates that the clues leave open.
    fn load(&mut self, shape: &Shape, masks: &[u64]) {
        let Columns { used, first } = &mut self.columns;
        used.clear();
        used.resize(shape.units().len(), 0);
        let mut columns = masks.len() as u32;
        for (cell, &mask) in masks.iter().enumerate().filter(|(_, mask)| mask.is_power_of_two()) {
            shape.units_of(cell).for_each(|unit| used[unit] |= mask);
            columns -= 1;
        }
        first.clear();
        for used in &*used {
            first.push(columns);
            columns += shape.size() as u32 - used.count_ones();
        }

        let pairs: HashMap<[usize; 2], u32> = shape.loose_pairs().zip(0..).collect();
        let size = shape.size() as u32;
        self.matrix.reset(columns, pairs.len() as u32 * size);
        for (cell_column, (cell, &mask)) in
            (0..).zip(masks.iter().enumerate().filter(|(_, mask)| !mask.is_power_of_two()))
        {
            let mask = mask & !shape.taken_by_loose_peers(cell, masks);
            for bit in values_in(shape.units_of(cell).fold(mask, |mask, unit| mask & !used[unit])) {
                let in_unit =
                    |unit: usize| first[unit] + (!used[unit] & ((1 << bit) - 1)).count_ones();
                let with_peer = |peer: usize| {
                    columns + pairs[&[cell.min(peer), cell.max(peer)]] * size + bit as u32
                };
                let own = [cell_column].into_iter().chain(shape.units_of(cell).map(in_unit));
                self.matrix.add_row(
                    (cell * 64 + bit) as u32,
                    own.chain(shape.loose_peers(cell).map(with_peer)),
                );
            }
        }
    }

    pub fn cover(
        &mut self,
        shape: &Shape,
        masks: &[u64],
        search: &mut Search<'_, '_>,
        tracer: &mut impl Tracer,
    ) -> ControlFlow<End> {
        self.load(shape, masks);
        self.blame.iter_mut().for_each(Blame::reset_scores);
        self.matrix.search(&mut Completion {
            masks,
            search,
            blame: &mut self.blame,
            columns: &self.columns,
            tracer,
        })
    }

    pub fn cover_classic(
        &mut self,
        puzzle: &Sudoku,
        search: &mut Search<'_, '_>,
        tracer: &mut impl Tracer,
    ) -> ControlFlow<End> {
        let masks = puzzle.0.map(|digit| if digit == 0 { 0x1ff } else { 1 << (digit - 1) });
        self.cover(Shape::classic(), &masks, search, tracer)
    }
}

impl OneAtATime for Dlx {
    const NAME: &'static str = STRATEGY.name;

    fn explore(&mut self, puzzle: &Sudoku, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        self.cover_classic(puzzle, search, &mut ())
    }

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        self.cover(puzzle.shape(), puzzle.masks(), search, &mut ())
    }
}

/// Turns exact covers back into grids.
struct Completion<'a, 's, 'v, T> {
    masks: &'a [u64],
    search: &'a mut Search<'s, 'v>,
    blame: &'a mut Option<Blame>,
    columns: &'a Columns,
    tracer: &'a mut T,
}

impl<T: Tracer> Observer for Completion<'_, '_, '_, T> {
    type Stop = End;

    fn descend(&mut self, is_guess: bool) -> ControlFlow<End> {
        self.search.descend(is_guess)
    }

    fn take(&mut self, label: impl FnOnce() -> u32, column: usize) {
        self.tracer.note(|| {
            let (candidate, constraint) =
                (label() as usize, self.columns.constraint(self.masks, column));
            Event::Take { cell: candidate / 64, digit: candidate % 64, constraint }
        });
    }

    fn untake(&mut self) {
        self.tracer.note(|| Event::Untake);
    }

    fn dead_end(&mut self, column: usize, columns: usize) {
        self.tracer.note(|| Event::DeadEnd(Some(self.columns.constraint(self.masks, column))));
        self.blame.iter_mut().for_each(|blame| blame.note(column, columns));
    }

    fn weights(&self) -> Option<&[f32]> {
        self.blame.as_ref()?.scores()
    }

    fn solution(&mut self, rows: impl Iterator<Item = u32>) -> ControlFlow<End> {
        self.tracer.note(|| Event::Solution);
        self.blame.iter_mut().for_each(Blame::reset_scores);
        self.search.found(|solution| {
            solution
                .iter_mut()
                .zip(self.masks)
                .for_each(|(value, mask)| *value = mask.trailing_zeros() as u8 + 1);
            rows.for_each(|candidate| {
                solution[candidate as usize / 64] = (candidate % 64) as u8 + 1
            });
        })
    }
}
