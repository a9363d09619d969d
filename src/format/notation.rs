//! Finding one puzzle in a line, a table's cell or a JSON value.

use super::alphabet::Alphabet;
use super::cells::{self, Cells, Split};
use super::error::Cause;
use super::finder::{Cell, grids_in, span_of, values_of};
use super::hodoku;
use super::text::{
    FEWEST_CELLS, MAX_LINE, characters, is_verdict, looks_like_puzzle, number, span_in,
    spreadsheet_number,
};
use crate::grid::{CELLS, Shape, Sudoku, Symbols};

/// The shape of an input's puzzles, and how their cells are written.
#[derive(Clone)]
pub(crate) struct Notation {
    pub shape: Shape,
    pub(super) alphabet: Alphabet,
    /// Whether the first puzzle has a place for every candidate.
    pub(super) has_marks: bool,
    /// Whether it has its solution beside it, so that a full grid alone is no puzzle.
    pub(super) has_pairs: bool,
    /// Whether it is classic clues in the digits 1 to 9, which have a fast path.
    pub is_plain: bool,
}

impl Notation {
    pub(super) fn new(shape: Shape, alphabet: Alphabet, has_marks: bool) -> Self {
        let is_plain = shape.is_classic() && !has_marks && alphabet.symbols == *Symbols::digits();
        Self { shape, alphabet, has_marks, has_pairs: false, is_plain }
    }

    /// For clues in `symbols`, of which there is one for each value of `shape`.
    pub fn of(shape: &Shape, symbols: &Symbols) -> Self {
        Self::new(shape.clone(), Alphabet::new(symbols.clone()), false)
    }

    pub fn symbols(&self) -> &Symbols {
        &self.alphabet.symbols
    }

    /// Replaces `cells` by those of the puzzle in `text`.
    pub(super) fn read(&self, text: &[u8], cells: &mut Cells) -> Result<(), Cause> {
        let size = self.alphabet.size;
        if let Some(puzzle) = self.plain_word(text) {
            cells.clear();
            cells.values.extend(puzzle.0);
            return Ok(());
        }
        cells.clear();
        cells.values.resize(self.shape.cells(), 0);
        if self.read_packed(text, &mut cells.values) {
            return Ok(());
        }
        let result = read_puzzle(&self.alphabet, text, cells);
        let values = &cells.values;
        // What is left of a line of pencilmarks can be just as long as a line of clues.
        let is_cut_short = || {
            let marks = values.iter().filter(|&&value| value != 0).count();
            values.len() == size.pow(2) && marks > size && misplaced(values, size).is_none()
        };
        match result {
            Err(Cause::Length { found, .. }) if self.has_marks => {
                Err(Cause::Length { found, wanted: size.pow(3) })
            }
            Ok(()) if self.has_marks && is_cut_short() => {
                Err(Cause::Length { found: values.len(), wanted: size.pow(3) })
            }
            Ok(()) if self.has_pairs && is_full(values, size) => Err(Cause::OnlySolution),
            result => result,
        }
    }

    /// The common case of any size: writes the value of each cell, if `text` is a puzzle with a character for each
    /// and nothing else. Otherwise it returns `false`, and `values` mean nothing.
    #[inline]
    pub(super) fn read_packed(&self, text: &[u8], values: &mut [u8]) -> bool {
        let has_blank = self.alphabet.read_packed(text, values);
        !self.has_marks && has_blank.is_some_and(|has_blank| has_blank || !self.has_pairs)
    }

    /// The common case: a word of 81 digits and dots, with a few short words or its solution.
    fn plain_word(&self, text: &[u8]) -> Option<Sudoku> {
        if !self.is_plain || text.len() >= 3 * CELLS || hodoku::fields(text).is_some() {
            return None;
        }
        let grids = self.alphabet.words(text).filter(|word| word.len() >= CELLS);
        let mut puzzles =
            grids.map(Sudoku::from_symbols).filter(|it| it.is_none_or(|it| it.0.contains(&0)));
        puzzles.next()?.filter(|_| puzzles.next().is_none())
    }

