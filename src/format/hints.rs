//! What the user has said about an input.

use std::borrow::Cow;
use std::str::FromStr;

use super::error::{Gaps, InputFormat, ParseError, ParseErrorKind, Refusal};
use crate::grid::{Rules, Shape, Symbols};

/// What you know about an input. The rest is recognised: lines, grids, tables, JSON, JSON Lines,
/// Parquet, Arrow and NumPy arrays, from 4x4 to 64x64, in UTF-8 or with a byte order mark, and in gzip or zstd archives. The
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
    /// Further rules, which hold for puzzles of any size.
    pub rules: Rules,
    /// The alphabet.
    pub symbols: Option<Symbols>,
    /// The name of the puzzles' column, or its number from 1.
    pub column: Option<String>,
    /// The name or the number of the solutions' column.
    pub solution_column: Option<String>,
    /// The name or the number of a column with each puzzle's own jigsaw, as [`Shape::regions`] takes it, or
    /// as a list with a number for each cell.
    pub regions_column: Option<String>,
    /// The name or the number of a column whose grids are neither puzzles nor solutions.
    pub prediction_column: Option<String>,
    /// Where the grids of a sheet stand.
    pub gaps: Option<Gaps>,
    /// The encoding of text without a byte order mark, if it is not UTF-8.
    pub encoding: Option<TextEncoding>,
    /// Whether text that would be skipped is an invalid record.
    pub is_strict: bool,
    /// Whether the input has patterns, in which `x` and `*` stand for a clue. They are read as 1.
    pub(crate) has_patterns: bool,
    /// Whether the symbols are those that a file has recorded for its first puzzles.
    pub(super) has_symbols_of_file: bool,
    /// If each line is a record that is no grid, what tells whether it is valid.
    pub(crate) line_check: Option<LineCheck>,
    /// Whether the typed rows of the input are wanted whatever they hold.
    pub(crate) has_no_puzzles: bool,
    /// The columns that the job looks at, if no others are written. A source may then leave those out.
    pub(crate) only_columns: Option<OnlyColumns>,
    /// The columns of the run's first input. A source that has the same ones may put them in this order.
    pub(crate) column_order: Vec<String>,
    /// Whether the records are to be written back whole, so that no grid may stand outside them.
    pub(crate) needs_all_grids: bool,
}

pub(crate) type LineCheck = fn(&str) -> Result<(), ParseError>;

/// The columns that a job needs besides the puzzles.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "text has no columns apart"))]
pub(crate) struct OnlyColumns {
    pub names: Vec<String>,
    pub has_solutions: bool,
}

impl Hints {
    /// These hints for an input of classic patterns, in which `x` and `*` stand for a clue. Those are read
    /// as 1.
    #[must_use]
    pub fn for_patterns(mut self) -> Self {
        self.shape.get_or_insert_with(|| Shape::classic().clone());
        self.symbols.get_or_insert_with(|| Symbols::digits().clone());
        Self { has_patterns: true, ..self }
    }

    /// The number of rows of a grid, if the shape or the symbols tell.
    pub fn size(&self) -> Option<usize> {
        let of_symbols = self.symbols.as_ref().map(|symbols| symbols.iter().len());
        self.shape.as_ref().map(Shape::size).or(of_symbols)
    }

    /// Fails if the shape contradicts the rules or the alphabet.
    pub(super) fn check(&self) -> Result<(), Refusal> {
        if let Some(shape) = &self.shape {
            shape.with_rules(self.rules).map_err(Refusal::Rules)?;
        }
        match self.size().zip(self.symbols.as_ref().map(|symbols| symbols.iter().len())) {
            Some((size, symbols)) if size != symbols => Err(Refusal::SymbolCount { size, symbols }),
            _ => Ok(()),
        }
    }

    /// Whether a table may also hold puzzles of other sizes than the one that they tell. Boxes that are not
    /// square only say which way those of their own size lie.
    pub(super) fn allows_other_sizes(&self) -> bool {
        let has_oblong_boxes =
            |shape: &Shape| shape.box_size().is_some() && shape.order().is_none();
        self.shape.as_ref().is_none_or(has_oblong_boxes)
            && (self.symbols.is_none() || self.has_symbols_of_file)
    }

    /// These hints, less what they say about another size.
    pub(super) fn for_size(&self, size: usize) -> Cow<'_, Self> {
        if self.size().is_none_or(|own| own == size) {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.for_any_size())
        }
    }

    pub(super) fn for_any_size(&self) -> Self {
        Self { shape: None, symbols: None, ..self.clone() }
    }

    /// The shape that they give, or else the usual one for puzzles with `size` rows.
    ///
    /// # Errors
    /// If that size has no square boxes, is too large, or does not suit a rule.
    pub fn shape_of(&self, size: usize) -> Result<Shape, Refusal> {
        let rows = (1..=size.isqrt()).rfind(|&rows| size.is_multiple_of(rows)).unwrap_or(1);
        let shape = match &self.shape {
            Some(shape) => shape.clone(),
            None if size == 9 => Shape::classic().clone(),
            // Each record then gets its own regions in place of these boxes.
            None if self.regions_column.is_some() => {
                Shape::boxes(rows, size / rows).map_err(|_| Refusal::TooLarge(size))?
            }
            None if self.rules.contains(Rules::LATIN) => {
                Shape::latin(size).map_err(|_| Refusal::TooLarge(size))?
            }
            None if rows * rows != size => {
                return Err(Refusal::Boxes { rows, columns: size / rows });
            }
            None => Shape::of_order(rows).map_err(|_| Refusal::TooLarge(size))?,
        };
        shape.with_rules(self.rules).map_err(Refusal::Rules)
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
