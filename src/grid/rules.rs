//! The named rules of variants.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};
use std::str::FromStr;

use super::GridError;

/// A set of rules that change a [`Shape`](super::Shape). It parses from their names with commas between them.
///
/// ```
/// use ninefold::Rules;
///
/// let rules: Rules = "anti-knight,diagonal".parse()?;
/// assert_eq!(rules, Rules::DIAGONAL | Rules::ANTI_KNIGHT);
/// assert_eq!(rules.to_string(), "diagonal,anti-knight");
/// # Ok::<(), ninefold::GridError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Rules(u8);

const NAMES: [(Rules, &str); 6] = [
    (Rules::LATIN, "latin"),
    (Rules::DIAGONAL, "diagonal"),
    (Rules::WINDOKU, "windoku"),
    (Rules::DISJOINT, "disjoint"),
    (Rules::ANTI_KNIGHT, "anti-knight"),
    (Rules::ANTI_KING, "anti-king"),
];

impl Rules {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// There are no boxes. A jigsaw keeps its regions.
    pub const LATIN: Self = Self(1);
    /// Both long diagonals hold every value.
    pub const DIAGONAL: Self = Self(2);
    /// The windows hold every value. They are as large as boxes, and one cell from the edge and from each other.
    pub const WINDOKU: Self = Self(4);
    /// The cells at the same place in each box hold every value.
    pub const DISJOINT: Self = Self(8);
    /// Cells that are a knight's move apart differ.
    pub const ANTI_KNIGHT: Self = Self(16);
    /// Cells that touch at a corner differ.
    pub const ANTI_KING: Self = Self(32);

    /// Whether it has all of `others`.
    pub fn contains(self, others: Self) -> bool {
        self.0 & others.0 == others.0
    }

    pub(crate) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Each rule that it has, as a set of one.
    pub(crate) fn each(self) -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(rule, _)| rule).filter(move |&rule| self.contains(rule))
    }
}

impl BitOr for Rules {
    type Output = Self;

    fn bitor(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }
}

impl BitOrAssign for Rules {
    fn bitor_assign(&mut self, others: Self) {
        self.0 |= others.0;
    }
}

impl FromStr for Rules {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        let mut rules = Self::NONE;
        for name in text.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let known = NAMES.iter().find(|(_, own)| own.eq_ignore_ascii_case(name));
            let Some(&(rule, _)) = known else {
                let all = NAMES.map(|(_, name)| name).join(", ");
                return Err(GridError::Rules(format!(
                    "there is no rule {name:?}; choose from {all}"
                )));
            };
            rules |= rule;
        }
        Ok(rules)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let own = NAMES.iter().filter(|&&(rule, _)| self.contains(rule));
        f.pad(&own.map(|&(_, name)| name).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({self})")
    }
}
