//! The rules of a grid, as a list of units.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::GridError;

/// A cell, by zero-based row and column. It prints one-based, as `r1c1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

/// From `(row, column)`.
impl From<(usize, usize)> for Pos {
    fn from((row, column): (usize, usize)) -> Self {
        Self { row, column }
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}

/// A size from 4x4 to 64x64, and the *units* that must each hold every value once: the rows, the
/// columns, the boxes or regions, and perhaps the diagonals. It is cheap to clone.
///
/// ```
/// use ninefold::Shape;
///
/// assert_eq!(Shape::boxes(2, 3)?.with_diagonals().size(), 6);
/// assert_eq!(Shape::regions("AAAB CABB CCDB CDDD")?.order(), None);
/// assert!(Shape::of_order(9).is_err());
/// # Ok::<(), ninefold::GridError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Shape(Arc<Units>);

#[derive(PartialEq, Eq)]
struct Units {
    size: usize,
    /// The rows and columns of a box, unless the regions are irregular.
    box_size: Option<(usize, usize)>,
    /// `size` cells for each unit: the rows, the columns, the regions, then any diagonals.
    cells: Vec<u16>,
    /// For each cell, its units in that order.
    of_cell: Vec<Vec<u8>>,
}

impl Shape {
    /// Square boxes of `order` by `order` cells. Order 3 is the classic 9x9.
    ///
    /// # Errors
    /// If the order is not 2 to 8.
    pub fn of_order(order: usize) -> Result<Self, GridError> {
        Self::boxes(order, order)
    }

    /// Boxes of `rows` by `columns` cells.
    ///
    /// # Errors
    /// If a box does not have 4 to 64 cells.
    pub fn boxes(rows: usize, columns: usize) -> Result<Self, GridError> {
        Ok(Self::with_boxes(checked_size(rows.saturating_mul(columns))?, rows, columns))
    }

    /// A jigsaw. `map` has one character for each cell, row by row, and equal characters form a
    /// region. White space is ignored.
    ///
    /// # Errors
    /// If the map is not a square of a possible size, or a region has the wrong number of cells.
    pub fn regions(map: &str) -> Result<Self, GridError> {
        let labels: Vec<char> = map.chars().filter(|label| !label.is_whitespace()).collect();
        let size = labels.len().isqrt();
        if size * size != labels.len() {
            return Err(GridError::Regions(format!(
                "the map has {} cells, which make no square",
                labels.len()
            )));
        }
        checked_size(size)?;
        let mut names = Vec::new();
        for &label in &labels {
            if !names.contains(&label) {
                let count = labels.iter().filter(|&&other| other == label).count();
                if count != size {
                    return Err(GridError::Regions(format!(
                        "the region {label:?} has {count} cells, not {size}"
                    )));
                }
                names.push(label);
            }
        }
        Ok(Self::new(
            size,
            None,
            |cell| names.iter().position(|&name| name == labels[cell]).unwrap_or(0),
            false,
        ))
    }

    /// This shape with both long diagonals as further units.
    #[must_use]
    pub fn with_diagonals(&self) -> Self {
        Self::new(self.size(), self.0.box_size, |cell| self.region_of(cell), true)
    }

    /// The number of rows, which is also that of columns and of values.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// The side of a box, if the boxes are square.
    pub fn order(&self) -> Option<usize> {
        self.0.box_size.filter(|(rows, columns)| rows == columns).map(|(rows, _)| rows)
    }

    /// The 9x9 with plain boxes.
    pub fn classic() -> &'static Self {
        static CLASSIC: LazyLock<Shape> = LazyLock::new(|| Shape::with_boxes(9, 3, 3));
        &CLASSIC
    }

    /// Whether it is the 9x9 with plain boxes, and nothing else.
    pub fn is_classic(&self) -> bool {
        self.order() == Some(3) && !self.has_diagonals()
    }

