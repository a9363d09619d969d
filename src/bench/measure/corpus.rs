//! The puzzles that the contestants get.

use std::time::Duration;

use super::fingerprint::sha256_of;
use super::grids::Grids;
use super::probes::probes_from;
use crate::bench::run::{CorpusInfo, Puzzle};
use crate::format::{GridRef, ReadError, StreamError};
use crate::grid::{Grid, Random, Sudoku};
use crate::solver::{Mode, Options, Solver};
use crate::stream::Reader;

/// The puzzles of one input, which all have one shape.
pub struct Corpus {
    pub(super) info: CorpusInfo,
    pub(super) grids: Grids,
    /// The line of its file that each puzzle comes from.
    lines: Vec<u64>,
}

impl Corpus {
    /// Reads `reader` whole. Each invalid record is left out, and `complain` gets its message.
    ///
    /// # Errors
    /// If it cannot be read, or has no valid record.
    pub fn read(
        name: String,
        reader: Reader<'_>,
        mut complain: impl FnMut(&str) + Send,
    ) -> Result<Self, StreamError> {
        let (mut sudokus, mut others, mut lines) = (Vec::new(), Vec::<Grid>::new(), Vec::new());
        let file = reader.first_name().unwrap_or(&name).to_owned();
        reader.threads(1).for_each(|record| {
            match record.puzzle() {
                Ok(GridRef::Sudoku(puzzle)) if others.is_empty() => sudokus.push(*puzzle),
                Ok(puzzle) => {
                    others.extend(sudokus.drain(..).map(Sudoku::into).chain([puzzle.to_grid()]))
                }
                Err(fault) => complain(&format!(
                    "{}:{}: {fault}\n",
                    record.file(),
                    fault.line().unwrap_or(record.line())
                )),
            }
            lines.extend(record.index().map(|_| record.line()));
            Ok(())
        })?;
        if lines.is_empty() {
            return Err(ReadError::NoRecords(file).into());
        }
        if others.iter().any(|grid| grid.shape() != others[0].shape()) {
            return Err(StreamError::unsuited(format!(
                "{file}: its puzzles differ in their shapes, and a corpus has one"
            )));
        }
        if others.first().is_some_and(|grid| !grid.shape().definition().groups.is_empty()) {
            return Err(StreamError::unsuited(format!(
                "{file}: its shape has further groups, and a stored run can only name rules"
            )));
        }
        let grids = if others.is_empty() { Grids::Classic(sudokus) } else { Grids::of(others) };
        Ok(Self::new(name, grids, lines))
    }

    /// Each puzzle's line is its number from 1.
    pub(crate) fn of(name: String, sudokus: Vec<Sudoku>) -> Self {
        let lines = (1..=sudokus.len() as u64).collect();
        Self::new(name, Grids::Classic(sudokus), lines)
    }

    fn new(name: String, grids: Grids, lines: Vec<u64>) -> Self {
        let count = grids.len();
        let sha256 = sha256_of((0..count).map(|index| grids.lines(index..index + 1)));
        let (kind, flags) = (grids.kind(), grids.flags());
        let info = CorpusInfo {
            name,
            kind,
            sha256,
            puzzles: count,
            measured: count,
            flags,
            solutions: None,
        };
        Self { info, grids, lines }
    }

    /// What a stored run says about it.
    pub fn info(&self) -> &CorpusInfo {
        &self.info
    }

    /// Settles what is measured: `count` puzzles drawn at random, none again before all have been
    /// drawn. With `isomorphs` each is transformed and they come in random order; without, they
    /// are as stored and keep their order.
    pub fn draw(&mut self, count: Option<usize>, isomorphs: bool, seed: u64) {
        let (count, mut random) = (count.unwrap_or(self.lines.len()), Random::new(seed, 0));
        let mut drawn = Vec::new();
        while drawn.len() < count {
            let mut order: Vec<usize> = (0..self.lines.len()).collect();
            random.shuffle(&mut order);
            order.truncate(count - drawn.len());
            if !isomorphs {
                order.sort_unstable();
            }
            drawn.append(&mut order);
        }
        self.lines = drawn.iter().map(|&index| self.lines[index]).collect();
        self.grids = self.grids.select(drawn);
        if isomorphs {
            self.grids.transform(&mut random);
        }
        self.info.measured = count;
    }

    /// Its puzzles as a run keeps them.
    pub(super) fn puzzles(&self) -> Vec<Puzzle> {
        let puzzle = |(index, &line)| Puzzle {
            text: self.grids.text(index),
            line,
            clues: self.grids.clues(index),
        };
        self.lines.iter().enumerate().map(puzzle).collect()
    }

    /// A full grid of its shape: the solution of one of its first puzzles, or else any. `None` if none is
    /// found quickly.
    fn full_grid(&self) -> Option<Grid> {
        const TRIES: usize = 10;
        const TIME_FOR_EACH: Duration = Duration::from_secs(1);

        let mut solver =
            Solver::for_constants(&Options::new().mode(Mode::First).timeout(TIME_FOR_EACH));
        let empty = self.grids.grid(0).with_values(&vec![0; self.grids.shape().cells()]);
        let puzzles = (0..self.grids.len().min(TRIES)).map(|index| self.grids.grid(index));
        puzzles.chain([empty]).find_map(|grid| solver.solve_grid(&grid).ok()?.solution().cloned())
    }

    /// A puzzle of its kind that takes no work: a full grid with one open cell.
    pub(super) fn trivial_puzzle(&self) -> Option<Grids> {
        let mut grid = self.full_grid()?;
        grid.set((0, 0), None).ok()?;
        Some(self.grids.like(vec![grid]))
    }

    /// Puzzles of its kind with several solutions, and with none.
    pub(super) fn probes(&self) -> Option<Grids> {
        Some(probes_from(&self.full_grid()?, &self.grids)).filter(|probes| probes.len() > 0)
    }
}
