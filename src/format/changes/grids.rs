//! Finding the grids of one field, and writing their images in their places.

use std::borrow::Cow;
use std::ops::Range;

use super::{Change, Role};
use crate::format::cells::Cells;
use crate::format::finder::{Cell, grids_in, values_of};
use crate::format::hodoku;
use crate::format::notation::{Notation, locate};
use crate::format::sizes::is_possible;
use crate::format::text::{FEWEST_CELLS, characters, span_in, words};
use crate::grid::{Grid, Sudoku, is_zero_based};

/// What the cells of a grid say.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Digits,
    /// Each digit less one, as a classifier's labels are.
    DigitsFromZero,
    /// Something about each cell, as a mask does. The cells move, and are not relabelled.
    Marks,
    /// The digits that each cell may hold. There is one place for each digit of each cell.
    Candidates,
}

/// One grid in a text.
pub(super) struct Placed {
    /// The text of each cell. Lists of candidates have no place for each value, and are one stretch.
    pub cells: Vec<Range<usize>>,
    values: Vec<u8>,
    meaning: Meaning,
}

impl Placed {
    pub fn span(&self) -> Range<usize> {
        self.cells[0].start..self.cells[self.cells.len() - 1].end
    }
}

/// The text of a field, and its grids in order.
pub(super) struct Found<'t> {
    pub text: Cow<'t, [u8]>,
    pub grids: Vec<Placed>,
    /// What else it holds that looks like a grid, and cannot be changed like one.
    pub objection: Option<String>,
}

impl<'t> Found<'t> {
    /// It fails with the reason if the field's puzzle cannot be changed in place.
    pub fn in_field(
        notation: &Notation,
        text: &'t [u8],
        role: Role,
        puzzle: &[u8],
    ) -> Result<Self, String> {
        if text.len() < notation.shape.cells() && role != Role::Puzzle {
            return Ok(Self { text: text.into(), grids: Vec::new(), objection: None });
        }
        let mut judge = Judge { notation, puzzle, objection: None };
        let (mut text, mut grids) = (Cow::from(text), judge.grids_in(text));
        let is_complete = match role {
            Role::Puzzle => grids.iter().any(|grid| grid.values == puzzle),
            _ => !grids.is_empty(),
        };
        if !is_complete {
            let simple = notation.alphabet.simplify(&text).into_owned();
            if let Some(grid) = judge.grid_in_other_form(&simple) {
                let is_apart = |other: &Placed| {
                    other.span().end <= grid.span().start || grid.span().end <= other.span().start
                };
                grids = judge.grids_in(&simple);
                grids.retain(is_apart);
                grids.push(grid);
                grids.sort_by_key(|grid| grid.span().start);
                text = simple.into();
            } else if role == Role::Puzzle {
                return Err("a puzzle in a form that cannot be written back".into());
            } else {
                grids.extend(judge.mask_of_two_signs(&text));
            }
        }
        Ok(Self { text, grids, objection: judge.objection.map(String::from) })
    }

    /// The text with its grids changed. `None` if it has none.
    pub fn changed(&self, notation: &Notation, change: &Change<'_>) -> Option<Vec<u8>> {
        let (mut out, mut copied) = (Vec::with_capacity(self.text.len()), 0);
        for grid in &self.grids {
            for (cell, new) in grid.cells.iter().zip(self.new_texts(grid, notation, change)) {
                out.extend_from_slice(&self.text[copied..cell.start]);
                out.extend_from_slice(&new);
                copied = cell.end;
            }
        }
        out.extend_from_slice(&self.text[copied..]);
        (!self.grids.is_empty()).then_some(out)
    }

