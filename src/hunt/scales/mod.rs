//! Measures that tell the hardest puzzles apart.

mod backdoor;
mod depth;
mod trials;

pub(super) use self::trials::BoardTrials;
use super::Hunter;
use crate::corpus::Representative;
use crate::grid::{ClassicIsomorphism, Grid, Isomorphism, Puzzles, Random, Sudoku};
use crate::solver::{Goal, Options, Outcome, Outcomes, Solver};

/// The isomorphs that the guesses are averaged over. A mean of 50 is exact with two decimals.
const ISOMORPHS: u64 = 50;

/// A measure of a puzzle with one solution. Isomorphs get the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scale {
    /// [`Hunter::depth`].
    Depth,
    /// [`Hunter::backdoor`].
    Backdoor,
    /// [`Hunter::guesses`].
    Guesses,
}

impl Scale {
    /// Why puzzles of another `kind` have no value.
    pub fn refusal(self, kind: &str) -> String {
        let name = match self {
            Self::Depth => "depth",
            Self::Backdoor => "backdoor",
            Self::Guesses => {
                return format!(
                    "the scale guesses is for grids up to 16x16, not for {kind} puzzles"
                );
            }
        };
        format!("the scale {name} is for classic 9x9 clues, not for {kind} puzzles")
    }
}

/// What the scale of guesses needs.
pub(super) struct GuessCounter {
    /// `lanes`, whose counts are the same on every machine.
    solver: Solver,
    isomorphisms: Vec<ClassicIsomorphism>,
    outcomes: Vec<Outcome>,
}

impl GuessCounter {
    fn new() -> Self {
        let isomorphism = |number| ClassicIsomorphism::random(&mut Random::new(0, number));
        Self {
            solver: Solver::for_constants(&Options::new().strategy("lanes")),
            isomorphisms: (0..ISOMORPHS).map(isomorphism).collect(),
            outcomes: Vec::new(),
        }
    }
}

impl Hunter {
    /// The value of a puzzle whose only solution is `solution`.
    pub(crate) fn measure(&mut self, scale: Scale, puzzle: &Sudoku, solution: &Sudoku) -> f64 {
        match scale {
            Scale::Depth => self.trials.depth(puzzle, solution).into(),
            Scale::Backdoor => self.trials.backdoor(puzzle, solution).into(),
            Scale::Guesses => self.mean_guesses(puzzle),
        }
    }

    /// The guesses for a puzzle of any shape that `lanes` takes. `None` if a search has met the budget of `goal`.
    pub(crate) fn mean_guesses_of_grid(&mut self, puzzle: &Grid, goal: &Goal) -> Option<f64> {
        let (shape, solver) =
            (puzzle.shape(), &mut self.guess_counter.get_or_insert_with(GuessCounter::new).solver);
        let form = Grid::from_masks(
            shape,
            puzzle.symbols(),
            Representative::of(shape, puzzle.masks()).masks,
        )
        .to_values();
        let (mut isomorphs, mut outcomes) = (Puzzles::default(), Outcomes::default());
        for number in 0..ISOMORPHS {
            let image =
                Isomorphism::of_shape(shape, &mut Random::new(0, number)).apply_to_values(&form);
            isomorphs.push_values(shape, puzzle.symbols(), &image);
        }
        solver.solve_all(&isomorphs, goal, &mut outcomes).ok()?;
        let guesses =
            outcomes.iter().map(|outcome| outcome.is_exhaustive().then(|| outcome.guesses()));
        Some(guesses.sum::<Option<u64>>()? as f64 / ISOMORPHS as f64)
    }

    fn mean_guesses(&mut self, puzzle: &Sudoku) -> f64 {
        let form = self.minlex.of(puzzle);
        let GuessCounter { solver, isomorphisms, outcomes } =
            self.guess_counter.get_or_insert_with(GuessCounter::new);
        let isomorphs: Vec<Sudoku> = isomorphisms.iter().map(|it| it.apply(&form)).collect();
        solver.solve_into(&isomorphs, outcomes);
        outcomes.iter().map(Outcome::guesses).sum::<u64>() as f64 / ISOMORPHS as f64
    }
}
