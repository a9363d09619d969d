//! Protecting a data set that the shell has put in the place of an output's name.
//!
//! In `check --clean data/*.txt`, the first file of the set becomes the value of `--clean`. That looks
//! just like the second run of `check --clean data/clean.txt data/raw.txt`. So such a file may only be
//! replaced by the same bytes, or by a report of its own kind.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ninefold::{Hints, Reader, StreamErrorKind};

use crate::cli::input::Sources;

/// So many of a file's first records show whether it holds puzzles.
const RECORDS_LOOKED_AT: usize = 32;

pub(super) struct Guard {
    older: BufReader<File>,
    /// The input that follows it on the command line.
    neighbour: PathBuf,
    has_compared: bool,
}

impl Guard {
    /// `None` if nothing suggests that `path` was meant as one of `inputs`.
    pub fn of(path: &Path, inputs: &Sources, hints: &Hints) -> io::Result<Option<Self>> {
        let arguments: Vec<PathBuf> = crate::cli::arguments().iter().map(PathBuf::from).collect();
        let is_sibling = |input: &Path| {
            inputs.has(input)
                && input.parent() == path.parent()
                && input.extension() == path.extension()
        };
        let pair = arguments.windows(2).find(|pair| pair[0] == path && is_sibling(&pair[1]));
        let Some(pair) = pair.filter(|_| path.is_file() && holds_puzzles(path, hints)) else {
            return Ok(None);
        };
        let older = BufReader::new(File::open(path)?);
        Ok(Some(Self { older, neighbour: pair[1].clone(), has_compared: false }))
    }

    /// Fails unless the file goes on with `bytes`. Returns `false` if it needs no more guarding.
    pub fn admit(&mut self, bytes: &[u8]) -> Result<bool> {
        if !bytes.is_empty() && !std::mem::replace(&mut self.has_compared, true) {
            let header = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
            if is_header_of_report(header) && self.older.fill_buf()?.starts_with(header) {
                return Ok(false);
            }
        }
        let mut older = Vec::new();
        self.older.by_ref().take(bytes.len() as u64).read_to_end(&mut older)?;
        if older == bytes { Ok(true) } else { self.refuse() }
    }

    /// Fails if the file has more than was written.
    pub fn finish(&mut self) -> Result<()> {
        if self.older.fill_buf()?.is_empty() { Ok(()) } else { self.refuse() }
    }

    fn refuse<T>(&self) -> Result<T> {
        bail!(
            "it holds puzzles, and stands before {} as if a pattern such as * had named both; put the inputs first, or give --force",
            self.neighbour.display()
        )
    }
}

/// Whether `header` is that of rows which differ from run to run, or which only tell of other files.
fn is_header_of_report(header: &[u8]) -> bool {
    header.starts_with(b"file,line,") || header.trim_ascii_end().ends_with(b"ninefold_time_ns")
}

/// Whether one of the file's first records has a blank. An earlier run's solutions have none.
fn holds_puzzles(path: &Path, hints: &Hints) -> bool {
    let (mut records, mut has_puzzle) = (0, false);
    let read = Reader::open(path).hints(hints.clone()).threads(1).for_each(|record| {
        let grid = record.puzzle().map(|puzzle| puzzle.to_grid());
        has_puzzle = grid.is_ok_and(|grid| grid.clues() < grid.size().pow(2));
        records += 1;
        let is_enough = has_puzzle || records == RECORDS_LOOKED_AT;
        if is_enough { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    });
    has_puzzle || read.is_err_and(|error| error.kind() == StreamErrorKind::Ambiguous)
}
