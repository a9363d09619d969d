//! The vector operations that the engine is written in, at 8, 16 and 32 lanes.
//!
//! Every function here and in the modules that use it is `#[inline(always)]`. That is what puts
//! its code inside a function marked `#[simd]`, where the chosen instruction set is enabled.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x8, u16x16, u16x32, u32x4, u64x2};

use crate::grid::{look_up, values_in};

/// A set of lanes, one bit each.
pub(super) type LaneSet = u32;

pub(super) const MAX_LANES: usize = LaneSet::BITS as usize;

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

    /// `self` in the lanes where `digits` is not empty, and nothing elsewhere. `digits` lacks the 16th digit.
    #[inline(always)]
    fn where_any(self, digits: Self) -> Self {
        where_any_by_mask(self, digits)
    }

    /// `self` less `digits` in the lanes where `test` is not empty, and all of `self` elsewhere.
    #[inline(always)]
    fn without_if_any(self, digits: Self, test: Self) -> Self {
        self.without(digits.where_any(test))
    }

    /// The same where `test` has three digits or more.
    #[inline(always)]
    fn without_if_three(self, digits: Self, test: Self) -> Self {
        if has_avx512(self.token()) {
            return test.count_ones().simd_gt(2).select(self.without(digits), self);
        }
        self.without_if_any(digits, test.without_lowest().without_lowest())
    }

    /// See [`in_two`]. The compiler makes two ternary operations of it, where one will do.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        majority_by_logic(self, b, c)
    }

    /// Replaces each byte, which is below 16, by that entry of `table`.
    fn look_up_bytes(self, table: [u8; 16]) -> Self;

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

/// The compiler only aligns a frame that holds a vector. In any other, the registers that it spills
/// may straddle cache lines.
#[inline(always)]
pub(super) fn align_frame<V: Vector>(any: V) {
    std::hint::black_box(&any);
}

#[inline(always)]
fn has_avx512<S: Simd>(simd: S) -> bool {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx512(_) => true,
        _ => false,
    }
}

#[inline(always)]
fn where_any_by_mask<V: Vector>(value: V, digits: V) -> V {
    digits.simd_eq(0).select(value.filled(0), value)
}

/// The digits that are in at least two of three sets.
#[inline(always)]
pub(super) fn in_two<V: Vector>([a, b, c]: [V; 3]) -> V {
    a.majority(b, c)
}

#[inline(always)]
fn majority_by_logic<V: Vector>(a: V, b: V, c: V) -> V {
    (a & b) | ((a | b) & c)
}

#[inline(always)]
pub(super) fn in_any<V: Vector>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

/// With the lanes as four rows of four, each of the first three lanes of a row gets the value of the
/// one that is `STEPS` further on among those.
#[inline(always)]
pub(super) fn rotate_within_rows<const STEPS: usize, S: Simd>(value: u16x16<S>) -> u16x16<S> {
    let indices = const { rotation(2, STEPS, 16) };
    value.swizzle_dyn_within_blocks(u8x32::simd_from(value.simd, indices))
}

/// Likewise, each of the first three rows gets another.
#[inline(always)]
pub(super) fn rotate_rows<const STEPS: usize, S: Simd>(value: u16x16<S>) -> u16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = value.simd.level().as_avx2() {
        return x86::rotate_quarters::<STEPS>(avx2, value.into()).simd_into(value.simd);
    }
    value.swizzle_dyn(u8x32::simd_from(value.simd, const { rotation(8, STEPS, 32) }))
}

/// The source of each byte, within its `block`, when three of every four `size`-byte pieces rotate.
const fn rotation(size: usize, steps: usize, block: usize) -> [u8; 32] {
    let (mut indices, mut byte) = ([0; 32], 0);
    while byte < 32 {
        let piece = byte / size % 4;
        let source = if piece == 3 { piece } else { (piece + steps) % 3 };
        indices[byte] = ((byte + source * size - piece * size) % block) as u8;
        byte += 1;
    }
    indices
}

impl<S: Simd> Vector for u16x8<S> {
    type Token = S;

    #[inline(always)]
    fn look_up_bytes(self, table: [u8; 16]) -> Self {
        Self::from_bytes(look_up(table, self.to_bytes()))
    }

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
    fn look_up_bytes(self, table: [u8; 16]) -> Self {
        Self::from_bytes(look_up(table, self.to_bytes()))
    }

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

    #[inline(always)]
    fn look_up_bytes(self, table: [u8; 16]) -> Self {
        Self::from_bytes(look_up(table, self.to_bytes()))
    }

    #[inline(always)]
    fn zip_in_blocks<const BITS: u32>(self, other: Self) -> (Self, Self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.simd.level().as_avx512() {
            let (low, high) = x86::unpack_512::<BITS>(avx512, self.into(), other.into());
            return (low.simd_into(self.simd), high.simd_into(self.simd));
        }
        let (a, b) = (self.split(), other.split());
        let (first, second) = (a.0.zip_in_blocks::<BITS>(b.0), a.1.zip_in_blocks::<BITS>(b.1));
        (first.0.combine(second.0), first.1.combine(second.1))
    }

    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.simd.level().as_avx512() {
            return x86::majority_512(avx512, self.into(), b.into(), c.into()).simd_into(self.simd);
        }
        majority_by_logic(self, b, c)
    }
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
        pub fn rotate_quarters<const STEPS: usize>(avx2: Avx2, value: __m256i) -> __m256i {
            match STEPS {
                1 => _mm256_permute4x64_epi64::<0b11_00_10_01>(value),
                _ => _mm256_permute4x64_epi64::<0b11_01_00_10>(value),
            }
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

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn unpack_512<const BITS: u32>(
            avx512: Avx512,
            a: __m512i,
            b: __m512i,
        ) -> (__m512i, __m512i) {
            match BITS {
                16 => (_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)),
                32 => (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)),
                _ => (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)),
            }
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn majority_512(avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            _mm512_ternarylogic_epi32::<0b1110_1000>(a, b, c)
        }
    );
}
