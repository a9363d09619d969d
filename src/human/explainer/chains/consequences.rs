//! Everything that follows from one assumption, with the first derivation of each fact.

use std::ops::ControlFlow::{self, Break, Continue};

use super::findings::Inference;
use super::inner::InnerFinding;
use super::marks::{CANDIDATES, FACTS, Fact, HOMES, Marks, Set, member, members};
use super::{Forcing, Stopped};
use crate::grid::{CELLS, values_in};
use crate::human::board::has_one;

#[derive(Clone, Copy)]
pub(super) enum Reason {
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
    pub inner: Vec<InnerFinding>,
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
        let mut drawing = Drawing::new(self, start, forcing);
        drawing.add(Node { fact: source, reason: Reason::Assumed, length: 1 });
        while drawing.follow_all().is_continue() {
            let known = drawing.drawn.nodes.len();
            find_inner(&drawing.marks)?.into_iter().for_each(|finding| drawing.add_inner(finding));
            if drawing.drawn.nodes.len() == known {
                break;
            }
        }
        Ok(())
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

    pub fn fact(&self, node: usize) -> Fact {
        self.nodes[node].fact
    }

    pub fn reason(&self, node: usize) -> Reason {
        self.nodes[node].reason
    }

    #[inline]
    pub fn for_each_parent(&self, node: usize, mut take: impl FnMut(usize)) {
        let removal = |candidate| self.node(Fact::new(candidate, false));
        match self.reason(node) {
            Reason::Assumed => {}
            Reason::Rival { parent } => take(parent.into()),
            Reason::Last { constraint, others } => {
                members(constraint.into(), others).map(removal).for_each(take);
            }
            Reason::Inner(finding) => {
                self.inner[usize::from(finding)].basis.iter().copied().map(removal).for_each(take);
            }
        }
    }

    /// Gives `take` the node `end` and each of its ancestors, the latest first.
    #[inline]
    pub fn for_each_ancestor(&self, end: usize, mut take: impl FnMut(usize)) {
        let mut waiting = Set::default();
        waiting.insert(end);
        let mut last = end;
        while let Some(node) = waiting.take_last_up_to(last) {
            self.for_each_parent(node, |parent| _ = waiting.insert(parent));
            take(node);
            last = node;
        }
    }

    /// Adds `end` and its ancestors to `proof`. The assumption is one of the ways to meet `branching`, if that is given.
    pub fn explain(&self, end: usize, branching: Option<u16>, proof: &mut Proof) {
        self.for_each_ancestor(end, |node| {
            let last_of = match self.reason(node) {
                Reason::Assumed => branching,
                Reason::Rival { .. } => None,
                Reason::Last { constraint, .. } => Some(constraint),
                Reason::Inner(finding) => {
                    let chain = self.inner[usize::from(finding)].chain;
                    if !proof.inner_chains.contains(&chain) {
                        proof.inner_chains.push(chain);
                    }
                    None
                }
            };
            proof.inferences.push(Inference { fact: self.fact(node), last_of });
        });
    }
}

/// In [`Drawing::unknown`], it marks a constraint that has a true fact.
const IS_MET: u16 = 1 << 15;

/// The state of [`Consequences::draw`].
struct Drawing<'a> {
    drawn: &'a mut Consequences,
    start: &'a Marks,
    /// The marks without the false facts that have been followed. For a static search, they stay as they were.
    marks: Marks,
    is_static: bool,
    /// The marks without any false fact that has been reached.
    unknown: Marks,
    /// A bit for each of a candidate's homes whose links are followed.
    homes: u64,
    /// The nodes of the false facts, and of the true ones.
    queues: [Vec<u16>; 2],
    followed: [usize; 2],
}

impl<'a> Drawing<'a> {
    fn new(drawn: &'a mut Consequences, start: &'a Marks, forcing: Forcing) -> Self {
        Self {
            drawn,
            start,
            marks: start.clone(),
            is_static: forcing == Forcing::Static,
            unknown: start.clone(),
            // Nishio stays with one digit, so it follows no link within a cell.
            homes: if forcing == Forcing::Nishio { 0b1110 } else { 0b1111 },
            queues: [Vec::with_capacity(CANDIDATES / 2), Vec::with_capacity(CELLS)],
            followed: [0; 2],
        }
    }

    /// Follows the waiting facts, always a true one before a false one. It breaks at a contradiction.
    #[inline]
    fn follow_all(&mut self) -> ControlFlow<()> {
        loop {
            while let Some(node) = self.take(true) {
                self.follow_true(node)?;
            }
            let Some(node) = self.take(false) else { return Continue(()) };
            self.follow_false(node)?;
        }
    }

