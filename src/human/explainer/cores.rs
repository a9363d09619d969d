//! Lending the threads that have no puzzle to a rating that takes long.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

/// Counts the cores of a run on which no rating works. All its clones are the same count. By default there is none to lend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cores {
    /// It is below zero if a thread has begun a puzzle while its core was lent.
    free: Arc<AtomicIsize>,
}

/// Some cores, which are free again when it is dropped.
pub(super) struct Lease<'a> {
    cores: &'a Cores,
    count: isize,
}

impl Cores {
    /// For a run on so many `threads`.
    pub fn new(threads: usize) -> Self {
        let on_machine = std::thread::available_parallelism().map_or(1, usize::from);
        Self { free: Arc::new(AtomicIsize::new(threads.min(on_machine.max(2)) as isize)) }
    }

    /// The core of the calling thread.
    pub(super) fn take_own(&self) -> Lease<'_> {
        self.free.fetch_sub(1, Relaxed);
        Lease { cores: self, count: 1 }
    }

    pub(super) fn take_free(&self) -> Lease<'_> {
        Lease { cores: self, count: self.free.fetch_min(0, Relaxed).max(0) }
    }
}

impl Lease<'_> {
    pub fn count(&self) -> usize {
        self.count.unsigned_abs()
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.cores.free.fetch_add(self.count, Relaxed);
    }
}
