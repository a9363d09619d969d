//! Choosing the size and the alphabet that explain some texts best.

use crate::format::alphabet::Alphabet;
use crate::format::layout::Hints;
use crate::format::notation::Notation;
use crate::format::text::{Kind, starts_with_date};
use crate::grid::Symbols;

/// Of readings that explain as much, the earlier wins. The last four need `--box`; they are here so
/// that the user is told so.
const SIZES: [usize; 11] = [9, 16, 25, 36, 49, 64, 4, 6, 8, 10, 12];

pub(super) struct Reading {
    pub notation: Notation,
    /// How many of the texts it reads without fault.
    pub explained: usize,
    /// How many of those have no value more often than a grid can.
    plausible: usize,
    /// How many of those have a blank.
    with_blanks: usize,
    /// How many of those have a puzzle and a second grid.
    pairs: usize,
    /// The values that occur, with bit 0 for the blank.
    values_seen: u128,
    /// The bytes of the texts that it explains.
    bytes_seen: [bool; 256],
    /// Another alphabet that does just as well.
    rival: Option<Symbols>,
}

impl Reading {
    pub fn of(notation: Notation) -> Self {
        Self {
            notation,
            explained: 0,
            plausible: 0,
            with_blanks: 0,
            pairs: 0,
            values_seen: 0,
            bytes_seen: [false; 256],
            rival: None,
        }
    }

    /// For an opening in which every record is broken.
    pub fn fallback(hints: &Hints) -> Self {
        let symbols = hints
            .symbols
            .clone()
            .unwrap_or_else(|| Symbols::usual(hinted_size(hints).unwrap_or(9)));
        Self::of(Notation::new(Alphabet::new(symbols), false))
    }

    /// The best reading of `texts` as whole puzzles, or `as_rows`, if any explains one of them.
    pub fn best(texts: &[&[u8]], hints: &Hints, as_rows: bool) -> Option<Self> {
        let longest = texts.iter().map(|text| text.len()).max()?;
        let letters = |case: std::ops::RangeInclusive<u8>| {
            texts
                .iter()
                .flat_map(|text| *text)
                .filter(|byte| case.contains(byte) && !b"xX".contains(byte))
                .count()
        };
        let is_lower = letters(b'a'..=b'z') > letters(b'A'..=b'Z');
        let mut best: Option<Self> = None;
        for size in hinted_size(hints).map_or(SIZES.to_vec(), |size| vec![size]) {
            let may_have_marks = !as_rows && (size == 9 || hinted_size(hints).is_some());
            for has_marks in [false, true].into_iter().take(1 + usize::from(may_have_marks)) {
                if longest < if as_rows { size - 1 } else { size.pow(2 + u32::from(has_marks)) } {
                    continue;
                }
                for alphabet in alphabets(size, hints, is_lower) {
                    let reading =
                        Self::of(Notation::new(alphabet, has_marks)).tried_on(texts, as_rows);
                    match &mut best {
                        Some(best)
                            if reading.score() == best.score() && size == best.notation.size =>
                        {
                            best.note_rival(reading)
                        }
                        Some(best) if reading.score() <= best.score() => {}
                        _ => best = Some(reading),
                    }
                }
            }
        }
        best.filter(|best| best.explained > 0)
    }

    fn tried_on(mut self, texts: &[&[u8]], as_rows: bool) -> Self {
        let (notation, mut values) = (&self.notation, Vec::new());
        for text in texts {
            let is_read = if as_rows {
                notation.kind_of(text, &mut values) == Kind::Row
                    && !starts_with_date(text)
                    && notation.read_row(text, &mut values).is_ok()
            } else {
                notation.read_puzzle(text, &mut values).is_ok()
            };
            // A line of dashes explains nothing: it is as likely a ruler.
            if is_read
                && (text.contains(&b'.')
                    || text
                        .iter()
                        .any(|byte| !byte.is_ascii_punctuation() && !byte.is_ascii_whitespace()))
            {
                let mut counts = [0; 65];
                values.iter().for_each(|&value| counts[usize::from(value)] += 1);
                let most = if as_rows { 1 } else { values.len() / notation.size };
                let grids = notation.alphabet.words(text).filter(|word| word.len() == values.len());
                self.pairs += usize::from(!as_rows && counts[0] > 0 && grids.count() > 1);
                self.with_blanks += usize::from(counts[0] > 0);
                self.explained += 1;
                self.plausible += usize::from(counts[1..].iter().all(|&count| count <= most));
                self.values_seen |= values.iter().fold(0, |seen, &value| seen | 1 << value);
                // An id or a rating beside the puzzle says nothing about its blanks.
                let own = notation
                    .alphabet
                    .words(text)
                    .filter(|word| as_rows || word.len() <= 2 || word.len() >= notation.length());
                own.flatten().for_each(|&byte| self.bytes_seen[usize::from(byte)] = true);
            }
        }
        self
    }

