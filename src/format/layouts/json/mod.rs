//! A JSON document of any size, whose records are the values at one depth.
//!
//! In `{"sets": [{"puzzles": [A, B]}]}` the records are at depth 4. A [`Walker`] steps through the
//! brackets and keys above that depth. Each key, and each value at that depth, is parsed whole by
//! `serde_json`, so no more than one record is in memory.

mod keyed;
mod survey;
mod walker;

use std::borrow::Cow;
use std::sync::Arc;

use self::keyed::{key_of, with_key};
use self::survey::{Survey, depth_of_records};
use self::walker::{Step, Walker, keys};
use super::json_lines::JsonLines;
use crate::format::columns::{is_called, names_puzzles, names_solutions};
use crate::format::error::{InputFormat, Refusal};
use crate::format::grid_text::Format;
use crate::format::hints::Hints;
use crate::format::json_paths::{is_grid, leaves};
use crate::format::json_text::is_sound;
use crate::format::layout::{
    Cutter, Extent, Found, Layout, More, Opening, Piece, PieceKind, SAMPLE_RECORDS, Stop, Verdict,
};
use crate::format::notation::Notation;
use crate::format::origin::Origin;
use crate::format::records::Sink;
use crate::format::text::{count_lines, is_record, lines, span_in, trimmed};

struct Document {
    records: Arc<JsonLines>,
    hints: Hints,
    depth: usize,
    /// The keys of the list that surely holds the records.
    list: Option<String>,
    /// If the records are bare grids, a column can only name their list.
    wanted_list: Option<String>,
    /// Whether each record gets its key as a column.
    has_keys: bool,
    /// What is said if the document turns out to have no record.
    refusal: Refusal,
}

pub(super) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    let (hints, alphabet) = (opening.hints, opening.alphabet);
    let is_bracket = |line: &[u8]| matches!(trimmed(line), [b'[' | b'{', ..]);
    let first =
        lines(opening.all).find(|it| is_bracket(it) || (!alphabet.is_comment(it) && is_record(it)));
    let Some(first) = first.filter(|line| is_bracket(line)) else { return Ok(Verdict::No) };
    let text = &opening.all[opening.start_of(first)..];
    let more = if opening.extent == Extent::Whole { More::End } else { More::Text };
    let is_named = hints.format == Some(InputFormat::Json);
    let survey = Survey::of(text, more, hints);
    if !is_named && is_other_layout(opening, first, &survey) {
        return Ok(Verdict::No);
    }
    let grids = survey.grids();
    let is_open = !opening.is_final() && survey.error.is_none() && survey.puzzles.len() < 2;
    // Long records of JSON Lines look like one document, until a second line is whole.
    let may_be_lines = trimmed(first).starts_with(b"{") && opening.content().nth(1).is_none();
    if is_open || (may_be_lines && !opening.is_final()) || opening.extent == Extent::FirstRecord {
        return Ok(Verdict::Wait);
    }
    let is_surely_json =
        is_named || matches!(trimmed(first), b"{" | [b'{', b'"', ..] | [b'[', b'{', b'"', ..]);
    if grids.is_empty() && !is_surely_json {
        return Ok(Verdict::No);
    }
    match Document::new(opening, text, more, &survey)? {
        Some(document) if document.records.choice.is_open && survey.error.is_none() => {
            Ok(Verdict::Wait)
        }
        Some(document) => Ok(Verdict::Yes(Found::at(opening.start_of(first), document, true))),
        None if may_be_lines && !is_named && is_sound(&String::from_utf8_lossy(trimmed(first))) => {
            Ok(Verdict::No)
        }
        None => Err(Refusal::NotInLayout(InputFormat::Json)),
    }
}

