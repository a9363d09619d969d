//! Glucose 4, through RustSAT's binding. The binding only fails when memory runs out, which ends a
//! Rust program anyway.

use rustsat::solvers::{GetInternalStats, LimitConflicts, Solve, SolverResult};
use rustsat::types::{Clause, Lit, TernaryVal};

use super::Backend;
use super::cnf::Literal;
use crate::solver::search::Allowance;

/// Glucose has no callback, so it runs in slices, and the budgets are checked between them. The
/// slices are the same with and without a budget, and so is the search.
const CONFLICTS_PER_SLICE: u32 = 1000;

pub(super) struct Glucose(rustsat_glucose::core::Glucose);

impl Backend for Glucose {
    const NAME: &'static str = "glucose";

    fn new() -> Self {
        Self(rustsat_glucose::core::Glucose::default())
    }

    fn add_clause(&mut self, clause: &[Literal]) {
        self.0
            .add_clause(clause.iter().copied().map(lit).collect::<Clause>())
            .expect("Glucose ran out of memory");
    }

    fn solve(&mut self, _: Allowance) -> Option<bool> {
        let answer =
            self.0.limit_conflicts(Some(CONFLICTS_PER_SLICE)).and_then(|()| self.0.solve());
        match answer.expect("Glucose ran out of memory") {
            SolverResult::Sat => Some(true),
            SolverResult::Unsat => Some(false),
            SolverResult::Interrupted => None,
        }
    }

    fn is_true(&self, variable: Literal) -> bool {
        self.0.lit_val(lit(variable)).is_ok_and(|value| value == TernaryVal::True)
    }

    fn decisions(&self) -> u64 {
        self.0.decisions() as u64
    }

    fn conflicts(&self) -> u64 {
        self.0.conflicts() as u64
    }
}

fn lit(literal: Literal) -> Lit {
    Lit::new(literal.unsigned_abs() - 1, literal < 0)
}
