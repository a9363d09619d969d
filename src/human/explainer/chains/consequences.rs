//! Everything that follows from one assumption, with the first derivation of each fact.

use super::findings::Inference;
use super::inner::InnerFinding;
use super::marks::{FACTS, Fact, HOMES, Marks, Set, members};
use super::{Forcing, Stopped};
use crate::human::board::has_one;

#[derive(Clone, Copy)]
enum Reason {
    Assumed,
    /// The node of a true fact rules it out.
    Rival {
        parent: u16,
    },
    /// The candidates `others` of `constraint` are false.
    Last {
        constraint: u16,
        others: u16,
    },
    /// An index into the inner findings.
    Inner(u16),
}

#[derive(Clone, Copy)]
struct Node {
    fact: Fact,
    reason: Reason,
    /// The facts on one path from the assumption. The node has at least so many ancestors, with itself.
    length: u16,
}

pub(super) struct Consequences {
    nodes: Vec<Node>,
    pub reached: Set,
    /// For each fact that was reached, its node.
    node_of: Vec<u16>,
    inner: Vec<InnerFinding>,
    /// The nodes of two opposite facts, the true one first. The search has stopped there.
    pub contradiction: Option<[usize; 2]>,
}

impl Default for Consequences {
    fn default() -> Self {
        let (nodes, inner) = (Vec::new(), Vec::new());
        Self { nodes, reached: Set::default(), node_of: vec![0; FACTS], inner, contradiction: None }
    }
}

