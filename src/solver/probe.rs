//! Searches that are chosen as earlier ones end, and that each stop when their caller has seen enough.

use std::ops::ControlFlow::{self, Break, Continue};

use super::goal::Goal;
use super::lanes;
use super::outcome::{Outcome, Status};
use super::search::{BatchStrategy, Feed};
use super::simd::Available;
use crate::grid::{CELLS, Sudoku};

/// The searches of one run. Several are under way at once, and they end in any order.
pub(crate) trait Probes {
    /// What a search is about.
    type Tag: Copy;

    /// Writes the candidates of the next search. `None` ends the run, once the others have ended.
    fn next(&mut self, masks: &mut [u16; CELLS]) -> Option<Self::Tag>;

    /// Takes a solution, and breaks to end its search.
    fn found(&mut self, tag: Self::Tag, solution: &Sudoku) -> ControlFlow<()>;

    /// The search has no more solutions.
    fn exhausted(&mut self, tag: Self::Tag);
}

/// A run was cancelled, or met its deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interrupted;

/// The engine, for running [`Probes`].
pub(crate) struct Prober(Box<dyn BatchStrategy>);

impl Default for Prober {
    fn default() -> Self {
        Self(lanes::for_auto(Available::best()))
    }
}

impl Prober {
    /// Of `limits`, only the handle and the deadline count.
    pub fn run(&mut self, probes: &mut impl Probes, limits: &Goal) -> Result<(), Interrupted> {
        let (cancel, deadline) = (limits.cancel.clone(), limits.deadline);
        let goal = Goal { solutions: u64::MAX, cancel, deadline, ..Goal::UNIQUE };
        let mut feed = ProbeFeed { probes, tags: Vec::new(), has_ended: false, was_cut: false };
        self.0.solve_feed(&mut feed, &goal);
        if feed.has_ended && !feed.was_cut { Ok(()) } else { Err(Interrupted) }
    }
}

struct ProbeFeed<'a, P: Probes> {
    probes: &'a mut P,
    /// Of each search so far.
    tags: Vec<P::Tag>,
    has_ended: bool,
    was_cut: bool,
}

impl<P: Probes> Feed for ProbeFeed<'_, P> {
    fn next(&mut self, masks: &mut [u16; CELLS]) -> ControlFlow<()> {
        match (!self.was_cut).then(|| self.probes.next(masks)).flatten() {
            Some(tag) => {
                self.tags.push(tag);
                Continue(())
            }
            None => {
                self.has_ended = true;
                Break(())
            }
        }
    }

    fn finish(&mut self, index: usize, outcome: &Outcome) {
        if outcome.is_exhaustive() {
            self.probes.exhausted(self.tags[index]);
        }
        self.was_cut |= outcome.status() == Status::LimitReached;
    }

    fn wants_solutions(&self) -> bool {
        true
    }

    fn take_solution(&mut self, index: usize, solution: &Sudoku) -> ControlFlow<()> {
        self.probes.found(self.tags[index], solution)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Generator;
    use crate::grid::ALL_DIGITS;
    use crate::solver::{Mode, Options, SimdLevel, Solver};

    /// It lists the solutions of each puzzle, up to a number.
    struct Lists<'a> {
        puzzles: &'a [Sudoku],
        /// The solutions, and whether those were all.
        found: Vec<(Vec<Sudoku>, bool)>,
    }

    const MOST: usize = 40;

    impl Probes for Lists<'_> {
        type Tag = usize;

        fn next(&mut self, masks: &mut [u16; CELLS]) -> Option<usize> {
            let puzzle = self.puzzles.get(self.found.len())?;
            *masks = puzzle.0.map(|value| if value == 0 { ALL_DIGITS } else { 1 << (value - 1) });
            self.found.push((Vec::new(), false));
            Some(self.found.len() - 1)
        }

        fn found(&mut self, index: usize, solution: &Sudoku) -> ControlFlow<()> {
            self.found[index].0.push(*solution);
            if self.found[index].0.len() < MOST { Continue(()) } else { Break(()) }
        }

        fn exhausted(&mut self, index: usize) {
            self.found[index].1 = true;
        }
    }

    #[test]
    fn probes_agree_with_the_oracle_at_each_level() {
        let mut puzzles = Generator::new(1).generate(0..100).unwrap();
        puzzles.iter_mut().for_each(|puzzle| puzzle.0[..3].fill(0));
        let options = Options::new().strategy("bitboard").mode(Mode::CountUpTo(MOST as u64));
        let expected = Solver::for_constants(&options).solve_batch(&puzzles);
        for level in SimdLevel::available() {
            let mut lists = Lists { puzzles: &puzzles, found: Vec::new() };
            let mut prober = Prober(lanes::for_auto(Available::new(Some(level)).unwrap()));
            assert_eq!(prober.run(&mut lists, &Goal::UNIQUE), Ok(()));
            for ((puzzle, outcome), (solutions, is_all)) in
                puzzles.iter().zip(&expected).zip(lists.found)
            {
                let distinct: std::collections::HashSet<_> = solutions.iter().collect();
                assert!(
                    distinct.len() == solutions.len()
                        && solutions.iter().all(|it| it.solves(puzzle))
                );
                let counted = (outcome.solution_count(), outcome.is_exhaustive());
                assert_eq!((solutions.len() as u64, is_all), counted, "{puzzle} at {level}");
            }
        }
    }
}
