//! The rules of a grid, as a list of units.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use super::definition::Definition;
use super::error::GridError;
use super::place::{Pos, Unit};
use super::rules::Rules;
use super::symmetries::Symmetries;

/// The most further groups that a shape takes. The number of a unit then fits in 16 bits.
const MOST_GROUPS: usize = 50_000;

/// A size from 4x4 to 64x64, and the groups of cells that must differ. It is cheap to clone.
///
/// A *unit* is a group that is large enough to hold every value once: a row, a column, a box, a diagonal and so on.
///
/// ```
/// use ninefold::{Rules, Shape};
///
/// assert_eq!(Shape::boxes(2, 3)?.with_diagonals().size(), 6);
/// assert_eq!(Shape::regions("AAAB CABB CCDB CDDD")?.order(), None);
/// assert_eq!(Shape::classic().with_rules(Rules::ANTI_KNIGHT)?.to_string(), "9x9 anti-knight");
/// assert!(Shape::of_order(9).is_err());
/// # Ok::<(), ninefold::GridError>(())
/// ```
#[derive(Clone)]
pub struct Shape(Arc<Tables>);

struct Tables {
    definition: Definition,
    is_classic: bool,
    /// `size` cells for each unit: the rows, the columns, any regions, and then the others.
    cells: Vec<u16>,
    names: Vec<Unit>,
    /// For each cell, its units in that order.
    of_cell: Vec<Vec<u16>>,
    /// For each cell, its *loose peers*: the cells that must differ from it and share no unit with it.
    loose_peers: Vec<Vec<(u16, Unit)>>,
    has_loose_peers: bool,
    symmetries: OnceLock<Symmetries>,
}

impl PartialEq for Shape {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.definition == other.0.definition
    }
}

