//! `failures.txt` and `slowest.txt`: puzzles as they were measured, each under a comment.

use super::table::terminal_text;
use super::units;
use crate::bench::run::{Entry, Run};

/// For each contestant, corpus and mode.
const SLOWEST_WRITTEN: usize = 10;

pub fn failures(run: &Run) -> String {
    let mut text = String::new();
    for series in &run.series {
        for (index, result) in series.results.iter().enumerate() {
            if let Some(fault) = result.fault() {
                let detail = result.detail.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                text += &commented(run, series.entry, index, &format!("{}{detail}", fault.name()));
            }
        }
    }
    text
}

pub fn slowest(run: &Run) -> String {
    let mut text = String::new();
    for series in run.sound_series() {
        for (index, ns) in series.slowest(SLOWEST_WRITTEN) {
            text += &commented(run, series.entry, index, &units::time(ns as f64));
        }
    }
    text
}

fn commented(run: &Run, entry: Entry, index: usize, remark: &str) -> String {
    let (contestant, corpus) =
        (run.contestant_name(entry.contestant), run.corpus_name(entry.corpus));
    let source = run.source_of(entry.corpus, index);
    let comment = format!("{contestant}, mode {}, {source} of {corpus}: {remark}", entry.mode);
    format!("# {}\n{}\n", terminal_text(&comment), run.puzzles[entry.corpus][index].text)
}
