//! Cycles and chains without branches, on the marks as they are.
//!
//! Sudoku Explainer searches breadth-first from each assumption. Here the [`Graph`] first tells which assumptions yield anything, and at what
//! length. Only those get the ordered search of [`paths`](super::paths).
//!
//! Cycles show indirectly. A candidate that a cycle removes sees a true and a false fact of it. So that candidate starts a chain with at most
//! as many arcs as the cycle has, and it runs round the cycle in both directions.

use super::Position;
use super::findings::{Conclusion, Finding, Findings, Kind, Rank};
use super::graph::{Arc, Arcs, Graph, arcs_of, union_of_homes};
use super::marks::{CONSTRAINTS, Fact, HOMES};
use super::paths::Paths;
use crate::grid::CELLS;

/// One of the three searches, with its scores before the length is added.
#[derive(Clone, Copy)]
struct Links {
    kind: Kind,
    cycle_tenths: u8,
    /// `None` if only cycles count.
    chain_tenths: Option<u8>,
}

pub(super) const CYCLE_OF_ONE_KIND: u8 = 65;
const X_CHAIN: u8 = 66;
const MIXED: u8 = 70;

const LINKS: [Links; 3] = [
    Links { kind: Kind::X, cycle_tenths: CYCLE_OF_ONE_KIND, chain_tenths: Some(X_CHAIN) },
    Links { kind: Kind::Y, cycle_tenths: CYCLE_OF_ONE_KIND, chain_tenths: None },
    Links { kind: Kind::Mixed, cycle_tenths: MIXED, chain_tenths: Some(MIXED) },
];

pub(super) const TECHNIQUES: [(&str, u8); 5] = [
    ("x-cycle", CYCLE_OF_ONE_KIND),
    ("y-cycle", CYCLE_OF_ONE_KIND),
    ("x-chain", X_CHAIN),
    ("cycle", MIXED),
    ("chain", MIXED),
];

/// A puzzle with one solution has at most 64 blanks, and so 256 open constraints.
const MOST_ARCS: usize = 512;

impl Links {
    fn cycle_rank(self, arcs: usize) -> Rank {
        Rank::new(self.cycle_tenths, 2 * arcs as u32, self.kind)
    }

    /// A true assumption and its opposite are two facts beyond those of the arcs.
    fn chain_rank(self, source: Fact, arcs: usize) -> Option<Rank> {
        let facts = 2 * (arcs as u32 + u32::from(source.holds()));
        Some(Rank::new(self.chain_tenths?, facts, self.kind))
    }

    /// The most arcs of a cycle whose rank is no worse than `limit`.
    fn longest_cycle(self, limit: Rank) -> usize {
        if limit == Rank::WORST {
            return MOST_ARCS;
        }
        (1..MOST_ARCS).take_while(|&arcs| self.cycle_rank(arcs) <= limit).count()
    }
}

pub(super) fn find(position: Position<'_>, findings: &mut Findings) {
    let arcs = arcs_of(position.marks);
    match arcs.len() {
        ..=128 => find_among::<2>(position, &arcs, findings),
        129..=256 => find_among::<4>(position, &arcs, findings),
        _ => find_among::<{ MOST_ARCS / 64 }>(position, &arcs, findings),
    }
}

fn find_among<const WORDS: usize>(position: Position<'_>, arcs: &[Arc], findings: &mut Findings) {
    let graph = &Graph::<WORDS>::new(arcs);
    let reach = &graph.closure();
    let suspects = suspects_of(graph, reach, position);
    let looping = (0..arcs.len()).fold(Arcs::NONE, |all, arc| all | reach[arc] & Arcs::only(arc));
    for links in LINKS.into_iter().filter(|_| !suspects.is_empty()) {
        let search = Search { graph, reach, looping, position, links };
        let mut leads = search.chain_leads(&suspects, findings);
        search.add_cycle_leads(&mut leads, findings);
        leads.sort_by_key(|lead| (lead.source.candidate(), !lead.source.holds(), lead.is_chain));
        leads.into_iter().for_each(|lead| search.follow(lead, findings));
    }
}

/// The assumptions that may start a chain of any kind and length. `reach` is the closure of the graph.
fn suspects_of<const WORDS: usize>(
    graph: &Graph<'_, WORDS>,
    reach: &[Arcs<WORDS>],
    position: Position<'_>,
) -> Vec<Fact> {
    let mut suspects = Vec::with_capacity(CELLS);
    let mut reached_from = [Arcs::NONE; CONSTRAINTS];
    for (arc, &reach) in reach.iter().enumerate() {
        let tail = graph.tail(arc);
        HOMES[tail].iter().for_each(|home| reached_from[usize::from(home.constraint)] |= reach);
        let source = Fact::new(tail, false);
        if reach.meets(graph.after_false(tail).reversed()) && !suspects.contains(&source) {
            suspects.push(source);
        }
    }
    position.marks.for_each_candidate(|candidate| {
        let first = graph.after_true(candidate);
        if (union_of_homes(&reached_from, candidate) | first).meets(first.reversed()) {
            suspects.push(Fact::new(candidate, true));
        }
    });
    suspects.retain(|&source| position.may_be_wrong(source));
    suspects
}

