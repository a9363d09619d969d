//! A shape as the lists of cells that a sweep walks.

use crate::grid::Shape;

/// A set of digits fills a lane.
pub(in crate::solver::lanes) const MOST_DIGITS: usize = u16::BITS as usize;
pub(super) const MOST_CELLS: usize = MOST_DIGITS * MOST_DIGITS;

/// A cell's number. A board has a vector for every such number, so no index needs a check.
pub(super) type Cell = u8;

/// Lists that lie end to end.
pub(super) struct Lists<T> {
    items: Vec<T>,
    lengths: Vec<u32>,
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let (mut items, mut lengths) = (Vec::new(), Vec::new());
        for list in lists {
            let start = items.len();
            items.extend(list);
            lengths.push((items.len() - start) as u32);
        }
        Self { items, lengths }
    }
}

impl<T> Lists<T> {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        let mut rest = &self.items[..];
        self.lengths
            .iter()
            .map(move |&length| rest.split_off(..length as usize).unwrap_or_default())
    }
}

pub(super) struct Table {
    pub shape: Shape,
    pub cells: usize,
    pub all_digits: u16,
    /// The side of a box, if the boxes are square.
    pub order: Option<usize>,
    /// The cells of each unit, end to end.
    units: Vec<Cell>,
    pub units_of_cells: Lists<u16>,
    /// Those of each cell. There are no lists at all if no cell has any.
    pub loose_peers: Lists<Cell>,
}

impl Table {
    pub fn new(shape: &Shape) -> Self {
        let cells = shape.cells();
        let with_loose_peers = (0..cells).filter(|_| shape.has_loose_peers());
        Self {
            shape: shape.clone(),
            cells,
            all_digits: shape.all_values() as u16,
            order: shape.order(),
            units: shape.units().flatten().map(|&cell| cell as Cell).collect(),
            units_of_cells: (0..cells)
                .map(|cell| shape.units_of(cell).map(|unit| unit as u16))
                .collect(),
            loose_peers: with_loose_peers
                .map(|cell| shape.loose_peers(cell).map(|peer| peer as Cell))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn units(&self) -> std::slice::ChunksExact<'_, Cell> {
        self.units.chunks_exact(self.shape.size())
    }
}
