//! A request, checked against a shape.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::difficulty::{Difficulty, Judge};
use super::error::GenerateError;
use super::request::{Request, Symmetry};
use crate::corpus::Pattern;
use crate::grid::{FEWEST_CLUES, Shape};
use crate::human::Stopped;
use crate::solver::{Cancel, Options, Solver};

pub(super) struct Plan {
    pub seed: u64,
    pub shape: Shape,
    /// The sets of cells that are clues together or not at all.
    pub orbits: Vec<Vec<usize>>,
    /// `None` asks for a minimal puzzle.
    pub clues: Option<RangeInclusive<usize>>,
    pub pattern: Option<Pattern>,
    pub difficulty: Difficulty,
    pub timeout: Option<Duration>,
    cancel: Option<Cancel>,
}

impl Plan {
    pub fn new(request: &Request, shape: &Shape) -> Result<Self, GenerateError> {
        let Request { symmetry, pattern, .. } = *request;
        let seed = seed_of_request(request);
        let (difficulty, cancel) = (request.difficulty.clone(), request.cancel.clone());
        let refuse = |why: String| Err(GenerateError::impossible(why));
        difficulty.check(shape)?;
        let orbits = orbits(shape.size(), symmetry);
        let mut clues = request.clues.clone();
        if let Some(pattern) = &pattern {
            if !shape.is_classic() {
                return refuse(format!("a pattern is for classic 9x9 grids, not for {shape}"));
            }
            if clues.is_some() || symmetry != Symmetry::None {
                return refuse("a pattern takes no number of clues, and no symmetry".into());
            }
            check_pattern(pattern).map_err(GenerateError::impossible)?;
            clues = Some(pattern.cells().count()).map(|count| count..=count);
        }
        let plan = Self {
            seed,
            shape: shape.clone(),
            orbits,
            clues: None,
            pattern,
            difficulty,
            timeout: request.timeout,
            cancel,
        };
        let Some((least, most)) = clues.map(RangeInclusive::into_inner) else { return Ok(plan) };
        // Two values that no clue has could trade places.
        let fewest = if shape.is_classic() { FEWEST_CLUES } else { shape.size() - 1 };
        let clues = least.max(fewest)..=most.min(shape.cells());
        if least > most {
            refuse(format!("the range of clues from {least} to {most} is empty"))
        } else if most < fewest {
            refuse(format!(
                "no {shape} puzzle with fewer than {fewest} clues has exactly one solution"
            ))
        } else if least > shape.cells() {
            refuse(format!("a {shape} grid has only {} cells", shape.cells()))
        } else if !possible_counts(&plan.orbits)[clues.clone()].contains(&true) {
            refuse(format!("no pattern of {} has this symmetry", count_of(&clues)))
        } else {
            Ok(Self { clues: Some(clues), ..plan })
        }
    }

    /// A solver with this request's handle. It is a copy of `given` for classic grids, and else `auto` at its SIMD level.
    pub fn solver_like(&self, given: &Solver) -> Solver {
        let mut solver = if self.shape.is_classic() {
            given.clone()
        } else {
            Solver::for_constants(&Options::new().simd(given.simd()))
        };
        solver.goal.cancel.clone_from(&self.cancel);
        solver
    }