/// Whether what starts like a document is JSON Lines, or a grid in brackets that is typed like any other.
fn is_other_layout(opening: &Opening<'_>, first: &[u8], survey: &Survey) -> bool {
    let is_object = |line: &[u8]| {
        trimmed(line).starts_with(b"{") && is_sound(&String::from_utf8_lossy(trimmed(line)))
    };
    let mut later =
        opening.content().filter(|line| opening.start_of(line) > opening.start_of(first));
    let line = String::from_utf8_lossy(trimmed(first));
    let is_whole = is_sound(&line);
    let leaves = if is_whole { leaves("", &line, opening.hints) } else { Vec::new() };
    if line.starts_with('{') {
        let is_column =
            |wanted: &String| leaves.iter().any(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let is_one_record = survey.grids().len() <= 1;
        return ((is_whole || survey.error.is_some()) && later.take(SAMPLE_RECORDS).any(is_object))
            || (is_whole
                && (is_one_record || opening.hints.column.as_ref().is_some_and(is_column)));
    }
    let (second, third) = (later.next(), later.next());
    let has_lists_below = is_whole && second.is_some_and(|line| trimmed(line).starts_with(b"["));
    let is_one_cell_each = third.is_some_and(|line| trimmed(line).len() <= "null,".len());
    let is_bare_grid = survey.grids().first().is_some_and(Vec::is_empty) && !is_one_cell_each;
    // In Python, the lists of a grid may have a comma after their last item, or `None` for a blank.
    let is_python = survey.error.is_some() && survey.grids().is_empty() && !line.contains('{');
    is_bare_grid
        || is_python
        || (has_lists_below
            && survey.puzzles.first().is_none_or(|path| path.len() < 2)
            && !line.contains('{'))
}

impl Document {
    fn new(
        opening: &Opening<'_>,
        text: &[u8],
        more: More,
        survey: &Survey,
    ) -> Result<Option<Self>, Refusal> {
        let mut hints = opening.hints.clone();
        let no_grid = [Vec::new()];
        let grids = if survey.grids().is_empty() { &no_grid } else { survey.grids() };
        let (first, depth) = (&grids[0], depth_of_records(grids));
        let list = keys(&first[..depth.saturating_sub(1)]);
        let is_bare = first.len() == depth;
        let wanted_list = hints.column.take_if(|_| is_bare);
        let has_keys = !key_of(&first[..depth]).is_empty();

        let (mut walker, mut samples) = (Walker::default(), Vec::new());
        while samples.len() < SAMPLE_RECORDS
            && let Ok(Some((value, is_value))) = walker.next_at(depth, text, more)
        {
            let is_in_list =
                walker.path.len() == depth && keys(&walker.path[..depth.saturating_sub(1)]) == list;
            let is_sample = grids.iter().any(|it| it.starts_with(&walker.path))
                || matches!(walker.path.last(), Some(Step::Index(_)));
            if is_value && is_in_list && is_sample {
                let record = as_record(has_keys, &walker.path, value);
                samples.push(String::from_utf8_lossy(&record).into_owned());
            }
        }
        // A document that is malformed before any record only needs a layout to say where.
        samples.extend(
            (samples.is_empty() && survey.error.is_some())
                .then(|| format!("\"{}\"", ".".repeat(opening.alphabet.size.pow(2)))),
        );
        let of_records = Opening { hints: &hints, ..*opening };
        let Some(records) = JsonLines::new(samples.iter().map(|sample| &**sample), &of_records)?
        else {
            return Ok(None);
        };
        // Full grids under a key may be the solutions of a list that comes later.
        let is_sure = survey.full_grids.first() != Some(first)
            || list.is_empty()
            || hints.column.is_some()
            || (names_puzzles(&list) && !names_solutions(&list));
        let refusal = match wanted_list.clone() {
            Some(wanted) => Refusal::NoColumn { wanted, known: vec![format!("{:?}", keys(first))] },
            None => Refusal::OnlySolutions(format!(
                "{:?}",
                if is_bare { &list } else { &records.choice.puzzles }
            )),
        };
        Ok(Some(Self {
            records: records.into(),
            hints,
            depth,
            list: is_sure.then_some(list),
            wanted_list,
            has_keys,
            refusal,
        }))
    }

    fn has_grid(&self, value: &str) -> bool {
        leaves("", value, &self.hints).iter().any(|(_, leaf)| is_grid(leaf, &self.hints))
    }

    /// Whether the value at `path` is a record. Another list than the known one holds records if its
    /// first grid is a puzzle. `other` has the keys of the last such list, and that finding.
    fn is_record(&self, path: &[Step], value: &[u8], other: &mut Option<(String, bool)>) -> bool {
        let Some((last, above)) = path.split_last() else { return true };
        if let Some(wanted) = &self.wanted_list {
            return is_called(&keys(path), wanted);
        }
        let (list, value) = (keys(above), String::from_utf8_lossy(value));
        let has_grid = || self.has_grid(&value);
        let is_known = path.len() == self.depth && self.list.as_ref() == Some(&list);
        match last {
            // Among records with keys, the keys of other things have no number in them.
            Step::Key(key) => {
                !names_solutions(key)
                    && (is_known
                        && (key.contains(char::is_numeric) || value == "null" || has_grid())
                        || (!names_solutions(&list) && self.records.has_puzzle(&value)))
            }
            Step::Index(_) if is_known => true,
            Step::Index(_) if names_solutions(&list) => false,
            Step::Index(_) => {
                other.take_if(|(known, _)| *known != list);
                if other.is_none() && has_grid() {
                    let mut cells = Default::default();
                    let has_puzzle = self.records.has_puzzle(&value);
                    let record = as_record(self.has_keys, path, value.as_bytes());
                    if !has_puzzle && self.records.read(&record, &mut cells).is_err() {
                        return true;
                    }
                    *other = Some((list, has_puzzle));
                }
                other.as_ref().is_some_and(|(_, has_puzzles)| *has_puzzles)
            }
        }
    }
}

/// The record that `value`, which stands at `path`, makes.
fn as_record<'t>(has_keys: bool, path: &[Step], value: &'t [u8]) -> Cow<'t, [u8]> {
    if has_keys { with_key(&key_of(path), value).into() } else { value.into() }
}

