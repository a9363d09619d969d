//! The puzzles of a corpus, of whichever kind they are.

use std::ops::Range;

use crate::format::{Format, push_line, push_sudoku};
use crate::grid::{
    ClassicIsomorphism, Definition, Grid, Isomorphism, Random, Rules, Shape, Sudoku, Symbols,
};

/// They all have one shape.
#[derive(Clone)]
pub(super) enum Grids {
    Classic(Vec<Sudoku>),
    Other {
        grids: Vec<Grid>,
        /// Whether they are written as pencilmarks. Some of them may be plain clues all the same.
        has_marks: bool,
    },
}

/// What an outside solver can be given. Each takes those before it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Takes {
    /// Clues in a 9x9 grid with boxes.
    #[default]
    Classic,
    /// The candidates of such a grid.
    Pencilmarks,
    /// Every shape and kind.
    All,
}

/// What is the matter with a full grid that was given as a solution. A wrong one is kept, on one line.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Solution {
    Right,
    IgnoresClues(Box<str>),
    BreaksRules(Box<str>),
}

impl Grids {
    pub(crate) fn of(grids: Vec<Grid>) -> Self {
        match grids.iter().map(Grid::to_sudoku).collect() {
            Some(sudokus) => Self::Classic(sudokus),
            None => Self::Other { has_marks: grids.iter().any(Grid::has_pencilmarks), grids },
        }
    }

    /// `grids`, which have the shape of these, to be written as these are.
    pub(crate) fn like(&self, grids: Vec<Grid>) -> Self {
        match self {
            Self::Classic(_) => Self::of(grids),
            Self::Other { has_marks, .. } => Self::Other { grids, has_marks: *has_marks },
        }
    }

    pub(crate) fn grid(&self, index: usize) -> Grid {
        match self {
            Self::Classic(sudokus) => sudokus[index].into(),
            Self::Other { grids, .. } => grids[index].clone(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Classic(sudokus) => sudokus.len(),
            Self::Other { grids, .. } => grids.len(),
        }
    }

    /// The puzzles that are not classic clues.
    pub(crate) fn others(&self) -> &[Grid] {
        match self {
            Self::Classic(_) => &[],
            Self::Other { grids, .. } => grids,
        }
    }

    pub(crate) fn shape(&self) -> &Shape {
        self.others().first().map_or(Shape::classic(), Grid::shape)
    }

    pub(crate) fn symbols(&self) -> &Symbols {
        self.others().first().map_or(Symbols::digits(), Grid::symbols)
    }

    /// The least that a solver must take.
    #[cfg(unix)]
    pub(crate) fn need(&self) -> Takes {
        match self {
            Self::Classic(_) => Takes::Classic,
            _ if self.shape().is_classic() => Takes::Pencilmarks,
            _ => Takes::All,
        }
    }

    /// Such as `16x16` or `9x9 pencilmark`.
    pub(crate) fn kind(&self) -> String {
        let has_marks = matches!(self, Self::Other { has_marks: true, .. });
        self.shape().kind(has_marks)
    }

    /// The flags with which a command reads the [lines](Grids::lines) back as the same puzzles.
    pub(crate) fn flags(&self) -> Vec<String> {
        let (shape, symbols) = (self.shape(), self.symbols());
        if matches!(self, Self::Classic(_)) {
            return Vec::new();
        }
        let Definition { boxes, regions, rules, .. } = shape.definition();
        let map = |regions: &Vec<u8>| {
            regions.iter().map(|&region| char::from(b'0' + region)).collect::<String>()
        };
        let mut flags =
            Vec::from_iter(boxes.map(|(rows, columns)| format!("--box={rows}x{columns}")));
        flags.extend(regions.as_ref().map(|regions| format!("--regions={}", map(regions))));
        match *rules {
            Rules::NONE => {}
            Rules::DIAGONAL => flags.push("--diagonal".into()),
            rules => flags.push(format!("--rules={rules}")),
        }
        flags.extend(
            (!symbols.is_spaced())
                .then(|| format!("--symbols={}", symbols.iter().collect::<String>())),
        );
        flags
    }

    pub(crate) fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices = indices.into_iter();
        match self {
            Self::Classic(sudokus) => Self::Classic(indices.map(|it| sudokus[it]).collect()),
            Self::Other { grids, has_marks } => Self::Other {
                grids: indices.map(|it| grids[it].clone()).collect(),
                has_marks: *has_marks,
            },
        }
    }

    /// Replaces each by a random isomorph.
    pub(crate) fn transform(&mut self, random: &mut Random) {
        match self {
            Self::Classic(sudokus) => {
                sudokus
                    .iter_mut()
                    .for_each(|it| *it = ClassicIsomorphism::random(random).apply(it));
            }
            Self::Other { grids, .. } => {
                for grid in grids {
                    let isomorphism = Isomorphism::of_shape(grid.shape(), random);
                    *grid = grid.with_values(&isomorphism.apply_to_values(&grid.to_values()));
                }
            }
        }
    }

    pub(crate) fn clues(&self, index: usize) -> usize {
        match self {
            Self::Classic(sudokus) => sudokus[index].clues(),
            Self::Other { grids, .. } => grids[index].clues(),
        }
    }

    /// One line for each, with `.` for a blank.
    pub(crate) fn lines(&self, range: Range<usize>) -> Vec<u8> {
        let mut text = Vec::new();
        for index in range {
            match self {
                Self::Classic(sudokus) => push_sudoku(&mut text, &sudokus[index], Format::Line),
                Self::Other { grids, has_marks } => {
                    let grid = &grids[index];
                    let values = if *has_marks { grid.marks() } else { grid.to_values() };
                    push_line(&mut text, grid.symbols(), &values);
                }
            }
        }
        text
    }

    /// The line of one puzzle, without its end.
    pub(crate) fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(self.lines(index..index + 1).trim_ascii_end()).into()
    }

    /// A grid with these `values`, on one line.
    pub(crate) fn text_of(&self, values: &[u8]) -> String {
        let mut line = Vec::new();
        push_line(&mut line, self.symbols(), values);
        String::from_utf8_lossy(line.trim_ascii_end()).into()
    }

    /// Judges `values`, one for each cell, as the solution of the puzzle at `index`.
    pub(crate) fn judge(&self, index: usize, values: &[u8]) -> Solution {
        let (solves, obeys_rules) = match self {
            Self::Classic(sudokus) => {
                let grid = values.try_into().map_or(Sudoku::EMPTY, Sudoku);
                let solves = grid.solves(&sudokus[index]);
                (solves, solves || grid.solves(&Sudoku::EMPTY))
            }
            Self::Other { grids, .. } => {
                let grid = grids[index].with_values(values);
                (grid.solves(&grids[index]), grid.solves(&grid))
            }
        };
        match (solves, obeys_rules) {
            (true, _) => Solution::Right,
            (false, true) => Solution::IgnoresClues(self.text_of(values).into()),
            (false, false) => Solution::BreaksRules(self.text_of(values).into()),
        }
    }
}
