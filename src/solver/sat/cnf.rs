//! The clauses of a grid: each cell takes exactly one of its candidates, and each unit takes
//! exactly one of its candidates for each value. Two loose peers do not take one value.

use crate::grid::Shape;

/// A variable's number, from 1, or its negative.
pub(super) type Literal = i32;

/// Up to here, "at most one" is a clause for each pair, which solvers handle best. Beyond, the
/// pairs of a 64x64 grid would take gigabytes.
const MOST_PAIRWISE: usize = 25;

pub(super) struct Encoder<'a, F> {
    shape: &'a Shape,
    /// By cell and then value: the variable, or 0 if it is no candidate.
    variables: Vec<Literal>,
    last_variable: Literal,
    add_clause: F,
}

impl<'a, F: FnMut(&[Literal])> Encoder<'a, F> {
    /// The `candidates`, as a cell and a value less one, are the variables from 1 on. A cell or a
    /// unit's value without any is taken to be settled.
    pub fn new(shape: &'a Shape, candidates: &[(usize, usize)], add_clause: F) -> Self {
        let mut variables = vec![0; shape.cells() * shape.size()];
        for (variable, &(cell, bit)) in (1..).zip(candidates) {
            variables[cell * shape.size() + bit] = variable;
        }
        Self { shape, variables, last_variable: candidates.len() as Literal, add_clause }
    }

    /// The work comes in parts, so that the caller can watch the clock between them.
    pub fn parts(&self) -> usize {
        self.shape.units().len()
    }

    /// Adds the clauses of one unit. A row brings those of its cells too.
    pub fn encode(&mut self, unit: usize) {
        let (shape, size, mut group) = (self.shape, self.shape.size(), Vec::new());
        for cell in shape.unit(unit).filter(|_| unit < size) {
            group.clear();
            group.extend(
                self.variables[cell * size..][..size]
                    .iter()
                    .filter(|&&variable| variable != 0)
                    .map(|&variable| (variable, cell)),
            );
            self.exactly_one(&group, |_, _| false);
            for peer in shape.loose_peers(cell).filter(|&peer| peer > cell) {
                for bit in 0..size {
                    let clause = [cell, peer].map(|own| -self.variables[own * size + bit]);
                    if !clause.contains(&0) {
                        (self.add_clause)(&clause);
                    }
                }
            }
        }
        for bit in 0..size {
            group.clear();
            group.extend(
                shape
                    .unit(unit)
                    .map(|cell| (self.variables[cell * size + bit], cell))
                    .filter(|&(variable, _)| variable != 0),
            );
            // Two cells of a region that share a line got their clause with that line.
            self.exactly_one(&group, |a, b| {
                unit >= 2 * size && (a / size == b / size || a % size == b % size)
            });
        }
    }

    fn exactly_one(&mut self, group: &[(Literal, usize)], is_done: impl Fn(usize, usize) -> bool) {
        if group.is_empty() {
            return;
        }
        (self.add_clause)(&group.iter().map(|&(variable, _)| variable).collect::<Vec<_>>());
        if group.len() > MOST_PAIRWISE {
            return self.at_most_one_by_product(group);
        }
        for (index, &(a, cell)) in group.iter().enumerate() {
            group[..index]
                .iter()
                .filter(|&&(_, other)| !is_done(cell, other))
                .for_each(|&(b, _)| (self.add_clause)(&[-a, -b]));
        }
    }

    /// Chen's product encoding: the variables form a square, each implies its row and its column,
    /// and at most one row and one column are true.
    fn at_most_one_by_product(&mut self, group: &[(Literal, usize)]) {
        let side = (group.len() - 1).isqrt() as Literal + 1;
        let (rows, columns) = (self.last_variable + 1, self.last_variable + 1 + side);
        self.last_variable += 2 * side;
        for (index, &(variable, _)) in (0..).zip(group) {
            (self.add_clause)(&[-variable, rows + index / side]);
            (self.add_clause)(&[-variable, columns + index % side]);
        }
        for (a, b) in (0..side).flat_map(|a| (0..a).map(move |b| (a, b))) {
            (self.add_clause)(&[-(rows + a), -(rows + b)]);
            (self.add_clause)(&[-(columns + a), -(columns + b)]);
        }
    }
}

/// Writes `puzzle` as DIMACS CNF, without propagation. For size n, the variable of value v in row r
/// and column c, all from 1, is ((r - 1) n + c - 1) n + v.
pub fn write_dimacs(
    puzzle: &crate::grid::Grid,
    out: &mut impl std::io::Write,
) -> std::io::Result<()> {
    use std::fmt::Write;

    let (shape, size) = (puzzle.shape(), puzzle.size());
    let (mut body, mut clauses) = (String::new(), 0);
    let mut add_clause = |clause: &[Literal]| {
        let _ = clause.iter().try_for_each(|literal| write!(body, "{literal} "));
        body += "0\n";
        clauses += 1;
    };
    let candidates: Vec<(usize, usize)> =
        (0..shape.cells() * size).map(|index| (index / size, index % size)).collect();
    for (variable, &(cell, bit)) in (1..).zip(&candidates) {
        match puzzle.masks()[cell] {
            mask if mask == 1 << bit => add_clause(&[variable]),
            mask if mask >> bit & 1 == 0 && !mask.is_power_of_two() => add_clause(&[-variable]),
            _ => {}
        }
    }
    let mut encoder = Encoder::new(shape, &candidates, add_clause);
    (0..encoder.parts()).for_each(|part| encoder.encode(part));
    let variables = encoder.last_variable;
    writeln!(out, "c Sudoku, {shape}. Value v in row r and column c, all from 1, is the variable")?;
    writeln!(
        out,
        "c ((r - 1) * {size} + c - 1) * {size} + v. Any above {} are auxiliary.",
        candidates.len()
    )?;
    write!(out, "p cnf {variables} {clauses}\n{body}")
}
