//! The charts, as SVG. Each is small enough to read on a phone, and carries its own legend.

mod canvas;
mod names;
mod of_history;
mod of_run;

pub(super) use self::of_history::track;
pub use self::of_run::throughput;
pub(super) use self::of_run::{cactus, head_to_head, time_against};
