//! Algorithm X with dancing links, for any exact-cover problem.
//!
//! All links are indices into flat arrays. The first nodes are the column headers. Each row
//! follows as a run of nodes, linked into a ring by `next`:
//!
//! ```text
//! nodes:  | header 0 .. header n-1 | row 0: a b c d | row 1: a b c d | ...
//! ```
//!
//! A node sits in its column's ring through `up` and `down`. The columns still to be covered form
//! one more ring, closed by a root at index n.

use std::ops::ControlFlow;

#[derive(Clone, Copy)]
struct Node {
    up: u32,
    down: u32,
    next: u32,
    column: u32,
}

#[derive(Clone, Copy)]
struct Column {
    left: u32,
    right: u32,
    size: u32,
}

/// Steers and watches a search.
pub(crate) trait Observer {
    /// Why the search was cut short.
    type Stop;

    /// The search is about to take a row. It is a guess if its column has rows left to try.
    fn descend(&mut self, is_guess: bool) -> ControlFlow<Self::Stop>;

    /// It takes the row with this label for `column`.
    fn take(&mut self, _label: impl FnOnce() -> u32, _column: usize) {}

    /// It gives back the row that it took last.
    fn untake(&mut self) {}

    /// The rows with these labels cover every column once.
    fn solution(&mut self, rows: impl Iterator<Item = u32>) -> ControlFlow<Self::Stop>;

    /// No row is left for `column`, which is one of `columns`.
    fn dead_end(&mut self, _column: usize, _columns: usize) {}

    /// A weight for each column, to branch by weight per row and not by rows alone.
    fn weights(&self) -> Option<&[f32]> {
        None
    }
}

/// A sparse 0/1 matrix. Its memory is reused from one [`Matrix::reset`] to the next.
#[derive(Default)]
pub(crate) struct Matrix {
    nodes: Vec<Node>,
    /// The label of each node's row.
    labels: Vec<u32>,
    columns: Vec<Column>,
    /// For each row that the search has taken, its node in the column that was branched on.
    taken: Vec<u32>,
    /// The covered columns, in the order of covering.
    covered: Vec<u32>,
}

impl Matrix {
    /// Makes this a matrix without rows. A cover must meet each of the first `required` columns once, and each of
    /// the `optional` ones after those at most once.
    pub fn reset(&mut self, required: u32, optional: u32) {
        let columns = required + optional;
        // A panic in an observer leaves its search here.
        self.taken.clear();
        self.covered.clear();
        self.nodes.clear();
        self.nodes.extend((0..columns).map(|i| Node { up: i, down: i, next: i, column: i }));
        self.labels.clear();
        self.labels.resize(columns as usize, 0);
        self.columns.clear();
        // An optional column is a ring of its own, so the search never branches on it.
        self.columns.extend((0..=columns).map(|i| Column { left: i, right: i, size: 0 }));
        let ring = || (0..required).chain([columns]);
        for (left, right) in ring().zip(ring().cycle().skip(1)) {
            self.columns[left as usize].right = right;
            self.columns[right as usize].left = left;
        }
    }

    /// Adds a row with a 1 in each of `columns`, which are distinct and at least one.
    pub fn add_row(&mut self, label: u32, columns: impl IntoIterator<Item = u32>) {
        let first = self.nodes.len() as u32;
        for (node, column) in (first..).zip(columns) {
            let up = std::mem::replace(&mut self.nodes[column as usize].up, node);
            self.nodes[up as usize].down = node;
            self.nodes.push(Node { up, down: column, next: node + 1, column });
            self.labels.push(label);
            self.columns[column as usize].size += 1;
        }
        self.nodes[first as usize..].last_mut().into_iter().for_each(|last| last.next = first);
    }

    /// Finds every exact cover, branching on the column with the fewest rows. The matrix is as
    /// before afterwards, even if `observer` stopped the search.
    pub fn search<O: Observer>(&mut self, observer: &mut O) -> ControlFlow<O::Stop> {
        let flow = self.walk(observer);
        self.taken.clear();
        while let Some(column) = self.covered.pop() {
            self.uncover(column);
        }
        flow
    }

    /// The search keeps its own stack, because a path can be thousands of rows long.
    fn walk<O: Observer>(&mut self, observer: &mut O) -> ControlFlow<O::Stop> {
        loop {
            let mut row = self.branch(observer)?.map(|column| self.node(column).down);
            let row = loop {
                match row {
                    Some(header) if self.node(header).column == header => {
                        self.covered.pop();
                        self.uncover(header);
                    }
                    Some(row) => break row,
                    None => {}
                }
                let Some(last) = self.taken.pop() else { return ControlFlow::Continue(()) };
                observer.untake();
                let Node { column: own, down, .. } = self.node(last);
                while let Some(column) = self.covered.pop_if(|column| *column != own) {
                    self.uncover(column);
                }
                row = Some(down);
            };
            let Node { column, down, mut next, .. } = self.node(row);
            observer.descend(down != column)?;
            observer.take(|| self.labels[row as usize], column as usize);
            self.taken.push(row);
            while next != row {
                self.cover(self.node(next).column);
                next = self.node(next).next;
            }
        }
    }

