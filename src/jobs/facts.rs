//! Working out the computed columns of a batch.

use std::collections::HashMap;
use std::ops::Range;

use super::computed::Computed;
use super::explanations::{Explanations, Wanted, classic_for_explainer};
use super::filter::Filter;
use crate::corpus::Forms;
use crate::format::{Batch, ColumnKey, Kind, Record, Refusal, StreamError, Value};
use crate::grid::{Grid, Puzzles, Sudoku};
use crate::human::{Cores, ExplainerRating, Rater, Rating};
use crate::hunt::{Hunter, Scale};
use crate::solver::{Outcomes, Solver, Status, UnsupportedShape, engine_takes};
use crate::stream::Reader;

/// A column that the user has named.
pub(super) enum Named {
    Own(ColumnKey),
    Computed(Computed),
}

impl Named {
    /// The input's own column goes before a computed one.
    pub fn in_batch(name: &str, batch: &Batch) -> Result<Self, StreamError> {
        batch.locate(name).map(Self::Own).or_else(|why| {
            Computed::named(name).map(Self::Computed).ok_or_else(|| batch.origin.unsuited(why))
        })
    }
}

/// The cores that the workers of `reader` share for their ratings. If one of the computed `columns` is slow, even the first
/// few records are then shared among the threads.
pub(super) fn cores_for(
    reader: &mut Reader<'_>,
    columns: impl IntoIterator<Item = Computed>,
) -> Cores {
    reader.has_slow_records = columns.into_iter().any(Computed::is_slow);
    Cores::new(reader.thread_count())
}

/// What is known of the puzzles of one batch, by their indices. It is only worked out for those that are still
/// wanted.
#[derive(Default)]
pub(super) struct Facts {
    solver: Solver,
    rater: Rater,
    forms: Forms,
    hunter: Option<Hunter>,
    /// `None` for a puzzle that has not been solved.
    statuses: Vec<Option<Status>>,
    /// Where each solution lies in `values`.
    solutions: Vec<Range<usize>>,
    values: Vec<u8>,
    ratings: Vec<Option<Rating>>,
    /// The level up to which the ratings are exact.
    rated_level: u8,
    measures: HashMap<(usize, Scale), f64>,
    explanations: Explanations,
    minlex_forms: HashMap<usize, String>,
}

impl Facts {
    /// `solver` proves uniqueness, and has the budget for each puzzle.
    pub fn new(solver: &Solver, cores: &Cores) -> Self {
        Self { solver: solver.clone(), explanations: Explanations::on(cores), ..Self::default() }
    }

    /// Forgets the last batch.
    pub fn begin(&mut self) {
        self.statuses.clear();
        self.values.clear();
        self.measures.clear();
        self.explanations.clear();
        self.minlex_forms.clear();
        self.rated_level = 0;
    }

    /// Prepares `columns` for `records`, which are among those of earlier calls for this batch. It fails if the
    /// kind of a puzzle has no such column.
    pub fn learn(
        &mut self,
        columns: &[Computed],
        batch: &Batch,
        records: &[Record<'_>],
    ) -> Result<(), StreamError> {
        let (all, indices) =
            (&batch.records.puzzles, records.iter().filter_map(Record::index).collect::<Vec<_>>());
        let is_solved = |column: &Computed| !matches!(column, Computed::Clues | Computed::Canon);
        if self.statuses.is_empty() && columns.iter().any(is_solved) {
            self.solve(all, &indices).map_err(|why| batch.origin.unsuited(why))?;
        }
        let level_for = |column: &Computed| match column {
            // Whatever is left unsolved at level 2 has level 3.
            Computed::Level => 2,
            Computed::Rating | Computed::Technique => 3,
            _ => 0,
        };
        if let Some(level) =
            columns.iter().map(level_for).max().filter(|&level| level > self.rated_level)
        {
            self.rated_level = level;
            self.rate(all, &indices);
        }
        for &column in columns {
            let (scale, wanted) = (scale_of(column), Wanted::of(column));
            let learnt = indices.iter().try_for_each(|&index| match (column, scale, wanted) {
                (Computed::Canon, ..) => self.learn_minlex_form(all, index),
                (_, Some(scale), _) => self.measure(scale, &all.grid(index), index),
                (.., Some(wanted)) => self.explain(wanted, all, index),
                _ => Ok(()),
            });
            learnt.map_err(|why| batch.origin.unsuited(why))?;
        }
        Ok(())
    }

    /// Prepares `column` only as far as `filter` needs it. Its value may then be another one with the same verdict.
    fn learn_for(
        &mut self,
        filter: Option<&Filter>,
        column: Computed,
        batch: &Batch,
        records: &[Record<'_>],
    ) -> Result<(), StreamError> {
        let (Some(filter), Some(mut wanted), Kind::Decimal(_)) =
            (filter, Wanted::of(column), column.kind())
        else {
            return self.learn(&[column], batch, records);
        };
        wanted.alike_from = filter.tenths_with_the_last_verdict();
        self.learn(&[Computed::Status], batch, records)?;
        let mut indices = records.iter().filter_map(Record::index);
        indices
            .try_for_each(|index| self.explain(wanted, &batch.records.puzzles, index))
            .map_err(|why| batch.origin.unsuited(why))
    }

    /// Those of `records` that pass all `filters`. A column is only computed for the records that cheaper tests have left.
    /// `named` finds the column that a filter means.
    pub fn passing<'b>(
        &mut self,
        filters: &[Filter],
        named: impl Fn(&str) -> Result<Named, StreamError>,
        batch: &'b Batch,
        mut records: Vec<Record<'b>>,
    ) -> Result<Vec<Record<'b>>, StreamError> {
        let mut tests = Vec::new();
        for filter in filters.iter().filter(|_| !records.is_empty()) {
            let column = named(&filter.column)?;
            let cost = match column {
                Named::Own(_) => 0,
                Named::Computed(column) => filter
                    .suits(column)
                    .map(|()| column.cost())
                    .map_err(|why| batch.origin.unsuited(why))?,
            };
            tests.push((cost, column, filter));
        }
        tests.sort_by_key(|&(cost, ..)| cost);
        for (_, column, filter) in tests {
            let mut verdicts = Vec::with_capacity(records.len());
            self.each_text((&column, Some(filter)), batch, &records, |text| {
                verdicts.push(filter.can_test(text).then(|| filter.passes(text)))
            })?;
            if let Some(untested) = verdicts.iter().position(Option::is_none) {
                return Err(records[untested].refused(Refusal::NotText));
            }
            records = records
                .into_iter()
                .zip(verdicts)
                .filter_map(|(record, passes)| passes?.then_some(record))
                .collect();
        }
        Ok(records)
    }

