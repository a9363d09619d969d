//! The parts of the benchmark lab, from which the commands `bench`, `report` and `diff` are built. For a
//! comparison of strategies, [`Bench`](crate::Bench) is all that is needed.
//!
//! [`measure`] makes a [`Run`](run::Run), which [`store`] writes into a folder and reads back. [`summary`] and
//! [`baseline`] draw conclusions from one run, [`diff`] and [`history`] from several, and [`report`] shows them.

pub use crate::bench::{baseline, diff, history, measure, report, run, store, summary, verdict};
