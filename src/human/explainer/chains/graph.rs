//! The links of some marks as a graph of bit sets, in which a search takes a whole wave at once.
//!
//! A constraint with two candidates gives two *arcs*. Each says that if one candidate, its *tail*, is false, then the other, its *head*, is true.
//! An arc leads to the arcs whose tails are rivals of its head:
//!
//! ```text
//!   assumption      first arc         second arc      conclusion
//!       a  ----  b  =======>  c  ----  d  =======>  e  ----  a
//!      true    false        true     false        true     false
//! ```
//!
//! Every path can also be read backwards, along the reversed arcs. So the arcs that end a chain are the reverse of those that start it.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::marks::{BOXES, CONSTRAINTS, Fact, HOMES, Marks, ROWS, constraint, member};
use crate::grid::{CELLS, values_in};
use crate::human::board::has_two;

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub head: u16,
    pub constraint: u16,
}

/// The arcs of `marks`, by cells, boxes, rows and columns. The arcs `2n` and `2n + 1` are the reverse of each other.
pub(super) fn arcs_of(marks: &Marks) -> Vec<Arc> {
    let (mut pairs, mut count) = ([0; CONSTRAINTS + 1], 0);
    let [rows, boxes] = [ROWS, BOXES].map(|unit| constraint(unit, 0));
    for constraints in [0..CELLS, boxes..CONSTRAINTS, rows..boxes] {
        for constraint in constraints {
            pairs[count] = constraint as u16;
            count += usize::from(has_two(marks.0[constraint].into()));
        }
    }
    let mut arcs = Vec::with_capacity(2 * count);
    for &constraint in &pairs[..count] {
        let bits = marks.0[usize::from(constraint)];
        let indices = [bits.trailing_zeros(), bits.ilog2()];
        arcs.extend(indices.map(|index| Arc { head: member(constraint, index), constraint }));
    }
    arcs
}

/// A set of up to `64 * WORDS` arcs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arcs<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Arcs<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    #[inline]
    pub fn only(arc: usize) -> Self {
        Self(from_fn(|word| u64::from(word == arc / 64) << (arc % 64)))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn contains(&self, arc: usize) -> bool {
        self.0[arc / 64] >> (arc % 64) & 1 == 1
    }

    #[inline]
    pub fn reversed(self) -> Self {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        Self(self.0.map(|word| (word & EVEN) << 1 | word >> 1 & EVEN))
    }

    #[inline]
    pub fn for_each(self, mut take: impl FnMut(usize)) {
        for (word, bits) in self.0.into_iter().enumerate() {
            values_in(bits).for_each(|bit| take(word * 64 + bit));
        }
    }
}

impl<const WORDS: usize> BitOr for Arcs<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> BitOrAssign for Arcs<WORDS> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const WORDS: usize> BitAnd for Arcs<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> Not for Arcs<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

pub(super) struct Graph<'a, const WORDS: usize> {
    pub arcs: &'a [Arc],
    /// The arcs within a cell.
    pub of_cells: Arcs<WORDS>,
    /// For each digit, its arcs within a unit.
    pub of_digit: [Arcs<WORDS>; 9],
    /// For each constraint, the arcs whose tails are in it.
    tails_in: [Arcs<WORDS>; CONSTRAINTS],
    /// For each arc, those that it leads to, except those with its own tail or its own head.
    pub next: Vec<Arcs<WORDS>>,
}

impl<'a, const WORDS: usize> Graph<'a, WORDS> {
    #[inline]
    pub fn new(arcs: &'a [Arc]) -> Self {
        let mut graph = Self {
            arcs,
            of_cells: Arcs::NONE,
            of_digit: [Arcs::NONE; 9],
            tails_in: [Arcs::NONE; CONSTRAINTS],
            next: Vec::new(),
        };
        for (index, arc) in arcs.iter().enumerate() {
            let (own, tail) = (Arcs::only(index), graph.tail(index));
            HOMES[tail].iter().for_each(|home| graph.tails_in[usize::from(home.constraint)] |= own);
            if usize::from(arc.constraint) < CELLS {
                graph.of_cells |= own;
            } else {
                graph.of_digit[tail % 9] |= own;
            }
        }
        let next = |arc| {
            let (head, tail) = (graph.head(arc), graph.tail(arc));
            graph.after_true(head) & !graph.after_false(tail) & !graph.after_false(head).reversed()
        };
        graph.next = (0..arcs.len()).map(next).collect();
        graph
    }

