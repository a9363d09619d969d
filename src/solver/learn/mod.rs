//! Clause learning on the exact cover itself. `docs/engine.md` explains it.
//!
//! ```text
//! loop:
//!     place singles, and draw conclusions from the clauses       (trail.rs, clauses.rs)
//!     now and then, look for pigeons without holes               (pigeonholes.rs)
//!     conflict:  learn a clause, and go back to where it applies (analysis.rs)
//!     with too many clauses, drop half, restart, and try a count (balance.rs)
//!     full:      record the solution, and flip the last decision
//!     else:      decide                                          (branching.rs)
//! ```
//!
//! A *flipped* decision is the second side of a guess whose first has been searched. The search never jumps back
//! over one, so it finds no solution twice and needs no clause to forbid any.

mod analysis;
mod balance;
mod branching;
mod clauses;
mod cover;
mod literal;
mod pigeonholes;
mod schedule;
mod trail;

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::{Level, dispatch};

use self::analysis::{Analysis, Graph};
use self::branching::Activities;
use self::clauses::Clauses;
use self::cover::Cover;
use self::literal::Literal;
use self::schedule::Schedule;
use self::trail::{Failure, Reason, Trail};
use super::Registered;
use super::goal::{End, Goal};
use super::outcome::Outcome;
use super::search::{OneAtATime, Search, run_search};
use crate::grid::{Grid, Shape};

pub(super) const STRATEGY: Registered = Registered {
    name: "learn",
    summary: "Clause learning on the exact cover",
    vectorised: false,
    takes: |_, _| true,
    build: |_| Box::new(Learner::default()),
};

/// The strategy, with the memory that it uses again.
#[derive(Default)]
pub(crate) struct Learner {
    cover: Cover,
    trail: Trail,
    clauses: Clauses,
    activities: Activities,
    analysis: Analysis,
    /// False literals of which one would have to be true.
    conflict: Vec<Literal>,
    /// The levels whose decisions are flipped, in rising order.
    flipped: Vec<usize>,
}

impl OneAtATime for Learner {
    const NAME: &'static str = STRATEGY.name;

    fn explore_grid(&mut self, puzzle: &Grid, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        self.forget();
        self.explore_near(puzzle.shape(), puzzle.masks(), &[], search)
    }
}

impl Learner {
    /// Ends a series of [`Learner::solve_next`].
    pub fn forget(&mut self) {
        self.activities.forget();
    }

    /// Searches one of a series of puzzles that differ in a few cells, and whose solutions are probably near the
    /// grid `model`. It starts where the last one had its conflicts. `masks` has no clues that clash.
    ///
    /// The clauses are not kept. To stay true, they would have to name the clues that they rest on. That saves two
    /// nodes in five, but makes each node three to six times as slow.
    pub fn solve_next(
        &mut self,
        shape: &Shape,
        masks: &[u64],
        model: &[u8],
        goal: &Goal,
    ) -> Outcome<Vec<u8>> {
        run_search(goal, STRATEGY.name, shape.cells(), &mut None, |search| {
            self.explore_near(shape, masks, model, search)
        })
    }

    fn explore_near(
        &mut self,
        shape: &Shape,
        masks: &[u64],
        model: &[u8],
        search: &mut Search<'_, '_>,
    ) -> ControlFlow<End> {
        search.set_conflicts(0);
        self.cover.load(shape, masks);
        if self.trail.start(&self.cover).is_err() {
            return Continue(());
        }
        self.clauses.start(&self.cover);
        self.activities.start(&self.cover);
        self.flipped.clear();
        let mut schedule = Schedule::START;
        loop {
            if self.meets_conflict(shape, &mut schedule) {
                schedule.conflicts += 1;
                search.set_conflicts(schedule.conflicts);
                self.resolve_conflict(search)?;
            } else if self.clauses.len() > schedule.clause_limit() {
                schedule.restarts += 1;
                self.restart(shape, schedule.restarts, search)?;
            } else if let Some(decision) = self.activities.choose(&self.cover, &self.trail, model) {
                search.descend(true)?;
                self.trail.decide(&self.cover, decision);
            } else {
                search.found(|solution| self.write_solution(masks, solution))?;
                self.flip(search)?;
            }
        }
    }