    /// Replaces `values` by those of the solution in `text`.
    pub fn read_solution(&self, text: &[u8], values: &mut Vec<u8>) -> Result<(), Cause> {
        if let Some(grid) = Sudoku::from_symbols(text).filter(|_| self.is_plain) {
            values.clear();
            values.extend(grid.0);
            return Ok(());
        }
        values.resize(self.shape.cells(), 0);
        if self.alphabet.read_packed(text, values).is_some() {
            return Ok(());
        }
        let mut cells = Cells::default();
        read_puzzle(&self.alphabet, text, &mut cells)?;
        *values = cells.values;
        match (values.len(), self.shape.cells()) {
            (found, wanted) if found != wanted => Err(Cause::Length { found, wanted }),
            _ => Ok(()),
        }
    }

    /// A word of `text` that is not its puzzle, and is about as long as a grid.
    pub(super) fn solution_beside<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let (alphabet, cells) = (&self.alphabet, self.shape.cells());
        let nearly = cells - cells / 10..=cells + cells / 10;
        let is_grid = |word: &&[u8]| {
            let sound = characters(word).filter_map(|it| alphabet.character(it)).count();
            nearly.contains(&sound) && nearly.contains(&characters(word).count())
        };
        if text.len() < cells + nearly.start() || hodoku::fields(text).is_some() {
            return None;
        }
        let (puzzle, _) = locate(alphabet, text).ok()?;
        alphabet.words(text).filter(is_grid).find(|&word| word != puzzle)
    }

    /// What a line's parts are called as columns.
    pub(super) const LINE_PARTS: [&'static str; 4] = ["id", "puzzle", "solution", "note"];

    /// What stands before a line's grids, the two grids, and what stands after them. An invalid line is
    /// all puzzle.
    pub(super) fn parts_of_line<'t>(&self, line: &'t [u8]) -> [&'t [u8]; 4] {
        let Some(puzzle) = self.puzzle_in(line) else { return [b"", line, b"", b""] };
        let solution = self.solution_beside(line);
        let spans = [puzzle, solution.unwrap_or(puzzle)].map(|grid| span_in(line, grid));
        let is_filler = |byte: &u8| b" \t\r,;:|#".contains(byte);
        let trim = |text: &'t [u8]| {
            let start = text.iter().position(|it| !is_filler(it)).unwrap_or(text.len());
            &text[start..text.iter().rposition(|it| !is_filler(it)).map_or(start, |last| last + 1)]
        };
        let (start, end) = (spans[0].start.min(spans[1].start), spans[0].end.max(spans[1].end));
        [trim(&line[..start]), puzzle, solution.unwrap_or_default(), trim(&line[end..])]
    }

    /// The part of a sound line that is its puzzle.
    fn puzzle_in<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let is_sound =
            hodoku::fields(text).is_none() && self.read(text, &mut Cells::default()).is_ok();
        is_sound.then(|| locate(&self.alphabet, text).ok())?.map(|(part, _)| part)
    }

    /// Replaces `cells` by those of the grid in `text`, be that a puzzle or a solution.
    pub(super) fn read_any(&self, text: &[u8], cells: &mut Cells) -> Result<(), Cause> {
        read_puzzle(&self.alphabet, text, cells)
    }
}

/// Replaces `cells` by those of the puzzle in `text`, which may also hold an id, a rating or the
/// solution.
pub(super) fn read_puzzle(
    alphabet: &Alphabet,
    text: &[u8],
    cells: &mut Cells,
) -> Result<(), Cause> {
    cells.clear();
    if text.len() > MAX_LINE {
        return Err(Cause::TooLong);
    }
    let text = &*alphabet.simplify(text);
    if let Some(fields) = hodoku::fields(text) {
        return hodoku::read(alphabet, text, fields, cells);
    }
    let result =
        locate(alphabet, text).and_then(|(_, split)| read_split(alphabet, text, &split, cells));
    if result.is_err() && is_verdict(text) {
        return Err(Cause::Verdict);
    }
    // A full grid beside such a number is the solution of a puzzle that is lost.
    if (result.is_err() || is_full(&cells.values, alphabet.size))
        && let Some(number) = spreadsheet_number(text)
    {
        return Err(Cause::Spreadsheet(number));
    }
    result?;
    cells.check_blanks(alphabet)
}

