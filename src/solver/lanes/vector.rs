//! The vector operations that the engine is written in, at 8, 16 and 32 lanes.
//!
//! Every function here and in the modules that use it is `#[inline(always)]`. That is what puts
//! its code inside [`Simd::vectorize`], where the chosen instruction set is enabled.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x8, u16x16, u16x32, u32x4, u64x2};

use crate::grid::values_in;

/// A set of lanes, one bit each.
pub(super) type LaneSet = u32;

/// The lanes of a set, lowest first.
#[inline(always)]
pub(super) fn each_lane(set: LaneSet) -> impl Iterator<Item = usize> {
    values_in(set.into()).map(|lane| lane % LaneSet::BITS as usize)
}

/// One u16 in each lane. Most hold a set of digits.
pub(super) trait Vector: SimdInt<<Self as Vector>::Token, Element = u16> {
    /// The proof that the CPU has the instructions.
    type Token: Simd;

    /// Interleaves the `BITS`-wide pieces of two vectors, within each 128-bit block.
    fn zip_in_blocks<const BITS: u32>(self, other: Self) -> (Self, Self);

    /// `self` in the lanes where `digits` is not empty, and nothing elsewhere.
    #[inline(always)]
    fn where_any(self, digits: Self) -> Self {
        where_any_by_mask(self, digits)
    }

    #[inline(always)]
    fn filled(self, value: u16) -> Self {
        Self::splat(self.token(), value)
    }

    #[inline(always)]
    fn without(self, digits: Self) -> Self {
        self & !digits
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & (self - 1)
    }

    /// The digit, where there is exactly one, and nothing elsewhere.
    #[inline(always)]
    fn if_single(self) -> Self {
        // With `low` the lowest digit, `self ^ below` is `2 low - 1`. `below` is `low - 1` if that
        // digit is alone, and at least `3 low - 1` if not.
        let below = self - 1;
        (self ^ below).saturating_sub(below)
    }

    #[inline(always)]
    fn lanes_equal_to(self, value: u16) -> LaneSet {
        self.simd_eq(value).to_bitmask() as LaneSet
    }
}

#[inline(always)]
fn where_any_by_mask<V: Vector>(value: V, digits: V) -> V {
    digits.simd_eq(0).select(value.filled(0), value)
}

/// The digits that are in at least two of three sets.
#[inline(always)]
pub(super) fn in_two<V: Vector>([a, b, c]: [V; 3]) -> V {
    (a & b) | ((a | b) & c)
}

#[inline(always)]
pub(super) fn in_any<V: Vector>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

impl<S: Simd> Vector for u16x8<S> {
    type Token = S;

    #[inline(always)]
    fn zip_in_blocks<const BITS: u32>(self, other: Self) -> (Self, Self) {
        match BITS {
            16 => self.interleave(other),
            32 => {
                let (low, high) =
                    self.bitcast::<u32x4<S>>().interleave(other.bitcast::<u32x4<S>>());
                (low.bitcast(), high.bitcast())
            }
            _ => {
                let (low, high) =
                    self.bitcast::<u64x2<S>>().interleave(other.bitcast::<u64x2<S>>());
                (low.bitcast(), high.bitcast())
            }
        }
    }

    #[inline(always)]
    fn where_any(self, digits: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse) = self.simd.level().as_sse4_2() {
            return x86::sign_128(sse, self.into(), digits.into()).simd_into(self.simd);
        }
        where_any_by_mask(self, digits)
    }
}

impl<S: Simd> Vector for u16x16<S> {
    type Token = S;

    #[inline(always)]
    fn zip_in_blocks<const BITS: u32>(self, other: Self) -> (Self, Self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd.level().as_avx2() {
            let (low, high) = x86::unpack_256::<BITS>(avx2, self.into(), other.into());
            return (low.simd_into(self.simd), high.simd_into(self.simd));
        }
        let (a, b) = (self.split(), other.split());
        let (first, second) = (a.0.zip_in_blocks::<BITS>(b.0), a.1.zip_in_blocks::<BITS>(b.1));
        (first.0.combine(second.0), first.1.combine(second.1))
    }

    #[inline(always)]
    fn where_any(self, digits: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.simd.level().as_avx2() {
            return x86::sign_256(avx2, self.into(), digits.into()).simd_into(self.simd);
        }
        where_any_by_mask(self, digits)
    }
}

impl<S: Simd> Vector for u16x32<S> {
    type Token = S;

    /// Each shuffle is one `vpermt2b`. Being portable, it can be tested on a CPU without AVX-512.
    #[inline(always)]
    fn zip_in_blocks<const BITS: u32>(self, other: Self) -> (Self, Self) {
        let low = u8x64::simd_from(self.simd, const { low_zip_indices(BITS as usize / 8) });
        (self.concat_swizzle_dyn(other, low), self.concat_swizzle_dyn(other, low + 8))
    }
}

/// For each byte of the low result of a zip of `size`-byte pieces, its index in the two inputs.
const fn low_zip_indices(size: usize) -> [u8; 64] {
    let (mut indices, mut byte) = ([0; 64], 0);
    while byte < 64 {
        let piece = byte % 16 / size;
        indices[byte] = (piece % 2 * 64 + byte / 16 * 16 + piece / 2 * size + byte % size) as u8;
        byte += 1;
    }
    indices
}

/// Single instructions that `fearless_simd` has no portable name for. `psignw` keeps a value
/// where its second operand is positive, and a set of digits is never negative.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn sign_128(sse: Sse4_2, value: __m128i, digits: __m128i) -> __m128i {
            _mm_sign_epi16(value, digits)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn sign_256(avx2: Avx2, value: __m256i, digits: __m256i) -> __m256i {
            _mm256_sign_epi16(value, digits)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn unpack_256<const BITS: u32>(
            avx2: Avx2,
            a: __m256i,
            b: __m256i,
        ) -> (__m256i, __m256i) {
            match BITS {
                16 => (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)),
                32 => (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)),
                _ => (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)),
            }
        }
    );
}
