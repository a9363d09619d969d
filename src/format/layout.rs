//! How one input is written.

use super::notation::Notation;
use super::table::Table;
use crate::grid::{Shape, Symbols};

/// What the user has said about the inputs. The rest is inferred.
#[derive(Clone, Default)]
pub struct Hints {
    /// Without diagonals.
    pub shape: Option<Shape>,
    /// Whether the long diagonals are units too.
    pub has_diagonals: bool,
    /// The alphabet.
    pub symbols: Option<Symbols>,
    /// The name of the puzzles' column, or its number from 1.
    pub column: Option<String>,
    /// The same for the solutions.
    pub solution_column: Option<String>,
    /// Each line is a record of numbers that is no grid, for the job itself to read.
    pub is_lines: bool,
}

/// The shape of an input's puzzles, and how they are written.
pub struct Layout {
    pub(crate) shape: Shape,
    pub(crate) container: Container,
    pub(super) notation: Notation,
    /// Whether its puzzles are classic clues in the digits 1 to 9, which have a fast path.
    pub(crate) is_plain: bool,
}

/// What holds the records.
pub(crate) enum Container {
    /// Puzzles on single lines, or as rows. Among `grids`, prose is skipped; among single lines, it
    /// is a broken record.
    Text {
        has_grids: bool,
    },
    Table(Table),
    /// A record on each line, which is left unread.
    Lines,
    /// An object on each line.
    Json {
        puzzle: String,
        /// The keys with solutions, the likeliest first.
        solutions: Vec<String>,
    },
}

impl Layout {
    pub(super) fn new(shape: Shape, notation: Notation, container: Container) -> Self {
        let is_plain = shape.is_classic()
            && !notation.has_marks
            && notation.alphabet.symbols == *Symbols::digits();
        Self { shape, container, notation, is_plain }
    }

    pub fn symbols(&self) -> &Symbols {
        &self.notation.alphabet.symbols
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self::new(
            Shape::classic().clone(),
            Notation::classic(),
            Container::Text { has_grids: false },
        )
    }
}
