//! The path that a person could take through a puzzle.

use std::fmt;
use std::time::{Duration, Instant};

use super::board::Board;
use super::cover::{Cover, Mark};
use super::explainer::{self, Explainer};
use super::focus::Focus;
use super::ladder::{LADDER, Method, rungs_for};
use super::links::refutation;
use super::refute::Refuter;
use super::step::{Step, write_list};
use crate::grid::{Grid, Sudoku};
use crate::solver::{Solver, Status};

/// A puzzle's solving path. It prints as one line of JSON.
///
/// Each step is the easiest deduction that there is. Where there is none, it is a `guess`. A guess that
/// ends in a `contradiction` is followed by an `undo`, which goes back to the state before the guess
/// and rules it out. The path ends at the first solution.
///
/// ```
/// use ninefold::{Status, Trace};
///
/// let trace = Trace::of(&"..4..32.3..41...".parse()?);
/// assert_eq!((trace.status(), trace.steps().len()), (Status::Unique, 10));
/// assert_eq!(trace.steps()[0].technique, "hidden-single");
/// assert!(trace.to_string().starts_with(r#"{"puzzle": "..4..32.3..41...", "status": "unique""#));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    puzzle: Grid,
    status: Status,
    steps: Vec<Step>,
}

impl Trace {
    /// The most steps that [`Trace::of`] takes. The hardest classic puzzles need a few hundred.
    pub const MOST_STEPS: usize = 20_000;

    /// The path through a grid of any shape, or pencilmarks.
    pub fn of(puzzle: &Grid) -> Self {
        Self::within(puzzle, Self::MOST_STEPS)
    }

    /// The same with another limit. A path that is cut there has [`Status::LimitReached`].
    pub fn within(puzzle: &Grid, most_steps: usize) -> Self {
        Self::with_solver(puzzle, most_steps, &mut Solver::default())
    }

    /// `solver` takes any grid. It tells the status, and its `Cancel` ends the path.
    pub(crate) fn with_solver(puzzle: &Grid, most_steps: usize, solver: &mut Solver) -> Self {
        let mut trace =
            Self { puzzle: puzzle.clone(), status: Status::Conflict, steps: Vec::new() };
        if puzzle.conflict().is_some() {
            return trace;
        }
        let goal = solver.goal.clone();
        let is_cancelled = || goal.cancel.as_ref().is_some_and(|it| it.is_cancelled());
        let mut walk = Walk::new(puzzle);
        trace.steps.extend(walk.by_ref().take(most_steps).take_while(|_| !is_cancelled()));
        trace.status = match (walk.board.is_full(), walk.has_failed) {
            (false, false) => Status::LimitReached,
            (false, true) => Status::NoSolution,
            (true, _) if walk.guesses.is_empty() => Status::Unique,
            (true, _) => solver.solve_grid_alone(puzzle, None).status(),
        };
        trace
    }

    /// The steps that Sudoku Explainer takes, each with its [score](Step::score). Only a puzzle with exactly one solution has any. If no
    /// technique helps, the last one is `search`.
    ///
    /// ```
    /// let puzzle = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    /// let trace = ninefold::Trace::of_explainer(&puzzle.parse()?);
    /// assert_eq!(trace.steps()[0].score(), Some(1.2));
    /// # Ok::<(), ninefold::ParseError>(())
    /// ```
    pub fn of_explainer(puzzle: &Sudoku) -> Self {
        let (solver, explainer) = (&mut Solver::default(), &mut Explainer::default());
        Self::with_explainer(puzzle, Self::MOST_STEPS, solver, explainer)
    }

    /// The steps have the time of the budget of `solver` too.
    pub(crate) fn with_explainer(
        puzzle: &Sudoku,
        most_steps: usize,
        solver: &mut Solver,
        explainer: &mut Explainer,
    ) -> Self {
        let (outcome, began) = (solver.solve(puzzle), Instant::now());
        let mut trace =
            Self { puzzle: Grid::from(*puzzle), status: outcome.status(), steps: Vec::new() };
        let Some(solution) = outcome.solution() else { return trace };
        let mut walk = explainer::Walk::new(puzzle, solution);
        let should_stop = || solver.goal.has_run_out(Duration::ZERO, began);
        let next = || explainer.explain_step(&mut walk, &should_stop).ok().flatten();
        trace.steps.extend(std::iter::from_fn(next).take(most_steps));
        if !walk.is_done() {
            trace.status = Status::LimitReached;
        }
        trace
    }

    /// Whether the puzzle has one solution, several or none.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The puzzle that it starts from.
    pub fn puzzle(&self) -> &Grid {
        &self.puzzle
    }

    /// The solution that it ends in, if it does.
    pub fn solution(&self) -> Option<Grid> {
        let shape = self.puzzle.shape();
        let mut values: Vec<u8> = (0..shape.cells()).map(|cell| self.puzzle.value(cell)).collect();
        // A cell that an `undo` empties is placed again later, if the path goes on to a solution.
        for candidate in self.steps.iter().filter_map(|step| step.place) {
            values[shape.cell(candidate.pos).ok()?] = candidate.value;
        }
        Some(self.puzzle.with_values(&values)).filter(|grid| grid.solves(&self.puzzle))
    }

