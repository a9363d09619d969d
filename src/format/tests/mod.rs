//! The readers, from bytes to records, however the bytes arrive.

mod faults;
mod forms;
mod properties;

use std::io::{self, Read};

use super::*;
use crate::stream::Reader;

const A: &str = ".....9..6..2.74.......1.8...43.....8....8..17.....5...57..2...3..83....12......75";
const B: &str = ".6...5.7.3.......1...9.15..9...4..........9...527..3....1....63....6..5...43.8...";
const C: &str = ".1...5.8.9.3..7.....2...5.6.....1....4.7...29.9..2..676..3.4.......5....5.....3..";
/// The solution of `A`.
const FULL: &str =
    "814539726362874159759216834143762598925483617687195342576921483498357261231648975";

fn rows(puzzle: &str) -> String {
    puzzle.as_bytes().chunks(9).map(|row| format!("{}\n", String::from_utf8_lossy(row))).collect()
}

/// Gives at most `step` bytes for each read.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Read::take(&mut self.bytes, self.step as u64).read(buffer)
    }
}

/// Each record as `line: puzzle` or `line: cause`.
fn read_hinted(
    bytes: &[u8],
    step: usize,
    size: usize,
    is_live: bool,
    hints: Hints,
) -> Result<Vec<String>, StreamError> {
    let (data, mut all) = (Trickle { bytes, step }, Vec::new());
    let reader = if is_live { Reader::live("in", data) } else { Reader::new("in", data) };
    reader.hints(hints).threads(1).batch_size(size).for_each(|record| {
        all.push(match record.content() {
            Ok(_) => format!("{}: {}", record.line(), record.puzzle().unwrap()),
            Err(fault) => format!("{}: {}", fault.line, fault.cause),
        });
        Ok(())
    })?;
    Ok(all)
}

fn read_as(
    bytes: &[u8],
    step: usize,
    size: usize,
    is_live: bool,
) -> Result<Vec<String>, StreamError> {
    read_hinted(bytes, step, size, is_live, Hints::default())
}

/// Reads a file, and checks that the sizes of reads and chunks make no difference.
#[track_caller]
fn try_read(text: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let read =
        |step, size| read_as(text.as_ref(), step, size, false).map_err(|error| error.to_string());
    let whole = read(usize::MAX, 4096);
    for (step, size) in [(3, 1), (100, 2)] {
        assert_eq!(
            read(step, size),
            whole,
            "step {step} of {:?}",
            String::from_utf8_lossy(text.as_ref())
        );
    }
    whole
}

#[track_caller]
fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    try_read(&text)
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(text.as_ref())))
}

/// The records without their line numbers.
#[track_caller]
fn contents(text: impl AsRef<[u8]>) -> Vec<String> {
    read(text).iter().map(|record| record.split_once(": ").unwrap().1.into()).collect()
}

fn at(line: usize, content: &str) -> String {
    format!("{line}: {content}")
}
