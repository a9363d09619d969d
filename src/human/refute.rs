//! Assuming each of many marks, to see which lead to a contradiction, and after how many steps.

use fearless_simd::dispatch;

use super::board::Board;
use super::cover::Mark;
use crate::grid::values_in;
use crate::trials::{TRIALS, TrialSet, Trials};

/// What may be inferred from an assumption.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// As [`Rule::Chain`], but only about the assumed digit.
    XChain,
    /// A mark holds if it was one of only two that could meet a constraint, and the other is ruled
    /// out. The chain must end by ruling out its own start.
    Chain,
    /// Any single, and any contradiction.
    Forcing,
}

impl Rule {
    /// The constraints of `board` that it uses.
    pub fn first_constraint(self, board: &Board) -> usize {
        if self == Self::XChain { board.cover.cells } else { 0 }
    }
}

/// The memory of the trials, which is used again.
#[derive(Default)]
pub(super) struct Refuter {
    marks: Vec<Mark>,
    /// The index of each open mark among those, by its cell and its digit.
    indices: Vec<u32>,
    trials: Trials,
}

impl Refuter {
    /// Returns the least length at which a mark that `is_tried` is refuted, and all that are refuted at
    /// that length or within `free_length`. A length counts a chain's strong links, or else the
    /// rounds of placing. `board` has no single.
    pub fn refute(
        &mut self,
        board: &Board,
        rule: Rule,
        free_length: usize,
        is_tried: impl Fn(Mark) -> bool,
    ) -> Option<(usize, Vec<Mark>)> {
        self.load(board, rule);
        let tried: Vec<usize> =
            (0..self.marks.len()).filter(|&it| is_tried(self.marks[it])).collect();
        let mut refuted = Vec::new();
        let mut shortest = usize::MAX;
        for starts in tried.chunks(TRIALS) {
            let lengths = (free_length, shortest.max(free_length));
            dispatch!(self.trials.level, _ => self.run(starts, rule, lengths, &mut refuted));
            shortest = refuted.iter().map(|&(length, _)| length).min().unwrap_or(usize::MAX);
        }
        refuted.retain(|&(length, _)| length <= shortest.max(free_length));
        let marks: Vec<Mark> = refuted.into_iter().map(|(_, mark)| mark).collect();
        (!marks.is_empty()).then_some((shortest, marks))
    }

    fn load(&mut self, board: &Board, rule: Rule) {
        let (cover, size) = (&*board.cover, board.cover.size);
        self.marks.clear();
        self.indices.resize(cover.cells * size, 0);
        self.trials.clear_constraints(size);
        for (cell, &digits) in board.options[..cover.cells].iter().enumerate() {
            let first = self.marks.len() as u32;
            for digit in values_in(digits) {
                self.indices[cell * size + digit] = self.marks.len() as u32;
                self.marks.push(Mark { cell, digit });
            }
            if cell >= rule.first_constraint(board) {
                let members = first..self.marks.len() as u32;
                self.trials.add_constraint(members.len(), members);
            }
        }
        for unit in 0..cover.units {
            let cells = cover.cells_of(unit);
            for (digit, &places) in board.places_in(unit).iter().enumerate() {
                let members = values_in(places).map(|at| self.indices[cells[at] * size + digit]);
                self.trials.add_constraint(places.count_ones() as usize, members);
            }
        }
        for pair in cover.shape.loose_pairs() {
            for digit in values_in(board.options[pair[0]] & board.options[pair[1]]) {
                self.trials.add_rivals(pair.map(|cell| self.indices[cell * size + digit]));
            }
        }
    }

    /// Adds the starts that are refuted, with their lengths. It stops at the first length that has
    /// any, but not before `least`, and at `most` in any case.
    #[inline(always)]
    fn run(
        &mut self,
        starts: &[usize],
        rule: Rule,
        (least, most): (usize, usize),
        refuted: &mut Vec<(usize, Mark)>,
    ) {
        let trials = &mut self.trials;
        trials.clear_assumptions(self.marks.len());
        for (trial, &start) in starts.iter().enumerate() {
            trials.assume(trial, start);
        }
        let (mut open, before) = (trials.started, refuted.len());
        trials.rule_out_rivals();
        for length in 1..=most {
            let (grown, starved) = match rule {
                Rule::Forcing => trials.place_singles(),
                _ => (trials.follow_pairs(), TrialSet::NONE),
            };
            trials.rule_out_rivals();
            for trial in open.iter() {
                let failed =
                    if rule == Rule::Forcing { starved } else { trials.is_out(starts[trial]) };
                if failed.has(trial) {
                    refuted.push((length, self.marks[starts[trial]]));
                    open.remove(trial);
                }
            }
            open = open & grown;
            if open == TrialSet::NONE || (length >= least && refuted.len() > before) {
                return;
            }
        }
    }
}
