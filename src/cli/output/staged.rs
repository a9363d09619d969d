//! A regular file that is written under another name, and takes its own when it is whole.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tempfile::NamedTempFile;

use crate::cli::exit;

/// Once so much is written, the disk starts on it, so that little is left to wait for at the end.
const BYTES_PER_SYNC: usize = 16 << 20;

pub(super) struct Staged {
    temporary: NamedTempFile,
    pub path: PathBuf,
    /// The file that it replaces, open for writing.
    older: Option<File>,
    /// The bytes since the last sync began.
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl Staged {
    /// `path` is no symbolic link. A new file needs a writable folder, and an older one does not.
    pub fn new(path: PathBuf, older: Option<File>) -> io::Result<Self> {
        let mut unfinished = exit::unfinished_files();
        let mut builder = tempfile::Builder::new();
        builder.prefix(".ninefold-");
        let mut beside = builder.clone();
        // The umask then applies as it does to any new file.
        #[cfg(unix)]
        if older.is_none() {
            beside.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let temporary = match (beside.tempfile_in(folder_of(&path)), &older) {
            (Ok(temporary), Some(older)) => {
                temporary.as_file().set_permissions(older.metadata()?.permissions())?;
                temporary
            }
            (Err(error), Some(_)) if is_read_only(&error) => builder.tempfile()?,
            // The error would name the temporary file.
            (made, _) => made.map_err(|error| io::Error::from(error.kind()))?,
        };
        unfinished.push(temporary.path().to_owned());
        Ok(Self { temporary, path, older, unsynced: 0, syncing: None })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced >= BYTES_PER_SYNC
            && self.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.wait_for_sync()?;
            let file = self.temporary.as_file().try_clone()?;
            // Without a thread to spare, the last sync does it all.
            self.syncing = thread::Builder::new().spawn(move || file.sync_data()).ok();
            self.unsynced = 0;
        }
        self.temporary.as_file().write(bytes).inspect(|count| self.unsynced += count)
    }

    /// Waits until all of it is on its disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.wait_for_sync()?;
        self.temporary.as_file().sync_all()
    }

    /// A system may report a failure to only one sync.
    fn wait_for_sync(&mut self) -> io::Result<()> {
        self.syncing.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }

    /// Gives it its name. It has been synced.
    pub fn publish(self) -> io::Result<()> {
        match (self.temporary.persist(&self.path), self.older) {
            (Ok(_), _) => {
                // Not every system can sync a folder, and the file is whole under either name.
                let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
                Ok(())
            }
            // The folder is read-only or sticky, or the file is a mount point.
            (Err(mut failure), Some(mut older)) => {
                failure.file.rewind()?;
                let length = io::copy(failure.file.as_file_mut(), &mut older)?;
                older.set_len(length)?;
                older.sync_all()
            }
            (Err(failure), None) => Err(failure.error),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
}
