//! The program that is running, which a benchmark starts again for its child processes.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

static DECLARED: OnceLock<OwnProgram> = OnceLock::new();

/// By default it is the executable of this process. That is wrong if an interpreter has loaded ninefold.
#[derive(Clone, Debug)]
pub struct OwnProgram {
    /// What starts it.
    pub executable: PathBuf,
    /// The arguments that come before those of the command.
    pub arguments: Vec<OsString>,
    /// The file that holds its strategies.
    pub code: PathBuf,
}

impl OwnProgram {
    /// Says that this is the program that is running. Only the first call counts.
    pub fn declare(self) {
        DECLARED.get_or_init(|| self);
    }

    pub(super) fn current() -> io::Result<Self> {
        let of_executable =
            |path: PathBuf| Self { executable: path.clone(), arguments: Vec::new(), code: path };
        DECLARED.get().cloned().map_or_else(|| std::env::current_exe().map(of_executable), Ok)
    }
}
