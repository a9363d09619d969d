//! Counting the solutions of a node without a search, once each digit has its column in every box.
//!
//! The three bands then have no say in each other, so the count is the product of theirs. The same holds for the stacks, once each digit has its row.
//!
//! A *filling* of a box is the digits of its three lines, side by side in one word. Two boxes of a chute leave the third only one:
//!
//! ```text
//!               line 2       line 1       line 0
//! first       0 000000111  0 000111000  0 111000000     the two fit if they share no bit,
//! second      0 111000000  0 000000111  0 000111000
//! the rest    0 000111000  0 111000000  0 000000111     and if the rest has a digit for each cell
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use fearless_simd_macros::simd;

use super::node::{Chute, Node, Triads, open_in, triads_in};
use super::rules::Lines;
use crate::grid::{ALL_DIGITS, values_in};
use crate::solver::lanes::vector::{LaneSet, Vector, in_two};

/// Each line has a spare bit above its digits.
const BITS_PER_LINE: u32 = 10;

/// A set of digits times this is that set in each line.
const IN_EACH_LINE: u32 = 1 | 1 << BITS_PER_LINE | 1 << (2 * BITS_PER_LINE);
const ALL_PLACES: u32 = ALL_DIGITS as u32 * IN_EACH_LINE;
const SPARE_BITS: u32 = IN_EACH_LINE << 9;

/// A node with fewer open places than this is searched, which is quicker than its product.
const FEWEST_OPEN: u16 = 7;

/// It outweighs any difference between two chutes, and leaves a worth below 256.
const FAVOUR: u16 = 100;

/// What the lanes of a long count do next.
pub(super) struct Course<V> {
    /// Their nodes can be [counted](count).
    pub arrived: LaneSet,
    /// The others guess in their bands first, or in their stacks: in whichever has less open. That leaves the most to the product.
    pub favours: [V; 2],
}

#[inline(never)]
#[simd]
pub(super) fn course<V: Vector>(simd: V::Token, triads: &Triads<V>, lanes: LaneSet) -> Course<V> {
    let none = V::splat(simd, 0);
    let [mut in_bands, mut in_stacks] = [none; 2];
    for (band, stack) in triads[..3].as_flattened().iter().zip(triads[3..].as_flattened()) {
        in_bands += in_two(*band).count_ones();
        in_stacks += in_two(*stack).count_ones();
    }
    let has_arrived =
        in_bands.min(in_stacks).simd_eq(0) & (in_bands + in_stacks).simd_ge(FEWEST_OPEN);
    let favour = V::Mask::from_bitmask(simd, lanes.into()).select(none.filled(FAVOUR), none);
    let bands_first = in_bands.simd_lt(in_stacks);
    Course {
        arrived: has_arrived.to_bitmask() as LaneSet & lanes,
        favours: [bands_first.select(favour, none), bands_first.select(none, favour)],
    }
}

/// The last sweep has found no contradiction in `node`, and has left no digit open in its bands, or else none in its stacks.
#[inline(never)]
#[simd]
pub(super) fn count<S: Simd>(simd: S, node: &mut Node) -> u64 {
    let triads = &*triads_in(&mut node.0);
    let open_chutes =
        (0..6).fold(0, |set, chute| set | u64::from(is_open(&triads[chute])) << chute);
    let (open, closed) = if open_chutes & 0b111 != 0 { (0, 3) } else { (3, 0) };
    let mut product = 1;
    for nth in values_in(open_chutes >> open & 0b111).map(|nth| nth % 3) {
        let crossing = [triads[closed][nth], triads[closed + 1][nth], triads[closed + 2][nth]];
        product *= count_chute(simd, &triads[open + nth], &crossing);
    }
    product
}

/// `crossing` has the other three triads of each box of `chute`.
#[inline(always)]
fn count_chute<S: Simd>(simd: S, chute: &Chute<u16>, crossing: &Chute<u16>) -> u64 {
    if crossing.as_flattened().iter().fold(false, |any, triad| any | (triad.count_ones() != 3)) {
        return 0;
    }
    let allowed = [packed(chute[0]), packed(chute[1]), packed(chute[2])];
    // The box with the most freedom is the one that follows from the others.
    let third = index_of_fullest(allowed);
    let (first, second) = ((third + 1) % 3, (third + 2) % 3);
    let first = Fillings::of(simd, crossing[first], allowed[first]);
    let second = Fillings::of(simd, crossing[second], allowed[second]);

    // All pairs of the two boxes' ends. One that does not fit has a spare bit.
    let mut ends = [first.ends; 6];
    for (ends, other) in ends.iter_mut().zip(second.ends.as_slice()) {
        let fits = (*ends & *other).simd_eq(0);
        *ends = fits.select(*ends | *other, u32x8::splat(simd, SPARE_BITS));
    }
    // If two of the third box's crossing triads have a digit in each line, so has the last.
    let (across, next_across) =
        (in_each_line(crossing[third][0]), in_each_line(crossing[third][1]));
    let (mut counts, mut fitting) = (u32x8::splat(simd, 0), [0; 64]);
    for own in first.starts() {
        let mut count = 0;
        for other in second.starts() {
            fitting[count % 64] = own | other;
            count += usize::from(own & other == 0);
        }
        for &start in &fitting[..count] {
            let (left, needed) = (ALL_PLACES & !start, ALL_PLACES & !start & !allowed[third]);
            for &end in &ends {
                let filled = ((!end & (left & across)) + ALL_PLACES)
                    & ((!end & (left & next_across)) + ALL_PLACES);
                let faults =
                    ((end & (start | needed | SPARE_BITS)) ^ needed) | (!filled & SPARE_BITS);
                counts += faults.simd_eq(0).select(u32x8::splat(simd, 1), u32x8::splat(simd, 0));
            }
        }
    }
    counts.as_slice().iter().sum::<u32>().into()
}

