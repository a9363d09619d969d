//! Singles under 256 assumptions at once, with one bit for each.
//!
//! A *constraint* is a cell, or a digit in a unit: exactly one of its candidates is true. Each
//! candidate of the board has two vectors, whose bit `t` says how it stands in trial `t`:
//!
//! ```text
//!               trial 0 1 2 3 ...
//! r1c1 is 4   possible 1 0 1 1        until nothing changes, for each constraint:
//!             placed   1 0 0 0            where one candidate is placed, the others are not possible
//! r1c1 is 7   possible 0 1 1 0            where only one is possible, it is placed
//!             placed   0 1 0 0            where none is possible, or two are placed, the trial is dead
//! ```
//!
//! That is all of naked and hidden singles, and no more. The engine's sweep would not do: it also
//! applies locked candidates, which would lower a puzzle's depth.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use crate::grid::{units_of, values_in};
use crate::hunt::board::Board;

pub(super) const LANES: usize = 256;

/// It is above the 729 candidates, and a power of two, so that an index is cheap to keep in bounds.
const CAPACITY: usize = 1024;

const CONSTRAINTS: usize = 4 * 81;

/// A bit for each trial.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct TrialSet([u64; 4]);

impl TrialSet {
    const ALL: Self = Self([u64::MAX; 4]);

    fn insert(&mut self, trial: usize) {
        self.0[trial / 64 % 4] |= 1 << (trial % 64);
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |word| values_in(self.0[word]).map(move |bit| word * 64 + bit))
    }
}

/// A digit in a cell.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: u8,
    pub mask: u16,
}

#[derive(Clone, Copy, Default)]
struct State {
    possible: TrialSet,
    placed: TrialSet,
}

/// The indices of its candidates.
#[derive(Clone, Copy, Default)]
struct Constraint {
    members: [u16; 9],
    count: u16,
}

/// How the trials ended. Any other is stuck.
pub(super) struct Ends {
    pub dead: TrialSet,
    pub solved: TrialSet,
}

pub(in crate::hunt) struct Trials {
    pub level: Level,
    /// Those of the board's open cells.
    candidates: Vec<Candidate>,
    constraints: Vec<Constraint>,
    states: Box<[State; CAPACITY]>,
    started: TrialSet,
}

impl Default for Trials {
    fn default() -> Self {
        Self {
            level: Level::new(),
            candidates: Vec::new(),
            constraints: Vec::new(),
            states: Box::new([State::default(); CAPACITY]),
            started: TrialSet::default(),
        }
    }
}

impl Trials {
    /// Makes `board` the one that the trials start from.
    pub(super) fn load(&mut self, board: &Board) {
        self.candidates.clear();
        self.constraints.clear();
        self.constraints.resize(CONSTRAINTS, Constraint::default());
        for cell in board.open {
            let [row, column, square] = units_of(cell);
            for bit in values_in(board.masks[cell].into()) {
                let of_digit = 81 + bit * 27;
                for number in [cell, of_digit + row, of_digit + column, of_digit + square] {
                    let constraint = &mut self.constraints[number];
                    constraint.members[usize::from(constraint.count)] =
                        self.candidates.len() as u16;
                    constraint.count += 1;
                }
                self.candidates.push(Candidate { cell: cell as u8, mask: 1 << bit });
            }
        }
        self.constraints.retain(|constraint| constraint.count > 0);
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Forgets all assumptions.
    pub(super) fn clear(&mut self) {
        let unknown = State { possible: TrialSet::ALL, placed: TrialSet::default() };
        self.states[..self.candidates.len()].fill(unknown);
        self.started = TrialSet::default();
    }

    /// Places the candidate with this index in one trial.
    #[inline]
    pub(super) fn assume(&mut self, trial: usize, candidate: usize) {
        self.states[candidate].placed.insert(trial);
        self.started.insert(trial);
    }

    /// Runs each trial that has an assumption to its end.
    pub(super) fn run(&mut self) -> Ends {
        dispatch!(self.level, simd => self.run_with(simd))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S) -> Ends {
        let (none, started) = (u64x4::splat(simd, 0), u64x4::simd_from(simd, self.started.0));
        let mut dead = none;
        loop {
            let mut sweep = Sweep { dead, changed: none, open: none };
            for constraint in &self.constraints {
                let members = &constraint.members[..usize::from(constraint.count)];
                sweep.apply(members, &mut self.states);
            }
            dead = sweep.dead;
            if (sweep.changed & !dead).simd_eq(0).all_true() {
                let solved = started & !dead & !sweep.open;
                return Ends { dead: TrialSet(dead.into()), solved: TrialSet(solved.into()) };
            }
        }
    }
}

/// The trials in which a visit to each constraint has seen something.
struct Sweep<S: Simd> {
    dead: u64x4<S>,
    changed: u64x4<S>,
    /// A constraint has two possible candidates.
    open: u64x4<S>,
}

impl<S: Simd> Sweep<S> {
    #[inline(always)]
    fn apply(&mut self, members: &[u16], states: &mut [State; CAPACITY]) {
        let simd = self.dead.simd;
        let vector = |set: TrialSet| u64x4::simd_from(simd, set.0);
        let none = u64x4::splat(simd, 0);
        let (mut one_possible, mut two_possible, mut one_placed) = (none, none, none);
        for &member in members {
            let state = &states[usize::from(member) % CAPACITY];
            two_possible |= one_possible & vector(state.possible);
            one_possible |= vector(state.possible);
            self.dead |= one_placed & vector(state.placed);
            one_placed |= vector(state.placed);
        }
        self.dead |= !one_possible;
        self.open |= two_possible;
        // Something is removed where both hold, and something is placed where neither does.
        self.changed |= !(one_placed ^ two_possible);
        for &member in members {
            let state = &mut states[usize::from(member) % CAPACITY];
            let possible = vector(state.possible) & (vector(state.placed) | !one_placed);
            state.placed.0 = (vector(state.placed) | (possible & !two_possible)).into();
            state.possible.0 = possible.into();
        }
    }
}
