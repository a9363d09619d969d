//! From a solver's moves to the steps of the page.

use std::iter::successors;

use ninefold::{Candidate, Event, Grid, Status, Sudoku};

use super::matrix::{CELLS, Matrix, candidate_at, cell_at, constraints_of};
use super::step::{Kind, Step, Verdict};
use super::{deduction, wording};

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
            clashes: clashing_cells(&chosen),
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
        let mut values = vec![Vec::new(); CELLS];
        let open = (0..9 * CELLS).filter(|&candidate| self.matrix.is_open[candidate]);
        let chosen = self.steps.iter().flat_map(|step| step.chosen.iter().copied());
        open.chain(chosen)
            .for_each(|candidate| values[candidate / 9].push((candidate % 9) as u8 + 1));
        let mut grid = Grid::from(Sudoku::EMPTY);
        for (pos, values) in grid.positions().zip(values) {
            let set = grid.set_candidates(pos, values);
            debug_assert!(set.is_ok(), "the cells and the values are those of a classic grid");
        }
        grid
    }

    /// Notes a step of a [`Trace`](ninefold::Trace).
    pub fn deduce(&mut self, step: &ninefold::Step) {
        match step.place {
            Some(Candidate { pos, value }) => {
                let constraint = deduction::constraint_of(step).unwrap_or(cell_at(pos));
                self.place_single(candidate_at(pos, value), constraint);
            }
            None => self.add(deduction::elimination(step, &self.matrix)),
        }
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
        let verdict = match status {
            _ if self.is_cut => Verdict::Cut,
            Status::Unique => Verdict::Unique,
            Status::Multiple => Verdict::Multiple,
            _ => Verdict::NoSolution,
        };
        let text = match self.solutions[..] {
            [first, second] if !self.is_cut => wording::two_solutions(
                &self.difference(first, second),
                &self.difference(second, first),
            ),
            _ => wording::end(puzzle, status, self.is_cut.then_some(self.max_steps)),
        };
        let Step { nodes, guesses, .. } = self.steps[self.steps.len() - 1];
        self.steps.push(Step {
            kind: Kind::End,
            text,
            parent,
            alternatives: self.steps[parent].alternatives.clone(),
            clashes: self.steps[0].clashes.clone(),
            verdict: Some(verdict),
            depth: self.steps[parent].depth,
            nodes,
            guesses,
            ..Step::default()
        });
        self.steps
    }

    /// The candidates that are chosen at a step, in no order.
    fn chosen_at(&self, index: usize) -> Vec<usize> {
        let line = successors(Some(index), |&index| (index != 0).then(|| self.steps[index].parent));
        line.flat_map(|index| self.steps[index].chosen.iter().copied()).collect()
    }

    /// The candidates that are chosen at the step `own` and not at `other`, in the order of their cells.
    fn difference(&self, own: usize, other: usize) -> Vec<usize> {
        let shared = self.chosen_at(other);
        let mut candidates = self.chosen_at(own);
        candidates.retain(|candidate| !shared.contains(candidate));
        candidates.sort_unstable();
        candidates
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

    fn place_single(&mut self, candidate: usize, constraint: usize) {
        self.choose(Kind::Forced, candidate, constraint, wording::single(candidate, constraint));
    }

    fn choose(&mut self, kind: Kind, candidate: usize, constraint: usize, text: String) {
        self.add(Step {
            kind,
            text: format!("{text} {}", wording::covering(candidate, &self.matrix)),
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
        let kind = if is_guess { Kind::Guess } else { Kind::Forced };
        let text = wording::choice(candidate, constraint, options.len(), tried);
        self.choose(kind, candidate, constraint, text);
    }

    fn solution(&mut self) {
        let text = wording::solution(self.solutions.len(), self.guesses > 0);
        let first = self.solutions.first();
        let alternatives =
            first.map(|&first| self.difference(first, self.head)).unwrap_or_default();
        self.add(Step { kind: Kind::Solution, text, alternatives, ..Step::default() });
        self.solutions.push(self.head);
    }
}

/// The cells of those `clues` that share a constraint with another.
fn clashing_cells(clues: &[usize]) -> Vec<usize> {
    let clashes = |&&clue: &&usize| Matrix::FULL.rivals(clue).iter().any(|it| clues.contains(it));
    clues.iter().filter(clashes).map(|clue| clue / 9).collect()
}

impl Recorder {
    /// Notes a move of the search.
    pub fn note(&mut self, event: Event) {
        match event {
            _ if self.is_cut => {}
            Event::Single { cell, digit } => {
                let is_forced = |&constraint: &usize| self.matrix.options(constraint).len() == 1;
                let constraint = constraints_of(cell * 9 + digit).into_iter().find(is_forced);
                self.place_single(cell * 9 + digit, constraint.unwrap_or(cell));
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
            Event::Solution => self.solution(),
        }
    }
}
