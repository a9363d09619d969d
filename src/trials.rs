//! Singles under 256 assumptions at once, with one bit for each.
//!
//! A *mark* is a digit in a cell. A *constraint* is a cell, or a digit in a unit: exactly one of its marks
//! is true. Each mark has two sets, whose bit `t` says how it stands in trial `t`:
//!
//! ```text
//!              trial 0 1 2 3 ...
//! r1c1 is 4   is out 0 1 0 0        for each constraint:
//!             holds  1 0 0 0            a member is out where another holds
//! r1c1 is 7   is out 1 0 0 1            a member holds where all the others are out
//!             holds  0 1 0 0            where all are out, the trial is dead
//! ```
//!
//! That is all of naked and hidden singles, and no more. The engine's sweep would not do: it also
//! applies locked candidates, which would lower a puzzle's depth and shorten its chains.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use fearless_simd::{Level, dispatch};

use crate::grid::values_in;

/// The number of trials that run side by side.
pub(crate) const TRIALS: usize = 256;

/// A set of trials.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct TrialSet([u64; 4]);

impl TrialSet {
    pub const NONE: Self = Self([0; 4]);

    #[inline(always)]
    pub fn has(&self, trial: usize) -> bool {
        self.0[trial / 64] >> (trial % 64) & 1 == 1
    }

    #[inline(always)]
    fn insert(&mut self, trial: usize) {
        self.0[trial / 64] |= 1 << (trial % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, trial: usize) {
        self.0[trial / 64] &= !(1 << (trial % 64));
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |word| values_in(self.0[word]).map(move |bit| word * 64 + bit))
    }
}

impl BitOr for TrialSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for TrialSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for TrialSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for TrialSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}

/// The trials in which one mark holds, and those in which it is ruled out.
#[derive(Clone, Copy, Default)]
struct State {
    holds: TrialSet,
    is_out: TrialSet,
}

/// How the trials ended. Any other is stuck.
pub(crate) struct Ends {
    pub dead: TrialSet,
    pub solved: TrialSet,
}

/// The constraints of a board without singles, and the state of each trial. The caller numbers the marks from 0.
pub(crate) struct Trials {
    pub level: Level,
    /// For each number of members, those of all such constraints, end to end. Loops of one length
    /// are predicted well.
    groups: Vec<Vec<u32>>,
    /// Pairs of marks that share no constraint, and of which at most one is true. Only the separate steps heed them.
    rivals: Vec<[u32; 2]>,
    states: Vec<State>,
    /// The trials that have an assumption.
    pub started: TrialSet,
}

impl Default for Trials {
    fn default() -> Self {
        Self {
            level: Level::new(),
            groups: Vec::new(),
            rivals: Vec::new(),
            states: Vec::new(),
            started: TrialSet::NONE,
        }
    }
}

impl Trials {
    /// Forgets the constraints. The next ones have at most `most_members` each.
    pub fn clear_constraints(&mut self, most_members: usize) {
        self.groups.resize(most_members + 1, Vec::new());
        self.groups.iter_mut().for_each(Vec::clear);
        self.rivals.clear();
    }

    pub fn add_rivals(&mut self, pair: [u32; 2]) {
        self.rivals.push(pair);
    }

    /// Adds the constraint that exactly one of these `count` marks is true.
    #[inline]
    pub fn add_constraint(&mut self, count: usize, members: impl Iterator<Item = u32>) {
        self.groups[count].extend(members);
    }

    /// Forgets all assumptions. The board has so many `marks`.
    #[inline(always)]
    pub fn clear_assumptions(&mut self, marks: usize) {
        self.states.clear();
        self.states.resize(marks, State::default());
        self.started = TrialSet::NONE;
    }

    #[inline(always)]
    pub fn assume(&mut self, trial: usize, mark: usize) {
        self.states[mark].holds.insert(trial);
        self.started.insert(trial);
    }

    /// The trials in which `mark` is ruled out.
    #[inline(always)]
    pub fn is_out(&self, mark: usize) -> TrialSet {
        self.states[mark].is_out
    }

