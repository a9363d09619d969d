//! From a conflict to the clause that it teaches.
//!
//! The literals of the last level are replaced by their reasons, latest first, until only one is left. The clause
//! then concludes the opposite of that one at an earlier level.

use super::branching::Activities;
use super::clauses::Clauses;
use super::cover::Cover;
use super::literal::Literal;
use super::trail::{Failure, Reason, Trail};

/// What the reasons are read from.
#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub cover: &'a Cover,
    pub trail: &'a Trail,
    pub clauses: &'a Clauses,
}

impl Graph<'_> {
    /// Whether `test` holds for all the false literals that have given `literal` its value. Those of a decision
    /// are unknown, so it fails for one.
    #[inline(always)]
    fn all_causes(self, literal: Literal, mut test: impl FnMut(Literal) -> bool) -> bool {
        let own = literal.candidate();
        match self.trail.origin(literal).reason {
            Reason::None => false,
            Reason::Rival(rival) => test(Literal::is_out(rival)),
            Reason::Group(group) => self
                .cover
                .members(group as usize)
                .iter()
                .all(|&member| member == own || test(Literal::holds(member))),
            Reason::Clause(start) => self
                .clauses
                .literals(start)
                .iter()
                .all(|&other| other.candidate() == own || test(other)),
        }
    }

    /// Replaces `literals` by the false ones of which `failure` needs one.
    pub fn explain(self, failure: Failure, literals: &mut Vec<Literal>) {
        literals.clear();
        match failure {
            Failure::Rivals(one, other) => literals.extend([one, other].map(Literal::is_out)),
            Failure::Group(group) => literals
                .extend(self.cover.members(group as usize).iter().map(|&it| Literal::holds(it))),
            Failure::Clause(start) => literals.extend_from_slice(self.clauses.literals(start)),
        }
    }
}

#[derive(Default)]
pub(super) struct Analysis {
    /// The clause. Its first literal is of the conflict's level, and its second of the latest level before that.
    pub clause: Vec<Literal>,
    /// The candidates that have had a part in the conflict, as flags and as a list.
    is_seen: Vec<bool>,
    seen: Vec<u32>,
    /// Only a buffer.
    levels: Vec<u32>,
}

impl Analysis {
    /// Learns from `conflict`, whose literals are all false. At least one is of the last level.
    pub fn run(&mut self, graph: Graph<'_>, conflict: &[Literal], activities: &mut Activities) {
        let trail = graph.trail;
        self.is_seen.resize(trail.origins.len(), false);
        self.clause.clear();
        self.clause.push(Literal::default());
        let mut unresolved =
            conflict.iter().map(|&literal| self.see(literal, trail)).sum::<usize>();
        for &literal in trail.literals.iter().rev() {
            if !self.is_seen[literal.candidate() as usize] {
                continue;
            }
            unresolved -= 1;
            if unresolved == 0 {
                self.clause[0] = !literal;
                break;
            }
            graph.all_causes(literal, |cause| {
                unresolved += self.see(cause, trail);
                true
            });
        }
        self.drop_implied(graph);
        for candidate in self.seen.drain(..) {
            self.is_seen[candidate as usize] = false;
            // Counting the earlier levels too takes longer, and saves no conflicts.
            if trail.origins[candidate as usize].level as usize == trail.level() {
                activities.bump(graph.cover, candidate);
            }
        }
        let latest =
            (1..self.clause.len()).max_by_key(|&index| trail.origin(self.clause[index]).level);
        latest.into_iter().for_each(|index| self.clause.swap(1, index));
    }

    /// Takes a false literal into the clause, if it is new. Returns 1 if it is of the last level, and else 0.
    #[inline(always)]
    fn see(&mut self, literal: Literal, trail: &Trail) -> usize {
        let level = trail.origin(literal).level as usize;
        if level == 0 || std::mem::replace(&mut self.is_seen[literal.candidate() as usize], true) {
            return 0;
        }
        self.seen.push(literal.candidate());
        if level < trail.level() {
            self.clause.push(literal);
        }
        usize::from(level == trail.level())
    }

    /// Drops the literals that the others imply.
    fn drop_implied(&mut self, graph: Graph<'_>) {
        let is_known = |literal: Literal| {
            self.is_seen[literal.candidate() as usize] || graph.trail.origin(literal).level == 0
        };
        let mut kept = 1;
        for index in 1..self.clause.len() {
            let literal = self.clause[index];
            self.clause[kept] = literal;
            kept += usize::from(!graph.all_causes(literal, is_known));
        }
        self.clause.truncate(kept);
    }

    /// The number of different levels in the clause.
    pub fn count_levels(&mut self, trail: &Trail) -> u32 {
        self.levels.clear();
        self.levels.resize(trail.level() + 1, 0);
        self.clause
            .iter()
            .for_each(|&literal| self.levels[trail.origin(literal).level as usize] = 1);
        self.levels.iter().sum()
    }
}
