//! A grid of any shape.

use std::collections::BTreeSet;
use std::fmt;

use super::{Conflict, GridError, Pos, Shape, Sudoku, Symbols, Unit};

/// A puzzle or a solution of any [`Shape`], from 4x4 to 64x64.
///
/// A cell holds a value from 1 to the grid's size, or is open. An open cell can be limited to some
/// candidates, which makes a pencilmark puzzle. For classic 9x9 clues, [`Sudoku`] is much faster.
///
/// ```
/// use ninefold::{Grid, Solver};
///
/// let mut grid = Grid::of_order(4)?.with_symbols("A-P".parse()?)?;
/// grid.set((0, 2), Some(16))?;
/// assert_eq!((grid.order(), grid.size(), grid.get((0, 2))?), (Some(4), 16, Some(16)));
/// assert_eq!(grid.peers((0, 2))?.len(), 39);
/// assert!(grid.to_string().starts_with("..P."));
/// assert!(grid.set((16, 0), Some(1)).is_err());
///
/// let outcome = Solver::default().solve_grid(&"..4..32.3..41...".parse()?)?;
/// assert_eq!(outcome.solution().map(Grid::to_string).as_deref(), Some("2143432132141432"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    shape: Shape,
    symbols: Symbols,
    /// The candidates of each cell. A cell with one candidate holds that value.
    masks: Vec<u64>,
}

impl Grid {
    /// The empty grid with square boxes. Order 3 is the classic 9x9, and order 4 is 16x16.
    ///
    /// # Errors
    /// If the order is not 2 to 8.
    pub fn of_order(order: usize) -> Result<Self, GridError> {
        Shape::of_order(order).map(Self::new)
    }

    /// The empty grid of `shape`. Its symbols are 1 to 9 and then capitals, or numbers above 35.
    pub fn new(shape: Shape) -> Self {
        Self {
            symbols: Symbols::usual(shape.size()),
            masks: vec![shape.all_values(); shape.cells()],
            shape,
        }
    }

    /// Builds a grid from its cells, row by row, with 0 for a blank.
    ///
    /// # Errors
    /// If there is not one value for each cell, or a value is above the size.
    pub fn from_values(shape: Shape, values: &[u8]) -> Result<Self, GridError> {
        if values.len() != shape.cells() {
            return Err(GridError::Count {
                what: "values",
                expected: shape.cells(),
                found: values.len(),
            });
        }
        let mut grid = Self::new(shape);
        for (cell, &value) in values.iter().enumerate() {
            grid.set(grid.shape.pos(cell), (value != 0).then_some(value))?;
        }
        Ok(grid)
    }

    /// A grid with this one's shape and symbols, and with `values` as [`Grid::to_values`] gives them.
    ///
    /// # Errors
    /// If they are too few or too many, or one cannot stand where it does.
    pub fn refilled(&self, values: &[u8]) -> Result<Self, GridError> {
        check_values(values, self.size()).map(|()| self.with_values(values))
    }

    /// This grid, written in another alphabet.
    ///
    /// # Errors
    /// If there is not one symbol for each value.
    pub fn with_symbols(self, symbols: Symbols) -> Result<Self, GridError> {
        let (expected, found) = (self.size(), symbols.iter().len());
        if found == expected {
            Ok(Self { symbols, ..self })
        } else {
            Err(GridError::Count { what: "symbols", expected, found })
        }
    }

    /// Its rules.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The side of a box, if the boxes are square.
    pub fn order(&self) -> Option<usize> {
        self.shape.order()
    }

    /// The number of rows, which is also that of columns and of values.
    pub fn size(&self) -> usize {
        self.shape.size()
    }

