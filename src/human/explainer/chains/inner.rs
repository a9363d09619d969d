//! The techniques that run inside a dynamic chain. Unlike a step, they give all their findings, each with the removals that it needs.

use super::findings::Findings;
use super::forcing::Forcer;
use super::marks::{BOXES, COLUMNS, Marks, ROWS, constraint, members};
use super::{Family, Forcing, Position, Stopped};
use crate::grid::values_in;
use crate::human::explainer::cells::{UNIT_ORDER, cell_at, crossings};

pub(super) struct InnerFinding {
    pub removals: Vec<usize>,
    /// The candidates that the assumption has removed, and without whose removal there would be no finding.
    pub basis: Vec<usize>,
    /// The identity and the complexity of its chain. Both are 0 for a pattern.
    pub chain: (u64, u32),
}

/// The findings of the first family that has any. `marks` are what an assumption has left of `outer`.
pub(super) fn find_inner(
    marks: &Marks,
    outer: Position<'_>,
    forcing: Forcing,
    forcer: &mut Option<Box<Forcer>>,
) -> Result<Vec<InnerFinding>, Stopped> {
    let Forcing::Nested(families) = forcing else { return Ok(Vec::new()) };
    let mut inner = Inner { marks, start: outer.marks, found: Vec::new() };
    for find in [Inner::locked_candidates, Inner::hidden_pairs, Inner::naked_pairs, Inner::x_wings]
    {
        find(&mut inner);
        if !inner.found.is_empty() {
            return Ok(inner.found);
        }
    }
    for family in families {
        inner.chains(*family, outer, forcer.get_or_insert_default())?;
        if !inner.found.is_empty() {
            break;
        }
    }
    Ok(inner.found)
}

struct Inner<'a> {
    marks: &'a Marks,
    /// The marks before the assumption.
    start: &'a Marks,
    found: Vec<InnerFinding>,
}

impl Inner<'_> {
    fn add(&mut self, removals: Vec<usize>, basis: Vec<usize>, chain: (u64, u32)) {
        if !removals.is_empty() && !basis.is_empty() {
            self.found.push(InnerFinding { removals, basis, chain });
        }
    }

    fn chains(
        &mut self,
        family: Family,
        outer: Position<'_>,
        forcer: &mut Forcer,
    ) -> Result<(), Stopped> {
        let mut findings = Findings::the_best_of_each_conclusion();
        family.search(
            Position { marks: self.marks, solution: None, ..outer },
            forcer,
            &mut findings,
        )?;
        for finding in findings.into_ranked() {
            let chain = (finding.identity(), finding.rank.complexity);
            self.add(finding.removals(self.marks), finding.basis(self.marks, self.start), chain);
        }
        Ok(())
    }

    fn locked_candidates(&mut self) {
        for crossing in crossings() {
            let (inside, beyond) = (crossing.own_places as u16, !crossing.other_places as u16);
            for digit in 0..9 {
                let (base, cover) =
                    (constraint(crossing.unit, digit), constraint(crossing.other, digit));
                let (places, removals) = (self.marks.0[base], self.marks.0[cover] & beyond);
                if places & !inside == 0 && removals != 0 && places.count_ones() > 1 {
                    let basis = members(base, self.start.0[base] & !inside);
                    self.add(members(cover, removals).collect(), basis.collect(), (0, 0));
                }
            }
        }
    }

    fn hidden_pairs(&mut self) {
        for unit in UNIT_ORDER {
            if self.blanks_in(unit) > 4 {
                self.pairs(|digit| constraint(unit, digit), |index| cell_at(unit, index));
            }
        }
    }

    fn naked_pairs(&mut self) {
        for unit in UNIT_ORDER {
            if self.blanks_in(unit) >= 4 {
                self.pairs(|index| cell_at(unit, index), |digit| constraint(unit, digit));
            }
        }
    }

    fn x_wings(&mut self) {
        for (bases, covers) in [(COLUMNS, ROWS), (ROWS, COLUMNS)] {
            for digit in 0..9 {
                if (BOXES..BOXES + 9)
                    .filter(|&unit| self.marks.0[constraint(unit, digit)] != 0)
                    .count()
                    >= 4
                {
                    self.pairs(
                        |line| constraint(bases + line, digit),
                        |line| constraint(covers + line, digit),
                    );
                }
            }
        }
    }

    /// A cell that an assumption has left with one candidate still counts as blank.
    fn blanks_in(&self, unit: usize) -> usize {
        (0..9).filter(|&index| self.start.0[cell_at(unit, index)] != 0).count()
    }

    /// Nine constraints of one kind, the bases, cross nine of another, the covers. Two bases that have the same two
    /// options take those two covers from all other bases.
    fn pairs(&mut self, base: impl Fn(usize) -> usize, cover: impl Fn(usize) -> usize) {
        let (marks, start) = (self.marks, self.start);
        for second in 1..9 {
            let options = marks.0[base(second)];
            if options.count_ones() != 2 {
                continue;
            }
            for first in (0..second).filter(|&first| marks.0[base(first)] == options) {
                let others = !(1 << first | 1 << second);
                let covers = values_in(options.into()).map(&cover);
                let removals = covers.flat_map(|cover| members(cover, marks.0[cover] & others));
                let bases = [first, second].into_iter().map(&base);
                let basis = bases.flat_map(|base| members(base, marks.lost_since(start, base)));
                self.add(removals.collect(), basis.collect(), (0, 0));
            }
        }
    }
}
