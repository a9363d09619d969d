//! Digits that no clue has can trade places in any solution.
//!
//! A search for a verdict would meet each dead end once for every order of them, and `learn` would learn each clause
//! as often. So it asks only for the solutions in which they stand in rising order within one unit.

use crate::grid::{Shape, values_in};

/// Narrows `masks` toward those solutions. Returns `false`, and changes nothing, unless two digits are unused.
/// Otherwise the puzzle has several solutions if the narrowed one has any, and none if that has none.
pub(super) fn put_in_order(shape: &Shape, masks: &mut [u64]) -> bool {
    let all = shape.all_values();
    let unused = masks.iter().filter(|&&mask| mask != all).fold(all, |unused, mask| unused & !mask);
    let blanks_of =
        |unit: usize| shape.unit(unit).filter(|&cell| masks[cell] == all).collect::<Vec<_>>();
    let fewest = (0..shape.units().len()).map(blanks_of).min_by_key(Vec::len).unwrap_or_default();
    let count = unused.count_ones() as usize;
    let Some(spare) = fewest.len().checked_sub(count).filter(|_| count >= 2) else { return false };
    // Only the blanks can hold these digits, and each digit must leave room for those before it and after it.
    for (rank, digit) in values_in(unused).enumerate() {
        let outside = fewest[..rank].iter().chain(&fewest[rank + spare + 1..]);
        outside.for_each(|&cell| masks[cell] &= !(1 << digit));
    }
    true
}
