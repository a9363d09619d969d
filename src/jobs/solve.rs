//! `solve` as a job.

use std::sync::Arc;

use super::answers::Results;
use super::counts::Counts;
use super::job::{Job, Outlet};
use super::search::{Printing, Worker};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Format, Heading, Layout, Records};
use crate::solver::{CountingPool, Solver};

/// What `ninefold solve` does.
pub struct SolveJob {
    /// Each thread works with a clone of it.
    pub solver: Solver,
    /// They solve each puzzle too, in the same mode, and only add rows to the CSV.
    pub rivals: Vec<Solver>,
    /// What it writes.
    pub printing: Printing,
}

impl Job for SolveJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        self.printing.begin(sink)?;
        let mut goal = self.solver.goal.clone();
        let pool = &CountingPool::new(batch.threads, &mut goal)?;
        let new_worker = || {
            let (mut solver, goal) = (self.solver.clone(), &goal);
            let mut rivals = self.rivals.clone();
            let (mut of_sudokus, mut of_grids) = (Vec::new(), Vec::new());
            move |chunk: &Chunk, records: &Records, turn: &mut Turn<'_, '_, Results>| {
                let worker = Worker { printing: self.printing, goal, pool, chunk, records };
                if records.is_plain() {
                    worker.work(
                        records.sudokus(),
                        (&mut solver, &mut rivals),
                        &mut of_sudokus,
                        turn,
                    )
                } else {
                    worker.work(records.grids(), (&mut solver, &mut rivals), &mut of_grids, turn)
                }
            }
        };
        batch.answer(self, new_worker, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        self.printing.heading(layout)
    }

    fn format(&self, own: Format) -> Format {
        self.printing.format(own)
    }
}
