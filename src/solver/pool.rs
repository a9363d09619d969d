//! The threads that share a long count.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::goal::{Goal, Helpers};

/// The workers of a batch count inside a pool, where one long count can take the threads that the
/// others leave idle. Any other search needs no pool.
pub(crate) struct CountingPool(Option<ThreadPool>);

impl CountingPool {
    /// It tells `goal` who may help.
    pub fn new(threads: usize, goal: &mut Goal) -> Result<Self, ThreadPoolBuildError> {
        if threads == 1 || !goal.is_count() {
            goal.helpers = Helpers::SpareLanes;
            return Ok(Self(None));
        }
        goal.helpers = Helpers::Pool;
        // The idle threads of a pool keep looking for work, so it is no larger than the machine.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        ThreadPoolBuilder::new()
            .num_threads(threads.min(cores.max(2)))
            .build()
            .map(|pool| Self(Some(pool)))
    }

    pub fn run<T: Send>(&self, search: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(search),
            None => search(),
        }
    }
}