impl Consequences {
    /// Draws the consequences of `source`. Whenever no fact is waiting, `find_inner` gets the marks that are left.
    pub fn draw(
        &mut self,
        start: &Marks,
        source: Fact,
        forcing: Forcing,
        mut find_inner: impl FnMut(&Marks) -> Result<Vec<InnerFinding>, Stopped>,
    ) -> Result<(), Stopped> {
        self.nodes.clear();
        self.inner.clear();
        (self.reached, self.contradiction) = (Set::default(), None);
        self.add(Node { fact: source, reason: Reason::Assumed, length: 1 });
        let mut marks = start.clone();
        // Nishio stays with one digit, so it follows no link within a cell.
        let first_home = usize::from(forcing == Forcing::Nishio);
        let (mut next_true, mut next_false) = (0, 0);
        while self.contradiction.is_none() {
            if let Some(index) = self.take(&mut next_true, true) {
                self.follow_true(index, &marks, first_home);
            } else if let Some(index) = self.take(&mut next_false, false) {
                self.follow_false(index, &marks, start, first_home);
                if forcing != Forcing::Static {
                    marks.remove(self.nodes[index].fact.candidate());
                }
            } else {
                let known = self.nodes.len();
                find_inner(&marks)?.into_iter().for_each(|finding| self.add_inner(finding));
                if self.nodes.len() == known {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The first node from `next` on whose fact `holds`, or does not.
    #[inline]
    fn take(&self, next: &mut usize, holds: bool) -> Option<usize> {
        while let Some(node) = self.nodes.get(*next) {
            *next += 1;
            if node.fact.holds() == holds {
                return Some(*next - 1);
            }
        }
        None
    }

    #[inline]
    fn follow_true(&mut self, index: usize, marks: &Marks, first_home: usize) {
        let Node { fact, length, .. } = self.nodes[index];
        let reason = Reason::Rival { parent: index as u16 };
        for &home in &HOMES[fact.candidate()][first_home..] {
            for rival in members(home.constraint.into(), marks.rivals(home)) {
                if !self.derive(Node { fact: Fact::new(rival, false), reason, length: length + 1 })
                {
                    return;
                }
            }
        }
    }

    #[inline]
    fn follow_false(&mut self, index: usize, marks: &Marks, start: &Marks, first_home: usize) {
        let Node { fact, length, .. } = self.nodes[index];
        for &home in &HOMES[fact.candidate()][first_home..] {
            let (constraint, rivals) = (usize::from(home.constraint), marks.rivals(home));
            if !has_one(rivals.into()) {
                continue;
            }
            let others = start.0[constraint] & !rivals;
            let reason = Reason::Last { constraint: home.constraint, others };
            for last in members(constraint, rivals) {
                if !self.derive(Node { fact: Fact::new(last, true), reason, length: length + 1 }) {
                    return;
                }
            }
        }
    }

    /// Returns whether the search goes on.
    #[inline]
    fn derive(&mut self, node: Node) -> bool {
        if self.reached.contains(node.fact.opposite().index()) {
            let (known, new) = (self.node(node.fact.opposite()), self.nodes.len());
            self.nodes.push(node);
            self.contradiction = Some(if node.fact.holds() { [new, known] } else { [known, new] });
            return false;
        }
        self.add(node);
        true
    }

    #[inline]
    fn add(&mut self, node: Node) {
        if self.reached.insert(node.fact.index()) {
            self.node_of[node.fact.index()] = self.nodes.len() as u16;
            self.nodes.push(node);
        }
    }

    fn add_inner(&mut self, finding: InnerFinding) {
        let lengths =
            finding.basis.iter().map(|&it| self.nodes[self.node(Fact::new(it, false))].length);
        let (length, known) = (lengths.max().unwrap_or(0) + 1, self.nodes.len());
        let reason = Reason::Inner(self.inner.len() as u16);
        for &candidate in &finding.removals {
            self.add(Node { fact: Fact::new(candidate, false), reason, length });
        }
        if self.nodes.len() > known {
            self.inner.push(finding);
        }
    }

    /// The node of a fact that was reached.
    #[inline]
    pub fn node(&self, fact: Fact) -> usize {
        self.node_of[fact.index()].into()
    }

    /// The facts in the order of their derivation.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.nodes.iter().map(|node| node.fact)
    }

    /// A lower bound for the complexity of `node`, which costs nothing.
    #[inline]
    pub fn least_complexity(&self, node: usize) -> u32 {
        self.nodes[node].length.into()
    }

    /// Adds `end` and its ancestors to `proof`. The assumption is one of the ways to meet `branching`, if that is given.
    pub fn explain(&self, end: usize, branching: Option<u16>, proof: &mut Proof) {
        let mut seen = Set::default();
        proof.waiting.push(end);
        while let Some(index) = proof.waiting.pop() {
            if !seen.insert(index) {
                continue;
            }
            let Node { fact, reason, .. } = self.nodes[index];
            let removal = |candidate| self.node(Fact::new(candidate, false));
            let mut last_of = None;
            match reason {
                Reason::Assumed => last_of = branching,
                Reason::Rival { parent } => proof.waiting.push(parent.into()),
                Reason::Last { constraint, others } => {
                    last_of = Some(constraint);
                    proof.waiting.extend(members(constraint.into(), others).map(removal));
                }
                Reason::Inner(finding) => {
                    let finding = &self.inner[usize::from(finding)];
                    proof.waiting.extend(finding.basis.iter().copied().map(removal));
                    if !proof.inner_chains.contains(&finding.chain) {
                        proof.inner_chains.push(finding.chain);
                    }
                }
            }
            proof.inferences.push(Inference { fact, last_of });
        }
    }
}

/// The derivations of a conclusion in all its branches.
#[derive(Default)]
pub(super) struct Proof {
    pub inferences: Vec<Inference>,
    /// The identity and the complexity of each distinct inner chain.
    inner_chains: Vec<(u64, u32)>,
    waiting: Vec<usize>,
}

impl Proof {
    pub fn clear(&mut self) {
        self.inferences.clear();
        self.inner_chains.clear();
    }

    pub fn complexity(&self) -> u32 {
        let inner: u32 = self.inner_chains.iter().map(|&(_, complexity)| complexity).sum();
        self.inferences.len() as u32 + inner
    }
}
