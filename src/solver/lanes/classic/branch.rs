//! Where to guess.
//!
//! A guess asks whether a digit is in one triad, or in the rest of that triad's box. Either answer
//! settles triads of the chute's other boxes too. It goes furthest if it also reaches the crossing
//! chutes, which it does by removing a *sole* cell: the only one that the digit has in a crossing
//! triad. For a band, a box in which the digit has exactly two rows scores its sole cells:
//!
//! ```text
//!  7 7 .       7 7 .       7 . 7       7 . .
//!  7 7 .       . 7 .       . 7 .       . 7 .       a diagonal pair scores 3: either
//!  . . .       . . .       . . .       . . .       answer solves the digit in the box
//!    0           1           3           3
//! ```
//!
//! A digit's score in a chute is the sum over the three boxes. Scores are bit-sliced: one vector
//! holds one bit of the scores of all nine digits, so a few adders score them all in every lane.
//!
//! Pencilmarks leave most digits all three lines of a box. So with `PENCILMARKS` such a box scores
//! too, and digits that can go anywhere in a chute are avoided. With clues, that does not pay.

use fearless_simd::prelude::*;

use super::node::{ByBox, Triads};
use super::rules::{Lines, Square};
use crate::solver::lanes::vector::{Vector, in_any, in_two};

/// One box, as one of its two chutes sees it. Each field is a set of digits.
#[derive(Clone, Copy)]
pub(super) struct View<V> {
    /// They have two of the chute's lines here, or three.
    pub open: V,
    /// They have all three.
    pub loose: V,
    /// The low and the high bit of their scores.
    pub score: [V; 2],
}

/// For a box's band and then for its stack, the two bits of each digit's number of sole cells. They
/// are only right for the digits that the box scores.
pub(super) type Soles<V> = [[V; 2]; 2];

#[inline(always)]
pub(super) fn count_soles<const PENCILMARKS: bool, V: Vector>(&[a, b, c]: &Square<V>) -> Soles<V> {
    let columns = [[a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]]];
    [soles_of::<PENCILMARKS, V>(columns), soles_of::<PENCILMARKS, V>([a, b, c])]
}

#[inline(always)]
fn soles_of<const PENCILMARKS: bool, V: Vector>(crossing: Square<V>) -> [V; 2] {
    let mut soles = crossing[0];
    for (sole, cells) in soles.iter_mut().zip(crossing) {
        // With two lines, a crossing triad has an odd number of cells only if one is sole.
        *sole = if PENCILMARKS { odd(cells).without(in_all(cells)) } else { odd(cells) };
    }
    [odd(soles), in_two(soles)]
}

impl<V: Vector> View<V> {
    /// `along` are the box's triads in the chute, and `across` its other three.
    #[inline(always)]
    pub fn new<const PENCILMARKS: bool>(
        along: &Lines<V>,
        across: &Lines<V>,
        soles: [V; 2],
    ) -> Self {
        let (open, loose) = (in_two(*along), in_all(*along));
        let scored = if PENCILMARKS { open } else { open.without(loose) };
        let diagonal = soles[1].without(in_all(*across));
        Self { open, loose, score: [(soles[0] | diagonal) & scored, soles[1] & scored] }
    }
}

#[inline(always)]
fn odd<V: Vector>([a, b, c]: [V; 3]) -> V {
    a ^ b ^ c
}

#[inline(always)]
fn in_all<V: Vector>([a, b, c]: [V; 3]) -> V {
    a & b & c
}

/// A chute's best guesses.
pub(super) struct Offer<V> {
    /// Higher is better, and 0 means that it has none. It is below 150.
    pub worth: V,
    pub digits: V,
    /// How many digits are open in the chute.
    open_count: V,
}

/// The guess of each lane. A lane with no digit has nothing to guess.
pub(super) struct Choices<V> {
    pub triad: V,
    pub digit: V,
    /// The open digits of all six chutes, added up.
    pub open_count: V,
}

