//! One table, as terminal text, Markdown or HTML. Every cell is text in all three.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

/// The side of its column on which a cell stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// For words.
    Left,
    /// For numbers.
    Right,
}

/// The column that stays in view while a page's table scrolls.
const NAMES: &str = "contestant";

/// Rows of plain text, which are escaped when they are written.
pub struct Table {
    pub(crate) title: String,
    /// The heading of each column, and how its cells stand.
    pub columns: Vec<(String, Align)>,
    /// The cells of each row.
    pub rows: Vec<Vec<String>>,
    /// The column whose cells a page shows under the contestants' names.
    remarks: Option<&'static str>,
}

impl Table {
    /// A column whose name starts with `>` is aligned right.
    pub fn new(title: impl Into<String>, columns: &[&str]) -> Self {
        let column = |name: &&str| {
            name.strip_prefix('>')
                .map_or((name.to_string(), Align::Left), |name| (name.into(), Align::Right))
        };
        Self {
            title: title.into(),
            columns: columns.iter().map(column).collect(),
            rows: Vec::new(),
            remarks: None,
        }
    }

    /// Moves a column to right behind the contestants' names, where a phone shows it without scrolling.
    pub(crate) fn with_early(mut self, name: &str) -> Self {
        let place = |name: &str| self.columns.iter().rposition(|(own, _)| own == name);
        let names = self.columns.iter().position(|(own, _)| own == NAMES);
        if let Some((names, moved)) = names.zip(place(name)).filter(|(names, moved)| names < moved)
        {
            self.columns[names + 1..=moved].rotate_right(1);
            self.rows.iter_mut().for_each(|row| row[names + 1..=moved].rotate_right(1));
        }
        self
    }

    /// Has a page show a column under the contestants' names, where it stays in view on a phone.
    pub(crate) fn with_remarks(self, name: &'static str) -> Self {
        Self { remarks: Some(name), ..self }
    }

    /// The header and the rows, without the columns that are empty in every row.
    fn cells(&self) -> Vec<Vec<(&str, Align)>> {
        let is_used = |&column: &usize| {
            self.rows.iter().any(|row| row.get(column).is_some_and(|cell| !cell.is_empty()))
        };
        let used: Vec<usize> = (0..self.columns.len()).filter(is_used).collect();
        let header = used
            .iter()
            .map(|&column| (self.columns[column].0.as_str(), self.columns[column].1))
            .collect();
        let body = self.rows.iter().map(|row| {
            used.iter()
                .map(|&column| (row.get(column).map_or("", String::as_str), self.columns[column].1))
                .collect()
        });
        [header].into_iter().chain(body).collect()
    }

    /// The title, the table and an empty line. A table without rows is nothing.
    pub fn to_text(&self, as_markdown: bool) -> String {
        if self.rows.is_empty() {
            return String::new();
        }
        let escape = if as_markdown { markdown_text } else { terminal_text };
        let cells: Vec<Vec<_>> = self
            .cells()
            .iter()
            .map(|row| row.iter().map(|&(cell, align)| (escape(cell), align)).collect())
            .collect();
        let width =
            |column: usize| cells.iter().map(|row| row[column].0.width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..cells[0].len()).map(width).collect();
        let mut text = if as_markdown {
            format!("**{}**\n\n", escape(&self.title))
        } else {
            escape(&self.title) + "\n"
        };
        for (index, row) in cells.iter().enumerate() {
            let pad = |(column, (cell, align)): (usize, &(String, Align))| {
                let padding = if as_markdown {
                    String::new()
                } else {
                    " ".repeat(widths[column] - cell.width())
                };
                if *align == Align::Left { format!("{cell}{padding}") } else { padding + cell }
            };
            let padded: Vec<String> = row.iter().enumerate().map(pad).collect();
            text += &if as_markdown {
                format!("| {} |\n", padded.join(" | "))
            } else {
                format!("  {}\n", padded.join("  ").trim_end())
            };
            if as_markdown && index == 0 {
                text.extend(
                    row.iter()
                        .map(|(_, align)| if *align == Align::Left { "|---" } else { "|--:" })
                        .chain(["|\n"]),
                );
            }
        }
        text + "\n"
    }

    pub(crate) fn to_html(&self) -> Markup {
        let mut cells = self.cells();
        let place = cells[0].iter().rposition(|&(name, _)| Some(name) == self.remarks);
        let remarks: Vec<&str> =
            cells.iter_mut().map(|row| place.map_or("", |place| row.remove(place).0)).collect();
        let names = cells[0].iter().position(|&(name, _)| name == NAMES).unwrap_or(0);
        html! {
            @if !self.rows.is_empty() {
                h3 { (self.title) }
                .scroll tabindex="0" { table {
                    thead { tr {
                        @for (column, &(cell, align)) in cells[0].iter().enumerate() {
                            th.number[align == Align::Right].name[column == names] { (cell) }
                        }
                    } }
                    tbody { @for (row, remark) in cells.iter().zip(remarks).skip(1) { tr {
                        @for (column, &(cell, align)) in row.iter().enumerate() {
                            td.number[align == Align::Right].name[column == names] {
                                @if column == names && !remark.is_empty() { span { (cell) } small { (remark) } } @else { (cell) }
                            }
                        }
                    } } }
                } }
            }
        }
    }
}

/// `text` without the control characters that a terminal would obey.
pub fn terminal_text(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// `text` with a backslash before each sign that Markdown would obey.
pub fn markdown_text(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&~$!".contains(c).then_some('\\').into_iter().chain([c]);
    terminal_text(text).chars().flat_map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_stay_text_and_empty_columns_go() {
        let mut table = Table::new("T", &["name", "unused", ">time"]);
        table.rows = vec![
            vec!["<b>x|\u{1b}".into(), String::new(), "1 µs".into()],
            vec!["y".into(), String::new(), "20 ms".into()],
        ];
        assert_eq!(
            table.to_text(false),
            "T\n  name     time\n  <b>x|\u{fffd}   1 µs\n  y       20 ms\n\n"
        );
        assert_eq!(
            table.to_text(true),
            "**T**\n\n| name | time |\n|---|--:|\n| \\<b\\>x\\|\u{fffd} | 1 µs |\n| y | 20 ms |\n\n"
        );
        assert!(table.to_html().into_string().contains(">&lt;b&gt;x|"));
    }
}
