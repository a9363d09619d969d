//! Stepping through the brackets and keys of a document that arrives in pieces.

use crate::format::error::Refusal;
use crate::format::json_scan::value_length;
use crate::format::json_text::{cause_of, with_finite_numbers};
use crate::format::layout::{More, Stop};
use crate::format::text::{MAX_LINE, lines, span_in, split_line};

#[derive(Clone, PartialEq)]
pub(super) enum Step {
    Index(usize),
    Key(String),
}

/// The keys of `path`, joined by dots.
pub(super) fn keys(path: &[Step]) -> String {
    let keys = path.iter().filter_map(|step| match step {
        Step::Key(key) => Some(key.as_str()),
        Step::Index(_) => None,
    });
    keys.collect::<Vec<_>>().join(".")
}

/// Steps from value to value. A comma too many or too few changes no puzzle, so it passes.
#[derive(Default)]
pub(super) struct Walker {
    /// To the value that it is at, or has just passed.
    pub path: Vec<Step>,
    /// How much of the text it has passed.
    pub at: usize,
    is_at_value: bool,
}

pub(super) enum Next<'t> {
    /// The first byte of a value.
    Value(u8),
    /// A line outside the document.
    Text(&'t [u8]),
    /// The text ends first.
    Nothing,
}

impl Walker {
    pub fn next<'t>(&mut self, text: &'t [u8], more: More) -> Result<Next<'t>, Stop> {
        while let Some(&byte) = text.get(self.at) {
            let rest = &text[self.at..];
            match (self.path.last_mut(), byte) {
                (_, b' ' | b'\t' | b'\r' | b'\n') => self.at += 1,
                _ if self.is_at_value => return Ok(Next::Value(byte)),
                (_, b',') => self.at += 1,
                (Some(Step::Index(_)), b']') | (Some(Step::Key(_)), b'}') => {
                    self.path.pop();
                    self.at += 1;
                }
                (Some(Step::Index(index)), _) => {
                    *index += 1;
                    self.is_at_value = true;
                }
                (Some(Step::Key(_)), _) => {
                    if !self.take_key(text, more)? {
                        return Ok(Next::Nothing);
                    }
                }
                (None, b'[' | b'{') => self.is_at_value = true,
                (None, 0xef) if rest.starts_with("\u{feff}".as_bytes()) => self.at += 3,
                (None, _) if rest.contains(&b'\n') => {
                    let (line, after) = split_line(rest);
                    self.at = text.len() - after.len();
                    return Ok(Next::Text(line));
                }
                _ if rest.len() > MAX_LINE => return Err(Stop(self.at, Refusal::LongValue)),
                _ => return Ok(Next::Nothing),
            }
        }
        match more == More::End && !self.path.is_empty() {
            true => Err(malformed(self.at.saturating_sub(1), "the document is cut short".into())),
            false => Ok(Next::Nothing),
        }
    }

    /// Passes a key and its colon, unless the text ends first.
    fn take_key(&mut self, text: &[u8], more: More) -> Result<bool, Stop> {
        let Some(key) = self.value(text, more)? else { return Ok(false) };
        match text[self.at + key.len()..].trim_ascii_start() {
            [] if more != More::End => return Ok(false),
            [b':', value @ ..] if key.starts_with(b"\"") => self.at = text.len() - value.len(),
            _ => return Err(malformed(self.at, "expected a key and a colon".into())),
        }
        self.path.pop();
        self.path.push(Step::Key(
            serde_json::from_str(&String::from_utf8_lossy(key)).unwrap_or_default(),
        ));
        self.is_at_value = true;
        Ok(true)
    }

    /// The value that it is at, unless the text ends first.
    pub fn value<'t>(&self, text: &'t [u8], more: More) -> Result<Option<&'t [u8]>, Stop> {
        let rest = &text[self.at..text.len().min(self.at + MAX_LINE + 1)];
        let mut parsed = length_of_first_value(rest);
        if let Some(Err(_)) = parsed {
            let length = value_length(rest).map_or(rest.len(), |length| rest.len().min(length + 1));
            parsed = length_of_first_value(&with_finite_numbers(&rest[..length]));
        }
        match parsed {
            // A number at the very end may go on, be it whole so far or not.
            Some(Ok(length)) if length < rest.len() => return Ok(Some(&rest[..length])),
            Some(Err(error)) => {
                let line = lines(rest).nth(error.line().saturating_sub(1)).unwrap_or(rest);
                let at = span_in(rest, line).start + error.column().saturating_sub(1);
                let is_at_end = error.is_eof() || at + 1 >= rest.len();
                if !is_at_end || (more == More::End && rest.len() <= MAX_LINE) {
                    return Err(malformed(self.at + at.min(rest.len() - 1), cause_of(&error)));
                }
            }
            _ => {}
        }
        if rest.len() > MAX_LINE { Err(Stop(self.at, Refusal::LongValue)) } else { Ok(None) }
    }

    pub fn pass(&mut self, value: &[u8]) {
        self.at += value.len();
        self.is_at_value = false;
    }

    pub fn enter(&mut self, bracket: u8) {
        self.path.push(if bracket == b'[' { Step::Index(0) } else { Step::Key(String::new()) });
        self.pass(&[bracket]);
    }

    /// The next value at `depth`, or single value above it, or line outside the document.
    pub fn next_at<'t>(
        &mut self,
        depth: usize,
        text: &'t [u8],
        more: More,
    ) -> Result<Option<(&'t [u8], bool)>, Stop> {
        loop {
            match self.next(text, more)? {
                Next::Nothing => return Ok(None),
                Next::Text(line) => return Ok(Some((line, false))),
                Next::Value(bracket @ (b'[' | b'{')) if self.path.len() < depth => {
                    self.enter(bracket)
                }
                Next::Value(_) => {
                    let value = self.value(text, more)?;
                    value.iter().for_each(|value| self.pass(value));
                    return Ok(value.map(|value| (value, true)));
                }
            }
        }
    }
}

fn length_of_first_value(text: &[u8]) -> Option<serde_json::Result<usize>> {
    let mut values =
        serde_json::Deserializer::from_slice(text).into_iter::<serde::de::IgnoredAny>();
    Some(values.next()?.map(|_| values.byte_offset()))
}

/// The chunker, which knows the lines, fills in the column.
fn malformed(at: usize, cause: String) -> Stop {
    Stop(at, Refusal::Json { column: 0, cause })
}
