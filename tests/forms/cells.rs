//! The ways to write cells, and to damage them.

use crate::dice::Dice;

/// How the cells of one file are written.
#[derive(Clone, Copy)]
pub struct Style {
    pub separator: &'static str,
    pub blank: &'static str,
    pub has_floats: bool,
    /// Whether 10 is written as `A`.
    pub has_letters: bool,
}

impl Style {
    pub fn packed(size: usize, dice: &mut Dice) -> Self {
        let blanks = [".", ".", ".", "0", "0", "_", "-", "*", "x", "X"];
        let blank = dice.pick(&blanks[..if size == 9 { blanks.len() } else { 5 }]);
        Self { separator: "", blank, has_floats: false, has_letters: true }
    }

    pub fn delimited(size: usize, separator: &'static str, dice: &mut Dice) -> Self {
        let has_floats = dice.one_in(5);
        let blank = match dice.below(4) {
            0 if [",", ";", "\t"].contains(&separator) => "",
            _ if has_floats => dice.pick(&["0.0", "NaN", "nan", "-1.0"]),
            1 => dice.pick(&["-1", "?", "null", "None", "NaN"]),
            _ => Self::packed(size, dice).blank,
        };
        Self { separator, blank, has_floats, has_letters: !has_floats && dice.one_in(2) }
    }

    pub fn any(size: usize, dice: &mut Dice) -> Self {
        match dice.pick(&["", "", "", "", " ", " ", ",", ", ", ";", "\t"]) {
            "" => Self::packed(size, dice),
            separator => Self::delimited(size, separator, dice),
        }
    }

    pub fn cells(&self, values: &[u8]) -> Vec<String> {
        let cell = |&value: &u8| match value {
            0 => self.blank.into(),
            _ if self.has_floats => format!("{value}.0"),
            10.. if self.has_letters => char::from(b'A' + value - 10).into(),
            _ => value.to_string(),
        };
        values.iter().map(cell).collect()
    }

    /// The cells of `values`. If they are to be broken, one is lost, doubled or mistyped.
    pub fn damaged(&self, values: &[u8], is_broken: bool, dice: &mut Dice) -> Vec<String> {
        let mut cells = self.cells(values);
        let at = dice.below(cells.len());
        match dice.below(3) {
            _ if !is_broken => {}
            0 => drop(cells.remove(at)),
            1 => cells.insert(at, cells[at].clone()),
            _ => cells[at] = dice.pick(&["%", "z", "é"]).into(),
        }
        cells
    }

    pub fn text(&self, values: &[u8], is_broken: bool, dice: &mut Dice) -> String {
        self.damaged(values, is_broken, dice).join(self.separator)
    }
}
