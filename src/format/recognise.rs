//! Telling which layout an input has.
//!
//! The layouts are asked about ever longer openings, until one accepts: first wherever the first
//! record may end, and then at fixed lengths. Those openings depend on the text alone, so a file
//! and a pipe that pauses get the same layout.

use super::alphabet::Alphabet;
use super::error::{InputFormat, Refusal};
use super::foreign;
use super::hints::Hints;
use super::layout::{Extent, Found, More, Opening, Verdict, parse_pieces};
use super::layouts::{LAYOUTS, recognise_unread};
use super::records::{Records, Sink};
use super::sizes::{default_alphabet, fit_puzzles};
use super::text::{
    Census, DELIMITERS, FEWEST_CELLS, LARGEST_SIZE, MAX_LINE, characters, is_empty, is_verdict,
    lines, looks_like_puzzle, span_in, split_line, whole_lines, words,
};

/// The first holds a 64x64 grid, and the last holds a few of the longest records.
pub(super) const OPENINGS: [usize; 4] = [16 << 10, 128 << 10, MAX_LINE, 4 * MAX_LINE];

pub(super) enum Recognised {
    Layout(Found),
    /// No layout has a record in so many bytes, which are whole lines.
    Nothing(usize),
    /// It takes more text than so many bytes, or, on a live input, perhaps just another line.
    Undecided(usize),
}

pub(super) struct Recogniser {
    pub hints: Hints,
    pub alphabet: Alphabet,
    /// The length of the last opening that was tried in vain.
    pub tried: usize,
}

impl Recogniser {
    pub fn new(hints: Hints) -> Self {
        Self { alphabet: default_alphabet(&hints), hints, tried: 0 }
    }

    /// The length of the first lines of `text` that are the same in every layout: comments that can
    /// be no header, verdicts, and lone words that are too long for rows and are no puzzles.
    pub fn lead(&self, text: &[u8]) -> usize {
        let is_lead = |line: &[u8]| {
            let is_lone_word = (LARGEST_SIZE + 1..=LARGEST_SIZE.pow(2)).contains(&line.len())
                && words(line).eq([line]);
            let is_broken =
                || looks_like_puzzle(line) && fit_puzzles(&[line], &self.hints).is_none();
            let is_comment =
                self.alphabet.is_comment(line) && !line.iter().any(|it| DELIMITERS.contains(it));
            line.is_empty()
                || is_comment
                || (self.hints.line_check.is_none()
                    && (is_verdict(line) || (is_lone_word && is_broken())))
        };
        lines(text).find(|line| !is_lead(line)).map_or(text.len(), |line| span_in(text, line).start)
    }

    pub fn recognise(&mut self, text: &[u8], is_at_end: bool) -> Result<Recognised, Refusal> {
        let start = &text[..text.len().min(OPENINGS[0])];
        if self.tried < whole_lines(start) {
            for end in
                self.first_record_ends(&start[..whole_lines(start)]).filter(|&end| end > self.tried)
            {
                // More text may settle what would be refused now.
                if let Ok(Some(found)) = self.ask(&text[..end], Extent::FirstRecord) {
                    return Ok(Recognised::Layout(found));
                }
            }
            self.tried = whole_lines(start);
        }
        for (index, length) in OPENINGS.into_iter().enumerate() {
            let extent = match index + 1 == OPENINGS.len() {
                _ if text.len() <= length && is_at_end => Extent::Whole,
                _ if text.len() <= length => return Ok(Recognised::Undecided(length)),
                _ if self.tried > length => continue,
                true => Extent::Longest,
                false => Extent::Sample,
            };
            let opening = &text[..text.len().min(length)];
            match self.ask(opening, extent)? {
                Some(found) => return Ok(Recognised::Layout(found)),
                None if extent == Extent::Sample => self.tried = length + 1,
                None => return Ok(Recognised::Nothing(whole_lines(opening))),
            }
        }
        Ok(Recognised::Nothing(0))
    }

    /// Where the first record may end: after one of the first lines that look like puzzles, or after
    /// as many lines of one length as a grid has. A title or a ruler may be among those, so the next
    /// two such lines are tried too.
    fn first_record_ends<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = usize> + use<'t> {
        const TRIES: usize = 3;