    /// The tests that one puzzle may take. It is several seconds' work at any size. Some of Sudoku Explainer's techniques are so rare that
    /// they get about half a minute, or as long as the timeout allows.
    pub fn most_effort(&self) -> u64 {
        if self.difficulty.needs_explainer() {
            if self.timeout.is_some() { u64::MAX } else { 6_000_000 }
        } else if self.shape.is_classic() {
            1_000_000
        } else {
            (100_000_000_000 / (self.shape.cells() as u64).pow(3)).min(200_000)
        }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// Whether `judge` accepts a puzzle and its solution, on which the time `spent` has been spent so far.
    pub fn is_accepted(
        &self,
        judge: &mut Judge<'_>,
        grids: (&[u8], &[u8]),
        spent: Duration,
    ) -> Result<bool, GenerateError> {
        let deadline =
            self.timeout.and_then(|it| Instant::now().checked_add(it.saturating_sub(spent)));
        let should_stop = || self.is_cancelled() || deadline.is_some_and(|it| Instant::now() >= it);
        judge.accepts(&self.shape, grids, &should_stop).map_err(|Stopped| {
            if self.is_cancelled() { GenerateError::cancelled() } else { self.gave_up() }
        })
    }

    pub fn gave_up(&self) -> GenerateError {
        let mut clues = self.clues.as_ref().map_or("no clue to spare".into(), count_of);
        clues.extend(self.pattern.map(|_| " in this pattern"));
        let wishes = [vec![clues], self.difficulty.in_words()].concat().join(" and ");
        let advice = match self.pattern {
            _ if self.difficulty.is_any() => "ask for more clues",
            _ if self.difficulty.needs_explainer() => {
                "give a longer timeout, or ask for other clues or another rating. A hunt finds those above 9.2 sooner"
            }
            Some(_) => "ask for another pattern or another difficulty",
            None => "ask for another range of clues or another difficulty",
        };
        GenerateError::gave_up(format!(
            "a long search found no {} puzzle with {wishes}; {advice}",
            self.shape
        ))
    }
}

/// The generator's seed, with each thing that it asks for mixed in. Otherwise the sets of two requests
/// would share their solutions.
fn seed_of_request(Request { seed, clues, symmetry, pattern, difficulty, .. }: &Request) -> u64 {
    let wishes = [
        clues.as_ref().map(|clues| format!("clues {} {}", clues.start(), clues.end())),
        (*symmetry != Symmetry::None).then(|| format!("symmetry {}", *symmetry as u8)),
        pattern.map(|pattern| format!("pattern {pattern}")),
        difficulty
            .levels
            .as_ref()
            .map(|levels| format!("levels {} {}", levels.start(), levels.end())),
        difficulty.scores.as_ref().map(|scores| format!("se {} {}", scores.start(), scores.end())),
        difficulty.technique.as_ref().map(|name| format!("technique {name}")),
    ];
    wishes.iter().flatten().fold(*seed, |seed, wish| xxh3_64_with_seed(wish.as_bytes(), seed))
}

fn count_of(clues: &RangeInclusive<usize>) -> String {
    match (clues.start(), clues.end()) {
        (least, most) if least == most => format!("{most} clues"),
        (least, most) => format!("{least} to {most} clues"),
    }
}

fn orbits(size: usize, symmetry: Symmetry) -> Vec<Vec<usize>> {
    let orbit = |cell: usize| {
        let (r, c) = (cell / size, cell % size);
        let (up, left) = (size - 1 - r, size - 1 - c);
        let images: &[(usize, usize)] = match symmetry {
            Symmetry::None => &[],
            Symmetry::HalfTurn => &[(up, left)],
            Symmetry::QuarterTurn => &[(c, up), (up, left), (left, r)],
            Symmetry::Mirror => &[(r, left)],
            Symmetry::Diagonal => &[(c, r)],
            Symmetry::Full => {
                &[(c, up), (up, left), (left, r), (r, left), (up, c), (c, r), (left, up)]
            }
        };
        let mut cells: Vec<usize> =
            images.iter().map(|(r, c)| r * size + c).chain([cell]).collect();
        cells.sort_unstable();
        cells.dedup();
        (cells[0] == cell).then_some(cells)
    };
    (0..size * size).filter_map(orbit).collect()
}

/// For each number of cells, whether some orbits add up to it.
fn possible_counts(orbits: &[Vec<usize>]) -> Vec<bool> {
    let mut is_possible = vec![true];
    for orbit in orbits {
        is_possible.resize(is_possible.len() + orbit.len(), false);
        for count in (orbit.len()..is_possible.len()).rev() {
            is_possible[count] |= is_possible[count - orbit.len()];
        }
    }
    is_possible
}

/// Fails if `pattern` is known to have no puzzle with one solution.
fn check_pattern(pattern: &Pattern) -> Result<(), String> {
    for (name, step) in [("rows", 9), ("columns", 1)] {
        let is_empty = |line: &usize| pattern.cells().all(|cell| cell / step % 9 != *line);
        let empty: Vec<usize> = (0..9).filter(is_empty).collect();
        if let Some(pair) = empty.windows(2).find(|pair| pair[0] / 3 == pair[1] / 3) {
            let (first, second) = (pair[0] + 1, pair[1] + 1);
            return Err(format!(
                "the pattern's {name} {first} and {second} have no clue, so they could trade places in any solution"
            ));
        }
    }
    Ok(())
}
