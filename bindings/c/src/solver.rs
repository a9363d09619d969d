//! The opaque solver, and its batch call.

use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::slice;
use std::time::Duration;

use engine::{Mode, Options, Outcome, Solver, Status, Sudoku};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Failure, NinefoldError, guarded, null};

/// The cells of a grid, and so the bytes of each puzzle and each solution in a batch.
pub const NINEFOLD_CELLS: usize = 81;

/// One strategy with its settings and its scratch memory. Only one thread may use it at a time.
pub struct NinefoldSolver {
    options: Options,
    solver: Solver,
    threads: usize,
}

/// The verdict on a puzzle. A later version may add verdicts.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NinefoldStatus {
    /// Exactly one solution.
    Unique = 0,
    /// Two solutions or more.
    Multiple = 1,
    /// No solution, though no two clues clash.
    NoSolution = 2,
    /// No solution, because two clues clash.
    Conflict = 3,
    /// A solution was found, and the limit of 1 ended the search.
    Solved = 4,
    /// The budget of nodes or of time ran out.
    LimitReached = 5,
}

/// The result of one search.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NinefoldOutcome {
    /// The verdict.
    pub status: NinefoldStatus,
    /// The solutions found, up to the limit.
    pub count: u64,
    /// Search nodes entered, the root included.
    pub nodes: u64,
    /// Choices made while an alternative remained.
    pub guesses: u64,
    /// The puzzle's share of the batch's time, in nanoseconds.
    pub time_ns: u64,
}

impl From<&Outcome> for NinefoldOutcome {
    fn from(outcome: &Outcome) -> Self {
        let status = match outcome.status() {
            Status::Unique => NinefoldStatus::Unique,
            Status::Multiple => NinefoldStatus::Multiple,
            Status::NoSolution => NinefoldStatus::NoSolution,
            Status::Conflict => NinefoldStatus::Conflict,
            Status::Solved => NinefoldStatus::Solved,
            _ => NinefoldStatus::LimitReached,
        };
        Self {
            status,
            count: outcome.solution_count(),
            nodes: outcome.nodes(),
            guesses: outcome.guesses(),
            time_ns: outcome.time().as_nanos() as u64,
        }
    }
}

fn bad_argument(cause: impl std::fmt::Display) -> Failure {
    NinefoldError::BadArgument.because(cause)
}

/// Makes a solver that proves uniqueness, on the calling thread and without a budget. `strategy` is
/// "auto", which is the fastest, or another name that the command takes. On an error, `*solver` is null.
///
/// # Safety
/// `strategy` ends in a NUL, and `solver` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solver_new(
    strategy: *const c_char,
    solver: *mut *mut NinefoldSolver,
) -> NinefoldError {
    guarded(|| {
        if solver.is_null() {
            return Err(null("solver"));
        }
        // SAFETY: it is not null, and the caller says that it can be written.
        let give = |made| unsafe { solver.write(made) };
        give(std::ptr::null_mut());
        if strategy.is_null() {
            return Err(null("strategy"));
        }
        // SAFETY: it is not null, and the caller says that it ends in a NUL.
        let name = unsafe { CStr::from_ptr(strategy) }.to_string_lossy();
        let options = Options::new().strategy(name);
        let made = Solver::new(&options).map_err(bad_argument)?;
        give(Box::into_raw(Box::new(NinefoldSolver { options, solver: made, threads: 1 })));
        Ok(())
    })
}

/// Frees a solver. Like `free`, it does nothing with null.
///
/// # Safety
/// `solver` comes from `ninefold_solver_new`, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solver_free(solver: *mut NinefoldSolver) {
    if !solver.is_null() {
        // SAFETY: the caller gives back a box of `ninefold_solver_new`, once.
        drop(unsafe { Box::from_raw(solver) });
    }
}

/// # Safety
/// `solver` is null, or comes from `ninefold_solver_new` and is in no other use.
unsafe fn with_solver(
    solver: *mut NinefoldSolver,
    call: impl FnOnce(&mut NinefoldSolver) -> Result<(), Failure>,
) -> NinefoldError {
    // SAFETY: the caller says so.
    guarded(|| call(unsafe { solver.as_mut() }.ok_or_else(|| null("solver"))?))
}

impl NinefoldSolver {
    /// A change that is refused leaves the solver as it was.
    fn change(&mut self, change: impl FnOnce(Options) -> Options) -> Result<(), Failure> {
        let options = change(self.options.clone());
        self.solver = Solver::new(&options).map_err(bad_argument)?;
        self.options = options;
        Ok(())
    }
}

/// Has each search stop at `limit` solutions: 1 for any solution, 2 to prove uniqueness, which is
/// the default, and `UINT64_MAX` to count them all. 0 is an error.
///
/// # Safety
/// `solver` comes from `ninefold_solver_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solver_set_limit(
    solver: *mut NinefoldSolver,
    limit: u64,
) -> NinefoldError {
    // SAFETY: the caller vouches for `solver`.
    unsafe { with_solver(solver, |own| own.change(|options| options.mode(Mode::CountUpTo(limit)))) }
}

/// Gives up on a puzzle that needs more than `max_nodes` nodes, or more than `timeout_ns` nanoseconds.
/// 0 sets no such bound.
///
/// # Safety
/// `solver` comes from `ninefold_solver_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solver_set_budget(
    solver: *mut NinefoldSolver,
    max_nodes: u64,
    timeout_ns: u64,
) -> NinefoldError {
    let max_nodes = (max_nodes > 0).then_some(max_nodes);
    let timeout = (timeout_ns > 0).then(|| Duration::from_nanos(timeout_ns));
    // SAFETY: the caller vouches for `solver`.
    unsafe {
        with_solver(solver, |own| {
            own.change(|options| options.max_nodes(max_nodes).timeout(timeout))
        })
    }
}

