//! Classes of isomorphs for grids that have no minlex form: large ones, and pencilmarks.
//!
//! `colours` gives each row, column and digit a colour that no isomorphism changes. If all colours
//! differ, as they do in nearly every puzzle, they put the grid into an order that its isomorphs share.
//!
//! If some are equal, one of those is singled out and the colours are refined again, until all differ.
//! That *path* depends on the choices, so the first grid with some colours is kept as its path. A later
//! grid with those colours is an isomorph exactly if some choices give it the same path.
//!
//! That needs lines that move freely. Any other shape has far fewer symmetries, and `representative` follows those.

mod colours;
mod representative;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_128;

use self::colours::{Colours, Structure};
pub(crate) use self::representative::Representative;
use crate::grid::{Grid, Shape, Symbols};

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
        let Some(boxes) = shape.free_chutes() else { return of_representative(shape, values) };
        let structure = Structure::new(shape.size(), boxes, values);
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

/// The records of one table may have different regions, so those count too.
fn of_representative(shape: &Shape, values: &[u8]) -> Result<u128, Unsettled> {
    let grid = Grid::from_written(shape, &Symbols::usual(shape.size()), values);
    let Representative { masks, is_settled } = Representative::of(shape, grid.masks());
    let mut bytes: Vec<u8> = masks.into_iter().flat_map(u64::to_le_bytes).collect();
    bytes.extend(shape.definition().regions.iter().flatten());
    is_settled.then(|| xxh3_128(&bytes)).ok_or(Unsettled)
}
