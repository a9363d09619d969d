//! What the assistant says in a reply that is JSON: a chat message, a conversation, a service's whole
//! response, or an object with an answer.

use std::borrow::Cow;

use crate::format::json_scan::{items, members};
use crate::format::json_text::{contents, is_sound};

/// The keys under which an object has what it says, the likeliest first.
const SPEECH_KEYS: [&str; 3] = ["final_answer", "answer", "content"];

/// What the usual chat formats call the model.
const ASSISTANT_ROLES: [&str; 5] = ["assistant", "model", "gpt", "ai", "bot"];

/// No message is looked for under more keys and indices than this.
const DEEPEST: usize = 12;

/// Whether the value of `key` is reasoning. A part of a message has such a word as its `type`.
pub(super) fn is_reasoning_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["reason", "think", "thought", "analysis", "scratchpad", "rationale"]
        .iter()
        .any(|stem| key.contains(stem))
}

/// The text of the assistant's last message, or else all of `reply`.
pub(super) fn said_by_assistant(reply: &[u8]) -> Cow<'_, [u8]> {
    let Some(json) = as_json(reply) else { return reply.into() };
    let mut said = Vec::new();
    push_said(&mut said, json, 0);
    said.into()
}

/// `text`, if it is a JSON string or holds a JSON object.
fn as_json(text: &[u8]) -> Option<&str> {
    let text = text.trim_ascii();
    let may_be_json = match text {
        [b'"' | b'{', ..] => true,
        [b'[', rest @ ..] => rest.contains(&b'{'),
        _ => false,
    };
    may_be_json.then(|| str::from_utf8(text).ok().filter(|json| is_sound(json)))?
}

fn push_said(out: &mut Vec<u8>, json: &str, depth: usize) {
    match json.as_bytes() {
        _ if depth == DEEPEST => {}
        [b'"', ..] => {
            let text = contents(json);
            match as_json(&text) {
                Some(inner) => push_said(out, inner, depth + 1),
                None => out.extend_from_slice(&text),
            }
        }
        [b'{', ..] => {
            said_members(json).into_iter().for_each(|value| push_said(out, value, depth + 1));
        }
        [b'[', rest @ ..] if rest.contains(&b'{') => {
            let is_by_assistant = |item: &&str| speaker(item).is_some_and(is_assistant);
            match items(json).filter(is_by_assistant).last() {
                Some(message) => push_said(out, message, depth + 1),
                None => items(json).for_each(|item| push_said(out, item, depth + 1)),
            }
        }
        other => out.extend_from_slice(other),
    }
    out.push(b'\n');
}

/// The values of `object` that may hold the answer.
fn said_members(object: &str) -> Vec<&str> {
    let member = |name: &str| members(object).find(|(key, _)| key == name).map(|(_, value)| value);
    let is_reasoning = member("type").is_some_and(is_reasoning_key)
        || member("channel").is_some_and(is_reasoning_key)
        || member("thought") == Some("true");
    if is_reasoning || speaker(object).is_some_and(|role| !is_assistant(role)) {
        return Vec::new();
    }
    match SPEECH_KEYS.into_iter().filter_map(member).find(|value| *value != "null") {
        Some(value) => vec![value],
        None => {
            let others = members(object).filter(|(key, _)| !is_reasoning_key(key));
            others.map(|(_, value)| value).collect()
        }
    }
}

/// The role in a chat message, as a JSON string. `None` for any other value.
pub(in crate::format) fn speaker(message: &str) -> Option<&str> {
    let is_role = |key: &str, value: &str| matches!(key, "role" | "from") && value.starts_with('"');
    members(message).find(|(key, value)| is_role(key, value)).map(|(_, role)| role)
}

fn is_assistant(role: &str) -> bool {
    ASSISTANT_ROLES.iter().any(|known| role.trim_matches('"').eq_ignore_ascii_case(known))
}
