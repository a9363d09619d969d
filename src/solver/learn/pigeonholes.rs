//! Finding some groups whose candidates lie in fewer other groups.
//!
//! Eleven cells of a row with ten digits among them have no solution, but clauses alone take millions of conflicts
//! to prove it. Matching the cells to the digits shows it at once, and a failed match names the cells. The same
//! holds for one digit's rows, columns and regions.

use super::cover::{Candidate, Cover, group_of};
use super::literal::Literal;
use super::trail::Trail;
use crate::grid::{Shape, values_in};

/// Looks for too few holes, and then replaces `conflict` by the false literals of which one would give another.
pub(super) fn find(
    shape: &Shape,
    cover: &Cover,
    trail: &Trail,
    conflict: &mut Vec<Literal>,
) -> bool {
    let size = shape.size();
    let mut lacks_holes = |groups: &mut dyn Iterator<Item = usize>,
                           hole_of: &dyn Fn(Candidate) -> usize| {
        let hole_of = |member: u32| hole_of(cover.candidates[member as usize]);
        // A group that has one member left takes a hole that no other can want.
        let pigeons: Vec<usize> =
            groups.filter(|&group| trail.left[group].count_ones() > 1).collect();
        let holes_of = |&group: &usize| {
            values_in(trail.left[group])
                .fold(0, |holes, index| holes | 1 << hole_of(cover.members(group)[index]))
        };
        let choices: Vec<u64> = pigeons.iter().map(holes_of).collect();
        let Some((crowd, holes)) = crowded(&choices) else { return false };
        let members = values_in(crowd).flat_map(|pigeon| cover.members(pigeons[pigeon]));
        conflict.clear();
        conflict.extend(
            members
                .filter(|&&member| holes >> hole_of(member) & 1 == 0)
                .map(|&member| Literal::holds(member)),
        );
        true
    };
    let (digit_of, column_of) =
        (|it: Candidate| it.digit.into(), |it: Candidate| usize::from(it.cell) % size);
    let region_of = |it: Candidate| shape.region_of(it.cell.into());
    (0..shape.units().len()).any(|unit| lacks_holes(&mut shape.unit(unit), &digit_of))
        || (0..size).any(|digit| {
            let lines =
                |first: usize| (first..first + size).map(move |line| group_of(shape, line, digit));
            lacks_holes(&mut lines(0), &column_of)
                || (shape.has_regions()
                    && (lacks_holes(&mut lines(0), &region_of)
                        || lacks_holes(&mut lines(size), &region_of)))
        })
}

/// Some pigeons that have fewer holes among their `choices` than they are, and those holes.
fn crowded(choices: &[u64]) -> Option<(u64, u64)> {
    let mut matching = Matching { choices, occupants: [0; 64], taken: 0, tried: 0 };
    let homeless = (0..choices.len()).find(|&pigeon| {
        matching.tried = 0;
        !matching.house(pigeon)
    })?;
    let crowd = values_in(matching.tried)
        .fold(1 << homeless, |crowd, hole| crowd | 1 << matching.occupants[hole]);
    Some((crowd, matching.tried))
}

struct Matching<'a> {
    choices: &'a [u64],
    /// The pigeon in each hole that is `taken`.
    occupants: [u8; 64],
    taken: u64,
    /// The holes whose occupants have been asked to move.
    tried: u64,
}

impl Matching<'_> {
    /// Gives `pigeon` a hole, for which it may move others.
    fn house(&mut self, pigeon: usize) -> bool {
        let free = values_in(self.choices[pigeon] & !self.taken).next();
        let hole = free.or_else(|| {
            let untried = self.choices[pigeon] & !self.tried;
            self.tried |= untried;
            values_in(untried).find(|&hole| self.house(self.occupants[hole].into()))
        });
        if let Some(hole) = hole {
            self.occupants[hole] = pigeon as u8;
            self.taken |= 1 << hole;
        }
        hole.is_some()
    }
}