    /// What is to stand in each of the cells of `grid`. A blank takes its own sign along, and a digit
    /// is written as the grid wrote it before, be that `8`, `8.0` or `"8"`.
    fn new_texts(
        &self,
        grid: &Placed,
        notation: &Notation,
        change: &Change<'_>,
    ) -> Vec<Cow<'_, [u8]>> {
        let old = |cell: usize| Cow::from(&self.text[grid.cells[cell].clone()]);
        let symbol = |value: u8| match (grid.meaning, value) {
            (Meaning::DigitsFromZero, 1) => "0",
            (Meaning::DigitsFromZero, 2..) => notation.symbols().or_blank(value - 1),
            _ => notation.symbols().or_blank(value),
        };
        if grid.meaning == Meaning::Marks {
            return change.isomorphism.sources().map(old).collect();
        }
        let image = change.isomorphism.apply_to_values(&grid.values);
        if grid.cells.len() != image.len() {
            return vec![image.into_iter().map(symbol).collect::<String>().into_bytes().into()];
        }
        let mut first_cells = vec![None; notation.shape.size() + 1];
        for (cell, &value) in grid.values.iter().enumerate() {
            first_cells[usize::from(value)].get_or_insert(cell);
        }
        let model = grid.values.iter().position(|&value| value != 0);
        let spelled = |value: u8| match (first_cells[usize::from(value)], model) {
            (Some(cell), _) => old(cell),
            (None, Some(cell)) => like(&old(cell), symbol(grid.values[cell]), symbol(value)).into(),
            (None, None) => symbol(value).as_bytes().to_vec().into(),
        };
        if grid.meaning == Meaning::Candidates {
            return image.into_iter().map(spelled).collect();
        }
        let cells = change.isomorphism.sources().zip(image);
        cells.map(|(source, value)| if value == 0 { old(source) } else { spelled(value) }).collect()
    }
}

/// `symbol`, written in the way in which `model` writes `own_symbol`.
fn like(model: &[u8], own_symbol: &str, symbol: &str) -> Vec<u8> {
    let model = String::from_utf8_lossy(model);
    if model.contains(own_symbol) {
        model.replacen(own_symbol, symbol, 1).into()
    } else {
        symbol.into()
    }
}

/// Tells what the grids of a record mean, by how they relate to its puzzle.
struct Judge<'a> {
    notation: &'a Notation,
    puzzle: &'a [u8],
    /// The last thing that it has met that looks like a grid, and cannot be changed like one.
    objection: Option<&'static str>,
}