fn read_split(
    alphabet: &Alphabet,
    line: &[u8],
    split: &Split<'_>,
    cells: &mut Cells,
) -> Result<(), Cause> {
    cells.clear();
    let read = cells.extend(alphabet, line, split.texts.iter().copied(), split.is_packed);
    if read.is_err() {
        cells.clear();
        let has_lists = !split.is_packed && cells.extend_by_candidates(alphabet, &split.texts);
        return if has_lists { Ok(()) } else { read };
    }
    let has_marks = cells.values.len() > alphabet.size.pow(2);
    match misplaced(&cells.values, alphabet.size) {
        Some(index) if has_marks => Err(Cause::Misplaced(index + 1)),
        _ => Ok(()),
    }
}

/// The first value that does not stand where a pencilmark would.
fn misplaced(values: &[u8], size: usize) -> Option<usize> {
    let mut places = values.iter().zip((1..=size as u8).cycle());
    places.position(|(&value, place)| value != 0 && value != place)
}

pub(super) fn is_full(values: &[u8], size: usize) -> bool {
    values.len() == size.pow(2) && !values.contains(&0)
}

/// The part of `text` that was meant as the puzzle, and its cells.
pub(super) fn locate<'t>(
    alphabet: &Alphabet,
    text: &'t [u8],
) -> Result<(&'t [u8], Split<'t>), Cause> {
    let (size, mut cells) = (alphabet.size, Cells::default());
    let split = |part: &'t [u8]| {
        let has_marks = part.len() >= size.pow(3) && characters(part).count() == size.pow(3);
        let is_word = has_marks && alphabet.words(part).eq([part]);
        cells::split(alphabet, part, part, size.pow(if is_word { 3 } else { 2 }))
    };
    // Only the whole text can have empty fields for blanks, or lists of candidates.
    let whole = match split(text) {
        Ok(split) if read_split(alphabet, text, &split, &mut cells).is_ok() => {
            return Ok((text, split));
        }
        whole => whole,
    };
    let (mut puzzle, mut full, mut broken) = (None, None, None);
    // In a long text, sixteen cells are more likely a row of a broken 16x16 than a 4x4.
    for part in parts(alphabet, text).filter(|_| size > 4 || text.len() < 200) {
        let read = split(part).and_then(|split| {
            read_split(alphabet, part, &split, &mut cells)?;
            if split.texts.iter().any(|cell| cell.is_empty()) {
                Err(Cause::Uneven)
            } else {
                Ok(split)
            }
        });
        match read {
            Ok(split) if is_full(&cells.values, size) => full = full.or(Some((part, split))),
            Ok(_) if puzzle.as_ref().is_some_and(|(other, _)| *other != part) => {
                return Err(Cause::TwoPuzzles);
            }
            Ok(split) => puzzle = puzzle.or(Some((part, split))),
            // A third of a puzzle is more than any id or rating.
            Err(cause)
                if broken.is_none() && part.len() * 3 >= size.pow(2) && looks_like_puzzle(part) =>
            {
                broken = Some(cause.after(&text[..span_in(text, part).start]));
            }
            Err(_) => {}
        }
    }
    if let Some(puzzle) = puzzle {
        return Ok(puzzle);
    }
    if let Some(puzzle) = puzzle_in_prose(alphabet, text)? {
        return Ok(puzzle);
    }
    match (full, broken) {
        (Some(_), Some(cause)) => Err(cause),
        (Some((part, split)), None) => {
            let span = span_in(text, part);
            let may_be_puzzle = |beside: &&[u8]| {
                let is_long = beside.len() * 3 >= size.pow(2) || beside.contains(&b'.');
                is_long && looks_like_puzzle(beside) && !alphabet.words(beside).any(|it| it == part)
            };
            let is_alone = ![&text[..span.start], &text[span.end..]].iter().any(may_be_puzzle);
            if is_alone { Ok((part, split)) } else { Err(Cause::OnlySolution) }
        }
        (None, Some(cause))
            if whole.is_err()
                && cells::fields(alphabet, text).is_none_or(|it| it.len() < FEWEST_CELLS) =>
        {
            Err(cause)
        }
        // Reading it tells what is wrong.
        (None, _) => Ok((text, whole?)),
    }
}

