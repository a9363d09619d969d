//! Running a call without the GIL, on several threads, until it is done or Ctrl-C ends it.
//!
//! A long call makes its own threads, and joins them before it returns. So a fork copies no pool
//! whose threads are gone, and no call waits for that of another Python thread. The calling thread
//! only watches for signals. A short call runs on the calling thread, and starts none.

use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ninefold::{Cancel, Options, Reader};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// The pause between two looks at the signals.
const PAUSE: Duration = Duration::from_millis(20);

/// How much work a call is.
#[derive(Clone, Copy)]
pub enum Effort {
    /// So many rows, of which `per_thread` are worth starting a thread for. That many take no
    /// more than a moment.
    Bounded { rows: usize, per_thread: usize },
    /// It may take any time, and has work for at most so many threads.
    Open { threads: usize },
}

impl Effort {
    pub const ALL_THREADS: Self = Self::Open { threads: usize::MAX };
}

/// The attributes of `_arguments.Budget`: what the search of one puzzle may take.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Budget {
    pub max_nodes: Option<u64>,
    pub seconds: Option<f64>,
}

impl Budget {
    pub fn timeout(self) -> Option<Duration> {
        self.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }

    pub fn options(self) -> Options {
        Options::new().max_nodes(self.max_nodes).timeout(self.timeout())
    }
}

/// What a running call has.
pub struct Workers {
    /// `None` on the calling thread, which must keep away from rayon's global pool.
    pub cancel: Option<Cancel>,
    pub threads: usize,
}

/// `threads` is the user's limit on them.
pub fn run<T: Send>(
    py: Python<'_>,
    effort: Effort,
    threads: Option<usize>,
    work: impl FnOnce(&Workers) -> PyResult<T> + Send,
) -> PyResult<T> {
    let useful = match effort {
        Effort::Bounded { rows, per_thread } if rows <= per_thread => {
            return py.detach(|| work(&Workers { cancel: None, threads: 1 }));
        }
        Effort::Bounded { rows, per_thread } => rows / per_thread,
        Effort::Open { threads } => threads,
    };
    // The idle threads of a pool keep looking for work, so it is no larger than the machine.
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = threads.unwrap_or(cores).min(cores.max(2)).min(useful).max(1);
    let cancel = Cancel::new();
    let workers = Workers { cancel: Some(cancel.clone()), threads };
    // They start and end under the GIL, so that no fork copies one that the C library has half made.
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_scoped(ThreadBuilder::run, |pool| {
            py.detach(|| watch(pool, &cancel, || work(&workers)))
        })
        .map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}")))?
}

fn watch<T: Send>(
    pool: &ThreadPool,
    cancel: &Cancel,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(work())));
        loop {
            match receiver.recv_timeout(PAUSE) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("a worker has failed"));
                }
            }
            // While the interpreter shuts down, it cannot be asked.
            if let Some(Err(signal)) = Python::try_attach(|py| py.check_signals()) {
                cancel.cancel();
                return Err(signal);
            }
        }
    })
}

impl Workers {
    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// Options that also stop a search when the call is cancelled.
    pub fn options(&self, budget: Budget) -> Options {
        self.cancel.iter().fold(budget.options(), Options::cancel)
    }

    /// Has `reader` work on the threads of the call, and stop with it.
    pub fn applied_to<'a>(&self, reader: Reader<'a>) -> Reader<'a> {
        self.cancel.iter().fold(reader.threads(self.threads), Reader::cancel)
    }

    /// Each thread makes a job with `new_job`, and gives it pieces until none is left, one fails, or
    /// the call is cancelled.
    pub fn share<P, J: FnMut(P) -> PyResult<()>>(
        &self,
        pieces: impl Iterator<Item = P> + Send,
        new_job: impl Fn() -> PyResult<J> + Sync,
    ) -> PyResult<()> {
        let left = Mutex::new(Some(pieces));
        let lock = || left.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut().filter(|_| !self.is_cancelled())?.next();
        let work = || {
            let result = new_job().and_then(|job| std::iter::from_fn(next).try_for_each(job));
            result.inspect_err(|_| *lock() = None)
        };
        match self.threads {
            1 => work(),
            _ => rayon::broadcast(|_| work()).into_iter().collect(),
        }
    }
}
