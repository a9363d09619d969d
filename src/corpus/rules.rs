//! Noticing that a set follows other rules than those that it is read with. Its first puzzles show that.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use crate::format::{ALL, Batch, OtherRules, StreamError};
use crate::grid::{Rules, Shape, is_zero_based, mask_of_value};
use crate::solver::{Cells, Options, Shaped, Solver, Status};
use crate::stream::{Inspector, Reader};

/// The puzzles of a set that are looked at.
const OPENING_PUZZLES: usize = 16;

/// One 4x4 grid in six obeys the diagonals by chance, so a smaller set of them shows nothing.
const FEWEST_4X4_PUZZLES: usize = 8;

/// A typing error can break a box, so it takes several puzzles without labels to show other boxes.
const FEWEST_UNLABELLED_PUZZLES: usize = 4;

/// Sparse clues often fit the wrong boxes. But typing errors would break the turned boxes too.
const FEWEST_BROKEN_BY_TURNED_BOXES: usize = 2;

/// A search that needs more nodes shows nothing, and delays the work by at most some seconds.
const MOST_NODES: u64 = 20_000;

/// The values of a puzzle, and of the grid beside it if there is one.
type Example<'a> = (&'a [u8], Option<&'a [u8]>);

impl OtherRules {
    /// The rules that the first of `puzzles` plainly follow in place of those of `shape`. Each has its values, and
    /// perhaps those of its solution, which may count from 0.
    pub fn of<'v>(
        shape: &Shape,
        puzzles: impl IntoIterator<Item = (&'v [u8], Option<&'v [u8]>)>,
    ) -> Option<Self> {
        let from_one = |puzzle: &[u8], label: &[u8]| {
            let offset = u8::from(is_zero_based(label, puzzle, shape.size()));
            label.iter().map(|value| value.saturating_add(offset)).collect::<Vec<u8>>()
        };
        let is_sound = |(puzzle, _): &(&[u8], _)| {
            puzzle.iter().all(|&value| usize::from(value) <= shape.size())
        };
        let opening = puzzles.into_iter().take(OPENING_PUZZLES).filter(is_sound);
        let opening: Vec<_> =
            opening.map(|(puzzle, label)| (puzzle, label.map(|it| from_one(puzzle, it)))).collect();
        other_rules(
            shape,
            &opening.iter().map(|(puzzle, label)| (*puzzle, label.as_deref())).collect::<Vec<_>>(),
        )
    }
}

impl<'a> Reader<'a> {
    /// Calls `tell` with the name of each input whose first puzzles plainly follow other rules than it is read with.
    pub fn on_other_rules(mut self, mut tell: impl FnMut(&str, OtherRules) + Send + 'a) -> Self {
        self.inspector = Some(Box::new(RulesInspector::new(move |name, rules| {
            tell(name, rules);
            Ok(())
        })));
        self
    }
}

