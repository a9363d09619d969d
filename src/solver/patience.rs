//! How long `auto` lets the engine search before `learn` takes over.
//!
//! The engine settles a random minimal 16x16 in a quarter of the time of `learn`. On the hardest it takes fifty
//! times as long, and its first hundred nodes do not tell the two apart. But a file mostly has one kind. So the
//! engine gets long trials while those succeed, and short ones for a while after they have failed.

use super::goal::End;
use super::outcome::Outcome;

/// The nodes of a long trial, which take about twice as long as `learn` does for a hard 16x16.
pub(crate) const LONG_TRIAL: u64 = 4096;

/// The nodes of a short trial. They settle most puzzles that have clues to spare.
const SHORT_TRIAL: u64 = 32;

/// The puzzles with which long trials are first put to the test.
const FEWEST_TESTED: usize = 2;

/// The puzzles that get short trials after the first failed test. Each further one makes them four times as many.
const FEWEST_SPARED: usize = 64;

/// The puzzles in one piece stay below this, and so do those between two tests.
const MOST_PUZZLES: usize = 1 << 14;

pub(super) struct Patience {
    /// The puzzles of the next piece with long trials.
    trusted: usize,
    /// The puzzles that get short trials before that.
    spared: usize,
    /// What that number becomes if long trials fail.
    next_spared: usize,
}

impl Patience {
    pub const NEW: Self = Self { trusted: FEWEST_TESTED, spared: 0, next_spared: FEWEST_SPARED };

    /// The most puzzles for the next piece, and the nodes of their trials.
    pub fn next_piece(&self) -> (usize, u64) {
        if self.spared > 0 { (self.spared, SHORT_TRIAL) } else { (self.trusted, LONG_TRIAL) }
    }

    /// Learns from the outcomes of that piece's trials.
    pub fn note(&mut self, trials: &[Outcome<()>]) {
        if self.spared > 0 {
            self.spared -= trials.len();
            return;
        }
        let long = trials.iter().filter(|trial| trial.nodes() > SHORT_TRIAL).count();
        let failed = trials.iter().filter(|trial| trial.end == End::OutOfNodes).count();
        *self = if failed * 2 > long {
            Self {
                trusted: FEWEST_TESTED,
                spared: self.next_spared,
                next_spared: MOST_PUZZLES.min(4 * self.next_spared),
            }
        } else {
            Self { trusted: MOST_PUZZLES.min(4 * self.trusted), ..Self::NEW }
        };
    }
}
