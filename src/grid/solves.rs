//! Whether a classic grid is a puzzle's solution, in a few vector operations for each row.
//!
//! Each of the digits 1 to 8 is one bit of a byte. If a unit's bytes XOR to all ones, each of those
//! digits is in it an odd number of times. In nine cells that means once, and the last cell holds the 9.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::{CELLS, look_up};

const BITS: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];

/// The column in each lane. The spare lanes repeat the first, so that all can be tested alike.
const COLUMNS: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0];

/// For each of those, the next column of its box, and its place in the next box, round in a circle.
const NEXT_COLUMN: [u8; 16] = [1, 2, 0, 4, 5, 3, 7, 8, 6, 1, 1, 1, 1, 1, 1, 1];
const NEXT_BOX: [u8; 16] = [3, 4, 5, 6, 7, 8, 0, 1, 2, 3, 3, 3, 3, 3, 3, 3];

/// No value is above 9.
#[inline(always)]
pub(super) fn solves<S: Simd>(simd: S, grid: &[u8; CELLS], puzzle: &[u8; CELLS]) -> bool {
    let (none, all) = (u8x16::splat(simd, 0), u8x16::splat(simd, u8::MAX));
    // It loses bits wherever something is amiss.
    let (mut sound, mut columns) = (all, none);
    for start in [0, 16, 32, 48, 64, CELLS - 16] {
        let own = u8x16::from_slice(simd, &grid[start..][..16]);
        let clues = u8x16::from_slice(simd, &puzzle[start..][..16]);
        let is_kept = clues.simd_eq(none) | clues.simd_eq(own);
        sound &= (is_kept & !own.simd_eq(none)).select(all, none);
    }
    for band in [0, 27, 54] {
        let mut boxes = none;
        for row in [band, band + 9, band + 18] {
            let start = usize::min(row, CELLS - 16);
            let cells = u8x16::from_slice(simd, &grid[start..][..16]);
            let places = u8x16::simd_from(simd, COLUMNS) + (row - start) as u8;
            let bits = look_up(BITS, cells.swizzle_dyn_within_blocks(places));
            let thirds = with_next_two(bits, NEXT_COLUMN);
            sound &= with_next_two(thirds, NEXT_BOX);
            boxes ^= thirds;
            columns ^= bits;
        }
        sound &= boxes;
    }
    (sound & columns).simd_eq(all).all_true()
}

/// The XOR of each lane and the two that follow it by `next`.
#[inline(always)]
fn with_next_two<S: Simd>(bits: u8x16<S>, next: [u8; 16]) -> u8x16<S> {
    let next = u8x16::simd_from(bits.token(), next);
    let second = bits.swizzle_dyn_within_blocks(next);
    bits ^ second ^ second.swizzle_dyn_within_blocks(next)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::grid::{Sudoku, levels};

    /// A swap of two cells of a box, of two rows or of two columns may break just one kind of unit.
    #[test]
    fn it_agrees_with_a_plain_check_after_any_swap_or_change() {
        let full: [u8; CELLS] = std::array::from_fn(|i| ((i / 9 * 3 + i / 27 + i) % 9 + 1) as u8);
        for (a, b) in (0..CELLS).flat_map(|a| (0..CELLS).map(move |b| (a, b))) {
            let [mut swapped, mut changed, mut rows, mut columns] = [full; 4];
            swapped.swap(a, b);
            changed[a] = b as u8 % 10;
            (0..9).for_each(|i| rows.swap(a % 9 * 9 + i, b % 9 * 9 + i));
            (0..9).for_each(|i| columns.swap(i * 9 + a % 9, i * 9 + b % 9));
            let pairs = [swapped, changed, rows, columns].map(|grid| (grid, [0; CELLS]));
            for (grid, puzzle) in pairs.into_iter().chain([(full, changed)]) {
                let keeps = |(&own, &clue): (&u8, &u8)| own != 0 && [0, own].contains(&clue);
                let expected = grid.iter().zip(&puzzle).all(keeps) && !Sudoku(grid).has_conflict();
                for level in levels() {
                    let found = dispatch!(level, simd => solves(simd, &grid, &puzzle));
                    assert_eq!(found, expected, "{} for {}", Sudoku(grid), Sudoku(puzzle));
                }
            }
        }
    }
}
