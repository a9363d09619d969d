//! How nodes get into the lanes and out of them.
//!
//! Propagation wants one word of every lane in a vector. Pushing and popping want many words of
//! one lane side by side. So the board is transposed before and after each round, in tiles of
//! eight words by eight lanes:
//!
//! ```text
//!                  during a round                       between rounds
//! vector 8t + i    word 8t + i of lanes 0, 1, 2 ...     words 8t .. 8t + 8 of lanes i, 8 + i ...
//! ```
//!
//! A tile is one 128-bit block wide, because shuffles within a block are the cheap ones.

use super::vector::Vector;
use fearless_simd_macros::simd;

/// The eight words that `lane` has in `tile`, between rounds.
#[inline(always)]
pub(super) fn block<V: Vector>(vectors: &[V], lane: usize, tile: usize) -> &[u16] {
    &vectors[tile * 8 + lane % 8].as_slice()[lane % V::LEN / 8 * 8..][..8]
}

#[inline(always)]
pub(super) fn block_mut<V: Vector>(vectors: &mut [V], lane: usize, tile: usize) -> &mut [u16] {
    &mut vectors[tile * 8 + lane % 8].as_mut_slice()[lane % V::LEN / 8 * 8..][..8]
}

#[inline(always)]
pub(super) fn transpose<V: Vector>(vectors: &mut [V]) {
    transpose_tiles(vectors[0].token(), vectors);
}

#[inline(never)]
#[simd]
fn transpose_tiles<V: Vector>(_: V::Token, vectors: &mut [V]) {
    for tile in vectors.as_chunks_mut::<8>().0 {
        let (a0, a1) = tile[0].zip_in_blocks::<16>(tile[1]);
        let (a2, a3) = tile[2].zip_in_blocks::<16>(tile[3]);
        let (a4, a5) = tile[4].zip_in_blocks::<16>(tile[5]);
        let (a6, a7) = tile[6].zip_in_blocks::<16>(tile[7]);
        let ((b0, b1), (b2, b3)) = (a0.zip_in_blocks::<32>(a2), a1.zip_in_blocks::<32>(a3));
        let ((b4, b5), (b6, b7)) = (a4.zip_in_blocks::<32>(a6), a5.zip_in_blocks::<32>(a7));
        (tile[0], tile[1]) = b0.zip_in_blocks::<64>(b4);
        (tile[2], tile[3]) = b1.zip_in_blocks::<64>(b5);
        (tile[4], tile[5]) = b2.zip_in_blocks::<64>(b6);
        (tile[6], tile[7]) = b3.zip_in_blocks::<64>(b7);
    }
}

/// Puts the `words` of a node into `lane`, between rounds.
#[inline(always)]
pub(super) fn restore<V: Vector>(vectors: &mut [V], lane: usize, words: &[u16]) {
    for (tile, own) in vectors.as_chunks_mut::<8>().0.iter_mut().zip(words.as_chunks::<8>().0) {
        block_mut(tile, lane, 0).copy_from_slice(own);
    }
}

/// Copies out the node in `lane`, between rounds.
#[inline(always)]
pub(super) fn save<V: Vector>(vectors: &[V], lane: usize, words: &mut [u16]) {
    for (tile, own) in vectors.as_chunks::<8>().0.iter().zip(words.as_chunks_mut::<8>().0) {
        own.copy_from_slice(block(tile, lane, 0));
    }
}

/// One word of the node in `lane`, between rounds.
#[inline(always)]
pub(super) fn word_mut<V: Vector>(vectors: &mut [V], lane: usize, word: usize) -> &mut u16 {
    &mut block_mut(vectors, lane, word / 8)[word % 8]
}
