//! Finding the size and the alphabet in which some texts can be read.

use std::collections::VecDeque;

use super::alphabet::Alphabet;
use super::cells::Cells;
use super::error::{Cause, Refusal};
use super::hints::Hints;
use super::notation::{Notation, is_full, read_puzzle};
use super::text::{Census, DELIMITERS, LARGEST_SIZE, characters, words};
use crate::grid::{Rules, Symbols};

/// The sizes to try, in this order. Those without square boxes need a hint, and are tried so that
/// the user is told so.
const USUAL_SIZES: [usize; 11] = [9, 16, 25, 36, 49, 64, 6, 8, 10, 12, 4];

/// The sizes that a jigsaw has, and no boxes. A Latin square can have any.
const JIGSAW_SIZES: [usize; 3] = [5, 7, 11];

pub(super) fn sizes(hints: &Hints) -> Vec<usize> {
    if let Some(size) = hints.size() {
        return vec![size];
    }
    let is_further = |size: &usize| match hints.regions_column {
        _ if hints.rules.contains(Rules::LATIN) => !USUAL_SIZES.contains(size),
        Some(_) => JIGSAW_SIZES.contains(size),
        None => false,
    };
    // A part of a larger puzzle can read as a 4x4, so that size stays the last.
    let (larger, smallest) = USUAL_SIZES.split_at(USUAL_SIZES.len() - 1);
    let further = (5..=LARGEST_SIZE).rev().filter(is_further);
    larger.iter().copied().chain(further).chain(smallest.iter().copied()).collect()
}

/// The alphabet to read with before any record has shown one.
pub(super) fn default_alphabet(hints: &Hints) -> Alphabet {
    alphabets(hints.size().unwrap_or(9), hints).swap_remove(0)
}

pub(super) fn alphabets(size: usize, hints: &Hints) -> Vec<Alphabet> {
    let in_case = |letters: std::ops::RangeInclusive<char>| {
        [
            Symbols::first_of(('1'..='9').chain(letters.clone()), size),
            Symbols::first_of(('0'..='9').chain(letters.clone()), size).filter(|_| size > 9),
            Symbols::first_of(letters, size),
        ]
    };
    let numbers = [1, 0].map(|first| (first + size > 10).then(|| Symbols::numbers(first, size)));
    let mut all: Vec<Alphabet> = Vec::new();
    let usual = [in_case('A'..='Z'), in_case('a'..='z')].into_iter().flatten().chain(numbers);
    for symbols in hints.symbols.clone().map_or(usual.flatten().collect(), |given| vec![given]) {
        let mut alphabet = Alphabet::new(symbols);
        if hints.has_patterns {
            alphabet.read_marks_as_clues();
        }
        alphabet.is_given = hints.symbols.is_some();
        if all.iter().all(|other| other.symbols != alphabet.symbols) {
            let with_x = alphabet.with_x_for_blanks();
            all.extend([alphabet].into_iter().chain(with_x));
        }
    }
    all
}

/// An alphabet that reads some of the samples.
pub(super) struct Fit {
    pub alphabet: Alphabet,
    /// The index and the values of each sample that it reads.
    pub sound: Vec<(usize, Vec<u8>)>,
    /// Other symbols that no sample has ruled out.
    rival: Option<Symbols>,
}

/// Each sample rules out the alphabets that cannot read it, unless none can. A sample that breaks the
/// rules in every alphabet may be damaged, so it has its turn after the others.
pub(super) fn fit(
    size: usize,
    hints: &Hints,
    samples: &[&[u8]],
    read: impl Fn(&Alphabet, &[u8], &mut Cells) -> Result<(), Cause>,
) -> Option<Fit> {
    let (mut left, mut cells) = (alphabets(size, hints), Cells::default());
    // Whether a small grid counts from 0 is a question for all the samples together.
    let can_read =
        |alphabet: &Alphabet, sample: &[u8], cells: &mut Cells| match read(alphabet, sample, cells)
        {
            Ok(()) | Err(Cause::MixedBlanks) => size <= 9 || cells.check_blanks(alphabet).is_ok(),
            Err(_) => false,
        };
    let mut readable = Vec::new();
    let mut turns: VecDeque<_> = (0..samples.len()).map(|index| (index, false)).collect();
    while let Some((index, has_waited)) = turns.pop_front() {
        let mut grade = |alphabet| {
            can_read(alphabet, samples[index], &mut cells).then(|| is_possible(&cells.values, size))
        };
        let grades: Vec<Option<bool>> = left.iter().map(&mut grade).collect();
        let Some(best) = grades.iter().copied().flatten().max() else { continue };
        if !best && !has_waited {
            turns.push_back((index, true));
            continue;
        }
        let mut grades = grades.into_iter();
        left.retain(|_| grades.next() == Some(Some(best)));
        readable.push(index);
    }
    readable.sort_unstable();
    let bytes =
        readable.iter().flat_map(|&index| samples[index]).filter(|byte| !b"xX".contains(byte));
    let is_lower = bytes.clone().filter(|byte| byte.is_ascii_lowercase()).count()
        > bytes.filter(|byte| byte.is_ascii_uppercase()).count();
    let text = |alphabet: &Alphabet| alphabet.symbols.iter().collect::<String>();
    let has_case = |it: &&Alphabet| text(it).contains(char::is_lowercase) == is_lower;
    let same_as_first = |it: &&Alphabet| text(it).eq_ignore_ascii_case(&text(&left[0]));
    let alphabet = left.iter().filter(same_as_first).find(has_case).unwrap_or(&left[0]).clone();
    let mut rival =
        left.iter().find(|it| size > 9 && !same_as_first(it)).map(|it| it.symbols.clone());

    let (mut all, mut sound) = (Cells::default(), Vec::new());
    for index in readable {
        can_read(&alphabet, samples[index], &mut cells);
        // The empty fields beside a title, or of a gap, are no blanks.
        if words(samples[index]).count() > 1
            || !samples[index].iter().any(|it| DELIMITERS.contains(it))
        {
            all.append(&cells);
        }
        sound.push((index, cells.values.clone()));
    }
    if size <= 9 && all.check_blanks(&alphabet).is_err() {
        rival = Symbols::first_of('0'..='9', size);
    }
    (!sound.is_empty()).then_some(Fit { alphabet, sound, rival })
}

