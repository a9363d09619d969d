//! Tables, with the puzzle in one column or in a column for each cell.

use ninefold::Refusal;

use crate::cells::Style;
use crate::dice::Dice;
use crate::sample::{self, Puzzle, Sample};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Id,
    Puzzle,
    Solution,
    Rating,
    Note,
}

struct Form {
    delimiter: &'static str,
    columns: Vec<Column>,
    style: Style,
    has_cell_columns: bool,
    has_rows_in_cell: bool,
    quotes_all: bool,
    id_prefix: &'static str,
}

pub fn write(dice: &mut Dice) -> Sample {
    let size = sample::size(dice);
    let mut puzzles = sample::puzzles(size, 3, dice);
    let (form, has_header) = (Form::new(size, dice), !dice.one_in(3));
    // A row that has an id and has lost a cell is a sound row of 81 cells. Only a header, or the
    // other rows, can show that it is not.
    if form.has_cell_columns && !has_header && puzzles.len() <= 6 {
        puzzles.iter_mut().for_each(|puzzle| puzzle.is_broken = false);
    }
    // If each row has a cell too many and an empty last one, the rows just end in a delimiter.
    let may_end_empty = form.has_cell_columns && form.columns.last() == Some(&Column::Note);
    if may_end_empty && puzzles.iter().all(|puzzle| puzzle.is_broken) {
        puzzles.iter_mut().take(1).for_each(|puzzle| puzzle.is_broken = false);
    }
    let mut text = sample::preamble(dice);
    if has_header {
        let names = form.columns.iter().flat_map(|&column| form.names(column, size, dice));
        text += &form.row(names.collect());
    }
    for (index, puzzle) in puzzles.iter().enumerate() {
        let cells = form.columns.iter().flat_map(|&column| form.cells(column, index, puzzle, dice));
        text += &form.row(cells.collect());
    }

    let mut sample = Sample::new(text, puzzles);
    if form.has_cell_columns && !has_header {
        // Without names, an id or a rating beside the cells can pass for one of them.
        let before = form.columns.iter().take_while(|&&column| column != Column::Puzzle);
        let width = |&column: &Column| if column == Column::Solution { size * size } else { 1 };
        sample.hints.column = Some((1 + before.map(width).sum::<usize>()).to_string());
        sample.has_two_readings = |why| matches!(why, Refusal::Margin { .. });
    }
    sample
}

impl Form {
    fn new(size: usize, dice: &mut Dice) -> Self {
        let delimiter = dice.pick(&[",", ",", ";", "\t"]);
        let mut columns =
            vec![Column::Id, Column::Solution, Column::Rating, Column::Note, Column::Note];
        columns.retain(|_| dice.one_in(2));
        columns.push(Column::Puzzle);
        dice.0.shuffle(&mut columns);
        if columns.len() == 1 {
            columns.insert(0, Column::Id);
        }
        let has_cell_columns = size == 9 && dice.one_in(4);
        let style = match dice.one_in(4) {
            _ if has_cell_columns => Style::delimited(size, delimiter, dice),
            true => Style::delimited(size, dice.pick(&[" ", ", "]), dice),
            false => Style::packed(size, dice),
        };
        let (has_rows_in_cell, quotes_all) = (dice.one_in(8), dice.one_in(6));
        let id_prefix = dice.pick(&["", "", "#", "p-"]);
        Self {
            delimiter,
            columns,
            style,
            has_cell_columns,
            has_rows_in_cell,
            quotes_all,
            id_prefix,
        }
    }

    fn names(&self, column: Column, size: usize, dice: &mut Dice) -> Vec<String> {
        let name = dice.pick(match column {
            Column::Id => &["id", "Number"][..],
            Column::Puzzle => &["puzzle", "quizzes", "Question", "board", "x"],
            Column::Solution => &["solution", "Answer", "result", "y"],
            Column::Rating => &["rating", "difficulty"],
            Column::Note => &["note", "source"],
        });
        if self.has_cell_columns && matches!(column, Column::Puzzle | Column::Solution) {
            return (0..size * size).map(|cell| format!("{name}{cell}")).collect();
        }
        vec![name.into()]
    }

    fn cells(&self, column: Column, index: usize, puzzle: &Puzzle, dice: &mut Dice) -> Vec<String> {
        let cells = match column {
            Column::Id => return vec![format!("{}{index}", self.id_prefix)],
            Column::Rating => return vec![format!("{}.{}", dice.below(12), dice.below(10))],
            Column::Note => return vec![self.note(puzzle, dice)],
            Column::Puzzle => self.style.damaged(&puzzle.clues, puzzle.is_broken, dice),
            Column::Solution => self.style.cells(&puzzle.solution),
        };
        if self.has_cell_columns {
            return cells;
        }
        let row_length = if self.has_rows_in_cell { puzzle.size } else { cells.len() };
        let rows: Vec<String> =
            cells.chunks(row_length).map(|it| it.join(self.style.separator)).collect();
        vec![rows.join("\n")]
    }

    fn note(&self, puzzle: &Puzzle, dice: &mut Dice) -> String {
        if dice.one_in(40) {
            let other = Style::packed(4, dice).text(&puzzle.solution, false, dice);
            return format!("compare\n7{0}{other}{0}x", self.delimiter);
        }
        let notes =
            ["easy", "café", "", "a 5\" grid", "one, two; three", "two\nlines", "\"so\" hard"];
        dice.pick(&notes).into()
    }

    fn row(&self, cells: Vec<String>) -> String {
        let quoted = |cell: String| {
            // Many programs leave an inch mark bare.
            let needs_quotes =
                cell.contains(self.delimiter) || cell.contains('\n') || cell.starts_with('"');
            if needs_quotes || self.quotes_all {
                format!("\"{}\"", cell.replace('"', "\"\""))
            } else {
                cell
            }
        };
        cells.into_iter().map(quoted).collect::<Vec<_>>().join(self.delimiter) + "\n"
    }
}
