//! The marks by which a reply sets off its reasoning and its answer. Case does not matter.

use std::borrow::Cow;
use std::ops::Range;

use super::messages::is_reasoning_key;

/// What opens and closes reasoning, in lower case.
const REASONING: [(&str, &str); 9] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis", "<|channel|>final"),
];

/// What opens and closes an answer, besides LaTeX's box.
const ANSWERS: [(&str, &str); 3] = [
    ("<answer>", "</answer>"),
    ("<final_answer>", "</final_answer>"),
    ("<solution>", "</solution>"),
];

const BOX: &str = "\\boxed";

/// It stands where reasoning was, so that the words on either side make no grid together.
const SEAM: &[u8] = b"\nreasoning\n";

fn starts_with(text: &[u8], mark: &str) -> bool {
    text.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark.as_bytes()))
}

/// Where `mark`, which starts with a sign, first stands in `text`.
fn find(text: &[u8], mark: &str) -> Option<usize> {
    memchr::memchr_iter(mark.as_bytes()[0], text).find(|&at| starts_with(&text[at..], mark))
}

/// `text` without its reasoning. Reasoning that is never closed runs to the end. Reasoning that is
/// never opened runs from the start, because a chat template may have put its mark into the prompt.
pub(super) fn without_reasoning(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut kept, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(step) = text[at..].iter().position(|byte| b"<[\"'".contains(byte)) {
        at += step;
        let rest = &text[at..];
        if let Some(length) = length_of_reasoning(rest) {
            kept.extend_from_slice(&text[copied..at]);
            kept.extend_from_slice(SEAM);
            at += length;
            copied = at;
        } else if let Some((_, close)) = REASONING.iter().find(|(_, it)| starts_with(rest, it)) {
            kept.clear();
            at += close.len();
            copied = at;
        } else {
            at += 1;
        }
    }
    if copied == 0 { text.into() } else { [&kept, &text[copied..]].concat().into() }
}

/// The length of the reasoning that `text` starts with, if it does.
fn length_of_reasoning(text: &[u8]) -> Option<usize> {
    match REASONING.iter().find(|(open, _)| starts_with(text, open)) {
        Some((_, close)) => Some(find(text, close).map_or(text.len(), |end| end + close.len())),
        None => length_of_reasoning_member(text),
    }
}

/// The length of a key and its string, as in `'reasoning_content': '...'`. That is how a message
/// looks when Python has printed it, or when JSON stands among other text.
fn length_of_reasoning_member(text: &[u8]) -> Option<usize> {
    /// No key for reasoning is longer, with its quotes.
    const LONGEST_KEY: usize = 32;

    let key_length = length_of_string(&text[..text.len().min(LONGEST_KEY)])?;
    let key = str::from_utf8(&text[1..key_length - 1]).ok()?;
    let value = text[key_length..].trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
    let is_member = is_reasoning_key(key) && matches!(value, [b'"' | b'\'', ..]);
    is_member.then(|| text.len() - value.len() + length_of_string(value).unwrap_or(value.len()))
}

/// The length of the quoted string that `text` starts with, if it does and the string is closed.
fn length_of_string(text: &[u8]) -> Option<usize> {
    let quote = *text.first().filter(|first| b"\"'".contains(first))?;
    let mut at = 1;
    loop {
        at += memchr::memchr2(quote, b'\\', text.get(at..)?)?;
        if text[at] == quote {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The contents of the last answer that `text` marks. One that is not closed runs to the end, since
/// generation is often stopped at the closing tag.
pub(super) fn marked_answer(text: &[u8]) -> Option<&[u8]> {
    let (mut last, mut passed) = (None, 0);
    for at in memchr::memchr2_iter(b'<', b'\\', text) {
        if at >= passed
            && let Some(contents) = contents_of_mark(&text[at..])
        {
            last = Some(&text[at..][contents.clone()]);
            passed = at + contents.end;
        }
    }
    last
}

/// Where the contents are, if `text` starts with the mark of an answer.
fn contents_of_mark(text: &[u8]) -> Option<Range<usize>> {
    if starts_with(text, BOX) {
        let mut depth = 0;
        let closes_box = |&byte: &u8| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            byte == b'}' && depth == 0
        };
        return Some(BOX.len()..text.iter().position(closes_box).unwrap_or(text.len()));
    }
    let (open, close) = ANSWERS.iter().find(|(open, _)| starts_with(text, open))?;
    let rest = &text[open.len()..];
    // A tag that is only mentioned ends where the real one opens.
    let is_end = |&at: &usize| starts_with(&rest[at..], close) || starts_with(&rest[at..], open);
    let length = memchr::memchr_iter(b'<', rest).find(is_end).unwrap_or(rest.len());
    Some(open.len()..open.len() + length)
}