/// Has a batch use up to `threads` threads, or one for each core if it is 0. They end with the call.
///
/// # Safety
/// `solver` comes from `ninefold_solver_new`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solver_set_threads(
    solver: *mut NinefoldSolver,
    threads: usize,
) -> NinefoldError {
    let set = |own: &mut NinefoldSolver| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        own.threads = if threads == 0 { cores } else { threads.min(cores.max(2)) };
        Ok(())
    };
    // SAFETY: the caller vouches for `solver`.
    unsafe { with_solver(solver, set) }
}

/// Solves `count` puzzles. Each is 81 bytes, row by row, with the numbers 1 to 9 for clues and 0 for a
/// blank. They are numbers, not characters.
///
/// It writes 81 such bytes for each puzzle to `solutions`, all 0 unless the status is UNIQUE or SOLVED,
/// and one outcome to `outcomes`. On an error in the arguments it writes nothing. If `count` is 0, the
/// arrays may be null.
///
/// # Safety
/// `solver` comes from `ninefold_solver_new`, and each array has room for `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solve_batch(
    solver: *mut NinefoldSolver,
    puzzles: *const u8,
    count: usize,
    solutions: *mut u8,
    outcomes: *mut NinefoldOutcome,
) -> NinefoldError {
    let solve = |own: &mut NinefoldSolver| {
        if count == 0 {
            return Ok(());
        }
        let spans = [
            span("puzzles", puzzles.cast::<[u8; NINEFOLD_CELLS]>(), count)?,
            span("solutions", solutions.cast::<[u8; NINEFOLD_CELLS]>(), count)?,
            span("outcomes", outcomes, count)?,
        ];
        let overlap =
            |[a, b]: [usize; 2]| spans[a].start < spans[b].end && spans[b].start < spans[a].end;
        if [[0, 1], [0, 2], [1, 2]].into_iter().any(overlap) {
            return Err(bad_argument("puzzles, solutions and outcomes must not overlap"));
        }
        // SAFETY: the pointers are aligned and not null, the arrays are apart, and the caller says
        // that each has `count` items. Those for the results may be uninitialised, as their types say.
        let (rows, solutions, outcomes) = unsafe {
            (
                slice::from_raw_parts(puzzles.cast(), count),
                slice::from_raw_parts_mut(solutions.cast(), count),
                slice::from_raw_parts_mut(outcomes.cast(), count),
            )
        };
        let puzzles =
            Sudoku::from_rows(rows).map_err(|error| NinefoldError::BadCell.because(error))?;
        own.solve(puzzles, solutions, outcomes)
    };
    // SAFETY: the caller vouches for `solver`.
    unsafe { with_solver(solver, solve) }
}

/// The addresses of an array of `count` items, if there can be one at `start`.
fn span<T>(name: &str, start: *const T, count: usize) -> Result<Range<usize>, Failure> {
    if start.is_null() {
        return Err(null(name));
    }
    let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| isize::try_from(bytes).is_ok());
    match bytes.and_then(|bytes| start.addr().checked_add(bytes)) {
        _ if !start.is_aligned() => Err(bad_argument(format!("{name} is not aligned"))),
        Some(end) => Ok(start.addr()..end),
        None => Err(bad_argument(format!("no array can hold {count} {name}"))),
    }
}

type Solutions = [std::mem::MaybeUninit<[u8; NINEFOLD_CELLS]>];
type Outcomes = [std::mem::MaybeUninit<NinefoldOutcome>];

impl NinefoldSolver {
    /// The outcomes of a piece should stay in the cache.
    const LARGEST_PIECE: usize = 2048;

    fn solve(
        &mut self,
        puzzles: &[Sudoku],
        solutions: &mut Solutions,
        outcomes: &mut Outcomes,
    ) -> Result<(), Failure> {
        let threads = self.threads.min(puzzles.len());
        if threads == 1 {
            solve_pieces(&mut self.solver, puzzles, solutions, outcomes);
            return Ok(());
        }
        // Several pieces for each thread even out the load.
        let piece = puzzles.len().div_ceil(threads * 4).min(Self::LARGEST_PIECE);
        let options = &self.options;
        let share = |pool: &ThreadPool| {
            let places = solutions.par_chunks_mut(piece).zip(outcomes.par_chunks_mut(piece));
            pool.install(|| {
                puzzles.par_chunks(piece).zip(places).try_for_each_init(
                    || Solver::new(options),
                    |solver, (puzzles, (solutions, outcomes))| {
                        let solver = solver.as_mut().map_err(bad_argument)?;
                        solve_pieces(solver, puzzles, solutions, outcomes);
                        Ok(())
                    },
                )
            })
        };
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        builder
            .build_scoped(rayon::ThreadBuilder::run, share)
            .map_err(|error| NinefoldError::System.because(error))?
    }
}

fn solve_pieces(
    solver: &mut Solver,
    puzzles: &[Sudoku],
    solutions: &mut Solutions,
    outcomes: &mut Outcomes,
) {
    let (mut places, mut solved) = (solutions.iter_mut().zip(outcomes), Vec::new());
    for piece in puzzles.chunks(NinefoldSolver::LARGEST_PIECE) {
        solver.solve_into(piece, &mut solved);
        for (solved, (solution, outcome)) in solved.iter().zip(&mut places) {
            solution.write(*solved.solution().unwrap_or(&Sudoku::EMPTY).digits());
            outcome.write(solved.into());
        }
    }
}
