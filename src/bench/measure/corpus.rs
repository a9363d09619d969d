//! The puzzles that the contestants get.

use std::time::Duration;

use super::fingerprint::sha256_of;
use super::grids::Grids;
use super::probes::probes_from;
use crate::bench::run::{CorpusInfo, Puzzle};
use crate::corpus::Opening;
use crate::format::{Chunk, Chunker, Hints, Input, OtherRules, ReadError, Records};
use crate::grid::{Grid, Random, Sudoku};
use crate::solver::{Mode, Options, Solver};

pub struct Corpus {
    pub(super) info: CorpusInfo,
    pub(super) grids: Grids,
    /// The line of its file that each puzzle comes from.
    lines: Vec<u64>,
    other_rules: Option<OtherRules>,
}

impl Corpus {
    /// Reads `input` whole. Each invalid record is left out, and `complain` gets its message.
    pub fn read(
        name: String,
        input: Input<'_>,
        hints: Hints,
        mut complain: impl FnMut(&str),
    ) -> Result<Self, ReadError> {
        let file = input.name.clone();
        let (mut chunker, mut chunk, mut records) =
            (Chunker::new(input, hints), Chunk::default(), Records::default());
        let (mut sudokus, mut others, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut opening = Opening::default();
        while chunker.next(4096, &mut chunk)? {
            opening.gather(&chunk);
            chunk.parse(&mut records);
            for (record, content) in records.iter() {
                match content {
                    Ok(_) => lines.push(record.line),
                    Err(fault) => complain(&fault.message(&file)),
                }
            }
            if others.is_empty() && records.is_plain() {
                sudokus.extend(records.sudokus());
            } else {
                others.extend(sudokus.drain(..).map(Sudoku::into));
                others.extend(records.iter_grids().filter_map(|(_, grid)| grid.ok()));
            }
        }
        if lines.is_empty() {
            return Err(ReadError::NoRecords(file));
        }
        let grids = if others.is_empty() { Grids::Classic(sudokus) } else { Grids::of(others) };
        Ok(Self { other_rules: opening.other_rules(), ..Self::new(name, grids, lines) })
    }

    /// Each puzzle's line is its number from 1.
    pub fn of(name: String, sudokus: Vec<Sudoku>) -> Self {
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
        Self { info, grids, lines, other_rules: None }
    }

    /// The rules that its first puzzles plainly follow, if they are not those that it was read with.
    pub fn other_rules(&self) -> Option<OtherRules> {
        self.other_rules
    }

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
