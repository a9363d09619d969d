//! The puzzles that the contestants get.

use sha2::{Digest, Sha256};

use crate::bench::run::{CorpusInfo, Puzzles};
use crate::format::{Chunk, Chunker, Hints, Input, ReadError, Records, Refusal};
use crate::grid::{ClassicIsomorphism, Random, Sudoku};

pub struct Corpus {
    pub(super) info: CorpusInfo,
    pub(super) puzzles: Puzzles,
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
        let mut puzzles = Puzzles::default();
        while chunker.next(4096, &mut chunk)? {
            chunk.parse(&mut records);
            let classic = records.as_classic().map_err(|kind| ReadError::Refused {
                name: file.clone(),
                line: None,
                why: Refusal::NotClassic(kind),
            })?;
            for (record, content) in records.iter() {
                match content {
                    Ok(_) => puzzles.lines.push(record.line),
                    Err(fault) => complain(&fault.message(&file)),
                }
            }
            puzzles.grids.extend(&*classic);
        }
        if puzzles.grids.is_empty() {
            return Err(ReadError::NoRecords(file));
        }
        Ok(Self::new(name, puzzles))
    }

    /// Each puzzle's line is its number from 1.
    pub fn of(name: String, grids: Vec<Sudoku>) -> Self {
        Self::new(name, Puzzles { lines: (1..=grids.len() as u64).collect(), grids })
    }

    fn new(name: String, puzzles: Puzzles) -> Self {
        let mut hash = Sha256::new();
        for grid in &puzzles.grids {
            hash.update(grid.to_line());
            hash.update(b"\n");
        }
        let sha256 = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        let count = puzzles.grids.len();
        Self { info: CorpusInfo { name, sha256, puzzles: count, measured: count }, puzzles }
    }

    /// Settles what is measured: `count` puzzles drawn at random, none again before all have been
    /// drawn. With `isomorphs` each is transformed and they come in random order; without, they
    /// are as stored and keep their order.
    pub fn draw(&mut self, count: Option<usize>, isomorphs: bool, seed: u64) {
        let Puzzles { grids, lines } = &self.puzzles;
        let (count, mut random) = (count.unwrap_or(grids.len()), Random::new(seed, 0));
        let mut drawn = Vec::new();
        while drawn.len() < count {
            let mut order: Vec<usize> = (0..grids.len()).collect();
            random.shuffle(&mut order);
            order.truncate(count - drawn.len());
            if !isomorphs {
                order.sort_unstable();
            }
            drawn.append(&mut order);
        }
        let grid = |&index: &usize| {
            if isomorphs {
                ClassicIsomorphism::random(&mut random).apply(&grids[index])
            } else {
                grids[index]
            }
        };
        self.puzzles = Puzzles {
            grids: drawn.iter().map(grid).collect(),
            lines: drawn.iter().map(|&index| lines[index]).collect(),
        };
        self.info.measured = count;
    }
}
