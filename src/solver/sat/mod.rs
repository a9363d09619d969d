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
use std::ops::ControlFlow::{self, Continue};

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
        takes: |_| true,
        build: |_| Box::new(Sat::<B>(PhantomData)),
    }
}

/// An incremental SAT solver.
trait Backend {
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
}

struct Sat<B>(PhantomData<fn() -> B>);

impl<B: Backend> OneAtATime for Sat<B> {
    const NAME: &'static str = B::NAME;

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let Some(masks) = reduce::reduce(puzzle) else { return Continue(()) };
        let fill = |solution: &mut [u8]| {
            solution
                .iter_mut()
                .zip(&masks)
                .for_each(|(value, mask)| *value = mask.trailing_zeros() as u8 + 1)
        };
        // The candidates of the open cells are the variables, numbered in this order from 1.
        let open = masks.iter().enumerate().filter(|(_, mask)| !mask.is_power_of_two());
        let candidates: Vec<(usize, usize)> =
            open.flat_map(|(cell, &mask)| values_in(mask).map(move |bit| (cell, bit))).collect();
        if candidates.is_empty() {
            return search.found(fill);
        }
        let mut backend = B::new();
        let mut encoder =
            Encoder::new(puzzle.shape(), &candidates, |clause| backend.add_clause(clause));
        for part in 0..encoder.parts() {
            encoder.encode(part);
            search.spend(0)?;
        }

        let mut counted = 0;
        loop {
            let answer = backend.solve(search.allowance());
            search.spend(
                backend.decisions() - std::mem::replace(&mut counted, backend.decisions()),
            )?;
            match answer {
                None => continue,
                Some(false) => return Continue(()),
                Some(true) => {}
            }
            let chosen: Vec<(Literal, &(usize, usize))> =
                (1..).zip(&candidates).filter(|&(variable, _)| backend.is_true(variable)).collect();
            search.found(|solution| {
                fill(solution);
                chosen.iter().for_each(|&(_, &(cell, bit))| solution[cell] = bit as u8 + 1);
            })?;
            backend.add_clause(&chosen.iter().map(|&(variable, _)| -variable).collect::<Vec<_>>());
        }
    }
}