/// For six bits, the number that has each of them as the lowest of a byte.
static BIT_TO_BYTE: [u64; 64] = {
    let (mut table, mut bits) = ([0; 64], 1_usize);
    while bits < 64 {
        table[bits] = table[bits & (bits - 1)] | 1 << (8 * bits.trailing_zeros());
        bits += 1;
    }
    table
};

/// The fillings of a box. Each is a *start*, which is an order of two crossing triads, and an *end*, which is an order of the third.
struct Fillings<S: Simd> {
    orders: [u32x8<S>; 2],
    /// Bit `8 * i + j` stands for order `i` of the one triad and order `j` of the other.
    starts: u64,
    /// A lane without an allowed order has a spare bit.
    ends: u32x8<S>,
}

impl<S: Simd> Fillings<S> {
    #[inline(always)]
    fn of(simd: S, crossing: Lines<u16>, allowed: u32) -> Self {
        let places = |nth: usize| in_each_line(crossing[nth]) & allowed;
        let last = index_of_fullest([places(0), places(1), places(2)]);
        let a = orders_of(simd, crossing[(last + 1) % 3]);
        let b = orders_of(simd, crossing[(last + 2) % 3]);
        let c = orders_of(simd, crossing[last]);
        let forbidden = !allowed;
        let (of_a, of_b) =
            ((a & forbidden).simd_eq(0).to_bitmask(), (b & forbidden).simd_eq(0).to_bitmask());
        Self {
            orders: [a, b],
            starts: BIT_TO_BYTE[of_a as usize % 64] * of_b,
            ends: (c & forbidden).simd_eq(0).select(c, u32x8::splat(simd, SPARE_BITS)),
        }
    }

    #[inline(always)]
    fn starts(&self) -> impl Iterator<Item = u32> {
        values_in(self.starts).map(|bit| self.orders[0][bit / 8 % 8] | self.orders[1][bit % 8])
    }
}

/// The six ways to put three `digits` into the three lines. The last two lanes have a spare bit.
#[inline(always)]
fn orders_of<S: Simd>(simd: S, digits: u16) -> u32x8<S> {
    /// The line of the lowest digit in each order, that of the middle one, and that of the highest.
    const LINES: [[u32; 8]; 3] =
        [[0, 0, 1, 2, 1, 2, 0, 0], [1, 2, 0, 0, 2, 1, 0, 0], [2, 1, 2, 1, 0, 0, 0, 0]];

    let digits = u32::from(digits);
    let (lowest, highest) = (digits & digits.wrapping_neg(), 1 << (digits | 1).ilog2());
    let mut orders = u32x8::simd_from(simd, [0, 0, 0, 0, 0, 0, SPARE_BITS, SPARE_BITS]);
    for (digit, lines) in [lowest, digits ^ lowest ^ highest, highest].into_iter().zip(LINES) {
        orders |= u32x8::splat(simd, digit) << (u32x8::simd_from(simd, lines) * BITS_PER_LINE);
    }
    orders
}

#[inline(always)]
fn index_of_fullest(sets: [u32; 3]) -> usize {
    let key = |nth: usize| (sets[nth].count_ones() as usize) << 2 | nth;
    (key(0).max(key(1)).max(key(2)) % 4).min(2)
}

#[inline(always)]
fn in_each_line(digits: u16) -> u32 {
    u32::from(digits) * IN_EACH_LINE
}

#[inline(always)]
fn packed([a, b, c]: Lines<u16>) -> u32 {
    u32::from(a) | u32::from(b) << BITS_PER_LINE | u32::from(c) << (2 * BITS_PER_LINE)
}

#[inline(always)]
fn is_open(chute: &Chute<u16>) -> bool {
    chute.iter().fold(0, |open, &lines| open | open_in(lines)) != 0
}
