//! Choosing the column of a table, or the key of a JSON record, that holds the puzzles.

use std::borrow::Cow;

use super::error::Refusal;
use super::hints::Hints;
use super::layout::{Extent, Opening};
use super::notation::Notation;
use super::sizes::{Fit, default_alphabet, fit_puzzles, is_possible};
use super::text::{Census, FEWEST_CELLS, looks_like_puzzle, spreadsheet_number};
use crate::grid::{Shape, Symbols};

const PUZZLE_NAMES: [&str; 9] =
    ["puzzle", "quiz", "question", "sudoku", "problem", "given", "clue", "input", "prompt"];
const SOLUTION_NAMES: [&str; 7] =
    ["sol", "answer", "ans", "label", "target", "output", "completion"];

/// Whether a word of `name` is one of `stems`, with an ending no longer than that of `solutions`.
fn has_stem(name: &str, stems: &[&str]) -> bool {
    let is_form_of =
        |word: &str, stem: &str| word.starts_with(stem) && word.len() <= stem.len() + 6;
    let name = name.to_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    words.any(|word| stems.iter().any(|stem| is_form_of(word, stem)))
}

pub(super) fn names_puzzles(name: &str) -> bool {
    has_stem(name, &PUZZLE_NAMES)
}

pub(super) fn names_solutions(name: &str) -> bool {
    has_stem(name, &SOLUTION_NAMES)
}

/// Whether a header's `name` says that its column has puzzles or solutions. A title has spaces.
pub(super) fn is_known_name(name: &str) -> bool {
    !name.contains(' ') && (names_puzzles(name) || names_solutions(name))
}

