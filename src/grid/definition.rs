//! What defines a shape, and the groups of cells that follow from that.

use super::error::GridError;
use super::place::Unit;
use super::rules::Rules;

/// The steps down and across from a cell to its later neighbours.
const KNIGHT_STEPS: [(usize, isize); 4] = [(1, -2), (1, 2), (2, -1), (2, 1)];
const KING_STEPS: [(usize, isize); 2] = [(1, -1), (1, 1)];

/// Cells that must differ, in rising order.
pub(super) type Group = (Unit, Vec<u16>);

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Definition {
    pub size: usize,
    /// The rows and the columns of a box. A Latin square only has them if they place its disjoint groups.
    pub boxes: Option<(usize, usize)>,
    /// The region of each cell of a jigsaw.
    pub regions: Option<Vec<u8>>,
    pub rules: Rules,
    /// The further groups that the user has given.
    pub groups: Vec<Vec<u16>>,
}

impl Definition {
    /// Adds `rules`, and drops what they make meaningless, so that equal shapes have equal definitions.
    pub(super) fn with_rules(mut self, rules: Rules) -> Result<Self, GridError> {
        self.rules |= rules;
        if self.regions.is_some() {
            self.rules = self.rules.without(Rules::LATIN);
        }
        let needs_boxes = self.rules.contains(Rules::DISJOINT) && self.boxes != self.square_boxes();
        if self.rules.contains(Rules::LATIN) && !needs_boxes {
            self.boxes = None;
        }
        let refuse = |rule: Rules, need: &str| {
            let size = self.size;
            Err(GridError::Rules(format!(
                "the rule {rule} needs {need}, which a {size}x{size} grid lacks"
            )))
        };
        if self.rules.contains(Rules::WINDOKU) && self.square_boxes().is_none() {
            return refuse(Rules::WINDOKU, "room for square windows");
        }
        if self.rules.contains(Rules::DISJOINT) && self.boxes.or(self.square_boxes()).is_none() {
            return refuse(Rules::DISJOINT, "boxes that are given, or square ones");
        }
        Ok(self)
    }

    fn square_boxes(&self) -> Option<(usize, usize)> {
        let side = self.size.isqrt();
        (side * side == self.size).then_some((side, side))
    }

    /// The rows, the columns, any boxes or regions, and then those of the other rules.
    pub(super) fn all_groups(&self) -> Vec<Group> {
        let (size, has) = (self.size, |rule| self.rules.contains(rule));
        let mut all = self.division(Unit::Row, |row, _| Some(row));
        all.extend(self.division(Unit::Column, |_, column| Some(column)));
        if let Some(regions) = &self.regions {
            let region = |row, column| Some(usize::from(regions[row * size + column]));
            all.extend(self.division(Unit::Region, region));
        }
        if let Some((height, width)) = self.boxes.filter(|_| !has(Rules::LATIN)) {
            let square = |row, column| Some(row / height * height + column / width);
            all.extend(self.division(Unit::Box, square));
        }
        if has(Rules::DIAGONAL) {
            let cells =
                |step, first| (first..first + size).map(|row| (row * step) as u16).collect();
            all.push((Unit::Diagonal(0), cells(size + 1, 0)));
            all.push((Unit::Diagonal(1), cells(size - 1, 1)));
        }
        if has(Rules::WINDOKU) {
            let side = size.isqrt();
            let stripe =
                |line: usize| (!line.is_multiple_of(side + 1)).then_some(line / (side + 1));
            let window = |row, column| Some(stripe(row)? * (side - 1) + stripe(column)?);
            all.extend(self.division(Unit::Window, window));
        }
        if let Some((height, width)) =
            self.boxes.or(self.square_boxes()).filter(|_| has(Rules::DISJOINT))
        {
            let place = |row, column| Some(row % height * width + column % width);
            all.extend(self.division(Unit::DisjointGroup, place));
        }
        if has(Rules::ANTI_KNIGHT) {
            all.extend(self.pairs(Unit::KnightMove, &KNIGHT_STEPS));
        }
        if has(Rules::ANTI_KING) {
            all.extend(self.pairs(Unit::KingMove, &KING_STEPS));
        }
        all.extend((0..).map(Unit::Group).zip(self.groups.iter().cloned()));
        all
    }

    /// The groups into which `number_of` sorts the cells, by their rows and columns.
    fn division(
        &self,
        name: fn(usize) -> Unit,
        number_of: impl Fn(usize, usize) -> Option<usize>,
    ) -> Vec<Group> {
        let mut groups: Vec<Group> =
            (0..self.size).map(|number| (name(number), Vec::new())).collect();
        for cell in 0..self.size * self.size {
            if let Some(number) = number_of(cell / self.size, cell % self.size) {
                groups[number].1.push(cell as u16);
            }
        }
        groups.retain(|(_, cells)| !cells.is_empty());
        groups
    }

    fn pairs(&self, name: Unit, steps: &[(usize, isize)]) -> Vec<Group> {
        let (size, mut pairs) = (self.size, Vec::new());
        for cell in 0..size * size {
            for &(down, across) in steps {
                let (row, column) = (cell / size + down, (cell % size).wrapping_add_signed(across));
                if row < size && column < size {
                    pairs.push((name, vec![cell as u16, (row * size + column) as u16]));
                }
            }
        }
        pairs
    }
}
