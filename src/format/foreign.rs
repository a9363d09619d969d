//! Text that holds puzzles in a form that is not read. It is recognised only to tell the true cause.

use super::cells;
use super::error::{Foreign, Refusal};
use super::layout::{Opening, SAMPLE_RECORDS};
use super::text::{Census, LARGEST_SIZE, is_one_cell, number, trimmed, words};

/// The forms that a layout would misread, so that none may try.
pub(super) fn misleading(opening: &Opening<'_>) -> Option<Refusal> {
    let first = trimmed(opening.content().next()?);
    if (first.starts_with(b"<?xml") || first.starts_with(b"<opensudoku"))
        && opening.hints.format.is_none()
    {
        return Some(Refusal::Foreign(Foreign::Xml));
    }
    let sizes: Vec<Option<usize>> = opening
        .content()
        .filter(|it| it.len() > LARGEST_SIZE)
        .take(4)
        .map(size_over_limit)
        .collect();
    // A header that numbers 81 columns looks like one such row, but the rows below it do not.
    let size = (*sizes.last()?).filter(|_| sizes.iter().flatten().count() * 2 > sizes.len())?;
    (opening.is_final() || sizes.len() > 2).then_some(Refusal::TooLarge(size))
}

/// The size of the grid that `line` is, or is a row of, if that is above the limit.
fn size_over_limit(line: &[u8]) -> Option<usize> {
    let is_cell = |word: &[u8]| is_one_cell(word) || (word.len() == 3 && number(word).is_some());
    let fields = line.iter().filter(|byte| b",;\t".contains(byte)).count() + 1;
    let cells =
        words(line).try_fold(0, |count, word| is_cell(word).then_some(count + 1))?.max(fields);
    let side = cells.isqrt();
    if side > LARGEST_SIZE && side * side == cells {
        return Some(side);
    }
    // In a row no value repeats, and the values go beyond those of a whole puzzle of as many cells.
    let mut values: Vec<u32> =
        words(line).take(cells.min(1 << 12)).filter_map(number).filter(|&it| it > 0).collect();
    values.sort_unstable();
    let is_high = |&highest: &u32| (side + 1..=cells).contains(&(highest as usize));
    let is_row =
        values.is_sorted_by(|a, b| a < b) && values.len() > 1 && values.last().is_some_and(is_high);
    (cells > LARGEST_SIZE && is_row).then_some(cells)
}

/// The forms that no layout is certain of.
pub(super) fn unreadable(opening: &Opening<'_>) -> Option<Foreign> {
    let lines: Vec<&[u8]> = opening.content().map(trimmed).take(SAMPLE_RECORDS).collect();
    let is_solo_id = |line: &&[u8]| {
        matches!(line, [b'1'..=b'9', b'x', b'1'..=b'9', ..])
            && line.contains(&b':')
            && line.contains(&b'_')
    };
    let rows: Vec<&[u8]> = lines
        .iter()
        .copied()
        .filter(|it| it.iter().any(u8::is_ascii_digit) && Census::of(it).is_mostly_cells())
        .collect();
    let first_number = |row: &&[u8]| words(row).next().and_then(number);
    let is_next =
        |a: &&[u8], b: &&[u8]| first_number(a).is_some_and(|a| a.checked_add(1) == first_number(b));
    // With a bar between all cells, the blanks can be counted.
    let has_own_fields =
        |row: &[u8]| cells::fields(opening.alphabet, row).is_some_and(|fields| fields.len() > 3);
    let framed = rows.iter().filter(|row| {
        row.starts_with(b"|")
            && !row.contains(&b'.')
            && !row.contains(&b'0')
            && !has_own_fields(row)
    });
    let lengths = framed.map(|row| words(row).count());
    if lines.iter().any(is_solo_id) {
        Some(Foreign::SoloIds)
    } else if rows
        .chunk_by(is_next)
        .any(|run| run.len() == 9 && run.iter().all(|row| row.len() < 81))
    {
        Some(Foreign::RowNumbers)
    } else {
        (lengths.clone().count() * 2 > rows.len() && lengths.clone().min() != lengths.max())
            .then_some(Foreign::SpacesForBlanks)
    }
}
