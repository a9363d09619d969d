//! Hunting for the hardest or the sparsest classic puzzles, among the neighbours of known ones.
//!
//! ```
//! use ninefold::Generator;
//! use ninefold::hunt::{Hunter, Vicinity};
//!
//! let mut hunter = Hunter::new();
//! let puzzle = hunter.minimize(&Generator::new(1).clues(30..=30).generate(0..1)?[0], 7)?;
//! assert!(hunter.redundant(&puzzle)?.is_empty());
//!
//! for neighbour in hunter.near(&puzzle, &Vicinity::new(1, 1).minimal(true))? {
//!     assert_eq!(neighbour.clues(), puzzle.clues());
//!     assert!(hunter.depth(&neighbour)? <= 3);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Hunter`] answers for one puzzle, on one thread. A [`Climb`] repeats such steps on all threads.

mod board;
mod cells;
mod choices;
mod climb;
mod error;
mod known;
mod minimals;
mod near;
mod needs;
mod scales;
mod subsets;
mod swaps;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use self::board::Board;
pub(crate) use self::cells::CellSet;
pub use self::climb::{Ascent, Climb};
pub use self::error::HuntError;
pub use self::known::Known;
use self::near::Census;
pub use self::near::Vicinity;
pub(crate) use self::near::{BASES_AT_ONCE, Base, Bases};
pub(crate) use self::scales::Scale;
use self::scales::{BoardTrials, GuessCounter};
use crate::corpus::Minlex;
use crate::grid::{Pos, Shape, Sudoku};
use crate::solver::{Cancel, Interrupted, Outcome, Prober, Solver, Status};

/// The operations on one puzzle, with the scratch memory that they reuse.
///
/// Each fails unless the puzzle has exactly one solution.
#[derive(Default)]
pub struct Hunter {
    /// It proves uniqueness, and its goal has the limits of all work.
    solver: Solver,
    prober: Prober,
    minlex: Minlex,
    trials: BoardTrials,
    censuses: Vec<Census>,
    guess_counter: Option<GuessCounter>,
}

impl Hunter {
    /// One that nothing cancels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `handle` end the work, with [`HuntError::Cancelled`].
    #[must_use]
    pub fn cancel(mut self, handle: &Cancel) -> Self {
        self.solver.goal.cancel = Some(handle.clone());
        self
    }

    /// The clues of which any one can go, and leave the solution unique. A *minimal* puzzle has none.
    pub fn redundant(&mut self, puzzle: &Sudoku) -> Result<Vec<Pos>, HuntError> {
        let solution = self.solution(puzzle)?;
        let cells = self.redundant_in([(puzzle, &solution)])?[0];
        Ok(cells.map(|cell| Shape::classic().pos(cell)).collect())
    }

    /// A minimal puzzle among the clues of `puzzle`. It depends only on the puzzle and the seed.
    pub fn minimize(&mut self, puzzle: &Sudoku, seed: u64) -> Result<Sudoku, HuntError> {
        self.solution(puzzle)?;
        Ok(self.minimize_each(&[*puzzle], seed)?[0])
    }

    /// Calls `visit` with each minimal puzzle among the clues of `puzzle`, until it breaks. With 40 clues
    /// there may be millions, and with 50 more than any run can list.
    pub fn for_each_minimal(
        &mut self,
        puzzle: &Sudoku,
        mut visit: impl FnMut(&Sudoku) -> ControlFlow<()>,
    ) -> Result<(), HuntError> {
        self.solution(puzzle)?;
        let _ = self.visit_minimals(puzzle, &mut visit)?;
        Ok(())
    }

    /// `puzzle` with its naked and hidden singles filled in, until none is left.
    pub fn expand(&mut self, puzzle: &Sudoku) -> Result<Sudoku, HuntError> {
        self.solution(puzzle).map(|_| with_singles(puzzle))
    }

    /// The minlex forms of the puzzles in `vicinity`, each once and in ascending order.
    ///
    /// # Errors
    /// Also if the neighbourhood is too large.
    pub fn near(&mut self, puzzle: &Sudoku, vicinity: &Vicinity) -> Result<Vec<Sudoku>, HuntError> {
        let mut bases = vicinity.bases(puzzle, self.solve_all(&[*puzzle])?[0].status())?;
        let mut forms = BTreeSet::new();
        loop {
            let some: Vec<Base> = bases.by_ref().take(BASES_AT_ONCE).collect();
            if some.is_empty() {
                return Ok(forms.into_iter().collect());
            }
            forms.extend(self.neighbours(&some, vicinity)?.iter().map(|it| self.minlex.of(it)));
        }
    }

    /// The trial-and-error depth over naked and hidden singles: 0, 1 or 2, or 3 for any more.
    ///
    /// At depth 0, singles solve the puzzle. Depth n removes each candidate whose assumption depth
    /// n - 1 leads to a contradiction. No puzzle is known to need more than 3.
    pub fn depth(&mut self, puzzle: &Sudoku) -> Result<u8, HuntError> {
        self.solution(puzzle).map(|solution| self.trials.depth(puzzle, &solution))
    }

    /// The fewest cells of the solution after which singles finish.
    pub fn backdoor(&mut self, puzzle: &Sudoku) -> Result<u8, HuntError> {
        self.solution(puzzle).map(|solution| self.trials.backdoor(puzzle, &solution))
    }

    /// The mean guesses of the strategy `lanes` over 50 fixed isomorphs of the minlex form. It is the
    /// same for isomorphs and on every machine, but may change with the engine.
    pub fn guesses(&mut self, puzzle: &Sudoku) -> Result<f64, HuntError> {
        self.solution(puzzle).map(|solution| self.measure(Scale::Guesses, puzzle, &solution))
    }

    fn solution(&mut self, puzzle: &Sudoku) -> Result<Sudoku, HuntError> {
        let outcome = self.solver.solve(puzzle);
        let error = HuntError::of_status(outcome.status());
        outcome.solution().copied().ok_or(error.unwrap_or(HuntError::NoSolution))
    }

    /// For work that runs no search, and so would not notice them.
    fn check_limits(&self) -> Result<(), Interrupted> {
        let flow = self.solver.goal.check_time(Duration::ZERO, Instant::now());
        flow.continue_value().ok_or(Interrupted)
    }

    pub(crate) fn solve_all(&mut self, puzzles: &[Sudoku]) -> Result<Vec<Outcome>, Interrupted> {
        let outcomes = self.solver.solve_batch(puzzles);
        let is_cut = outcomes.iter().any(|outcome| outcome.status() == Status::LimitReached);
        if is_cut { Err(Interrupted) } else { Ok(outcomes) }
    }
}

impl std::fmt::Debug for Hunter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hunter").finish_non_exhaustive()
    }
}

/// Those of `puzzles` that have one solution, each with it. `outcomes` are from [`Hunter::solve_all`].
pub(crate) fn uniquely_solved<'a>(
    puzzles: &'a [Sudoku],
    outcomes: &'a [Outcome],
) -> impl Iterator<Item = (&'a Sudoku, &'a Sudoku)> + Clone {
    puzzles.iter().zip(outcomes).filter_map(|(puzzle, outcome)| Some((puzzle, outcome.solution()?)))
}

/// [`Hunter::expand`] for a puzzle that is known to have a solution.
pub(crate) fn with_singles(puzzle: &Sudoku) -> Sudoku {
    Board::new(puzzle).to_sudoku()
}
