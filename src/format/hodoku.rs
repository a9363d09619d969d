//! A line of a HoDoKu library: `:technique:digit:grid:deleted candidates:` and more fields.
//!
//! In the grid, `+` marks a digit that a player has placed. A deleted candidate is three digits:
//! the candidate, its row and its column. The later fields describe a step, and change no answer.

use super::alphabet::Alphabet;
use super::cells::Cells;
use super::error::Cause;
use super::text::characters;
use super::text::trimmed;

/// The grid and the deleted candidates, if `line` is of this kind.
pub(super) fn fields(line: &[u8]) -> Option<[&[u8]; 2]> {
    let line = trimmed(line);
    let mut fields =
        line.strip_prefix(b"\"").unwrap_or(line).strip_prefix(b":")?.split(|&byte| byte == b':');
    let technique = fields.next()?.get(..4)?;
    let grid = fields.nth(1).filter(|_| technique.iter().all(u8::is_ascii_digit))?;
    Some([grid, fields.next().unwrap_or_default()])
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
