//! Many puzzles side by side, as the strategies take them.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::{Conflict, Grid, Shape, Sudoku, Symbols};

/// A list of puzzles in the most compact form that suits them all. It keeps its memory when it is cleared.
#[derive(Default)]
pub(crate) struct Puzzles {
    /// At most one of these three has any puzzle.
    sudokus: Vec<Sudoku>,
    clues: Vec<u8>,
    grids: Vec<Grid>,
    /// The shape and the symbols of `clues`.
    like: Option<(Shape, Symbols)>,
    /// The `clues` as grids, once a caller has asked for those.
    clues_as_grids: OnceLock<Vec<Grid>>,
}

/// The form in which [`Puzzles`] lie.
#[derive(Clone, Copy)]
pub(crate) enum Stored<'a> {
    /// Classic clues in digits. An empty list has this form too.
    Sudokus(&'a [Sudoku]),
    /// Clues of one shape and alphabet, with a value for each cell.
    Clues(&'a Shape, &'a Symbols, &'a [u8]),
    /// Pencilmarks, or puzzles that differ in their shapes.
    Grids(&'a [Grid]),
}

impl Puzzles {
    #[inline]
    pub fn stored(&self) -> Stored<'_> {
        match &self.like {
            Some((shape, symbols)) => Stored::Clues(shape, symbols, &self.clues),
            None if self.grids.is_empty() => Stored::Sudokus(&self.sudokus),
            None => Stored::Grids(&self.grids),
        }
    }

    /// The puzzles, if they are classic clues in digits.
    #[inline]
    pub fn sudokus(&self) -> Option<&[Sudoku]> {
        if let Stored::Sudokus(sudokus) = self.stored() { Some(sudokus) } else { None }
    }

    /// The puzzles, unless they are classic clues in digits. The first call may have to make them.
    pub fn grids(&self) -> &[Grid] {
        let all = || (0..self.len()).map(|index| self.grid(index).into_owned()).collect();
        if self.like.is_some() { self.clues_as_grids.get_or_init(all) } else { &self.grids }
    }

    pub fn len(&self) -> usize {
        match self.stored() {
            Stored::Sudokus(sudokus) => sudokus.len(),
            Stored::Clues(shape, _, clues) => clues.len() / shape.cells(),
            Stored::Grids(grids) => grids.len(),
        }
    }

    pub fn clear(&mut self) {
        self.sudokus.clear();
        self.clues.clear();
        self.grids.clear();
        self.like = None;
        self.clues_as_grids.take();
    }

    /// The values of a puzzle, as [`Grid::to_values`] gives them.
    #[inline]
    pub fn values(&self, index: usize) -> Cow<'_, [u8]> {
        match self.stored() {
            Stored::Sudokus(sudokus) => sudokus[index].0[..].into(),
            Stored::Clues(shape, _, clues) => {
                clues[index * shape.cells()..][..shape.cells()].into()
            }
            Stored::Grids(grids) => grids[index].to_values().into(),
        }
    }

    /// The value of each cell of a puzzle, with 0 for an open one even if that has pencilmarks.
    #[inline]
    pub fn cell_values(&self, index: usize) -> Cow<'_, [u8]> {
        match self.grids.get(index) {
            Some(grid) => (0..grid.shape().cells()).map(|cell| grid.value(cell)).collect(),
            None => self.values(index),
        }
    }

    #[inline]
    pub fn shape(&self, index: usize) -> &Shape {
        match self.stored() {
            Stored::Sudokus(_) => Shape::classic(),
            Stored::Clues(shape, ..) => shape,
            Stored::Grids(grids) => grids[index].shape(),
        }
    }

    pub fn symbols(&self, index: usize) -> &Symbols {
        match self.stored() {
            Stored::Sudokus(_) => Symbols::digits(),
            Stored::Clues(_, symbols, _) => symbols,
            Stored::Grids(grids) => grids[index].symbols(),
        }
    }

    pub fn grid(&self, index: usize) -> Cow<'_, Grid> {
        let made =
            || Grid::from_fitting(self.shape(index), self.symbols(index), &self.values(index));
        self.grids.get(index).map_or_else(|| Cow::Owned(made()), Cow::Borrowed)
    }

    /// The puzzles as classic clues, in whatever symbols. If one is not, the error is its kind.
    pub fn as_classic(&self) -> Result<Cow<'_, [Sudoku]>, String> {
        let each = || {
            self.grids().iter().map(|grid| grid.to_sudoku().ok_or_else(|| grid.kind())).collect()
        };
        self.sudokus().map_or_else(each, |sudokus| Ok(sudokus.into()))
    }

    /// The number of a puzzle's filled cells.
    #[inline]
    pub fn clues(&self, index: usize) -> usize {
        match self.sudokus() {
            Some(sudokus) => sudokus[index].clues(),
            None => self.cell_values(index).iter().filter(|&&value| value != 0).count(),
        }
    }

    pub fn conflict(&self, index: usize) -> Option<Conflict> {
        let values = self.cell_values(index);
        Conflict::find(self.shape(index), self.symbols(index), |cell| values[cell])
    }

    /// Whether `values`, of which none is above the size, are a solution of a puzzle.
    #[inline]
    pub fn is_solved_by(&self, index: usize, values: &[u8]) -> bool {
        match self.stored() {
            Stored::Sudokus(sudokus) => {
                values.try_into().is_ok_and(|digits| Sudoku(digits).solves(&sudokus[index]))
            }
            Stored::Clues(shape, ..) => {
                let keeps = |(&own, &clue): (&u8, &u8)| own != 0 && (clue == 0 || clue == own);
                values.len() == shape.cells()
                    && values.iter().zip(&*self.values(index)).all(keeps)
                    && !shape.has_clash(|cell| values[cell])
            }
            Stored::Grids(grids) => grids[index].with_values(values).solves(&grids[index]),
        }
    }

    #[inline]
    pub fn push_sudoku(&mut self, puzzle: Sudoku) {
        match self.sudokus_mut() {
            Some(sudokus) => sudokus.push(puzzle),
            None => self.push_grid(puzzle.into()),
        }
    }

    /// The list to which classic clues in digits can be added, unless it has other puzzles.
    #[inline]
    pub fn sudokus_mut(&mut self) -> Option<&mut Vec<Sudoku>> {
        self.sudokus().is_some().then_some(&mut self.sudokus)
    }

    /// Adds a puzzle whose cells, or whose pencilmarks' places, have `values`. They are known to fit.
    #[inline]
    pub fn push_values(&mut self, shape: &Shape, symbols: &Symbols, values: &[u8]) {
        if values.len() == shape.cells() {
            self.extend_by_clues(shape, symbols, values);
        } else {
            self.push_grid(Grid::from_written(shape, symbols, values));
        }
    }

    /// Adds any number of puzzles, which have a value for each cell.
    #[inline]
    pub fn extend_by_clues(&mut self, shape: &Shape, symbols: &Symbols, clues: &[u8]) {
        match self.stored() {
            _ if clues.is_empty() => {}
            Stored::Clues(own, own_symbols, _) if own == shape && own_symbols == symbols => {
                self.clues.extend_from_slice(clues);
                self.clues_as_grids.take();
            }
            Stored::Sudokus(_) if shape.is_classic() && symbols == Symbols::digits() => {
                self.sudokus.extend(clues.as_chunks().0.iter().copied().map(Sudoku));
            }
            Stored::Sudokus([]) => {
                self.like = Some((shape.clone(), symbols.clone()));
                self.clues.extend_from_slice(clues);
            }
            _ => {
                for own in clues.chunks(shape.cells()) {
                    self.push_grid(Grid::from_fitting(shape, symbols, own));
                }
            }
        }
    }

    pub fn push_grid(&mut self, puzzle: Grid) {
        if self.grids.is_empty() {
            let earlier =
                (0..self.len()).map(|index| self.grid(index).into_owned()).collect::<Vec<_>>();
            self.clear();
            self.grids.extend(earlier);
        }
        self.grids.push(puzzle);
    }

    /// Adds a copy of one of `others`.
    #[inline]
    pub fn push_copy(&mut self, others: &Self, index: usize) {
        match others.stored() {
            Stored::Sudokus(sudokus) => self.push_sudoku(sudokus[index]),
            Stored::Clues(shape, symbols, _) => {
                self.extend_by_clues(shape, symbols, &others.values(index))
            }
            Stored::Grids(grids) => self.push_grid(grids[index].clone()),
        }
    }

    /// A copy of the puzzles with these indices.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::default();
        indices.into_iter().for_each(|index| selected.push_copy(self, index));
        selected
    }
}

impl From<Vec<Sudoku>> for Puzzles {
    fn from(sudokus: Vec<Sudoku>) -> Self {
        Self { sudokus, ..Self::default() }
    }
}

impl From<Vec<Grid>> for Puzzles {
    fn from(grids: Vec<Grid>) -> Self {
        Self { grids, ..Self::default() }
    }
}
