//! How somebody else's program words its puzzles and its answers.

use memchr::memmem;

use super::contestant::{Pass, Reply};
use super::grids::Grids;
use crate::bench::run::{Claim, Task};
use crate::format::Notation;
use crate::grid::Sudoku;

/// How an outside program wants its puzzles, and words its answers.
#[derive(Clone, Default)]
pub struct Dialect {
    /// The sign for a blank in its input, if that is not `.`.
    pub blank: Option<u8>,
    /// An answer that contains one of these says that there is no solution. So does the wording of `solve`.
    pub none: Vec<String>,
    /// Likewise for more than one solution.
    pub multiple: Vec<String>,
    /// Whether a line comes before its first answer.
    pub has_header: bool,
    /// The field of an answer that has the number of solutions, from 0.
    pub count_field: Option<usize>,
    /// The field of an answer that has the nodes of its search, from 0.
    pub nodes_field: Option<usize>,
    /// Whether it gives no solution.
    pub only_counts: bool,
}

/// Of an answer that cannot be read, so many characters are quoted. It is enough for two 9x9 grids.
const LONGEST_QUOTE: usize = 170;

impl Dialect {
    /// `lines` has dots for blanks.
    pub(super) fn input(&self, mut lines: Vec<u8>) -> Vec<u8> {
        if let Some(blank) = self.blank {
            lines.iter_mut().filter(|byte| **byte == b'.').for_each(|byte| *byte = blank);
        }
        lines
    }

    pub(super) fn reader<'a>(&'a self, pass: Pass<'a>) -> AnswerReader<'a> {
        let finder = Notation::of(pass.grids.shape(), pass.grids.symbols());
        AnswerReader { dialect: self, pass, finder }
    }
}

/// It reads the answers of one pass.
pub(super) struct AnswerReader<'a> {
    dialect: &'a Dialect,
    pass: Pass<'a>,
    finder: Notation,
}

impl AnswerReader<'_> {
    /// `line` is the answer to the puzzle at `index`.
    pub(crate) fn read(&self, index: usize, line: &[u8]) -> Reply {
        let Self { dialect, pass, .. } = self;
        let find = |own: &str, others: &[String]| {
            let mut wordings = others.iter().map(String::as_str).chain([own]);
            wordings.find_map(|it| memmem::find(line, it.as_bytes()).map(|at| at..at + it.len()))
        };
        let several =
            || find("MULTIPLE SOLUTIONS", &dialect.multiple).filter(|_| pass.mode != Task::Count);
        let (mut reply, wording) = match find("NO SOLUTION", &dialect.none) {
            Some(wording) => (pass.reply_with(0), Some(wording)),
            None => match several() {
                Some(wording) => (Reply::bare(Claim::Multiple), Some(wording)),
                None => (self.read_solution(index, line), None),
            },
        };
        let Some(field) = dialect.nodes_field else { return reply };
        reply.counts.nodes = match wording {
            // A verdict is one field, though it has spaces.
            Some(wording) => {
                number_in(&[&line[..wording.start], b"-", &line[wording.end..]].concat(), field)
            }
            None => number_in(line, field),
        };
        if reply.counts.nodes.is_none() && reply.solution.is_some() {
            return unreadable(line, &format!("has no nodes in field {}", field + 1));
        }
        reply
    }

    /// For an answer that has no verdict in words.
    fn read_solution(&self, index: usize, line: &[u8]) -> Reply {
        let Self { dialect, pass, .. } = self;
        let count = match dialect.count_field.map(|field| number_in(line, field).ok_or(field)) {
            Some(Ok(0)) => return pass.reply_with(0),
            Some(Err(field)) => {
                return unreadable(line, &format!("has no count in field {}", field + 1));
            }
            Some(Ok(count)) => Some(count),
            None => None,
        };
        let mut reply = pass.reply_with(count.unwrap_or(1));
        reply.solution = self.full_grid_in(line).map(|values| pass.grids.judge(index, &values));
        let is_excused =
            dialect.only_counts || pass.mode == Task::Count || reply.claim == Claim::Multiple;
        match &reply.solution {
            None if count.is_none() => unreadable(line, "is neither a solution nor a verdict"),
            None if !is_excused => {
                unreadable(line, "has no solution; if it only counts, give --counts-only")
            }
            _ => reply,
        }
    }

    /// The values of the last one.
    fn full_grid_in(&self, line: &[u8]) -> Option<Vec<u8>> {
        let is_classic = matches!(self.pass.grids, Grids::Classic(_));
        let grid_in = |text: &[u8]| {
            let plain = Sudoku::from_symbols(text).filter(|_| is_classic);
            let mut values = plain.map_or(Vec::new(), |grid| grid.0.into());
            let is_whole = plain.is_some() || self.finder.read_answer(text, &[], &mut values);
            (is_whole && !values.contains(&0)).then_some(values)
        };
        fields(line).rev().chain([line]).find_map(grid_in)
    }
}

/// They are apart by commas, semicolons or tabs, or else by spaces.
fn fields(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let has_signs = memchr::memchr3(b',', b';', b'\t', line).is_some();
    let signs: &[u8] = if has_signs { b",;\t" } else { b" " };
    let fields = line.split(|byte| signs.contains(byte)).map(<[u8]>::trim_ascii);
    fields.filter(move |field| has_signs || !field.is_empty())
}

fn number_in(line: &[u8], field: usize) -> Option<u64> {
    str::from_utf8(fields(line).nth(field)?).ok()?.parse().ok()
}

fn unreadable(line: &[u8], why: &str) -> Reply {
    let line = String::from_utf8_lossy(line);
    let quote: String = line.chars().take(LONGEST_QUOTE).collect();
    let rest = if quote.len() < line.len() { "…" } else { "" };
    Reply::because(Claim::Unreadable, format!("its answer {quote:?}{rest} {why}"))
}
