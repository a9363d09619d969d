//! One puzzle on each line. Grids in rows may stand among them, unless the layout was named.

use std::sync::Arc;

use super::grids::{GridCutter, Grids, Kind};
use super::words::Words;
use crate::format::columns::{default_notation, is_known_name, notation_before_any};
use crate::format::error::{InputFormat, Refusal};
use crate::format::hints::Hints;
use crate::format::layout::{
    Cutter, Extent, Found, Layout, More, Opening, Piece, PieceKind, SAMPLE_RECORDS, Verdict,
    parse_pieces,
};
use crate::format::notation::Notation;
use crate::format::origin::Origin;
use crate::format::records::Sink;
use crate::format::sizes::fit_puzzles;
use crate::format::text::{
    FEWEST_CELLS, is_empty_cell, is_record, is_verdict, lines, looks_like_puzzle, span_in,
    split_line, trimmed, whole_lines,
};

struct Lines {
    /// It tells what a line is, and reads the rows among the lines.
    grids: Arc<Grids>,
    takes_rows: bool,
    words: Option<Arc<Words>>,
}

/// The layout for the lines that come before any has been recognised.
pub(in crate::format) fn for_titles(hints: &Hints) -> Arc<dyn Layout> {
    Arc::new(Lines {
        grids: Arc::new(Grids::among_lines(notation_before_any(hints), b"")),
        takes_rows: false,
        words: None,
    })
}

pub(super) fn recognise(opening: &Opening<'_>) -> Result<Verdict, Refusal> {
    let hints = opening.hints;
    // A full 4x4 in letters looks like a word, so a lone word is tried too.
    let is_lone_word = |line: &[u8]| line.len() >= FEWEST_CELLS && !trimmed(line).contains(&b' ');
    let is_sample =
        |line: &&[u8]| looks_like_puzzle(line) || is_lone_word(line) || hints.symbols.is_some();
    let samples: Vec<&[u8]> = opening.content().filter(is_sample).take(SAMPLE_RECORDS).collect();
    let fit = fit_puzzles(&samples, hints);
    let (mut notation, first) = match &fit {
        Some(fit) if fit.is_open() && opening.extent == Extent::FirstRecord => {
            return Ok(Verdict::Wait);
        }
        Some(fit) => (fit.notation(hints)?, samples[fit.sound[0].0]),
        None if opening.is_final() || samples.len() == SAMPLE_RECORDS => {
            (default_notation(opening.hints)?, &b""[..])
        }
        None => return Ok(Verdict::No),
    };
    notation.has_pairs = notation.solution_beside(first).is_some();
    let words = Words::like(first, &notation).map(Arc::new);
    let grids = Arc::new(Grids::among_lines(notation, first));

    let is_start = |line: &&[u8]| {
        (is_record(line) && !is_verdict(line))
            || std::ptr::eq(*line, first)
            || (is_lone_word(line)
                && line.len() == first.len()
                && line.iter().any(u8::is_ascii_digit))
            || grids.kind_of(line) == Kind::Row
    };
    let Some(start) = opening.content().find(is_start).map(|line| opening.start_of(line)) else {
        return Ok(Verdict::No);
    };
    let empty_cell = lines(&opening.text[..start]).find(|line| is_empty_cell(line));
    let start = empty_cell.map_or(start, |line| opening.start_of(line));
    if let Some(column) = hints.column.as_ref().or(hints.solution_column.as_ref()) {
        return Err(Refusal::NoTable(column.clone()));
    }
    // A table of one column has its name above it.
    let above = opening.content().take_while(|line| opening.start_of(line) < start).last();
    let header = above.filter(|line| is_known_name(String::from_utf8_lossy(line).trim()));
    let layout = Lines { grids, takes_rows: hints.format != Some(InputFormat::Lines), words };
    let is_certain = fit.is_some_and(|fit| fit.has_whole_puzzles(hints));
    let titles_end = header.map_or(start, |line| opening.start_of(line));
    Ok(Verdict::Yes(Found { titles_end, ..Found::at(start, layout, is_certain) }))
}

impl Layout for Lines {
    fn notation(&self) -> &Notation {
        self.grids.notation()
    }

    fn origin(self: Arc<Self>) -> Origin {
        let plain = Origin::of_lines(self.notation());
        let Some(words) = self.words.clone() else { return plain };
        Origin { names: words.names(), columns: words, ..plain }
    }

    /// Rows at the end of a text may go on in the next, so they are for the grids' own cutter.
    fn cutter(self: Arc<Self>) -> Cutter {
        let mut of_rows = GridCutter::new(self.grids.clone());
        Box::new(move |text, more, pieces| {
            let mut end = if of_rows.is_holding_rows() { 0 } else { text.len() };
            while end > 0 && self.takes_rows {
                let start = whole_lines(&text[..end - 1]);
                if self.grids.kind_of(split_line(&text[start..]).0) == Kind::Record {
                    break;
                }
                end = start;
            }
            pieces.extend((end > 0).then_some(Piece { span: 0..end, kind: PieceKind::Records }));
            if end > 0 { Ok(end) } else { of_rows.cut(text, more, pieces) }
        })
    }

    fn parse(&self, text: &[u8], sink: &mut Sink<'_>) {
        let mut rest = text;
        while !rest.is_empty() {
            rest = sink.push_packed_lines(rest);
            let (line, after) = split_line(rest);
            match self.grids.kind_of(line) {
                Kind::Empty | Kind::Ignored => {}
                Kind::Prose => sink.skip(line),
                kind if kind == Kind::Record || !self.takes_rows => sink.push_line(line),
                _ => return self.parse_with_rows(&text[span_in(text, line).start..], sink),
            }
            rest = after;
        }
    }
}

impl Lines {
    fn parse_with_rows(&self, text: &[u8], sink: &mut Sink<'_>) {
        let mut pieces = Vec::new();
        let cut = GridCutter::new(self.grids.clone()).cut(text, More::End, &mut pieces);
        parse_pieces(&*self.grids, text, &pieces, sink);
        // What a cutter would stop at is too late to refuse here, and must not vanish.
        if let Err(stop) = cut {
            let rest = lines(&text[stop.0..]);
            rest.filter(|line| self.grids.kind_of(line) != Kind::Empty)
                .for_each(|line| sink.push_line(line));
        }
    }
}