/// Whether `wanted` is `name`, or the key that it is nested in.
pub(super) fn is_called(name: &str, wanted: &str) -> bool {
    let (name, wanted) = (name.to_lowercase(), wanted.trim().to_lowercase());
    name.strip_prefix(&wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// What the samples of a column are, from the least to the most like puzzles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Other,
    /// Long enough, and with enough digits, to be puzzles in a notation that is not known.
    Unknown,
    FullGrids,
    BrokenPuzzles,
    Puzzles,
}

/// A column, or a run of columns with one cell each. `K` is how its layout finds it again.
pub(super) struct Column<K> {
    key: K,
    name: Option<String>,
    /// From 1.
    number: usize,
    content: Content,
    fit: Option<Fit>,
    samples: usize,
    /// Whether no sample is missing or broken.
    is_flawless: bool,
    /// Whether no sound sample has an id or other words beside its puzzle.
    is_exact: bool,
}

impl<K> Column<K> {
    pub fn new(
        key: K,
        name: Option<String>,
        number: usize,
        samples: &[Cow<'_, [u8]>],
        opening: &Opening<'_>,
    ) -> Self {
        let size = opening.alphabet.size;
        let texts = samples.iter().map(|sample| &**sample);
        let long: Vec<&[u8]> = texts.clone().filter(|it| it.len() + 1 >= FEWEST_CELLS).collect();
        let fit = if long.is_empty() { None } else { fit_of_column(&long, opening.hints) };
        // Half a puzzle is longer than a numeric id or a time stamp.
        let is_broken = |text: &&[u8]| {
            let is_long = text.len() * 2 > size * size || text.windows(2).any(|pair| pair == b"..");
            (is_long && looks_like_puzzle(text)) || spreadsheet_number(text).is_some()
        };
        let has_digits =
            |text: &&[u8]| text.iter().filter(|it| it.is_ascii_digit()).count() >= size;
        let content = match &fit {
            Some(fit) if !fit.has_blanks() => Content::FullGrids,
            Some(fit) if fit.sound.iter().any(|(_, it)| is_possible(it, fit.size())) => {
                Content::Puzzles
            }
            // Such as a mask of ones and zeros.
            Some(_) => Content::Unknown,
            None if texts.clone().filter(is_broken).count() * 2 > samples.len() => {
                Content::BrokenPuzzles
            }
            None if long.iter().any(|text| has_digits(text) || looks_like_puzzle(text)) => {
                Content::Unknown
            }
            None => Content::Other,
        };
        let is_missing = |text: &[u8]| matches!(text.trim_ascii(), b"" | b"null");
        let is_flawless = match &fit {
            Some(fit) => fit.sound.len() == samples.len(),
            None => content != Content::BrokenPuzzles && !texts.clone().any(is_missing),
        };
        let is_exact = fit.as_ref().is_some_and(|fit| {
            fit.sound.iter().any(|(index, values)| Census::of(long[*index]).all <= values.len())
        });
        Self { key, name, number, content, fit, samples: samples.len(), is_flawless, is_exact }
    }

    /// Whether most of its samples can be read.
    pub fn is_sound(&self) -> bool {
        self.fit.as_ref().is_some_and(|fit| fit.sound.len() * 2 >= self.samples)
    }

    fn has_grids(&self) -> bool {
        self.content >= Content::FullGrids || self.fit.is_some()
    }

    fn is_named(&self, is_such: fn(&str) -> bool) -> bool {
        self.name.as_deref().is_some_and(is_such)
    }

    fn size(&self) -> Option<usize> {
        self.fit.as_ref().map(Fit::size)
    }

    fn sound_samples(&self) -> Option<&[(usize, Vec<u8>)]> {
        self.fit.as_ref().map(|fit| &*fit.sound)
    }

    fn label(&self) -> String {
        match self.name.as_deref() {
            None | Some("") => self.number.to_string(),
            Some(name) => format!("{name:?}"),
        }
    }
}

/// A table may open with puzzles of another size than the one that `hints` tell of.
fn fit_of_column(texts: &[&[u8]], hints: &Hints) -> Option<Fit> {
    let may_differ = hints.size().is_some() && hints.allows_other_sizes();
    fit_puzzles(texts, hints)
        .or_else(|| may_differ.then(|| fit_puzzles(texts, &hints.for_any_size()))?)
}

pub(super) struct Choice<K> {
    pub notation: Notation,
    pub puzzles: K,
    /// The likeliest first.
    pub solutions: Vec<K>,
    /// Every column that holds grids of any kind.
    pub grids: Vec<K>,
    /// Whether another column holds puzzles too.
    pub has_rival: bool,
    pub has_sound_puzzle: bool,
    pub is_exact: bool,
    pub is_certain: bool,
    /// Whether more records could change the choice.
    pub is_open: bool,
}

/// `None` if no column holds anything like a puzzle.
pub(super) fn choose<K: Clone>(
    mut all: Vec<Column<K>>,
    opening: &Opening<'_>,
) -> Result<Option<Choice<K>>, Refusal> {
    let hints = opening.hints;
    for name in hints.prediction_column.iter().chain(&hints.regions_column) {
        let numbers: Vec<usize> = called(&all, name).iter().flatten().map(|it| it.number).collect();
        all.retain(|column| !numbers.contains(&column.number));
    }
    let all = &all[..];
    if !all.iter().any(Column::has_grids) {
        return Ok(None);
    }
    let puzzles = match &hints.column {
        None => likeliest(all.iter().collect())?,
        Some(wanted) => match &called(all, wanted)?[..] {
            &[column] if column.has_grids() => column,
            columns if columns.iter().any(|it| it.has_grids()) => likeliest(columns.to_vec())?,
            _ => return Err(Refusal::EmptyColumn(wanted.clone())),
        },
    };
    let others = all.iter().filter(|it| !std::ptr::eq(*it, puzzles));
    let holds_solutions = |it: &&Column<K>| {
        (it.content == Content::FullGrids && it.size() == puzzles.size())
            || (it.has_grids() && it.is_named(names_solutions))
    };
    let mut solutions: Vec<&Column<K>> = others.clone().filter(holds_solutions).collect();
    solutions.sort_by_key(|it| !it.is_named(names_solutions));
    if let Some(wanted) = &hints.solution_column {
        let named = called(all, wanted)?[0];
        if named.number == puzzles.number {
            return Err(Refusal::SameColumn(wanted.clone()));
        }
        solutions.retain(|it| it.number != named.number);
        solutions.insert(0, named);
    }
    let notation = match &puzzles.fit {
        Some(fit) => fit.notation(hints)?,
        None => default_notation(opening.hints)?,
    };
    let is_open = match opening.extent {
        Extent::FirstRecord => {
            !all.iter().all(|it| it.is_flawless)
                || (puzzles.content != Content::Puzzles && hints.column.is_none())
                || puzzles.fit.as_ref().is_none_or(Fit::is_open)
        }
        // A lone long record may be broken, or may happen to be a full grid.
        Extent::Sample => puzzles.content != Content::Puzzles && puzzles.samples < 4,
        _ => false,
    };
    Ok(Some(Choice {
        notation,
        puzzles: puzzles.key.clone(),
        solutions: solutions.iter().map(|it| it.key.clone()).collect(),
        grids: all.iter().filter(|it| it.has_grids()).map(|it| it.key.clone()).collect(),
        has_rival: others.clone().any(|it| it.content == Content::Puzzles),
        has_sound_puzzle: puzzles.fit.is_some(),
        is_exact: puzzles.is_exact,
        is_certain: puzzles.fit.as_ref().is_none_or(|fit| fit.has_whole_puzzles(hints)),
        is_open,
    }))
}

/// For an opening in which every record is broken.
pub(super) fn default_notation(hints: &Hints) -> Result<Notation, Refusal> {
    let alphabet = default_alphabet(hints);
    Ok(Notation::new(hints.shape_of(alphabet.size)?, alphabet, false))
}

/// The notation for an input that has shown no record. Hints that give no shape are refused later, if at all.
pub(super) fn notation_before_any(hints: &Hints) -> Notation {
    default_notation(hints).unwrap_or_else(|_| Notation::of(Shape::classic(), Symbols::digits()))
}

/// The columns that the user means by `wanted`: one, unless it is the key of a nested object. A run
/// of cells is meant rather than its first column.
fn called<'a, K>(all: &'a [Column<K>], wanted: &str) -> Result<Vec<&'a Column<K>>, Refusal> {
    let by_name = |it: &&Column<K>| it.name.as_deref().is_some_and(|name| is_called(name, wanted));
    let mut found: Vec<&Column<K>> = all.iter().filter(by_name).collect();
    if found.is_empty() {
        found.extend(all.iter().filter(|it| wanted.parse() == Ok(it.number)));
    }
    found.dedup_by_key(|it| it.number);
    if found.is_empty() {
        let mut known: Vec<String> = all.iter().map(Column::label).collect();
        known.dedup();
        known.truncate(12);
        return Err(Refusal::NoColumn { wanted: wanted.into(), known });
    }
    Ok(found)
}

