//! Statements about candidates.

use std::ops::Not;

/// That a candidate is true, or that it is false. A candidate's two literals are neighbours in number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Literal(pub u32);

impl Literal {
    #[inline(always)]
    pub fn holds(candidate: u32) -> Self {
        Self(2 * candidate)
    }

    #[inline(always)]
    pub fn is_out(candidate: u32) -> Self {
        Self(2 * candidate + 1)
    }

    #[inline(always)]
    pub fn candidate(self) -> u32 {
        self.0 / 2
    }

    #[inline(always)]
    pub fn rules_out(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