/// The best of `candidates`, which are open digits of the chute that has these boxes.
#[inline(always)]
pub(super) fn best_offer<const PENCILMARKS: bool, V: Vector>(
    [a, b, c]: [View<V>; 3],
    candidates: V,
) -> Offer<V> {
    /// A point of the score outweighs so many open or loose digits in the chute.
    const POINT: u16 = 4;
    /// It is above the most that those digits can cost.
    const BASE: u16 = 64;
    /// For a chute with only three open digits, all loose. Any guess settles much of it, but a box
    /// with three lines has no score to show that.
    const TRIO: u16 = 6 * POINT;

    let (ones, twos) = ([a.score[0], b.score[0], c.score[0]], [a.score[1], b.score[1], c.score[1]]);
    let carry = in_two(ones) & odd(twos);
    let bits = [odd(ones), in_two(ones) ^ odd(twos), carry ^ in_two(twos), carry & in_two(twos)];

    // From the top bit down, keep the digits that have it, if any has.
    let (mut digits, mut worth) = (candidates, candidates.filled(BASE + 15 * POINT));
    for place in (0..4).rev() {
        let has_none = (digits & bits[place]).simd_eq(0);
        digits = has_none.select(digits, digits & bits[place]);
        worth -= has_none.select(worth.filled(POINT << place), worth.filled(0));
    }
    let loose = in_any([a.loose, b.loose, c.loose]);
    let open_count = in_any([a.open, b.open, c.open]).count_ones();
    let loose_count = loose.count_ones();
    worth -= open_count + loose_count;
    if PENCILMARKS {
        let free = in_all([a.loose, b.loose, c.loose]);
        worth -= loose_count + free.count_ones();
        digits = digits.without_if_any(free, digits.without(free));
        digits = digits.without_if_any(loose, digits.without(loose));
    } else {
        let is_trio = open_count.simd_eq(3) & loose_count.simd_eq(3);
        worth += is_trio.select(worth.filled(TRIO), worth.filled(0));
    }
    Offer { worth: worth.where_any(candidates), digits, open_count }
}

/// `favours` are added to the worth of the bands, and to that of the stacks.
#[inline(always)]
pub(super) fn choose<const PENCILMARKS: bool, V: Vector>(
    triads: &Triads<V>,
    soles: &ByBox<Soles<V>>,
    favours: Option<&[V; 2]>,
) -> Choices<V> {
    // A key is a chute's worth, and below that the index of its first triad.
    let none = triads[0][0][0].filled(0);
    let (mut best_key, mut digits, mut in_first_box, mut in_first_line) = (none, none, none, none);
    let mut open_count = none;
    for (number, chute) in triads.iter().enumerate() {
        let views = [
            view_of::<PENCILMARKS, V>(triads, soles, number, 0),
            view_of::<PENCILMARKS, V>(triads, soles, number, 1),
            view_of::<PENCILMARKS, V>(triads, soles, number, 2),
        ];
        // The first two boxes settle the third, so the guess is in one of them.
        let (first, second) = (views[0].open, views[1].open);
        let offer = best_offer::<PENCILMARKS, V>(views, first | second);
        let mut worth = offer.worth;
        if let Some(favours) = favours {
            worth += favours[number / 3].where_any(worth);
        }
        let key = (worth << 8) | (9 * number as u16);
        open_count += offer.open_count;
        best_key = best_key.max(key);
        let is_best = key.simd_eq(best_key);
        digits = is_best.select(offer.digits, digits);
        in_first_box = is_best.select(first, in_first_box);
        let own_line = (first & chute[0][0]) | chute[1][0].without(first);
        in_first_line = is_best.select(own_line, in_first_line);
    }
    let digit = digits.without(digits.without_lowest());
    let box_offset = none.filled(3).where_any(digit.without(in_first_box));
    let line_offset = none.filled(1).where_any(digit.without(in_first_line));
    Choices { triad: (best_key & 0xff) + box_offset + line_offset, digit, open_count }
}

#[inline(always)]
fn view_of<const PENCILMARKS: bool, V: Vector>(
    triads: &Triads<V>,
    soles: &ByBox<Soles<V>>,
    chute: usize,
    nth_box: usize,
) -> View<V> {
    let (across, soles) = match chute {
        0..3 => (&triads[3 + nth_box][chute], soles[chute][nth_box][0]),
        _ => (&triads[nth_box][chute - 3], soles[nth_box][chute - 3][1]),
    };
    View::new::<PENCILMARKS>(&triads[chute][nth_box], across, soles)
}
