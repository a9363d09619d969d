//! One puzzle in the making. It stops whenever it needs a verdict, so that many can share the lanes.
//!
//! A *pass* tries to remove each orbit of clues once, in random order. If too many clues are left,
//! the next pass starts from the best so far with a few put back, which finds fewer clues much sooner
//! than new grids do.

use super::GenerateError;
use super::fill::full_grid;
use super::plan::Plan;
use crate::grid::Random;
use crate::human::Rater;

const PASSES_PER_GRID: u64 = 1000;
const ORBITS_PUT_BACK: usize = 3;

/// What a pass costs beside its tests, in tests. It bounds a search whose passes need none.
const EFFORT_PER_PASS: u64 = 20;

pub(super) struct Draft<'a> {
    plan: &'a Plan,
    random: Random,
    solution: Vec<u8>,
    /// The puzzle. While a verdict is awaited, it lacks the orbit on trial.
    pub values: Vec<u8>,
    clues: usize,
    /// The values that each unit's clues hold.
    used: Vec<u64>,
    /// The orbits that this pass has yet to try, the last one first.
    untried: Vec<usize>,
    on_trial: usize,
    /// The pass ends at this number of clues.
    aim: usize,
    /// The puzzle with the fewest clues on this grid, and their number.
    best: (Vec<u8>, usize),
    passes: u64,
    effort: u64,
}

impl<'a> Draft<'a> {
    pub fn new(plan: &'a Plan, number: u64) -> Result<Self, GenerateError> {
        let (solution, values, clues, used, untried, on_trial, aim, best, passes, effort) =
            Default::default();
        let random = Random::new(plan.seed, number);
        let mut draft = Self {
            plan,
            random,
            solution,
            values,
            clues,
            used,
            untried,
            on_trial,
            aim,
            best,
            passes,
            effort,
        };
        draft.start_on_new_grid().map(|()| draft)
    }

    pub fn clues(&self) -> usize {
        self.clues
    }

    /// Works until it needs to know whether `values` has one solution, or else is done.
    pub fn needs_verdict(&mut self) -> Result<bool, GenerateError> {
        let plan = self.plan;
        let (least, most) =
            plan.clues.as_ref().map_or((0, usize::MAX), |it| (*it.start(), *it.end()));
        loop {
            while let Some(orbit) = self.untried.pop().filter(|_| self.clues > self.aim) {
                if self.clues < least + plan.orbits[orbit].len() {
                    continue;
                }
                self.toggle(orbit);
                if !plan.orbits[orbit].iter().all(|&cell| self.is_single(cell)) {
                    (self.on_trial, self.effort) = (orbit, self.effort + 1);
                    return Ok(true);
                }
            }
            let level = || Rater::default().level(&plan.shape, &self.values, &self.solution);
            if self.clues <= most
                && plan.levels.as_ref().is_none_or(|wanted| wanted.contains(&level()))
            {
                return Ok(false);
            }
            (self.passes, self.effort) = (self.passes + 1, self.effort + EFFORT_PER_PASS);
            if self.effort > plan.most_effort() {
                return Err(plan.gave_up());
            } else if self.clues > most && !self.passes.is_multiple_of(PASSES_PER_GRID) {
                self.start_from_best();
            } else {
                self.start_on_new_grid()?;
            }
        }
    }

    pub fn take_verdict(&mut self, is_unique: bool) {
        if !is_unique {
            self.toggle(self.on_trial);
        }
    }

    fn start_on_new_grid(&mut self) -> Result<(), GenerateError> {
        let Plan { shape, orbits, clues, .. } = self.plan;
        self.solution = full_grid(self.plan, &mut self.random)?;
        self.values.clone_from(&self.solution);
        (self.clues, self.best.1) = (shape.cells(), usize::MAX);
        self.used = vec![shape.all_values(); shape.units().len()];
        self.aim = clues
            .as_ref()
            .map_or(0, |it| it.start() + self.random.below(it.end() - it.start() + 1));
        self.untried = (0..orbits.len()).collect();
        self.random.shuffle(&mut self.untried);
        Ok(())
    }

    fn start_from_best(&mut self) {
        if self.clues <= self.best.1 {
            self.best = (self.values.clone(), self.clues);
        }
        let orbits = &self.plan.orbits;
        let mut order: Vec<usize> = (0..orbits.len()).collect();
        self.random.shuffle(&mut order);
        let (old, absent): (Vec<usize>, Vec<usize>) =
            order.iter().partition(|&&orbit| self.best.0[orbits[orbit][0]] != 0);
        // The clues that were put back go last, or they would be the first to go again.
        self.untried = absent.into_iter().take(ORBITS_PUT_BACK).chain(old).collect();
        for orbit in order {
            if self.untried.contains(&orbit) != (self.values[orbits[orbit][0]] != 0) {
                self.toggle(orbit);
            }
        }
    }

    /// Removes the clues of an orbit, or puts them back.
    fn toggle(&mut self, orbit: usize) {
        for &cell in &self.plan.orbits[orbit] {
            let value = self.solution[cell];
            self.values[cell] ^= value;
            self.clues = if self.values[cell] == 0 { self.clues - 1 } else { self.clues + 1 };
            self.plan.shape.units_of(cell).for_each(|unit| self.used[unit] ^= 1 << (value - 1));
        }
    }

    /// Whether the clues force a blank cell at a glance. Most removals need no more proof.
    fn is_single(&self, cell: usize) -> bool {
        let (shape, own) = (&self.plan.shape, 1 << (self.solution[cell] - 1));
        let barred = |cell| shape.units_of(cell).fold(0, |barred, unit| barred | self.used[unit]);
        let is_no_rival =
            |other: usize| self.values[other] != 0 || other == cell || barred(other) & own != 0;
        barred(cell) | own == shape.all_values()
            || shape.units_of(cell).any(|unit| shape.unit(unit).all(is_no_rival))
    }
}
