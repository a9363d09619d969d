//! The hunting commands as jobs.

mod each;
mod near;

pub use self::each::{Hunt, HuntStep, read_seeds};
pub use self::near::Near;
