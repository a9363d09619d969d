//! Hashes that tell whether two runs had the same puzzles and the same solvers.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

/// Of the parts, end to end.
pub(super) fn sha256_of(parts: impl Iterator<Item = Vec<u8>>) -> String {
    let mut hash = Sha256::new();
    parts.for_each(|part| hash.update(part));
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Of the running program, which holds the strategies.
pub(super) static OWN_SHA256: LazyLock<Option<String>> = LazyLock::new(|| {
    let program = std::fs::read(super::OwnProgram::current().ok()?.code).ok()?;
    Some(sha256_of([program].into_iter()))
});

#[cfg(unix)]
pub(super) use self::files::files_of_command;

#[cfg(unix)]
mod files {
    use std::path::{Path, PathBuf};

    use super::sha256_of;
    use crate::bench::measure::Contestant;

    /// A larger file is data, and no solver.
    const MOST_BYTES: u64 = 1 << 30;

    /// The program that a shell command starts in `folder`, and the other files that it names, such as a script.
    pub(crate) fn files_of_command(command: &str, folder: &Path) -> Vec<PathBuf> {
        let words = shlex::split(command).unwrap_or_default();
        let mut words = words.iter().skip_while(|word| word.contains('='));
        let path = std::env::var_os("PATH").unwrap_or_default();
        let program = words.next().and_then(|word| match word.contains('/') {
            true => Some(folder.join(word)),
            false => std::env::split_paths(&path).map(|it| it.join(word)).find(|it| it.is_file()),
        });
        let is_small_file =
            |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES);
        program
            .into_iter()
            .chain(words.map(|word| folder.join(word)))
            .filter(is_small_file)
            .collect()
    }

    impl Contestant {
        /// Records those of `files` that can be read as what this contestant is made of.
        pub(in crate::bench::measure) fn made_of(mut self, files: &[PathBuf]) -> Self {
            let read =
                |path: &PathBuf| Some((path.display().to_string(), std::fs::read(path).ok()?));
            let (names, contents): (Vec<_>, Vec<_>) = files.iter().filter_map(read).unzip();
            self.info.sha256 = (!names.is_empty()).then(|| sha256_of(contents.into_iter()));
            self.info.files = names;
            self
        }
    }
}
