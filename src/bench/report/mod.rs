//! Reports. They read a stored run, and never measure.

pub mod changes;
pub mod charts;
mod failures;
pub mod history;
mod html;
mod one_by_one;
mod puzzle_files;
pub mod story;
mod summary_csv;
pub mod table;
pub mod tables;
pub mod units;

use std::io;
use std::path::Path;

use super::run::Run;
use super::store;
use super::summary::Summary;

/// What the user has chosen to see. Contestants are named by their index.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// The two to compare puzzle by puzzle first. `None` takes the best two.
    pub duel: Option<[usize; 2]>,
    /// The one that the others are compared with.
    pub baseline: Option<usize>,
    /// The slowdown against the baseline, as a share, above which a contestant is marked.
    pub threshold: Option<f64>,
}

/// The name and the contents of each file that is made from a run's data, to be stored in `folder`.
pub fn files(
    run: &Run,
    summary: &Summary,
    view: View,
    folder: &Path,
) -> io::Result<[(&'static str, Vec<u8>); 4]> {
    let mut csv = Vec::new();
    summary_csv::write(run, summary, &mut csv)?;
    Ok([
        (store::SUMMARY, csv),
        (store::PAGE, html::page(run, summary, view).into()),
        (store::FAILURES, puzzle_files::failures(run, &folder.join(store::FAILURES)).into()),
        (store::SLOWEST, puzzle_files::slowest(run).into()),
    ])
}