    fn solve(&mut self, puzzles: &Puzzles, indices: &[usize]) -> Result<(), UnsupportedShape> {
        let some = (indices.len() < puzzles.len()).then(|| puzzles.select(indices.iter().copied()));
        let (goal, mut outcomes) = (self.solver.goal.clone(), Outcomes::default());
        self.solver.solve_all(some.as_ref().unwrap_or(puzzles), &goal, &mut outcomes)?;
        self.statuses.resize(puzzles.len(), None);
        self.solutions.resize(puzzles.len(), 0..0);
        for (&index, outcome) in indices.iter().zip(outcomes.iter()) {
            let start = self.values.len();
            self.values.extend_from_slice(outcome.solution().copied().unwrap_or_default());
            self.statuses[index] = Some(outcome.status());
            self.solutions[index] = start..self.values.len();
        }
        Ok(())
    }

    fn rate(&mut self, puzzles: &Puzzles, indices: &[usize]) {
        let is_unique = |index: &usize| self.statuses[*index] == Some(Status::Unique);
        let unique: Vec<usize> = indices.iter().copied().filter(is_unique).collect();
        let solution = |index: usize| &self.values[self.solutions[index].clone()];
        let ratings = if let Some(sudokus) = puzzles.sudokus() {
            let pairs: Vec<(&Sudoku, &[u8])> =
                unique.iter().map(|&index| (&sudokus[index], solution(index))).collect();
            self.rater.of_sudokus(&pairs, self.rated_level)
        } else {
            let rate = |&index: &usize| {
                self.rater.of_grid(&puzzles.grid(index), solution(index), self.rated_level)
            };
            unique.iter().map(rate).collect()
        };
        self.ratings.clear();
        self.ratings.resize(self.statuses.len(), None);
        unique
            .into_iter()
            .zip(ratings)
            .for_each(|(index, rating)| self.ratings[index] = Some(rating));
    }

    fn measure(&mut self, scale: Scale, puzzle: &Grid, index: usize) -> Result<(), String> {
        let Some(puzzle) = puzzle.to_sudoku() else {
            let is_taken = scale == Scale::Guesses && engine_takes(puzzle.shape());
            return is_taken
                .then(|| self.count_guesses(puzzle, index))
                .ok_or_else(|| scale.refusal(&puzzle.kind()));
        };
        if let Ok(solution) = self.values[self.solutions[index].clone()].try_into() {
            let hunter = self.hunter.get_or_insert_default();
            self.measures
                .entry((index, scale))
                .or_insert_with(|| hunter.measure(scale, &puzzle, &Sudoku(solution)));
        }
        Ok(())
    }

    /// For a puzzle that is not classic clues. Its searches may be long, so they have the budget too.
    fn count_guesses(&mut self, puzzle: &Grid, index: usize) {
        if self.statuses[index] != Some(Status::Unique)
            || self.measures.contains_key(&(index, Scale::Guesses))
        {
            return;
        }
        match self.hunter.get_or_insert_default().mean_guesses_of_grid(puzzle, &self.solver.goal) {
            Some(guesses) => _ = self.measures.insert((index, Scale::Guesses), guesses),
            None => self.statuses[index] = Some(Status::LimitReached),
        }
    }

