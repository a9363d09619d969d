//! Pieces of work in, results out in the same order, on all threads. It knows nothing of puzzles.

mod errand;
pub(crate) mod pipeline;
mod turns;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use errand::{Errand, errands_ahead};
pub(crate) use turns::{Reusable, Turn};

/// Takes a lock whether or not a thread has panicked under it. That panic ends the run anyway.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
