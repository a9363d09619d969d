//! The ways to move the rows and columns of any shape that keep its rules.
//!
//! The *lines* are the rows and then the columns. A *move* gives, for each line of the image, the line that it
//! comes from. If rows come from columns, it transposes.
//!
//! There may be billions of moves, so they are kept as a chain. The lines are settled one after another. For
//! each there is a *step*: one move for each source that the line can still have, which leaves the lines before
//! it alone. Every move of the shape is a product of one move from each step, in exactly one way.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::{Discriminant, discriminant};

use super::place::Unit;
use super::random::Random;

/// A search that takes more nodes is given up, and the shape is taken to have no moves. Every named rule
/// needs a few thousand at most. Only very regular regions or groups need more.
const MOST_NODES: u32 = 100_000;

pub(crate) type Move = Vec<u8>;

/// A set of lines.
type Lines = u128;

/// The moves that give one line its source.
pub(crate) struct Step {
    pub line: usize,
    pub moves: Vec<Move>,
}

pub(crate) struct Symmetries {
    /// Rows and columns take turns.
    pub steps: Vec<Step>,
    /// Whether these are all moves of the shape. If not, there is only the one that moves nothing.
    pub are_complete: bool,
}

impl Symmetries {
    /// `groups` are all but the rows and columns, with their cells in rising order. A move must turn each into one
    /// whose name is of the same kind.
    pub(super) fn of(size: usize, groups: &[(Option<Unit>, Vec<u16>)]) -> Self {
        let order = || (0..size).flat_map(|index| [index, size + index]);
        let steps = MoveSearch::new(size, groups).steps(order().collect());
        let standing =
            || order().map(|line| Step { line, moves: vec![identity(2 * size)] }).collect();
        Self { are_complete: steps.is_some(), steps: steps.unwrap_or_else(standing) }
    }

    /// One of the moves, each equally likely.
    pub fn random(&self, random: &mut Random) -> Move {
        let choices = self.steps.iter().filter(|step| step.moves.len() > 1);
        choices.fold(identity(self.steps.len()), |so_far, step| {
            product(&so_far, &step.moves[random.below(step.moves.len())])
        })
    }
}

pub(crate) fn identity(lines: usize) -> Move {
    (0..lines as u8).collect()
}

/// The move that makes `first`, and then `second` on the image.
pub(crate) fn product(first: &[u8], second: &[u8]) -> Move {
    second.iter().map(|&line| first[usize::from(line)]).collect()
}

/// The cell in which a row and a column cross. They may come in either order.
#[inline]
pub(crate) fn crossing(size: usize, one: u8, other: u8) -> usize {
    usize::from(one.min(other)) * size + usize::from(one.max(other)) - size
}

type Kind = Option<Discriminant<Unit>>;

struct MoveSearch {
    size: usize,
    groups: HashSet<(Kind, Vec<u16>)>,
    /// For each two lines, a hash of the groups that join them. A move keeps these.
    bonds: Vec<Vec<u64>>,
    nodes_left: u32,
}

impl MoveSearch {
    fn new(size: usize, groups: &[(Option<Unit>, Vec<u16>)]) -> Self {
        let kind_of = |name: &Option<Unit>| name.as_ref().map(discriminant);
        let groups: HashSet<_> =
            groups.iter().map(|(name, cells)| (kind_of(name), cells.clone())).collect();
        let are_parallel = |one: usize, other: usize| u64::from((one < size) == (other < size));
        let mut bonds: Vec<Vec<u64>> = (0..2 * size)
            .map(|one| (0..2 * size).map(|other| are_parallel(one, other)).collect())
            .collect();
        for (kind, cells) in &groups {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(kind);
            let mut add =
                |one: usize, other: usize| bonds[one][other] = bonds[one][other].wrapping_add(hash);
            let places = cells
                .iter()
                .map(|&cell| (usize::from(cell) / size, size + usize::from(cell) % size));
            for (row, column) in places.clone() {
                add(row, column);
                add(column, row);
                for (other_row, other_column) in places.clone() {
                    add(row, other_row);
                    add(column, other_column);
                }
            }
        }
        Self { size, groups, bonds, nodes_left: MOST_NODES }
    }

