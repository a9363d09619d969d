//! The techniques that run inside a dynamic chain. Unlike a step, they give all their findings, each with the removals that it needs.

use super::findings::Findings;
use super::forcing::Forcer;
use super::marks::Marks;
use super::patterns::find_patterns;
use super::{Forcing, Limits, Position, Stopped};

pub(super) struct InnerFinding {
    pub technique: &'static str,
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
    let mut found = find_patterns(marks, outer.marks);
    let position = Position {
        marks,
        solution: None,
        digits: !0,
        limits: Limits { cores: None, ..outer.limits },
    };
    for family in families {
        if !found.is_empty() {
            break;
        }
        outer.limits.check()?;
        let mut findings = Findings::the_best_of_each_conclusion();
        family.search(position, forcer.get_or_insert_default(), &mut findings)?;
        found.extend(findings.into_ranked().into_iter().map(|finding| InnerFinding {
            technique: family.name_of(&finding),
            removals: finding.removals(marks),
            basis: finding.basis(marks, outer.marks),
            chain: (finding.identity(), finding.rank.complexity),
        }));
        found.retain(|finding| !finding.removals.is_empty() && !finding.basis.is_empty());
    }
    Ok(found)
}
