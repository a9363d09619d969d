//! Whether two clues of a classic grid clash, by comparing all of its bands at once.
//!
//! A vector has one row of each band, in blocks of 16 lanes. Its fourth block is blank.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::CELLS;

/// For each lane, the lane of its block that is so many `steps` further on among each `period` columns. The spare lanes take a spare one.
const fn turned(steps: usize, period: usize) -> [u8; 64] {
    let (mut lanes, mut lane) = ([15; 64], 0);
    while lane < 64 {
        let column = lane % 16;
        if column < 9 {
            lanes[lane] = (column / period * period + (column + steps) % period) as u8;
        }
        lane += 1;
    }
    lanes
}

const ALONG_ROW: [[u8; 64]; 4] = [turned(1, 9), turned(2, 9), turned(3, 9), turned(4, 9)];
const ALONG_BOX: [[u8; 64]; 2] = [turned(1, 3), turned(2, 3)];

#[inline(always)]
pub(super) fn has_clash<S: Simd>(simd: S, cells: &[u8; CELLS]) -> bool {
    let blank = u8x16::splat(simd, 0);
    let (mut rows, mut below) = ([u8x64::splat(simd, 0); 3], [u8x64::splat(simd, 0); 3]);
    for nth in 0..3 {
        let [a, b, c] =
            [row(simd, cells, nth), row(simd, cells, 3 + nth), row(simd, cells, 6 + nth)];
        rows[nth] = a.combine(b).combine(c.combine(blank));
        below[nth] = b.combine(c).combine(a.combine(blank));
    }
    let mut clashes = u8x64::splat(simd, 0);
    for (nth, own) in rows.into_iter().enumerate() {
        // The least difference from any peer.
        let next = rows[(nth + 1) % 3];
        let mut least = own ^ next;
        for lanes in ALONG_ROW {
            least = least.min(own ^ own.swizzle_dyn_within_blocks(u8x64::simd_from(simd, lanes)));
        }
        for lanes in ALONG_BOX {
            least = least.min(own ^ next.swizzle_dyn_within_blocks(u8x64::simd_from(simd, lanes)));
        }
        for other in below {
            least = least.min(own ^ other);
        }
        clashes |= least.simd_eq(0).select(own, clashes);
    }
    !clashes.simd_eq(0).all_true()
}

/// The cells of a row, and then blanks.
#[inline(always)]
fn row<S: Simd>(simd: S, cells: &[u8; CELLS], row: usize) -> u8x16<S> {
    let start = usize::min(9 * row, CELLS - 16);
    let columns = u8x16::from_fn(simd, |lane| lane as u8);
    let places = (columns + (9 * row - start) as u8) & 15;
    let own = u8x16::from_slice(simd, &cells[start..][..16]).swizzle_dyn_within_blocks(places);
    columns.simd_lt(9).select(own, u8x16::splat(simd, 0))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::grid::{levels, units_of};

    #[test]
    fn two_equal_clues_clash_if_they_share_a_unit() {
        for (first, second) in (0..CELLS).flat_map(|first| (0..first).map(move |it| (first, it))) {
            let are_peers = units_of(first).iter().any(|unit| units_of(second).contains(unit));
            for (digit, expected) in [(9, are_peers), (1, false)] {
                let mut cells = [0; CELLS];
                (cells[first], cells[second]) = (9, digit);
                for level in levels() {
                    assert_eq!(
                        dispatch!(level, simd => has_clash(simd, &cells)),
                        expected,
                        "{cells:?}"
                    );
                }
            }
        }
    }
}
