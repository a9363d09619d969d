//! Ending work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A handle that ends searches and batches from another thread, within about 50 ms. All its clones
/// are the same handle.
///
/// It cannot interrupt a read that is blocked, a callback of yours, or the strategy `glucose` within
/// its slices of 1,000 conflicts.
///
/// ```
/// use ninefold::{Cancel, Mode, Options, Solver, Sudoku};
///
/// let cancel = Cancel::new();
/// let mut solver = Solver::new(&Options::new().mode(Mode::Count).cancel(&cancel))?;
/// let outcome = std::thread::scope(|scope| {
///     scope.spawn(|| cancel.cancel());
///     solver.solve(&Sudoku::EMPTY)
/// });
/// assert!(outcome.is_cancelled());
/// # Ok::<(), ninefold::OptionsError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends all work that has this handle, now and until [`Cancel::reset`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Lets work run again.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether it has been cancelled since it was made or reset.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
