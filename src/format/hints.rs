//! What the user has said about an input.

use std::str::FromStr;

use super::error::{Gaps, InputFormat, ParseError, ParseErrorKind, Refusal};
use crate::grid::{Shape, Symbols};

/// What you know about an input. The rest is recognised: lines, grids, tables, JSON, JSON Lines,
/// Parquet and NumPy arrays, from 4x4 to 64x64, in UTF-8 or with a byte order mark, and in gzip or zstd archives. The
/// manual's page on formats has examples.
///
/// ```
/// let mut hints = ninefold::Hints::default();
/// hints.column = Some("metadata.puzzle".into());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// The layout. Then no other is tried.
    pub format: Option<InputFormat>,
    /// The boxes or the regions.
    pub shape: Option<Shape>,
    /// Whether the long diagonals are units too.
    pub has_diagonals: bool,
    /// The alphabet.
    pub symbols: Option<Symbols>,
    /// The name of the puzzles' column, or its number from 1.
    pub column: Option<String>,
    /// The same for the solutions.
    pub solution_column: Option<String>,
    /// Where the grids of a sheet stand.
    pub gaps: Option<Gaps>,
    /// The encoding of text without a byte order mark, if it is not UTF-8.
    pub encoding: Option<TextEncoding>,
    /// Whether text that would be skipped is an invalid record.
    pub is_strict: bool,
    /// Whether the input has patterns, in which `x` and `*` stand for a clue. They are read as 1.
    pub(crate) has_patterns: bool,
    /// Whether the records are to be written back whole, so that no grid may stand outside them.
    pub(crate) needs_all_grids: bool,
    /// A column whose grids are neither puzzles nor solutions.
    pub(crate) prediction_column: Option<String>,
}

impl Hints {
    /// The same for an input of classic patterns.
    pub(crate) fn for_patterns(mut self) -> Self {
        self.shape.get_or_insert_with(|| Shape::classic().clone());
        self.symbols.get_or_insert_with(|| Symbols::digits().clone());
        Self { has_patterns: true, ..self }
    }

    pub(crate) fn size(&self) -> Option<usize> {
        let of_symbols = self.symbols.as_ref().map(|symbols| symbols.iter().len());
        self.shape.as_ref().map(Shape::size).or(of_symbols)
    }

    /// Fails if the shape and the alphabet contradict each other.
    pub(super) fn check(&self) -> Result<(), Refusal> {
        match self.size().zip(self.symbols.as_ref().map(|symbols| symbols.iter().len())) {
            Some((size, symbols)) if size != symbols => Err(Refusal::SymbolCount { size, symbols }),
            _ => Ok(()),
        }
    }

    /// The shape of puzzles with `size` rows.
    pub(crate) fn shape_of(&self, size: usize) -> Result<Shape, Refusal> {
        let rows = (1..=size.isqrt()).rfind(|&rows| size.is_multiple_of(rows)).unwrap_or(1);
        let shape = match &self.shape {
            Some(shape) => shape.clone(),
            None if size == 9 => Shape::classic().clone(),
            None if rows * rows != size => {
                return Err(Refusal::Boxes { rows, columns: size / rows });
            }
            None => Shape::of_order(rows).map_err(|_| Refusal::TooLarge(size))?,
        };
        Ok(if self.has_diagonals { shape.with_diagonals() } else { shape })
    }
}

/// The encoding of a text. It parses from a label of the WHATWG Encoding Standard.
///
/// ```
/// let mut hints = ninefold::Hints::default();
/// hints.encoding = Some("windows-1252".parse()?);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextEncoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for TextEncoding {
    type Err = ParseError;

    fn from_str(label: &str) -> Result<Self, ParseError> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(|| {
            let why = format!(
                "no encoding is called {label:?}; some are latin1, windows-1251, shift_jis and utf-16le"
            );
            ParseError::new(ParseErrorKind::Syntax, why)
        })
    }
}
