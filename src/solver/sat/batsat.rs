//! BatSat, a port of MiniSat to Rust.

use std::cell::Cell;
use std::time::Instant;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};

use super::Backend;
use super::cnf::Literal;
use crate::solver::cancel::Cancel;
use crate::solver::search::Allowance;

pub(in crate::solver) struct Batsat {
    solver: Solver<Watch>,
    clause: Vec<Lit>,
}

/// BatSat asks before each decision, and a little more often.
#[derive(Default)]
struct Watch {
    asked: Cell<u64>,
    most: u64,
    allowance: Allowance,
}

impl Callbacks for Watch {
    fn stop(&self) -> bool {
        self.asked.set(self.asked.get() + 1);
        self.asked.get() > self.most
            || self.allowance.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.allowance.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }
}

impl Backend for Batsat {
    const NAME: &'static str = "sat";

    fn new() -> Self {
        // With a tenth of the usual restarts, a 25x25 grid takes a third less time.
        let options = SolverOpts { restart_first: 1000, ..SolverOpts::default() };
        Self { solver: Solver::new(options, Watch::default()), clause: Vec::new() }
    }

    fn add_clause(&mut self, clause: &[Literal]) {
        self.clause.clear();
        for &literal in clause {
            while self.solver.num_vars() < literal.unsigned_abs() {
                // Placing a value settles far more than ruling one out, so decisions try that.
                self.solver.new_var(lbool::TRUE, true);
            }
            self.clause.push(Lit::new(variable(literal), literal > 0));
        }
        self.solver.add_clause_reuse(&mut self.clause);
    }

    fn solve(&mut self, allowance: Allowance) -> Option<bool> {
        // The margin keeps a search that is within its budget from being disturbed by it.
        let most = allowance.nodes.saturating_mul(2).saturating_add(100);
        *self.solver.cb_mut() = Watch { asked: Cell::new(0), most, allowance };
        let answer = self.solver.solve_limited(&[]);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    fn is_true(&self, literal: Literal) -> bool {
        self.solver.value_var(variable(literal)) == lbool::TRUE
    }

    fn decisions(&self) -> u64 {
        self.solver.num_decisions()
    }

    fn conflicts(&self) -> u64 {
        self.solver.num_conflicts()
    }
}

fn variable(literal: Literal) -> Var {
    Var::unsafe_from_idx(literal.unsigned_abs() - 1)
}