/// The one puzzle that stands in the prose or the markup of several lines, as in a prompt.
fn puzzle_in_prose<'t>(
    alphabet: &Alphabet,
    text: &'t [u8],
) -> Result<Option<(&'t [u8], Split<'t>)>, Cause> {
    if !text.contains(&b'\n') {
        return Ok(None);
    }
    let is_puzzle = |grid: &Vec<Cell<'_>>| {
        grid.iter().any(|&(_, value)| value == 0) && grid.iter().any(|&(_, value)| value != 0)
    };
    let mut puzzles = grids_in(alphabet, text).into_iter().filter(is_puzzle);
    let Some(first) = puzzles.next() else { return Ok(None) };
    if puzzles.any(|other| values_of(&other) != values_of(&first)) {
        return Err(Cause::TwoPuzzles);
    }
    // A few cells on a line beside the grid are a part of it, so the grid has too many. Only a line
    // such as `9 9` may stand above it.
    let span = span_of(text, &first);
    let line_above = text[..span.start].rsplit(|&byte| byte == b'\n').nth(1);
    let line_below = text[span.end..].split(|&byte| byte == b'\n').nth(1);
    let is_cells = |line: &[u8]| {
        let is_cell = |word: &[u8]| {
            alphabet.cell(word).is_some()
                || characters(word).all(|it| alphabet.character(it).is_some())
        };
        let is_ruler = line.len() >= 3 && line.iter().all(|byte| b"-*_= ".contains(byte));
        let words = alphabet.words(line);
        !is_ruler
            && (1..alphabet.size).contains(&words.clone().count())
            && words.clone().all(is_cell)
    };
    let tells_size = |line: &&[u8]| {
        let is_side = |side: u32| side > 1 && alphabet.size.is_multiple_of(side as usize);
        alphabet.words(line).all(|word| number(word).is_some_and(is_side))
    };
    if line_above.filter(|line| !tells_size(line)).into_iter().chain(line_below).any(is_cells) {
        return Ok(None);
    }
    let texts = first.iter().map(|(cell, _)| cell.trim_ascii()).collect();
    Ok(Some((&text[span], Split { texts, is_packed: false })))
}

/// The parts of `text` that could each be a puzzle: a long word, a run of words that are one cell
/// each, or a run of equally long groups of cells.
fn parts<'t>(alphabet: &Alphabet, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
    // The widest group is a row, or a band of a 9x9.
    let widest = if alphabet.size == 9 { 27 } else { alphabet.size };
    let cells_in = move |word: &[u8]| {
        let is_group = || characters(word).all(|it| alphabet.character(it).is_some());
        let length = if alphabet.cell(word).is_some() { 1 } else { characters(word).count() };
        (length <= widest && (length == 1 || is_group())).then_some(length)
    };
    let mut words = alphabet.words(text).map(move |word| (word, cells_in(word))).peekable();
    let runs = std::iter::from_fn(move || {
        let (first, length) = words.next()?;
        let mut span = span_in(text, first);
        // Cells on a line of their own are a row of the same grid, however many they are.
        while let Some((word, _)) = words.next_if(|&(word, next)| {
            let is_row = || text[..span_in(text, word).start].ends_with(b"\n") && next.is_some();
            length.is_some() && (next == length || is_row())
        }) {
            span.end = span_in(text, word).end;
        }
        Some(&text[span])
    });
    runs.filter(|run| run.len() >= FEWEST_CELLS)
}