    /// The steps for the lines in `order`, unless the search takes too long.
    fn steps(mut self, order: Vec<usize>) -> Option<Vec<Step>> {
        let lines = order.len();
        let mut sources = vec![Lines::MAX >> (Lines::BITS as usize - lines); lines];
        let mut before_each = Vec::new();
        for &line in &order {
            let next = self.narrowed(&sources, line, line)?;
            before_each.push(std::mem::replace(&mut sources, next));
        }
        // The last lines go first. The moves that are found for them spare most searches for the earlier ones.
        let (mut found, mut steps) = (Vec::new(), Vec::new());
        for (&line, sources) in order.iter().zip(&before_each).rev() {
            let mut moves = reach(line, &found, lines);
            for source in each_line(sources[line]) {
                if moves.iter().all(|known| usize::from(known[line]) != source)
                    && let Some(new) = self.find(sources, line, source)
                {
                    found.push(new);
                    moves = reach(line, &found, lines);
                }
            }
            moves.sort_unstable_by_key(|own| own[line]);
            steps.push(Step { line, moves });
        }
        steps.reverse();
        (self.nodes_left > 0).then_some(steps)
    }

    /// A move that takes `line` from `source`, and every line from one of its `sources`.
    fn find(&mut self, sources: &[Lines], line: usize, source: usize) -> Option<Move> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let sources = self.narrowed(sources, line, source)?;
        let open = (0..sources.len()).filter(|&line| !sources[line].is_power_of_two());
        match open.min_by_key(|&line| sources[line].count_ones()) {
            Some(next) => {
                each_line(sources[next]).find_map(|source| self.find(&sources, next, source))
            }
            None => Some(sources.iter().map(|set| set.trailing_zeros() as u8).collect())
                .filter(|whole: &Move| self.keeps_groups(whole)),
        }
    }

    /// The sources that are left once `line` comes from `source`. `None` if a line has none.
    fn narrowed(&self, sources: &[Lines], line: usize, source: usize) -> Option<Vec<Lines>> {
        let left_for = |(other, &set): (usize, &Lines)| {
            let fits = |&own: &usize| {
                (own == source) == (other == line)
                    && self.bonds[source][own] == self.bonds[line][other]
            };
            Some(each_line(set).filter(fits).fold(0, |left, own| left | 1 << own))
                .filter(|&left| left != 0)
        };
        sources.iter().enumerate().map(left_for).collect()
    }

    fn keeps_groups(&self, whole: &[u8]) -> bool {
        let size = self.size;
        let source = |&cell: &u16| {
            crossing(size, whole[usize::from(cell) / size], whole[size + usize::from(cell) % size])
                as u16
        };
        let is_one_to_one = whole.iter().collect::<HashSet<_>>().len() == whole.len();
        is_one_to_one
            && self.groups.iter().all(|(kind, cells)| {
                let mut sources: Vec<u16> = cells.iter().map(source).collect();
                sources.sort_unstable();
                self.groups.contains(&(*kind, sources))
            })
    }
}

/// One product of the `known` moves for each source that such products give `line`.
fn reach(line: usize, known: &[Move], lines: usize) -> Vec<Move> {
    let (mut moves, mut reached, mut next): (_, Lines, _) = (vec![identity(lines)], 1 << line, 0);
    while let Some(own) = moves.get(next).cloned() {
        for other in known {
            let source = other[usize::from(own[line])];
            if reached >> source & 1 == 0 {
                reached |= 1 << source;
                moves.push(product(other, &own));
            }
        }
        next += 1;
    }
    moves
}

fn each_line(mut set: Lines) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let line = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use crate::grid::Shape;

    fn count(shape: Shape, rules: &str) -> u128 {
        let shape = shape.with_rules(rules.parse().unwrap()).unwrap();
        assert!(shape.symmetries().are_complete, "{shape}");
        shape.symmetries().steps.iter().map(|step| step.moves.len() as u128).product()
    }

    #[test]
    fn shapes_have_their_known_numbers_of_moves() {
        let of_order = |order| Shape::of_order(order).unwrap();
        assert_eq!(count(of_order(3), ""), 3_359_232);
        assert_eq!(count(Shape::boxes(2, 3).unwrap(), ""), 3456);
        assert_eq!(count(of_order(2), "latin"), 2 * 24 * 24);
        assert_eq!(count(of_order(3), "diagonal"), 96);
        assert_eq!(count(of_order(4), "diagonal"), 4 * 8 * 24 * 24);
        assert_eq!(count(of_order(3), "windoku"), 128);
        assert_eq!(count(of_order(3), "disjoint"), 2 * 36 * 36);
        assert_eq!(count(of_order(3), "anti-knight"), 8);
        assert_eq!(count(of_order(8), "anti-knight,diagonal"), 8);
        assert_eq!(count(Shape::boxes(2, 3).unwrap(), "anti-knight"), 4);
        // The four turns of a pinwheel, and nothing for a map without any pattern.
        assert_eq!(count(Shape::regions("AAAB CABB CCDB CDDD").unwrap(), "") % 4, 0);
        assert_eq!(count(Shape::regions("AAABB ACABB CCCDB CEDDD EEEED").unwrap(), ""), 1);
    }
}
