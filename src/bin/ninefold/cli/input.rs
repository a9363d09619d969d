//! The files and standard input that a command reads.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::bail;
use ninefold::Hints;
use ninefold::internal::{Input, ReadError, read_at, text_length};
use same_file::Handle;

use super::flags::Shard;
use super::progress::Progress;

/// Whether `path` stands for standard input or standard output.
pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

struct Source {
    /// `None` is standard input.
    path: Option<PathBuf>,
    /// Known for a regular file.
    size: Option<u64>,
    /// The bytes of its text that are wanted.
    part: Range<u64>,
}

impl Source {
    fn name(&self) -> String {
        self.path.as_ref().map_or("<stdin>".into(), |path| path.display().to_string())
    }

    fn failed(&self, cause: io::Error) -> ReadError {
        ReadError::Io { name: self.name(), cause }
    }

    /// Checks what can be checked without opening a pipe, which would block.
    fn metadata(&self) -> io::Result<Option<Metadata>> {
        let Some(path) = &self.path else {
            return Ok(Handle::stdin().and_then(|stdin| stdin.as_file().metadata()).ok());
        };
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if metadata.is_file() {
            File::open(path)?;
        }
        Ok(Some(metadata))
    }
}

/// A command's inputs, checked before any work starts and opened one at a time.
#[derive(Default)]
pub(super) struct Sources(Vec<Source>);

impl Sources {
    pub fn new(paths: &[PathBuf]) -> Result<Self, ReadError> {
        let paths = paths
            .iter()
            .map(|path| (!is_standard(path)).then(|| path.clone()))
            .chain(paths.is_empty().then_some(None));
        let checked = paths.map(|path| {
            let source = Source { path, size: None, part: 0..u64::MAX };
            let metadata = source.metadata().map_err(|cause| source.failed(cause))?;
            Ok(Source { size: metadata.filter(Metadata::is_file).map(|file| file.len()), ..source })
        });
        checked.collect::<Result<_, _>>().map(Self)
    }

    /// Narrows the inputs to one shard of their text, taken end to end.
    pub fn narrow_to(&mut self, shard: Shard, hints: &Hints) -> anyhow::Result<()> {
        let mut lengths = Vec::new();
        for source in &self.0 {
            let Some((path, size)) = source.path.as_ref().zip(source.size) else {
                bail!(
                    "--shard cannot split {}, whose length is unknown; name a regular file",
                    source.name()
                );
            };
            lengths.push(
                File::open(path)
                    .and_then(|file| text_length(file, size, hints))
                    .map_err(|cause| source.failed(cause))?,
            );
        }
        let (wanted, mut start) = (shard.of(lengths.iter().sum()), 0);
        for (source, length) in self.0.iter_mut().zip(lengths) {
            let within = |bound: u64| {
                Some(bound.saturating_sub(start)).filter(|&at| at < length).unwrap_or(u64::MAX)
            };
            source.part = within(wanted.start)..within(wanted.end);
            start += length;
        }
        Ok(())
    }

    /// The bytes to be read, unless an input is a pipe or a device.
    pub fn size(&self) -> Option<u64> {
        self.0.iter().map(|source| Some(source.size?.min(source.part.end))).sum()
    }

    /// The progress through them.
    pub fn progress(&self, quiet: bool) -> Progress {
        Progress::up_to(self.size(), quiet || self.is_typed())
    }

    /// Whether one is a pipe or a device.
    pub fn may_never_end(&self) -> bool {
        self.size().is_none()
    }

    /// Whether one was named by just this `path`.
    pub fn has(&self, path: &Path) -> bool {
        self.0.iter().any(|source| source.path.as_deref() == Some(path))
    }

    pub fn has_standard(&self) -> bool {
        self.0.iter().any(|source| source.path.is_none())
    }

    pub fn is_typed(&self) -> bool {
        self.has_standard() && io::stdin().is_terminal()
    }

    /// The name of the input that is the same regular file as `file`, by any link.
    pub fn name_of(&self, file: &Handle) -> Option<String> {
        let is_same = |source: &&Source| {
            source
                .path
                .as_ref()
                .map_or_else(Handle::stdin, Handle::from_path)
                .is_ok_and(|ours| ours == *file)
        };
        self.0.iter().filter(|source| source.size.is_some()).find(is_same).map(Source::name)
    }

    pub fn open<'a>(
        &'a self,
        progress: &'a Progress,
    ) -> impl Iterator<Item = Result<Input<'a>, ReadError>> + Send {
        self.0.iter().map(|source| {
            let (reader, read_at) = match &source.path {
                Some(path) => {
                    let file = File::open(path).map_err(|cause| source.failed(cause))?;
                    let read_at = read_at(&file).filter(|_| source.size.is_some());
                    (progress.track(file), read_at.map(|it| progress.track_at(it)))
                }
                None => (progress.track(io::stdin()), None),
            };
            Ok(Input {
                name: source.name(),
                reader,
                read_at,
                size: source.size.filter(|_| source.path.is_some()),
                is_live: source.size.is_none(),
                part: source.part.clone(),
            })
        })
    }
}
