//! Cycles and chains without branches. Each search is breadth-first, on the marks as they are.

use std::cell::LazyCell;
use std::ops::Range;

use super::Position;
use super::findings::{Conclusion, Finding, Findings, Inference, Kind, Rank};
use super::marks::{CANDIDATES, Fact, HOMES, Marks, Set, members};
use super::sieve::{LANES, Sieve};
use crate::human::board::has_one;
use crate::human::explainer::cells::{PEERS, cells_in};

/// Which links a search follows. The ranges select from a candidate's [`HOMES`].
struct Links {
    kind: Kind,
    from_true: Range<usize>,
    from_false: Range<usize>,
    cycle_tenths: u8,
    /// `None` if only cycles count.
    chain_tenths: Option<u8>,
}

const LINKS: [Links; 3] = [
    Links {
        kind: Kind::X,
        from_true: 1..4,
        from_false: 1..4,
        cycle_tenths: 65,
        chain_tenths: Some(66),
    },
    Links {
        kind: Kind::Y,
        from_true: 0..4,
        from_false: 0..1,
        cycle_tenths: 65,
        chain_tenths: None,
    },
    Links {
        kind: Kind::Mixed,
        from_true: 0..4,
        from_false: 0..4,
        cycle_tenths: 70,
        chain_tenths: Some(70),
    },
];

#[derive(Clone, Copy)]
struct Node {
    fact: Fact,
    /// The constraint of the link that led here.
    cause: u16,
    parent: u16,
    /// The facts on the path from the assumption, with both ends.
    length: u16,
}

pub(super) fn find(position: Position<'_>, findings: &mut Findings) {
    let (marks, mut nodes) = (position.marks, Vec::new());
    let mut sieve = Sieve::of(marks);
    let facts = sieve.candidates.iter().flat_map(|&it| [Fact::new(it, true), Fact::new(it, false)]);
    let sources: Vec<Fact> =
        facts.filter(|fact| marks.has_rivals_in_cell(fact.candidate())).collect();
    let doubtful: Vec<Fact> =
        sources.iter().copied().filter(|&it| position.may_be_wrong(it)).collect();
    for links in &LINKS {
        let mut leads =
            Leads { chains: Set::default(), cycles: [None; CANDIDATES], limit: Rank::WORST };
        doubtful.chunks(LANES).for_each(|sources| leads.add(&mut sieve, sources, links, findings));
        // No cycle goes through a false candidate that makes no other one true.
        let linked = LazyCell::new(|| marks.with_partners(links.from_false.clone()));
        for &source in &sources {
            let wants_chain = leads.chains.contains(source.index());
            let wants_cycles = source.holds()
                && leads.cycles[source.candidate()].is_some_and(|least| {
                    let rank = Rank::new(links.cycle_tenths, least.into(), links.kind);
                    rank <= leads.limit && findings.wants(rank)
                });
            if wants_chain || wants_cycles {
                let targets = if wants_chain { marks } else { &*linked };
                let mut search =
                    Search { marks, targets, links, source, limit: leads.limit, nodes: &mut nodes };
                search.run(wants_chain, wants_cycles, findings);
            }
        }
    }
}

/// What the sieve leaves for the ordered search.
struct Leads {
    /// The assumptions that start a chain.
    chains: Set,
    /// For each candidate that may lie on a cycle that removes something, the fewest facts that this cycle can have.
    cycles: [Option<u16>; CANDIDATES],
    /// The rank of a chain that is known to exist, if worse findings are of no use.
    limit: Rank,
}

impl Leads {
    fn add(&mut self, sieve: &mut Sieve, sources: &[Fact], links: &Links, findings: &Findings) {
        sieve.assume(sources);
        let mut refuted = Vec::new();
        // Each wave shows the cycles of `length` facts, and the chains of two more.
        for length in (0_u16..).step_by(2) {
            let cycle = Rank::new(links.cycle_tenths, length.into(), links.kind);
            if cycle > self.limit || !findings.wants(cycle) {
                break;
            }
            let has_grown = sieve.wave(links.from_true.start == 0, links.from_false.end > 1);
            refuted.clear();
            refuted.extend(
                (0..sources.len())
                    .filter(|&lane| sieve.has_reached(lane, sources[lane].opposite())),
            );
            if !refuted.is_empty() {
                let chain = links
                    .chain_tenths
                    .map(|tenths| Rank::new(tenths, u32::from(length) + 2, links.kind));
                if let Some(rank) = chain.filter(|&rank| rank <= self.limit && findings.wants(rank))
                {
                    refuted.iter().for_each(|&lane| _ = self.chains.insert(sources[lane].index()));
                    if findings.keeps_only_the_winner() {
                        self.limit = rank;
                    }
                }
                let removable = refuted.iter().copied().filter(|&lane| sources[lane].holds());
                for candidate in sieve.contradicted(removable) {
                    let least = &mut self.cycles[candidate];
                    *least = Some(least.map_or(length, |least| least.min(length)));
                }
            }
            if !has_grown {
                break;
            }
        }
    }
}

struct Search<'a> {
    marks: &'a Marks,
    /// The candidates that are worth making false.
    targets: &'a Marks,
    links: &'a Links,
    source: Fact,
    /// As in [`Leads`].
    limit: Rank,
    nodes: &'a mut Vec<Node>,
}

