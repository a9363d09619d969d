//! The ways in which the process ends, none of which leaves an unfinished file or a child behind.

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};

use ninefold::Cancel;

pub(super) const HELP: &str = "\
Exit status:
  0  Every record got an answer. \"No solution\" is an answer
  1  A record was invalid or hit its budget, or a check or comparison failed
  2  It could not run or finish";

/// A run that reached its end.
pub(super) enum Finished {
    Clean,
    WithFindings,
}

impl Finished {
    pub fn clean_if(is_clean: bool) -> Self {
        if is_clean { Self::Clean } else { Self::WithFindings }
    }

    pub fn status(self) -> u8 {
        match self {
            Self::Clean => 0,
            Self::WithFindings => 1,
        }
    }
}

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The temporary files to remove if the process ends early. While the guard is held, it cannot.
pub(super) fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    clean_up_on_interrupt();
    hold_off()
}

/// While the guard is held, no signal or other thread ends the process.
pub(super) fn hold_off() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The handler takes a thread, so only a run with something to clean up installs it.
pub(super) fn clean_up_on_interrupt() {
    static HANDLER: Once = Once::new();
    // If it cannot be installed, an interrupt leaves things behind, which is no reason not to run.
    HANDLER.call_once(|| drop(super::system::on_signal(on_signal)));
}

/// The work that the next signal is to cancel, in place of ending the process.
static CATCHER: Mutex<Option<Cancel>> = Mutex::new(None);
/// The exit status for the signal that did so, or else 0.
static CAUGHT: AtomicI32 = AtomicI32::new(0);

fn on_signal(status: i32) {
    let catcher = CATCHER.lock().unwrap_or_else(PoisonError::into_inner).take();
    let Some(work) = catcher else { now(status) };
    CAUGHT.store(status, SeqCst);
    work.cancel();
}

/// It gives a command the time to write its results after a signal. A second one ends the process at once.
pub(super) struct Interrupt(Cancel);

impl Interrupt {
    pub fn catch() -> Self {
        let handle = Cancel::new();
        *CATCHER.lock().unwrap_or_else(PoisonError::into_inner) = Some(handle.clone());
        clean_up_on_interrupt();
        Self(handle)
    }

    /// The signal cancels it.
    pub fn handle(&self) -> &Cancel {
        &self.0
    }

    /// Ends the process as the signal would have, so that a script stops too.
    pub fn end_if_caught(self) {
        if self.0.is_cancelled() {
            now(CAUGHT.load(SeqCst));
        }
    }
}

/// Runs `work`, and only tells of a panic that ends it. The decoders of Parquet and Arrow panic on some damaged
/// files, which the library catches and reports as such.
pub(super) fn with_panics_as_errors<T>(
    work: impl FnOnce() -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    static FIRST: OnceLock<String> = OnceLock::new();

    panic::set_hook(Box::new(|panic| drop(FIRST.set(panic.to_string()))));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(anyhow::anyhow!("this is a bug: it {}", FIRST.get_or_init(|| "panicked".into())))
    })
}

/// Reports `error`, and ends the process from any thread. It does not wait for the others, which
/// may be deep in a search or blocked on their input.
pub(super) fn fail(error: &anyhow::Error) -> ! {
    let advice = super::advice::on(error).map(|advice| format!("; {advice}")).unwrap_or_default();
    tell(&format!("ninefold: {error:#}{advice}\n"));
    now(2)
}

/// Ends the process in the same way, without a message.
pub(super) fn now(status: i32) -> ! {
    let unfinished = hold_off();
    for path in unfinished.iter() {
        let _ = std::fs::remove_file(path);
    }
    #[cfg(unix)]
    ninefold::lab::measure::kill_all_children();
    std::process::exit(status)
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
