//! Choosing the column that holds the puzzles, and those that hold their solutions.

use std::borrow::Cow;
use std::ops::Range;

use super::reading::Reading;
use crate::format::layout::Hints;
use crate::format::notation::spreadsheet_number;

const PUZZLE_NAMES: [&str; 9] =
    ["puzzle", "quiz", "question", "sudoku", "problem", "given", "clue", "input", "prompt"];
const SOLUTION_NAMES: [&str; 7] =
    ["sol", "answer", "ans", "label", "target", "output", "completion"];

/// A column, or a run of columns with one cell each, that might hold the puzzles.
pub(super) struct Candidate {
    pub columns: Range<usize>,
    name: Option<String>,
    pub reading: Option<Reading>,
    /// Most of its values look like puzzles, even if none can be read.
    resembles: bool,
    pub bytes: usize,
}

impl Candidate {
    pub fn new(
        columns: Range<usize>,
        name: Option<String>,
        values: &[Cow<'_, [u8]>],
        hints: &Hints,
    ) -> Self {
        let (texts, notation) = (
            values.iter().map(|value| &**value).collect::<Vec<_>>(),
            Reading::fallback(hints).notation,
        );
        let is_wreck = |text: &&&[u8]| {
            spreadsheet_number(text).is_some()
                || (text.len() * 2 > notation.length() && notation.resembles_puzzle(text))
        };
        let resembles = texts.iter().filter(is_wreck).count() * 2 > texts.len();
        let reading = Reading::best(&texts, hints, false)
            .filter(|reading| columns.len() == 1 || reading.explained * 4 >= texts.len() * 3);
        Self { columns, name, reading, resembles, bytes: texts.iter().map(|text| text.len()).sum() }
    }

    fn has_grids(&self) -> bool {
        self.reading.is_some() || self.resembles
    }

    fn is_named(&self, stems: &[&str]) -> bool {
        self.name.as_deref().is_some_and(|name| has_name(name, stems))
    }

    fn label(&self) -> String {
        self.name.as_ref().map_or(format!("{}", self.columns.start + 1), |name| format!("{name:?}"))
    }
}

/// Whether a word of `name` starts with one of `stems`.
fn has_name(name: &str, stems: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.split(|c: char| !c.is_alphabetic())
        .any(|word| stems.iter().any(|stem| word.starts_with(stem) && word.len() <= stem.len() + 6))
}

/// Whether a header's `name` says that its column has puzzles or solutions.
pub(super) fn is_known_name(name: &str) -> bool {
    !name.contains(' ') && (has_name(name, &PUZZLE_NAMES) || has_name(name, &SOLUTION_NAMES))
}

pub(super) struct Choice {
    pub chosen: Candidate,
    /// The likeliest first.
    pub solutions: Vec<Range<usize>>,
}

/// `None` if no candidate holds anything like a puzzle.
pub(super) fn choose(mut all: Vec<Candidate>, hints: &Hints) -> Result<Option<Choice>, String> {
    if !all.iter().any(Candidate::has_grids) {
        return Ok(None);
    }
    let puzzles = match &hints.column {
        Some(wanted) => Some(by_name_or_number(&all, wanted)?)
            .filter(|it| it.has_grids())
            .ok_or(format!("its column {wanted:?} holds nothing like a puzzle"))?,
        None => likeliest(&all)?,
    };
    let size = |it: &Candidate| it.reading.as_ref().map(|reading| reading.notation.size);
    let holds_solutions = |it: &&Candidate| {
        let is_full = it.reading.as_ref().is_some_and(|reading| !reading.has_blanks());
        it.columns != puzzles.columns
            && ((is_full && size(it) == size(puzzles))
                || (it.has_grids() && it.is_named(&SOLUTION_NAMES)))
    };
    let mut solutions: Vec<&Candidate> = all.iter().filter(holds_solutions).collect();
    solutions.sort_by_key(|it| !it.is_named(&SOLUTION_NAMES));
    if let Some(wanted) = &hints.solution_column {
        let named = by_name_or_number(&all, wanted)?;
        if named.columns == puzzles.columns {
            return Err(format!("its column {wanted:?} holds the puzzles, not their solutions"));
        }
        solutions.retain(|it| it.columns != named.columns);
        solutions.insert(0, named);
    }
    let solutions = solutions.iter().map(|it| it.columns.clone()).collect();
    let columns = puzzles.columns.clone();
    all.retain(|it| it.columns == columns);
    Ok(all.pop().map(|chosen| Choice { chosen, solutions }))
}

fn by_name_or_number<'a>(all: &'a [Candidate], wanted: &str) -> Result<&'a Candidate, String> {
    let by_name = |it: &Candidate| {
        it.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted.trim()))
    };
    let has_name = all.iter().any(by_name);
    let found = all.iter().filter(|it| {
        if has_name { by_name(it) } else { wanted.parse() == Ok(it.columns.start + 1) }
    });
    found.max_by_key(|it| it.reading.as_ref().map(|_| it.columns.len())).ok_or_else(|| {
        let single = all.iter().filter(|it| it.columns.len() == 1);
        let labels: Vec<String> = single.take(12).map(Candidate::label).collect();
        format!("it has no column {wanted:?}; its columns are {}", labels.join(", "))
    })
}

/// The candidate that holds the puzzles. It is never one that holds their solutions.
fn likeliest(all: &[Candidate]) -> Result<&Candidate, String> {
    let mut all: Vec<&Candidate> = all.iter().filter(|it| it.has_grids()).collect();
    let is_solution = |it: &&Candidate| it.is_named(&SOLUTION_NAMES);
    if all.iter().all(is_solution) {
        return Err(format!(
            "only its column {} holds grids, and that is named as solutions; to solve them anyway, give --column",
            all[0].label()
        ));
    }
    all.retain(|it| !is_solution(it));
    let longest = all.iter().filter_map(|it| Some(it.reading.as_ref()?.notation.size)).max();
    let preferences: [&dyn Fn(&&Candidate) -> bool; 4] = [
        &|it| it.reading.as_ref().is_none_or(Reading::has_blanks),
        &|it| it.is_named(&PUZZLE_NAMES),
        &|it| it.reading.is_some(),
        &|it| it.reading.as_ref().map(|reading| reading.notation.size) == longest,
    ];
    for is_preferred in preferences {
        if all.iter().any(is_preferred) {
            all.retain(is_preferred);
        }
    }
    match &all[..] {
        [first, second, ..] if first.reading.is_some() => Err(format!(
            "its columns {} and {} could both hold the puzzles; choose one with --column",
            first.label(),
            second.label()
        )),
        _ => Ok(all[0]),
    }
}
