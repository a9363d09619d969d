//! The lines of text that are no record, header or comment.

use std::fmt;
use std::sync::Arc;

/// How many lines were skipped, and where the first are. It prints as a line of a summary.
#[derive(Clone, Default)]
pub struct Skipped {
    count: u64,
    first: Vec<Place>,
    last: Option<Place>,
}

type Place = (Arc<str>, u64);

impl Skipped {
    const PLACES_SHOWN: usize = 3;

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    pub(crate) fn note(&mut self, file: &Arc<str>, lines: &[u64]) {
        for &line in lines {
            let place = (file.clone(), line);
            self.add(&Self { count: 1, first: vec![place.clone()], last: Some(place) });
        }
    }

    /// Adds those that come next. One line of JSON may have many skipped values, and counts once.
    pub(crate) fn add(&mut self, next: &Self) {
        let shared = usize::from(self.last.is_some() && self.last.as_ref() == next.first.first());
        self.count += next.count - shared as u64;
        self.first.extend_from_slice(&next.first[shared..]);
        self.first.truncate(Self::PLACES_SHOWN);
        self.last = next.last.clone().or(self.last.take());
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.first.iter().map(|(file, line)| format!("{file}:{line}"));
        let places = places.collect::<Vec<_>>().join(", ");
        let more = if self.count > self.first.len() as u64 { " and more" } else { "" };
        match self.count {
            0 => Ok(()),
            1 => writeln!(f, "Skipped 1 line of other text: {places}"),
            count => writeln!(f, "Skipped {count} lines of other text: {places}{more}"),
        }
    }
}
