//! The `sudoku` crate behind the C signature that `ninefold bench --library` calls.

use sudoku::Sudoku;

/// Counts the solutions of `puzzle` up to `limit`, and writes one if `limit` is 1. The crate does
/// not count its guesses.
///
/// # Safety
/// `puzzle` and `solution` each point to 81 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn solve(
    puzzle: *const [u8; 81],
    limit: usize,
    _config: u32,
    solution: *mut [u8; 81],
    _guesses: *mut usize,
) -> usize {
    // SAFETY: the caller vouches for the pointer.
    let symbols = unsafe { *puzzle };
    let Ok(sudoku) = Sudoku::from_bytes(symbols.map(|symbol| symbol.saturating_sub(b'0'))) else {
        return 0;
    };
    if limit != 1 {
        return sudoku.solutions_count_up_to(limit);
    }
    let Some(solved) = sudoku.some_solution() else { return 0 };
    // SAFETY: the caller vouches for the pointer.
    unsafe { *solution = solved.to_bytes().map(|digit| b'0' + digit) };
    1
}