impl Eq for Shape {}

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
        let size = checked_size(rows.saturating_mul(columns))?;
        Ok(Self::new(Definition { size, boxes: Some((rows, columns)), ..Definition::default() }))
    }

    /// A Latin square of `size` by `size` cells, whose only units are its rows and columns.
    ///
    /// # Errors
    /// If the size is not 4 to 64.
    pub fn latin(size: usize) -> Result<Self, GridError> {
        let size = checked_size(size)?;
        Ok(Self::new(Definition { size, rules: Rules::LATIN, ..Definition::default() }))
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
        let region = |label| names.iter().position(|name| name == label).unwrap_or(0) as u8;
        let regions = Some(labels.iter().map(region).collect());
        Ok(Self::new(Definition { size, regions, ..Definition::default() }))
    }

    /// This shape with both long diagonals as further units.
    #[must_use]
    pub fn with_diagonals(&self) -> Self {
        Self::new(Definition { rules: self.rules() | Rules::DIAGONAL, ..self.definition().clone() })
    }

    /// This shape with further rules. Some sets of rules leave no way to fill a grid.
    ///
    /// # Errors
    /// For [`Rules::WINDOKU`] unless the size is a square number, and for [`Rules::DISJOINT`] unless it is
    /// that or the shape has boxes.
    pub fn with_rules(&self, rules: Rules) -> Result<Self, GridError> {
        if self.rules().contains(rules) {
            return Ok(self.clone());
        }
        self.definition().clone().with_rules(rules).map(Self::new)
    }

    /// This shape with further groups of cells that must differ.
    ///
    /// ```
    /// use ninefold::{Grid, Mode, Options, Shape, Solver};
    ///
    /// let shape = Shape::of_order(2)?.with_groups([[(0, 0), (0, 3), (3, 0), (3, 3)]])?;
    /// let outcome = Solver::new(&Options::new().mode(Mode::Count))?.solve_grid(&Grid::new(shape))?;
    /// assert_eq!(outcome.solution_count(), 168);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a cell is outside the grid or twice in a group, if a group has more cells than there are values,
    /// or if there are over 50,000 groups.
    pub fn with_groups(
        &self,
        groups: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Pos>>>,
    ) -> Result<Self, GridError> {
        let (mut definition, size) = (self.definition().clone(), self.size());
        for group in groups {
            let cell_at = |pos| self.cell(Into::into(pos)).map(|cell| cell as u16);
            let mut cells: Vec<u16> =
                group.into_iter().take(size + 1).map(cell_at).collect::<Result<_, _>>()?;
            cells.sort_unstable();
            let name = Unit::Group(definition.groups.len());
            let why = match cells.windows(2).find(|pair| pair[0] == pair[1]) {
                Some(pair) => format!("{name} has {} twice", self.pos(pair[0].into())),
                None if cells.len() > size => {
                    format!("{name} has more cells than the {size} values")
                }
                None if definition.groups.len() == MOST_GROUPS => {
                    format!("a shape takes at most {MOST_GROUPS} groups")
                }
                None => {
                    definition.groups.push(cells);
                    continue;
                }
            };
            return Err(GridError::Rules(why));
        }
        Ok(Self::new(definition))
    }

    /// Its named rules.
    pub fn rules(&self) -> Rules {
        self.definition().rules
    }

    /// The number of rows, which is also that of columns and of values.
    pub fn size(&self) -> usize {
        self.definition().size
    }

    /// The side of a box, if the boxes are square.
    pub fn order(&self) -> Option<usize> {
        self.box_size().filter(|(rows, columns)| rows == columns).map(|(rows, _)| rows)
    }

    /// The 9x9 with plain boxes.
    pub fn classic() -> &'static Self {
        static CLASSIC: LazyLock<Shape> = LazyLock::new(|| {
            Shape::new(Definition { size: 9, boxes: Some((3, 3)), ..Definition::default() })
        });
        &CLASSIC
    }

    /// Whether it is the 9x9 with plain boxes, and nothing else.
    pub fn is_classic(&self) -> bool {
        self.0.is_classic
    }

    fn new(definition: Definition) -> Self {
        let (size, mut cells, mut names) = (definition.size, Vec::new(), Vec::new());
        let (mut of_cell, mut loose_peers) =
            (vec![Vec::new(); size * size], vec![Vec::new(); size * size]);
        let (units, smaller): (Vec<_>, Vec<_>) =
            definition.all_groups().into_iter().partition(|(_, group)| group.len() == size);
        for (unit, (name, group)) in (0..).zip(units) {
            group.iter().for_each(|&cell| of_cell[usize::from(cell)].push(unit));
            cells.extend(group);
            names.push(name);
        }
        for (name, group) in smaller {
            for &cell in &group {
                let is_loose = |&&peer: &&u16| {
                    !of_cell[usize::from(cell)]
                        .iter()
                        .any(|unit| of_cell[usize::from(peer)].contains(unit))
                };
                loose_peers[usize::from(cell)]
                    .extend(group.iter().filter(is_loose).map(|&peer| (peer, name)));
            }
        }
        for peers in &mut loose_peers {
            peers.sort_by_key(|&(peer, _)| peer);
            peers.dedup_by_key(|&mut (peer, _)| peer);
        }
        Self(Arc::new(Tables {
            is_classic: definition
                == Definition { size, boxes: Some((3, 3)), ..Definition::default() },
            has_loose_peers: loose_peers.iter().any(|peers| !peers.is_empty()),
            symmetries: OnceLock::new(),
            definition,
            cells,
            names,
            of_cell,
            loose_peers,
        }))
    }

    #[inline]
    pub(crate) fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// The rows and columns of a box, if it has boxes.
    pub(crate) fn box_size(&self) -> Option<(usize, usize)> {
        self.definition().boxes.filter(|_| !self.rules().contains(Rules::LATIN))
    }

    /// The rows and columns of a box, if it has boxes and no further rule.
    pub(crate) fn plain_boxes(&self) -> Option<(usize, usize)> {
        self.box_size()
            .filter(|_| self.rules() == Rules::NONE && self.definition().groups.is_empty())
    }

    /// The rows of a band and the columns of a stack, if the lines may take any order that keeps those together.
    /// A Latin square is one band and one stack.
    pub(crate) fn free_chutes(&self) -> Option<(usize, usize)> {
        let is_latin = self.rules() == Rules::LATIN && self.definition().groups.is_empty();
        if is_latin { Some((self.size(), self.size())) } else { self.plain_boxes() }
    }

    /// The ways to move its rows and columns that keep its rules.
    pub(crate) fn symmetries(&self) -> &Symmetries {
        self.0.symmetries.get_or_init(|| {
            let units = self.0.names.iter().zip(self.units()).skip(2 * self.size());
            let mut groups: Vec<_> =
                units.map(|(&name, cells)| (Some(name), cells.to_vec())).collect();
            groups
                .extend(self.loose_pairs().map(|pair| (None, pair.map(|cell| cell as u16).into())));
            Symmetries::of(self.size(), &groups)
        })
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

    /// A cell's row and column, its region if there are any, and then its other units.
    #[inline]
    pub(crate) fn units_of(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.0.of_cell[cell].iter().map(|&unit| unit.into())
    }

    /// Whether it has boxes, or the regions of a jigsaw.
    pub(crate) fn has_regions(&self) -> bool {
        !self.rules().contains(Rules::LATIN)
    }

    /// The number of a cell's box or region. It is 0 in a Latin square.
    pub(crate) fn region_of(&self, cell: usize) -> usize {
        if self.has_regions() { usize::from(self.0.of_cell[cell][2]) - 2 * self.size() } else { 0 }
    }

    #[inline]
    pub(crate) fn has_loose_peers(&self) -> bool {
        self.0.has_loose_peers
    }

    /// The cells that must differ from `cell` and share no unit with it, in rising order.
    #[inline]
    pub(crate) fn loose_peers(&self, cell: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.0.loose_peers[cell].iter().map(|&(peer, _)| peer.into())
    }

    /// The loose peers of `cell`, each with the group that makes it one.
    pub(crate) fn named_loose_peers(&self, cell: usize) -> impl Iterator<Item = (usize, Unit)> {
        self.0.loose_peers[cell].iter().map(|&(peer, name)| (peer.into(), name))
    }

    /// Each two loose peers, once, with the earlier cell first.
    pub(crate) fn loose_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let cells = if self.has_loose_peers() { self.cells() } else { 0 };
        (0..cells).flat_map(|cell| {
            self.loose_peers(cell).filter(move |&peer| peer > cell).map(move |peer| [cell, peer])
        })
    }

    /// Every cell that must differ from `cell`. One that shares several units with it comes several times.
    pub(crate) fn peers(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let in_units = self.units_of(cell).flat_map(|unit| self.unit(unit));
        in_units.filter(move |&peer| peer != cell).chain(self.loose_peers(cell))
    }

    /// The values that the clues among the loose peers of `cell` hold. `masks` has the candidates of each cell.
    #[inline]
    pub(crate) fn taken_by_loose_peers(&self, cell: usize, masks: &[u64]) -> u64 {
        let clues =
            self.loose_peers(cell).map(|peer| masks[peer]).filter(|mask| mask.is_power_of_two());
        clues.fold(0, |taken, mask| taken | mask)
    }

    /// Whether two cells that must differ have one value. `value` gives that of a cell, or 0 for a blank.
    pub(crate) fn has_clash(&self, value: impl Fn(usize) -> u8) -> bool {
        let has_repeat = |unit: &[u16]| {
            let (mut seen, mut again) = (0u128, 0u128);
            for &cell in unit {
                let own = 1 << value(cell.into());
                again |= seen & own;
                seen |= own;
            }
            again > 1
        };
        // The further rules go first. A grid that was made without them soon breaks one.
        self.loose_pairs().any(|[cell, peer]| value(cell) != 0 && value(cell) == value(peer))
            || self.units().rev().any(has_repeat)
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

    pub(crate) fn unit_name(&self, unit: usize) -> Unit {
        self.0.names[unit]
    }

    /// Such as `16x16` or `9x9 pencilmark`.
    pub(crate) fn kind(&self, has_pencilmarks: bool) -> String {
        format!("{self}{}", if has_pencilmarks { " pencilmark" } else { "" })
    }
}

fn checked_size(size: usize) -> Result<usize, GridError> {
    if (4..=64).contains(&size) { Ok(size) } else { Err(GridError::Size(size)) }
}

/// Such as `6x6`, `9x9 jigsaw` or `9x9 diagonal`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Definition { size, boxes, regions, rules, groups } = self.definition();
        write!(f, "{size}x{size}")?;
        if regions.is_some() {
            f.write_str(" jigsaw")?;
        }
        if let Some((rows, columns)) = boxes.filter(|(rows, columns)| rows != columns) {
            write!(f, " ({rows}x{columns} boxes)")?;
        }
        rules.each().try_for_each(|rule| write!(f, " {rule}"))?;
        if groups.is_empty() { Ok(()) } else { f.write_str(" extra-group") }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shape({self})")
    }
}