    /// Rates a puzzle on Sudoku Explainer's scale. That may take long, so it has the time of the budget too.
    fn explain(&mut self, wanted: Wanted, puzzles: &Puzzles, index: usize) -> Result<(), String> {
        let puzzle = classic_for_explainer(&puzzles.grid(index))?;
        if let (Some(Status::Unique), Ok(solution)) =
            (self.statuses[index], self.values[self.solutions[index].clone()].try_into())
        {
            let grids = (&puzzle, &Sudoku(solution));
            if self.explanations.learn(index, grids, wanted, &self.solver.goal).is_err() {
                self.statuses[index] = Some(Status::LimitReached);
            }
        }
        Ok(())
    }

    /// `None` if `record` has no such rating, or it has not been learnt.
    pub fn explainer_rating(&self, record: Record<'_>) -> Option<ExplainerRating> {
        self.explanations.rating(record.index()?)
    }

    fn learn_minlex_form(&mut self, puzzles: &Puzzles, index: usize) -> Result<(), String> {
        if !self.minlex_forms.contains_key(&index) {
            self.minlex_forms
                .insert(index, in_digits(&minlex_form(&mut self.forms, puzzles, index)?));
        }
        Ok(())
    }

    /// `None` if `record` is invalid, or has not been solved.
    pub fn status(&self, record: Record<'_>) -> Option<Status> {
        *self.statuses.get(record.index()?)?
    }

    /// How many puzzles have met their budget.
    pub fn limited(&self) -> usize {
        self.statuses.iter().filter(|&&status| status == Some(Status::LimitReached)).count()
    }

    /// The value of a `column` that has been learnt for `record`.
    pub fn value(&self, column: Computed, record: Record<'_>) -> Value<'_> {
        let Some(index) = record.index() else {
            return if column == Computed::Status {
                Value::Text("invalid")
            } else {
                Value::Missing
            };
        };
        let measure = || self.measures.get(&(index, scale_of(column)?)).copied();
        let explained = || self.explainer_rating(record);
        let value = match column {
            Computed::Status => self.status(record).map(|status| Value::Text(status.name())),
            Computed::Solution => Some(&self.values[self.solutions[index].clone()])
                .filter(|it| !it.is_empty())
                .map(Value::Grid),
            Computed::Clues => Some(Value::count(record.puzzles().clues(index))),
            Computed::Canon => self.minlex_forms.get(&index).map(|form| Value::Text(form)),
            Computed::Rating => self.ratings[index].map(|it| Value::Decimal(it.score(), 1)),
            Computed::Technique => self.ratings[index].map(|it| Value::Text(it.technique())),
            Computed::Level => self.ratings[index].map(|it| Value::count(it.level())),
            Computed::Depth | Computed::Backdoor => measure().map(|it| Value::Integer(it as i64)),
            Computed::Guesses => measure().map(|it| Value::Decimal(it, 2)),
            Computed::Se => explained().map(|it| Value::Decimal(it.score(), 1)),
            Computed::SePearl => explained().map(|it| Value::Decimal(it.pearl(), 1)),
            Computed::SeDiamond => explained().map(|it| Value::Decimal(it.diamond(), 1)),
            Computed::SeTechnique => explained().map(|it| Value::Text(it.technique())),
        };
        value.unwrap_or(Value::Missing)
    }

    /// Learns `column` for `records`, and gives `take` its text in each. For a `filter`, any text with the same verdict will do.
    pub fn each_text(
        &mut self,
        (column, filter): (&Named, Option<&Filter>),
        batch: &Batch,
        records: &[Record<'_>],
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), StreamError> {
        match column {
            Named::Own(key) => records.iter().for_each(|record| take(&record.text_of(key))),
            &Named::Computed(column) => {
                self.learn_for(filter, column, batch, records)?;
                let mut text = Vec::new();
                for &record in records {
                    text.clear();
                    self.value(column, record).push_text(&mut text, &record.notation());
                    take(&text);
                }
            }
        }
        Ok(())
    }
}

fn scale_of(column: Computed) -> Option<Scale> {
    match column {
        Computed::Depth => Some(Scale::Depth),
        Computed::Backdoor => Some(Scale::Backdoor),
        Computed::Guesses => Some(Scale::Guesses),
        _ => None,
    }
}

/// The minlex form of a puzzle, or why its kind has none.
pub(super) fn minlex_form(
    forms: &mut Forms,
    puzzles: &Puzzles,
    index: usize,
) -> Result<Vec<u8>, String> {
    forms.of_values(puzzles.shape(index), &puzzles.values(index)).ok_or_else(|| {
        let kind = puzzles.grid(index).kind();
        format!("only 4x4, 6x6 and 9x9 clues in plain boxes have a minlex form, not {kind} puzzles")
    })
}

/// A minlex form is written in digits and dots, whatever the symbols of its puzzle.
pub(super) fn in_digits(form: &[u8]) -> String {
    form.iter().map(|&value| char::from(if value == 0 { b'.' } else { b'0' + value })).collect()
}
