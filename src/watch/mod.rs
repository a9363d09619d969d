//! Recording a solver's run, and writing it as a page.
//!
//! The solvers report their moves. The recorder words each as a step, and the page's script only
//! draws the steps.

mod deduction;
mod legend;
mod matrix;
mod page;
mod recorder;
mod step;
#[cfg(test)]
mod tests;
mod wording;

use ninefold::{Grid, Solver, Sudoku, Trace};

use self::recorder::Recorder;
use self::step::Step;

/// The solver that a recording follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Follow {
    /// Algorithm X with dancing links
    #[default]
    Dlx,
    /// Singles, then dancing links on what is left
    Bitboard,
    /// The steps of `trace`, then dancing links if they get no further
    Human,
}

pub(crate) struct Recording {
    puzzle: Sudoku,
    follow: Follow,
    /// From the clues to the verdict.
    steps: Vec<Step>,
}

impl Recording {
    /// At most `max_steps` lie between the first step and the last.
    pub fn of(puzzle: &Sudoku, follow: Follow, max_steps: usize) -> Self {
        let (mut recorder, mut rest) = (Recorder::new(puzzle, max_steps), Grid::from(*puzzle));
        if follow == Follow::Human && puzzle.conflict().is_none() {
            let trace = Trace::of(&rest);
            let is_deduction =
                |step: &&ninefold::Step| !["guess", "contradiction"].contains(&step.technique);
            trace.steps().iter().take_while(is_deduction).for_each(|step| recorder.deduce(step));
            recorder.note_dead_end();
            rest = recorder.candidates();
        }
        if recorder.may_search() {
            // Each node but the root is a step, so this budget only ends a run that is cut anyway.
            ninefold::follow(
                &rest,
                follow == Follow::Bitboard,
                max_steps as u64 + 2,
                &mut |event| recorder.note(event),
            );
        }
        Self {
            puzzle: *puzzle,
            follow,
            steps: recorder.finish(puzzle, Solver::default().solve(puzzle).status()),
        }
    }

    /// The number of the last step. The clues are step 0.
    pub fn steps(&self) -> usize {
        self.steps.len() - 1
    }

    /// The sentence with the verdict.
    pub fn ending(&self) -> &str {
        &self.steps[self.steps()].text
    }
}
