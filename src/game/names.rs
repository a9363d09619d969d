//! What players are called.

use ninefold::Random;
use unicode_segmentation::UnicodeSegmentation;

use super::Refusal;

const GUEST: &str = "Guest";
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
        "{GUEST} {} {} {}",
        MOODS[random.below(16)],
        ANIMALS[random.below(16)],
        10 + random.below(90)
    )
}

/// These let one name pass for another. Most are Unicode's default ignorable code points.
#[rustfmt::skip]
fn is_hidden(c: char) -> bool {
    c.is_control() || (c.is_whitespace() && c != ' ') || matches!(u32::from(c),
        0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
        | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
        | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff)
}

/// An emoji such as a red heart or a family is written with selectors and joiners, which then hide nothing.
fn hides_something(grapheme: &str) -> bool {
    grapheme.contains(is_hidden) && emojis::get(grapheme).is_none()
}

/// `name` without the selector that only says how an emoji is drawn. Names that differ in no more are one name.
pub(super) fn bare(name: &str) -> String {
    name.replace('\u{fe0f}', "")
}

pub(super) fn check_username(name: &str) -> Result<(), Refusal> {
    if !(1..=LONGEST).contains(&name.chars().count()) {
        Err(Refusal::bad(format!("A name has 1 to {LONGEST} characters.")))
    } else if name.graphemes(true).any(hides_something) || name.split(' ').any(str::is_empty) {
        Err(Refusal::bad(
            "A name has no invisible characters, and spaces only singly between words.",
        ))
    } else if name.split(' ').next().is_some_and(|start| start.eq_ignore_ascii_case(GUEST)) {
        Err(Refusal::bad("Names that start with the word Guest are kept for guests."))
    } else {
        Ok(())
    }
}
