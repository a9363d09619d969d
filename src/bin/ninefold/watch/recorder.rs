//! From a solver's moves to the steps of the page.

use ninefold::internal::{CELLS, Event, Tracer, pencilmarks};
use ninefold::{Candidate, Grid, Pos, Status, Sudoku, Unit};
use serde::Serialize;

use super::matrix::{Matrix, constraints_of};
use super::wording;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    #[default]
    Start,
    Forced,
    Guess,
    Reason,
    DeadEnd,
    Backtrack,
    Solution,
    End,
}

/// A step changes the state of its `parent`. After a backtrack that is not the step before it, so the
/// page reaches any step through a short line of parents.
#[derive(Default, Serialize)]
pub(super) struct Step {
    pub kind: Kind,
    pub text: String,
    pub parent: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<usize>,
    /// Beside the rivals of those chosen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<usize>,
    /// The candidates that the reasoning rests on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pattern: Vec<usize>,
    /// The constraint that the step is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<usize>,
    pub depth: usize,
    pub nodes: u64,
    pub guesses: u64,
}

/// A candidate that the search has taken, and what it had before.
struct Taken {
    candidate: usize,
    matrix: Matrix,
    head: usize,
}

pub(super) struct Recorder {
    steps: Vec<Step>,
    max_steps: usize,
    is_cut: bool,
    /// The clues alone have led to a dead end.
    is_refuted: bool,
    matrix: Matrix,
    /// The step that has this matrix.
    head: usize,
    path: Vec<Taken>,
    /// What has been given back since the last step, the newest first.
    undone: Vec<usize>,
    solutions: Vec<usize>,
    nodes: u64,
    guesses: u64,
}

impl Recorder {
    pub fn new(puzzle: &Sudoku, max_steps: usize) -> Self {
        let (steps, is_cut, is_refuted, head, path, undone, solutions, guesses) =
            Default::default();
        let matrix = Matrix::FULL;
        let mut recorder = Self {
            steps,
            max_steps,
            is_cut,
            is_refuted,
            matrix,
            head,
            path,
            undone,
            solutions,
            nodes: 1,
            guesses,
        };
        let clues = puzzle.digits().iter().enumerate().filter(|&(_, &value)| value != 0);
        let chosen: Vec<usize> =
            clues.map(|(cell, &value)| cell * 9 + usize::from(value) - 1).collect();
        chosen.iter().for_each(|&clue| recorder.matrix.choose(clue));
        recorder.add(Step {
            text: wording::start(chosen.len(), &recorder.matrix),
            chosen,
            ..Step::default()
        });
        recorder
    }

    pub fn may_search(&self) -> bool {
        !self.is_cut && !self.is_refuted
    }

    /// What is left of the puzzle, as pencilmarks.
    pub fn candidates(&self) -> Grid {
        let mut masks = vec![0; CELLS];
        let open = (0..9 * CELLS).filter(|&candidate| self.matrix.is_open[candidate]);
        let chosen = self.steps.iter().flat_map(|step| step.chosen.iter().copied());
        open.chain(chosen).for_each(|candidate| masks[candidate / 9] |= 1 << (candidate % 9));
        pencilmarks(masks)
    }

    /// Notes a step of a [`Trace`](ninefold::Trace).
    pub fn deduce(&mut self, step: &ninefold::Step) {
        let cell = |pos: &Pos| pos.row * 9 + pos.column;
        let index = |pos: &Pos, value: u8| cell(pos) * 9 + usize::from(value) - 1;
        let focus = match (&step.units[..], &step.values[..]) {
            (&[Unit::Row(row)], &[value]) => Some((row, value)),
            (&[Unit::Column(column)], &[value]) => Some((9 + column, value)),
            (&[Unit::Box(square)], &[value]) => Some((18 + square, value)),
            _ => None,
        };
        let focus = focus.map(|(unit, value)| CELLS + unit * 9 + usize::from(value) - 1);
        if let Some(Candidate { pos, value }) = step.place {
            return self.choose(Kind::Forced, index(&pos, value), focus.unwrap_or(cell(&pos)), 0);
        }
        let mut pattern: Vec<usize> = match &step.links[..] {
            [] => step
                .cells
                .iter()
                .flat_map(|pos| step.values.iter().map(|&it| index(pos, it)))
                .collect(),
            links => {
                links.iter().map(|link| index(&link.candidate.pos, link.candidate.value)).collect()
            }
        };
        pattern.retain(|&candidate| self.matrix.is_open[candidate]);
        let removed: Vec<usize> = step.remove.iter().map(|it| index(&it.pos, it.value)).collect();
        let text = wording::deduction(step, &removed);
        self.add(Step { kind: Kind::Reason, text, removed, pattern, focus, ..Step::default() });
    }

