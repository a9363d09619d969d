//! Which of the puzzles that complete some bases are minimal.
//!
//! A puzzle needs an old clue if the other clues have a solution that differs there. Such a solution
//! shows the same for every other completion of that base whose new clue it has. Many are known before
//! any search, from the census of a base that lacks this old clue and has all the others.

use std::ops::ControlFlow::{self, Break};
use std::ops::Range;

use super::Completion;
use super::bases::Base;
use super::census::Census;
use crate::grid::{ALL_DIGITS, Sudoku};
use crate::hunt::cells::{CellSet, Masks, mask_of, masks_of};
use crate::solver::Probes;

/// A completion, and what is known of its old clues.
struct Subject {
    completion: Completion,
    untested: CellSet,
    has_redundant_clue: bool,
    /// The subjects that have the same base.
    siblings: Range<usize>,
}

/// The subjects take turns, and each stops at its first redundant clue.
pub(super) struct MinimalityTests {
    masks: Vec<Masks>,
    /// For each base, the clues that have been redundant in a completion, and so are likely to be in the next.
    suspects: Vec<CellSet>,
    subjects: Vec<Subject>,
    unfinished: Vec<usize>,
    turn: usize,
}

impl MinimalityTests {
    /// `completions` are in the order of their bases.
    pub fn new(bases: &[Base], censuses: &[Census], completions: &[Completion]) -> Self {
        let clues: Vec<CellSet> = bases.iter().map(|it| CellSet::of_clues(&it.puzzle)).collect();
        let mut subjects = Vec::with_capacity(completions.len());
        for of_base in completions.chunk_by(|a, b| a.base == b.base) {
            let (own, untested) = (&bases[of_base[0].base].puzzle, clues[of_base[0].base]);
            let siblings = subjects.len()..subjects.len() + of_base.len();
            subjects.extend(of_base.iter().map(|&completion| Subject {
                completion,
                untested,
                has_redundant_clue: false,
                siblings: siblings.clone(),
            }));
            for ((other, &other_clues), census) in bases.iter().zip(&clues).zip(censuses) {
                let Some(cell) = only_lacking(own, untested, &other.puzzle, other_clues) else {
                    continue;
                };
                for Subject { completion, untested, .. } in &mut subjects[siblings.clone()] {
                    if census.shows_need((completion.cell, completion.digit), (cell, own.0[cell])) {
                        *untested = *untested - CellSet::of(cell);
                    }
                }
            }
        }
        Self {
            masks: bases.iter().map(|base| masks_of(&base.puzzle)).collect(),
            suspects: vec![CellSet::NONE; bases.len()],
            unfinished: (0..subjects.len()).collect(),
            subjects,
            turn: 0,
        }
    }

    /// Each completion, with the old clues that it is not known to need.
    pub fn untested(&self) -> impl Iterator<Item = (Completion, CellSet)> {
        self.subjects.iter().map(|subject| (subject.completion, subject.untested))
    }

    /// After the run.
    pub fn into_minimal(self) -> Vec<Completion> {
        self.subjects.iter().filter(|it| !it.has_redundant_clue).map(|it| it.completion).collect()
    }
}

/// The cell of the one clue of `own` that `other` lacks, if it has all the rest. Each comes with its
/// clues' cells.
fn only_lacking(own: &Sudoku, clues: CellSet, other: &Sudoku, its_clues: CellSet) -> Option<usize> {
    let mut lacking = clues - its_clues;
    let cell = lacking.next()?;
    let has_rest = lacking.is_empty() && (clues & its_clues).all(|it| own.0[it] == other.0[it]);
    has_rest.then_some(cell)
}

impl Probes for MinimalityTests {
    /// A subject, and the cell of one of its clues.
    type Tag = (u32, u8);

    fn next(&mut self, masks: &mut Masks) -> Option<Self::Tag> {
        loop {
            if self.turn >= self.unfinished.len() {
                self.turn = 0;
            }
            let index = *self.unfinished.get(self.turn)?;
            let Subject { completion, untested, .. } = &mut self.subjects[index];
            let mut suspects = *untested & self.suspects[completion.base];
            let Some(cell) = suspects.next().or_else(|| untested.next()) else {
                self.unfinished.swap_remove(self.turn);
                continue;
            };
            self.turn += 1;
            *untested = *untested - CellSet::of(cell);
            *masks = self.masks[completion.base];
            masks[completion.cell] = mask_of(completion.digit);
            masks[cell] ^= ALL_DIGITS;
            return Some((index as u32, cell as u8));
        }
    }

    fn found(&mut self, (index, cell): Self::Tag, solution: &Sudoku) -> ControlFlow<()> {
        let siblings = self.subjects[index as usize].siblings.clone();
        for Subject { completion, untested, .. } in &mut self.subjects[siblings] {
            if solution.0[completion.cell] == completion.digit {
                *untested = *untested - CellSet::of(cell.into());
            }
        }
        Break(())
    }

    fn exhausted(&mut self, (index, cell): Self::Tag) {
        let subject = &mut self.subjects[index as usize];
        subject.has_redundant_clue = true;
        subject.untested = CellSet::NONE;
        self.suspects[subject.completion.base].insert(cell.into());
    }
}