/// An assumption that is worth the ordered search.
#[derive(Clone, Copy)]
struct Lead {
    source: Fact,
    is_chain: bool,
    /// The arcs of its chain, or the fewest that its cycles can have.
    arcs: usize,
    /// The most arcs of a cycle that is of use.
    most: usize,
}

struct Search<'a, const WORDS: usize> {
    graph: &'a Graph<'a, WORDS>,
    /// The closure of the graph, and the arcs that lead back to themselves.
    reach: &'a [Arcs<WORDS>],
    looping: Arcs<WORDS>,
    position: Position<'a>,
    links: Links,
}

impl<const WORDS: usize> Search<'_, WORDS> {
    /// The arcs that a path from `candidate` may take.
    fn allowed(&self, candidate: usize) -> Arcs<WORDS> {
        match self.links.kind {
            Kind::X => self.graph.of_digit[candidate % 9],
            Kind::Y => self.graph.of_cells,
            _ => !Arcs::NONE,
        }
    }

    /// The assumptions whose chains are short enough to be of use, or to show a cycle that is.
    fn chain_leads(&self, suspects: &[Fact], findings: &mut Findings) -> Vec<Lead> {
        let (mut leads, mut most) = (Vec::new(), self.links.longest_cycle(findings.limit()));
        for &source in suspects {
            let (first, allowed) = (self.graph.after(source), self.allowed(source.candidate()));
            let Some(arcs) = self.graph.shortest_chain(first, allowed, most) else { continue };
            leads.push(Lead { source, is_chain: true, arcs, most: arcs });
            if self.links.chain_rank(source, arcs).is_some_and(|rank| findings.expect(rank)) {
                most = self.links.longest_cycle(findings.limit());
            }
        }
        leads.retain(|lead| lead.arcs <= most);
        leads
    }

    /// The arcs that may lie on a cycle which removes `candidate`, and has at most `most` of them.
    fn arcs_around(&self, candidate: usize, most: usize) -> Arcs<WORDS> {
        let allowed = self.allowed(candidate);
        let first = self.graph.after_true(candidate) & self.looping & allowed;
        let mut on_loops = Arcs::NONE;
        first.for_each(|arc| {
            let there_and_back = self.reach[arc] & self.reach[arc ^ 1].reversed();
            if there_and_back.meets(first.reversed()) {
                on_loops |= there_and_back;
            }
        });
        let waves = self.graph.waves(first, allowed & on_loops).take(most);
        let reached = waves.fold(Arcs::NONE, |reached, wave| reached | wave);
        reached & reached.reversed()
    }

    /// A cycle is only of use if it removes a candidate before the candidate's own chain does.
    fn add_cycle_leads(&self, leads: &mut Vec<Lead>, findings: &Findings) {
        let (graph, mut longest) = (self.graph, Vec::new());
        let longest_of_any = self.links.longest_cycle(findings.limit()).min(graph.arcs.len());
        for lead in leads.iter().filter(|lead| lead.source.holds()) {
            let own = self.links.chain_rank(lead.source, lead.arcs).unwrap_or(Rank::WORST);
            let most = self.links.longest_cycle(own).min(longest_of_any);
            self.arcs_around(lead.source.candidate(), most).for_each(|arc| {
                longest.resize(graph.arcs.len(), 0);
                longest[arc] = most.max(longest[arc]);
            });
        }
        let chains = leads.len();
        for (arc, &most) in longest.iter().enumerate().filter(|&(_, &most)| most > 0) {
            let source = Fact::new(graph.head(arc), true);
            let allowed = self.allowed(source.candidate()) & self.reach[arc ^ 1].reversed();
            let mut waves = graph.waves(graph.next[arc], allowed).take(most);
            let Some(arcs) = waves.position(|wave| wave.contains(arc)).map(|it| it + 1) else {
                continue;
            };
            match leads[chains..].iter_mut().find(|lead| lead.source == source) {
                Some(lead) => (lead.arcs, lead.most) = (arcs.min(lead.arcs), most.max(lead.most)),
                None => leads.push(Lead { source, is_chain: false, arcs, most }),
            }
        }
    }

    fn follow(&self, Lead { source, is_chain, arcs, most }: Lead, findings: &mut Findings) {
        let paths = Paths { graph: self.graph, source, allowed: self.allowed(source.candidate()) };
        if !is_chain {
            let is_wanted = |&length: &usize| findings.wants(self.links.cycle_rank(length));
            let Some(most) = (arcs..=most).rfind(is_wanted) else { return };
            paths.for_each_cycle(most, |cycle| {
                let rank = self.links.cycle_rank(cycle.len());
                let removals = paths.removals_of(cycle, self.position.marks);
                if !removals.is_empty() && findings.wants(rank) {
                    let proof = paths.proof(cycle, source);
                    findings.add(Finding::new(rank, Conclusion::Removals(removals), proof));
                }
            });
        } else if let Some(rank) = self.links.chain_rank(source, arcs)
            && findings.wants_fact(rank, source.opposite())
        {
            let proof = paths.proof(&paths.chain(arcs), source.opposite());
            findings.add(Finding::new(rank, Conclusion::Fact(source.opposite()), proof));
        }
    }
}
