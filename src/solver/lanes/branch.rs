//! Where to guess.
//!
//! A guess asks whether a digit is in one triad, or in the rest of that triad's box. Either answer
//! settles triads of the chute's other boxes too, so it goes further than filling a cell. The
//! chute is the one nearest to being settled, and the digit is one with few ways left through it.

use fearless_simd::Select;

use super::sweep::{Chute, Triads};
use super::vector::{Vector, in_any, in_two};

/// What a guess is about: where a digit (0 to 8) goes in a chute.
#[derive(Clone, Copy, Default)]
pub(super) struct Question {
    pub chute: u8,
    pub digit: u8,
}

impl Question {
    pub const COUNT: usize = 6 * 9;

    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.chute) * 9 + usize::from(self.digit)
    }

    /// The open question with the highest score for its number of answers, if any has a score.
    #[cold]
    pub fn or_most_blamed(self, scores: &[f32], triads: &Triads<u16>) -> Self {
        let (mut best, mut best_score) = (self, 0.0);
        for ((chute, boxes), scores) in (0..).zip(triads).zip(scores.chunks(9)) {
            for (digit, &score) in (0..).zip(scores) {
                // A living lane has the digit in each box, so a fourth place is a choice.
                let places: u16 = boxes.as_flattened().iter().map(|triad| triad >> digit & 1).sum();
                if places > 3 && score > best_score * f32::from(places - 3) {
                    (best, best_score) = (Self { chute, digit }, score / f32::from(places - 3));
                }
            }
        }
        best
    }
}

/// The chute and the digit to branch on, for every lane.
pub(super) struct Choices<V> {
    chute: V,
    digit: V,
}

/// The two sides of a guess. Each clears one digit from some cells of one box.
pub(super) struct Branch {
    pub digit: u16,
    /// Cleared on the side that denies the digit to the triad.
    pub triad: [u8; 3],
    /// Cleared on the side that gives the digit to the triad.
    pub rest_of_box: [u8; 6],
}

impl<V: Vector> Choices<V> {
    /// The result means nothing for a lane that is dead or solved. With `PENCILMARKS`, digits that
    /// can go anywhere in a chute are told apart too. Clues leave so few that it does not pay.
    #[inline(always)]
    pub fn new<const PENCILMARKS: bool>(triads: &Triads<V>) -> Self {
        let none = triads[0][0][0].filled(0);
        // A key is a chute's score times eight plus its number, so the least key names the chute.
        let (mut best_key, mut best_digits) = (none.filled(u16::MAX), none);
        for (number, chute) in (0..).zip(triads) {
            let (open, loose, free) = open_digits(chute);
            let (mut score, mut fair) = (open.count_ones() + loose.count_ones(), open);
            if PENCILMARKS {
                score += free.count_ones() << 1;
                fair = open.simd_eq(free).select(open, open.without(free));
            }
            let key = (score << 3) + number;
            best_key = best_key.min(open.simd_eq(0).select(best_key, key));
            let tight = open.without(loose);
            best_digits =
                key.simd_eq(best_key).select(tight.simd_eq(0).select(fair, tight), best_digits);
        }
        Self { chute: best_key & 7, digit: best_digits.without(best_digits.without_lowest()) }
    }

    #[inline(always)]
    pub fn question(&self, lane: usize) -> Question {
        Question { chute: self.chute[lane] as u8, digit: self.digit[lane].trailing_zeros() as u8 }
    }
}

impl Branch {
    /// The guess about the first triad that `question` leaves open in `lane`.
    #[inline(always)]
    pub fn new<V: Vector>(triads: &Triads<V>, lane: usize, question: Question) -> Self {
        let (chute, digit) = (usize::from(question.chute), 1 << question.digit);
        let mut places = 0;
        for triad in triads[chute].as_flattened().iter().rev() {
            places = places * 2 + u32::from(triad[lane] & digit);
        }
        let triad = FIRST_OPEN_TRIAD[(places >> question.digit) as usize % 512];
        let [a, b, c, rest_of_box @ ..] = BOX_FROM_TRIAD[chute][usize::from(triad)];
        Self { digit, triad: [a, b, c], rest_of_box }
    }
}

/// The digits for which some box of the chute has two lines or more, those for which some box has
/// all three, and those for which every box has.
#[inline(always)]
fn open_digits<V: Vector>(&[a, b, c]: &Chute<V>) -> (V, V, V) {
    let open = in_any([in_two(a), in_two(b), in_two(c)]);
    let [a, b, c] = [a[0] & a[1] & a[2], b[0] & b[1] & b[2], c[0] & c[1] & c[2]];
    (open, in_any([a, b, c]), a & b & c)
}

/// For the triads of a chute that can hold a digit, as bits `3 box + line`: the first that shares
/// its box with another.
static FIRST_OPEN_TRIAD: [u8; 512] = {
    let mut table = [0; 512];
    let mut places: usize = 0;
    while places < 512 {
        let mut triad = 0;
        while triad < 8
            && (places >> triad & 1 == 0 || (places >> (triad / 3 * 3) & 7).count_ones() < 2)
        {
            triad += 1;
        }
        table[places] = triad;
        places += 1;
    }
    table
};

/// For each triad of each chute, the cells of its box, starting with its own three.
static BOX_FROM_TRIAD: [[[u8; 9]; 9]; 6] = {
    let mut table = [[[0; 9]; 9]; 6];
    let mut index = 0;
    while index < 6 * 81 {
        let (chute, triad, nth) = (index / 81, index / 9 % 9, index % 9);
        let line = chute % 3 * 3 + (triad + nth / 3) % 3;
        let along = triad / 3 * 3 + nth % 3;
        table[chute][triad][nth] =
            if chute < 3 { line * 9 + along } else { along * 9 + line } as u8;
        index += 1;
    }
    table
};
