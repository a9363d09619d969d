//! The columns that are computed from a puzzle.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use super::convert::ConversionError;
use crate::corpus::Forms;
use crate::format::{Added, Chunk, ColumnKey, Format, Layout, Notation, Record, Records, Type};
use crate::grid::{CELLS, Grid, Sudoku};
use crate::human::{Rater, Rating};
use crate::hunt::{Hunter, Scale};
use crate::solver::{Outcome, Puzzle, Solver, Status};

/// A column that is computed from a record's puzzle. It parses from its name, and prints as that.
///
/// Only a puzzle with exactly one solution has a solution, or a place on any scale of difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Computed {
    /// On one line.
    Solution,
    /// The [`Status`], or `invalid`.
    Status,
    /// The number of filled cells.
    Clues,
    /// [`Rating::score`].
    Rating,
    /// [`Rating::technique`].
    Technique,
    /// [`Rating::level`].
    Level,
    /// The [minlex form](crate::canonical).
    Canon,
    /// [`Hunter::depth`], for classic 9x9 clues.
    Depth,
    /// [`Hunter::backdoor`], likewise.
    Backdoor,
    /// [`Hunter::guesses`], likewise.
    Guesses,
}

impl Computed {
    /// Each with its name, and the name that keeps it apart from a column of the input.
    const NAMES: [(Self, &str, &str); 10] = [
        (Self::Solution, "solution", "ninefold_solution"),
        (Self::Status, "status", "ninefold_status"),
        (Self::Clues, "clues", "ninefold_clues"),
        (Self::Rating, "rating", "ninefold_rating"),
        (Self::Technique, "technique", "ninefold_technique"),
        (Self::Level, "level", "ninefold_level"),
        (Self::Canon, "canon", "ninefold_canon"),
        (Self::Depth, "depth", "ninefold_depth"),
        (Self::Backdoor, "backdoor", "ninefold_backdoor"),
        (Self::Guesses, "guesses", "ninefold_guesses"),
    ];

    pub(super) const fn kind(self) -> Type {
        match self {
            Self::Clues | Self::Level | Self::Depth | Self::Backdoor => Type::Integer,
            Self::Rating | Self::Guesses => Type::Float,
            _ => Type::Text,
        }
    }

    /// The empty column, with `ninefold_` before its name or not.
    pub(super) const fn column(self, has_prefix: bool) -> Added {
        let (_, name, with_prefix) = Self::NAMES[self as usize];
        Added::new(if has_prefix { with_prefix } else { name }, self.kind())
    }

    /// The order of the time that it takes.
    pub(super) fn cost(self) -> u8 {
        match self {
            Self::Clues => 1,
            Self::Solution | Self::Status => 2,
            Self::Canon => 3,
            Self::Depth | Self::Backdoor | Self::Guesses | Self::Level => 4,
            Self::Rating | Self::Technique => 5,
        }
    }
}

impl fmt::Display for Computed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Computed {
    type Err = ConversionError;

    fn from_str(text: &str) -> Result<Self, ConversionError> {
        let found = Self::NAMES.iter().find(|(_, name, _)| *name == text.trim());
        found.map(|&(column, ..)| column).ok_or_else(|| {
            let names = Self::NAMES.map(|(_, name, _)| name).join(", ");
            ConversionError(format!("no column {text:?} can be computed, only {names}"))
        })
    }
}

/// A record, and the index of its puzzle if it is valid.
pub(super) type Kept<'a> = (&'a Record, Option<usize>);

/// A column that the user has named.
pub(super) enum Named {
    Own(ColumnKey),
    Computed(Computed),
}

impl Named {
    /// The input's own column goes before a computed one.
    pub fn in_layout(name: &str, layout: &dyn Layout) -> Result<Self, String> {
        layout.named().locate(name).map(Self::Own).or_else(|why| {
            let computed = name.strip_prefix("ninefold_").unwrap_or(name).parse();
            computed.map(Self::Computed).map_err(|_| why.to_string())
        })
    }
}

