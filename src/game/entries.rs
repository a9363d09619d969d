//! What a player has entered on a board.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The entry of each cell that has one, by its number from 0. An entry is a digit such as `5`, or notes such as `n137`.
/// Among changes, an empty one erases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entries(BTreeMap<usize, String>);

impl Entries {
    /// What [`Entries::from_json`] takes.
    pub const RULE: &str =
        r#"a JSON object of entries by their cells, such as {"0": "5", "80": "n137"}"#;

    pub fn from_json(json: &str) -> Option<Self> {
        let is_digit = |byte: &u8| matches!(byte, b'1'..=b'9');
        let is_sound = |entry: &String| match entry.as_bytes() {
            [] => true,
            [digit] => is_digit(digit),
            [b'n', notes @ ..] => notes.iter().all(is_digit) && notes.is_sorted_by(|a, b| a < b),
            _ => false,
        };
        serde_json::from_str(json).ok().filter(|entries: &Self| entries.0.values().all(is_sound))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether each is in a cell that `skeleton` leaves blank.
    pub fn fit(&self, skeleton: &str) -> bool {
        self.0.keys().all(|&cell| skeleton.as_bytes().get(cell) == Some(&b'.'))
    }

    pub fn apply(&mut self, changes: Self) {
        self.0.extend(changes.0);
        self.0.retain(|_, entry| !entry.is_empty());
    }

    /// The number of its digits, and then that of all its entries.
    fn fullness(&self) -> (usize, usize) {
        (self.0.values().filter(|entry| entry.len() == 1).count(), self.0.len())
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        self.0.iter().all(|(cell, entry)| whole.0.get(cell) == Some(entry))
    }
}

/// Several copies of one board from the fullest on, without those that are a part of another. Of two that are equally full,
/// the earlier comes first.
pub(super) fn by_fullness(copies: impl IntoIterator<Item = Entries>) -> Vec<Entries> {
    /// No player has begun one board more often, and a client must not fill the disk.
    const MOST_COPIES: usize = 20;

    let mut copies: Vec<Entries> = copies.into_iter().collect();
    copies.sort_by_key(|copy| std::cmp::Reverse(copy.fullness()));
    let mut kept: Vec<Entries> = Vec::new();
    for copy in copies {
        if kept.len() < MOST_COPIES && !kept.iter().any(|fuller| copy.is_part_of(fuller)) {
            kept.push(copy);
        }
    }
    kept
}
