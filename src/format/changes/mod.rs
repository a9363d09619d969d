//! Changing a record by an isomorphism, in place, so that all but its grids stays as it is.
//!
//! `grids` finds and rewrites the grids of one field. `dependence` then looks at what is left, and
//! objects to anything that the change would make untrue. `json` does both for each leaf of a value.

mod dependence;
mod grids;
mod json;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) use self::json::JsonRoles;
use super::columns::is_called;
use super::error::Refusal;
use super::notation::Notation;
use super::text::span_in;
use crate::grid::{Isomorphism, Sudoku};

/// The columns that hold the minlex form, which no isomorphism changes.
const INVARIANT_COLUMNS: [&str; 2] = ["canon", "ninefold_canon"];

/// What the user has said about the columns that cannot be transformed.
#[derive(Default)]
pub(crate) struct ColumnChoices {
    kept: Vec<String>,
    dropped: Vec<String>,
    /// For each of the kept and then of the dropped: whether a record has had it.
    are_seen: Vec<AtomicBool>,
}

impl ColumnChoices {
    /// The columns that are accepted as they are around their grids, and those to leave out. A nested key is named like `metadata.steps`.
    pub fn new(kept: Vec<String>, dropped: Vec<String>) -> Self {
        let are_seen = kept.iter().chain(&dropped).map(|_| AtomicBool::new(false)).collect();
        Self { kept, dropped, are_seen }
    }

    /// A name that no record has had so far.
    pub(crate) fn unseen(&self) -> Option<&str> {
        let mut names = self.kept.iter().chain(&self.dropped).zip(&self.are_seen);
        names.find(|(_, is_seen)| !is_seen.load(Relaxed)).map(|(name, _)| name.as_str())
    }

    pub(super) fn drops(&self, name: &str) -> bool {
        Self::has(&self.dropped, &self.are_seen[self.kept.len()..], name)
    }

    fn keeps(&self, name: &str) -> bool {
        Self::has(&self.kept, &self.are_seen, name)
    }

    fn has(names: &[String], are_seen: &[AtomicBool], name: &str) -> bool {
        let matching = names.iter().zip(are_seen).filter(|(wanted, _)| is_called(name, wanted));
        matching.inspect(|(_, is_seen)| is_seen.store(true, Relaxed)).count() > 0
    }
}

/// What a field is known to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Puzzle,
    Solution,
    Other,
}

/// The change to one record.
pub(crate) struct Change<'a> {
    pub(crate) isomorphism: &'a Isomorphism,
    pub(crate) notation: &'a Notation,
    /// The values of the record's puzzle.
    pub(crate) puzzle: &'a [u8],
    pub(crate) columns: &'a ColumnChoices,
    /// The column with the jigsaws' maps. A jigsaw is only relabelled, so its map stays as it is.
    pub(crate) regions_column: Option<&'a str>,
}

impl Change<'_> {
    /// The new text of the field `name`, or `None` if it stays as it is. To keep a field means to accept
    /// what stands around its grids. Those always change.
    pub(super) fn of_field(
        &self,
        name: &str,
        role: Role,
        text: &[u8],
    ) -> Result<Option<Vec<u8>>, Refusal> {
        let (is_kept, is_dropped) = (self.columns.keeps(name), self.columns.drops(name));
        let is_invariant =
            name.rsplit('.').next().is_some_and(|it| INVARIANT_COLUMNS.contains(&it))
                || self.regions_column.is_some_and(|regions| is_called(name, regions));
        match role {
            Role::Puzzle if is_dropped => return Err(Refusal::DropsPuzzles(name.into())),
            Role::Puzzle => {}
            _ if is_dropped || is_invariant => return Ok(None),
            _ => {}
        }
        if let Some(image) = self.of_plain_grid(text) {
            return Ok(Some(image));
        }
        let notation = self.notation;
        let stale = |evidence| Refusal::Stale { column: name.into(), evidence };
        let found = grids::Found::in_field(notation, text, role, self.puzzle).map_err(stale)?;
        let evidence = || dependence::evidence(notation, name, role, &found, self.puzzle);
        if !is_kept && let Some(evidence) = found.objection.clone().or_else(evidence) {
            return Err(stale(evidence));
        }
        Ok(found.changed(notation, self))
    }

    /// The common case: a field that is just the 81 signs of the puzzle, or of a solution.
    fn of_plain_grid(&self, text: &[u8]) -> Option<Vec<u8>> {
        let grid = Sudoku::from_symbols(text).filter(|_| self.notation.is_plain)?;
        let puzzle = Sudoku(self.puzzle.try_into().ok()?);
        let blank = if text.contains(&b'0') { b'0' } else { b'.' };
        let is_sure =
            (grid == puzzle && !(blank == b'0' && text.contains(&b'.'))) || grid.solves(&puzzle);
        let mut image = is_sure.then(|| self.isomorphism.apply_to_values(&grid.0))?;
        image.iter_mut().for_each(|value| *value = if *value == 0 { blank } else { b'0' + *value });
        Some(image)
    }

    /// The new text of a line whose puzzle may have other words beside it.
    pub(super) fn of_line(&self, line: &[u8]) -> Result<Vec<u8>, Refusal> {
        let roles = [Role::Other, Role::Puzzle, Role::Solution, Role::Other];
        let parts =
            Notation::LINE_PARTS.into_iter().zip(roles).zip(self.notation.parts_of_line(line));
        let mut parts: Vec<_> = parts.filter(|(_, text)| !text.is_empty()).collect();
        parts.sort_by_key(|(_, text)| span_in(line, text).start);
        let (mut out, mut copied) = (Vec::with_capacity(line.len()), 0);
        for ((name, role), text) in parts {
            let (span, changed) = (span_in(line, text), self.of_field(name, role, text)?);
            if !self.columns.drops(name) {
                let is_first_after_dropped = out.is_empty() && copied > 0;
                out.extend(line[copied..span.start].iter().filter(|_| !is_first_after_dropped));
                out.extend_from_slice(changed.as_deref().unwrap_or(text));
            }
            copied = span.end;
        }
        out.extend_from_slice(&line[copied..]);
        Ok(out)
    }
}