/// What is known of the puzzles of one chunk. It is only worked out for those that are still wanted.
#[derive(Default)]
pub(super) struct Facts {
    solver: Solver,
    rater: Rater,
    forms: Forms,
    hunter: Option<Hunter>,
    /// The values on the hunters' scales, by a puzzle's index. A filter and a column share them.
    measures: HashMap<(usize, Scale), f64>,
    /// These three go by a puzzle's index.
    statuses: Vec<Status>,
    solutions: Vec<u8>,
    ratings: Vec<Option<Rating>>,
    /// The level up to which the ratings are exact.
    rated_level: u8,
    cells: usize,
}

impl Facts {
    /// Forgets the last chunk.
    pub fn begin(&mut self, notation: &Notation) {
        self.statuses.clear();
        self.measures.clear();
        self.rated_level = 0;
        self.cells = notation.shape.cells();
    }

    /// Prepares `column` for the puzzles with these `indices`, which are among those of earlier calls.
    pub fn learn(&mut self, column: Computed, records: &Records, indices: &[usize]) {
        let level = match column {
            Computed::Clues | Computed::Canon => return,
            Computed::Solution | Computed::Status => 0,
            Computed::Depth | Computed::Backdoor | Computed::Guesses => 0,
            // Whatever is left unsolved at level 2 has level 3.
            Computed::Level => 2,
            Computed::Rating | Computed::Technique => 3,
        };
        if self.statuses.is_empty() {
            match records.is_plain() {
                true => self.solve(records.sudokus(), indices),
                false => self.solve(records.grids(), indices),
            }
        }
        if level > self.rated_level {
            self.rated_level = level;
            self.rate(records, indices);
        }
    }

