//! `hunt near` as a job.
//!
//! The threads share bases, and not records, so that one large neighbourhood keeps them all busy.

use std::collections::{BTreeSet, VecDeque};
use std::io;

use xxhash_rust::xxh3::xxh3_128;

use super::seeds::{Yield, gather};
use crate::batch::pipeline::{self, Source};
use crate::batch::{Batch, Error, Neighbours, Parsed, Turn};
use crate::corpus::Minlex;
use crate::grid::Sudoku;
use crate::hunt::{BASES_AT_ONCE, Base, Bases, Hunter, Vicinity};
use crate::jobs::answers::Results;
use crate::jobs::counts::Counts;
use crate::jobs::job::Outlet;
use crate::jobs::joiner::Joiner;
use crate::solver::{Cancel, Solver};

/// What `ninefold hunt near` does.
pub struct NearJob {
    vicinity: Vicinity,
    /// The hashes of the forms that are not to be written, or not again. Among a billion, the chance
    /// that any two share their 128 bits is about 1 in 10^21.
    known: BTreeSet<u128>,
}

impl NearJob {
    /// It knows no class yet.
    pub fn new(vicinity: Vicinity) -> Self {
        Self { vicinity, known: BTreeSet::new() }
    }

    /// Leaves the classes of a catalogue out of the answers. `sink` hears of its invalid records.
    ///
    /// # Errors
    /// As [`Job::run`](crate::jobs::Job::run).
    pub fn learn(&mut self, catalogue: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let new_worker = || {
            let mut minlex = Minlex::default();
            move |parsed: &Parsed, found: &mut Yield<u128>| {
                found.read(parsed, |found, puzzle, _| {
                    found.items.push(xxh3_128(&minlex.of(puzzle).0));
                    found.results.counts.unsearched += 1;
                });
            }
        };
        gather(catalogue, new_worker, |hashes| self.known.extend(hashes), sink)
    }

    /// Writes the forms of each seed's neighbours that are not known. [`Counts::kept`] is their number.
    ///
    /// # Errors
    /// As [`Job::run`](crate::jobs::Job::run).
    pub fn run(&mut self, seeds: Batch<'_>, sink: Outlet<'_>) -> Result<Counts, Error> {
        let (threads, cancel, vicinity) = (seeds.threads, seeds.cancel.clone(), self.vicinity);
        let is_cancelled = || cancel.as_ref().is_some_and(Cancel::is_cancelled);
        let new_worker = || {
            let mut hunter = cancel.iter().fold(Hunter::new(), Hunter::cancel);
            let mut minlex = Minlex::default();
            move |piece: &mut Yield<Base>, turn: &mut Turn<'_, '_, Yield<Sudoku>>| {
                turn.output.results = std::mem::take(&mut piece.results);
                // It only fails once it is cancelled, and then nothing more is written.
                let neighbours = hunter.neighbours(&piece.items, &vicinity).unwrap_or_default();
                turn.output.items.extend(neighbours.iter().map(|puzzle| minlex.of(puzzle)));
            }
        };
        let (neighbours, mut joiner) = (Neighbours::default(), Joiner::default());
        let dealer = Dealer {
            chunks: seeds.into_source(&neighbours),
            parsed: Parsed::default(),
            solver: Solver::default(),
            vicinity,
            seeds: VecDeque::new(),
        };
        let result =
            pipeline::run(threads, dealer, new_worker, &mut |found: &mut Yield<Sudoku>| {
                if is_cancelled() {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                self.write_new(&found.items, &mut found.results);
                joiner.write(&mut found.results, sink)
            });
        if is_cancelled() { Err(Error::Cancelled) } else { result.map(|()| joiner.counts) }
    }

    fn write_new(&mut self, forms: &[Sudoku], results: &mut Results) {
        for form in forms.iter().filter(|form| self.known.insert(xxh3_128(&form.0))) {
            results.answers.extend_from_slice(&form.to_line());
            results.answers.push(b'\n');
            results.counts.kept += 1;
        }
    }
}

/// Reads a few seeds at a time, and deals out their bases.
struct Dealer<S> {
    chunks: S,
    parsed: Parsed,
    solver: Solver,
    vicinity: Vicinity,
    seeds: VecDeque<Bases>,
}

impl<S: Source<Piece = Parsed>> Source for Dealer<S> {
    /// The first piece of a chunk has its counts and messages.
    type Piece = Yield<Base>;

    fn next(&mut self, _: usize, piece: &mut Yield<Base>) -> Result<bool, Error> {
        /// So few keep the count of the records close to the work that is done.
        const SEEDS_PER_CHUNK: usize = 16;

        if self.seeds.is_empty() {
            if !self.chunks.next(SEEDS_PER_CHUNK, &mut self.parsed)? {
                return Ok(false);
            }
            self.parsed.chunk.parse(&mut self.parsed.records);
            let mut read = Yield::default();
            let admit = |seed: &Sudoku, status| self.vicinity.bases(seed, status);
            read.read_seeds(&self.parsed, &mut self.solver, admit);
            self.seeds = read.items.into();
            piece.results = read.results;
        }
        piece.items.clear();
        while let Some(bases) = self.seeds.front_mut() {
            piece.items.extend(bases.take(BASES_AT_ONCE - piece.items.len()));
            if piece.items.len() == BASES_AT_ONCE {
                break;
            }
            self.seeds.pop_front();
        }
        Ok(true)
    }
}
