//! Finding whole grids in free text, such as a prompt or a model's reply.
//!
//! A *run* is a stretch of a line whose words are all made of cells. It may be a whole grid, or a row
//! of one. Rows on consecutive lines make a *block*, which is then cut into grids.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::text::{characters, number, span_in};
use super::tokens::{Signs, lines_of_words};

/// A cell's text and its value.
pub(super) type Cell<'t> = (&'t [u8], u8);

/// The words for a unit that is not a row. A line that names one lists no row of a grid.
const OTHER_UNITS: [&str; 7] = ["column", "col", "box", "block", "square", "subgrid", "region"];

/// The whole grids of `text`, in order. Dashes, stars and bars are read as markup.
pub(super) fn plain_grids_in<'t>(alphabet: &Alphabet, text: &'t [u8]) -> Vec<Vec<Cell<'t>>> {
    Finder::new(alphabet, text).find(Signs::AreMarkup)
}

/// The grids of [`plain_grids_in`], and those whose blanks are dashes, stars or empty fields.
pub(super) fn grids_in<'t>(alphabet: &Alphabet, text: &'t [u8]) -> Vec<Vec<Cell<'t>>> {
    let mut grids = plain_grids_in(alphabet, text);
    let taken: Vec<Range<usize>> = grids.iter().map(|grid| span_of(text, grid)).collect();
    let is_free = |grid: &Vec<Cell<'t>>| {
        let own = span_of(text, grid);
        let next = taken.partition_point(|other| other.end <= own.start);
        taken.get(next).is_none_or(|other| own.end <= other.start)
    };
    grids.extend(Finder::new(alphabet, text).find(Signs::AreBlanks).into_iter().filter(is_free));
    grids.sort_by_key(|grid| span_of(text, grid).end);
    grids
}

