//! The start of the search for a full grid's form.
//!
//! Any line gives the first row `123456789` in each of its 1,296 orders, so the second row has to
//! choose. It is least if each of its digits stands as far left in the first row as it can:
//!
//! ```text
//!  1 2 3 | 4 5 6 | 7 8 9         1 2 3 | 4 5 6 | 7 8 9
//!  4 5 6 | 7 8 9 | . . .   or    4 5 7 | . . . | . . .     with 8 before 9
//! ```
//!
//! So once two lines and the order of one stack are chosen, the order of all columns follows.

use super::partial::{Lines, ORDERS, Partial};

/// Appends the first rows that may lead to the form of a grid without a blank or a clash.
pub(super) fn first_rows(lines: &Lines, partials: &mut Vec<Partial>) {
    let mut least = u8::MAX;
    for first in 0..18 {
        let mut column_of = [0; 16];
        for (column, &digit) in lines[first][..9].iter().enumerate() {
            column_of[usize::from(digit % 16)] = column as u8;
        }
        for step in 1..3 {
            let digits = lines[first / 3 * 3 + (first + step) % 3];
            let second = Second(digits.map(|digit| column_of[usize::from(digit % 16)]));
            if least == 0 && !second.keeps_stacks_together() {
                continue;
            }
            for columns in FIRST_STACKS {
                let Some(rank) = second.rank_of_start(columns).filter(|&it| it <= least) else {
                    continue;
                };
                if rank < least {
                    least = rank;
                    partials.clear();
                }
                partials.push(Partial::of_full_row(lines, first, second.order_from(columns)));
            }
        }
    }
}

/// The columns of each stack, in each order.
const FIRST_STACKS: [[u8; 3]; 18] = {
    let (mut table, mut index) = ([[0; 3]; 18], 0);
    while index < 18 {
        let (start, [a, b, c]) = (index as u8 / 6 * 3, ORDERS[index % 6]);
        table[index] = [start + a, start + b, start + c];
        index += 1;
    }
    table
};

/// A line as the second row: for each of its columns, where the first row has that digit.
struct Second([u8; 16]);

impl Second {
    #[inline(always)]
    fn above(&self, column: u8) -> u8 {
        self.0[usize::from(column % 16)]
    }

    /// Only then can the row start with `456`. If it holds for one stack, it does for all.
    fn keeps_stacks_together(&self) -> bool {
        self.above(0) / 3 == self.above(1) / 3 && self.above(0) / 3 == self.above(2) / 3
    }

    /// With these columns first, how the start of the row compares with others: `456` is least, then
    /// come `4571`, `4572`, `4573` and `4578`. `None` unless it starts with `45`.
    #[inline(always)]
    fn rank_of_start(&self, [a, b, c]: [u8; 3]) -> Option<u8> {
        let (d, e) = (self.above(a), self.above(b));
        let fourth = self.above(d);
        let rank =
            4 - 3 * u8::from(fourth == a) - 2 * u8::from(fourth == b) - u8::from(fourth == c);
        (d / 3 == e / 3).then_some(if self.above(c) / 3 == d / 3 { 0 } else { rank })
    }

    /// The best order of all columns after such a start.
    fn order_from(&self, [a, b, c]: [u8; 3]) -> [u8; 9] {
        let (d, e) = (self.above(a), self.above(b));
        let f = d / 3 * 9 + 3 - d - e;
        let mut order = [a, b, c, d, e, f, 0, 0, 0];
        // Three of these four are in the last stack.
        let others = [c, d, e, f].into_iter().map(|column| self.above(column));
        let in_last_stack = others.filter(|column| column / 3 != a / 3 && column / 3 != d / 3);
        order[6..].iter_mut().zip(in_last_stack).for_each(|(place, column)| *place = column);
        order
    }
}
