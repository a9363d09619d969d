//! How values are written.

use std::str::FromStr;
use std::sync::{Arc, LazyLock, OnceLock};

use super::GridError;

/// An alphabet: the symbols of the values 1, 2, 3 and so on. It is cheap to clone.
///
/// It parses from its characters, among which `a-z` is a range.
///
/// ```
/// let hex: ninefold::Symbols = "0-9A-F".parse()?;
/// assert_eq!((hex.iter().len(), hex.get(1), hex.get(16)), (16, Some("0"), Some("F")));
/// assert_eq!("♠♥♦♣".parse::<ninefold::Symbols>()?.get(2), Some("♥"));
/// # Ok::<(), ninefold::GridError>(())
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Symbols(Arc<Spellings>);

#[derive(Debug, PartialEq, Eq)]
struct Spellings {
    names: Vec<String>,
    /// Whether a symbol can be longer than one character, so that cells need spaces between them.
    is_spaced: bool,
    /// The byte of each value and of a blank, if each symbol is just one.
    bytes: Option<[u8; 256]>,
}

impl PartialEq for Symbols {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.names == other.0.names
    }
}

impl Symbols {
    /// The symbol of `value`, if the alphabet has one.
    pub fn get(&self, value: u8) -> Option<&str> {
        self.0.names.get(usize::from(value).checked_sub(1)?).map(String::as_str)
    }

    /// The symbols, in the order of their values.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.names.iter().map(String::as_str)
    }

    /// `1` to `9` and then capitals, or numbers where those do not suffice.
    pub(crate) fn usual(size: usize) -> Self {
        static BY_SIZE: [OnceLock<Symbols>; 65] = [const { OnceLock::new() }; 65];
        let characters = || Self::first_of(('1'..='9').chain('A'..='Z'), size);
        BY_SIZE[size].get_or_init(|| characters().unwrap_or_else(|| Self::numbers(1, size))).clone()
    }

    pub(crate) fn digits() -> &'static Self {
        static DIGITS: LazyLock<Symbols> = LazyLock::new(|| Symbols::usual(9));
        &DIGITS
    }

    /// The first `size` of `characters`, if there are as many.
    pub(crate) fn first_of(characters: impl Iterator<Item = char>, size: usize) -> Option<Self> {
        Some(Self::new(characters.take(size).map(String::from).collect()))
            .filter(|symbols| symbols.iter().len() == size)
    }

    pub(crate) fn numbers(first: usize, size: usize) -> Self {
        Self::new((first..first + size).map(|number| number.to_string()).collect())
    }

    fn new(names: Vec<String>) -> Self {
        let byte_of =
            |value: usize| names.get(value.wrapping_sub(1)).map_or(b'.', |name| name.as_bytes()[0]);
        let bytes = names.iter().all(|name| name.len() == 1).then(|| std::array::from_fn(byte_of));
        let is_spaced = names.iter().any(|name| name.chars().nth(1).is_some());
        Self(Arc::new(Spellings { names, is_spaced, bytes }))
    }

    pub(crate) fn is_spaced(&self) -> bool {
        self.0.is_spaced
    }

    /// The byte that stands for each value, and a dot for 0. `None` if a symbol takes more.
    #[inline]
    pub(crate) fn bytes(&self) -> Option<&[u8; 256]> {
        self.0.bytes.as_ref()
    }

    /// The symbol of `value`, or that of a blank for 0.
    pub(crate) fn or_blank(&self, value: u8) -> &str {
        self.get(value).unwrap_or(".")
    }
}

impl FromStr for Symbols {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        let refuse = |why: String| Err(GridError::Symbols(why));
        let (written, mut characters) = (text.chars().collect::<Vec<char>>(), Vec::new());
        let mut rest = &written[..];
        while let [first, tail @ ..] = rest {
            let last;
            (last, rest) =
                if let ['-', last, tail @ ..] = tail { (last, tail) } else { (first, tail) };
            if first > last {
                return refuse(format!("the range {first:?} to {last:?} runs backward"));
            }
            characters.extend((*first..=*last).take(65));
        }
        if !(4..=64).contains(&characters.len()) {
            return refuse("an alphabet has 4 to 64 symbols, such as 1-9, 0-9A-F or A-P".into());
        }
        for (index, &symbol) in characters.iter().enumerate() {
            if symbol.is_whitespace() || symbol.is_control() || ".,;|\"".contains(symbol) {
                return refuse(format!(
                    "{symbol:?} cannot be a symbol: it marks blanks or parts cells"
                ));
            }
            if characters[..index].contains(&symbol) {
                return refuse(format!("the symbol {symbol:?} is given twice"));
            }
        }
        Ok(Self::new(characters.into_iter().map(String::from).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_alphabet_says_why() {
        for (text, why) in [
            ("1-16", "4 to 64"),
            ("9-1", "backward"),
            ("1-91", "twice"),
            ("a,b,c,d", "parts cells"),
            ("!-\u{10ffff}", "4 to 64"),
            ("", "4 to 64"),
        ] {
            assert!(text.parse::<Symbols>().unwrap_err().to_string().contains(why), "{text}");
        }
        assert!("abc-".parse::<Symbols>().unwrap().iter().eq(["a", "b", "c", "-"]));
    }
}