    /// Draws all conclusions. If it meets a contradiction, it leaves that in `conflict`.
    fn meets_conflict(&mut self, shape: &Shape, schedule: &mut Schedule) -> bool {
        // With the CPU's best instructions, counting the bits of a mask takes only one.
        if let Err(failure) = dispatch!(Level::new(), _ => self.propagate()) {
            let graph = Graph { cover: &self.cover, trail: &self.trail, clauses: &self.clauses };
            graph.explain(failure, &mut self.conflict);
            return true;
        }
        if !schedule.is_look_due() {
            return false;
        }
        let has_found = pigeonholes::find(shape, &self.cover, &self.trail, &mut self.conflict);
        schedule.note_look(has_found);
        has_found
    }

    #[inline(always)]
    fn propagate(&mut self) -> Result<(), Failure> {
        loop {
            self.trail.apply_rules(&self.cover)?;
            if self.trail.shown_to_clauses == self.trail.literals.len() {
                return Ok(());
            }
            self.clauses.propagate(&self.cover, &mut self.trail)?;
        }
    }

    /// `number` counts the restarts from 1.
    fn restart(
        &mut self,
        shape: &Shape,
        number: usize,
        search: &mut Search<'_, '_>,
    ) -> ControlFlow<End> {
        /// A round of the count visits each candidate, at a quarter of the cost of assigning it. So the counts take
        /// about a tenth of the search's time.
        const ASSIGNMENTS_PER_VISIT: usize = 4;

        self.undo_to(self.floor());
        // No conflict at the floor or below is ever analysed.
        self.trail.origins.iter_mut().for_each(|origin| origin.reason = Reason::None);
        self.clauses.thin_out();
        let rounds = self.trail.undone / (ASSIGNMENTS_PER_VISIT * self.cover.candidates.len());
        if number.is_power_of_two()
            && balance::is_impossible(&self.cover, &self.trail, shape.cells(), rounds, search)?
        {
            self.flip(search)?;
        }
        Continue(())
    }

    /// The level that the search cannot jump back over.
    fn floor(&self) -> usize {
        self.flipped.last().copied().unwrap_or(0)
    }

    fn undo_to(&mut self, level: usize) {
        dispatch!(Level::new(), _ => self.trail.undo_to(&self.cover, level));
        while self.flipped.pop_if(|flipped| *flipped > level).is_some() {}
    }

    fn resolve_conflict(&mut self, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let levels = self.conflict.iter().map(|&literal| self.trail.origin(literal).level as usize);
        let (level, floor) = (levels.max().unwrap_or(0), self.floor());
        self.undo_to(level);
        if level <= floor {
            return self.flip(search);
        }
        let graph = Graph { cover: &self.cover, trail: &self.trail, clauses: &self.clauses };
        self.analysis.run(graph, &self.conflict, &mut self.activities);
        self.activities.age();
        let levels = self.analysis.count_levels(&self.trail);
        let (level, reason) = match self.analysis.clause.get(1) {
            Some(&second) => (
                self.trail.origin(second).level as usize,
                Reason::Clause(self.clauses.add(&self.analysis.clause, levels)),
            ),
            None => (0, Reason::None),
        };
        self.undo_to(level.max(floor));
        self.trail.assign(&self.cover, self.analysis.clause[0], reason);
        Continue(())
    }

    /// Nothing is left to find under the decisions that stand. Takes the other side of the last one that has any.
    fn flip(&mut self, search: &mut Search<'_, '_>) -> ControlFlow<End> {
        let mut level = self.trail.level();
        while self.flipped.pop_if(|flipped| *flipped == level).is_some() {
            level -= 1;
        }
        if level == 0 {
            return Break(End::Exhausted);
        }
        search.descend(false)?;
        let decision = self.trail.literals[self.trail.level_starts[level - 1]];
        self.undo_to(level - 1);
        self.trail.decide(&self.cover, !decision);
        self.flipped.push(level);
        Continue(())
    }

    fn write_solution(&self, masks: &[u64], solution: &mut [u8]) {
        for (cell, value) in solution.iter_mut().enumerate() {
            *value = match self.trail.left[cell] {
                0 => masks[cell].trailing_zeros() as u8 + 1,
                only => {
                    let candidate = self.cover.members(cell)[only.trailing_zeros() as usize];
                    self.cover.candidates[candidate as usize].digit + 1
                }
            };
        }
    }
}
