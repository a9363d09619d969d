//! The lines that are no records: other text, and puzzles that are commented out.

use std::fmt;
use std::sync::Arc;

use crate::format::SkippedLines;

/// How many lines were skipped, and where the first are. It prints as lines of a summary.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Skipped {
    text: Places,
    puzzles: Places,
}

impl Skipped {
    pub fn lines_of_text(&self) -> u64 {
        self.text.count
    }

    pub fn commented_out(&self) -> u64 {
        self.puzzles.count
    }

    pub fn note(&mut self, file: &Arc<str>, lines: &SkippedLines) {
        self.text.note(file, &lines.text);
        self.puzzles.note(file, &lines.puzzles);
    }

    /// Adds the skipped lines that come next.
    pub fn add(&mut self, next: &Self) {
        self.text.add(&next.text);
        self.puzzles.add(&next.puzzles);
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.write(f, ["line of other text", "lines of other text"])?;
        self.puzzles.write(f, ["commented-out puzzle", "commented-out puzzles"])
    }
}

type Place = (Arc<str>, u64);

/// The number of some lines, and the places of the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Places {
    count: u64,
    first: Vec<Place>,
    last: Option<Place>,
}

impl Places {
    const SHOWN: usize = 3;

    fn note(&mut self, file: &Arc<str>, lines: &[u64]) {
        for &line in lines {
            let place = (file.clone(), line);
            self.add(&Self { count: 1, first: vec![place.clone()], last: Some(place) });
        }
    }

    /// One line of JSON may have many skipped values, and counts once.
    fn add(&mut self, next: &Self) {
        let shared = usize::from(self.last.is_some() && self.last.as_ref() == next.first.first());
        self.count += next.count - shared as u64;
        self.first.extend_from_slice(&next.first[shared..]);
        self.first.truncate(Self::SHOWN);
        self.last = next.last.clone().or(self.last.take());
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, [one, many]: [&str; 2]) -> fmt::Result {
        let places = self.first.iter().map(|(file, line)| format!("{file}:{line}"));
        let places = places.collect::<Vec<_>>().join(", ");
        let more = if self.count > self.first.len() as u64 { " and more" } else { "" };
        match self.count {
            0 => Ok(()),
            1 => writeln!(f, "Skipped 1 {one}: {places}"),
            count => writeln!(f, "Skipped {count} {many}: {places}{more}"),
        }
    }
}
