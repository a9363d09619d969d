//! What an output's name leads to.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::staged::Staged;
use crate::cli::system;

pub(super) enum Target {
    Stdout,
    Stderr,
    /// A device, a pipe, or a descriptor that the shell has opened.
    Direct {
        file: File,
        path: PathBuf,
    },
    Staged(Staged),
}

impl Target {
    pub fn at(path: &Path) -> io::Result<Self> {
        // Replacing the file behind a standard stream would lose what else goes to that stream.
        let existing = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        if existing.is_some() && existing == Handle::stdout().ok() {
            return Ok(Self::Stdout);
        }
        if existing.is_some() && existing == Handle::stderr().ok() {
            return Ok(Self::Stderr);
        }
        let path = resolve(path)?;
        match descriptor_number(&path) {
            Some(1) => return Ok(Self::Stdout),
            Some(2) => return Ok(Self::Stderr),
            Some(number) => return Ok(Self::Direct { file: system::inherited(number)?, path }),
            None => {}
        }
        // Opening an existing file proves that we may write it, which a rename would not ask.
        let older = match File::options().write(true).open(&path) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::Direct { file, path }),
            Ok(file) => Some(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Staged::new(path, older).map(Self::Staged)
    }

    /// Whether both would end up in one place. Any number may go to a device such as `/dev/null`.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) | (Self::Stderr, Self::Stderr) => true,
            (Self::Direct { path: ours, .. }, Self::Direct { path: theirs, .. }) => {
                ours == theirs && descriptor_number(ours).is_some()
            }
            (Self::Staged(ours), Self::Staged(theirs)) => ours.path == theirs.path,
            _ => false,
        }
    }

    /// Waits until a regular file is on its disk. Some systems report a full disk only now.
    pub fn sync(&mut self) -> io::Result<()> {
        match self {
            Self::Staged(staged) => staged.sync(),
            Self::Direct { file, .. } if file.metadata()?.is_file() => file.sync_all(),
            _ => Ok(()),
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Stderr => io::stderr().write(bytes),
            Self::Direct { file, .. } => file.write(bytes),
            Self::Staged(staged) => staged.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if matches!(self, Self::Stdout) { io::stdout().flush() } else { Ok(()) }
    }
}

/// The full path of the file or the descriptor that `path` leads to, which need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows. Opening what is left then reports the loop.
    const MOST_LINKS: usize = 40;

    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let names_a_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
        let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_a_folder)
        else {
            return Err(io::ErrorKind::IsADirectory.into());
        };
        let folder = folder.canonicalize()?;
        path = folder.join(name);
        match fs::read_link(&path) {
            Ok(target) if descriptor_number(&path).is_none() => path = folder.join(target),
            _ => break,
        }
    }
    Ok(path)
}

/// The 3 of `/dev/fd/3`, for a path whose folder has been resolved.
fn descriptor_number(path: &Path) -> Option<u16> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    (path.parent()? == fs::canonicalize("/dev/fd").ok()?).then_some(number)
}