    /// In order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The same path with exactly one placement in each step, none of which is taken back.
    ///
    /// The eliminations before a placement, and the guesses that failed there, move into its
    /// [`Step::steps`]. What they rule out becomes its [`Step::remove`].
    #[must_use]
    pub fn by_placement(self) -> Self {
        let (mut is_undone, mut guesses) = (vec![false; self.steps.len()], Vec::new());
        for (index, step) in self.steps.iter().enumerate() {
            match step.technique {
                "guess" => guesses.push(index),
                "undo" => is_undone[guesses.pop().unwrap_or(index)..index].fill(true),
                _ => {}
            }
        }
        let (mut steps, mut lead, mut remove) = (Vec::new(), Vec::new(), Vec::new());
        for (mut step, is_undone) in self.steps.into_iter().zip(is_undone) {
            if step.place.is_some() && !is_undone {
                step.steps = std::mem::take(&mut lead);
                step.remove = std::mem::take(&mut remove);
                steps.push(step);
            } else {
                remove.extend(step.remove.iter().filter(|_| !is_undone));
                lead.push(step);
            }
        }
        Self { steps, ..self }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let puzzle = serde_json::Value::String(self.puzzle.to_string());
        write!(f, "{{\"puzzle\": {puzzle}, \"status\": \"{}\"", self.status)?;
        write_list(f, ", \"steps\"", &self.steps, |f, step| step.fmt(f))?;
        f.write_str("}")
    }
}

/// The steps, one at a time.
struct Walk {
    board: Board,
    refuter: Refuter,
    /// The guesses that stand, each with the length of `taken` before it.
    guesses: Vec<(Mark, usize)>,
    /// What has led from the `start` to the board: marks that were placed, or else removed. A copy of
    /// the board for each guess would take too much memory in a large grid.
    taken: Vec<(Mark, bool)>,
    start: Board,
    /// Whether the last step was a contradiction.
    is_stuck: bool,
    /// Whether that came without a guess.
    has_failed: bool,
}

impl Walk {
    fn new(puzzle: &Grid) -> Self {
        let board = Board::of_grid(&Cover::of(puzzle.shape()), puzzle);
        let (refuter, guesses, taken) = Default::default();
        let start = board.clone();
        Self { board, refuter, guesses, taken, start, is_stuck: false, has_failed: false }
    }

    fn deduction(&mut self) -> Option<Step> {
        let board = &self.board;
        LADDER[..rungs_for(board, 3)].iter().find_map(|technique| {
            let step = match technique.method {
                Method::Pattern(find) => find(board, Focus::ALL)?,
                Method::Trial(rule) => {
                    let (_, refuted) = self.refuter.refute(board, rule, 0, |_| true)?;
                    let steps = refuted.into_iter().filter_map(|it| refutation(board, rule, it));
                    steps.min_by_key(|step| step.links.len())?
                }
            };
            Some(Step { technique: technique.name, ..step })
        })
    }

    /// The lowest digit of the first cell with the fewest.
    fn guess(&mut self) -> Option<Step> {
        let board = &self.board;
        let mark = board.marks().min_by_key(|mark| board.options[mark.cell].count_ones())?;
        self.guesses.push((mark, self.taken.len()));
        let place = Some(board.cover.candidate(mark));
        Some(Step { technique: "guess", place, ..board.citing(board.members(mark.cell), &[]) })
    }

    fn contradiction(&mut self) -> Option<Step> {
        let (constraint, cover) = (self.board.starved()?, &self.board.cover);
        self.is_stuck = true;
        self.has_failed = self.guesses.is_empty();
        let mut step = Step { technique: "contradiction", ..Step::default() };
        match cover.unit_and_digit(constraint) {
            Some((unit, digit)) => {
                step.units.push(cover.unit(unit));
                step.values.push(digit as u8 + 1);
            }
            None => step.cells.push(cover.shape.pos(constraint)),
        }
        Some(step)
    }

    fn undo(&mut self) -> Option<Step> {
        let (guess, length) = self.guesses.pop()?;
        let undone = self.taken.split_off(length);
        self.board.clone_from(&self.start);
        for &(mark, is_placed) in &self.taken {
            if is_placed { self.board.place(mark) } else { self.board.remove(mark) }
        }
        self.is_stuck = false;
        let cover = &self.board.cover;
        let placed = undone.iter().filter(|&&(_, is_placed)| is_placed);
        let cells = placed.map(|(mark, _)| cover.shape.pos(mark.cell)).collect();
        let remove = vec![cover.candidate(guess)];
        Some(Step { technique: "undo", remove, cells, ..Step::default() })
    }
}

impl Iterator for Walk {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let step = match self.is_stuck {
            true => self.undo()?,
            false if self.board.is_full() => return None,
            false => self.contradiction().or_else(|| self.deduction()).or_else(|| self.guess())?,
        };
        let cover = &self.board.cover;
        self.taken.extend(step.remove.iter().map(|&it| (cover.mark(it), false)));
        self.taken.extend(step.place.map(|it| (cover.mark(it), true)));
        self.board.apply(&step);
        Some(step)
    }
}
