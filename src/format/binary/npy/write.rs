//! From lines of grids to an array of bytes, with a row for each.

use std::io::{self, Write};

use super::INVALID;
use crate::format::cells::Cells;
use crate::format::notation::Notation;
use crate::format::spool::{Emit, Spool};
use crate::format::text::lines;
use crate::grid::Sudoku;

/// The header counts the rows, so they wait in a spool.
pub(in crate::format) struct NpyWriter {
    rows: Spool,
    count: u64,
    /// That of the first grid.
    width: Option<usize>,
    /// What fills each row before that.
    early: Vec<u8>,
}

impl NpyWriter {
    pub fn new() -> Self {
        Self { rows: Spool::new(), count: 0, width: None, early: Vec::new() }
    }

    /// A verdict in place of a grid is a row of zeros.
    pub fn push(&mut self, text: &[u8], notation: &Notation) -> io::Result<()> {
        let mut cells = Cells::default();
        for line in lines(text) {
            self.count += 1;
            if let Some(grid) = Sudoku::from_symbols(line).filter(|_| notation.is_plain) {
                self.push_row(&grid.0)?;
            } else if notation.read_any(line, &mut cells).is_ok() {
                self.push_row(&cells.values)?;
            } else {
                let filler = if line == b"INVALID" { INVALID } else { 0 };
                match self.width {
                    Some(width) => self.rows.write_all(&vec![filler; width])?,
                    None => self.early.push(filler),
                }
            }
        }
        Ok(())
    }

    fn push_row(&mut self, values: &[u8]) -> io::Result<()> {
        if self.settle_width(values.len())? != values.len() {
            return Err(io::Error::other("one array cannot hold both clues and pencilmarks"));
        }
        self.rows.write_all(values)
    }

    /// Returns the width, which is `own` unless it has been settled before.
    fn settle_width(&mut self, own: usize) -> io::Result<usize> {
        for filler in self.early.drain(..) {
            self.rows.write_all(&vec![filler; own])?;
        }
        Ok(*self.width.get_or_insert(own))
    }

    /// `cells` is the width of an array without a grid.
    pub fn finish(mut self, cells: usize, emit: Emit<'_>) -> io::Result<()> {
        /// NumPy starts the items at a multiple of 64 bytes. Any two numbers fit in this.
        const TEXT_LENGTH: usize = 128 - 10;

        let (width, count) = (self.settle_width(cells)?, self.count);
        let text =
            format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({count}, {width}), }}");
        let text = format!("{text:<0$}\n", TEXT_LENGTH - 1);
        emit(&[b"\x93NUMPY\x01\x00", &[TEXT_LENGTH as u8, 0][..], text.as_bytes()].concat())?;
        self.rows.replay_bytes(emit)
    }
}
