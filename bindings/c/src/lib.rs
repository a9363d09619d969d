//! The engine for C. `include/ninefold.h` is made from the items of this crate, and from their comments.

mod error;
mod solver;
mod tdoku;

pub use error::{NinefoldError, ninefold_error_message};
pub use solver::*;
pub use tdoku::ninefold_solve_one;
