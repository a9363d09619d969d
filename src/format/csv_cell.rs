//! Users' text in CSV cells.

pub(super) fn is_formula(text: &[u8]) -> bool {
    matches!(text, [b'\t' | b'\r' | b'\n', ..])
        || matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
}

/// `text` with an apostrophe in front, if a spreadsheet would run it as a formula.
#[cfg(feature = "cli")]
pub(crate) fn defused(text: &str) -> std::borrow::Cow<'_, str> {
    if is_formula(text.as_bytes()) { format!("'{text}").into() } else { text.into() }
}

/// Appends `text` as one cell, with an apostrophe before a formula, and quoted as needed.
pub(crate) fn push_text_cell(out: &mut Vec<u8>, text: &str) {
    push_cell(out, text.as_bytes(), b',', is_formula(text.as_bytes()));
}

/// The same for a cell of the user's own table, whose signed numbers and encoding stay as they are.
pub(crate) fn push_copied_cell(out: &mut Vec<u8>, cell: &[u8], delimiter: u8) {
    let is_number = || {
        String::from_utf8_lossy(cell)
            .trim()
            .replacen(',', ".", 1)
            .parse::<f64>()
            .is_ok_and(f64::is_finite)
    };
    push_cell(out, cell, delimiter, is_formula(cell) && !is_number());
}

fn push_cell(out: &mut Vec<u8>, cell: &[u8], delimiter: u8, is_formula: bool) {
    // Some locales split cells at semicolons or tabs, which would expose what follows them.
    let cell = [&b"'"[..usize::from(is_formula)], cell];
    if !cell[1].iter().any(|&byte| byte == delimiter || b";\t\"\r\n".contains(&byte)) {
        return cell.iter().for_each(|part| out.extend_from_slice(part));
    }
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.quote_style(csv::QuoteStyle::Always).buffer_capacity(256).from_writer(&mut *out);
    let written = writer.write_record([cell.concat()]);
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
