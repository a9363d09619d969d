//! Grids, their units and their symmetries.

mod clashes;
mod conflict;
mod definition;
mod error;
mod general;
mod isomorph;
mod labels;
mod look_up;
mod place;
mod puzzles;
mod random;
mod rules;
mod shape;
mod solves;
mod sudoku;
mod symbols;
pub(crate) mod symmetries;

pub use conflict::Conflict;
#[cfg(any(feature = "bench", feature = "parquet"))]
pub(crate) use definition::Definition;
pub use error::GridError;
pub use general::Grid;
pub(crate) use general::{check_values, first_unsound, mask_of_value, values_in};
pub(crate) use isomorph::ClassicIsomorphism;
pub use isomorph::Isomorphism;
pub(crate) use labels::is_zero_based;
pub(crate) use look_up::look_up;
pub use place::{Pos, Unit};
pub(crate) use puzzles::{Puzzles, Stored};
pub use random::Random;
pub use rules::Rules;
pub use shape::Shape;
pub(crate) use sudoku::{ALL_DIGITS, FEWEST_CLUES};
pub use sudoku::{CELLS, Sudoku, units_of};
pub use symbols::Symbols;

/// The SIMD levels that this CPU has.
#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;

    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = {
        use fearless_simd::Simd;
        [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [];
    [best, Level::fallback()]
        .into_iter()
        .chain(lower.into_iter().flat_map(Option::into_iter))
        .collect()
}
