//! One puzzle on each line.

use crate::cells::Style;
use crate::dice::Dice;
use crate::sample::{self, Puzzle, Sample};

pub fn write(dice: &mut Dice) -> Sample {
    let size = sample::size(dice);
    let mut puzzles = sample::puzzles(size, 3, dice);
    let style = Style::any(size, dice);
    let (form, indent) = (dice.below(10), dice.pick(&["", "", "", "  "]));
    let line_end = dice.pick(&["\n", "\n", "\n", "\n\n"]);
    let mut text = sample::preamble(dice);
    for (index, puzzle) in puzzles.iter_mut().enumerate() {
        let cells = style.text(&puzzle.clues, puzzle.is_broken, dice);
        let line = match form {
            _ if puzzle.is_broken && dice.one_in(4) => {
                dice.pick(&["NO SOLUTION", "MULTIPLE SOLUTIONS", "INVALID", "LIMIT REACHED"]).into()
            }
            _ if !style.separator.is_empty() => cells,
            0 => format!("p{index} {cells}"),
            1 => format!("{cells} {}.5 hard", index % 11),
            2 => format!("{cells} {}", style.text(&puzzle.solution, false, dice)),
            3 => format!("{cells} #{index}"),
            4 if size == 9 => hodoku(puzzle, dice),
            5 if size == 9 => pencilmarks(puzzle, dice),
            _ => cells,
        };
        text += &format!("{indent}{line}{line_end}");
        text += if dice.one_in(30) { "# a remark\n" } else { "" };
    }
    Sample::new(text, puzzles)
}

fn hodoku(puzzle: &mut Puzzle, dice: &mut Dice) -> String {
    puzzle.delete_candidates(dice.pick(&[0, 1, 5, 27]), dice);
    let style = Style { blank: ".", ..Style::packed(9, dice) };
    let cells = style.damaged(&puzzle.clues, puzzle.is_broken, dice).into_iter();
    let mark = |cell: String| if cell != "." && dice.one_in(3) { format!("+{cell}") } else { cell };
    let deletion =
        |&(cell, value): &(usize, u8)| format!("{value}{}{}", cell / 9 + 1, cell % 9 + 1);
    let deleted: Vec<String> = puzzle.deleted.iter().map(deletion).collect();
    format!(":0100:3:{}:{}:317 318::", cells.map(mark).collect::<String>(), deleted.join(" "))
}

fn pencilmarks(puzzle: &mut Puzzle, dice: &mut Dice) -> String {
    puzzle.delete_candidates(100, dice);
    let places = |mask: u64| (1..=9).map(move |value| value * (mask >> (value - 1) & 1) as u8);
    let marks: Vec<u8> = puzzle.candidates().into_iter().flat_map(places).collect();
    Style { blank: ".", ..Style::packed(9, dice) }.text(&marks, puzzle.is_broken, dice)
}