    fn score(&self) -> (usize, usize, u32) {
        // The digits of a 9x9 are never in doubt, however they clash.
        (
            self.explained,
            if self.notation.size == 9 { self.explained } else { self.plausible },
            self.distinct_symbols(),
        )
    }

    fn distinct_symbols(&self) -> u32 {
        (self.values_seen >> 1).count_ones()
    }

    /// A few faulty solutions do not make a column one of puzzles.
    pub fn has_blanks(&self) -> bool {
        self.with_blanks * 4 > self.explained
    }

    fn note_rival(&mut self, other: Self) {
        if other.notation.alphabet.symbols != self.notation.alphabet.symbols {
            self.rival.get_or_insert(other.notation.alphabet.symbols);
        }
    }

    /// The notation for the whole input.
    pub fn settle(mut self, hints: &Hints) -> Result<Notation, String> {
        let range = |symbols: &Symbols| {
            format!("{} to {}", symbols.or_blank(1), symbols.or_blank(symbols.iter().len() as u8))
        };
        // With two symbols missing no solution is unique, so the alphabet changes no verdict.
        if let Some(rival) = self.rival.as_ref().filter(|rival| {
            !rival.is_spaced() && self.distinct_symbols() as usize + 1 == self.notation.size
        }) {
            let own = range(&self.notation.alphabet.symbols);
            return Err(format!(
                "its symbols could be {own} or {}; give them with --symbols, such as --symbols 0-9A-F",
                range(rival)
            ));
        }
        let size = self.notation.size;
        let has_both_blanks =
            self.bytes_seen[usize::from(b'0')] && self.bytes_seen[usize::from(b'.')];
        if size <= 9 && hints.symbols.is_none() && has_both_blanks && self.values_seen >> size == 0
        {
            return Err(format!(
                "it has dots and zeros but no {size}, so its symbols could be 0 to {0} or 1 to {size}; give --symbols 0-{0} or --symbols 1-{size}",
                size - 1
            ));
        }
        self.notation.has_pairs = self.pairs * 2 > self.explained;
        // Among 1 to G, a zero that only turns up later is more likely a sign of 0 to F than a blank.
        if self.notation.size > 9
            && self.explained > 0
            && !self.bytes_seen[usize::from(b'0')]
            && hints.symbols.is_none()
            && !self.notation.alphabet.symbols.is_spaced()
        {
            self.notation.alphabet.refuse_blank(b'0');
        }
        self.notation.ruling_blanks =
            b"-_*".iter().copied().filter(|&byte| self.bytes_seen[usize::from(byte)]).collect();
        Ok(self.notation)
    }
}

fn hinted_size(hints: &Hints) -> Option<usize> {
    hints
        .shape
        .as_ref()
        .map(|shape| shape.size())
        .or(hints.symbols.as_ref().map(|symbols| symbols.iter().len()))
}

fn alphabets(size: usize, hints: &Hints, is_lower: bool) -> Vec<Alphabet> {
    let letters = || if is_lower { 'a'..='z' } else { 'A'..='Z' };
    let usual = [
        Symbols::first_of(('1'..='9').chain(letters()), size),
        Symbols::first_of(('0'..='9').chain(letters()), size).filter(|_| size > 9),
        Symbols::first_of(letters(), size),
        (size > 9).then(|| Symbols::numbers(1, size)),
        (size > 10).then(|| Symbols::numbers(0, size)),
    ];
    let all =
        hints.symbols.clone().map_or(usual.into_iter().flatten().collect(), |given| vec![given]);
    all.into_iter()
        .map(Alphabet::new)
        .flat_map(|alphabet| [Some(alphabet.clone()), alphabet.with_x_for_blanks()])
        .flatten()
        .collect()
}