    fn solve<P: Puzzle<Solver = Solver> + Clone>(&mut self, puzzles: &[P], indices: &[usize]) {
        let wanted: Cow<'_, [P]> = match indices.len() == puzzles.len() {
            true => puzzles.into(),
            false => indices.iter().map(|&index| puzzles[index].clone()).collect(),
        };
        let (goal, mut outcomes) = (self.solver.goal.clone(), Vec::<Outcome<_>>::new());
        P::solve(&wanted, &mut self.solver, &goal, None, &mut outcomes);
        self.statuses.resize(puzzles.len(), Status::LimitReached);
        self.solutions.resize(puzzles.len() * self.cells, 0);
        for (&index, outcome) in indices.iter().zip(&outcomes) {
            self.statuses[index] = outcome.status();
            if let Some(solution) = outcome.solution() {
                self.solutions[index * self.cells..][..self.cells]
                    .copy_from_slice(solution.as_ref());
            }
        }
    }

    fn rate(&mut self, records: &Records, indices: &[usize]) {
        let is_unique = |index: &usize| self.statuses[*index] == Status::Unique;
        let unique: Vec<usize> = indices.iter().copied().filter(is_unique).collect();
        let solution = |index: usize| &self.solutions[index * self.cells..][..self.cells];
        let ratings = if records.is_plain() {
            let pairs: Vec<(&Sudoku, &[u8])> =
                unique.iter().map(|&index| (&records.sudokus()[index], solution(index))).collect();
            self.rater.of_sudokus(&pairs, self.rated_level)
        } else {
            let rate = |&index: &usize| {
                self.rater.of_grid(&records.grids()[index], solution(index), self.rated_level)
            };
            unique.iter().map(rate).collect()
        };
        self.ratings.clear();
        self.ratings.resize(self.statuses.len(), None);
        unique
            .into_iter()
            .zip(ratings)
            .for_each(|(index, rating)| self.ratings[index] = Some(rating));
    }

    pub fn status(&self, index: usize) -> Status {
        self.statuses[index]
    }

    /// Appends a puzzle's value on `scale`, if it has one solution. It fails if its kind has none.
    fn push_measure(
        &mut self,
        out: &mut Vec<u8>,
        scale: Scale,
        records: &Records,
        index: usize,
    ) -> Result<(), String> {
        let puzzle = records.classic_at(index).map_err(|kind| scale.refusal(&kind))?;
        if self.statuses[index] == Status::Unique {
            let solution = Sudoku(std::array::from_fn(|cell| self.solutions[index * CELLS + cell]));
            let hunter = self.hunter.get_or_insert_default();
            let measure = || hunter.measure(scale, &puzzle, &solution);
            let value = *self.measures.entry((index, scale)).or_insert_with(measure);
            let decimals = if scale == Scale::Guesses { 2 } else { 0 };
            out.extend_from_slice(format!("{value:.decimals$}").as_bytes());
        }
        Ok(())
    }

    /// Appends the text of a `column` that has been learnt. An invalid record has no `index`.
    fn push(
        &mut self,
        out: &mut Vec<u8>,
        column: Computed,
        (records, notation): (&Records, &Notation),
        index: Option<usize>,
    ) -> Result<(), String> {
        let Some(index) = index else {
            out.extend(b"invalid".iter().filter(|_| column == Computed::Status));
            return Ok(());
        };
        match column {
            Computed::Status => out.extend_from_slice(self.statuses[index].name().as_bytes()),
            Computed::Solution if self.statuses[index] == Status::Unique => {
                notation.push_grid(
                    out,
                    &self.solutions[index * self.cells..][..self.cells],
                    Format::Line,
                );
                out.pop();
            }
            Computed::Solution => {}
            Computed::Clues => {
                let clues = records.grids().get(index).map(Grid::clues);
                let clues = clues.unwrap_or_else(|| records.sudokus()[index].clues());
                out.extend_from_slice(itoa::Buffer::new().format(clues).as_bytes());
            }
            Computed::Canon => {
                let symbol = |value: u8| if value == 0 { b'.' } else { b'0' + value };
                out.extend(minlex_form(&mut self.forms, records, index)?.into_iter().map(symbol));
            }
            Computed::Rating => self.ratings[index].iter().for_each(|it| it.push_score(out)),
            Computed::Technique => out
                .extend_from_slice(self.ratings[index].map_or("", |it| it.technique()).as_bytes()),
            Computed::Level => out.extend(self.ratings[index].map(|it| b'0' + it.level())),
            Computed::Depth => self.push_measure(out, Scale::Depth, records, index)?,
            Computed::Backdoor => self.push_measure(out, Scale::Backdoor, records, index)?,
            Computed::Guesses => self.push_measure(out, Scale::Guesses, records, index)?,
        }
        Ok(())
    }

    /// Learns `column` for the records that are `kept`, and gives `take` its text in each.
    pub fn each_value(
        &mut self,
        column: &Named,
        (chunk, records): (&Chunk, &Records),
        kept: &[Kept<'_>],
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), String> {
        let (layout, mut text) = (&chunk.layout, Vec::new());
        if let Named::Computed(column) = column {
            self.learn(
                *column,
                records,
                &kept.iter().filter_map(|&(_, index)| index).collect::<Vec<_>>(),
            );
        }
        for &(record, index) in kept {
            match column {
                Named::Own(key) => {
                    take(&layout.named().column(&chunk.text_as_row(records, record, index), key))
                }
                Named::Computed(column) => {
                    text.clear();
                    self.push(&mut text, *column, (records, layout.notation()), index)?;
                    take(&text);
                }
            }
        }
        Ok(())
    }

    /// Gives each of `added` the value of its one of `columns`.
    pub fn fill(
        &mut self,
        added: &mut [Added],
        columns: &[Computed],
        chunk: (&Records, &Notation),
        index: Option<usize>,
    ) -> Result<(), String> {
        for (added, &column) in added.iter_mut().zip(columns) {
            let mut text = std::mem::take(&mut added.value).into_bytes();
            text.clear();
            self.push(&mut text, column, chunk, index)?;
            added.value = String::from_utf8(text).map_err(|why| why.to_string())?;
        }
        Ok(())
    }
}

/// The minlex form of a puzzle, or why its kind has none.
pub(super) fn minlex_form(
    forms: &mut Forms,
    records: &Records,
    index: usize,
) -> Result<Vec<u8>, String> {
    let Some(grid) = records.grids().get(index) else {
        return Ok(forms.of_sudoku(&records.sudokus()[index]).0.into());
    };
    forms.of_grid(grid).ok_or_else(|| {
        let kind = grid.kind();
        format!("only 4x4, 6x6 and 9x9 clues in plain boxes have a minlex form, not {kind} puzzles")
    })
}
