//! The rules of the puzzles, as a file records them in its metadata.
//!
//! The key `ninefold` holds a JSON object such as `{"version": 2, "box": [2, 3], "rules": "diagonal", "symbols": "123456"}`.

use std::io;

use arrow_schema::Metadata;
use serde_json::{Value, json};

use crate::format::hints::Hints;
use crate::format::origin::Origin;
use crate::grid::{Definition, Rules, Shape, Symbols};

pub(super) const KEY: &str = "ninefold";

/// A reader refuses a later version, which may have rules that it would ignore.
const VERSION: u64 = 2;

/// The note for an output of the records of `origin`. `None` if nothing has shown their rules.
pub(super) fn note_for(origin: &Origin) -> Option<String> {
    let Origin { hints, notation, .. } = origin;
    // In a table of several sizes, the boxes that were given may be those of a later puzzle.
    let shape = hints.shape.as_ref().unwrap_or(&notation.shape);
    let Definition { boxes, regions, groups, .. } = shape.definition();
    let mut note =
        json!({"version": VERSION, "rules": (notation.shape.rules() | hints.rules).to_string()});
    let signs =
        || ('A'..).filter(|sign| sign.is_alphabetic()).take(shape.size()).collect::<Vec<_>>();
    match (&hints.regions_column, regions, boxes) {
        (Some(column), ..) => note["regions_column"] = json!(column),
        (_, Some(regions), _) => {
            let signs = signs();
            note["regions"] =
                regions.iter().map(|&region| signs[usize::from(region)]).collect::<String>().into();
        }
        (_, _, Some((rows, columns))) => note["box"] = json!([rows, columns]),
        _ => {}
    }
    if !groups.is_empty() {
        note["size"] = json!(shape.size());
        note["groups"] = json!(groups);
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
    let shape = shape_in(&note).ok_or_else(unreadable)?;
    hints.rules |= note["rules"].as_str().unwrap_or_default().parse().map_err(|_| unreadable())?;
    // Version 1 has this key in place of the list.
    if note["diagonal"] == true {
        hints.rules |= Rules::DIAGONAL;
    }
    if hints.shape.is_none() && hints.regions_column.is_none() {
        hints.regions_column = note["regions_column"].as_str().map(String::from);
        // Square boxes are recognised anyway, and would keep out the puzzles of other sizes.
        let is_usual = |shape: &Shape| shape.order().is_some() && shape.plain_boxes().is_some();
        hints.shape =
            shape.filter(|it| !is_usual(it) && hints.size().is_none_or(|size| size == it.size()));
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

/// The boxes or the regions that `note` gives, with its groups. The outer `None` is for a damaged note.
fn shape_in(note: &Value) -> Option<Option<Shape>> {
    let number = |value: &Value| value.as_u64().and_then(|number| usize::try_from(number).ok());
    let sides = number(&note["box"][0]).zip(number(&note["box"][1]));
    let shape = match (note["regions"].as_str(), sides, number(&note["size"])) {
        (Some(map), ..) => Shape::regions(map).ok()?,
        (_, Some((rows, columns)), _) => Shape::boxes(rows, columns).ok()?,
        (_, _, Some(size)) => Shape::latin(size).ok()?,
        _ => return Some(None),
    };
    let groups: Option<Vec<Vec<usize>>> = serde_json::from_value(note["groups"].clone()).ok()?;
    let positions = |group: Vec<usize>| group.into_iter().map(|cell| shape.pos(cell));
    shape.with_groups(groups.into_iter().flatten().map(positions)).ok().map(Some)
}