impl Layout for Document {
    fn notation(&self) -> &Notation {
        self.records.notation()
    }

    fn has_lines(&self) -> bool {
        false
    }

    fn cutter(self: Arc<Self>) -> Cutter {
        let (mut walker, mut other, mut has_records) = (Walker::default(), None, false);
        Box::new(move |text, more, pieces| {
            while let Some((own, is_value)) = walker.next_at(self.depth, text, more)? {
                let is_record = is_value && self.is_record(&walker.path, own, &mut other);
                has_records |= is_record;
                let would_be_lost = is_value && !is_record && self.hints.needs_all_grids;
                if would_be_lost && self.has_grid(&String::from_utf8_lossy(own)) {
                    let above = &walker.path[..walker.path.len().saturating_sub(1)];
                    let list = keys(if above.is_empty() { &walker.path } else { above });
                    return Err(Stop(span_in(text, own).start, Refusal::GridsApart(list)));
                }
                let kind = match is_value {
                    _ if is_record && self.has_keys => PieceKind::Keyed(key_of(&walker.path)),
                    _ if is_record => PieceKind::Records,
                    true => PieceKind::Skipped,
                    false => PieceKind::Titles,
                };
                pieces.push(Piece { span: span_in(text, own), kind });
            }
            if more == More::End && !has_records {
                return Err(Stop(0, self.refusal.clone()));
            }
            Ok(std::mem::take(&mut walker.at))
        })
    }

    /// A bare grid in rows is answered in rows.
    fn parse(&self, own: &[u8], sink: &mut Sink<'_>) {
        let is_in_rows = self.records.choice.puzzles.is_empty()
            && count_lines(own) as usize + 1 >= self.notation().shape.size();
        let result = self.records.read(own, &mut sink.cells);
        sink.push(own, if is_in_rows { Format::Grid } else { Format::Line }, result);
    }

    fn parse_keyed(&self, key: &str, own: &[u8], sink: &mut Sink<'_>) {
        let record = with_key(key, own);
        let result = self.records.read(&record, &mut sink.cells);
        sink.push_rewritten(own, &record, result);
    }

    fn origin(self: Arc<Self>) -> Origin {
        self.records.clone().origin()
    }
}