/// The rules that `examples`, which have been read as `shape`, plainly follow in its place.
fn other_rules(shape: &Shape, examples: &[Example<'_>]) -> Option<OtherRules> {
    let size = shape.size();
    let examples: Vec<Example<'_>> = (examples.iter())
        .map(|&(puzzle, label)| (puzzle, label.filter(|label| is_completion(label, puzzle))))
        .collect();
    let grids: Vec<&[u8]> =
        examples.iter().map(|&(puzzle, label)| label.unwrap_or(puzzle)).collect();
    let is_readable = examples.iter().all(|(puzzle, _)| puzzle.len() == shape.cells());
    if examples.is_empty() || !is_readable {
        return None;
    }
    let Some((rows, columns)) = shape.plain_boxes() else { return further_rules(shape, &examples) };
    let breaks_boxes = |shape: &Shape, grid: &[u8]| {
        (2 * size..3 * size).any(|it| has_repeat(grid, shape.unit(it)))
    };
    let broken = grids.iter().filter(|grid| breaks_boxes(shape, grid)).count();
    if broken == 0 {
        return further_rules(shape, &examples);
    }
    let obeys_lines = |grid: &&[u8]| !(0..2 * size).any(|unit| has_repeat(grid, shape.unit(unit)));
    let is_enough =
        examples.len() >= FEWEST_UNLABELLED_PUZZLES || examples.iter().all(|it| it.1.is_some());
    if !is_enough || !grids.iter().all(obeys_lines) {
        return None;
    }
    let turned = Shape::boxes(columns, rows).ok()?;
    let are_most_broken = broken * 2 > grids.len();
    if grids.iter().any(|grid| breaks_boxes(&turned, grid)) {
        return are_most_broken.then_some(OtherRules::Regions);
    }
    (are_most_broken || broken >= FEWEST_BROKEN_BY_TURNED_BOXES)
        .then_some(OtherRules::Boxes { rows: columns, columns: rows })
}

/// The fewest further rules under which each puzzle has one solution, if some have several without. The quickest
/// test comes first: nearly every other set has clues that break each rule.
fn further_rules(shape: &Shape, examples: &[Example<'_>]) -> Option<OtherRules> {
    static OF_CLASSIC: LazyLock<Vec<(Rules, Shape)>> =
        LazyLock::new(|| with_each_rule(Shape::classic()));

    if shape.size() == 4 && examples.len() < FEWEST_4X4_PUZZLES {
        return None;
    }
    let variants: Cow<'_, [_]> =
        if shape.is_classic() { OF_CLASSIC[..].into() } else { with_each_rule(shape).into() };
    let mut choices = Vec::new();
    for (rule, variant) in variants.iter() {
        if examples
            .iter()
            .all(|&(puzzle, label)| !variant.has_clash(|cell| label.unwrap_or(puzzle)[cell]))
        {
            choices.extend(choices.clone().into_iter().map(|others| others | *rule));
            choices.push(*rule);
        }
    }
    // Two values that no clue has could trade places under any rules.
    let may_be_proper = |(puzzle, _): &Example<'_>| {
        puzzle.iter().fold(0, |seen, &value| seen | mask_of_value(value)).count_ones() as usize + 1
            >= shape.size()
    };
    if choices.is_empty() || !examples.iter().all(may_be_proper) {
        return None;
    }
    let mut solver = Solver::for_constants(&Options::new().max_nodes(MOST_NODES));
    let goal = solver.goal.clone();
    let mut status = |shape: &Shape, puzzle: &[u8]| {
        solver.search_alone(Shaped { shape, cells: Cells::Clues(puzzle) }, &goal, None).status()
    };
    if !examples.iter().any(|(puzzle, _)| status(shape, puzzle) == Status::Multiple) {
        return None;
    }
    choices.sort_by_key(|rules| rules.each().count());
    // Rules that leave a puzzle without a solution still do so beside others.
    let mut too_strict: Vec<Rules> = Vec::new();
    let rules = choices.into_iter().find(|&rules| {
        let is_open = !too_strict.iter().any(|&fewer| rules.contains(fewer));
        let Some(variant) = is_open.then(|| shape.with_rules(rules).ok()).flatten() else {
            return false;
        };
        let other = examples
            .iter()
            .map(|(puzzle, _)| status(&variant, puzzle))
            .find(|&it| it != Status::Unique);
        too_strict.extend(other.filter(|&it| it != Status::Multiple).map(|_| rules));
        other.is_none()
    })?;
    Some(if rules == Rules::DIAGONAL { OtherRules::Diagonals } else { OtherRules::Further(rules) })
}

/// `shape` with each rule that it can take and does not have.
fn with_each_rule(shape: &Shape) -> Vec<(Rules, Shape)> {
    let all =
        Rules::DIAGONAL | Rules::WINDOKU | Rules::DISJOINT | Rules::ANTI_KNIGHT | Rules::ANTI_KING;
    all.without(shape.rules())
        .each()
        .filter_map(|rule| Some((rule, shape.with_rules(rule).ok()?)))
        .collect()
}

/// Whether `label` is a full grid that keeps the clues of `puzzle`.
fn is_completion(label: &[u8], puzzle: &[u8]) -> bool {
    let size = puzzle.len().isqrt();
    let keeps_clue =
        |(&clue, &own): (&u8, &u8)| (1..=size).contains(&own.into()) && [0, own].contains(&clue);
    label.len() == puzzle.len() && puzzle.iter().zip(label).all(keeps_clue)
}

fn has_repeat(grid: &[u8], cells: impl Iterator<Item = usize>) -> bool {
    let mut seen = 0u128;
    cells.map(|cell| grid[cell]).filter(|&value| value != 0).any(|value| {
        let was_seen = seen >> value & 1 == 1;
        seen |= 1 << value;
        was_seen
    })
}

/// The first puzzles of one input, with their labels.
#[derive(Default)]
struct Opening {
    shape: Option<Shape>,
    examples: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    /// The valid records that have been looked at. Only those with the shape of the first are examples.
    seen: usize,
}

impl Opening {
    /// Takes as many of the puzzles of `batch` as it still lacks.
    fn gather(&mut self, batch: &mut Batch) -> Result<(), StreamError> {
        if !batch.origin.is_known {
            return Ok(());
        }
        batch.decode(&ALL)?;
        for record in batch.valid().take(OPENING_PUZZLES - self.seen) {
            let (notation, puzzle, mut label) =
                (record.notation(), record.values().unwrap_or_default(), Vec::new());
            self.seen += 1;
            if *self.shape.get_or_insert_with(|| notation.shape.clone()) == notation.shape {
                let is_read = record
                    .solution()
                    .is_some_and(|it| notation.read_answer(&it, &puzzle, &mut label));
                self.examples.push((puzzle.into(), is_read.then_some(label)));
            }
        }
        Ok(())
    }

    fn is_complete(&self) -> bool {
        self.seen == OPENING_PUZZLES
    }

    /// Calls [`other_rules`] on what it has gathered.
    fn other_rules(&self) -> Option<OtherRules> {
        let examples = self.examples.iter().map(|(puzzle, label)| (&puzzle[..], label.as_deref()));
        other_rules(self.shape.as_ref()?, &examples.collect::<Vec<_>>())
    }
}

/// Looks at the first puzzles of each input of a run, and tells `on_other_rules` the name of any that
/// follows other rules. An error from that ends the run.
pub(crate) struct RulesInspector<F> {
    on_other_rules: F,
    /// The name of the input whose puzzles are being gathered, and those so far.
    input: Option<(Arc<str>, Opening)>,
    /// The number of the last input that has been judged, or is being gathered.
    number: Option<u64>,
}

impl<F: FnMut(&str, OtherRules) -> Result<(), StreamError> + Send> RulesInspector<F> {
    /// It has seen no input yet.
    pub fn new(on_other_rules: F) -> Self {
        Self { on_other_rules, input: None, number: None }
    }
}

impl<F: FnMut(&str, OtherRules) -> Result<(), StreamError> + Send> Inspector for RulesInspector<F> {
    fn see(&mut self, batch: &mut Batch) -> Result<(), StreamError> {
        if self.number.replace(batch.origin.number) != Some(batch.origin.number) {
            self.input = Some((batch.origin.name.clone(), Opening::default()));
        }
        let Some((_, opening)) = &mut self.input else { return Ok(()) };
        opening.gather(batch)?;
        if opening.is_complete() { self.end_input() } else { Ok(()) }
    }

    fn end_input(&mut self) -> Result<(), StreamError> {
        let Some((name, opening)) = self.input.take() else { return Ok(()) };
        opening.other_rules().map_or(Ok(()), |rules| (self.on_other_rules)(&name, rules))
    }
}
