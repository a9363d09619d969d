//! A solved trace as text that a language model can be trained on.

use super::sentences::{Narrator, listed};
use super::trace::Trace;
use crate::grid::{Grid, Rules, Shape, Unit, values_in};

/// A puzzle with its rules, and the steps that solve it, in sentences.
///
/// ```
/// let lesson = ninefold::Trace::of(&"..4..32.3..41...".parse()?).lesson().unwrap();
/// assert!(lesson.prompt.contains("\n. . 4 .\n. 3 2 .\n"));
/// assert!(lesson.completion.starts_with("Hidden single: in box 1, only r1c2 can be 1, so r1c2 is 1.\n"));
/// assert!(lesson.completion.ends_with("\n1 4 3 2\n</answer>"));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lesson {
    /// The rules, the puzzle, and the request to solve it.
    pub prompt: String,
    /// A line for each step, and then the solution in `<answer>` tags.
    pub completion: String,
}

impl Lesson {
    /// The prompt and the completion, with an empty line between them.
    pub fn text(&self) -> String {
        format!("{}\n\n{}", self.prompt, self.completion)
    }
}

impl Trace {
    /// The path in sentences. `None` unless it ends in a solution.
    pub fn lesson(&self) -> Option<Lesson> {
        let (puzzle, solution) = (self.puzzle(), self.solution()?);
        let narrator = Narrator(puzzle.symbols());
        let steps: String = self.steps().iter().map(|step| narrator.tell(step) + "\n").collect();
        let blanks = match puzzle.has_pencilmarks() {
            true => "Each cell lists its candidates, with slashes between them",
            false => "A dot is a blank",
        };
        Some(Lesson {
            prompt: format!(
                "Solve this Sudoku. {}\n{blanks}, and r1c2 is the cell in row 1 and column 2.\n\n{}\n\
                 Go step by step, and then give the solved grid in answer tags.",
                rules_of(puzzle),
                rows_of(puzzle)
            ),
            completion: format!("{steps}<answer>\n{}</answer>", rows_of(&solution)),
        })
    }
}

/// A line for each row, with spaces between the cells. Most tokenizers then give each cell a token of its own.
fn rows_of(grid: &Grid) -> String {
    let has_pencilmarks = grid.has_pencilmarks();
    let of_cell = |cell: usize| match has_pencilmarks {
        true => {
            let candidates =
                values_in(grid.masks()[cell]).map(|it| grid.symbols().or_blank(it as u8 + 1));
            candidates.collect::<Vec<_>>().join("/")
        }
        false => grid.symbols().or_blank(grid.value(cell)).into(),
    };
    in_rows(grid.shape(), of_cell)
}

fn in_rows(shape: &Shape, of_cell: impl Fn(usize) -> String) -> String {
    let cells: Vec<String> = (0..shape.cells()).map(of_cell).collect();
    cells.chunks(shape.size()).map(|row| row.join(" ") + "\n").collect()
}

/// All that a reader must know to solve `puzzle`. Any unit but a row, a column, a box and a diagonal is given by its cells.
fn rules_of(puzzle: &Grid) -> String {
    let (shape, rules) = (puzzle.shape(), puzzle.shape().rules());
    let mut kinds = vec!["row".to_owned(), "column".into()];
    let mut others = String::new();
    for unit in 2 * shape.size()..shape.units().len() {
        let kind = match (shape.unit_name(unit), shape.box_size()) {
            (Unit::Box(_), Some((rows, columns))) => {
                format!("box of {rows} rows and {columns} columns")
            }
            (Unit::Diagonal(_), _) => "long diagonal".into(),
            (name, _) => {
                let cells = listed(shape.unit(unit).map(|cell| shape.pos(cell)), "and");
                others += &format!("\nThe cells of {name} are {cells}.");
                name.to_string().trim_end_matches(|it: char| !it.is_alphabetic()).into()
            }
        };
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    let digits = listed(puzzle.symbols().iter(), "and");
    let mut text = format!("Each {} holds {digits} once.{others}", listed(kinds, "and"));
    if rules.contains(Rules::ANTI_KNIGHT) {
        text += "\nCells that are a knight's move apart differ.";
    }
    if rules.contains(Rules::ANTI_KING) {
        text += "\nCells that touch at a corner differ.";
    }
    for group in shape.definition().groups.iter().filter(|group| group.len() < shape.size()) {
        let cells = listed(group.iter().map(|&cell| shape.pos(cell.into())), "and");
        text += &format!("\nThe cells {cells} differ.");
    }
    text
}