    #[inline]
    fn take(&mut self, holds: bool) -> Option<u16> {
        let node = *self.queues[usize::from(holds)].get(self.followed[usize::from(holds)])?;
        self.followed[usize::from(holds)] += 1;
        Some(node)
    }

    #[inline]
    fn follow_true(&mut self, parent: u16) -> ControlFlow<()> {
        let Node { fact, length, .. } = self.drawn.nodes[usize::from(parent)];
        let homes = &HOMES[fact.candidate()];
        // The rivals in all four homes are one set, with 16 bits for each.
        let rivals = homes.iter().rfold(0, |rivals, home| {
            rivals << 16 | u64::from(self.unknown.0[usize::from(home.constraint)] & home.new_rivals)
        });
        let followed = if self.homes & 1 == 1 { !0 } else { !0xffff };
        for bit in values_in(rivals & followed) {
            let rival = member(homes[bit / 16].constraint, bit as u32 % 16);
            let (fact, reason) = (Fact::new(rival.into(), false), Reason::Rival { parent });
            self.derive(Node { fact, reason, length: length + 1 })?;
        }
        Continue(())
    }

    #[inline]
    fn follow_false(&mut self, node: u16) -> ControlFlow<()> {
        let Node { fact, length, .. } = self.drawn.nodes[usize::from(node)];
        let (homes, mut forced) = (&HOMES[fact.candidate()], 0);
        for (index, &home) in homes.iter().enumerate() {
            let is_met = self.unknown.0[usize::from(home.constraint)] & IS_MET;
            let rivals = self.marks.rivals(home);
            forced |= u64::from(has_one(rivals.into()) & (is_met == 0)) << index;
        }
        if !self.is_static {
            self.marks.remove(fact.candidate());
        }
        for home in values_in(forced & self.homes).map(|index| homes[index]) {
            let (constraint, rival) = (home.constraint, self.marks.rivals(home));
            let fact = Fact::new(member(constraint, rival.trailing_zeros()).into(), true);
            let reason =
                Reason::Last { constraint, others: self.start.0[usize::from(constraint)] & !rival };
            if !self.drawn.reached.contains(fact.index()) {
                self.derive(Node { fact, reason, length: length + 1 })?;
            }
        }
        Continue(())
    }

    /// Adds a fact that has not been reached, unless its opposite has.
    #[inline(always)]
    fn derive(&mut self, node: Node) -> ControlFlow<()> {
        let drawn = &mut *self.drawn;
        if drawn.reached.contains(node.fact.opposite().index()) {
            let (known, new) = (drawn.node(node.fact.opposite()), drawn.nodes.len());
            drawn.nodes.push(node);
            drawn.contradiction = Some(if node.fact.holds() { [new, known] } else { [known, new] });
            return Break(());
        }
        self.add(node);
        Continue(())
    }

    #[inline(always)]
    fn add(&mut self, node: Node) {
        let (fact, index) = (node.fact, self.drawn.nodes.len() as u16);
        self.drawn.reached.insert(fact.index());
        self.drawn.node_of[fact.index()] = index;
        self.drawn.nodes.push(node);
        self.queues[usize::from(fact.holds())].push(index);
        if fact.holds() {
            for home in HOMES[fact.candidate()] {
                self.unknown.0[usize::from(home.constraint)] |= IS_MET;
            }
        } else {
            self.unknown.remove(fact.candidate());
        }
    }

    fn add_inner(&mut self, finding: InnerFinding) {
        let drawn = &*self.drawn;
        let lengths =
            finding.basis.iter().map(|&it| drawn.nodes[drawn.node(Fact::new(it, false))].length);
        let (length, known) = (lengths.max().unwrap_or(0) + 1, drawn.nodes.len());
        let reason = Reason::Inner(drawn.inner.len() as u16);
        for fact in finding.removals.iter().map(|&candidate| Fact::new(candidate, false)) {
            if !self.drawn.reached.contains(fact.index()) {
                self.add(Node { fact, reason, length });
            }
        }
        if self.drawn.nodes.len() > known {
            self.drawn.inner.push(finding);
        }
    }
}

/// The derivations of a conclusion in all its branches.
#[derive(Default)]
pub(super) struct Proof {
    pub inferences: Vec<Inference>,
    /// The identity and the complexity of each distinct inner chain.
    inner_chains: Vec<(u64, u32)>,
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
