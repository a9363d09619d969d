//! What players are called.

use super::Refusal;
use crate::grid::Random;

const GUEST: &str = "Guest ";
const LONGEST: usize = 32;

/// Such as `Guest Quiet Heron 42`.
pub(super) fn for_guest(seed: u64) -> String {
    const MOODS: [&str; 16] = [
        "Bold", "Brisk", "Calm", "Clever", "Deft", "Eager", "Gentle", "Jolly", "Keen", "Lucky",
        "Merry", "Nimble", "Patient", "Quiet", "Steady", "Wise",
    ];
    const ANIMALS: [&str; 16] = [
        "Badger", "Crane", "Finch", "Fox", "Gecko", "Hare", "Heron", "Ibis", "Lynx", "Marten",
        "Newt", "Otter", "Owl", "Seal", "Stoat", "Wren",
    ];
    let mut random = Random::new(seed, 0);
    format!(
        "{GUEST}{} {} {}",
        MOODS[random.below(16)],
        ANIMALS[random.below(16)],
        10 + random.below(90)
    )
}

pub(super) fn check_username(name: &str) -> Result<(), Refusal> {
    // These do not show, or turn the text around them, and so let one name pass for another.
    let is_hidden = |c: char| {
        c.is_control()
            || (c.is_whitespace() && c != ' ')
            || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    if !(1..=LONGEST).contains(&name.chars().count()) {
        Err(Refusal::bad(format!("A name has 1 to {LONGEST} characters.")))
    } else if name.contains(is_hidden) || name.split(' ').any(str::is_empty) {
        Err(Refusal::bad(
            "A name has no invisible characters, and spaces only singly between words.",
        ))
    } else if name.get(..GUEST.len()).is_some_and(|start| start.eq_ignore_ascii_case(GUEST)) {
        Err(Refusal::bad("Names that start with the word Guest are kept for guests."))
    } else {
        Ok(())
    }
}