    /// How its values are written.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The value at `(row, column)`, or `None` if the cell is open.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn get(&self, pos: impl Into<Pos>) -> Result<Option<u8>, GridError> {
        Ok(only_value(self.masks[self.shape.cell(pos.into())?]))
    }

    /// Fills the cell at `(row, column)`, or opens it to every value.
    ///
    /// # Errors
    /// If the position is outside the grid, or the value is not 1 to its size.
    pub fn set(&mut self, pos: impl Into<Pos>, value: Option<u8>) -> Result<(), GridError> {
        self.set_candidates(pos, value.map_or(1..=self.size() as u8, |value| value..=value))
    }

    /// The values that a cell may take, before any rule is applied.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn candidates(&self, pos: impl Into<Pos>) -> Result<Vec<u8>, GridError> {
        Ok(values_in(self.masks[self.shape.cell(pos.into())?]).map(|bit| bit as u8 + 1).collect())
    }

    /// Limits a cell to `values`. With none, the puzzle has no solution.
    ///
    /// # Errors
    /// If the position is outside the grid, or a value is not 1 to its size.
    pub fn set_candidates(
        &mut self,
        pos: impl Into<Pos>,
        values: impl IntoIterator<Item = u8>,
    ) -> Result<(), GridError> {
        let (pos, size) = (pos.into(), self.size());
        let cell = self.shape.cell(pos)?;
        let add = |mask: u64, value: u8| match usize::from(value) {
            number if (1..=size).contains(&number) => Ok(mask | 1 << (value - 1)),
            _ => Err(GridError::Value { pos, value, size }),
        };
        self.masks[cell] = values.into_iter().try_fold(0, add)?;
        Ok(())
    }

    /// Every position, row by row.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Pos> + use<> {
        let shape = self.shape.clone();
        (0..shape.cells()).map(move |cell| shape.pos(cell))
    }

    /// Every position with its value, row by row.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Pos, Option<u8>)> {
        self.positions().zip(self.masks.iter().map(|&mask| only_value(mask)))
    }

    /// The other cells of a cell's row.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn row_peers(&self, pos: impl Into<Pos>) -> Result<Vec<Pos>, GridError> {
        self.peers_in(pos.into(), |unit| matches!(unit, Unit::Row(_)))
    }

    /// The other cells of a cell's column.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn column_peers(&self, pos: impl Into<Pos>) -> Result<Vec<Pos>, GridError> {
        self.peers_in(pos.into(), |unit| matches!(unit, Unit::Column(_)))
    }

    /// The other cells of a cell's box or region.
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn box_peers(&self, pos: impl Into<Pos>) -> Result<Vec<Pos>, GridError> {
        self.peers_in(pos.into(), |unit| matches!(unit, Unit::Box(_) | Unit::Region(_)))
    }

    /// Every cell that must differ from this one, once each, row by row. In plain boxes of order n there
    /// are 3(n² - 1) - 2(n - 1).
    ///
    /// # Errors
    /// If the position is outside the grid.
    pub fn peers(&self, pos: impl Into<Pos>) -> Result<Vec<Pos>, GridError> {
        let cells: BTreeSet<usize> = self.shape.peers(self.shape.cell(pos.into())?).collect();
        Ok(cells.into_iter().map(|cell| self.shape.pos(cell)).collect())
    }

    fn peers_in(&self, pos: Pos, is_wanted: fn(Unit) -> bool) -> Result<Vec<Pos>, GridError> {
        let shape = &self.shape;
        let units =
            shape.units_of(shape.cell(pos)?).filter(|&unit| is_wanted(shape.unit_name(unit)));
        let cells = units.flat_map(|unit| shape.unit(unit)).map(|cell| shape.pos(cell));
        Ok(cells.filter(|&peer| peer != pos).collect())
    }

    /// The number of filled cells.
    pub fn clues(&self) -> usize {
        self.masks.iter().filter(|mask| mask.is_power_of_two()).count()
    }

    /// Two clues that break a rule, if there are any.
    pub fn conflict(&self) -> Option<Conflict> {
        Conflict::find(&self.shape, &self.symbols, |cell| self.value(cell))
    }

    /// Whether this grid is full, obeys the rules and keeps to the clues and candidates of `puzzle`.
    pub fn solves(&self, puzzle: &Grid) -> bool {
        let keeps = |(ours, allowed): (&u64, &u64)| ours.is_power_of_two() && ours & allowed != 0;
        self.shape == puzzle.shape
            && self.masks.iter().zip(&puzzle.masks).all(keeps)
            && self.conflict().is_none()
    }

    /// `masks` has one mask for each cell, within the shape's values.
    pub(crate) fn from_masks(shape: &Shape, symbols: &Symbols, masks: Vec<u64>) -> Self {
        debug_assert!(
            masks.len() == shape.cells() && masks.iter().all(|&mask| mask <= shape.all_values())
        );
        Self { shape: shape.clone(), symbols: symbols.clone(), masks }
    }

    /// Like [`Grid::from_values`], for values that are known to fit.
    pub(crate) fn from_fitting(shape: &Shape, symbols: &Symbols, values: &[u8]) -> Self {
        let mask = |&value: &u8| if value == 0 { shape.all_values() } else { 1 << (value - 1) };
        Self::from_masks(shape, symbols, values.iter().map(mask).collect())
    }

    /// A grid of this shape and alphabet, with the values or the pencilmarks' places that are given.
    pub(crate) fn with_values(&self, values: &[u8]) -> Self {
        Self::from_written(&self.shape, &self.symbols, values)
    }

    /// The inverse of [`Grid::to_values`].
    pub(crate) fn from_written(shape: &Shape, symbols: &Symbols, values: &[u8]) -> Self {
        if values.len() == shape.cells() {
            return Self::from_fitting(shape, symbols, values);
        }
        let mask = |marks: &[u8]| {
            marks.iter().rev().fold(0, |mask, &mark| mask << 1 | u64::from(mark != 0))
        };
        Self::from_masks(shape, symbols, values.chunks(shape.size()).map(mask).collect())
    }

    pub(crate) fn masks(&self) -> &[u64] {
        &self.masks
    }

    /// The value of a cell, or 0.
    pub(crate) fn value(&self, cell: usize) -> u8 {
        only_value(self.masks[cell]).unwrap_or(0)
    }

    pub(crate) fn has_pencilmarks(&self) -> bool {
        self.masks.iter().any(|&mask| !mask.is_power_of_two() && mask != self.shape.all_values())
    }

    /// The same puzzle in the compact type, if it is classic clues.
    pub(crate) fn to_sudoku(&self) -> Option<Sudoku> {
        (self.shape.is_classic() && !self.has_pencilmarks())
            .then(|| Sudoku(std::array::from_fn(|cell| self.value(cell))))
    }

    /// Such as `16x16` or `9x9 pencilmark`.
    pub(crate) fn kind(&self) -> String {
        self.shape.kind(self.has_pencilmarks())
    }

    /// The value of each cell, with 0 for a blank. With pencilmarks, each cell has a place for each value,
    /// which holds that value or 0.
    pub fn to_values(&self) -> Vec<u8> {
        if self.has_pencilmarks() {
            self.marks()
        } else {
            (0..self.masks.len()).map(|cell| self.value(cell)).collect()
        }
    }

    /// Each cell's place for each value, which holds that value if it is a candidate.
    pub(crate) fn marks(&self) -> Vec<u8> {
        let marks = |&mask: &u64| {
            (0..self.size() as u8).map(move |bit| (mask >> bit & 1) as u8 * (bit + 1))
        };
        self.masks.iter().flat_map(marks).collect()
    }
}

