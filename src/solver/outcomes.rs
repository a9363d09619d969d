//! The outcomes of a batch, whatever its kind of puzzle.

use super::outcome::Outcome;
use super::shaped::Results;

/// An outcome for each puzzle. It keeps its memory from one batch to the next.
#[derive(Default)]
pub(crate) struct Outcomes {
    /// Those of classic clues. If there are any, the other fields are empty.
    pub(super) classic: Vec<Outcome>,
    others: Vec<Outcome<()>>,
    solutions: Vec<u8>,
    /// Where each of those solutions starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Outcomes {
    pub fn clear(&mut self) {
        self.classic.clear();
        self.clear_others();
    }

    pub(super) fn clear_others(&mut self) {
        self.others.clear();
        self.solutions.clear();
        self.bounds.clear();
    }

    /// The outcomes, if they are of classic clues in digits.
    pub fn classic(&self) -> &[Outcome] {
        &self.classic
    }

    /// The outcomes otherwise, and their solutions end to end.
    pub fn others(&self) -> (&[Outcome<()>], &[u8]) {
        (&self.others, &self.solutions)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Outcome<&[u8]> {
        match self.classic.get(index) {
            Some(outcome) => outcome.view(|solution| &solution.0[..]),
            None => self.others[index]
                .map(|()| &self.solutions[self.bounds[index]..self.bounds[index + 1]]),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Outcome<&[u8]>> {
        (0..self.classic.len() + self.others.len()).map(|index| self.get(index))
    }

    /// Adds the places for `count` puzzles, whose solutions have `cells` values.
    pub fn extend(&mut self, count: usize, cells: usize) -> Results<'_> {
        let (first, start) = (self.others.len(), self.solutions.len());
        self.others.resize(first + count, Outcome::default());
        self.solutions.resize(start + count * cells, 0);
        self.bounds.truncate(first);
        self.bounds.extend((0..count + 1).map(|index| start + index * cells));
        Results::new(&mut self.others[first..], &mut self.solutions[start..])
    }

    pub fn push(&mut self, outcome: &Outcome<Vec<u8>>) {
        self.extend(1, outcome.first.len()).set(0, outcome);
    }
}
