//! One puzzle in the making. It stops whenever it needs the solver, so that many can share the lanes.
//!
//! A *pass* tries to remove each orbit of clues once, in random order. If too many clues are left,
//! the next pass starts from the best so far with a few put back, which finds fewer clues much sooner
//! than new grids do.

use std::time::{Duration, Instant};

use super::GenerateError;
use super::difficulty::Judge;
use super::glance::Glance;
use super::plan::Plan;
use crate::grid::Random;
use crate::solver::{Goal, Outcome};

const PASSES_PER_GRID: u64 = 1000;
const ORBITS_PUT_BACK: usize = 3;

/// What a pass costs beside its tests, in tests. It bounds a search whose passes need none.
const EFFORT_PER_PASS: u64 = 20;

/// On large grids, proofs soon get out of reach as clues go. Without a timeout, a puzzle is given up once its long
/// proofs have taken so many nodes in all. At 25x25 that is some tens of seconds.
const MOST_NODES: u64 = 1_000_000;
const LONG_PROOF: u64 = 2000;

/// What a draft waits for.
pub(super) enum Need {
    Grid,
    Verdict,
    /// It is done.
    Nothing,
}

/// What is known of the clues on trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Spared,
    Needed,
    /// The budget has run out.
    OutOfReach,
}

pub(super) struct Draft<'a> {
    plan: &'a Plan,
    pub random: Random,
    /// It is empty until the draft has been given its first grid.
    pub solution: Vec<u8>,
    /// The puzzle. While a verdict is awaited, it lacks the orbit on trial.
    pub values: Vec<u8>,
    clues: usize,
    glance: Glance,
    /// The orbits that this pass has yet to try, the last one first.
    untried: Vec<u16>,
    on_trial: usize,
    /// The pass ends at this number of clues.
    aim: usize,
    /// The puzzle with the fewest clues on this grid, and their number.
    best: (Vec<u8>, usize),
    passes: u64,
    effort: u64,
    /// Its share of the time that the tests have taken, and the nodes of the long ones.
    pub spent: Duration,
    long_nodes: u64,
    is_out_of_reach: bool,
}

impl<'a> Draft<'a> {
    pub fn new(plan: &'a Plan, number: u64) -> Self {
        Self {
            plan,
            random: Random::new(plan.seed, number),
            solution: Vec::new(),
            values: Vec::new(),
            clues: 0,
            glance: Glance::Other(Vec::new()),
            untried: Vec::new(),
            on_trial: 0,
            aim: 0,
            best: (Vec::new(), usize::MAX),
            passes: 0,
            effort: 0,
            spent: Duration::ZERO,
            long_nodes: 0,
            is_out_of_reach: false,
        }
    }

    /// The cells whose clues it has just removed.
    pub fn on_trial(&self) -> &[usize] {
        &self.plan.orbits[self.on_trial]
    }

    /// `goal` with what is left of this puzzle's budget.
    pub fn within_budget(&self, goal: &Goal) -> Goal {
        match self.plan.timeout {
            Some(timeout) => {
                Goal { timeout: Some(timeout.saturating_sub(self.spent)), ..goal.clone() }
            }
            None => Goal {
                max_nodes: MOST_NODES.saturating_sub(self.long_nodes).max(1),
                ..goal.clone()
            },
        }
    }

    pub fn spend_on<S>(&mut self, test: &Outcome<S>) {
        self.spent += test.time();
        self.long_nodes += if test.nodes() > LONG_PROOF { test.nodes() } else { 0 };
    }

