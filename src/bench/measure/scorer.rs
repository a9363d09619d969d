//! How much work somebody else's library has with each puzzle, for a climb toward its worst cases.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::contestant::{Pass, Reply, Runner};
use super::grids::Grids;
use super::library::{Hosted, Library};
use crate::bench::run::{Claim, Failure, Fault, Task};
use crate::grid::Sudoku;

/// For the neighbours of one puzzle, which are some hundreds.
const TIMEOUT: Duration = Duration::from_secs(30);

/// A time is the least of so many, or the climb would chase the machine's hiccups.
const TIMED_PASSES: usize = 3;

/// Any number of threads may use it. Each gets a host process of its own.
pub struct LibraryScorer {
    library: Library,
    counts_guesses: bool,
    idle: Mutex<Vec<Hosted>>,
    failure: OnceLock<String>,
}

impl LibraryScorer {
    /// Tries `library` on some puzzles, and fails if it cannot solve them.
    pub fn new(library: Library) -> Result<Self> {
        let path = library.path.display().to_string();
        let library =
            library.located().with_context(|| format!("cannot read the library {path}"))?;
        // No solver fills the empty grid without a guess.
        let empty = Grids::Classic(vec![Sudoku::EMPTY]);
        let replies = match Hosted::new(library.clone()).batch(
            Pass::new(&empty, Task::Unique, TIMEOUT),
            1,
            1,
        ) {
            Ok(timed) => timed.replies,
            Err(failure) => bail!("the library {path} cannot start: {}", failure.detail),
        };
        let counts_guesses = replies.iter().any(|reply| reply.counts.guesses > Some(0));
        Ok(Self { library, counts_guesses, idle: Mutex::default(), failure: OnceLock::new() })
    }

    /// Whether a score is a number of guesses. If not, it is nanoseconds.
    pub fn counts_guesses(&self) -> bool {
        self.counts_guesses
    }

    /// The score of each of `puzzles`, which have one solution. `None` once the library has failed.
    pub fn scores(&self, puzzles: &[Sudoku]) -> Option<Vec<u64>> {
        if self.failure.get().is_some() || puzzles.is_empty() {
            return self.failure.get().is_none().then(Vec::new);
        }
        let idle = self.idle().pop();
        let mut host = idle.unwrap_or_else(|| Hosted::new(self.library.clone()));
        let scores = self.scores_from(&mut host, &Grids::Classic(puzzles.into()));
        self.idle().push(host);
        let note = |Failure { fault, detail, culprit }| {
            let place = culprit.map(|it| format!(" on {}", it.puzzle)).unwrap_or_default();
            self.failure.get_or_init(|| format!("the library {}{place}: {detail}", fault.verb()));
        };
        scores.map_err(note).ok()
    }

    /// How the library first failed, and on which puzzle.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Hosted>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn scores_from(&self, host: &mut Hosted, grids: &Grids) -> Result<Vec<u64>, Failure> {
        let score =
            |reply: &Reply| if self.counts_guesses { reply.counts.guesses } else { reply.time_ns };
        let mut least = vec![u64::MAX; grids.len()];
        for _ in 0..if self.counts_guesses { 1 } else { TIMED_PASSES } {
            let timed = host.one_by_one(Pass::new(grids, Task::Unique, TIMEOUT)).transpose()?;
            for (index, reply) in timed.iter().flat_map(|it| &it.replies).enumerate() {
                if reply.claim != Claim::Unique {
                    return Err(Fault::Wrong
                        .because("the puzzle has exactly one solution")
                        .on(grids.text(index), None));
                }
                least[index] = least[index].min(score(reply).unwrap_or(0));
            }
        }
        Ok(least)
    }
}
