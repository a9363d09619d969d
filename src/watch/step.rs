//! A step of a recording, as the page's script reads it.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    #[default]
    Start,
    Forced,
    Guess,
    Reason,
    DeadEnd,
    Backtrack,
    Solution,
    End,
}

/// How a recording ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Verdict {
    Unique,
    Multiple,
    NoSolution,
    Cut,
}

/// One inference of a chain. The first is the assumption.
#[derive(Serialize)]
pub(super) struct Link {
    pub candidate: usize,
    /// Whether the candidate would be true.
    pub holds: bool,
    /// The candidates of the earlier links that it follows from.
    pub from: Vec<usize>,
    /// Why it would be true or false, after the name of the candidate.
    pub text: String,
}

/// A step changes the state of its `parent`. After a backtrack that is not the step before it, so the
/// page reaches any step through a short line of parents.
#[derive(Default, Serialize)]
pub(super) struct Step {
    pub kind: Kind,
    pub text: String,
    pub parent: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<usize>,
    /// Beside the rivals of those chosen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<usize>,
    /// The constraint that the step is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<usize>,
    /// The candidates that a technique rests on, unless it is a chain.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pattern: Vec<usize>,
    /// The cells of the units that hold the pattern, or those of a wing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub base: Vec<usize>,
    /// For locked candidates and fish, the cells of the crossing units that lose the digit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cover: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Where the grid shows a second solution, the candidates that the first has instead.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<usize>,
    /// The cells of the clues that break a rule together.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clashes: Vec<usize>,
    /// Only the last step has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    pub depth: usize,
    pub nodes: u64,
    pub guesses: u64,
}