impl Judge<'_> {
    /// The grids that `grade` would find in `text`.
    fn grids_in(&mut self, text: &[u8]) -> Vec<Placed> {
        let found = match Sudoku::from_symbols(text).filter(|_| self.notation.is_plain) {
            Some(grid) => vec![text.chunks(1).zip(grid.0).collect()],
            None => grids_in(&self.notation.alphabet, text),
        };
        let mut grids: Vec<Placed> = Vec::new();
        for cells in &found {
            let Some(grid) = self.placed(text, cells) else { continue };
            let is_sorted = grid
                .values
                .chunks(self.notation.shape.size())
                .all(|row| (1..).zip(row).all(|(a, &b)| a == b));
            match grids.last() {
                _ if is_sorted && grid.values != self.puzzle => {}
                Some(last) if grid.span().start < last.span().end => {}
                Some(last) if self.notation.is_check_of(&grid.values, &last.values) => {
                    self.objection = Some("a list of a grid's columns or boxes");
                }
                _ => grids.push(grid),
            }
        }
        grids
    }

    /// A grid that only the reader of puzzles knows: pencilmarks, lists of candidates, or a list whose
    /// blanks are empty.
    fn grid_in_other_form(&mut self, text: &[u8]) -> Option<Placed> {
        let mut read = Cells::default();
        self.notation.read_any(text, &mut read).ok()?;
        let located =
            locate(&self.notation.alphabet, text).ok().filter(|_| hodoku::fields(text).is_none());
        let (part, texts) = located.map_or((text, Vec::new()), |(part, split)| (part, split.texts));
        let values = read.values;
        if texts.len() != values.len() {
            return Some(Placed {
                cells: vec![span_in(text, part)],
                values,
                meaning: Meaning::Candidates,
            });
        }
        self.placed(text, &texts.into_iter().zip(values).collect::<Vec<_>>())
    }

    /// A text that is nothing but one of two signs or words for each cell, such as `true` and `false`.
    fn mask_of_two_signs(&self, text: &[u8]) -> Option<Placed> {
        let is_mask = |cells: &Vec<&[u8]>| {
            let other = cells.iter().find(|cell| Some(*cell) != cells.first());
            cells.len() == self.notation.shape.cells()
                && cells.iter().all(|cell| Some(cell) == cells.first() || Some(cell) == other)
        };
        let signs = text.split(u8::is_ascii_whitespace).flat_map(characters).collect();
        let cells = [words(text).collect(), signs].into_iter().find(is_mask)?;
        let cells = cells.into_iter().map(|cell| span_in(text, cell)).collect();
        let is_number = text.iter().all(u8::is_ascii_digit);
        (!is_number).then_some(Placed { cells, values: Vec::new(), meaning: Meaning::Marks })
    }

    /// `None` if `cells` only happen to read as a grid.
    fn placed(&mut self, text: &[u8], cells: &[Cell<'_>]) -> Option<Placed> {
        let (size, mut values) = (self.notation.shape.size(), values_of(cells));
        // If -1 marks the cells that a loss ignores, then 0 is a class.
        let has_sign = |sign: &[u8]| cells.iter().any(|(cell, _)| cell.starts_with(sign));
        let has_class_zero = has_sign(b"-1") && has_sign(b"0") && !values.contains(&(size as u8));
        let meaning = match &values {
            values if values.len() > self.notation.shape.cells() => Meaning::Candidates,
            values if values == self.puzzle => Meaning::Digits,
            values if values.iter().all(|&value| value <= 1) => Meaning::Marks,
            values if has_class_zero || is_zero_based(values, self.puzzle, size) => {
                Meaning::DigitsFromZero
            }
            values if self.counts_something(values) => {
                self.objection = Some("a number for each cell");
                return None;
            }
            _ => Meaning::Digits,
        };
        if meaning == Meaning::DigitsFromZero {
            for (value, (cell, _)) in values.iter_mut().zip(cells) {
                *value += u8::from(*value > 0 || cell.starts_with(b"0"));
            }
        }
        let is_number =
            cells.windows(2).all(|pair| pair[0].0.as_ptr_range().end == pair[1].0.as_ptr())
                && cells.iter().all(|(cell, _)| cell.iter().all(u8::is_ascii_digit));
        if values.len() == FEWEST_CELLS && !self.is_small_grid(&values, meaning, is_number) {
            return None;
        }
        let cells = cells.iter().map(|(cell, _)| with_quotes(text, span_in(text, cell))).collect();
        Some(Placed { cells, values, meaning })
    }

    /// The clues of the puzzle, each with what `values` have in its cell.
    fn at_clues<'v>(&'v self, values: &'v [u8]) -> impl Iterator<Item = (u8, u8)> + Clone + 'v {
        let has_clues = self.puzzle.len() == values.len();
        let cells = self.puzzle.iter().copied().zip(values.iter().copied());
        cells.filter(move |&(clue, _)| has_clues && clue != 0)
    }

    /// Whether `values` are no digits but, say, each cell's number of candidates: the clues all have the
    /// same one, and some are too frequent for a grid.
    fn counts_something(&self, values: &[u8]) -> bool {
        let (size, at_clues) =
            (self.notation.shape.size(), self.at_clues(values).map(|(_, it)| it));
        let is_uniform = values.iter().all(|&value| value == values[0]);
        at_clues.clone().count() >= size
            && at_clues.clone().min() == at_clues.max()
            && !is_uniform
            && !is_possible(values, size)
    }

    /// Sixteen small numbers can be many things, and sixteen digits in one `number` are often an id.
    fn is_small_grid(&self, values: &[u8], meaning: Meaning, is_number: bool) -> bool {
        let clues = self.at_clues(values).count();
        let kept = self.at_clues(values).filter(|(clue, value)| clue == value).count();
        let marks_clues = |mark: u8| {
            self.puzzle.iter().zip(values).all(|(&clue, &value)| (clue != 0) == (value == mark))
        };
        let obeys_rules = || {
            let Notation { shape, .. } = self.notation;
            Grid::from_fitting(shape, self.notation.symbols(), values).conflict().is_none()
        };
        match meaning {
            Meaning::Marks => !is_number || marks_clues(0) || marks_clues(1),
            _ if values == self.puzzle || !values.contains(&0) => true,
            _ if is_number => kept == clues && obeys_rules(),
            _ => kept * 2 > clues || obeys_rules(),
        }
    }
}

/// The span of a cell with its own quotes, so that `"5"` and `null` can trade places in a list.
fn with_quotes(text: &[u8], cell: Range<usize>) -> Range<usize> {
    match (text[..cell.start].last(), text.get(cell.end)) {
        (Some(before @ (b'"' | b'\'')), Some(after)) if before == after => {
            cell.start - 1..cell.end + 1
        }
        _ => cell,
    }
}
