//! Forcing chains: an assumption that contradicts itself, or a fact that follows from every way to meet a constraint.

use std::sync::Mutex;
use std::thread;

use super::consequences::{Consequences, Proof};
use super::findings::{Conclusion, End, Finding, Findings, Kind, Rank};
use super::inner::find_inner;
use super::marks::{FACTS, Fact, HOMES, Set, members};
use super::{Forcing, Position, Stopped};
use crate::batch::locked;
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
        if let (Forcing::Nested([_, ..]), Some(cores)) = (forcing, position.limits.cores) {
            let helpers = cores.take_free();
            if helpers.count() > 0 {
                self.draw_together(position, forcing, helpers.count())?;
            }
        }
        let mut search = Search { memory: self, position, forcing, findings };
        (0..CELLS).try_for_each(|cell| search.try_cell(cell))
    }

    /// Draws the consequences of all assumptions on this thread and some `helpers`. None depends on another, so the search then finds
    /// what it would have found alone.
    fn draw_together(
        &mut self,
        position: Position<'_>,
        forcing: Forcing,
        helpers: usize,
    ) -> Result<(), Stopped> {
        let candidates = (0..CELLS).flat_map(|cell| position.marks.members(cell));
        let sources: Vec<Fact> =
            candidates.flat_map(|it| [Fact::new(it, true), Fact::new(it, false)]).collect();
        self.drawn = sources.len();
        self.pool.resize_with(self.pool.len().max(self.drawn), Consequences::default);
        for (place, source) in sources.iter().enumerate() {
            self.places[source.index()] = Some(place as u16);
        }
        let waiting = Mutex::new(self.pool.iter_mut().zip(sources));
        let work = |inner: &mut Option<Box<Forcer>>| loop {
            let Some((consequences, source)) = locked(&waiting).next() else { return Ok(()) };
            draw(consequences, source, position, forcing, inner)?;
        };
        thread::scope(|scope| {
            // If the system has no thread to spare, those that run do all the work.
            let start = |_| thread::Builder::new().spawn_scoped(scope, || work(&mut None)).ok();
            let helpers: Vec<_> = (0..helpers).filter_map(start).collect();
            helpers.into_iter().fold(work(&mut self.inner), |result, helper| {
                result.and(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    /// The consequences at a place of the last search.
    pub(super) fn consequences(&self, place: usize) -> &Consequences {
        &self.pool[place]
    }
}

fn draw(
    consequences: &mut Consequences,
    source: Fact,
    position: Position<'_>,
    forcing: Forcing,
    inner: &mut Option<Box<Forcer>>,
) -> Result<(), Stopped> {
    consequences
        .draw(position.marks, source, forcing, |marks| find_inner(marks, position, forcing, inner))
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
        self.position.limits.check()?;
        let digits = if self.forcing == Forcing::Nishio { self.position.digits as u16 } else { !0 };
        for candidate in members(cell, marks.0[cell] & digits) {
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
        draw(&mut pool[place], source, position, forcing, inner)?;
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

    fn offer(&mut self, conclusion: Fact, ends: &[End], kind: Kind, branching: Option<u16>) {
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
            self.findings.add(Finding { rank, conclusion, proof, ends: ends.to_vec() });
        }
    }
}
