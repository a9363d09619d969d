//! A line of a HoDoKu library: `:technique:digit:grid:deleted candidates:` and more fields.
//!
//! In the grid, `+` marks a digit that a player has placed. A deleted candidate is three digits:
//! the candidate, its row and its column. The later fields describe a step, and change no answer.

use super::alphabet::Alphabet;
use super::cells::Cells;
use super::error::Cause;
use super::text::characters;
use super::text::trimmed;

/// The grid and the deleted candidates, if `line` is of this kind. A grid with a placed digit shows
/// that without the fields before it.
pub(super) fn fields(line: &[u8]) -> Option<[&[u8]; 2]> {
    let line = trimmed(line);
    if !line.starts_with(b":") && !line.starts_with(b"\":") && !line.contains(&b'+') {
        return None;
    }
    let mut fields = line.split(|&byte| byte == b':').map(trim_quotes);
    let first = fields.next()?;
    let grid = if first.is_empty() {
        let technique = fields.next()?.get(..4)?;
        fields.nth(1).filter(|_| technique.iter().all(u8::is_ascii_digit))?
    } else {
        let is_cell = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'+');
        let is_placed = |piece: &[u8]| matches!(piece, [b'1'..=b'9', ..]);
        let mut after_signs = first.split(|&byte| byte == b'+').skip(1).peekable();
        let has_placed_digits = after_signs.peek().is_some() && after_signs.all(is_placed);
        Some(first).filter(|_| has_placed_digits && first.iter().all(is_cell))?
    };
    Some([grid, fields.next().unwrap_or_default()])
}

fn trim_quotes(field: &[u8]) -> &[u8] {
    let field = field.strip_prefix(b"\"").unwrap_or(field);
    field.strip_suffix(b"\"").unwrap_or(field)
}

/// With deleted candidates, `cells` gets pencilmarks.
pub(super) fn read(
    alphabet: &Alphabet,
    line: &[u8],
    [grid, deleted]: [&[u8]; 2],
    cells: &mut Cells,
) -> Result<(), Cause> {
    cells.extend(alphabet, line, characters(grid).filter(|&it| it != b"+"), true)?;
    let (found, wanted) = (cells.values.len(), alphabet.size.pow(2));
    if found != wanted || alphabet.size != 9 {
        return Err(Cause::Length { found, wanted });
    }
    let mut deletions = alphabet.words(deleted).peekable();
    if deletions.peek().is_none() {
        return Ok(());
    }
    let places =
        |&clue: &u8| (1..=9).map(move |value| value * u8::from([0, value].contains(&clue)));
    cells.values = cells.values.iter().flat_map(places).collect();
    for deletion in deletions {
        let &[digit @ b'1'..=b'9', row @ b'1'..=b'9', column @ b'1'..=b'9'] = deletion else {
            return Err(Cause::Deletion(
                String::from_utf8_lossy(deletion).chars().take(20).collect(),
            ));
        };
        let [digit, row, column] = [digit, row, column].map(|byte| usize::from(byte - b'1'));
        cells.values[(row * 9 + column) * 9 + digit] = 0;
    }
    Ok(())
}
