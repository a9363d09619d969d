//! A shape as an exact-cover problem. Digits count from 0 in this module and those that use it.
//!
//! A *constraint* must be met by exactly one *mark*, which is a digit in a cell. Each cell is a
//! constraint, and so is each digit of each unit. They are numbered in that order.

use std::sync::{Arc, LazyLock};

use super::step::Candidate;
use crate::grid::{Shape, Unit};

/// A digit in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Mark {
    pub cell: usize,
    pub digit: usize,
}

/// A cell's place in one of its units.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub unit: usize,
    pub index: usize,
}

/// Two or more cells that a unit shares with another.
pub(super) struct Crossing {
    pub unit: usize,
    pub other: usize,
    /// Their indices in the unit itself, and in the other.
    pub own_places: u64,
    pub other_places: u64,
}

pub(crate) struct Cover {
    pub shape: Shape,
    pub size: usize,
    pub cells: usize,
    pub units: usize,
    pub(super) homes: Vec<Vec<Home>>,
    /// The finders of patterns try the units and the crossings in the order of these two lists.
    pub(super) unit_order: Vec<usize>,
    pub(super) crossings: Vec<Crossing>,
    /// The cells of all units, end to end.
    unit_cells: Vec<usize>,
}

impl Cover {
    pub fn of(shape: &Shape) -> Arc<Self> {
        static CLASSIC: LazyLock<Arc<Cover>> =
            LazyLock::new(|| Arc::new(Cover::new(Shape::classic())));
        if shape.is_classic() { CLASSIC.clone() } else { Arc::new(Self::new(shape)) }
    }

    pub(super) fn new(shape: &Shape) -> Self {
        let units = shape.units().len();
        let mut homes = vec![Vec::new(); shape.cells()];
        for unit in 0..units {
            for (index, cell) in shape.unit(unit).enumerate() {
                homes[cell].push(Home { unit, index });
            }
        }
        let crossings_of = |unit: usize| {
            let mut all: Vec<Crossing> = (0..units)
                .map(|other| Crossing { unit, other, own_places: 0, other_places: 0 })
                .collect();
            for (index, cell) in shape.unit(unit).enumerate() {
                for home in &homes[cell] {
                    all[home.unit].own_places |= 1 << index;
                    all[home.unit].other_places |= 1 << home.index;
                }
            }
            all.retain(|it| it.other != unit && it.own_places.count_ones() > 1);
            all
        };
        Self {
            shape: shape.clone(),
            size: shape.size(),
            cells: shape.cells(),
            units,
            unit_order: (0..units).collect(),
            crossings: (0..units).flat_map(crossings_of).collect(),
            homes,
            unit_cells: (0..units).flat_map(|unit| shape.unit(unit)).collect(),
        }
    }

    /// The constraint that `unit` hold `digit`.
    #[inline]
    pub fn constraint(&self, unit: usize, digit: usize) -> usize {
        self.cells + unit * self.size + digit
    }

    /// The inverse. `None` for the constraint of a cell.
    #[inline]
    pub fn unit_and_digit(&self, constraint: usize) -> Option<(usize, usize)> {
        constraint.checked_sub(self.cells).map(|index| (index / self.size, index % self.size))
    }

    /// Those that `mark` meets: its cell's, and then its units'.
    #[inline]
    pub fn constraints_of(&self, mark: Mark) -> impl Iterator<Item = usize> {
        let of_units = self.homes[mark.cell].iter();
        let of_units = of_units.map(move |home| self.constraint(home.unit, mark.digit));
        std::iter::once(mark.cell).chain(of_units)
    }

    #[inline]
    pub fn cells_of(&self, unit: usize) -> &[usize] {
        &self.unit_cells[unit * self.size..][..self.size]
    }

    /// Whether two cells must differ.
    pub fn sees(&self, cell: usize, other: usize) -> bool {
        let is_shared = |own: &Home| self.homes[other].iter().any(|home| home.unit == own.unit);
        (cell != other && self.homes[cell].iter().any(is_shared))
            || self.shape.loose_peers(cell).any(|peer| peer == other)
    }

    /// Whether `unit` is a box or a region, and no line.
    pub fn is_box(&self, unit: usize) -> bool {
        matches!(self.unit(unit), Unit::Box(_) | Unit::Region(_))
    }

    pub fn candidate(&self, mark: Mark) -> Candidate {
        Candidate { pos: self.shape.pos(mark.cell), value: mark.digit as u8 + 1 }
    }

    pub fn mark(&self, Candidate { pos, value }: Candidate) -> Mark {
        Mark { cell: pos.row * self.size + pos.column, digit: usize::from(value) - 1 }
    }

    pub fn unit(&self, unit: usize) -> Unit {
        self.shape.unit_name(unit)
    }
}