    /// Covers and returns the column to branch on, unless this is a solution or a dead end.
    fn branch<O: Observer>(&mut self, observer: &mut O) -> ControlFlow<O::Stop, Option<u32>> {
        let Some(smallest) = self.smallest_column() else {
            observer.solution(self.taken.iter().map(|&row| self.labels[row as usize]))?;
            return ControlFlow::Continue(None);
        };
        let column = match (self.columns[smallest as usize].size, observer.weights()) {
            (0, _) => {
                observer.dead_end(smallest as usize, self.columns.len() - 1);
                return ControlFlow::Continue(None);
            }
            (2.., Some(weights)) => self.heaviest_column(smallest, weights),
            _ => smallest,
        };
        self.cover(column);
        ControlFlow::Continue(Some(column))
    }

    /// The first column with the fewest rows, or `None` when all are covered. A column with one
    /// row is taken at once: it forces a move, so nothing is gained by looking further.
    fn smallest_column(&self) -> Option<u32> {
        let root = self.columns.len() as u32 - 1;
        let (mut best, mut fewest) = (None, u32::MAX);
        let mut column = self.columns[root as usize].right;
        while column != root && fewest > 1 {
            let Column { right, size, .. } = self.columns[column as usize];
            if size < fewest {
                (best, fewest) = (Some(column), size);
            }
            column = right;
        }
        best
    }

    /// The column with the most weight for its rows, or `smallest` if none has more.
    fn heaviest_column(&self, smallest: u32, weights: &[f32]) -> u32 {
        let root = self.columns.len() as u32 - 1;
        let worth = |column: u32| {
            weights[column as usize] / (self.columns[column as usize].size - 1) as f32
        };
        let right = |&column: &u32| {
            Some(self.columns[column as usize].right).filter(|&right| right != root)
        };
        let open = std::iter::successors(right(&root), right);
        open.fold(smallest, |best, column| if worth(column) > worth(best) { column } else { best })
    }

    #[inline]
    fn node(&self, index: u32) -> Node {
        self.nodes[index as usize]
    }

    /// Takes `column` out of the ring, and its rows out of all other columns.
    fn cover(&mut self, column: u32) {
        self.covered.push(column);
        let (nodes, columns) = (&mut self.nodes[..], &mut self.columns[..]);
        let Column { left, right, .. } = columns[column as usize];
        columns[left as usize].right = right;
        columns[right as usize].left = left;
        let mut row = nodes[column as usize].down;
        while row != column {
            let mut node = nodes[row as usize].next;
            while node != row {
                let Node { up, down, next, column } = nodes[node as usize];
                nodes[up as usize].down = down;
                nodes[down as usize].up = up;
                columns[column as usize].size -= 1;
                node = next;
            }
            row = nodes[row as usize].down;
        }
    }

    /// Undoes [`Matrix::cover`]. Rows return bottom up; within a row the order is free, because
    /// its nodes are in different columns.
    fn uncover(&mut self, column: u32) {
        let (nodes, columns) = (&mut self.nodes[..], &mut self.columns[..]);
        let mut row = nodes[column as usize].up;
        while row != column {
            let mut node = nodes[row as usize].next;
            while node != row {
                let Node { up, down, next, column } = nodes[node as usize];
                nodes[up as usize].down = node;
                nodes[down as usize].up = node;
                columns[column as usize].size += 1;
                node = next;
            }
            row = nodes[row as usize].up;
        }
        let Column { left, right, .. } = columns[column as usize];
        columns[left as usize].right = column;
        columns[right as usize].left = column;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Random;

    /// Collects covers as bit sets of rows, and stops at `limit` of them.
    struct Collect {
        covers: Vec<u32>,
        limit: usize,
    }

    impl Observer for Collect {
        type Stop = ();

        fn descend(&mut self, _: bool) -> ControlFlow<()> {
            ControlFlow::Continue(())
        }

        fn solution(&mut self, rows: impl Iterator<Item = u32>) -> ControlFlow<()> {
            self.covers.push(rows.map(|row| 1 << row).sum());
            if self.covers.len() == self.limit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }

    #[test]
    fn random_matrices_have_the_covers_that_brute_force_finds() {
        let (mut matrix, mut total) = (Matrix::default(), 0);
        for seed in 0..200 {
            let mut random = Random::new(seed, 0);
            let rows: Vec<usize> =
                (0..11).map(|_| (random.below(64) & random.below(64)).max(1)).collect();
            matrix.reset(6, 0);
            for (label, row) in (0..).zip(&rows) {
                matrix.add_row(label, (0..6).filter(|column| row >> column & 1 == 1));
            }
            let is_cover = |set: &u32| {
                let taken = || (0..11).filter(|row| set >> row & 1 == 1).map(|row| rows[row]);
                taken().sum::<usize>() == 63 && taken().fold(0, |all, row| all | row) == 63
            };
            let expected: Vec<u32> = (0..1 << 11).filter(is_cover).collect();

            // A search that was stopped must leave the matrix whole for the next.
            let _ = matrix.search(&mut Collect { covers: Vec::new(), limit: 1 });
            let mut all = Collect { covers: Vec::new(), limit: usize::MAX };
            assert!(matrix.search(&mut all).is_continue());
            all.covers.sort_unstable();
            assert_eq!(all.covers, expected, "seed {seed}");
            total += expected.len();
        }
        assert!(total > 100, "the matrices have too few covers to test anything");
    }
}
