//! Assuming each of many marks, to see which lead to a contradiction.
//!
//! The trials run side by side, one in each bit. Every open mark has the set of trials in which it
//! holds, and the set in which it is ruled out. A round updates both:
//!
//! ```text
//! for each constraint:  a member is ruled out where another holds
//! for each constraint:  a member holds where all the others are ruled out
//! ```

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use fearless_simd::{Level, dispatch};

use super::board::Board;
use super::cover::Mark;
use crate::grid::values_in;

/// What may be inferred from an assumption.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// As [`Rule::Chain`], but only about the assumed digit.
    XChain,
    /// A mark holds if it was one of only two that could meet a constraint, and the other is ruled
    /// out. The chain must end by ruling out its own start.
    Chain,
    /// Any single, and any contradiction.
    Forcing,
}

impl Rule {
    /// The constraints of `board` that it uses.
    pub fn first_constraint(self, board: &Board) -> usize {
        if self == Self::XChain { board.cover.cells } else { 0 }
    }
}

/// A set of trials.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
struct Bits([u64; 4]);

impl Bits {
    const COUNT: usize = 256;
    const NONE: Self = Self([0; 4]);

    #[inline(always)]
    fn has(&self, trial: usize) -> bool {
        self.0[trial / 64] >> (trial % 64) & 1 == 1
    }

    #[inline(always)]
    fn insert(&mut self, trial: usize) {
        self.0[trial / 64] |= 1 << (trial % 64);
    }
}

impl BitOr for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for Bits {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for Bits {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}

/// The trials in which one mark holds, and those in which it is ruled out.
#[derive(Clone, Copy, Default)]
struct State {
    holds: Bits,
    is_out: Bits,
}

/// The memory of the trials, which is used again.
#[derive(Default)]
pub(super) struct Trials {
    marks: Vec<Mark>,
    /// The index of each open mark among those, by its cell and its digit.
    indices: Vec<u32>,
    /// For each number of members, those of all such constraints, end to end. Loops of one length
    /// are predicted well.
    groups: Vec<Vec<u32>>,
    states: Vec<State>,
}

impl Trials {
    /// Returns the least length at which a mark that `is_tried` is refuted, and all that are refuted at
    /// that length or within `free_length`. A length counts a chain's strong links, or else the
    /// rounds of placing. `board` has no single.
    pub fn refute(
        &mut self,
        board: &Board,
        rule: Rule,
        free_length: usize,
        is_tried: impl Fn(Mark) -> bool,
    ) -> Option<(usize, Vec<Mark>)> {
        self.load(board, rule);
        let tried: Vec<usize> =
            (0..self.marks.len()).filter(|&it| is_tried(self.marks[it])).collect();
        let mut refuted = Vec::new();
        let mut shortest = usize::MAX;
        for starts in tried.chunks(Bits::COUNT) {
            let lengths = (free_length, shortest.max(free_length));
            dispatch!(Level::new(), _ => self.run(starts, rule, lengths, &mut refuted));
            shortest = refuted.iter().map(|&(length, _)| length).min().unwrap_or(usize::MAX);
        }
        refuted.retain(|&(length, _)| length <= shortest.max(free_length));
        let marks: Vec<Mark> = refuted.into_iter().map(|(_, mark)| mark).collect();
        (!marks.is_empty()).then_some((shortest, marks))
    }

    fn load(&mut self, board: &Board, rule: Rule) {
        let (cover, size) = (&*board.cover, board.cover.size);
        self.marks.clear();
        self.indices.resize(cover.cells * size, 0);
        self.groups.resize(size + 1, Vec::new());
        self.groups.iter_mut().for_each(Vec::clear);
        for (cell, &digits) in board.options[..cover.cells].iter().enumerate() {
            let first = self.marks.len() as u32;
            for digit in values_in(digits) {
                self.indices[cell * size + digit] = self.marks.len() as u32;
                self.marks.push(Mark { cell, digit });
            }
            if cell >= rule.first_constraint(board) {
                let members = first..self.marks.len() as u32;
                self.groups[members.len()].extend(members);
            }
        }
        for unit in 0..cover.units {
            let cells = cover.cells_of(unit);
            for (digit, &places) in board.places_in(unit).iter().enumerate() {
                let group = &mut self.groups[places.count_ones() as usize];
                values_in(places).for_each(|at| group.push(self.indices[cells[at] * size + digit]));
            }
        }
    }

    /// Adds the starts that are refuted, with their lengths. It stops at the first length that has
    /// any, but not before `least`, and at `most` in any case.
    #[inline(always)]
    fn run(
        &mut self,
        starts: &[usize],
        rule: Rule,
        (least, most): (usize, usize),
        refuted: &mut Vec<(usize, Mark)>,
    ) {
        self.states.clear();
        self.states.resize(self.marks.len(), State::default());
        let mut open = Bits::NONE;
        for (trial, &start) in starts.iter().enumerate() {
            self.states[start].holds.insert(trial);
            open.insert(trial);
        }
        let before = refuted.len();
        self.rule_out_rivals();
        for length in 1..=most {
            let (grown, starved) =
                if rule == Rule::Forcing { self.place_singles() } else { self.follow_pairs() };
            self.rule_out_rivals();
            for (word, trials) in open.0.into_iter().enumerate() {
                for trial in values_in(trials).map(|bit| word * 64 + bit) {
                    let own = &self.states[starts[trial]].is_out;
                    if (if rule == Rule::Forcing { &starved } else { own }).has(trial) {
                        refuted.push((length, self.marks[starts[trial]]));
                        open.0[word] ^= 1 << (trial % 64);
                    }
                }
            }
            open = open & grown;
            if open == Bits::NONE || (length >= least && refuted.len() > before) {
                return;
            }
        }
    }

    #[inline(always)]
    fn rule_out_rivals(&mut self) {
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
    }

    /// Returns the trials in which a new mark holds, and those in which a constraint cannot be met.
    #[inline(always)]
    fn place_singles(&mut self) -> (Bits, Bits) {
        let (states, mut grown, mut starved) = (&mut self.states[..], Bits::NONE, Bits::NONE);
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

    /// The same along the constraints with two members, none of which counts as starved.
    #[inline(always)]
    fn follow_pairs(&mut self) -> (Bits, Bits) {
        let mut grown = Bits::NONE;
        for &[first, second] in self.groups[2].as_chunks().0 {
            for (own, other) in [(first, second), (second, first)] {
                let new = self.states[other as usize].is_out & !self.states[own as usize].holds;
                grown |= new;
                self.states[own as usize].holds |= new;
            }
        }
        (grown, Bits::NONE)
    }
}

/// Most have two members or three, and get a copy of `visit` without inner loops.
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
fn count(members: &[u32], set_of: impl Fn(usize) -> Bits) -> (Bits, Bits) {
    let (mut once, mut twice) = (Bits::NONE, Bits::NONE);
    for &member in members {
        let set = set_of(member as usize);
        twice |= once & set;
        once |= set;
    }
    (once, twice)
}
