//! The per-puzzle CSV. Only cells that can hold users' text go through the `csv` crate; the rest
//! are digits and fixed words, and are appended as they are.

use super::written::Written;
use crate::format::{Fault, Notation, push_text_cell};
use crate::solver::{Outcome, Status};

pub(crate) const HEADER: &str = "file,line,puzzle,strategy,status,solutions,solution,clues,nodes,guesses,time_ns,timing,detail\n";

/// Writes the rows of one input.
pub(crate) struct CsvRows<'a> {
    notation: &'a Notation,
    file_cell: &'a [u8],
}

impl<'a> CsvRows<'a> {
    pub fn new(file_cell: &'a [u8], notation: &'a Notation) -> Self {
        Self { notation, file_cell }
    }

    pub fn file_cell(file: &str) -> Vec<u8> {
        let mut cell = Vec::new();
        push_text_cell(&mut cell, file);
        cell
    }

    pub fn push_outcome<P: Written>(
        &self,
        out: &mut Vec<u8>,
        line: u64,
        puzzle: &P,
        outcome: &Outcome<P::Solution>,
    ) {
        push_cell(out, self.file_cell);
        push_number(out, line);
        puzzle.push_cell(out);
        out.push(b',');
        push_cell(out, outcome.strategy().as_bytes());
        push_cell(out, outcome.status().name().as_bytes());
        push_number(out, outcome.solutions());
        if let Some(solution) = outcome.solution() {
            puzzle.push_solution_cell(out, self.notation, solution.as_ref());
        }
        out.push(b',');
        for number in [puzzle.clues() as u64, outcome.nodes(), outcome.guesses(), outcome.time_ns()]
        {
            push_number(out, number);
        }
        push_cell(out, outcome.timing().name().as_bytes());
        match outcome.status() {
            Status::Conflict => {
                puzzle.conflict().iter().for_each(|cells| push_text_cell(out, &cells.to_string()))
            }
            Status::LimitReached if outcome.timed_out() => out.extend_from_slice(b"out of time"),
            Status::LimitReached if outcome.is_cancelled() => out.extend_from_slice(b"cancelled"),
            Status::LimitReached => out.extend_from_slice(b"out of nodes"),
            Status::Multiple if !outcome.is_exhaustive() => {
                out.extend_from_slice(b"there may be more")
            }
            _ => {}
        }
        out.push(b'\n');
    }

    pub fn push_fault(&self, out: &mut Vec<u8>, line: u64, fault: &Fault) {
        push_cell(out, self.file_cell);
        push_number(out, line);
        push_text_cell(out, &fault.excerpt.replace(char::is_control, "\u{fffd}"));
        out.extend_from_slice(b",,invalid,,,,,,,,");
        push_text_cell(out, &fault.detail(line));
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
