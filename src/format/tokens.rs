//! Splitting free text into lines of words, without the markup of drawings, Markdown and LaTeX.

use super::alphabet::Alphabet;
use super::text::characters;

/// How to read what some texts use as markup, and others for blanks: dashes, stars and empty fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signs {
    AreMarkup,
    AreBlanks,
}

/// What parts the cells of a table in text.
const FENCES: &[u8] = b"|,&";

enum Token {
    Word,
    LineEnd,
    Space,
}

/// Gives `take` the words of each line of `text`.
pub(super) fn lines_of_words<'t>(
    alphabet: &Alphabet,
    text: &'t [u8],
    signs: Signs,
    mut take: impl FnMut(&[&'t [u8]]),
) {
    let (mut line, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.iter().position(|&byte| byte != b' ') {
        rest = &rest[start..];
        let (length, kind) = next_token(alphabet, rest, signs);
        let (token, after) = rest.split_at(length);
        match kind {
            Token::Word => line.push(token),
            Token::LineEnd => {
                take(&line);
                line.clear();
            }
            Token::Space if signs == Signs::AreBlanks => line.extend(empty_field(rest)),
            Token::Space => {}
        }
        rest = after;
    }
    take(&line);
}

/// If `text` starts with a field that holds only spaces, the place in it at which a digit would stand.
fn empty_field(text: &[u8]) -> Option<&[u8]> {
    let (fence, rest) = text.split_first().filter(|(fence, _)| FENCES.contains(fence))?;
    let spaces = rest.iter().take_while(|&&byte| byte == b' ').count();
    match spaces {
        _ if rest.get(spaces) != Some(fence) => None,
        // Two bars that touch are one thick bar.
        0 => (*fence != b'|').then_some(&rest[..0]),
        _ => Some(&rest[spaces / 2..][..1]),
    }
}

/// The length of a LaTeX table's list of columns, such as `{|cc|cc|}`, if `text` starts with one. In a
/// 16x16, each `c` would read as a cell.
fn length_of_column_list(text: &[u8]) -> usize {
    let Some(list) = text.strip_prefix(b"{") else { return 0 };
    let length = list.iter().take_while(|byte| b"lcr|: ".contains(byte)).count();
    if list.get(length) == Some(&b'}') { length + "{}".len() } else { 0 }
}

/// The length and the kind of what `text` starts with.
#[inline]
fn next_token(alphabet: &Alphabet, text: &[u8], signs: Signs) -> (usize, Token) {
    // Most tokens are plain words before a space or a line end.
    let plain_length = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    match text.get(plain_length) {
        Some(b' ' | b'\n') if plain_length > 0 => (plain_length, Token::Word),
        _ => any_token(alphabet, text, signs),
    }
}

fn any_token(alphabet: &Alphabet, text: &[u8], signs: Signs) -> (usize, Token) {
    let is_in_word = |character: &[u8]| match character {
        [byte] if byte.is_ascii_alphanumeric() || b"._?".contains(byte) => true,
        b"-" | b"*" if signs == Signs::AreBlanks => true,
        _ => character == "·".as_bytes() || alphabet.character(character).is_some_and(|it| it > 0),
    };
    let length_while = |text: &[u8], is_such: &dyn Fn(&[u8]) -> bool| {
        characters(text).take_while(|it| is_such(it)).map(<[u8]>::len).sum::<usize>()
    };
    match text {
        [b'\n', ..] => (1, Token::LineEnd),
        // A line end as JSON writes it, or the end of a row in LaTeX.
        [b'\\', b'n' | b'\\', ..] => (2, Token::LineEnd),
        [b'\\', b'r' | b't', next, ..] if !next.is_ascii_alphabetic() => (2, Token::Space),
        [b'\\', rest @ ..] if rest.starts_with(b"begin{") || rest.starts_with(b"end{") => {
            let end = text.iter().take(20).position(|&byte| byte == b'}');
            (end.map_or(1, |end| end + 1 + length_of_column_list(&text[end + 1..])), Token::Space)
        }
        [b'\\', rest @ ..] => {
            (1 + length_while(rest, &|it| it[0].is_ascii_alphabetic()), Token::Space)
        }
        [b'-', b'1', rest @ ..] if length_while(rest, &is_in_word) == 0 => (2, Token::Word),
        _ => match length_while(text, &is_in_word) {
            0 => (characters(text).next().map_or(1, <[u8]>::len), Token::Space),
            length => (length, Token::Word),
        },
    }
}