/// Whether no value occurs more often than the rules allow in so many cells.
pub(super) fn is_possible(values: &[u8], size: usize) -> bool {
    let mut counts = [0; LARGEST_SIZE + 1];
    values.iter().for_each(|&value| counts[usize::from(value)] += 1);
    counts[1..].iter().all(|&count| count <= values.len() / size)
}

/// The first size in which most of `texts` are whole puzzles. A 9x9 or larger puzzle cannot come
/// about by chance, so failing that, one of those is enough.
pub(super) fn fit_puzzles(texts: &[&[u8]], hints: &Hints) -> Option<Fit> {
    let lengths: Vec<Lengths> = texts.iter().map(|text| Lengths::of(text)).collect();
    let is_worth_trying = |size: &usize| {
        *size == 9 || hints.size().is_some() || lengths.iter().any(|it| it.may_have(*size))
    };
    let mut first_large = None;
    for size in sizes(hints).into_iter().filter(is_worth_trying) {
        let Some(fit) = fit(size, hints, texts, read_puzzle) else { continue };
        if fit.sound.len() * 2 >= texts.len() {
            return Some(fit);
        }
        let is_large = size == 9 || size >= 16 || hints.size().is_some();
        first_large = first_large.or(Some(fit).filter(|_| is_large));
    }
    first_large
}

/// The ways to count the cells of a text. They spare the time of trying every size on it.
struct Lengths {
    of_long_words: Vec<usize>,
    totals: [usize; 3],
}

impl Lengths {
    fn of(text: &[u8]) -> Self {
        let long_words = words(text).filter(|word| word.len() >= 16);
        let census = Census::of(text);
        let fields = 1 + text.iter().filter(|byte| DELIMITERS.contains(byte)).count();
        let of_long_words = long_words.map(|word| characters(word).count()).collect();
        Self { of_long_words, totals: [census.one_cell_words, census.all, fields] }
    }

    /// The puzzle may have its solution beside it, and an id or a rating of a row's length or two.
    fn may_have(&self, size: usize) -> bool {
        let cells = size * size;
        let fits = |total: &usize| (cells..3 * cells).contains(total) && total % cells <= 2 * size;
        self.of_long_words.contains(&cells) || self.totals.iter().any(fits)
    }
}

impl Fit {
    pub fn size(&self) -> usize {
        self.alphabet.size
    }

    /// Whether its samples can only be whole puzzles, and not the rows of a larger grid.
    pub fn has_whole_puzzles(&self, hints: &Hints) -> bool {
        let cells = self.size().pow(2);
        let has_repeat = |(_, values): &(usize, Vec<u8>)| !is_possible(values, values.len());
        hints.size().is_some() || cells > LARGEST_SIZE || self.sound.iter().any(has_repeat)
    }

    /// Whether more samples could change the alphabet.
    pub fn is_open(&self) -> bool {
        self.rival.is_some()
    }

    /// A few faulty solutions do not make a column one of puzzles, so one in four must have blanks.
    pub fn has_blanks(&self) -> bool {
        let with_blanks = self.sound.iter().filter(|(_, values)| !is_full(values, self.size()));
        with_blanks.count() * 4 > self.sound.len()
    }

    pub fn notation(&self, hints: &Hints) -> Result<Notation, Refusal> {
        let values = self.sound.iter().flat_map(|(_, values)| values);
        let seen = values.fold(0u128, |seen, &value| seen | 1 << value) >> 1;
        // With two symbols missing no solution is unique, so the alphabet changes no verdict.
        let matters = self.size() <= 9 || seen.count_ones() as usize + 1 == self.size();
        if let Some(rival) = self.rival.as_ref().filter(|rival| matters && !rival.is_spaced()) {
            return Err(Refusal::TwoAlphabets([&self.alphabet.symbols, rival].map(ranges)));
        }
        let has_marks = self.sound[0].1.len() == self.size().pow(3);
        Ok(Notation::new(
            hints.for_size(self.size()).shape_of(self.size())?,
            self.alphabet.clone(),
            has_marks,
        ))
    }
}

/// Such as `1-9A-G`, which parses as these symbols.
fn ranges(symbols: &Symbols) -> String {
    let text: Vec<char> = symbols.iter().flat_map(str::chars).collect();
    let runs = text.chunk_by(|a, b| u32::from(*a) + 1 == u32::from(*b));
    runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect()
}
