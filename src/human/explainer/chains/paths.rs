//! The paths that a breadth-first search from one assumption finds. A path is a list of arcs.
//!
//! A fact keeps the first derivation that reaches it. Of its shortest paths, that is the one whose links come first.

use super::findings::Inference;
use super::graph::{Arcs, Graph};
use super::marks::{Fact, Marks, shared_home};
use crate::grid::CELLS;
use crate::human::explainer::cells::{PEERS, cells_in};

pub(super) struct Paths<'a, const WORDS: usize> {
    pub graph: &'a Graph<'a, WORDS>,
    pub source: Fact,
    pub allowed: Arcs<WORDS>,
}

/// A true fact of the search for cycles.
#[derive(Clone, Copy)]
struct Node {
    /// The arc that led here. It means nothing for the assumption.
    arc: usize,
    parent: usize,
    /// The arcs on the path from the assumption.
    length: usize,
}

impl<const WORDS: usize> Paths<'_, WORDS> {
    /// The place of `arc` among those that follow from a fact about `candidate`.
    #[inline]
    fn order(&self, candidate: usize, arc: usize) -> (usize, usize, usize) {
        let tail = self.graph.tail(arc);
        (shared_home(candidate, tail), tail, arc)
    }

    /// The chain to the opposite of the assumption, which is known to have `length` arcs.
    pub fn chain(&self, length: usize) -> Vec<usize> {
        let graph = self.graph;
        let mut next = graph.after(self.source);
        let waves: Vec<Arcs<WORDS>> = graph.waves(next, self.allowed).take(length).collect();
        let (mut candidate, mut path) = (self.source.candidate(), Vec::with_capacity(length));
        // Reversed, the waves from the assumption are the arcs that are so far from its opposite.
        for wave in waves.into_iter().rev() {
            let mut first = (usize::MAX, 0, 0);
            (next & wave.reversed()).for_each(|arc| first = first.min(self.order(candidate, arc)));
            let (.., arc) = first;
            path.push(arc);
            (candidate, next) = (graph.head(arc), graph.next[arc]);
        }
        path
    }

    /// Gives `take` the cycles of up to `most` arcs back to the assumption, which is a true fact.
    pub fn for_each_cycle(&self, most: usize, mut take: impl FnMut(&[usize])) {
        let (graph, start) = (self.graph, self.source.candidate());
        let closing = graph.after_false(start).reversed() & self.allowed;
        let near = self.arcs_near(closing, most);
        let (mut nodes, mut unseen) = (Vec::with_capacity(CELLS), !closing);
        nodes.push(Node { arc: 0, parent: 0, length: 0 });
        let (mut index, mut arcs, mut cycle) = (0, Vec::with_capacity(9), Vec::with_capacity(most));
        while let Some(&Node { arc, length, .. }) = nodes.get(index).filter(|it| it.length < most) {
            let candidate = if index == 0 { start } else { graph.head(arc) };
            let of_use = near[(most - length).min(near.len()) - 1] & (unseen | closing);
            arcs.clear();
            (graph.after_true(candidate) & of_use)
                .for_each(|arc| arcs.push(self.order(candidate, arc)));
            arcs.sort_unstable();
            for &(_, tail, arc) in &arcs {
                if unseen.contains(arc) {
                    unseen = unseen & !graph.after_false(graph.head(arc)).reversed();
                    nodes.push(Node { arc, parent: index, length: length + 1 });
                } else if closing.contains(arc) && index > 0 {
                    let path =
                        std::iter::successors(Some(nodes[index]), |it| Some(nodes[it.parent]));
                    cycle.clear();
                    cycle.extend(path.take(length).map(|node| node.arc));
                    if cycle.iter().all(|&earlier| graph.tail(earlier) != tail) {
                        cycle.reverse();
                        cycle.push(arc);
                        take(&cycle);
                    }
                }
            }
            index += 1;
        }
    }

    /// The arcs that start a path of one arc which ends in `closing`, those that start one of up to two, and so on up to `most`.
    ///
    /// Such a path may have a false fact twice. It is then no cycle, but it can still reach a fact before a cycle does.
    fn arcs_near(&self, closing: Arcs<WORDS>, most: usize) -> Vec<Arcs<WORDS>> {
        let (mut near, mut all, mut wave) = (Vec::with_capacity(most), closing, closing);
        near.push(all);
        while near.len() < most && !wave.is_empty() {
            let mut before = Arcs::NONE;
            wave.for_each(|arc| before |= self.graph.after_true(self.graph.tail(arc)));
            wave = before.reversed() & self.allowed & !all;
            all |= wave;
            near.push(all);
        }
        near
    }

    /// The candidates outside the cells of `cycle` that see both a true and a false fact of their digit.
    pub fn removals_of(&self, cycle: &[usize], marks: &Marks) -> Vec<usize> {
        let (mut seen, mut own_cells) = ([[0_u128; 2]; 9], 0_u128);
        for &arc in cycle {
            for (side, candidate) in
                [self.graph.tail(arc), self.graph.head(arc)].into_iter().enumerate()
            {
                seen[candidate % 9][side] |= PEERS[candidate / 9];
                own_cells |= 1 << (candidate / 9);
            }
        }
        let mut removals = Vec::new();
        for (digit, [by_false, by_true]) in seen.into_iter().enumerate() {
            let cells = cells_in(by_false & by_true & !own_cells);
            let holders = cells.filter(|&cell| marks.0[cell] >> digit & 1 == 1);
            removals.extend(holders.map(|cell| cell * 9 + digit));
        }
        removals
    }

    /// The facts along `path`, from the assumption to `end`.
    pub fn proof(&self, path: &[usize], end: Fact) -> Vec<Inference> {
        let mut proof = Vec::with_capacity(2 * path.len() + 2);
        if self.source.holds() {
            proof.push(Inference { fact: self.source, last_of: None });
        }
        for &arc in path {
            let last_of = Some(self.graph.arcs[arc].constraint);
            proof.push(Inference { fact: Fact::new(self.graph.tail(arc), false), last_of: None });
            proof.push(Inference { fact: Fact::new(self.graph.head(arc), true), last_of });
        }
        if !end.holds() {
            proof.push(Inference { fact: end, last_of: None });
        }
        proof
    }
}
