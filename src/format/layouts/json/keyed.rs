//! The keys that tell the records of a document apart, as in `{"a": puzzle, "b": puzzle}` or
//! `{"easy": [...], "hard": [...]}`. They become a column, so that no output loses them.

use super::walker::Step;
use crate::format::columns::names_puzzles;
use crate::format::fields::PUZZLE;
use crate::format::json_scan::members;
use crate::format::json_text::push_string;

/// Names for a collection that say nothing about its records.
const COLLECTIONS: [&str; 10] = [
    "data", "items", "records", "rows", "results", "examples", "entries", "boards", "grids", "sets",
];

/// The keys on the way to a record that say something about it, joined by dots.
pub(super) fn key_of(path: &[Step]) -> String {
    let is_collection = |key: &str| {
        COLLECTIONS.contains(&&*key.to_lowercase())
            || (names_puzzles(key) && key.chars().all(char::is_alphabetic))
    };
    let keys = path.iter().enumerate().filter_map(|(depth, step)| match step {
        Step::Key(key) if depth + 1 == path.len() || !is_collection(key) => Some(key.as_str()),
        _ => None,
    });
    keys.collect::<Vec<_>>().join(".")
}

/// An object with `key`, and then the members of `value`, or else all of it as the puzzle.
pub(super) fn with_key(key: &str, value: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(value);
    let is_taken = members(&text).any(|(name, _)| name == "key");
    let mut object = Vec::from(if is_taken { "{\"ninefold_key\": " } else { "{\"key\": " });
    push_string(&mut object, key.as_bytes());
    match value.strip_prefix(b"{") {
        Some(rest) if members(&text).next().is_some() => object.extend([b", ", rest].concat()),
        _ => object.extend([b", \"", PUZZLE.as_bytes(), b"\": ", value, b"}"].concat()),
    }
    object
}
