//! Climbing from a pool of puzzles to better ones.
//!
//! ```text
//! each round:
//!     take the best puzzles that have not been parents yet                 (pool.rs)
//!     for each, on any thread: move one clue in every way, make the
//!         results minimal, and score those of a new class                  (aim.rs)
//!     add them to the pool, in the order of the parents
//! at the end of a climb for the hardest: rate the best, and sort them      (ranking.rs)
//! ```
//!
//! The pool only changes between rounds, so the threads have no effect on the result.

mod aim;
mod pool;
mod ranking;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::aim::{Aim, OwnScore};
use self::pool::{Entry, Pool};
use super::{Hunter, Known, uniquely_solved};
use crate::grid::Sudoku;
use crate::human::ExplainerRating;
use crate::solver::{Cancel, Goal, Interrupted, Solver};

/// The starting puzzles are scored in groups of this size, and so many groups between two reports.
const STARTS_PER_GROUP: usize = 64;
const GROUPS_PER_REPORT: usize = 256;

/// The least time that a climb with a time has for its ratings.
const LEAST_TIME_FOR_RATINGS: Duration = Duration::from_secs(10);

/// A search for the best puzzles of some kind, among the neighbours of the best so far.
///
/// All that it finds are minimal, and no two are isomorphs. The same start, seed and number of rounds
/// give the same finds on any number of threads.
///
/// ```
/// use ninefold::Generator;
/// use ninefold::hunt::Climb;
///
/// let start = Generator::new(1).clues(30..=30).generate(0..3)?;
/// let ascent = Climb::fewest_clues().rounds(2).keep(5).run(&start, |_| {});
/// let (sparsest, clues) = ascent.best().next().unwrap();
/// assert!(sparsest.clues() as u64 == clues && clues < 25);
/// # Ok::<(), ninefold::GenerateError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Climb {
    aim: Aim,
    seed: u64,
    keep: usize,
    rounds: Option<u64>,
    time: Option<Duration>,
    timeout: Option<Duration>,
    known: Known,
    cancel: Option<Cancel>,
}

impl Climb {
    /// Looks for puzzles that resist trial and error, even with the help of subsets and fish. A score is
    /// 1,000 times the depth that is then needed, plus a count of the false candidates that resist longest.
    /// So a score of 2,000 means a [depth](Hunter::depth) of at least 2. It does not depend on the engine.
    ///
    /// At the end it gives its best finds an [`ExplainerRating`], and ranks them by that. After a climb with a
    /// [time](Climb::time), that may take as long again, or ten seconds. Finds that are left without a rating come last.
    pub fn hardest() -> Self {
        Self::new(Aim::Hardest)
    }

    /// Looks for sparse puzzles. A score is the number of clues.
    pub fn fewest_clues() -> Self {
        Self::new(Aim::FewestClues)
    }

    /// Looks for the worst cases of `solver`. A score is its nodes on the puzzle as that is found, so
    /// these finds are not in minlex form.
    pub fn slowest(solver: &Solver) -> Self {
        Self::new(Aim::Slowest(solver.clone()))
    }

    /// Looks for the puzzles to which `score` gives the highest numbers. It gets some puzzles at a time, on
    /// any thread, and returns one number for each, or `None` to end the climb. The finds stay as they were
    /// scored, and so are not in minlex form.
    pub fn highest(score: impl Fn(&[Sudoku]) -> Option<Vec<u64>> + Send + Sync + 'static) -> Self {
        Self::new(Aim::Highest(OwnScore(Arc::new(score))))
    }

    fn new(aim: Aim) -> Self {
        let (rounds, time, timeout, known, cancel) = Default::default();
        Self { aim, seed: 0, keep: 1000, rounds, time, timeout, known, cancel }
    }

    /// The seed breaks ties between scores, and chooses the clues that go. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many of the best puzzles to keep. The default is 1,000.
    pub fn keep(self, keep: usize) -> Self {
        Self { keep, ..self }
    }

