//! Tells which assumptions are worth the ordered search for plain cycles and chains.
//!
//! Which facts an assumption reaches within so many links does not depend on the order. So each assumption gets one bit, its *lane*, and
//! all of them advance together by two links in each wave.
//!
//! A chain shows as a lane that reaches the opposite of its assumption. Cycles show indirectly. A candidate that a cycle removes sees a true
//! and a false fact of it. Assuming that candidate therefore runs round the cycle in both directions, and makes each of its candidates both true
//! and false. That takes at most two facts more than the cycle has.

use std::array::from_fn;
use std::ops::Range;

use super::marks::{CANDIDATES, CONSTRAINTS, Fact, Marks};
use crate::grid::CELLS;

const WORDS: usize = 4;
pub(super) const LANES: usize = WORDS * 64;

type Lanes = [u64; WORDS];

const NO_LANES: Lanes = [0; WORDS];

/// The open constraints of some marks. Candidates are numbered without gaps here, so that a wave touches little memory.
pub(super) struct Sieve {
    pub candidates: Vec<usize>,
    number_of: [u16; CANDIDATES],
    /// The candidates of the constraints, end to end.
    members: Vec<u16>,
    /// Where each constraint lies in `members`. Those of cells come first.
    constraints: Vec<Range<usize>>,
    /// The constraints that have two candidates. Those of cells come first.
    pairs: Vec<[u16; 2]>,
    /// How many of `constraints`, and how many of `pairs`, belong to cells.
    of_cells: (usize, usize),
    /// For each candidate, the lanes in which it is false, and those in which it is true.
    falsehoods: Vec<Lanes>,
    truths: Vec<Lanes>,
}

impl Sieve {
    pub fn of(marks: &Marks) -> Self {
        let candidates: Vec<usize> = (0..CELLS).flat_map(|cell| marks.members(cell)).collect();
        let mut number_of = [0; CANDIDATES];
        for (number, &candidate) in candidates.iter().enumerate() {
            number_of[candidate] = number as u16;
        }
        let mut members = Vec::with_capacity(4 * candidates.len());
        let (mut constraints, mut pairs) =
            (Vec::with_capacity(CONSTRAINTS), Vec::with_capacity(CONSTRAINTS));
        let mut of_cells = (0, 0);
        for constraint in 0..CONSTRAINTS {
            if constraint == CELLS {
                of_cells = (constraints.len(), pairs.len());
            }
            let start = members.len();
            marks.members(constraint).for_each(|candidate| members.push(number_of[candidate]));
            if let [first, second] = members[start..] {
                pairs.push([first, second]);
            }
            if members.len() > start + 1 {
                constraints.push(start..members.len());
            }
        }
        let (falsehoods, truths) = (Vec::new(), Vec::new());
        Self { candidates, number_of, members, constraints, pairs, of_cells, falsehoods, truths }
    }

    /// Gives a lane to each of `sources`, which are at most [`LANES`].
    pub fn assume(&mut self, sources: &[Fact]) {
        for side in [&mut self.falsehoods, &mut self.truths] {
            side.clear();
            side.resize(self.candidates.len(), NO_LANES);
        }
        for (lane, source) in sources.iter().enumerate() {
            let side = if source.holds() { &mut self.truths } else { &mut self.falsehoods };
            side[usize::from(self.number_of[source.candidate()])][lane / 64] |= 1 << (lane % 64);
        }
    }

    /// Draws the false facts from the true ones, and then the true from the false. Returns whether any true fact is new.
    pub fn wave(&mut self, follows_cells: bool, follows_units: bool) -> bool {
        let (first, first_pair) = if follows_cells { (0, 0) } else { self.of_cells };
        let (falsehoods, truths) = (&mut self.falsehoods[..], &mut self.truths[..]);
        for constraint in &self.constraints[first..] {
            let members =
                self.members[constraint.clone()].iter().map(|&number| usize::from(number));
            let (mut once, mut twice) = (NO_LANES, NO_LANES);
            for own in members.clone().map(|member| truths[member]) {
                twice = from_fn(|word| twice[word] | once[word] & own[word]);
                once = from_fn(|word| once[word] | own[word]);
            }
            for member in members {
                let (own, before) = (truths[member], falsehoods[member]);
                falsehoods[member] =
                    from_fn(|word| before[word] | twice[word] | once[word] & !own[word]);
            }
        }
        let end_of_pairs = if follows_units { self.pairs.len() } else { self.of_cells.1 };
        let mut new = NO_LANES;
        for &[first, second] in &self.pairs[first_pair..end_of_pairs] {
            for (from, to) in [(first, second), (second, first)] {
                let (cause, before) = (falsehoods[usize::from(from)], truths[usize::from(to)]);
                new = from_fn(|word| new[word] | cause[word] & !before[word]);
                truths[usize::from(to)] = from_fn(|word| before[word] | cause[word]);
            }
        }
        new != NO_LANES
    }

    #[inline]
    pub fn has_reached(&self, lane: usize, fact: Fact) -> bool {
        let side = if fact.holds() { &self.truths } else { &self.falsehoods };
        side[usize::from(self.number_of[fact.candidate()])][lane / 64] >> (lane % 64) & 1 == 1
    }

    /// The candidates that are both true and false in one of `lanes`.
    pub fn contradicted(&self, lanes: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let mut chosen = NO_LANES;
        lanes.for_each(|lane| chosen[lane / 64] |= 1 << (lane % 64));
        let is_contradicted = move |&number: &usize| {
            let (truths, falsehoods) = (self.truths[number], self.falsehoods[number]);
            from_fn(|word| truths[word] & falsehoods[word] & chosen[word]) != NO_LANES
        };
        (0..self.candidates.len()).filter(is_contradicted).map(|number| self.candidates[number])
    }
}
