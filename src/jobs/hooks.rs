//! `hooks` as a job.

use std::sync::Arc;

use super::answers::Results;
use super::counts::Counts;
use super::job::{Job, Outlet};
use super::search::{Printing, Worker};
use crate::batch::{Batch, Error, Turn};
use crate::format::{Chunk, Chunker, Format, Heading, Layout, Records};
use crate::hooks::Hooks;
use crate::solver::{CountingPool, Goal, Options, OptionsError};

/// What `ninefold hooks` does.
pub struct HooksJob {
    goal: Goal,
    has_free_nesting: bool,
    printing: Printing,
}

impl HooksJob {
    /// It takes the mode and the budget of `options`.
    pub fn new(
        options: &Options,
        has_free_nesting: bool,
        printing: Printing,
    ) -> Result<Self, OptionsError> {
        Ok(Self { goal: options.goal()?, has_free_nesting, printing })
    }
}

impl Job for HooksJob {
    fn run(&self, batch: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        self.printing.begin(sink)?;
        let mut goal = self.goal.clone();
        // Its search cannot be shared among threads.
        let pool = &CountingPool::new(1, &mut goal)?;
        let read = |line: &str| {
            let puzzle: Hooks = line.parse()?;
            Ok(if self.has_free_nesting { puzzle.with_free_nesting() } else { puzzle })
        };
        let work = |chunk: &Chunk, lines: &Records, turn: &mut Turn<'_, '_, Results>| {
            let (records, puzzles) = &lines.read_lines(chunk.text(), read);
            let worker = Worker { printing: self.printing, goal: &goal, pool, chunk, records };
            worker.work(puzzles, (&mut (), &mut []), &mut Vec::new(), turn)
        };
        Batch { chunker: |input, _| Chunker::of_unread_lines(input), inspector: None, ..batch }
            .answer(self, || work, sink)
    }

    fn heading(&self, layout: &Arc<dyn Layout>) -> Heading {
        self.printing.heading(layout)
    }

    fn format(&self, own: Format) -> Format {
        self.printing.format(own)
    }
}
