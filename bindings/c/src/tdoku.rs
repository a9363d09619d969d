//! One puzzle as text, by the contract of tdoku's solver.

use std::cell::Cell;
use std::ffi::c_char;

use engine::{Grid, Mode, Outcome, Solver, Sudoku};

use crate::error::{Failure, NinefoldError, guarded, null};
use crate::solver::NINEFOLD_CELLS;

/// The characters of a pencilmark puzzle.
const PLACES: usize = 9 * NINEFOLD_CELLS;

thread_local! {
    /// Making one takes longer than solving a puzzle.
    static SOLVER: Cell<Option<Solver>> = const { Cell::new(None) };
}

/// Solves one puzzle, with the signature and the contract of tdoku's `TdokuSolverDpllTriadSimd`. Any
/// thread may call it. For many puzzles, `ninefold_solve_batch` is several times faster.
///
/// `input` is 81 characters, row by row: '1' to '9', and '.' or '0' for a blank. Or it is 729, for
/// pencilmarks: nine for each cell, of which the nth is the digit n if the cell may hold that, and
/// otherwise '.'. It is taken for 729 if `input[81]` is '.' or above, and not a NUL, a line end or a comma.
///
/// It returns the number of solutions, counted up to `limit`, or all of them if that is 0. If it is 1, `solution` gets 81 digits
/// and no terminator. It may be null unless `limit` is 1. `num_guesses` gets the guesses, unless it is
/// null. `configuration` is not used.
///
/// Bad input also returns 0. `ninefold_error_message` then says why, and is empty after a true 0.
///
/// # Safety
/// `input` has a character after its 81 cells, or ends early in a NUL. `solution` has room for 81.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ninefold_solve_one(
    input: *const c_char,
    limit: usize,
    configuration: u32,
    solution: *mut c_char,
    num_guesses: *mut usize,
) -> usize {
    let (_, mut found) = (configuration, Found::default());
    guarded(|| {
        if input.is_null() {
            return Err(null("input"));
        }
        if solution.is_null() && limit == 1 {
            return Err(null("solution"));
        }
        // SAFETY: it is not null, and the caller vouches for its length.
        found = solve(unsafe { cells_of(input) }, limit)?;
        Ok(())
    });
    if let Some(digits) = found.solution.filter(|_| !solution.is_null()) {
        // SAFETY: it is not null, and the caller says that it has room. The input is no longer read.
        unsafe { solution.cast::<[u8; NINEFOLD_CELLS]>().write(digits.map(|digit| b'0' + digit)) };
    }
    if !num_guesses.is_null() {
        // SAFETY: it is not null, and the caller gave it to be written.
        unsafe { num_guesses.write(found.guesses) };
    }
    found.count
}

/// The 81 or 729 characters at `input`, or fewer if a NUL comes first.
///
/// # Safety
/// As [`ninefold_solve_one`] says, and they do not change during `'a`.
unsafe fn cells_of<'a>(input: *const c_char) -> &'a [u8] {
    unsafe extern "C" {
        fn strnlen(text: *const c_char, most: usize) -> usize;
    }

    // SAFETY: `strnlen` reads nothing after a NUL or after its bound, and the rest reads no further
    // than it did. The second one runs only on a text that says that it has 729 characters.
    unsafe {
        let mut length = strnlen(input, NINEFOLD_CELLS + 1);
        if length > NINEFOLD_CELLS {
            let has_marks = input.add(NINEFOLD_CELLS).cast::<i8>().read() >= b'.' as i8;
            length = if has_marks { strnlen(input, PLACES) } else { NINEFOLD_CELLS };
        }
        std::slice::from_raw_parts(input.cast(), length)
    }
}

#[derive(Default)]
struct Found {
    count: usize,
    guesses: usize,
    solution: Option<[u8; NINEFOLD_CELLS]>,
}

impl Found {
    fn of<S>(outcome: &Outcome<S>, digits: impl Fn(&S) -> Option<[u8; NINEFOLD_CELLS]>) -> Self {
        let (count, guesses) = (outcome.solution_count() as usize, outcome.guesses() as usize);
        Self { count, guesses, solution: outcome.solution().and_then(digits) }
    }
}

fn solve(text: &[u8], limit: usize) -> Result<Found, Failure> {
    let mut solver = SOLVER.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let found = search(&mut solver, text, limit);
    // A thread that is ending keeps none.
    let _ = SOLVER.try_with(|own| own.set(Some(solver)));
    found
}

fn search(solver: &mut Solver, text: &[u8], limit: usize) -> Result<Found, Failure> {
    solver
        .set_mode(if limit == 0 { Mode::Count } else { Mode::CountUpTo(limit as u64) })
        .map_err(|why| NinefoldError::BadArgument.because(why))?;
    match text.len() {
        NINEFOLD_CELLS => Ok(Found::of(&solver.solve(&clues(text)?), |grid| Some(*grid.digits()))),
        PLACES => {
            let outcome = solver.solve_grid(&pencilmarks(text)?);
            let outcome = outcome.map_err(|why| NinefoldError::Internal.because(why))?;
            Ok(Found::of(&outcome, |grid| grid.to_values().try_into().ok()))
        }
        length => {
            Err(NinefoldError::BadCell
                .because(format!("input has {length} characters, not 81 or 729")))
        }
    }
}

fn clues(text: &[u8]) -> Result<Sudoku, Failure> {
    // Zeros among dots are blanks here, since nothing can count from 0.
    let with_dots = || text.iter().map(|&symbol| if symbol == b'0' { b'.' } else { symbol });
    Sudoku::from_line(text)
        .or_else(|| Sudoku::from_line(&with_dots().collect::<Vec<_>>()))
        .ok_or_else(|| {
            let is_cell = |symbol: &u8| symbol.is_ascii_digit() || *symbol == b'.';
            unexpected(text, text.iter().take_while(|symbol| is_cell(symbol)).count(), "a digit")
        })
}

fn pencilmarks(text: &[u8]) -> Result<Grid, Failure> {
    let value = |(at, &symbol): (usize, &u8)| {
        let digit = b'1' + (at % 9) as u8;
        match symbol {
            b'.' | b'0' => Ok(0),
            _ if symbol == digit => Ok(digit - b'0'),
            _ => Err(unexpected(text, at, &format!("{:?}", char::from(digit)))),
        }
    };
    let values: Vec<u8> = text.iter().enumerate().map(value).collect::<Result<_, _>>()?;
    Grid::from(Sudoku::EMPTY).refilled(&values).map_err(|why| NinefoldError::Internal.because(why))
}

fn unexpected(text: &[u8], at: usize, expected: &str) -> Failure {
    let symbol = text[at].escape_ascii();
    NinefoldError::BadCell.because(format!("input[{at}] is '{symbol}', not {expected} or '.'"))
}