impl Search<'_> {
    /// The candidates that make `candidate` true when they are false, with the constraint that does so.
    fn partners(&self, candidate: usize) -> impl Iterator<Item = (usize, u16)> {
        HOMES[candidate][self.links.from_false.clone()].iter().filter_map(|&home| {
            let rivals = self.marks.rivals(home);
            let only =
                members(home.constraint.into(), rivals).next().filter(|_| has_one(rivals.into()));
            Some((only?, home.constraint))
        })
    }

    fn run(&mut self, wants_chain: bool, wants_cycles: bool, findings: &mut Findings) {
        let (source, links) = (self.source, self.links);
        // A cycle closes when one of these becomes false.
        let mut closing = Set::default();
        for (partner, _) in self.partners(source.candidate()).filter(|_| wants_cycles) {
            closing.insert(partner);
        }
        let wants_cycles = !closing.is_empty();
        let limit = self.limit;
        let is_of_use = |rank: Rank, findings: &Findings| rank <= limit && findings.wants(rank);
        let mut reached = Set::default();
        reached.insert(source.index());
        self.nodes.clear();
        self.nodes.push(Node { fact: source, cause: 0, parent: 0, length: 1 });
        let (mut next, mut chain_end) = (0, None);
        while let Some(&node) = self.nodes.get(next) {
            let rank = Rank::new(links.cycle_tenths, u32::from(node.length) + 1, links.kind);
            let is_done = !wants_cycles && (!wants_chain || chain_end.is_some());
            if is_done || !is_of_use(rank, findings) {
                break;
            }
            // The facts of the last wave lead nowhere, and matter only if they end a chain.
            let is_last_wave = !is_of_use(
                Rank::new(links.cycle_tenths, rank.complexity + 1, links.kind),
                findings,
            );
            let holds = node.fact.holds();
            let homes = if holds { &links.from_true } else { &links.from_false };
            for &home in &HOMES[node.fact.candidate()][homes.clone()] {
                let rivals = if holds { self.targets } else { self.marks }.rivals(home);
                if !holds && !has_one(rivals.into()) {
                    continue;
                }
                for rival in members(home.constraint.into(), rivals) {
                    let fact = Fact::new(rival, !holds);
                    if holds && next > 0 && closing.contains(rival) && findings.wants(rank) {
                        self.close_cycle(next, fact, rank, findings);
                    }
                    let is_needed = !(holds && is_last_wave) || fact == source.opposite();
                    if is_needed && reached.insert(fact.index()) {
                        if fact == source.opposite() {
                            chain_end = Some(self.nodes.len());
                        }
                        let (cause, parent) = (home.constraint, next as u16);
                        self.nodes.push(Node { fact, cause, parent, length: node.length + 1 });
                    }
                }
            }
            next += 1;
        }
        if let (Some(end), Some(tenths)) = (chain_end, links.chain_tenths) {
            let rank = Rank::new(tenths, self.nodes[end].length.into(), links.kind);
            if findings.wants_fact(rank, source.opposite()) {
                let conclusion = Conclusion::Fact(source.opposite());
                findings.add(Finding { rank, conclusion, proof: self.proof(end) });
            }
        }
    }

    /// The nodes from `end` back to the assumption.
    fn path(&self, end: usize) -> impl Iterator<Item = Node> {
        let parent = |node: &Node| (node.length > 1).then(|| self.nodes[usize::from(node.parent)]);
        std::iter::successors(Some(self.nodes[end]), parent)
    }

    fn proof(&self, end: usize) -> Vec<Inference> {
        let inference = |node: Node| {
            let is_derived = node.fact.holds() && node.length > 1;
            Inference { fact: node.fact, last_of: is_derived.then_some(node.cause) }
        };
        self.path(end).map(inference).collect()
    }

    /// The node `end` leads to `last`, which makes the assumption true again.
    fn close_cycle(&self, end: usize, last: Fact, rank: Rank, findings: &mut Findings) {
        if self.path(end).any(|node| node.fact == last) {
            return;
        }
        // For each digit, the cells that see a false fact, and those that see a true one.
        let (mut seen, mut own_cells) = ([[0_u128; 2]; 9], 0_u128);
        for fact in self.path(end).map(|node| node.fact).chain([last]) {
            let (cell, digit) = (fact.candidate() / 9, fact.candidate() % 9);
            seen[digit][usize::from(fact.holds())] |= PEERS[cell];
            own_cells |= 1 << cell;
        }
        let mut removals = Vec::new();
        for (digit, [by_false, by_true]) in seen.into_iter().enumerate() {
            let cells = cells_in(by_false & by_true & !own_cells);
            removals.extend(
                cells
                    .filter(|&cell| self.marks.0[cell] >> digit & 1 == 1)
                    .map(|cell| cell * 9 + digit),
            );
        }
        if removals.is_empty() {
            return;
        }
        let back = self
            .partners(last.candidate())
            .find(|&(partner, _)| partner == self.source.candidate());
        let mut proof = vec![
            Inference { fact: self.source, last_of: back.map(|(_, constraint)| constraint) },
            Inference { fact: last, last_of: None },
        ];
        proof.extend(self.proof(end));
        findings.add(Finding { rank, conclusion: Conclusion::Removals(removals), proof });
    }
}
