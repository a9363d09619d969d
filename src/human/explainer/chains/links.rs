//! The proof of a winning chain, as the links of a [`Step`](crate::Step).

use super::consequences::{Consequences, Reason};
use super::findings::Inference;
use super::marks::{Fact, HOMES, mark_of, shared_home};
use crate::human::cover::Cover;
use crate::human::step::Link;

/// A link that follows within `constraint`. Without one, it is an assumption.
fn link(cover: &Cover, fact: Fact, constraint: Option<u16>, from: Vec<usize>) -> Link {
    let in_unit = constraint.and_then(|constraint| cover.unit_and_digit(constraint.into()));
    Link {
        candidate: cover.candidate(mark_of(fact.candidate())),
        holds: fact.holds(),
        unit: in_unit.map(|(unit, _)| cover.unit(unit)),
        by: None,
        from,
    }
}

/// The first constraint in which the candidates of two facts are rivals.
fn rivalry(cause: Fact, effect: Fact) -> u16 {
    HOMES[cause.candidate()][shared_home(cause.candidate(), effect.candidate())].constraint
}

/// The links of a proof in which each fact follows from the one before.
pub(super) fn of_path(cover: &Cover, path: &[Inference]) -> Vec<Link> {
    let of_inference = |(index, own): (usize, &Inference)| {
        let before = index.checked_sub(1);
        let constraint = own.last_of.or(before.map(|it| rivalry(path[it].fact, own.fact)));
        link(cover, own.fact, constraint, before.into_iter().collect())
    };
    path.iter().enumerate().map(of_inference).collect()
}

/// Appends the nodes `ends` of one assumption's `consequences`, with all that they rest on.
pub(super) fn add_branch(
    cover: &Cover,
    consequences: &Consequences,
    ends: impl Iterator<Item = usize>,
    links: &mut Vec<Link>,
) {
    let mut nodes = Vec::new();
    ends.for_each(|end| consequences.for_each_ancestor(end, |node| nodes.push(node)));
    nodes.sort_unstable();
    nodes.dedup();
    let first = links.len();
    for &node in &nodes {
        let mut from = Vec::new();
        consequences.for_each_parent(node, |parent| {
            from.push(first + nodes.partition_point(|&it| it < parent))
        });
        from.sort_unstable();
        from.dedup();
        let fact = consequences.fact(node);
        links.push(match consequences.reason(node) {
            Reason::Assumed => link(cover, fact, None, from),
            Reason::Rival { parent } => {
                link(cover, fact, Some(rivalry(consequences.fact(parent.into()), fact)), from)
            }
            Reason::Last { constraint, .. } => link(cover, fact, Some(constraint), from),
            Reason::Inner(finding) => Link {
                by: Some(consequences.inner[usize::from(finding)].technique),
                ..link(cover, fact, None, from)
            },
        });
    }
}
