//! A table of 16 bytes, read in every lane at once.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// Replaces each of `indices`, which are below 16, by that entry of `table`.
#[inline(always)]
pub(crate) fn look_up<S: Simd, B>(table: [u8; 16], indices: B) -> B
where
    B: SimdBase<S, Element = u8, Block = u8x16<S>, ByteVector = B>,
{
    B::block_splat(u8x16::simd_from(indices.token(), table)).swizzle_dyn_within_blocks(indices)
}