        let (mut puzzles, mut rows, is_unread) =
            (0, [0; LARGEST_SIZE + 1], self.hints.line_check.is_some());
        let may_end_record = move |line: &&[u8]| {
            let is_long = Census::of(line).all >= FEWEST_CELLS || line.len() > 2 * LARGEST_SIZE;
            let is_puzzle =
                puzzles < TRIES && is_long && !line.starts_with(b"#") && looks_like_puzzle(line);
            puzzles += usize::from(is_puzzle);
            let fields = 1 + line.iter().filter(|byte| DELIMITERS.contains(byte)).count();
            let mut lengths =
                vec![words(line).count(), words(line).flat_map(characters).count(), fields];
            lengths.sort_unstable();
            lengths.dedup();
            let mut ends_grid = false;
            for length in lengths.into_iter().filter(|length| (4..=LARGEST_SIZE).contains(length)) {
                rows[length] += 1;
                ends_grid |= (length..length + TRIES).contains(&rows[length]);
            }
            !is_empty(line) && is_unread || is_puzzle || ends_grid
        };
        let end =
            move |line: &[u8]| text.len() - split_line(&text[span_in(text, line).start..]).1.len();
        // The largest grid may have a ruler under each row.
        lines(text).take(3 * LARGEST_SIZE).filter(may_end_record).map(end)
    }

    /// `None` if no layout accepts, or none yet.
    fn ask(&self, all: &[u8], extent: Extent) -> Result<Option<Found>, Refusal> {
        let (hints, alphabet) = (&self.hints, &self.alphabet);
        let opening = Opening { text: &all[..whole_lines(all)], all, hints, alphabet, extent };
        if let Some(check) = hints.line_check {
            let Verdict::Yes(found) = recognise_unread(&opening, check)? else { return Ok(None) };
            return Ok(Some(found));
        }
        if let Some(refusal) = foreign::misleading(&opening) {
            return Err(refusal);
        }
        let true_cause = || foreign::unreadable(&opening).map(Refusal::Foreign);
        let mut uncertain = Vec::new();
        for (name, recognise) in
            LAYOUTS.into_iter().filter(|(name, _)| hints.format.is_none_or(|it| it == *name))
        {
            match recognise(&opening) {
                Ok(Verdict::Yes(found)) if found.is_certain => return Ok(Some(found)),
                Ok(Verdict::Yes(found)) => uncertain.push((name, found)),
                Ok(Verdict::Wait) if !opening.is_final() => return Ok(None),
                Ok(_) => {}
                Err(
                    refusal
                    @ (Refusal::Boxes { .. } | Refusal::Rules(_) | Refusal::TwoAlphabets(_)),
                ) => {
                    return Err(true_cause().unwrap_or(refusal));
                }
                Err(refusal) => return Err(refusal),
            }
        }
        if extent == Extent::FirstRecord || (uncertain.is_empty() && extent == Extent::Sample) {
            return Ok(None);
        }
        if let Some(refusal) = true_cause() {
            return Err(refusal);
        }
        if let (Some(format), [], Some(_)) =
            (hints.format, &uncertain[..], opening.content().next())
        {
            return Err(Refusal::NotInLayout(format));
        }
        only_reading(uncertain, opening.text)
    }
}

/// The first of the layouts that accept `text`, unless another finds other puzzles in it.
fn only_reading(mut all: Vec<(InputFormat, Found)>, text: &[u8]) -> Result<Option<Found>, Refusal> {
    let puzzles = |found: &Found| {
        let (text, mut pieces, mut records) =
            (&text[found.start..], Vec::new(), Records::default());
        // What is read before a stop is enough to compare.
        let _ = found.layout.clone().cutter()(text, More::End, &mut pieces);
        let mut sink = Sink::new(&mut records, found.layout.notation(), text, 1);
        parse_pieces(&*found.layout, text, &pieces, &mut sink);
        let puzzles = 0..records.len() - records.faults().len();
        puzzles.map(|index| records.puzzles.grid(index).into_owned()).collect::<Vec<_>>()
    };
    if all.len() > 1 {
        let readings: Vec<_> = all.iter().map(|(name, found)| (*name, puzzles(found))).collect();
        let mut sound = readings.iter().filter(|(_, puzzles)| !puzzles.is_empty());
        if let Some(first) = sound.next() {
            if let Some(other) = sound.find(|(_, puzzles)| *puzzles != first.1) {
                let summary = |(name, puzzles): &(InputFormat, Vec<crate::grid::Grid>)| {
                    (*name, format!("{} puzzles", puzzles[0].shape()))
                };
                return Err(Refusal::TwoLayouts([first, other].map(summary)));
            }
            all.retain(|(name, _)| *name == first.0);
        }
    }
    Ok(all.into_iter().next().map(|(_, found)| found))
}