    /// Works until it needs the solver, or else is done.
    pub fn next_need(&mut self, judge: &mut Judge<'_>) -> Result<Need, GenerateError> {
        let plan = self.plan;
        if self.solution.is_empty() {
            return Ok(Need::Grid);
        }
        if self.is_out_of_reach {
            return Err(self.out_of_reach());
        }
        let (least, most) =
            plan.clues.as_ref().map_or((0, usize::MAX), |it| (*it.start(), *it.end()));
        loop {
            while let Some(orbit) =
                self.untried.pop().map(usize::from).filter(|_| self.clues > self.aim)
            {
                if self.clues < least + plan.orbits[orbit].len() {
                    continue;
                }
                self.toggle(orbit);
                let is_single = |&cell: &usize| {
                    self.glance.is_single(&plan.shape, &self.values, cell, self.solution[cell])
                };
                if !plan.orbits[orbit].iter().all(is_single) {
                    (self.on_trial, self.effort) = (orbit, self.effort + 1);
                    if self.is_out_of_time() {
                        self.toggle(orbit);
                        return Err(self.out_of_reach());
                    }
                    return Ok(Need::Verdict);
                }
            }
            if self.clues <= most && self.has_wanted_difficulty(judge)? {
                return Ok(Need::Nothing);
            }
            (self.passes, self.effort) = (self.passes + 1, self.effort + EFFORT_PER_PASS);
            if self.effort > plan.most_effort() || self.is_out_of_time() {
                return Err(plan.gave_up());
            } else if self.clues > most && !self.passes.is_multiple_of(PASSES_PER_GRID) {
                self.start_from_best();
            } else {
                return Ok(Need::Grid);
            }
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.plan.timeout.is_some_and(|timeout| self.spent >= timeout)
    }

    fn has_wanted_difficulty(&mut self, judge: &mut Judge<'_>) -> Result<bool, GenerateError> {
        if self.plan.difficulty.is_any() {
            return Ok(true);
        }
        let began = Instant::now();
        let verdict = self.plan.is_accepted(judge, (&self.values, &self.solution), self.spent);
        self.spent += began.elapsed();
        verdict
    }

    pub fn take_verdict(&mut self, verdict: Verdict) {
        self.is_out_of_reach = verdict == Verdict::OutOfReach;
        if verdict != Verdict::Spared {
            self.toggle(self.on_trial);
        }
    }

    /// Tells how close it has come. The clues on trial are back in their cells.
    fn out_of_reach(&self) -> GenerateError {
        // Earlier passes have had their proofs, so it is the wishes that are out of reach.
        if self.passes > 0 && self.is_out_of_time() {
            return self.plan.gave_up();
        }
        let Plan { shape, orbits, .. } = self.plan;
        let untested: usize = self
            .untried
            .iter()
            .map(|&it| it.into())
            .chain([self.on_trial])
            .map(|orbit| orbits[orbit].len())
            .sum();
        GenerateError::gave_up(format!(
            "proving that a {shape} puzzle has one solution takes too long at {} clues, of which {untested} are still to be tested; ask for more clues, or give a longer timeout",
            self.clues
        ))
    }

    /// Begins a pass with all clues of `solution`.
    pub fn start_on(&mut self, solution: Vec<u8>) {
        let Plan { shape, orbits, clues, .. } = self.plan;
        self.solution = solution;
        self.values.clone_from(&self.solution);
        (self.clues, self.best.1) = (shape.cells(), usize::MAX);
        self.glance = Glance::of_full_grid(shape);
        self.aim = clues
            .as_ref()
            .map_or(0, |it| it.start() + self.random.below(it.end() - it.start() + 1));
        self.untried = (0..orbits.len() as u16).collect();
        self.random.shuffle(&mut self.untried);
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
        self.untried =
            absent.into_iter().take(ORBITS_PUT_BACK).chain(old).map(|it| it as u16).collect();
        for orbit in order {
            if self.untried.contains(&(orbit as u16)) != (self.values[orbits[orbit][0]] != 0) {
                self.toggle(orbit);
            }
        }
    }

    /// Removes the clues of an orbit, or puts them back.
    #[inline]
    fn toggle(&mut self, orbit: usize) {
        for &cell in &self.plan.orbits[orbit] {
            let value = self.solution[cell];
            self.values[cell] ^= value;
            self.clues = if self.values[cell] == 0 { self.clues - 1 } else { self.clues + 1 };
            self.glance.toggle(&self.plan.shape, cell, value);
        }
    }
}