type Test<'a, K> = &'a dyn Fn(&&Column<K>) -> bool;

/// The column that holds the puzzles. At least one of `all` has grids.
fn likeliest<K>(all: Vec<&Column<K>>) -> Result<&Column<K>, Refusal> {
    let mut left: Vec<&Column<K>> = all.iter().copied().filter(|it| it.has_grids()).collect();
    let first = left[0];
    left.retain(|it| !it.is_named(names_solutions));
    let largest = left.iter().filter_map(|it| it.size()).max();
    let preferences: [Test<'_, K>; 6] = [
        &|it| it.content >= Content::BrokenPuzzles,
        &|it| it.content >= Content::FullGrids,
        &|it| it.is_named(names_puzzles),
        &|it| it.content == Content::Puzzles,
        &|it| it.is_sound(),
        &|it| it.size() == largest,
    ];
    for is_preferred in preferences {
        if left.iter().any(is_preferred) {
            left.retain(is_preferred);
        }
    }
    // A prompt often quotes the puzzle that another column holds by itself.
    let bare: Vec<&Column<K>> = left.iter().copied().filter(|it| it.is_exact).collect();
    if let [bare] = bare[..]
        && left.iter().all(|it| it.sound_samples() == bare.sound_samples())
    {
        left = vec![bare];
    }
    let chosen = match left[..] {
        [] => return Err(Refusal::OnlySolutions(first.label())),
        [first, second, ..] if first.fit.is_some() => {
            return Err(Refusal::TwoColumns([first.label(), second.label()]));
        }
        [chosen, ..] => chosen,
    };
    // So many columns could hold a puzzle cell by cell, whatever they look like.
    let is_wide = all.iter().filter(|it| !it.has_grids()).count() >= FEWEST_CELLS;
    let may_hold_puzzles = |it: &&&Column<K>| match it.content {
        Content::FullGrids => false,
        Content::Other => {
            is_wide
                || it.is_named(|name| names_puzzles(name) && !has_stem(name, &["clue", "given"]))
        }
        _ => true,
    };
    match all.iter().filter(|it| it.number != chosen.number).find(may_hold_puzzles) {
        Some(other) if chosen.content == Content::FullGrids => {
            Err(Refusal::FullGrids { full: chosen.label(), other: other.label() })
        }
        _ => Ok(chosen),
    }
}
