//! Trials on the candidates of a classic board.

use crate::grid::{units_of, values_in};
use crate::hunt::board::Board;
use crate::trials::Trials;

const CONSTRAINTS: usize = 4 * 81;

/// A digit in a cell.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: u8,
    pub mask: u16,
}

/// The indices of its candidates.
#[derive(Clone, Copy, Default)]
struct Constraint {
    members: [u16; 9],
    count: u16,
}

#[derive(Default)]
pub(in crate::hunt) struct BoardTrials {
    /// The candidates of the board's open cells. They are the marks of the trials.
    pub(super) candidates: Vec<Candidate>,
    pub trials: Trials,
}

impl BoardTrials {
    /// Makes `board` the one that the trials start from.
    pub(super) fn load(&mut self, board: &Board) {
        let mut constraints = [Constraint::default(); CONSTRAINTS];
        self.candidates.clear();
        for cell in board.open {
            let [row, column, square] = units_of(cell);
            for bit in values_in(board.masks[cell].into()) {
                let of_digit = 81 + bit * 27;
                for number in [cell, of_digit + row, of_digit + column, of_digit + square] {
                    let constraint = &mut constraints[number];
                    constraint.members[usize::from(constraint.count)] =
                        self.candidates.len() as u16;
                    constraint.count += 1;
                }
                self.candidates.push(Candidate { cell: cell as u8, mask: 1 << bit });
            }
        }
        self.trials.clear_constraints(9);
        for Constraint { members, count } in &constraints {
            let members = members[..usize::from(*count)].iter().map(|&member| member.into());
            self.trials.add_constraint(members.len(), members);
        }
    }
}
