//! The ways in which the process ends, none of which leaves an unfinished file or a child behind.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

pub(super) const HELP: &str = "\
Exit status:
  0  Every record got an answer. \"No solution\" is an answer
  1  The run finished, but a record was invalid or hit its budget, or a check or comparison failed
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
}

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The temporary files to remove if the process ends early. While the guard is held, it cannot.
pub(super) fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    clean_up_on_interrupt();
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The handler takes a thread, so only a run with something to clean up installs it.
pub(super) fn clean_up_on_interrupt() {
    static HANDLER: Once = Once::new();
    // If it cannot be installed, an interrupt leaves things behind, which is no reason not to run.
    HANDLER.call_once(|| drop(ctrlc::set_handler(|| now(130))));
}

/// Reports `error`, and ends the process from any thread. It does not wait for the others, which
/// may be deep in a search or blocked on their input. A closed pipe ends it quietly.
pub(super) fn fail(error: &anyhow::Error) -> ! {
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        now(0);
    }
    let advice = super::advice::on(error).map(|advice| format!("; {advice}")).unwrap_or_default();
    tell(&format!("ninefold: {error:#}{advice}\n"));
    now(2)
}

fn now(status: i32) -> ! {
    let unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    for path in unfinished.iter() {
        let _ = std::fs::remove_file(path);
    }
    #[cfg(unix)]
    crate::bench::measure::kill_all_children();
    std::process::exit(status)
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub(super) fn tell(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