    /// The rows and columns of a box, unless it has regions or diagonals.
    pub(crate) fn plain_boxes(&self) -> Option<(usize, usize)> {
        self.box_size().filter(|_| !self.has_diagonals())
    }

    fn with_boxes(size: usize, rows: usize, columns: usize) -> Self {
        Self::new(
            size,
            Some((rows, columns)),
            |cell| cell / size / rows * rows + cell % size / columns,
            false,
        )
    }

    fn new(
        size: usize,
        box_size: Option<(usize, usize)>,
        region: impl Fn(usize) -> usize,
        has_diagonals: bool,
    ) -> Self {
        let mut units = vec![Vec::new(); 3 * size + 2];
        let place = |cell: usize| {
            let (row, column) = (cell / size, cell % size);
            let diagonals = [
                (row == column).then_some(3 * size),
                (row + column == size - 1).then_some(3 * size + 1),
            ];
            let own = [row, size + column, 2 * size + region(cell)]
                .into_iter()
                .chain(diagonals.into_iter().flatten().filter(|_| has_diagonals));
            own.inspect(|&unit| units[unit].push(cell as u16)).map(|unit| unit as u8).collect()
        };
        let of_cell = (0..size * size).map(place).collect();
        Self(Arc::new(Units { size, box_size, cells: units.concat(), of_cell }))
    }

    pub(crate) fn has_diagonals(&self) -> bool {
        self.units().len() > 3 * self.size()
    }

    pub(crate) fn box_size(&self) -> Option<(usize, usize)> {
        self.0.box_size
    }

    pub(crate) fn cells(&self) -> usize {
        self.0.of_cell.len()
    }

    /// The candidate mask of a blank cell. Bit `v - 1` stands for the value `v`.
    pub(crate) fn all_values(&self) -> u64 {
        u64::MAX >> (64 - self.size())
    }

    pub(crate) fn units(&self) -> std::slice::ChunksExact<'_, u16> {
        self.0.cells.chunks_exact(self.size())
    }

    pub(crate) fn unit(&self, unit: usize) -> impl Iterator<Item = usize> + Clone {
        self.0.cells[unit * self.size()..][..self.size()].iter().map(|&cell| cell.into())
    }

    /// A cell's row, column and region, then any diagonals.
    #[inline]
    pub(crate) fn units_of(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.0.of_cell[cell].iter().map(|&unit| unit.into())
    }

    pub(crate) fn region_of(&self, cell: usize) -> usize {
        usize::from(self.0.of_cell[cell][2]) - 2 * self.size()
    }

    pub(crate) fn pos(&self, cell: usize) -> Pos {
        Pos { row: cell / self.size(), column: cell % self.size() }
    }

    pub(crate) fn cell(&self, pos: Pos) -> Result<usize, GridError> {
        let size = self.size();
        if pos.row < size && pos.column < size {
            Ok(pos.row * size + pos.column)
        } else {
            Err(GridError::Position { pos, size })
        }
    }

    pub(crate) fn unit_name(&self, unit: usize) -> String {
        let region = if self.0.box_size.is_some() { "box" } else { "region" };
        format!(
            "{} {}",
            ["row", "column", region, "diagonal"][unit / self.size()],
            unit % self.size() + 1
        )
    }
}

fn checked_size(size: usize) -> Result<usize, GridError> {
    if (4..=64).contains(&size) { Ok(size) } else { Err(GridError::Size(size)) }
}

/// Such as `6x6`, `9x9 jigsaw` or `9x9 diagonal`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boxes = match self.0.box_size {
            None => " jigsaw".into(),
            Some((rows, columns)) if rows != columns => format!(" ({rows}x{columns} boxes)"),
            Some(_) => String::new(),
        };
        write!(
            f,
            "{0}x{0}{boxes}{1}",
            self.size(),
            if self.has_diagonals() { " diagonal" } else { "" }
        )
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shape({self})")
    }
}
