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

    /// The rows with these labels cover every column once.
    fn solution(&mut self, rows: &[u32]) -> ControlFlow<Self::Stop>;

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
    /// The labels of the rows that the search has taken.
    taken: Vec<u32>,
}

impl Matrix {
    /// Makes this a matrix of `columns` columns and no rows.
    pub fn reset(&mut self, columns: u32) {
        self.nodes.clear();
        self.nodes.extend((0..columns).map(|i| Node { up: i, down: i, next: i, column: i }));
        self.labels.clear();
        self.labels.resize(columns as usize, 0);
        self.columns.clear();
        self.columns.extend((0..=columns).map(|i| Column {
            left: if i == 0 { columns } else { i - 1 },
            right: if i == columns { 0 } else { i + 1 },
            size: 0,
        }));
    }

    /// Adds a row with a 1 in each of `columns`, which are distinct and at least one.
    pub fn add_row(&mut self, label: u32, columns: &[u32]) {
        let first = self.nodes.len() as u32;
        let last = first + columns.len() as u32 - 1;
        for (node, &column) in (first..).zip(columns) {
            let up = std::mem::replace(&mut self.nodes[column as usize].up, node);
            self.nodes[up as usize].down = node;
            let next = if node == last { first } else { node + 1 };
            self.nodes.push(Node { up, down: column, next, column });
            self.labels.push(label);
            self.columns[column as usize].size += 1;
        }
    }

    /// Finds every exact cover, branching on the column with the fewest rows. The matrix is as
    /// before afterwards, even if `observer` stopped the search.
    pub fn search<O: Observer>(&mut self, observer: &mut O) -> ControlFlow<O::Stop> {
        let Some(column) = self.smallest_column() else {
            return observer.solution(&self.taken);
        };
        let column = match (self.columns[column as usize].size, observer.weights()) {
            (0, _) => {
                observer.dead_end(column as usize, self.columns.len() - 1);
                return ControlFlow::Continue(());
            }
            (2.., Some(weights)) => self.heaviest_column(column, weights),
            _ => column,
        };
        let mut flow = ControlFlow::Continue(());
        self.cover(column);
        let mut row = self.node(column).down;
        while row != column && flow.is_continue() {
            let below = self.node(row).down;
            flow = observer.descend(below != column);
            if flow.is_continue() {
                self.taken.push(self.labels[row as usize]);
                flow = self.search_with(row, self.node(row).next, observer);
                self.taken.pop();
            }
            row = below;
        }
        self.uncover(column);
        flow
    }

    /// Covers the columns of `row` from `node` on, and searches what is left. The recursion
    /// uncovers them in reverse order, so a row needs no backward links.
    fn search_with<O: Observer>(
        &mut self,
        row: u32,
        node: u32,
        observer: &mut O,
    ) -> ControlFlow<O::Stop> {
        if node == row {
            return self.search(observer);
        }
        let Node { column, next, .. } = self.node(node);
        self.cover(column);
        let flow = self.search_with(row, next, observer);
        self.uncover(column);
        flow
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

        fn solution(&mut self, rows: &[u32]) -> ControlFlow<()> {
            self.covers.push(rows.iter().map(|row| 1 << row).sum());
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
            matrix.reset(6);
            for (label, row) in (0..).zip(&rows) {
                matrix.add_row(
                    label,
                    &(0..6).filter(|column| row >> column & 1 == 1).collect::<Vec<_>>(),
                );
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