    /// Runs each trial that has an assumption to its end. A visit to a constraint applies both rules,
    /// which takes fewer passes than the separate steps below, but tells no length of a chain.
    pub fn settle(&mut self) -> Ends {
        dispatch!(self.level, _ => self.visit_until_settled())
    }

    #[inline(always)]
    fn visit_until_settled(&mut self) -> Ends {
        let (states, mut dead) = (&mut self.states[..], TrialSet::NONE);
        loop {
            let (mut unchanged, mut open) = (!TrialSet::NONE, TrialSet::NONE);
            for_each_constraint(
                &self.groups,
                #[inline(always)]
                |members| {
                    let (one_holds, two_hold) = count(members, |member| states[member].holds);
                    let (one_left, two_left) = count(members, |member| !states[member].is_out);
                    dead |= two_hold | !one_left;
                    open |= two_left;
                    // Something is ruled out where both are true, and something is placed where neither is.
                    unchanged = unchanged & (one_holds | two_left) & !(one_holds & two_left);
                    for &member in members {
                        let state = &mut states[member as usize];
                        state.is_out |= one_holds & !state.holds;
                        state.holds |= !(state.is_out | two_left);
                    }
                },
            );
            if !(unchanged | dead) == TrialSet::NONE {
                return Ends { dead, solved: self.started & !dead & !open };
            }
        }
    }

    #[inline(always)]
    pub fn rule_out_rivals(&mut self) {
        let states = &mut self.states[..];
        for_each_constraint(
            &self.groups,
            #[inline(always)]
            |members| {
                let (once, twice) = count(members, |member| states[member].holds);
                for &member in members {
                    let state = &mut states[member as usize];
                    state.is_out |= twice | (once & !state.holds);
                }
            },
        );
        for &[first, second] in &self.rivals {
            for (own, other) in [(first, second), (second, first)] {
                let holds = states[other as usize].holds;
                states[own as usize].is_out |= holds;
            }
        }
    }

    /// Returns the trials in which a new mark holds, and those in which a constraint cannot be met.
    #[inline(always)]
    pub fn place_singles(&mut self) -> (TrialSet, TrialSet) {
        let (states, mut grown, mut starved) =
            (&mut self.states[..], TrialSet::NONE, TrialSet::NONE);
        for_each_constraint(
            &self.groups,
            #[inline(always)]
            |members| {
                let (once, twice) = count(members, |member| !states[member].is_out);
                starved |= !once;
                for &member in members {
                    let state = &mut states[member as usize];
                    let new = !(twice | state.is_out | state.holds);
                    grown |= new;
                    state.holds |= new;
                }
            },
        );
        (grown, starved)
    }

    /// Places singles only along the constraints with two members. Returns the trials in which a new mark holds.
    #[inline(always)]
    pub fn follow_pairs(&mut self) -> TrialSet {
        let mut grown = TrialSet::NONE;
        for &[first, second] in self.groups[2].as_chunks().0 {
            for (own, other) in [(first, second), (second, first)] {
                let new = self.states[other as usize].is_out & !self.states[own as usize].holds;
                grown |= new;
                self.states[own as usize].holds |= new;
            }
        }
        grown
    }
}

/// Most constraints have two members or three, and get a copy of `visit` without inner loops.
#[inline(always)]
fn for_each_constraint(groups: &[Vec<u32>], mut visit: impl FnMut(&[u32])) {
    for members in groups[2].as_chunks::<2>().0 {
        visit(members);
    }
    for members in groups[3].as_chunks::<3>().0 {
        visit(members);
    }
    for (length, group) in groups.iter().enumerate().skip(4) {
        for members in group.chunks_exact(length) {
            visit(members);
        }
    }
}

/// The trials that are in the set of at least one member, and of at least two.
#[inline(always)]
fn count(members: &[u32], set_of: impl Fn(usize) -> TrialSet) -> (TrialSet, TrialSet) {
    let (mut once, mut twice) = (TrialSet::NONE, TrialSet::NONE);
    for &member in members {
        let set = set_of(member as usize);
        twice |= once & set;
        once |= set;
    }
    (once, twice)
}
