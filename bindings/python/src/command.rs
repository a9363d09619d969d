//! The `ninefold` command.

use std::ffi::OsString;
use std::path::PathBuf;

use ninefold::lab::measure::OwnProgram;
use pyo3::prelude::*;

/// Returns the exit status, unless the command ends the process. `program` is the interpreter, the script that it has
/// started, and the file of this module.
#[pyfunction]
pub fn run_command(
    py: Python<'_>,
    arguments: Vec<OsString>,
    program: (PathBuf, OsString, PathBuf),
) -> u8 {
    let (executable, script, code) = program;
    OwnProgram { executable, arguments: vec![script], code }.declare();
    py.detach(|| ninefold::cli::main(["ninefold".into()].into_iter().chain(arguments)))
}