/// The index of the first of a grid's values, or of its pencilmarks' places, that cannot stand there.
#[inline]
pub(crate) fn first_unsound(values: &[u8], size: usize) -> Option<usize> {
    if values.len() > size * size {
        return (0..values.len())
            .find(|&at| ![0, at % size + 1].contains(&usize::from(values[at])));
    }
    // A maximum has no early exit, so it compiles to vector code.
    let highest = values.iter().fold(0, |highest, &value| value.max(highest));
    let is_too_high = |&value: &u8| usize::from(value) > size;
    is_too_high(&highest).then(|| values.iter().position(is_too_high))?
}

#[inline]
pub(crate) fn check_values(values: &[u8], size: usize) -> Result<(), GridError> {
    let (cells, found) = (size * size, values.len());
    if found != cells && found != cells * size {
        return Err(GridError::Count { what: "values", expected: cells, found });
    }
    let Some(index) = first_unsound(values, size) else { return Ok(()) };
    let cell = index / (found / cells);
    Err(GridError::Value { pos: (cell / size, cell % size).into(), value: values[index], size })
}

/// The mask of one value, or the empty mask for a blank.
#[inline]
pub(crate) fn mask_of_value(value: u8) -> u64 {
    (1u128 << value >> 1) as u64
}

fn only_value(mask: u64) -> Option<u8> {
    mask.is_power_of_two().then(|| mask.trailing_zeros() as u8 + 1)
}

/// The bits of a candidate mask, which are its values less one.
#[inline(always)]
pub(crate) fn values_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

impl From<Sudoku> for Grid {
    fn from(sudoku: Sudoku) -> Self {
        Self::from_fitting(Shape::classic(), Symbols::digits(), &sudoku.0)
    }
}

/// It fails unless the grid is classic 9x9 clues.
impl TryFrom<&Grid> for Sudoku {
    type Error = GridError;

    fn try_from(grid: &Grid) -> Result<Self, GridError> {
        grid.to_sudoku()
            .ok_or_else(|| GridError::Kind { expected: "classic 9x9 clues", found: grid.kind() })
    }
}

/// One line, with `.` for a blank and spaces between numbers. A pencilmark puzzle has a place for
/// every candidate of every cell.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.to_values();
        if let Some(bytes) = self.symbols.bytes() {
            let line: Vec<u8> = values.into_iter().map(|value| bytes[usize::from(value)]).collect();
            return f.pad(&String::from_utf8_lossy(&line));
        }
        let symbols: Vec<&str> =
            values.into_iter().map(|value| self.symbols.or_blank(value)).collect();
        f.pad(&symbols.join(if self.symbols.is_spaced() { " " } else { "" }))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({}: {self})", self.shape)
    }
}
