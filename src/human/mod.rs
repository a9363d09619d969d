//! Solving as a person does: the techniques, the rating that they give, and the trace of their steps.
//!
//! ```text
//! rate ---+-> ladder -+-> patterns ------+-> board -> cover
//! trace --+           +-> refute, links -+
//! ```
//!
//! All of it works on any shape. Only `singles`, a quick start for many classic puzzles, does not.
//! `explainer` is a second scale for classic grids, on the same board and patterns. `lesson` and
//! `sentences` put a trace into words.

mod board;
mod cover;
mod explainer;
mod focus;
mod ladder;
mod lesson;
mod links;
mod patterns;
mod rate;
mod refute;
mod sentences;
mod singles;
mod step;
#[cfg(test)]
mod tests;
mod trace;

pub use explainer::ExplainerRating;
pub(crate) use explainer::{
    Cores, Explainer, Number, Stopped, Walk, require_technique, techniques,
};
pub use lesson::Lesson;
pub use rate::{RateError, Rater, Rating, rate};
pub use step::{Candidate, Link, Step};
pub use trace::Trace;