    #[inline]
    pub fn head(&self, arc: usize) -> usize {
        self.arcs[arc].head.into()
    }

    #[inline]
    pub fn tail(&self, arc: usize) -> usize {
        self.head(arc ^ 1)
    }

    /// The arcs whose tail is `candidate`. It is all that its cell and its box have in common.
    #[inline]
    pub fn after_false(&self, candidate: usize) -> Arcs<WORDS> {
        let [cell, in_box, ..] = HOMES[candidate].map(|home| usize::from(home.constraint));
        self.tails_in[cell] & self.tails_in[in_box]
    }

    /// The arcs whose tails are rivals of `candidate`.
    #[inline(always)]
    pub fn after_true(&self, candidate: usize) -> Arcs<WORDS> {
        union_of_homes(&self.tails_in, candidate) & !self.after_false(candidate)
    }

    /// The first arcs of the paths from `fact`.
    #[inline]
    pub fn after(&self, fact: Fact) -> Arcs<WORDS> {
        if fact.holds() {
            self.after_true(fact.candidate())
        } else {
            self.after_false(fact.candidate())
        }
    }

    /// The arcs of `allowed` that are one step further from `first` in each wave. The first wave is `first` itself.
    #[inline]
    pub fn waves(
        &self,
        first: Arcs<WORDS>,
        allowed: Arcs<WORDS>,
    ) -> impl Iterator<Item = Arcs<WORDS>> {
        let (mut unseen, mut last) = (allowed, None::<Arcs<WORDS>>);
        std::iter::from_fn(move || {
            let mut wave = first;
            if let Some(last) = last {
                wave = Arcs::NONE;
                last.for_each(|arc| wave |= self.next[arc]);
            }
            wave = wave & unseen;
            (unseen, last) = (unseen & !wave, Some(wave));
            (!wave.is_empty()).then_some(wave)
        })
    }

    /// The arcs of the shortest chain that starts with one of `first`, if it has at most `most`. The search meets its own reverse half way.
    #[inline]
    pub fn shortest_chain(
        &self,
        first: Arcs<WORDS>,
        allowed: Arcs<WORDS>,
        most: usize,
    ) -> Option<usize> {
        let mut before = Arcs::NONE;
        for (wave, distance) in self.waves(first, allowed).take(most / 2 + 1).zip(1..) {
            if wave.reversed().meets(before | wave) {
                let length = 2 * distance - 1 - usize::from(wave.reversed().meets(before));
                return (length <= most).then_some(length);
            }
            before = wave;
        }
        None
    }

    /// For each arc, all that it leads to in one step or more.
    pub fn closure(&self) -> Vec<Arcs<WORDS>> {
        let mut reach = self.next.clone();
        for arc in 0..reach.len() {
            let (mut reached, mut wave) = (reach[arc], reach[arc]);
            while !wave.is_empty() {
                // What an earlier arc leads to is complete, and need not be followed.
                let mut further = [Arcs::NONE; 2];
                wave.for_each(|other| further[usize::from(other < arc)] |= reach[other]);
                let [open, complete] = further;
                wave = open & !(reached | complete);
                reached |= open | complete;
            }
            reach[arc] = reached;
        }
        reach
    }
}

/// The union of the sets of the four constraints of `candidate`.
#[inline]
pub(super) fn union_of_homes<const WORDS: usize>(
    sets: &[Arcs<WORDS>; CONSTRAINTS],
    candidate: usize,
) -> Arcs<WORDS> {
    HOMES[candidate].iter().fold(Arcs::NONE, |all, home| all | sets[usize::from(home.constraint)])
}
