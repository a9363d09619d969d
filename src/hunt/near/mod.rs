//! A puzzle's neighbourhood: what removing some clues and adding others gives.
//!
//! ```text
//! seed -> bases -> the clues that complete each -> those that leave it minimal -> minlex forms
//!         (bases.rs)        (census.rs)                    (minimal.rs)
//! ```

mod bases;
mod census;
mod minimal;

pub(crate) use self::bases::{Base, Bases};
pub(super) use self::census::Census;
use self::census::{Counting, Listing};
use self::minimal::MinimalityTests;
use super::cells::CellSet;
use super::needs::Question;
use super::{HuntError, Hunter, uniquely_solved};
use crate::grid::{Sudoku, values_in};
use crate::solver::{Interrupted, Status};

/// So many bases are completed together. That keeps the lanes full, and takes milliseconds.
pub(crate) const BASES_AT_ONCE: usize = 128;

/// Which neighbours of a puzzle are wanted: the forum's {-N,+M}.
///
/// ```
/// use ninefold::hunt::Vicinity;
///
/// let one_clue_fewer = Vicinity::new(2, 1).minimal(true);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Vicinity {
    remove: usize,
    add: usize,
    is_minimal: bool,
    takes_any_seed: bool,
    max_bases: u64,
}

impl Vicinity {
    /// The default of [`Vicinity::max_bases`], which is some minutes' work for one core.
    pub const MAX_BASES: u64 = 10_000_000;

    /// Every puzzle with one solution that removing so many clues, and then adding so many, gives. A new
    /// clue may be one that was removed.
    pub fn new(remove: usize, add: usize) -> Self {
        Self { remove, add, is_minimal: false, takes_any_seed: false, max_bases: Self::MAX_BASES }
    }

    /// Keeps only the minimal ones.
    pub fn minimal(self, is_minimal: bool) -> Self {
        Self { is_minimal, ..self }
    }

    /// Also takes a puzzle that has no solution or several, such as one with 16 clues.
    pub fn any_seed(self, takes_any_seed: bool) -> Self {
        Self { takes_any_seed, ..self }
    }

    /// Refuses a puzzle that has more *bases*: ways to remove the clues, and to add all but the last.
    pub fn max_bases(self, max_bases: u64) -> Self {
        Self { max_bases, ..self }
    }

    /// The bases of a seed that has this `status`.
    pub(crate) fn bases(&self, seed: &Sudoku, status: Status) -> Result<Bases, HuntError> {
        if let Some(error) = HuntError::of_status(status).filter(|_| !self.takes_any_seed) {
            return Err(error);
        }
        let (bases, limit) = (Bases::estimate(seed, self).round() as u64, self.max_bases);
        if bases > limit {
            return Err(HuntError::TooManyBases { bases, limit });
        }
        Ok(Bases::new(seed, self))
    }
}

/// A clue that gives a base exactly one solution.
#[derive(Clone, Copy)]
struct Completion {
    base: usize,
    cell: usize,
    digit: u8,
}

impl Completion {
    fn puzzle(self, bases: &[Base]) -> Sudoku {
        let mut puzzle = bases[self.base].puzzle;
        puzzle.0[self.cell] = self.digit;
        puzzle
    }
}

impl Hunter {
    /// The neighbours that come from `bases`, in their order and as they stand.
    pub(crate) fn neighbours(
        &mut self,
        bases: &[Base],
        vicinity: &Vicinity,
    ) -> Result<Vec<Sudoku>, Interrupted> {
        if vicinity.add == 0 {
            return self.complete_as_they_are(bases, vicinity);
        }
        let mut completions = self.completions(bases)?;
        if vicinity.is_minimal {
            // Any other base does not need its new clue.
            completions.retain(|it| self.censuses[it.base].is_ambiguous());
            let mut tests = MinimalityTests::new(bases, &self.censuses, &completions);
            self.prober.run(&mut tests, &self.solver.goal)?;
            completions = tests.into_minimal();
        }
        Ok(completions.into_iter().map(|it| it.puzzle(bases)).collect())
    }

    /// Each puzzle that moving one clue of a `minimal` one gives, with those of its clues that may be
    /// redundant.
    pub(super) fn moves_from(&mut self, minimal: &Sudoku) -> Result<Vec<Question>, Interrupted> {
        let bases: Vec<Base> = Bases::new(minimal, &Vicinity::new(1, 1)).collect();
        let completions = self.completions(&bases)?;
        let tests = MinimalityTests::new(&bases, &self.censuses, &completions);
        Ok(tests.untested().map(|(it, clues)| (it.puzzle(&bases), clues)).collect())
    }

    fn completions(&mut self, bases: &[Base]) -> Result<Vec<Completion>, Interrupted> {
        self.censuses.resize_with(self.censuses.len().max(bases.len()), Census::default);
        let censuses = &mut self.censuses[..bases.len()];
        censuses.iter_mut().zip(bases).for_each(|(census, base)| census.start(base));
        self.prober.run(&mut Listing::new(censuses), &self.solver.goal)?;
        self.prober.run(&mut Counting::new(censuses), &self.solver.goal)?;

        let mut completions = Vec::new();
        for (base, (own, census)) in bases.iter().zip(censuses).enumerate() {
            let blanks = CellSet::ALL - CellSet::of_clues(&own.puzzle);
            for cell in blanks.filter(|&cell| cell >= own.first_cell) {
                let bits = values_in((census.once[cell] & !census.twice[cell]).into());
                completions.extend(bits.map(|bit| Completion { base, cell, digit: bit as u8 + 1 }));
            }
        }
        Ok(completions)
    }

    fn complete_as_they_are(
        &mut self,
        bases: &[Base],
        vicinity: &Vicinity,
    ) -> Result<Vec<Sudoku>, Interrupted> {
        let all: Vec<Sudoku> = bases.iter().map(|base| base.puzzle).collect();
        let outcomes = self.solve_all(&all)?;
        let solved = uniquely_solved(&all, &outcomes);
        let mut puzzles: Vec<Sudoku> = solved.clone().map(|(puzzle, _)| *puzzle).collect();
        if vicinity.is_minimal {
            let mut redundant = self.redundant_in(solved)?.into_iter();
            puzzles.retain(|_| redundant.next().is_some_and(CellSet::is_empty));
        }
        Ok(puzzles)
    }
}
