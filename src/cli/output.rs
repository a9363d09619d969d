//! The files and standard output that a command writes.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use same_file::Handle;
use tempfile::NamedTempFile;

use super::exit;
use super::input::{Sources, is_standard};

/// Where results go. A regular file only appears on [`Destination::commit`].
pub(super) struct Destination {
    name: String,
    target: Target,
    packer: Option<Packer>,
}

/// Compresses into a buffer, which is passed on after each write.
enum Packer {
    Gzip(flate2::write::GzEncoder<Vec<u8>>),
    Zstd(zstd::Encoder<'static, Vec<u8>>),
}

impl Packer {
    /// The one that the file's name asks for. Both run at their fastest level, to keep up.
    fn for_name(path: &Path) -> io::Result<Option<Self>> {
        Ok(
            match path
                .extension()
                .map(|extension| extension.to_ascii_lowercase())
                .as_ref()
                .and_then(|extension| extension.to_str())
            {
                Some("gz") => Some(Self::Gzip(flate2::write::GzEncoder::new(
                    Vec::new(),
                    flate2::Compression::new(2),
                ))),
                Some("zst" | "zstd") => {
                    let mut encoder = zstd::Encoder::new(Vec::new(), 1)?;
                    encoder.include_checksum(true)?;
                    Some(Self::Zstd(encoder))
                }
                _ => None,
            },
        )
    }

    fn pack(&mut self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => {
                encoder.write_all(bytes).map(|()| std::mem::take(encoder.get_mut()))
            }
            Self::Zstd(encoder) => {
                encoder.write_all(bytes).map(|()| std::mem::take(encoder.get_mut()))
            }
        }
    }

    fn finish(self) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        }
    }
}

enum Target {
    Stdout,
    /// A device or a pipe.
    Direct(File),
    Staged {
        temporary: NamedTempFile,
        path: PathBuf,
    },
}

impl Destination {
    /// Opens `path`, or standard output for `None` and `-`. It may not be one of `inputs`.
    pub fn open(path: Option<&Path>, inputs: &[&Sources]) -> Result<Self> {
        let path = path.filter(|path| !is_standard(path));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        let existing = match path {
            Some(path) if path.is_file() => Handle::from_path(path).ok(),
            Some(_) => None,
            None => Handle::stdout().ok(),
        };
        if let Some(input) =
            existing.as_ref().and_then(|file| inputs.iter().find_map(|it| it.name_of(file)))
        {
            bail!("cannot write {name}: it is also the input {input}");
        }
        let target = match path {
            // `/dev/stdout` can lead to a regular file, which the shell has opened for us.
            Some(path) if existing.is_none() || existing != Handle::stdout().ok() => {
                Target::at(path).with_context(|| format!("cannot write {name}"))?
            }
            _ => Target::Stdout,
        };
        Ok(Self { name, target, packer: path.map_or(Ok(None), Packer::for_name)? })
    }

    /// Whether both would end up in one place.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (&self.target, &other.target) {
            (Target::Stdout, Target::Stdout) => true,
            (Target::Staged { path: ours, .. }, Target::Staged { path: theirs, .. }) => {
                ours == theirs
            }
            _ => false,
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.target, Target::Stdout) && io::stdout().is_terminal()
    }

    /// Writes `bytes` through to the system.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = match &mut self.packer {
            Some(packer) => packer.pack(bytes).and_then(|packed| self.target.write_all(&packed)),
            None => self.target.write_all(bytes),
        };
        let written = written.and_then(|()| self.target.flush());
        written.with_context(|| format!("cannot write {}", self.name))
    }

    pub fn commit(mut self) -> Result<()> {
        if let Some(packer) = self.packer.take() {
            self.write(&packer.finish()?)?;
        }
        if let Target::Staged { temporary, path } = self.target {
            temporary
                .persist(path)
                .map_err(|failure| failure.error)
                .with_context(|| format!("cannot write {}", self.name))?;
        }
        Ok(())
    }
}

/// Writes the file at `path`, whole or not at all.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let name = path.display().to_string();
    let written = Target::at(path).and_then(|mut target| write(&mut target).map(|()| target));
    Destination {
        target: written.with_context(|| format!("cannot write {name}"))?,
        name,
        packer: None,
    }
    .commit()
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Direct(file) => file.write(bytes),
            Self::Staged { temporary, .. } => temporary.as_file_mut().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if matches!(self, Self::Stdout) { io::stdout().flush() } else { Ok(()) }
    }
}

impl Target {
    fn at(path: &Path) -> io::Result<Self> {
        // Opening an existing file proves that we may write it, which a rename would not ask.
        let permissions = match File::options().write(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::Direct(file)),
            Ok(file) => Some(file.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (folder, path) = resolve(path)?;
        let mut unfinished = exit::unfinished_files();
        let create = |path: &Path| File::create_new(path);
        let temporary = tempfile::Builder::new().prefix(".ninefold-").make_in(folder, create)?;
        unfinished.push(temporary.path().to_owned());
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        Ok(Self::Staged { temporary, path })
    }
}

/// The folder and the full path of the file that `path` leads to, which need not exist.
fn resolve(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let path = std::path::absolute(path)?;
    let names_a_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), names_a_folder)
    else {
        return Err(io::ErrorKind::IsADirectory.into());
    };
    let folder = folder.canonicalize()?;
    match fs::read_link(&path) {
        // A loop of links has already failed to open.
        Ok(target) => resolve(&folder.join(target)),
        Err(_) => Ok((folder.clone(), folder.join(name))),
    }
}
