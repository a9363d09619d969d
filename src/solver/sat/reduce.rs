//! Propagation on a grid of any shape.

use crate::grid::{Grid, Shape};

/// The candidates that singles and locked candidates leave, or `None` if they find a contradiction.
/// No value of a filled cell remains among its peers' candidates.
pub(super) fn reduce(puzzle: &Grid) -> Option<Vec<u64>> {
    let (shape, mut masks) = (puzzle.shape(), puzzle.masks().to_vec());
    loop {
        let before = masks.clone();
        for (cell, mask) in masks.iter_mut().enumerate() {
            *mask &= !shape.taken_by_loose_peers(cell, &before);
        }
        for unit in 0..shape.units().len() {
            apply_singles(shape, unit, &mut masks)?;
        }
        if masks == before {
            (0..shape.units().len())
                .for_each(|unit| apply_locked_candidates(shape, unit, &mut masks));
            if masks == before {
                return Some(masks);
            }
        }
    }
}

fn apply_singles(shape: &Shape, unit: usize, masks: &mut [u64]) -> Option<()> {
    let (mut seen, mut again, mut placed) = (0, 0, 0);
    for mask in shape.unit(unit).map(|cell| masks[cell]) {
        let single = if mask.is_power_of_two() { mask } else { 0 };
        if mask == 0 || placed & single != 0 {
            return None;
        }
        (placed, again, seen) = (placed | single, again | (seen & mask), seen | mask);
    }
    for cell in shape.unit(unit) {
        let (mask, hidden) = (masks[cell], masks[cell] & !again);
        if !mask.is_power_of_two() {
            // If two values have only this cell, keeping one leaves the other without a place.
            masks[cell] = if hidden == 0 { mask & !placed } else { hidden & hidden.wrapping_neg() };
        }
    }
    (seen == shape.all_values()).then_some(())
}

/// A value that `unit` can only hold where it crosses another unit leaves the rest of that one.
fn apply_locked_candidates(shape: &Shape, unit: usize, masks: &mut [u64]) {
    // A cell has a row, a column and mostly a region. The units of each kind divide `unit` among them.
    let kinds = if shape.has_regions() { 3 } else { 2 };
    for kind in (0..kinds).filter(|&kind| kind != unit / shape.size()) {
        let mut parts = [0; 64];
        for cell in shape.unit(unit) {
            parts[shape.units_of(cell).nth(kind).unwrap_or(0) % shape.size()] |= masks[cell];
        }
        let (_, in_two) =
            parts.iter().fold((0, 0), |(seen, again), part| (seen | part, again | (seen & part)));
        for (index, locked) in
            parts.iter().map(|part| part & !in_two).enumerate().filter(|&(_, locked)| locked != 0)
        {
            let outside = shape
                .unit(kind * shape.size() + index)
                .filter(|&cell| shape.units_of(cell).all(|own| own != unit));
            outside.for_each(|cell| masks[cell] &= !locked);
        }
    }
}
