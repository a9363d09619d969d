//! Puzzles that show whether a contestant does the work that it is timed for.
//!
//! On a corpus of proper puzzles, a solver that stops at its first solution gives only right answers. So
//! each contestant first gets puzzles of that shape with several solutions, and puzzles with none. They
//! have as few blanks as possible, so that the slowest solver is done at once.

use std::time::{Duration, Instant};

use super::grids::Grids;
use crate::grid::{Grid, Random};
use crate::solver::{Options, Solver, Status};

/// The probes of each of the two kinds.
const OF_EACH_KIND: usize = 3;

/// A very large grid may need all of this, and then gets fewer probes.
const MOST_TIME: Duration = Duration::from_secs(5);
const MOST_TRIES: u64 = 30;

/// Probes that are made from the full grid `solution`, and written like `corpus`.
pub(super) fn probes_from(solution: &Grid, corpus: &Grids) -> Grids {
    let deadline = Instant::now() + MOST_TIME;
    let mut solver = Solver::for_constants(&Options::new());
    solver.goal.deadline = Some(deadline);
    let (mut ambiguous, mut impossible) = (Vec::new(), Vec::new());
    for attempt in 0..MOST_TRIES {
        if impossible.len() == OF_EACH_KIND || Instant::now() >= deadline {
            break;
        }
        if let Some([proper, open]) =
            around_ambiguity(solution, &mut solver, &mut Random::new(0, attempt))
        {
            ambiguous.push(open);
            impossible.extend(with_false_clue(&proper, solution));
        }
    }
    ambiguous.truncate(OF_EACH_KIND);
    corpus.like([ambiguous, impossible].concat())
}

/// Blanks the cells of `solution` in random order. Returns the last puzzle with one solution, and the first
/// with several.
fn around_ambiguity(
    solution: &Grid,
    solver: &mut Solver,
    random: &mut Random,
) -> Option<[Grid; 2]> {
    let mut values = solution.to_values();
    let mut cells: Vec<usize> = (0..values.len()).collect();
    random.shuffle(&mut cells);
    let mut proper = solution.clone();
    for some in cells.chunks(solution.size() / 4) {
        some.iter().for_each(|&cell| values[cell] = 0);
        let next = solution.with_values(&values);
        match solver.solve_grid(&next).ok()?.status() {
            Status::Unique => proper = next,
            Status::Multiple => return Some([proper, next]),
            _ => return None,
        }
    }
    None
}

/// `proper` with one more clue that is not that of its `solution`, and clashes with no other clue.
fn with_false_clue(proper: &Grid, solution: &Grid) -> Option<Grid> {
    let (shape, mut values) = (proper.shape(), proper.to_values());
    let false_value = |cell: usize| {
        let peers = shape.peers(cell);
        let is_free = |value: u8| peers.clone().all(|peer| values[peer] != value);
        (1..=shape.size() as u8).find(|&value| value != solution.value(cell) && is_free(value))
    };
    let mut blanks = (0..values.len()).filter(|&cell| values[cell] == 0);
    let (cell, value) = blanks.find_map(|cell| Some((cell, false_value(cell)?)))?;
    values[cell] = value;
    Some(proper.with_values(&values))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Shape;
    use crate::solver::Mode;

    #[test]
    fn every_shape_gets_probes_of_both_kinds() {
        let boxes = [(2, 2), (2, 3), (3, 3), (4, 4), (5, 5)]
            .map(|(rows, columns)| Shape::boxes(rows, columns).unwrap());
        for shape in boxes.into_iter().chain([Shape::classic().with_diagonals()]) {
            let empty = Grid::new(shape.clone());
            let outcome = Solver::for_constants(&Options::new().mode(Mode::First))
                .solve_grid(&empty)
                .unwrap();
            let probes = probes_from(outcome.solution().unwrap(), &Grids::of(vec![empty]));
            let mut oracle = Solver::for_constants(&Options::new().strategy("backtrack"));
            let statuses = (0..probes.len())
                .map(|index| oracle.solve_grid(&probes.grid(index)).unwrap().status());
            let expected =
                [[Status::Multiple; OF_EACH_KIND], [Status::NoSolution; OF_EACH_KIND]].concat();
            assert_eq!(statuses.collect::<Vec<_>>(), expected, "{shape}");
        }
    }
}
