//! The scale of Sudoku Explainer 1.2.1, for classic 9x9 grids.
//!
//! Each step takes the first technique of the [ladder] that finds anything, and applies one finding. Unlike our own
//! scale, this one depends on the order of the steps, so every search here has a fixed order.

mod cells;
mod chains;
mod cores;
mod deadly;
mod direct;
mod exclusion;
mod ladder;
mod rating;
#[cfg(test)]
mod tests;
mod walk;

use self::chains::{Forcer, Limits};
pub(crate) use self::chains::{ShouldStop, Stopped};
pub(crate) use self::cores::Cores;
use self::ladder::{BEYOND_THE_SCALE, LADDER, NAKED_SINGLE, Rung};
pub(crate) use self::ladder::{require_technique, techniques};
pub use self::rating::ExplainerRating;
pub(crate) use self::walk::{Number, Walk};
use super::board::Board;
use super::focus::Focus;
use super::step::Step;
use crate::grid::Sudoku;

/// Rates puzzles whose one solution is known, with memory that it uses again.
#[derive(Default)]
pub(crate) struct Explainer {
    forcer: Forcer,
    cores: Cores,
}

impl Explainer {
    /// It shares the work of a hard step with those of `cores` that are free.
    pub fn on(cores: &Cores) -> Self {
        Self { cores: cores.clone(), ..Self::default() }
    }

    /// A long search asks `should_stop` now and then.
    pub fn rate(
        &mut self,
        puzzle: &Sudoku,
        solution: &Sudoku,
        should_stop: ShouldStop<'_>,
    ) -> Result<ExplainerRating, Stopped> {
        let mut walk = Walk::new(puzzle, solution);
        self.advance(&mut walk, should_stop, &|_| false).map(|()| walk.rating())
    }

    /// Takes steps until `walk` is done, or `is_enough` accepts what is known of it.
    pub fn advance(
        &mut self,
        walk: &mut Walk,
        should_stop: ShouldStop<'_>,
        is_enough: &dyn Fn(&Walk) -> bool,
    ) -> Result<(), Stopped> {
        let _own_core = self.cores.take_own();
        let limits = Limits { should_stop, cores: Some(&self.cores), wants_links: false };
        while let Some(step) = next_step(walk, &mut self.forcer, limits, is_enough)? {
            walk.take(&step);
            // Singles can no longer change any number, and a run of them ends alike in any order.
            if walk.pearl.is_some() && walk.highest >= NAKED_SINGLE && step.place.is_some() {
                walk.change(Board::place_singles);
            }
        }
        Ok(())
    }

    /// Takes one step, and returns it with all its reasons. `None` if `walk` is done.
    pub fn explain_step(
        &mut self,
        walk: &mut Walk,
        should_stop: ShouldStop<'_>,
    ) -> Result<Option<Step>, Stopped> {
        let _own_core = self.cores.take_own();
        let limits = Limits { should_stop, cores: Some(&self.cores), wants_links: true };
        Ok(next_step(walk, &mut self.forcer, limits, &|_| false)?.inspect(|step| walk.take(step)))
    }
}

/// The step that Sudoku Explainer takes next. `None` if `walk` is done, or has come far enough.
fn next_step(
    walk: &mut Walk,
    forcer: &mut Forcer,
    limits: Limits<'_>,
    is_enough: &dyn Fn(&Walk) -> bool,
) -> Result<Option<Step>, Stopped> {
    if walk.is_done() || is_enough(walk) {
        return Ok(None);
    }
    for (index, &rung) in LADDER.iter().enumerate() {
        let focus = walk.changes[index];
        let found = match rung {
            Rung::Fixed(technique, tenths, find) => {
                find(&walk.board, focus).map(|step| step.scored(technique, tenths))
            }
            Rung::Scored(_, find) => find(&walk.board, focus),
            Rung::Chains(family) => {
                walk.floor = walk.floor.max(family.least_tenths());
                if is_enough(walk) {
                    return Ok(None);
                }
                family.find((&walk.board, focus), &walk.solution.0, forcer, limits)?
            }
        };
        if found.is_some() {
            return Ok(found);
        }
        walk.changes[index] = Focus::NONE;
    }
    Ok(Some(Step::default().scored("search", BEYOND_THE_SCALE)))
}
