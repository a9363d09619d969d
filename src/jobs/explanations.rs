//! The ratings of a batch on Sudoku Explainer's scale. Each is only worked out as far as a column needs it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::computed::Computed;
use crate::grid::{Grid, Sudoku};
use crate::human::{Cores, Explainer, ExplainerRating, Number, Stopped, Walk};
use crate::solver::Goal;

/// `puzzle` as classic clues, or why the scale does not take it.
pub(super) fn classic_for_explainer(puzzle: &Grid) -> Result<Sudoku, String> {
    let refusal =
        || format!("the scale se is for classic 9x9 clues, not for {} puzzles", puzzle.kind());
    puzzle.to_sudoku().ok_or_else(refusal)
}

#[derive(Default)]
pub(super) struct Explanations {
    explainer: Explainer,
    /// By the index of its puzzle, each walk and the time that it has taken.
    walks: HashMap<usize, (Walk, Duration)>,
}

/// What is wanted of a rating.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    number: Number,
    /// All values from these tenths up are as good as each other.
    pub alike_from: u8,
}

impl Wanted {
    /// The exact value of `column`. `None` if that is not of this scale.
    pub fn of(column: Computed) -> Option<Self> {
        let number = match column {
            Computed::Se | Computed::SeTechnique => Number::Score,
            Computed::SePearl => Number::Pearl,
            Computed::SeDiamond => Number::Diamond,
            _ => return None,
        };
        Some(Self { number, alike_from: u8::MAX })
    }

    fn is_met_by(self, walk: &Walk) -> bool {
        let (least, most) = walk.bounds(self.number).into_inner();
        least == most || least >= self.alike_from
    }
}

impl Explanations {
    pub fn on(cores: &Cores) -> Self {
        Self { explainer: Explainer::on(cores), walks: HashMap::new() }
    }

    pub fn clear(&mut self) {
        self.walks.clear();
    }

    /// All calls for one puzzle share the time of `goal`. After an error, nothing is known of that puzzle.
    pub fn learn(
        &mut self,
        index: usize,
        (puzzle, solution): (&Sudoku, &Sudoku),
        wanted: Wanted,
        goal: &Goal,
    ) -> Result<(), Stopped> {
        let start = || (Walk::new(puzzle, solution), Duration::ZERO);
        let (mut walk, spent) = self.walks.remove(&index).unwrap_or_else(start);
        let began = Instant::now();
        let should_stop = || goal.has_run_out(spent, began);
        self.explainer.advance(&mut walk, &should_stop, &|walk| wanted.is_met_by(walk))?;
        self.walks.insert(index, (walk, spent + began.elapsed()));
        Ok(())
    }

    /// A number that was not wanted exactly may be too low.
    pub fn rating(&self, index: usize) -> Option<ExplainerRating> {
        self.walks.get(&index).map(|(walk, _)| walk.rating())
    }
}
