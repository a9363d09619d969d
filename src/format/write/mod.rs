//! Writing answers and records, in any form.
//!
//! A [`Plan`] says how the batches of one input are written, and a worker follows it to make an [`Encoded`]
//! batch. The [`OrderedWriter`] joins those into one file.

mod as_they_came;
mod ordered;
mod plan;
mod rows;
mod staged;

pub(crate) use self::ordered::OrderedWriter;
pub(crate) use self::plan::{Encoded, Plan, Subject, Writing};
pub(crate) use self::rows::push_report_row;
