//! Each puzzle in rows: as text, or as the cells of a spreadsheet.

use std::collections::HashSet;

use ninefold::Gaps;
use ninefold::Refusal;

use crate::cells::Style;
use crate::dice::Dice;
use crate::sample::{self, Puzzle, Sample};

/// The cells of each row. A broken puzzle has a damaged row, or a row too few or too many.
fn rows(puzzle: &Puzzle, style: &Style, dice: &mut Dice) -> Vec<Vec<String>> {
    let mut rows: Vec<_> = puzzle.clues.chunks(puzzle.size).map(|row| style.cells(row)).collect();
    let at = dice.below(puzzle.size);
    match dice.below(4) {
        _ if !puzzle.is_broken => {}
        0 => drop(rows.remove(at)),
        1 => rows.insert(at, rows[at].clone()),
        _ => rows[at] = style.damaged(&puzzle.clues[at * puzzle.size..][..puzzle.size], true, dice),
    }
    rows
}

fn title(form: usize, number: usize) -> Option<String> {
    match form {
        0 => Some(format!("Grid {number:02}")),
        1 => Some(number.to_string()),
        2 => Some(format!("{number}. An easy one")),
        _ => None,
    }
}

pub fn write(dice: &mut Dice) -> Sample {
    let size = sample::size(dice);
    // Two faults can cancel out where grids touch, and nothing in the text would show them.
    let mut puzzles = sample::puzzles(size, 1, dice);
    let (mut style, order) = (Style::any(size, dice), size.isqrt());
    if style.blank.is_empty() {
        style.blank = ".";
    }
    let has_candidates = size == 9 && puzzles.len() < 5000 && dice.one_in(12);
    let is_drawn = has_candidates || ["", " "].contains(&style.separator);
    let wall = if is_drawn { dice.pick(&["", "", "|", " | ", " ", " │ "]) } else { "" };
    let [left, right] = match dice.below(4) {
        0 if wall.contains('|') => ["| ", " |"],
        0 if style.separator == ", " => ["[", "],"],
        _ => ["", ""],
    };
    let floor = if is_drawn { dice.pick(&["", "", "\n", "------+-------+------\n"]) } else { "" };
    let (title_form, gap) = (dice.below(7), dice.pick(&["", "\n", "\n", "\n\n"]));
    let mut text = sample::preamble(dice);
    for (number, puzzle) in (1..).zip(&mut puzzles) {
        let (rows, separator) = match has_candidates {
            true => (candidate_rows(puzzle, dice), " "),
            false => (rows(puzzle, &style, dice), style.separator),
        };
        // Four digits are a row of a 4x4.
        text.extend(title(title_form, number % 1000).map(|title| title + "\n"));
        for (index, row) in rows.iter().enumerate() {
            let boxes: Vec<String> = row.chunks(order).map(|cells| cells.join(separator)).collect();
            let row = boxes.join(if wall.is_empty() { separator } else { wall });
            text += if index > 0 && index % order == 0 { floor } else { "" };
            text += &format!("{left}{row}{right}\n");
        }
        text += gap;
    }
    Sample { can_lose_neighbours: true, ..Sample::new(text, puzzles) }
}

/// Each cell as the list of its candidates, as forums have it.
fn candidate_rows(puzzle: &mut Puzzle, dice: &mut Dice) -> Vec<Vec<String>> {
    puzzle.delete_candidates(300, dice);
    let list = |mask: &u64| {
        let values = (1..=9).filter(|value| mask >> (value - 1) & 1 == 1);
        format!("{:<6}", values.map(|value| value.to_string()).collect::<String>())
    };
    let masks = puzzle.candidates();
    let mut rows: Vec<Vec<String>> =
        masks.chunks(9).map(|row| row.iter().map(list).collect()).collect();
    if puzzle.is_broken {
        rows[dice.below(9)].remove(dice.below(9));
    }
    rows
}

