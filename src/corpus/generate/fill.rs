//! Random full grids.

use super::GenerateError;
use super::plan::Plan;
use crate::grid::{
    ALL_DIGITS, CELLS, Isomorphism, Random, Shape, mask_of_value, units_of, values_in,
};
use crate::solver::{Cells, Goal, Outcome, Results, Shaped, Solver, Status, engine_takes};

/// The nodes for one attempt to complete a grid.
const MOST_NODES: u64 = 200_000;

/// The values of a full grid for each of `randoms`. Each way to fill one favours some cells, which an isomorphism
/// undoes.
pub(super) fn full_grids(
    plan: &Plan,
    solver: &mut Solver,
    randoms: &mut [Random],
) -> Result<Vec<Vec<u8>>, GenerateError> {
    let shape = &plan.shape;
    let grids = match shape.plain_boxes() {
        _ if shape.is_classic() => randoms.iter_mut().map(by_backtracking).collect(),
        Some(boxes) if !engine_takes(shape) => {
            randoms.iter_mut().map(|random| by_trading(boxes, random)).collect()
        }
        _ => by_solving(shape, solver, randoms)?,
    };
    let shuffled = |(values, random): (&Vec<u8>, _)| {
        Isomorphism::of_shape(shape, random).apply_to_values(values)
    };
    Ok(grids.iter().zip(randoms).map(shuffled).collect())
}

/// Fails if a search proves that `shape` has no full grid.
pub(super) fn require_fillable(shape: &Shape, solver: &mut Solver) -> Result<(), GenerateError> {
    if shape.free_chutes().is_some() {
        return Ok(());
    }
    let puzzle = Shaped { shape, cells: Cells::Clues(&first_row(shape)) };
    match solver.search_alone(puzzle, &completion(solver), None).status() {
        Status::NoSolution => {
            Err(GenerateError::impossible(format!("there is no way to fill this {shape} grid")))
        }
        _ => Ok(()),
    }
}

/// The values in order, and otherwise blanks. Any full grid can be relabelled to start like this.
fn first_row(shape: &Shape) -> Vec<u8> {
    (1..=shape.cells())
        .map(|number| if number <= shape.size() { number as u8 } else { 0 })
        .collect()
}

/// Under a node budget, the solution that is found does not depend on the batch or the SIMD level.
fn completion(solver: &Solver) -> Goal {
    Goal { solutions: 1, max_nodes: MOST_NODES, ..solver.goal.clone() }
}

fn pick(set: u64, random: &mut Random) -> Option<usize> {
    values_in(set).nth(random.below(set.count_ones() as usize))
}

/// For each set of nine digits, their number and then the digits from 0.
static DIGITS_OF: [[u8; 10]; 512] = {
    let (mut table, mut index) = ([[0; 10]; 512], 0);
    while index < 512 * 9 {
        let (set, digit) = (index / 9, index % 9);
        if set >> digit & 1 == 1 {
            table[set][0] += 1;
            table[set][table[set][0] as usize] = digit as u8;
        }
        index += 1;
    }
    table
};

/// Cell by cell, with a random digit that fits. It is quicker than the engine on an empty grid, and
/// does not change when the engine's search does.
fn by_backtracking(random: &mut Random) -> Vec<u8> {
    let (mut values, mut untried, mut used, mut cell) =
        (vec![0; CELLS], [ALL_DIGITS; CELLS + 1], [0; 27], 0);
    while cell < CELLS {
        let free = units_of(cell).iter().fold(untried[cell], |free, &unit| free & !used[unit]);
        if free != 0 {
            let [count, digits @ ..] = &DIGITS_OF[usize::from(free)];
            let digit = digits[random.below(usize::from(*count))];
            (values[cell], untried[cell], untried[cell + 1]) =
                (digit + 1, free ^ 1 << digit, ALL_DIGITS);
            units_of(cell).into_iter().for_each(|unit| used[unit] ^= 1 << digit);
            cell += 1;
        } else {
            // An empty choice takes a number too, so that a seed keeps its grid.
            random.word();
            cell -= 1;
            units_of(cell).into_iter().for_each(|unit| used[unit] ^= 1 << (values[cell] - 1));
        }
    }
    values
}

/// From a regular pattern, for sizes at which a solver takes long over a nearly empty grid. Two rows
/// of a band trade their values in a set of columns where they hold the same ones; so do columns.
fn by_trading((mut height, mut width): (usize, usize), random: &mut Random) -> Vec<u8> {
    let size = height * width;
    let pattern = |cell: usize| {
        ((cell / size % height * width + cell / size / height + cell) % size) as u8 + 1
    };
    let mut values: Vec<u8> = (0..size * size).map(pattern).collect();
    for _ in 0..2 * size {
        for _ in 0..size {
            let (band, mut column) = (random.below(width) * height, random.below(size));
            let [upper, lower] = [(); 2].map(|()| (band + random.below(height)) * size);
            loop {
                values.swap(upper + column, lower + column);
                let is_twin = |&other: &usize| {
                    other != column && values[upper + other] == values[upper + column]
                };
                let Some(twin) = (0..size).find(is_twin) else { break };
                column = twin;
            }
        }
        values = (0..size * size).map(|cell| values[cell % size * size + cell / size]).collect();
        (height, width) = (width, height);
    }
    values
}

/// Completes a few random clues. After each failure, a grid is tried again with a third fewer, down to none.
fn by_solving(
    shape: &Shape,
    solver: &mut Solver,
    randoms: &mut [Random],
) -> Result<Vec<Vec<u8>>, GenerateError> {
    let (cells, goal) = (shape.cells(), completion(solver));
    let mut grids = vec![Vec::new(); randoms.len()];
    let (mut open, mut count): (Vec<usize>, _) =
        ((0..randoms.len()).collect(), shape.size().max(cells / 8));
    while !open.is_empty() {
        let mut clues = vec![0; open.len() * cells];
        for (values, &index) in clues.chunks_mut(cells).zip(&open) {
            match count {
                0 => values.copy_from_slice(&first_row(shape)),
                _ => scatter_clues(shape, count, values, &mut randoms[index]),
            }
        }
        let (mut outcomes, mut solutions) =
            (vec![Outcome::default(); open.len()], vec![0; clues.len()]);
        let results = Results::new(&mut outcomes, &mut solutions);
        solver.run_sound(Shaped { shape, cells: Cells::Clues(&clues) }, &goal, results);
        goal.check_cancel().continue_value().ok_or_else(GenerateError::cancelled)?;
        for ((&index, outcome), solution) in open.iter().zip(outcomes).zip(solutions.chunks(cells))
        {
            grids[index].extend_from_slice(outcome.solution().map_or(&[], |()| solution));
        }
        open.retain(|&index| grids[index].is_empty());
        if count == 0 && !open.is_empty() {
            return Err(GenerateError::gave_up(format!(
                "a long search found no way to fill a {shape} grid"
            )));
        }
        count = count * 2 / 3;
    }
    Ok(grids)
}

/// Puts up to `count` clues that do not clash into random cells.
fn scatter_clues(shape: &Shape, count: usize, values: &mut [u8], random: &mut Random) {
    for _ in 0..count {
        let cell = random.below(shape.cells());
        let free = shape
            .peers(cell)
            .fold(shape.all_values(), |free, peer| free & !mask_of_value(values[peer]));
        if let Some(bit) = pick(free, random) {
            values[cell] = bit as u8 + 1;
        }
    }
}
