//! Splitting JSON that is known to be sound. It allocates nothing, and is two to four times as fast as
//! `serde_json` with raw values. On other text it gives nonsense, but it ends and does not panic.

use std::borrow::Cow;

/// The keys and the values of an object. Nothing for any other value.
pub(super) fn members(object: &str) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    let mut parts = parts(object, '{');
    std::iter::from_fn(move || {
        let key = parts.next()?;
        let key = match key.bytes().any(|byte| byte == b'\\') {
            true => serde_json::from_str::<String>(key).unwrap_or_default().into(),
            false => key.get(1..key.len() - 1)?.into(),
        };
        Some((key, parts.next()?))
    })
}

/// The value of each of `names` in `object`, or else `null`. It is quickest if they come in that order.
pub(super) fn values_called<'t, 'n>(
    object: &'t str,
    names: impl Iterator<Item = &'n str>,
) -> impl Iterator<Item = &'t str> {
    let mut in_order = members(object).peekable();
    names.map(move |name| {
        let is_it = |(key, _): &(Cow<'_, str>, &str)| key == name;
        in_order
            .next_if(is_it)
            .or_else(|| members(object).find(is_it))
            .map_or("null", |(_, value)| value)
    })
}

/// The items of an array. Nothing for any other value.
pub(super) fn items(array: &str) -> impl Iterator<Item = &str> {
    parts(array, '[')
}

/// The keys and the values directly inside a bracket.
#[inline]
fn parts(json: &str, bracket: char) -> impl Iterator<Item = &str> {
    let mut rest = json.strip_prefix(bracket).unwrap_or_default();
    std::iter::from_fn(move || {
        let start = rest.bytes().position(|it| !matches!(it, b',' | b':' | ..=b' '))?;
        let length = value_length(&rest.as_bytes()[start..]).filter(|&length| length > 0)?;
        let part = rest.get(start..start + length)?;
        rest = &rest[start + length..];
        Some(part)
    })
}

/// The length of the value that `json` starts with.
#[inline]
pub(super) fn value_length(json: &[u8]) -> Option<usize> {
    match json.first()? {
        b'"' => string_length(json),
        b'[' | b'{' => {
            let (mut depth, mut at) = (0usize, 0);
            loop {
                match json.get(at)? {
                    b'"' => at += string_length(&json[at..])? - 1,
                    b'[' | b'{' => depth += 1,
                    b']' | b'}' if depth == 1 => return Some(at + 1),
                    b']' | b'}' => depth -= 1,
                    _ => {}
                }
                at += 1;
            }
        }
        _ => json.iter().position(|it| matches!(it, b',' | b']' | b'}' | ..=b' ')),
    }
}

#[inline]
fn string_length(json: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
        if json[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_quotes_in_strings_end_nothing() {
        let object = r#"{ "a\"é": [1, {"]": "\\"}] ,"b":-1.5e3, "": "}\"", "d": {}}"#;
        let expected =
            [("a\"é", r#"[1, {"]": "\\"}]"#), ("b", "-1.5e3"), ("", r#""}\"""#), ("d", "{}")];
        assert!(members(object).eq(expected.map(|(key, value)| (key.into(), value))));
        assert!(items("[ null,[],\"x\" , 7]").eq(["null", "[]", "\"x\"", "7"]));
        assert_eq!(
            (items("[ ]").count(), items(object).count(), members("[1]").count()),
            (0, 0, 0)
        );
        for end in (0..object.len()).filter(|&end| object.is_char_boundary(end)) {
            assert!(members(&object[..end]).count() <= 4);
        }
    }
}