pub fn write_sheet(dice: &mut Dice) -> Sample {
    let size = if dice.one_in(12) { 16 } else { 9 };
    let puzzles = sample::puzzles(size, 1, dice);
    let delimiter = dice.pick(&[",", ",", ";", "\t"]);
    let mut style = Style::delimited(size, delimiter, dice);
    if !dice.one_in(4) {
        style.blank = "";
    }
    let (margin, padding) = (dice.pick(&[0, 0, 0, 0, 1, 2]), dice.pick(&[0, 0, 0, 0, 0, 1]));
    let quote = if dice.one_in(10) { "\"" } else { "" };
    let line = |cells: &[String]| {
        let empty = size.saturating_sub(cells.len()) * usize::from(cells.len() <= 1) + padding;
        let cells = [&vec![String::new(); margin], cells, &vec![String::new(); empty]].concat();
        format!("{quote}{}{quote}\n", cells.join(&format!("{quote}{delimiter}{quote}")))
    };
    let (above, between) = (dice.pick(&[0, 0, 0, 1, 2]), dice.pick(&[0, 1, 1, 1, 2, 3, 9]));
    let title_form = dice.below(8);
    let (mut text, mut row_count, mut has_hidden_fault) = (String::new(), 0, false);
    for (number, puzzle) in (1..).zip(&puzzles) {
        text += &line(&[]).repeat(if number == 1 { above } else { between });
        text.extend(title(title_form, number).map(|title| line(&[title])));
        let rows = rows(puzzle, &style, dice);
        row_count += rows.len();
        has_hidden_fault |= rows.len() > size && is_sound_grid(&rows, size);
        text.extend(rows.iter().map(|row| line(row)));
    }
    text += &line(&[]).repeat(dice.pick(&[0, 0, 0, between]));

    let has_stray_row = puzzles.len() * size != row_count;
    if style.blank.is_empty() && has_stray_row && (has_hidden_fault || is_sound_sheet(&text, size))
    {
        return write_sheet(dice);
    }
    let mut sample = Sample { can_lose_neighbours: true, ..Sample::new(text, puzzles) };
    if style.blank.is_empty() {
        let titles = usize::from(title(title_form, 1).is_some());
        sample.hints.gaps = Some(Gaps {
            above: if above == 0 && title_form != 1 { 0 } else { above + titles },
            between: between + titles,
        });
        sample.hints.column = Some((margin + 1).to_string());
        sample.has_two_readings =
            |why| matches!(why, Refusal::TwoSpacings(_) | Refusal::Margin { .. });
    }
    sample
}

/// Whether some equal gaps divide `text` into grids. A sheet that has lost or gained a row and still
/// does is a sound file of other puzzles, which no reader can tell from one without damage.
fn is_sound_sheet(text: &str, size: usize) -> bool {
    let lines: Vec<&str> =
        text.lines().map(|line| line.trim_matches([',', ';', '\t', '"'])).collect();
    let is_prose = |line: &str| line.contains(' ');
    let may_be_gap = |line: &str| line.is_empty() || is_prose(line) || line.parse::<f64>().is_ok();
    let fits = |above: usize, between: usize| {
        lines.iter().enumerate().all(|(index, line)| {
            let row = index.checked_sub(above).map(|below| below % (size + between));
            match row.filter(|&row| row < size && index - row + size <= lines.len()) {
                Some(_) => !is_prose(line),
                None => may_be_gap(line),
            }
        })
    };
    (0..size).any(|above| (0..2 * size).any(|between| fits(above, between)))
}

/// Whether `rows`, without the empty ones at their edges, are a grid without a clash. A doubled empty
/// row can push another out into the gap, and leave a sound grid with a wider gap beside it.
fn is_sound_grid(rows: &[Vec<String>], size: usize) -> bool {
    let is_written = |row: &Vec<String>| row.iter().any(|cell| !cell.is_empty());
    let start = rows.iter().position(is_written).unwrap_or(0);
    let end = rows.iter().rposition(is_written).map_or(start, |last| last + 1);
    let (order, mut seen) = (size.isqrt(), HashSet::new());
    let mut clues = rows[start..end].iter().flatten().enumerate().filter(|(_, it)| !it.is_empty());
    end - start == size
        && clues.all(|(cell, clue)| {
            let (row, column) = (cell / size, cell % size);
            let own_box = row / order * order + column / order;
            seen.insert((column, clue)) && seen.insert((size + own_box, clue))
        })
}
