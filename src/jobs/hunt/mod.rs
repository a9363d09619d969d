//! The hunting commands as jobs.

mod each;
mod near;
mod seeds;

pub use each::HuntJob;
pub use near::NearJob;
pub use seeds::read_seeds;
