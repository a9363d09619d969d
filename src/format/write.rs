//! Writing a grid.

use crate::grid::Sudoku;

/// How a grid is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// All cells on one line
    Line,
    /// Bare rows
    Grid,
    /// Rows with the boxes drawn, for people
    Pretty,
}

/// Appends `grid` and its final line feed.
#[inline]
pub fn push_grid(out: &mut Vec<u8>, grid: &Sudoku, format: Format) {
    let symbols = grid.to_line();
    match format {
        Format::Line => {
            out.extend_from_slice(&symbols);
            out.push(b'\n');
        }
        Format::Grid => symbols.chunks(9).for_each(|row| {
            out.extend_from_slice(row);
            out.push(b'\n');
        }),
        Format::Pretty => push_pretty(out, &symbols),
    }
}

fn push_pretty(out: &mut Vec<u8>, symbols: &[u8]) {
    const RULER: &[u8] = b"+-------+-------+-------+\n";
    for band in symbols.chunks(27) {
        out.extend_from_slice(RULER);
        for row in band.chunks(9) {
            for triad in row.chunks(3) {
                out.extend_from_slice(&[
                    b'|', b' ', triad[0], b' ', triad[1], b' ', triad[2], b' ',
                ]);
            }
            out.extend_from_slice(b"|\n");
        }
    }
    out.extend_from_slice(RULER);
}