    /// Ends after so many rounds. A round looks at the neighbours of 64 puzzles.
    pub fn rounds(self, rounds: impl Into<Option<u64>>) -> Self {
        Self { rounds: rounds.into(), ..self }
    }

    /// Ends after this long, counted from when the starting puzzles have been scored.
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Gives up on the rating of one find after this long.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// Leaves these classes out of the finds. It still climbs through them.
    pub fn known(self, known: &Known) -> Self {
        Self { known: known.clone(), ..self }
    }

    /// Lets `handle` end the climb. It then returns what it has found.
    pub fn cancel(self, handle: &Cancel) -> Self {
        Self { cancel: Some(handle.clone()), ..self }
    }

    /// Climbs from `start` on the threads of the current rayon pool, and calls `report` after each round and each rating.
    /// It leaves out a starting puzzle that has not exactly one solution.
    ///
    /// It also ends if no puzzle is left whose neighbours it has not seen. Without rounds, a time or a
    /// handle, that may be never.
    pub fn run(&self, start: &[Sudoku], mut report: impl FnMut(&Ascent)) -> Ascent {
        let is_ranked = matches!(self.aim, Aim::Hardest);
        let mut ascent = Ascent {
            pool: Pool::new(if is_ranked { ranking::finds_to_rate(self.keep) } else { self.keep }),
            keep: self.keep,
            ratings: HashMap::new(),
            rounds: 0,
            left_out: 0,
            is_exhausted: false,
        };
        // What has been found is the result, however the climb ends.
        let _ = self.climb(start, &mut ascent, &mut report);
        if is_ranked {
            let time = self.time.map(|time| time.max(LEAST_TIME_FOR_RATINGS));
            let deadline = time.and_then(|time| Instant::now().checked_add(time));
            let goal = Goal {
                timeout: self.timeout,
                deadline,
                cancel: self.cancel.clone(),
                ..Goal::UNIQUE
            };
            ranking::rank(&mut ascent, &goal, &mut report);
        }
        ascent
    }

    fn climb(
        &self,
        start: &[Sudoku],
        ascent: &mut Ascent,
        report: &mut dyn FnMut(&Ascent),
    ) -> Result<(), Interrupted> {
        for some in start.chunks(STARTS_PER_GROUP * GROUPS_PER_REPORT) {
            self.add_starts(some, ascent)?;
            report(ascent);
        }
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        while self.rounds.is_none_or(|most| ascent.rounds < most) {
            let parents = ascent.pool.take_parents();
            if parents.is_empty() {
                ascent.is_exhausted = true;
                break;
            }
            self.play_round(&parents, &mut ascent.pool, deadline)?;
            ascent.rounds += 1;
            report(ascent);
        }
        Ok(())
    }

    fn add_starts(&self, puzzles: &[Sudoku], ascent: &mut Ascent) -> Result<(), Interrupted> {
        let score = |scout: &mut Scout, group: &[Sudoku]| {
            let outcomes = scout.hunter.solve_all(group)?;
            let unique: Vec<Sudoku> =
                uniquely_solved(group, &outcomes).map(|(puzzle, _)| *puzzle).collect();
            let minimal = scout.hunter.minimize_each(&unique, self.seed)?;
            Ok((group.len() - unique.len(), scout.entries(minimal, None, &ascent.pool)?))
        };
        let groups: Vec<Result<_, Interrupted>> =
            puzzles.par_chunks(STARTS_PER_GROUP).map_init(|| self.scout(None), score).collect();
        for (left_out, entries) in groups.iter().flatten() {
            ascent.left_out += left_out;
            entries.iter().for_each(|&entry| ascent.pool.add_start(entry));
        }
        ascent.pool.bound_memory();
        if groups.iter().all(Result::is_ok) { Ok(()) } else { Err(Interrupted) }
    }

