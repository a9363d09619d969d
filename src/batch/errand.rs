//! Heavy work that a source or a sink needs done, and that must not hold up their lock.
//!
//! A source unpacks frames and decodes row groups, and a sink packs and encodes them. Each posts that
//! work as an [`Errand`], and keeps its errands in order. The threads of the pipeline run them between
//! their pieces. Whoever needs a result that nobody has started on does the work itself, so errands also
//! work outside a pipeline.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

thread_local! {
    /// The board of the pipeline that this thread works in.
    static BOARD: RefCell<Option<Arc<Board>>> = const { RefCell::new(None) };
}

/// The errands of one pipeline that may still be waiting.
pub(super) struct Board {
    posted: Mutex<VecDeque<Weak<dyn Runnable>>>,
    threads: usize,
}

impl Board {
    pub fn new(threads: usize) -> Arc<Self> {
        Arc::new(Self { posted: Mutex::default(), threads })
    }

    /// Until the guard is dropped, the errands that this thread posts go on this board.
    pub fn enter(self: &Arc<Self>) -> Entered {
        Entered(BOARD.replace(Some(self.clone())))
    }

    /// Runs errands until none is waiting.
    pub fn run_all(&self) {
        while self.run_one() {}
    }

    fn run_one(&self) -> bool {
        let Some(errand) = self.posted().pop_front() else { return false };
        errand.upgrade().inspect(|errand| errand.run_unless_started());
        true
    }

    fn posted(&self) -> MutexGuard<'_, VecDeque<Weak<dyn Runnable>>> {
        self.posted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It holds the board that the thread had before.
pub(super) struct Entered(Option<Arc<Board>>);

impl Drop for Entered {
    fn drop(&mut self) {
        BOARD.set(self.0.take());
    }
}

/// How many errands a source or a sink should have under way, to keep all threads busy.
pub(crate) fn errands_ahead() -> usize {
    BOARD.with_borrow(|board| board.as_ref().map_or(1, |board| board.threads))
}

trait Runnable: Send + Sync {
    fn run_unless_started(&self);
}

/// The thread that runs the work holds the lock on this.
struct State<T> {
    work: Option<Box<dyn FnOnce() -> T + Send>>,
    result: Option<T>,
}

impl<T> State<T> {
    fn run(&mut self) {
        if let Some(work) = self.work.take() {
            self.result = Some(work());
        }
    }
}

impl<T: Send> Runnable for Mutex<State<T>> {
    fn run_unless_started(&self) {
        if let Ok(mut state) = self.try_lock() {
            state.run();
        }
    }
}

/// Work that is done at most once, by any thread. If it is dropped before that, it is not done.
pub(crate) struct Errand<T>(Arc<Mutex<State<T>>>);

impl<T: Send + 'static> Errand<T> {
    /// Offers `work` to the threads of the current pipeline.
    pub fn post(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let errand = Self::on_demand(work);
        let runnable: Arc<dyn Runnable> = errand.0.clone();
        BOARD.with_borrow(|board| {
            board.iter().for_each(|board| board.posted().push_back(Arc::downgrade(&runnable)));
        });
        errand
    }

    /// Keeps `work` until someone asks for its result.
    pub fn on_demand(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(State { work: Some(Box::new(work)), result: None })))
    }

    pub fn is_done(&self) -> bool {
        self.0.try_lock().is_ok_and(|state| state.result.is_some())
    }

    /// The caller usually holds a lock, so it takes on no other errand while it waits.
    pub fn into_result(self) -> T {
        self.finish().result.take().expect("the result is only taken once")
    }

    /// A copy of the result, for an errand that several threads share. While another is at the work, this
    /// one runs other errands.
    #[cfg(feature = "parquet")]
    pub fn result(&self) -> T
    where
        T: Clone,
    {
        let board = BOARD.with_borrow(Clone::clone);
        while self.0.try_lock().is_err() && board.as_ref().is_some_and(|board| board.run_one()) {}
        self.finish().result.clone().expect("a shared result is never taken")
    }

    fn finish(&self) -> MutexGuard<'_, State<T>> {
        let mut state = self.0.lock().expect("the errand has panicked on another thread");
        state.run();
        state
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn an_errand_runs_once_on_any_thread_and_never_after_it_is_dropped() {
        static RUNS: AtomicUsize = AtomicUsize::new(0);

        let board = Board::new(2);
        let _entered = board.enter();
        let post = |number: usize| Errand::post(move || (RUNS.fetch_add(1, SeqCst), number).1);
        let (first, dropped, last) = (post(1), post(2), post(3));
        drop(dropped);
        assert_eq!(first.into_result(), 1);
        assert!(!last.is_done());
        std::thread::scope(|scope| drop(scope.spawn(|| board.run_all())));
        assert!(last.is_done());
        assert_eq!((last.into_result(), RUNS.load(SeqCst)), (3, 2));
    }
}