    /// Notes that a constraint has no candidate left, if one has none.
    pub fn note_dead_end(&mut self) {
        self.matrix.starved().into_iter().for_each(|constraint| self.dead_end(constraint));
    }

    /// The steps, with a last one for the verdict.
    pub fn finish(mut self, puzzle: &Sudoku, status: Status) -> Vec<Step> {
        let parent = if self.is_cut {
            self.steps.len() - 1
        } else {
            self.solutions.last().copied().unwrap_or(0)
        };
        let text = wording::end(puzzle, status, self.is_cut.then_some(self.max_steps));
        let Step { nodes, guesses, .. } = self.steps[self.steps.len() - 1];
        self.steps.push(Step {
            kind: Kind::End,
            text,
            parent,
            depth: self.steps[parent].depth,
            nodes,
            guesses,
            ..Step::default()
        });
        self.steps
    }

    fn add(&mut self, step: Step) {
        self.is_cut |= self.steps.len() > self.max_steps;
        if !self.is_cut {
            step.chosen.iter().for_each(|&candidate| self.matrix.choose(candidate));
            step.removed.iter().for_each(|&candidate| self.matrix.is_open[candidate] = false);
            self.steps.push(Step {
                parent: self.head,
                depth: self.path.len(),
                nodes: self.nodes,
                guesses: self.guesses,
                ..step
            });
            self.head = self.steps.len() - 1;
        }
    }

    /// `tried` is how many of the constraint's options came before this one.
    fn choose(&mut self, kind: Kind, candidate: usize, constraint: usize, tried: usize) {
        let text =
            wording::choice(candidate, constraint, self.matrix.options(constraint).len(), tried);
        self.add(Step {
            kind,
            text,
            chosen: vec![candidate],
            focus: Some(constraint),
            ..Step::default()
        });
    }

    fn dead_end(&mut self, constraint: usize) {
        self.is_refuted = self.path.is_empty();
        self.add(Step {
            kind: Kind::DeadEnd,
            text: wording::dead_end(constraint),
            focus: Some(constraint),
            ..Step::default()
        });
    }

    fn take(&mut self, candidate: usize, constraint: usize) {
        if let Some(&guess) = self.undone.last() {
            let text = wording::backtrack(guess, self.undone.len() - 1);
            self.undone.clear();
            self.add(Step {
                kind: Kind::Backtrack,
                text,
                focus: Some(constraint),
                ..Step::default()
            });
        }
        // Dancing links tries a constraint's rows in the order of their candidates.
        let options = self.matrix.options(constraint);
        let tried = options.iter().take_while(|&&option| option != candidate).count();
        let is_guess = tried + 1 < options.len();
        self.path.push(Taken { candidate, matrix: self.matrix.clone(), head: self.head });
        (self.nodes, self.guesses) = (self.nodes + 1, self.guesses + u64::from(is_guess));
        self.choose(
            if is_guess { Kind::Guess } else { Kind::Forced },
            candidate,
            constraint,
            tried,
        );
    }
}

impl Tracer for Recorder {
    fn note(&mut self, event: impl FnOnce() -> Event) {
        match event() {
            _ if self.is_cut => {}
            Event::Single { cell, digit } => {
                let is_forced = |&constraint: &usize| self.matrix.options(constraint).len() == 1;
                let constraint = constraints_of(cell * 9 + digit).into_iter().find(is_forced);
                self.choose(Kind::Forced, cell * 9 + digit, constraint.unwrap_or(cell), 0);
            }
            Event::Take { cell, digit, constraint } => self.take(cell * 9 + digit, constraint),
            Event::Untake => {
                if let Some(Taken { candidate, matrix, head }) = self.path.pop() {
                    (self.matrix, self.head) = (matrix, head);
                    self.undone.push(candidate);
                }
            }
            Event::DeadEnd(constraint) => constraint
                .or_else(|| self.matrix.starved())
                .into_iter()
                .for_each(|it| self.dead_end(it)),
            Event::Solution => {
                let text = wording::solution(self.solutions.len(), self.guesses > 0);
                self.add(Step { kind: Kind::Solution, text, ..Step::default() });
                self.solutions.push(self.head);
            }
        }
    }
}
