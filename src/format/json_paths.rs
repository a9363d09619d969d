//! The columns of a JSON value.
//!
//! A column is a *leaf*: a grid or a single value, named by the keys and the indices that lead to it, such
//! as `metadata.puzzle` or `input.0.content`. A key may have dots of its own.

use std::borrow::Cow;

use super::error::Refusal;
use super::fields::position_of;
use super::hints::Hints;
use super::json_scan::{items, members};
use super::json_text::contents;
use super::layout::SAMPLE_RECORDS;
use super::sizes::fit_puzzles;
use super::text::{FEWEST_CELLS, LARGEST_SIZE, looks_like_puzzle, words};

/// No puzzle is looked for under more keys and indices than this.
pub(super) const DEEPEST: usize = 12;

/// Far more than a record has columns. A long list has the rest.
pub(super) const MOST_LEAVES: usize = 1000;

/// Whether `value` was meant as one grid, and not as a list of grids or as anything else.
pub(super) fn is_grid(value: &str, hints: &Hints) -> bool {
    if !value.starts_with('[') {
        return !value.starts_with('{') && looks_like_puzzle(&contents(value));
    }
    if value.contains('{') {
        return false;
    }
    let rows: Vec<&str> = items(value).collect();
    if rows.iter().any(|row| row.starts_with('[') && row[1..].contains('[')) {
        return false;
    }
    let length = |row: &&&str| match row.as_bytes() {
        [b'[', ..] => items(row).count(),
        text if words(text).count() == 1 => text.len().saturating_sub(2),
        text => words(text).count(),
    };
    let is_square =
        rows.iter().filter(|row| length(row).abs_diff(rows.len()) <= 1).count() * 2 > rows.len();
    if is_square && (4..=LARGEST_SIZE).contains(&rows.len()) {
        // Sixteen lists of 16 cells may be sixteen 4x4 puzzles.
        let texts: Vec<&[u8]> = rows.iter().map(|row| row.as_bytes()).collect();
        return rows.len() + 1 < FEWEST_CELLS
            || !fit_puzzles(&texts, hints).is_some_and(|fit| fit.has_whole_puzzles(hints));
    }

    let has_grid = rows.iter().any(|row| row.len() >= FEWEST_CELLS && is_grid(row, hints));
    !has_grid && looks_like_puzzle(value.as_bytes())
}

/// The leaves of `value`, which is itself called `name`, with their names.
pub(super) fn leaves<'t>(name: &str, value: &'t str, hints: &Hints) -> Vec<(String, &'t str)> {
    let (mut leaves, mut open) = (Vec::new(), vec![(name.to_owned(), value, 0)]);
    while let Some((name, value, depth)) = open.pop().filter(|_| leaves.len() < MOST_LEAVES) {
        let is_leaf = depth == DEEPEST || (value.starts_with('[') && is_grid(value, hints));
        // Only the first items of a list can be columns.
        let most = if value.starts_with('[') { SAMPLE_RECORDS } else { MOST_LEAVES };
        let children: Vec<_> = children(value).take(if is_leaf { 0 } else { most }).collect();
        if children.is_empty() {
            leaves.push((name.clone(), value));
        }
        for (key, child) in children.into_iter().rev() {
            open.push((joined(&name, &key), child, depth + 1));
        }
    }
    leaves
}

/// The name of `key` in the value that is called `name`. A whole record has no name.
pub(super) fn joined(name: &str, key: &str) -> String {
    if name.is_empty() { key.into() } else { format!("{name}.{key}") }
}

/// The keys or the indices of a sound value, with what they lead to.
pub(super) fn children(value: &str) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    members(value)
        .chain(items(value).enumerate().map(|(index, item)| (index.to_string().into(), item)))
}

/// The value that `name` leads to. `None` if it leads to none, or to several.
pub(super) fn find<'t>(value: &'t str, name: &str) -> Option<&'t str> {
    if name.is_empty() {
        return Some(value);
    }
    let mut found = children(value).filter_map(|(key, child)| match name.strip_prefix(&*key)? {
        "" => Some(child),
        rest => find(child, rest.strip_prefix('.')?),
    });
    found.next().filter(|_| found.next().is_none())
}

/// The name, among `leaves`, that the user means by `name`. It may also be that of a value around some.
pub(super) fn path_called<'n>(leaves: &'n [String], name: &'n str) -> Result<&'n str, Refusal> {
    let is_inside = |leaf: &String| leaf.strip_prefix(name).is_some_and(|it| it.starts_with('.'));
    match position_of(leaves, name) {
        Ok(index) => Ok(&leaves[index]),
        Err(_) if leaves.iter().any(is_inside) => Ok(name),
        Err(why) => Err(why),
    }
}
