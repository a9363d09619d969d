//! The per-puzzle CSV. Only cells that can hold users' text go through the `csv` crate; the rest
//! are digits and fixed words, and are appended as they are.

use crate::format::{Fault, push_text_cell};
use crate::grid::Sudoku;
use crate::solver::{Outcome, Status};

pub(super) const HEADER: &str = "file,line,puzzle,strategy,status,solutions,solution,clues,nodes,guesses,time_ns,timing,detail\n";

/// Writes the rows of one input.
pub(super) struct CsvRows {
    file_cell: Vec<u8>,
}

impl CsvRows {
    pub fn new(file: &str) -> Self {
        let mut file_cell = Vec::new();
        push_text_cell(&mut file_cell, file);
        Self { file_cell }
    }

    pub fn push_outcome(&self, out: &mut Vec<u8>, line: u64, puzzle: &Sudoku, outcome: &Outcome) {
        push_cell(out, &self.file_cell);
        push_number(out, line);
        push_cell(out, &puzzle.to_line());
        push_cell(out, outcome.strategy().as_bytes());
        push_cell(out, outcome.status().name().as_bytes());
        push_number(out, outcome.solutions());
        match outcome.solution() {
            Some(solution) => push_cell(out, &solution.to_line()),
            None => push_cell(out, b""),
        }
        for number in [puzzle.clues() as u64, outcome.nodes(), outcome.guesses(), outcome.time_ns()]
        {
            push_number(out, number);
        }
        push_cell(out, outcome.timing().name().as_bytes());
        match outcome.status() {
            Status::Conflict => out
                .extend(puzzle.conflict().iter().flat_map(|cells| cells.to_string().into_bytes())),
            Status::LimitReached if outcome.timed_out() => out.extend_from_slice(b"out of time"),
            Status::LimitReached => out.extend_from_slice(b"out of nodes"),
            Status::Multiple if !outcome.is_exhaustive() => {
                out.extend_from_slice(b"there may be more")
            }
            _ => {}
        }
        out.push(b'\n');
    }

    pub fn push_fault(&self, out: &mut Vec<u8>, line: u64, fault: &Fault) {
        push_cell(out, &self.file_cell);
        push_number(out, line);
        push_text_cell(out, &fault.excerpt.replace(char::is_control, "\u{fffd}"));
        out.extend_from_slice(b",,invalid,,,,,,,,");
        let place =
            if fault.line == line { String::new() } else { format!("line {}: ", fault.line) };
        push_text_cell(out, &format!("{place}{}", fault.cause));
        out.push(b'\n');
    }
}

#[inline]
fn push_cell(out: &mut Vec<u8>, cell: &[u8]) {
    out.extend_from_slice(cell);
    out.push(b',');
}

#[inline]
fn push_number(out: &mut Vec<u8>, number: u64) {
    match number {
        ..10 => out.extend_from_slice(&[b'0' + number as u8, b',']),
        _ => push_cell(out, itoa::Buffer::new().format(number).as_bytes()),
    }
}
