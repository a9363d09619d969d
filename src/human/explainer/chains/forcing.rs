//! Forcing chains: an assumption that contradicts itself, or a fact that follows from every way to meet a constraint.

use super::consequences::{Consequences, Proof};
use super::findings::{Conclusion, Finding, Findings, Kind, Rank};
use super::inner::find_inner;
use super::marks::{FACTS, Fact, HOMES, Set};
use super::{Forcing, Position, Stopped};
use crate::grid::CELLS;

/// The memory of the search, which is used again.
#[derive(Default)]
pub(in crate::human::explainer) struct Forcer {
    /// The consequences of the assumptions. Those from `drawn` on are left from an earlier search.
    pool: Vec<Consequences>,
    drawn: usize,
    /// For each fact that has been assumed, its place in `pool`.
    places: Vec<Option<u16>>,
    proof: Proof,
    /// For the chains that run inside of these.
    inner: Option<Box<Forcer>>,
}

impl Forcer {
    pub(super) fn find(
        &mut self,
        position: Position<'_>,
        forcing: Forcing,
        findings: &mut Findings,
    ) -> Result<(), Stopped> {
        self.drawn = 0;
        self.places.clear();
        self.places.resize(FACTS, None);
        let mut search = Search { memory: self, position, forcing, findings };
        (0..CELLS).try_for_each(|cell| search.try_cell(cell))
    }
}

struct Search<'a> {
    memory: &'a mut Forcer,
    position: Position<'a>,
    forcing: Forcing,
    findings: &'a mut Findings,
}

impl Search<'_> {
    fn try_cell(&mut self, cell: usize) -> Result<(), Stopped> {
        let marks = self.position.marks;
        let (is_dynamic, has_branches) =
            (self.forcing != Forcing::Static, self.forcing != Forcing::Nishio);
        if marks.count(cell) < if is_dynamic { 2 } else { 3 } {
            return Ok(());
        }
        if (self.position.should_stop)() {
            return Err(Stopped);
        }
        for candidate in marks.members(cell) {
            let both = [true, false].map(|holds| Fact::new(candidate, holds));
            if is_dynamic {
                both.into_iter().try_for_each(|source| self.try_contradiction(source))?;
            }
            if is_dynamic && has_branches && marks.count(cell) > 2 {
                self.try_branches(both.into_iter(), Kind::Double, None)?;
            }
            for home in HOMES[candidate][1..].iter().filter(|_| has_branches) {
                let constraint = home.constraint.into();
                if marks.count(constraint) > 1
                    && marks.members(constraint).next() == Some(candidate)
                {
                    self.try_constraint(constraint, Kind::Unit)?;
                }
            }
        }
        if has_branches { self.try_constraint(cell, Kind::Cell) } else { Ok(()) }
    }

    /// The place in the pool of the consequences of `source`.
    fn assume(&mut self, source: Fact) -> Result<usize, Stopped> {
        let Forcer { pool, drawn, places, inner, .. } = &mut *self.memory;
        if let Some(place) = places[source.index()] {
            return Ok(place.into());
        }
        let (place, position, forcing) = (*drawn, self.position, self.forcing);
        if place == pool.len() {
            pool.push(Consequences::default());
        }
        pool[place].draw(position.marks, source, forcing, |marks| {
            find_inner(marks, position, forcing, inner)
        })?;
        places[source.index()] = Some(place as u16);
        *drawn += 1;
        Ok(place)
    }

    fn try_contradiction(&mut self, source: Fact) -> Result<(), Stopped> {
        if self.position.may_be_wrong(source) {
            let place = self.assume(source)?;
            if let Some(nodes) = self.memory.pool[place].contradiction {
                self.offer(
                    source.opposite(),
                    &nodes.map(|node| (place, node)),
                    Kind::Contradiction,
                    None,
                );
            }
        }
        Ok(())
    }

    fn try_constraint(&mut self, constraint: usize, kind: Kind) -> Result<(), Stopped> {
        let sources = self.position.marks.members(constraint).map(|it| Fact::new(it, true));
        self.try_branches(sources, kind, Some(constraint as u16))
    }

    /// Offers each fact that follows from all of `sources`, of which one must be right.
    fn try_branches(
        &mut self,
        sources: impl Iterator<Item = Fact>,
        kind: Kind,
        branching: Option<u16>,
    ) -> Result<(), Stopped> {
        let (mut ends, mut count, mut common) = ([(0, 0); 9], 0, Set::default());
        for source in sources {
            let place = self.assume(source)?;
            let reached = &self.memory.pool[place].reached;
            if count == 0 {
                common.clone_from(reached);
            }
            common.keep_common(reached);
            if common.is_empty() {
                return Ok(());
            }
            ends[count].0 = place;
            count += 1;
        }
        let first = &self.memory.pool[ends[0].0];
        let mut conclusions: Vec<Fact> =
            first.facts().filter(|fact| common.contains(fact.index())).collect();
        conclusions.sort_by_key(|fact| !fact.holds());
        for conclusion in conclusions {
            for (place, node) in &mut ends[..count] {
                *node = self.memory.pool[*place].node(conclusion);
            }
            self.offer(conclusion, &ends[..count], kind, branching);
        }
        Ok(())
    }

    /// `ends` has the place in the pool and the last node of each branch.
    fn offer(
        &mut self,
        conclusion: Fact,
        ends: &[(usize, usize)],
        kind: Kind,
        branching: Option<u16>,
    ) {
        let Forcer { pool, proof, .. } = &mut *self.memory;
        let rank_at = |complexity| Rank::new(self.forcing.tenths(), complexity, kind);
        let least = ends.iter().map(|&(place, node)| pool[place].least_complexity(node)).sum();
        if !self.findings.wants_fact(rank_at(least), conclusion) {
            return;
        }
        proof.clear();
        ends.iter().for_each(|&(place, node)| pool[place].explain(node, branching, proof));
        let rank = rank_at(proof.complexity());
        if self.findings.wants_fact(rank, conclusion) {
            let (conclusion, proof) = (Conclusion::Fact(conclusion), proof.inferences.clone());
            self.findings.add(Finding { rank, conclusion, proof });
        }
    }
}
