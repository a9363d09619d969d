//! Users' text in CSV cells.

use std::borrow::Cow;

/// `text` with an apostrophe in front, if a spreadsheet would run it as a formula.
pub(crate) fn defused(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// Appends `text` as one cell, [`defused`] and quoted as needed.
pub(crate) fn push_text_cell(out: &mut Vec<u8>, text: &str) {
    if text.is_empty() {
        return;
    }
    // Some locales split cells at semicolons or tabs, which would expose what follows them.
    let quotes = if text.contains([';', '\t']) {
        csv::QuoteStyle::Always
    } else {
        csv::QuoteStyle::Necessary
    };
    let mut writer =
        csv::WriterBuilder::new().quote_style(quotes).buffer_capacity(256).from_writer(&mut *out);
    let written = writer.write_record([defused(text).as_bytes()]);
    debug_assert!(written.is_ok(), "a Vec takes every write");
    drop(writer);
    out.pop(); // The record's line feed.
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        for (text, cell) in [
            ("plain.txt", "plain.txt"),
            ("", ""),
            ("a,\"b\"\n", "\"a,\"\"b\"\"\n\""),
            ("=1+1", "'=1+1"),
            (" @x", "' @x"),
            ("-2,+3", "\"'-2,+3\""),
            ("a;=1", "\"a;=1\""),
        ] {
            let mut out = Vec::new();
            push_text_cell(&mut out, text);
            assert_eq!(String::from_utf8(out).unwrap(), cell);
        }
    }
}
