//! The rules of the puzzles, as a file records them in its metadata.
//!
//! The key `ninefold` holds a JSON object such as `{"version": 1, "box": [2, 3], "symbols": "123456"}`.

use std::io;

use arrow_schema::Metadata;
use serde_json::{Value, json};

use crate::format::hints::Hints;
use crate::format::origin::Origin;
use crate::grid::{Shape, Symbols};

pub(super) const KEY: &str = "ninefold";

/// A reader refuses a later version, which may have rules that it would ignore.
const VERSION: u64 = 1;

/// The note for an output of the records of `origin`. `None` if nothing has shown their rules.
pub(super) fn note_for(origin: &Origin) -> Option<String> {
    let Origin { hints, notation, .. } = origin;
    // In a table of several sizes, the boxes that were given may be those of a later puzzle.
    let shape = hints.shape.as_ref().unwrap_or(&notation.shape);
    let mut note = json!({"version": VERSION, "diagonal": notation.shape.has_diagonals()});
    match (&hints.regions_column, shape.box_size()) {
        (Some(column), _) => note["regions_column"] = json!(column),
        (None, Some((rows, columns))) => note["box"] = json!([rows, columns]),
        (None, None) => {
            let signs =
                ('A'..).filter(|sign| sign.is_alphabetic()).take(shape.size()).collect::<Vec<_>>();
            note["regions"] = (0..shape.cells())
                .map(|cell| signs[shape.region_of(cell)])
                .collect::<String>()
                .into();
        }
    }
    if shape.size() == notation.shape.size() && !notation.symbols().is_spaced() {
        note["symbols"] = notation.symbols().iter().collect::<String>().into();
    }
    let are_known = (origin.is_known || hints.shape.is_some()) && hints.line_check.is_none();
    are_known.then(|| note.to_string())
}

/// Adds what `metadata` says to `hints`. What the user has said goes first.
pub(super) fn add_to_hints(metadata: &Metadata, hints: &mut Hints) -> io::Result<()> {
    let Some(note) = metadata.get(KEY) else { return Ok(()) };
    let unreadable =
        || io::Error::other(format!("the rules in its metadata are damaged: {note:.200}"));
    let note: Value = serde_json::from_str(note).map_err(|_| unreadable())?;
    if note["version"].as_u64().ok_or_else(unreadable)? > VERSION {
        return Err(io::Error::other(
            "a later release of ninefold has recorded its rules; upgrade to read it",
        ));
    }
    let side = |index: usize| note["box"][index].as_u64().and_then(|side| side.try_into().ok());
    let shape = match (note["regions"].as_str(), side(0).zip(side(1))) {
        (Some(map), _) => Some(Shape::regions(map)),
        (None, sides) => sides.map(|(rows, columns)| Shape::boxes(rows, columns)),
    };
    let shape = shape.transpose().map_err(|_| unreadable())?;

    hints.has_diagonals |= note["diagonal"] == true;
    if hints.shape.is_none() && hints.regions_column.is_none() {
        hints.regions_column = note["regions_column"].as_str().map(String::from);
        // Square boxes are recognised anyway, and would keep out the puzzles of other sizes.
        hints.shape = shape
            .filter(|it| it.order().is_none() && hints.size().is_none_or(|size| size == it.size()));
    }
    // Between two symbols, a dash would stand for a range. Such an alphabet has to be given again.
    let symbols = note["symbols"].as_str().and_then(|text| {
        text.parse::<Symbols>().ok().filter(|it| it.iter().collect::<String>() == text)
    });
    if hints.symbols.is_none() {
        hints.symbols =
            symbols.filter(|it| hints.size().is_none_or(|size| size == it.iter().len()));
        hints.has_symbols_of_file = hints.symbols.is_some();
    }
    Ok(())
}
