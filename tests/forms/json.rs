//! JSON Lines and JSON documents.

use serde_json::{Value, json};

use crate::cells::Style;
use crate::dice::Dice;
use crate::sample::{self, Puzzle, Sample};

#[derive(Clone, Copy)]
enum GridForm {
    Text(Style),
    List(Style),
    Rows(Style),
}

impl GridForm {
    fn new(size: usize, dice: &mut Dice) -> Self {
        let blank = dice.pick(&["0", "0", "null", "-1", "."]);
        let numbers =
            Style { separator: ",", blank, has_floats: dice.one_in(6), has_letters: false };
        match dice.below(4) {
            0 => Self::List(numbers),
            1 => Self::Rows(numbers),
            _ => Self::Text(Style::packed(size, dice)),
        }
    }

    fn value(self, values: &[u8], is_broken: bool, dice: &mut Dice) -> Value {
        let (Self::Text(style) | Self::List(style) | Self::Rows(style)) = self;
        let cells = style.damaged(values, is_broken, dice);
        let list = |cells: &[String]| -> Value {
            cells
                .iter()
                .map(|cell| cell.parse().unwrap_or_else(|_| json!(cell)))
                .collect::<Vec<Value>>()
                .into()
        };
        match self {
            Self::Text(_) => cells.concat().into(),
            Self::List(_) => list(&cells),
            Self::Rows(_) => cells.chunks(values.len().isqrt()).map(list).collect(),
        }
    }
}

pub fn write(dice: &mut Dice) -> Sample {
    let size = sample::size(dice);
    let puzzles = sample::puzzles(size, 3, dice);
    let (form, is_document) = (GridForm::new(size, dice), dice.one_in(2));
    let record_form = dice.below(if is_document { 5 } else { 4 });
    let key = dice.pick(&["puzzle", "grid", "question", "value"]);
    let record = |(index, puzzle): (usize, &Puzzle)| {
        let clues = form.value(&puzzle.clues, puzzle.is_broken, dice);
        let solution = form.value(&puzzle.solution, false, dice);
        match record_form {
            0 => json!({ key: clues }),
            1 => json!({ "id": index, key: clues, "solution": solution, "note": "a \"b\", [c]" }),
            2 => json!({ "answer": solution, "metadata": { key: clues, "tags": ["easy", 3] } }),
            3 => json!({ "id": format!("p{index}"), key: clues, "rating": 2.5 }),
            _ => clues,
        }
    };
    let records: Vec<Value> = puzzles.iter().enumerate().map(record).collect();
    if !is_document {
        let text = records.iter().map(|record| format!("{record}\n")).collect();
        return Sample::new(text, puzzles);
    }
    let document = match dice.below(4) {
        0 => json!({ "name": "club", "puzzles": records, "version": 2 }),
        1 => json!({ "data": { "sets": [{ "level": "easy", "items": records }] } }),
        2 => (0..).map(|index| format!("p{index:05}")).zip(records).collect(),
        _ => records.into(),
    };
    let text = if dice.one_in(2) { format!("{document}\n") } else { format!("{document:#}\n") };
    Sample::new(text, puzzles)
}
