//! Random full grids.

use super::GenerateError;
use super::plan::Plan;
use crate::grid::{ALL_DIGITS, CELLS, Grid, Isomorphism, Random, Symbols, units_of, values_in};
use crate::solver::{Mode, Options, Solver, Status};

/// The values of a full grid. Each way to fill one favours some cells, which an isomorphism undoes.
pub(super) fn full_grid(plan: &Plan, random: &mut Random) -> Result<Vec<u8>, GenerateError> {
    let shape = &plan.shape;
    let values = match shape.plain_boxes() {
        _ if shape.is_classic() => by_backtracking(random),
        Some(boxes) if shape.size() > 16 => by_trading(boxes, random),
        _ => by_solving(plan, random)?,
    };
    Ok(Isomorphism::of_shape(shape, random).apply_to_values(&values))
}

fn pick(set: u64, random: &mut Random) -> Option<usize> {
    values_in(set).nth(random.below(set.count_ones() as usize))
}

/// Cell by cell, with a random digit that fits. It is quicker than the engine on an empty grid, and
/// does not change when the engine's search does.
fn by_backtracking(random: &mut Random) -> Vec<u8> {
    let (mut values, mut untried, mut used, mut cell) =
        (vec![0; CELLS], [ALL_DIGITS; CELLS + 1], [0; 27], 0);
    while cell < CELLS {
        let free = units_of(cell).iter().fold(untried[cell], |free, &unit| free & !used[unit]);
        if let Some(digit) = pick(free.into(), random) {
            (values[cell], untried[cell], untried[cell + 1]) =
                (digit as u8 + 1, free ^ 1 << digit, ALL_DIGITS);
            units_of(cell).into_iter().for_each(|unit| used[unit] ^= 1 << digit);
            cell += 1;
        } else {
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

/// Completes a few random clues. Each failure halves their number, down to none.
fn by_solving(plan: &Plan, random: &mut Random) -> Result<Vec<u8>, GenerateError> {
    const MOST_NODES: u64 = 200_000;

    let options = Options::new().mode(Mode::First).max_nodes(MOST_NODES);
    let (shape, mut solver) = (&plan.shape, plan.cancellable(Solver::for_constants(&options)));
    let mut count = shape.size().max(shape.cells() / 8);
    loop {
        let (mut values, mut used) = (vec![0; shape.cells()], vec![0; shape.units().len()]);
        for _ in 0..count {
            let cell = random.below(shape.cells());
            let free =
                shape.units_of(cell).fold(shape.all_values(), |free, unit| free & !used[unit]);
            if let Some(bit) = pick(free, random) {
                values[cell] = bit as u8 + 1;
                shape.units_of(cell).for_each(|unit| used[unit] |= 1 << bit);
            }
        }
        if count == 0 {
            // Any full grid can be relabelled to start like this, so a failure is a proof.
            values.iter_mut().zip(1..=shape.size() as u8).for_each(|(cell, value)| *cell = value);
        }
        let clues = Grid::from_fitting(shape, &Symbols::usual(shape.size()), &values);
        let outcome = solver.solve_grid(&clues).map_err(GenerateError::impossible)?;
        match (outcome.solution(), outcome.status()) {
            (Some(grid), _) => return Ok(grid.to_values()),
            _ if outcome.is_cancelled() => return Err(GenerateError::cancelled()),
            _ if count > 0 => count /= 2,
            (_, Status::LimitReached) => {
                return Err(GenerateError::gave_up(format!(
                    "a long search found no way to fill a {shape} grid"
                )));
            }
            _ => {
                return Err(GenerateError::impossible(format!(
                    "there is no way to fill this {shape} grid"
                )));
            }
        }
    }
}
