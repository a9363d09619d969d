//! Reports. They read a stored run, and never measure.

pub mod charts;
pub mod html;
pub mod summary_csv;
pub mod table;
pub mod tables;
mod units;
