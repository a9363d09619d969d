//! The marks by which a reply sets off its reasoning and its answer. Case does not matter.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem;

use super::messages::is_reasoning_key;

/// What opens and closes reasoning, in lower case.
const REASONING: [(&str, &str); 14] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<scratch_pad>", "</scratch_pad>"),
    ("<analysis>", "</analysis>"),
    ("<reflection>", "</reflection>"),
    ("<inner_monologue>", "</inner_monologue>"),
    ("◁think▷", "◁/think▷"),
    ("<seed:think>", "</seed:think>"),
    ("[think]", "[/think]"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis", "<|channel|>final"),
];

/// For each byte, whether it is the first of one of those marks, or the quote before a key for reasoning.
const MAY_START_MARK: [bool; 256] = {
    let (mut table, mut index) = ([false; 256], 0);
    while index < REASONING.len() {
        table[REASONING[index].0.as_bytes()[0] as usize] = true;
        index += 1;
    }
    (table[b'"' as usize], table[b'\'' as usize]) = (true, true);
    table
};

/// What is left of the end of `<|channel|>analysis` when a reply is decoded without its special tokens.
const BARE_END_OF_REASONING: &[u8] = b"assistantfinal";

/// What opens and closes an answer, besides LaTeX's box. If a reply has several kinds, the first counts.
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

pub(super) fn opens_reasoning(tag: &str) -> bool {
    REASONING.iter().any(|(open, _)| open.eq_ignore_ascii_case(tag))
}

/// `text` without its reasoning. Reasoning that is never closed runs to the end. Reasoning that is
/// never opened runs from the start, because a chat template may have put its mark into the prompt.
pub(super) fn without_reasoning(text: &[u8]) -> Cow<'_, [u8]> {
    static BARE_END: LazyLock<memmem::Finder<'_>> =
        LazyLock::new(|| memmem::Finder::new(BARE_END_OF_REASONING));

    let bare_end = BARE_END.find_iter(text).last();
    let text = &text[bare_end.map_or(0, |at| at + BARE_END_OF_REASONING.len())..];
    let (mut kept, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(step) = text[at..].iter().position(|&byte| MAY_START_MARK[usize::from(byte)]) {
        at += step;
        let rest = &text[at..];
        if matches!(rest[0], b'"' | b'\'') && length_of_reasoning_member(rest).is_none() {
            at += 1;
            continue;
        }
        let is_in_sentence = matches!(text[..at], [.., b'a'..=b'z', b' '] | [.., b'`']);
        if let Some(length) = length_of_reasoning(rest, is_in_sentence) {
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

/// The length of the reasoning that `text` starts with, if it does. A tag in a sentence that is never
/// closed is only mentioned.
fn length_of_reasoning(text: &[u8], is_in_sentence: bool) -> Option<usize> {
    match REASONING.iter().find(|(open, _)| starts_with(text, open)) {
        Some((_, close)) => find(text, close)
            .map(|end| end + close.len())
            .or((!is_in_sentence).then_some(text.len())),
        None => length_of_reasoning_member(text),
    }
}

/// The length of a key and its string, as in `'reasoning_content': '...'`. That is how a message
/// looks when Python has printed it, or when JSON stands among other text.
fn length_of_reasoning_member(text: &[u8]) -> Option<usize> {
    /// No key for reasoning is longer, with its quotes.
    const LONGEST_KEY: usize = 32;

    let key_length = length_of_string(&text[..text.len().min(LONGEST_KEY)])?;
    let value = text[key_length..].trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
    let key = str::from_utf8(&text[1..key_length - 1]).ok()?;
    let is_member = is_reasoning_key(key) && matches!(value, [b'"' | b'\'', ..]);
    is_member.then(|| text.len() - value.len() + length_of_string(value).unwrap_or(value.len()))
}

/// The length of the quoted string that `text` starts with, if it does and the string is closed.
pub(super) fn length_of_string(text: &[u8]) -> Option<usize> {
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
    let in_tags = ANSWERS.iter().find_map(|&(open, close)| last_in_tags(text, open, close));
    in_tags.map(|(contents, _)| contents).or_else(|| last_in_box(text))
}

/// The contents of the last tag that is more than a mention, and whether it is closed.
pub(super) fn last_in_tags<'t>(
    text: &'t [u8],
    open: &str,
    close: &str,
) -> Option<(&'t [u8], bool)> {
    let starts = memchr::memchr_iter(b'<', text).filter(|&at| starts_with(&text[at..], open));
    let contents = starts.map(|at| {
        let rest = &text[at + open.len()..];
        // A tag that is only mentioned ends where the real one opens.
        let is_end =
            |&at: &usize| starts_with(&rest[at..], close) || starts_with(&rest[at..], open);
        let length = memchr::memchr_iter(b'<', rest).find(is_end).unwrap_or(rest.len());
        (&rest[..length], starts_with(&rest[length..], close))
    });
    let is_mention =
        |&(inside, is_closed): &(&[u8], bool)| !is_closed && !inside.iter().any(u8::is_ascii_digit);
    contents.reduce(|last, later| if is_mention(&later) { last } else { later })
}

/// A box around one small number marks a step, and not the answer.
fn last_in_box(text: &[u8]) -> Option<&[u8]> {
    let (mut last, mut passed) = (None, 0);
    for at in memchr::memchr_iter(b'\\', text) {
        if at < passed || !starts_with(&text[at..], BOX) {
            continue;
        }
        let (rest, mut depth) = (&text[at + BOX.len()..], 0);
        let closes_box = |&byte: &u8| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            byte == b'}' && depth == 0
        };
        let inside = &rest[..rest.iter().position(closes_box).unwrap_or(rest.len())];
        if !matches!(inside, [b'{', b'0'..=b'9'] | [b'{', b'0'..=b'9', b'0'..=b'9']) {
            last = Some(inside);
        }
        passed = at + BOX.len() + inside.len();
    }
    last
}

/// What follows the last words "final answer" in `text`, if that has at least `fewest_digits`.
pub(super) fn announced_answer(text: &[u8], fewest_digits: usize) -> Option<&[u8]> {
    const WORDS: &str = "final answer";

    let start =
        memchr::memchr2_iter(b'f', b'F', text).rfind(|&at| starts_with(&text[at..], WORDS))?;
    let rest = &text[start + WORDS.len()..];
    let is_announced =
        rest.iter().take(" is**".len() + 1).any(|&byte| byte == b':') || rest.starts_with(b" is");
    (is_announced && rest.iter().filter(|it| it.is_ascii_digit()).count() >= fewest_digits)
        .then_some(rest)
}
