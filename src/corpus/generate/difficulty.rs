//! How hard a puzzle is to be, and whether it is.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::GenerateError;
use crate::grid::{Shape, Sudoku};
use crate::human::{Explainer, Number, Rater, Stopped, Walk, require_technique, techniques};

#[derive(Clone, Debug, Default)]
pub(super) struct Difficulty {
    pub levels: Option<RangeInclusive<u8>>,
    /// Sudoku Explainer's rating, and the technique that gives it.
    pub scores: Option<RangeInclusive<f64>>,
    pub technique: Option<String>,
}

impl Difficulty {
    pub fn is_any(&self) -> bool {
        self.levels.is_none() && !self.needs_explainer()
    }

    pub fn needs_explainer(&self) -> bool {
        self.scores.is_some() || self.technique.is_some()
    }

    /// The ratings, in tenths, that a puzzle of this difficulty can have.
    fn possible_tenths(&self) -> BTreeSet<u8> {
        let is_wanted = |&tenths: &u8| {
            self.scores.as_ref().is_none_or(|scores| scores.contains(&(f64::from(tenths) / 10.0)))
        };
        techniques()
            .filter(|(name, _)| self.technique.as_ref().is_none_or(|wanted| wanted == name))
            .flat_map(|(_, tenths)| tenths.filter(is_wanted))
            .collect()
    }

    /// Fails if no puzzle of `shape` can be so.
    pub fn check(&self, shape: &Shape) -> Result<(), GenerateError> {
        let is_level =
            |it: &RangeInclusive<u8>| !it.is_empty() && *it.start() >= 1 && *it.end() <= 3;
        let why = if !self.levels.iter().all(is_level) {
            "a difficulty is 1, 2 or 3, or a range of those".into()
        } else if !self.needs_explainer() {
            return Ok(());
        } else if !shape.is_classic() {
            format!(
                "Sudoku Explainer's ratings and techniques are for classic 9x9 grids, not for {shape}"
            )
        } else if let Some(Err(why)) = self.technique.as_deref().map(require_technique) {
            why
        } else if self.possible_tenths().is_empty() {
            format!("no puzzle has {}", self.in_words().join(" and "))
        } else {
            return Ok(());
        };
        Err(GenerateError::impossible(why))
    }

    /// Each wish, such as `difficulty 2 to 3`.
    pub fn in_words(&self) -> Vec<String> {
        let span = |least: String, most: String| {
            if least == most { least } else { format!("{least} to {most}") }
        };
        let levels =
            self.levels.as_ref().map(|it| span(it.start().to_string(), it.end().to_string()));
        let scores = self
            .scores
            .as_ref()
            .map(|it| span(format!("{:?}", it.start()), format!("{:?}", it.end())));
        let wishes = [
            levels.map(|levels| format!("difficulty {levels}")),
            scores.map(|scores| format!("a rating of {scores}")),
            self.technique.as_ref().map(|name| format!("{name} as its hardest step")),
        ];
        wishes.into_iter().flatten().collect()
    }
}

/// Tests puzzles for one difficulty, with memory that it uses again.
pub(super) struct Judge<'a> {
    wanted: &'a Difficulty,
    possible_tenths: BTreeSet<u8>,
    rater: Rater,
    explainer: Explainer,
}

impl<'a> Judge<'a> {
    pub fn new(wanted: &'a Difficulty) -> Self {
        let (rater, explainer) = Default::default();
        Self { wanted, possible_tenths: wanted.possible_tenths(), rater, explainer }
    }

    /// `solution` is the only one that the clues in `values` have.
    pub fn accepts(
        &mut self,
        shape: &Shape,
        (values, solution): (&[u8], &[u8]),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<bool, Stopped> {
        let Difficulty { levels, technique, .. } = self.wanted;
        if levels
            .as_ref()
            .is_some_and(|it| !it.contains(&self.rater.level(shape, values, solution)))
        {
            return Ok(false);
        }
        let (true, Ok(values), Ok(solution)) =
            (self.wanted.needs_explainer(), values.try_into(), solution.try_into())
        else {
            return Ok(true);
        };
        let mut walk = Walk::new(&Sudoku(values), &Sudoku(solution));
        let highest = self.possible_tenths.last().copied().unwrap_or(0);
        let is_too_hard = |walk: &Walk| *walk.bounds(Number::Score).start() > highest;
        self.explainer.advance(&mut walk, should_stop, &is_too_hard)?;
        let rating = walk.rating();
        Ok(self.possible_tenths.contains(&rating.tenths[0])
            && technique.as_ref().is_none_or(|name| name == rating.technique()))
    }
}
