//! Writing an array of bytes, with a row for each answer.

use std::io::{self, Write};

use super::header::INVALID;
use crate::format::seekable::Seekable;
use crate::format::spool::Spool;

const UNEVEN: &str = "one array cannot hold grids of several sizes, or both clues and pencilmarks";

/// The rows of one batch.
#[derive(Default)]
pub(in crate::format) struct ArrayRows {
    /// Those that are grids, end to end.
    values: Vec<u8>,
    /// That of those grids, unless they differ.
    width: Option<usize>,
    is_uneven: bool,
    /// For each other row: where it stands among those values, and what fills it.
    fillers: Vec<(usize, u8)>,
}

impl ArrayRows {
    #[inline]
    pub fn push_grid(&mut self, values: &[u8]) {
        self.is_uneven |= *self.width.get_or_insert(values.len()) != values.len();
        self.values.extend_from_slice(values);
    }

    /// A record without a grid to give has a row of zeros, or of 255s if it is invalid.
    pub fn push_filler(&mut self, is_valid: bool) {
        self.fillers.push((self.values.len(), if is_valid { 0 } else { INVALID }));
    }

    pub fn len(&self) -> usize {
        self.values.len() + self.fillers.len()
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.fillers.clear();
        (self.width, self.is_uneven) = (None, false);
    }
}

/// The header counts the rows, so they wait in a spool.
pub(in crate::format) struct ArrayWriter {
    rows: Spool,
    /// That of the first grid.
    width: Option<usize>,
    /// What fills each row before that.
    early: Vec<u8>,
}

impl ArrayWriter {
    pub fn new() -> Self {
        Self { rows: Spool::new(), width: None, early: Vec::new() }
    }

    pub fn push(&mut self, rows: &ArrayRows) -> io::Result<()> {
        let Some(own) = rows.width.or(self.width) else {
            self.early.extend(rows.fillers.iter().map(|&(_, filler)| filler));
            return Ok(());
        };
        if rows.is_uneven || self.settle_width(own)? != own {
            return Err(io::Error::other(UNEVEN));
        }
        let mut start = 0;
        for &(end, filler) in &rows.fillers {
            self.rows.write_all(&rows.values[start..end])?;
            self.rows.write_all(&vec![filler; own])?;
            start = end;
        }
        self.rows.write_all(&rows.values[start..])
    }

    /// Returns the width, which is `own` unless it has been settled before.
    fn settle_width(&mut self, own: usize) -> io::Result<usize> {
        for filler in self.early.drain(..) {
            self.rows.write_all(&vec![filler; own])?;
        }
        Ok(*self.width.get_or_insert(own))
    }

    /// `cells` is the width of an array without a grid.
    pub fn finish(mut self, cells: usize, out: &mut dyn Write) -> io::Result<()> {
        /// NumPy starts the items at a multiple of 64 bytes. Any two numbers fit in this.
        const TEXT_LENGTH: usize = 128 - 10;
        const COPIED_AT_ONCE: usize = 256 << 10;

        let width = self.settle_width(cells)?;
        let count = self.rows.len() / width as u64;
        let text =
            format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({count}, {width}), }}");
        let text = format!("{text:<0$}\n", TEXT_LENGTH - 1);
        out.write_all(
            &[b"\x93NUMPY\x01\x00", &[TEXT_LENGTH as u8, 0][..], text.as_bytes()].concat(),
        )?;
        let mut rows = io::BufReader::with_capacity(COPIED_AT_ONCE, Seekable::of_spool(self.rows)?);
        io::copy(&mut rows, out).map(drop)
    }
}
