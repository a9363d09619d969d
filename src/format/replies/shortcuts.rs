//! Ways past the search for grids, which takes some nanoseconds for each byte. They never change what is read.

use crate::format::alphabet::Alphabet;

/// `text` without the lines at its start that can hold no part of a grid.
///
/// A row needs as many cells as the grid's size, with no other word between them. So those lines are the ones before the
/// first stretch with that many bytes that could be cells.
pub(super) fn without_opening_prose<'t>(alphabet: &Alphabet, text: &'t [u8]) -> &'t [u8] {
    if !alphabet.symbols.iter().all(|symbol| symbol.bytes().all(|byte| byte.is_ascii_digit())) {
        return text;
    }
    let (mut start, mut cells, mut is_in_prose) = (0, 0, false);
    for (at, &byte) in text.iter().enumerate() {
        let starts_word = at == 0 || matches!(text[at - 1], b' ' | b'\n');
        is_in_prose = if starts_word {
            starts_prose(byte)
        } else {
            is_in_prose && byte.is_ascii_alphanumeric()
        };
        if is_in_prose {
            cells = 0;
        } else if !matches!(byte, b' ' | b'\n' | b',' | b':') {
            start = if cells == 0 { at } else { start };
            cells += 1;
            if cells == alphabet.size {
                break;
            }
        }
    }
    &text[memchr::memrchr(b'\n', &text[..start]).map_or(0, |end| end + 1)..]
}

/// Whether a word that starts with `byte` is no cell. An `x`, `None` and `NaN` stand for blanks.
fn starts_prose(byte: u8) -> bool {
    byte.is_ascii_alphabetic() && !matches!(byte | 0x20, b'n' | b'x')
}

/// Fills `values` if `text` is just a full grid, in rows that have a single space between their cells or none.
pub(super) fn read_plain_rows(alphabet: &Alphabet, text: &[u8], values: &mut Vec<u8>) -> bool {
    let size = alphabet.size;
    let step = if text.len() + 1 == 2 * size * size { 2 } else { 1 };
    let width = if step == 2 { 2 * size } else { size + 1 };
    let is_row = |row: &[u8]| {
        let (row, end) = row.split_at(width - 1);
        values
            .extend(row.iter().step_by(step).map(|&byte| alphabet.character(&[byte]).unwrap_or(0)));
        matches!(end, [] | [b'\n'])
            && (step == 1 || row.iter().skip(1).step_by(2).all(|&it| it == b' '))
    };
    let is_grid =
        text.len() + 1 == width * size && text.chunks(width).all(is_row) && !values.contains(&0);
    if !is_grid {
        values.clear();
    }
    is_grid
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::finder::{plain_grids_in, values_of};
    use crate::grid::{Random, Symbols};

    #[test]
    fn they_change_no_grid_that_is_found() {
        const PIECES: [&str; 24] = [
            "\n",
            "\n",
            "\n",
            "\\n",
            " ",
            " so",
            " is",
            " row",
            " column",
            " None",
            " x",
            " 1",
            " 2.",
            "3",
            ",",
            "|",
            ":",
            "\n1 2 3 4",
            "\n2143",
            "\n4 . 2 1",
            "\n3214\n1432",
            "\n[1, null, 3, 4]",
            " \\textbf{4}",
            " 2143432132141432",
        ];

        let alphabet = &Alphabet::new(Symbols::usual(4));
        let grids = |text| {
            plain_grids_in(alphabet, text).iter().map(|it| values_of(it)).collect::<Vec<_>>()
        };
        let random = &mut Random::new(1, 0);
        let mut new_text = || {
            (0..random.below(14)).map(|_| PIECES[random.below(PIECES.len())]).collect::<String>()
        };
        let texts: Vec<String> = (0..60_000).map(|_| new_text()).collect();
        let (mut shortened, mut plain) = (0, 0);
        for text in texts.iter().map(|text| text.as_bytes().trim_ascii()) {
            let (rest, mut values) = (without_opening_prose(alphabet, text), Vec::new());
            assert_eq!(grids(rest), grids(text), "{:?}", str::from_utf8(text));
            shortened += usize::from(rest.len() < text.len() && !grids(text).is_empty());
            if read_plain_rows(alphabet, rest, &mut values) {
                assert_eq!(vec![values], grids(text), "{:?}", str::from_utf8(text));
                plain += 1;
            }
        }
        assert!(shortened > 100 && plain > 0, "{shortened} {plain}");
    }
}