    fn play_round(
        &self,
        parents: &[(usize, Entry)],
        pool: &mut Pool,
        deadline: Option<Instant>,
    ) -> Result<(), Interrupted> {
        let expand = |scout: &mut Scout, &(family, parent): &(usize, Entry)| {
            let moves = scout.hunter.moves_from(&parent.puzzle)?;
            let neighbours = scout.hunter.drop_redundant(moves, self.seed)?;
            Ok((family, scout.entries(neighbours, Some(parent.score), pool)?))
        };
        let broods: Vec<Result<_, Interrupted>> =
            parents.par_iter().map_init(|| self.scout(deadline), expand).collect();
        for (family, entries) in broods.iter().flatten() {
            entries.iter().for_each(|&entry| pool.add(*family, entry));
        }
        pool.bound_memory();
        if broods.iter().all(Result::is_ok) { Ok(()) } else { Err(Interrupted) }
    }

    fn scout(&self, deadline: Option<Instant>) -> Scout {
        let mut hunter = self.cancel.iter().fold(Hunter::new(), Hunter::cancel);
        hunter.solver.goal.deadline = deadline;
        Scout { hunter, aim: self.aim.clone(), seed: self.seed, known: self.known.clone() }
    }
}

/// What one thread works with.
struct Scout {
    hunter: Hunter,
    aim: Aim,
    seed: u64,
    known: Known,
}

impl Scout {
    /// Scores those of `puzzles` whose class `pool` does not know.
    fn entries(
        &mut self,
        puzzles: Vec<Sudoku>,
        parent: Option<u64>,
        pool: &Pool,
    ) -> Result<Vec<Entry>, Interrupted> {
        let (mut new, mut classes, mut met) = (Vec::new(), Vec::new(), HashSet::new());
        for puzzle in puzzles {
            let form = self.hunter.minlex.of(&puzzle);
            let class = xxh3_64_with_seed(&form.0, self.seed);
            if !pool.knows(class) && met.insert(class) {
                new.push(if self.aim.keeps_forms() { form } else { puzzle });
                classes.push((class, self.known.contains(&form)));
            }
        }
        let scores = self.aim.scores(&mut self.hunter, &new, parent)?;
        let entry = |((puzzle, (class, is_known)), score)| Entry {
            merit: self.aim.merit(score),
            class,
            score,
            puzzle,
            is_known,
        };
        Ok(new.into_iter().zip(classes).zip(scores).map(entry).collect())
    }
}

/// How far a [`Climb`] has come.
pub struct Ascent {
    pool: Pool,
    /// How many of the pool's best are the result.
    keep: usize,
    ratings: HashMap<Sudoku, ExplainerRating>,
    rounds: u64,
    left_out: usize,
    is_exhausted: bool,
}

impl Ascent {
    /// The puzzles that are kept, each with its score, best first.
    pub fn best(&self) -> impl DoubleEndedIterator<Item = (Sudoku, u64)> + ExactSizeIterator {
        let entries = self.pool.best.entries.iter().rev();
        let mut best: Vec<_> = entries.map(|entry| (entry.puzzle, entry.score)).collect();
        best.sort_by_cached_key(|(puzzle, _)| ranking::order_of(self.ratings.get(puzzle)));
        best.into_iter().take(self.keep)
    }

    /// The rating of one of those puzzles, if a climb for the [hardest](Climb::hardest) has given it one.
    pub fn rating_of(&self, puzzle: &Sudoku) -> Option<ExplainerRating> {
        self.ratings.get(puzzle).copied()
    }

    /// How many finds have a rating so far, and how many are to have one.
    pub fn rated(&self) -> (usize, usize) {
        (self.ratings.len(), self.pool.best.entries.len())
    }

    /// The rounds that were played to their end.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// The puzzles that were scored. A long climb forgets poor ones, and may count such a one again.
    pub fn scored(&self) -> u64 {
        self.pool.scored
    }

    /// Whether it ended because it had seen the neighbours of all its puzzles.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// The starting puzzles that had not exactly one solution.
    pub fn left_out(&self) -> usize {
        self.left_out
    }
}

impl std::fmt::Debug for Ascent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ascent")
            .field("rounds", &self.rounds)
            .field("best", &self.best().next())
            .finish_non_exhaustive()
    }
}
