//! Classes of isomorphs for grids that have no minlex form: large ones, and pencilmarks.
//!
//! `colours` gives each row, column and digit a colour that no isomorphism changes. If all colours
//! differ, as they do in nearly every puzzle, they put the grid into an order that its isomorphs share.
//!
//! If some are equal, one of those is singled out and the colours are refined again, until all differ.
//! That *path* depends on the choices, so the first grid with some colours is kept as its path. A later
//! grid with those colours is an isomorph exactly if some choices give it the same path.

mod colours;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_128;

use self::colours::{Colours, Structure};
use crate::grid::Shape;

/// The refinements that the comparison of one grid may take. They are some seconds' work at 64x64.
const MOST_STEPS: u32 = 50_000;

/// Names the classes of the grids that it is shown, on any number of threads.
#[derive(Default)]
pub(crate) struct Classes {
    /// The paths of the grids whose colours do not all differ, by the hash of those colours.
    paths: Mutex<HashMap<u64, Vec<Path>>>,
}

struct Path {
    /// The hash of the colours after each choice.
    steps: Vec<u64>,
    /// The hash of the grid in the order of its last colours.
    end: u128,
}

/// A comparison took too long. That takes two very regular grids that are nearly isomorphs.
#[derive(Debug)]
pub(crate) struct Unsettled;

impl Classes {
    /// A number that two grids of `shape` share exactly if `shuffle` can turn one into the other. `values`
    /// are those of the cells, or of the pencilmarks' places.
    pub fn of(&self, shape: &Shape, values: &[u8]) -> Result<u128, Unsettled> {
        let Some(boxes) = shape.plain_boxes() else { return Ok(up_to_labels(shape, values)) };
        let structure = Structure::new(boxes, values);
        let transposed = (boxes.0 == boxes.1).then(|| structure.transposed());
        let mut views: Vec<(Structure, Colours)> = [structure]
            .into_iter()
            .chain(transposed)
            .map(|view| {
                let colours = view.first_colours();
                (view, colours)
            })
            .collect();
        let root = views.iter().map(|(_, colours)| colours.hash()).min().unwrap_or_default();
        views.retain(|(_, colours)| colours.hash() == root);
        if views.iter().all(|(view, colours)| view.tied(colours).is_empty()) {
            let ends = views.iter().map(|(view, colours)| view.hash_in_order(colours));
            return Ok(ends.min().unwrap_or_default());
        }
        self.of_tied(root, &views)
    }

    fn of_tied(&self, root: u64, views: &[(Structure, Colours)]) -> Result<u128, Unsettled> {
        let own = Path::first(&views[0].0, views[0].1.clone());
        let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        let (known, mut steps_left) = (paths.entry(root).or_default(), MOST_STEPS);
        if known.iter().any(|path| path.end == own.end) {
            return Ok(own.end);
        }
        for path in known.iter() {
            for (view, colours) in views {
                if path.is_found_in(view, colours, 0, &mut steps_left)? {
                    return Ok(path.end);
                }
            }
        }
        let class = own.end;
        known.push(own);
        Ok(class)
    }
}

impl Path {
    /// The path that always singles out the first of the tied.
    fn first(view: &Structure, mut colours: Colours) -> Self {
        let mut steps = Vec::new();
        while let Some(&item) = view.tied(&colours).first() {
            colours = view.singling_out(&colours, item);
            steps.push(colours.hash());
        }
        Self { steps, end: view.hash_in_order(&colours) }
    }

    /// Whether some choices lead from `colours` along the rest of this path, after its first `depth` steps.
    fn is_found_in(
        &self,
        view: &Structure,
        colours: &Colours,
        depth: usize,
        steps_left: &mut u32,
    ) -> Result<bool, Unsettled> {
        let Some(&step) = self.steps.get(depth) else {
            return Ok(view.hash_in_order(colours) == self.end);
        };
        for item in view.tied(colours) {
            *steps_left = steps_left.checked_sub(1).ok_or(Unsettled)?;
            let next = view.singling_out(colours, item);
            if next.hash() == step && self.is_found_in(view, &next, depth + 1, steps_left)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The class of a grid whose cells cannot move: the sets of cells of its digits, in any order.
fn up_to_labels(shape: &Shape, values: &[u8]) -> u128 {
    let places = values.len() / shape.cells();
    let mut cells_by_digit = vec![vec![0; shape.cells()]; shape.size()];
    for (place, &value) in values.iter().enumerate().filter(|&(_, &value)| value != 0) {
        cells_by_digit[usize::from(value - 1)][place / places] = places as u8;
    }
    cells_by_digit.sort_unstable();
    xxh3_128(&cells_by_digit.concat())
}