/// The stretch of `text` from the first of `cells` to the last.
pub(super) fn span_of(text: &[u8], cells: &[Cell<'_>]) -> Range<usize> {
    match (cells.first(), cells.last()) {
        (Some((first, _)), Some((last, _))) => span_in(text, first).start..span_in(text, last).end,
        _ => 0..0,
    }
}

pub(super) fn values_of(cells: &[Cell<'_>]) -> Vec<u8> {
    cells.iter().map(|&(_, value)| value).collect()
}

/// Whether `cells` are 1, 2, 3 and so on, as in a header or in a list of the digits.
fn counts_up(cells: &[Cell<'_>]) -> bool {
    (1..).zip(cells).all(|(place, &(_, value))| value == place)
}

/// What lies between a row and the one above it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    None,
    /// An empty line or a ruler.
    Lines,
    /// One of the two has other words beside its cells, or this is the first.
    Style,
}

/// The cells that were read from a run.
struct Reading<'t> {
    cells: Vec<Cell<'t>>,
    /// Whether a number stood before them that could also be a surplus cell.
    is_numbered: bool,
}

struct Finder<'a, 't> {
    alphabet: &'a Alphabet,
    text: &'t [u8],
    grids: Vec<Vec<Cell<'t>>>,
    block: Vec<(Gap, Reading<'t>)>,
    gap: Gap,
    /// Whether the block's last row has other words.
    has_words: bool,
    list: List<'t>,
}

/// The cells of a list that may break its lines anywhere.
#[derive(Default)]
struct List<'t> {
    words: Vec<&'t [u8]>,
    lines: usize,
    /// How many of its lines are as long as a row.
    rows: usize,
}

impl<'a, 't> Finder<'a, 't> {
    fn new(alphabet: &'a Alphabet, text: &'t [u8]) -> Self {
        Self {
            alphabet,
            text,
            grids: Vec::new(),
            block: Vec::new(),
            gap: Gap::None,
            has_words: false,
            list: List::default(),
        }
    }

    fn find(mut self, signs: Signs) -> Vec<Vec<Cell<'t>>> {
        lines_of_words(self.alphabet, self.text, signs, |words| self.take_line(words));
        self.end_block();
        self.end_list();
        self.grids.sort_by_key(|grid| span_of(self.text, grid).end);
        self.grids
    }

    fn take_line(&mut self, words: &[&'t [u8]]) {
        let is_strokes = |word: &&[u8]| word.iter().all(|byte| b"-*".contains(byte));
        if words.iter().all(is_strokes) && !self.is_row_of_strokes(words) {
            self.gap = Gap::Lines;
            return;
        }
        let may_be_row = !names_other_unit(words);
        let (mut rows, mut start) = (Vec::new(), 0);
        for (at, word) in words.iter().enumerate() {
            if !self.is_cells(word) {
                rows.extend(self.take_run(&words[start..at], may_be_row));
                self.end_list();
                start = at + 1;
            }
        }
        rows.extend(self.take_run(&words[start..], may_be_row));
        // A row may be followed by the remark that it holds each digit.
        match rows.into_iter().max_by_key(|row| !counts_up(&row.cells)) {
            Some(row) => {
                let has_words = start > 0;
                let is_new = self.block.is_empty() || has_words != self.has_words;
                self.block.push((if is_new { Gap::Style } else { self.gap }, row));
                self.has_words = has_words;
            }
            None => self.end_block(),
        }
        self.gap = Gap::None;
    }

    /// Notes the whole grids of `run`, or else its part in a list, and returns the row that it is.
    #[inline]
    fn take_run(&mut self, run: &[&'t [u8]], may_be_row: bool) -> Option<Reading<'t>> {
        if run.is_empty() {
            return None;
        }
        let (size, found) = (self.alphabet.size, self.grids.len());
        match self.read(run, size * size) {
            Some(grid) => self.grids.push(grid.cells),
            None => self.grids.append(&mut self.whole_words(run)),
        }
        if self.grids.len() > found || !may_be_row {
            self.end_list();
            return None;
        }
        let row = self.read(run, size);
        self.list.words.extend(run);
        self.list.lines += 1;
        self.list.rows += usize::from(row.is_some());
        row
    }

    /// Whether dashes or stars are written as a row of blanks is, and not as a ruler between boxes.
    fn is_row_of_strokes(&self, words: &[&[u8]]) -> bool {
        let size = self.alphabet.size;
        match words {
            [word] => word.len() == size,
            _ => words.len() == size && words.iter().all(|word| word.len() == 1),
        }
    }

    /// The value of a word that stands for one cell.
    #[inline]
    fn cell(&self, word: &[u8]) -> Option<u8> {
        let of_number =
            || number(word).filter(|&it| (10..=self.alphabet.size as u32).contains(&it));
        match word {
            _ if word == b" " || word == "·".as_bytes() => Some(0),
            // Two packed cells, and not one number.
            [b'0', b'0'..=b'9'] if self.alphabet.size <= 9 => None,
            _ => self.alphabet.cell(word).or_else(|| of_number().map(|it| it as u8)),
        }
    }

    fn packed(&self, character: &[u8]) -> Option<u8> {
        self.alphabet.character(character).or_else(|| self.cell(character))
    }

    fn is_cells(&self, word: &[u8]) -> bool {
        // A word that starts with a letter which is no cell can only be a word for a blank, such as `None`.
        if word
            .first()
            .is_some_and(|first| first.is_ascii_alphabetic() && self.packed(&[*first]).is_none())
        {
            return word[0].eq_ignore_ascii_case(&b'n') && self.cell(word).is_some();
        }
        self.cell(word).is_some() || characters(word).all(|it| self.packed(it).is_some())
    }

    /// The grids that are one word each, beside other numbers.
    fn whole_words(&self, run: &[&'t [u8]]) -> Vec<Vec<Cell<'t>>> {
        let cells = self.alphabet.size.pow(2);
        let long_words = run.iter().filter(|word| word.len() >= cells);
        long_words.filter_map(|&word| Some(self.read(&[word], cells)?.cells)).collect()
    }

    /// The `wanted` cells of `run`, which may have a row's number in front and a full stop behind.
    fn read(&self, run: &[&'t [u8]], wanted: usize) -> Option<Reading<'t>> {
        // An empty field is a cell without a byte.
        if run.iter().map(|word| word.len().max(1)).sum::<usize>() < wanted {
            return None;
        }
        let (&last, before) = run.split_last()?;
        let with_stop = || self.read_after_label(run, wanted);
        let without_stop = || {
            let mut words = [before, &[last.strip_suffix(b".")?]].concat();
            words.pop_if(|last| last.is_empty());
            self.read_after_label(&words, wanted)
        };
        // A dot behind a closing bracket or the like is no blank, and must not turn a cell into a number.
        let sign_before = self.text[..span_in(self.text, last).start].last();
        if last == b"." && sign_before.is_some_and(|sign| b"])}$*`".contains(sign)) {
            without_stop().or_else(with_stop)
        } else {
            with_stop().or_else(without_stop)
        }
    }

    fn read_after_label(&self, run: &[&'t [u8]], wanted: usize) -> Option<Reading<'t>> {
        if let Some(cells) = self.read_exactly(run, wanted) {
            return Some(Reading { cells, is_numbered: false });
        }
        let (label, rest) = run.split_first()?;
        let label_end = span_in(self.text, label).end;
        let between = &self.text[label_end..span_in(self.text, rest.first()?).start];
        let number = number(label.strip_suffix(b".").unwrap_or(label)).filter(|&it| it < 1000)?;
        let is_apart = label.ends_with(b".") || between.iter().any(|it| b":)|=[".contains(it));
        let row = self.block.len() % self.alphabet.size;
        if !is_apart && !(row..=row + 1).contains(&(number as usize)) {
            return None;
        }
        let cells = self.read_exactly(rest, wanted)?;
        Some(Reading { cells, is_numbered: !between.contains(&b':') })
    }

    fn read_exactly(&self, run: &[&'t [u8]], wanted: usize) -> Option<Vec<Cell<'t>>> {
        if run.len() == wanted {
            let mut cells = Vec::with_capacity(wanted);
            for &word in run {
                cells.push((word, self.cell(word)?));
            }
            return Some(cells);
        }
        let cells = run.iter().flat_map(|word| characters(word));
        let is_even =
            run.windows(2).all(|pair| characters(pair[0]).count() == characters(pair[1]).count());
        let is_whole = is_even && cells.clone().count() == wanted;
        is_whole.then(|| cells.map(|cell| Some((cell, self.packed(cell)?))).collect())?
    }

    /// A list that stands in rows is left to its block, since a row may have lost a cell to another.
    #[inline]
    fn end_list(&mut self) {
        let (size, List { words, lines, rows }) = (self.alphabet.size, &self.list);
        let is_in_rows = *lines == size || rows * 2 > size;
        if *lines > 1 && !is_in_rows {
            self.grids.extend(self.read_exactly(words, size * size));
        }
        self.list.words.clear();
        (self.list.lines, self.list.rows) = (0, 0);
    }

    fn end_block(&mut self) {
        let (size, block) = (self.alphabet.size, std::mem::take(&mut self.block));
        let rows = without_counting_rows(&block, size);
        let gap_above =
            |row: usize| rows.get(row).filter(|_| row > 0).map_or(Gap::Style, |it| it.0);
        let whole = rows.len() / size * size;
        let spare = rows.len() - whole;
        let rows_of_grids: Range<usize> = match (gap_above(spare), gap_above(whole)) {
            (Gap::None, Gap::None) => 0..0,
            (at_start, at_end) if at_start > at_end || at_start == Gap::Style => spare..rows.len(),
            _ => 0..whole,
        };
        for grid in rows[rows_of_grids].chunks(size) {
            // A number before only some of the rows is a cell too many.
            if grid.iter().all(|(_, row)| row.is_numbered == grid[0].1.is_numbered) {
                self.grids
                    .push(grid.iter().map(|(_, row)| &row.cells[..]).collect::<Vec<_>>().concat());
            }
        }
    }
}

/// `rows` without the surplus rows at either end that only count the digits or number the columns.
fn without_counting_rows<'r, 't>(
    mut rows: &'r [(Gap, Reading<'t>)],
    size: usize,
) -> &'r [(Gap, Reading<'t>)] {
    while !rows.len().is_multiple_of(size) {
        rows = match rows {
            [rest @ .., (_, last)] if counts_up(&last.cells) => rest,
            [(_, first), rest @ ..] if counts_up(&first.cells) => rest,
            _ => break,
        };
    }
    rows
}

/// Whether a line lists a column or a box, as in `Column 1: 5 6 1 ...` or `C1: 5 6 1 ...`.
fn names_other_unit(words: &[&[u8]]) -> bool {
    let is_unit = |word: &[u8]| {
        let letters = word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (name, number) = word.split_at(letters);
        let is_initial = matches!(name, b"C" | b"B") && matches!(number, [b'1'..=b'9']);
        is_initial || OTHER_UNITS.iter().any(|unit| name.eq_ignore_ascii_case(unit.as_bytes()))
    };
    let starts_with_row = words.first().is_some_and(|word| word.eq_ignore_ascii_case(b"row"));
    let is_text = |word: &&&[u8]| word.first().is_some_and(u8::is_ascii_alphabetic);
    // The line may be an item of a numbered list.
    let is_item = matches!(words, [first, ..] if first.len() <= 3 && !is_text(&first));
    let mut label = words[usize::from(is_item)..].iter().take_while(is_text);
    !starts_with_row && label.any(|word| is_unit(word))
}
