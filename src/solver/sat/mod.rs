//! Sudoku as satisfiability, for a CDCL solver.
//!
//! Singles and locked candidates go first, and only what they leave is encoded. After each
//! solution a clause forbids it, so the next answer is another solution or a proof that there is
//! none. A node is one decision of the solver.

mod batsat;
mod cnf;
#[cfg(feature = "glucose")]
mod glucose;
mod reduce;

use std::marker::PhantomData;
use std::ops::ControlFlow::{self, Break, Continue};

pub use self::cnf::write_dimacs;
use self::cnf::{Encoder, Literal};
use super::Registered;
use super::goal::End;
use super::search::{Allowance, OneAtATime, Search};
use crate::grid::{Grid, values_in};

pub(super) const SAT: Registered = registered::<batsat::Batsat>("CNF for the CDCL solver BatSat");

#[cfg(feature = "glucose")]
pub(super) const GLUCOSE: Registered =
    registered::<glucose::Glucose>("CNF for the CDCL solver Glucose");

const fn registered<B: Backend + 'static>(summary: &'static str) -> Registered {
    Registered {
        name: B::NAME,
        summary,
        vectorised: false,
        takes: |_, _| true,
        build: |_| Box::new(Sat::<B>(PhantomData)),
    }
}

/// An incremental SAT solver.
pub(super) trait Backend {
    const NAME: &'static str;

    fn new() -> Self;

    fn add_clause(&mut self, clause: &[Literal]);

    /// Whether the clauses can be met. It may give up at any time, and must soon after `allowance`
    /// is spent. Asked again, it goes on with what it has learnt.
    fn solve(&mut self, allowance: Allowance) -> Option<bool>;

    /// In the model just found.
    fn is_true(&self, variable: Literal) -> bool;

    /// In all calls so far.
    fn decisions(&self) -> u64;

    /// In all calls so far.
    fn conflicts(&self) -> u64;
}

struct Sat<B>(PhantomData<fn() -> B>);

impl<B: Backend> OneAtATime for Sat<B> {
    const NAME: &'static str = B::NAME;

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let mut run = Run::<B>::start(puzzle, search)?;
        loop {
            run.advance(search)?;
        }
    }
}

/// A search under way. Its steps break when it ends, for whatever reason.
struct Run<B> {
    backend: B,
    masks: Vec<u64>,
    /// The cell and the value of each variable, in order from 1: the candidates of the open cells.
    candidates: Vec<(usize, usize)>,
    /// The decisions that have been reported as nodes.
    counted: u64,
}

impl<B: Backend> Run<B> {
    fn start(puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End, Self> {
        search.set_conflicts(0);
        let Some(masks) = reduce::reduce(puzzle) else { return Break(End::Exhausted) };
        let open = masks.iter().enumerate().filter(|(_, mask)| !mask.is_power_of_two());
        let candidates: Vec<(usize, usize)> =
            open.flat_map(|(cell, &mask)| values_in(mask).map(move |bit| (cell, bit))).collect();
        if candidates.is_empty() {
            search.found(|solution| fill(solution, &masks))?;
            return Break(End::Exhausted);
        }
        let mut backend = B::new();
        let mut encoder =
            Encoder::new(puzzle.shape(), &candidates, |clause| backend.add_clause(clause));
        for part in 0..encoder.parts() {
            encoder.encode(part);
            search.spend(0)?;
        }
        drop(encoder);
        Continue(Self { backend, masks, candidates, counted: 0 })
    }

    /// Goes on to the next solution, or until the budget may have run out.
    fn advance(&mut self, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let answer = self.backend.solve(search.allowance());
        let counted = std::mem::replace(&mut self.counted, self.backend.decisions());
        search.set_conflicts(self.backend.conflicts());
        search.spend(self.counted - counted)?;
        match answer {
            None => Continue(()),
            Some(false) => Break(End::Exhausted),
            Some(true) => self.take_solution(search),
        }
    }

    fn take_solution(&mut self, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let chosen: Vec<(Literal, &(usize, usize))> = (1..)
            .zip(&self.candidates)
            .filter(|&(variable, _)| self.backend.is_true(variable))
            .collect();
        search.found(|solution| {
            fill(solution, &self.masks);
            chosen.iter().for_each(|&(_, &(cell, bit))| solution[cell] = bit as u8 + 1);
        })?;
        let forbidden: Vec<Literal> = chosen.iter().map(|&(variable, _)| -variable).collect();
        self.backend.add_clause(&forbidden);
        Continue(())
    }
}

/// Gives each cell its lowest candidate.
fn fill(solution: &mut [u8], masks: &[u64]) {
    for (value, mask) in solution.iter_mut().zip(masks) {
        *value = mask.trailing_zeros() as u8 + 1;
    }
}
