//! A prediction that is a list of samples: several replies to one puzzle.
//!
//! The list is JSON, or as Python prints it, which is what pandas puts into a CSV file. Other lists are one reply: a
//! conversation, the parts of a message, and the rows or the cells of a grid.

use super::marks::length_of_string;
use crate::format::json_scan::members;
use crate::format::json_text::is_sound;
use crate::format::notation::Notation;

/// How JSON and Python write a sample that is missing.
const MISSING: [&[u8]; 2] = [b"null", b"None"];

/// An object with one of these keys is a message, or a part of one.
const KEYS_OF_MESSAGES: [&str; 4] = ["role", "from", "type", "thought"];

impl Notation {
    /// The samples in `prediction`, if it is a list of them, or a service's response with `choices`. `puzzle` is the
    /// values of the puzzle that it answers.
    pub fn samples_in<'t>(&self, prediction: &'t [u8], puzzle: &[u8]) -> Option<Vec<&'t [u8]>> {
        let prediction = prediction.trim_ascii();
        let list = match prediction.first()? {
            b'[' => prediction,
            b'{' => members(as_json(prediction)?).find(|(key, _)| key == "choices")?.1.as_bytes(),
            _ => return None,
        };
        let items = items_of(list).filter(|items| !items.is_empty())?;
        if !items.iter().all(|item| may_be_sample(item)) || self.are_rows(&items) {
            return None;
        }
        let has_answer = |text: &[u8]| self.read_answer(text, puzzle, &mut Vec::new());
        let is_one_reply = !items.iter().any(|item| has_answer(item)) && has_answer(prediction);
        (!is_one_reply).then_some(items)
    }

    /// Whether `items` look like the rows of a grid, be it whole or not.
    fn are_rows(&self, items: &[&[u8]]) -> bool {
        let digits_in = |item: &[u8]| item.iter().filter(|byte| byte.is_ascii_digit()).count();
        // A cell may take two digits.
        let is_row = |item: &&[u8]| {
            !item.iter().any(u8::is_ascii_alphabetic) && digits_in(item) <= 2 * self.shape.size()
        };
        items.iter().all(is_row) && items.iter().any(|item| digits_in(item) > 0)
    }
}

fn as_json(text: &[u8]) -> Option<&str> {
    str::from_utf8(text).ok().filter(|json| is_sound(json))
}

fn may_be_sample(item: &[u8]) -> bool {
    let is_message = |json| members(json).any(|(key, _)| KEYS_OF_MESSAGES.contains(&&*key));
    match item[0] {
        b'"' | b'\'' | b'[' => true,
        b'{' => as_json(item).is_some_and(|json| !is_message(json)),
        _ => MISSING.contains(&item),
    }
}

/// The items of `list`, if all of it is one list. NumPy prints them without commas.
fn items_of(list: &[u8]) -> Option<Vec<&[u8]>> {
    let (mut rest, mut items) = (list.strip_prefix(b"[")?.strip_suffix(b"]")?, Vec::new());
    while let Some(start) = rest.iter().position(|&byte| !is_separator(byte)) {
        let (item, after) = rest[start..].split_at(length_of_item(&rest[start..])?);
        items.push(item);
        rest = after;
    }
    Some(items)
}

fn is_separator(byte: u8) -> bool {
    byte == b',' || byte.is_ascii_whitespace()
}

/// The length of the item that `text` starts with. `None` if its quotes or its brackets do not match.
fn length_of_item(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(&byte) = text.get(at).filter(|&&byte| depth > 0 || !is_separator(byte)) {
        match byte {
            b'"' | b'\'' => at += length_of_string(&text[at..])? - 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
    (depth == 0).then_some(at)
}
