//! The files and standard input that a command reads.

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ninefold::{Grid, Hints, Reader};
use same_file::Handle;

use super::progress::Progress;

const STANDARD_INPUT: &str = "<stdin>";

/// Whether `path` stands for standard input or standard output.
pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

struct Source {
    /// `None` is standard input.
    path: Option<PathBuf>,
    /// The file itself, or the parts of a folder.
    files: Vec<PathBuf>,
    /// Known for regular files.
    size: Option<u64>,
}

impl Source {
    fn standard() -> Self {
        let metadata = Handle::stdin().and_then(|stdin| stdin.as_file().metadata()).ok();
        let size = metadata.filter(|it| it.is_file()).map(|it| it.len());
        Self { path: None, files: Vec::new(), size }
    }

    fn at(path: &Path) -> Result<Self> {
        let (files, mut size) = (Reader::files_at(path)?, Some(0));
        for file in &files {
            let own = size_of(file).map_err(|cause| explained(cause, file));
            let own = own.with_context(|| format!("cannot read {}", file.display()))?;
            size = size.zip(own).map(|(sum, own)| sum + own);
        }
        Ok(Self { path: Some(path.to_owned()), files, size })
    }

    fn name(&self) -> String {
        self.path.as_ref().map_or(STANDARD_INPUT.into(), |path| path.display().to_string())
    }

    fn reader<'a>(&self) -> Reader<'a> {
        match (&self.path, self.size) {
            (Some(path), _) => Reader::open(path),
            (None, Some(_)) => Reader::new(STANDARD_INPUT, io::stdin()),
            (None, None) => Reader::live(STANDARD_INPUT, io::stdin()),
        }
    }

    fn is(&self, file: &Handle) -> bool {
        let standard = self.path.is_none().then(Handle::stdin);
        let mut handles = self.files.iter().map(Handle::from_path).chain(standard);
        self.size.is_some() && handles.any(|ours| ours.is_ok_and(|ours| ours == *file))
    }
}

/// The size of a regular file that may be read. A pipe is not opened, which would block.
fn size_of(path: &Path) -> io::Result<Option<u64>> {
    let metadata = fs::metadata(path)?;
    metadata.is_file().then(|| File::open(path).map(|_| metadata.len())).transpose()
}

/// Adds advice to `cause` if `path` is no name, but a puzzle.
fn explained(cause: io::Error, path: &Path) -> anyhow::Error {
    const FEWEST_CELLS: usize = 16;

    let name = path.to_string_lossy();
    let is_cells =
        name.len() >= FEWEST_CELLS && name.bytes().all(|it| it == b'.' || it.is_ascii_digit());
    let is_missing =
        matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename);
    if is_missing && (is_cells || name.parse::<Grid>().is_ok()) {
        return anyhow::anyhow!(
            "{cause}; to give a puzzle in place of a file, pipe it in: echo PUZZLE | ninefold solve"
        );
    }
    cause.into()
}

/// A command's inputs, checked before any work starts and opened one at a time.
#[derive(Default)]
pub(super) struct Sources(Vec<Source>);

impl Sources {
    /// Without `paths`, it is standard input.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() { Ok(Self(vec![Source::standard()])) } else { Self::only(paths) }
    }

    /// Without `paths`, there is none.
    pub fn only(paths: &[PathBuf]) -> Result<Self> {
        let source = |path: &PathBuf| {
            if is_standard(path) { Ok(Source::standard()) } else { Source::at(path) }
        };
        paths.iter().map(source).collect::<Result<_>>().map(Self)
    }

    /// The bytes to be read, unless an input is a pipe or a device.
    pub fn size(&self) -> Option<u64> {
        self.0.iter().map(|source| source.size).sum()
    }

    /// The progress through them.
    pub fn progress(&self, quiet: bool) -> Progress {
        Progress::up_to(self.size(), quiet || self.is_typed() || self.0.is_empty())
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

    /// The name of the input that is the same regular file as `file`, by any link, or that has it as a part.
    pub fn name_of(&self, file: &Handle) -> Option<String> {
        self.0.iter().find(|source| source.is(file)).map(Source::name)
    }

    /// The name of each, and a reader for it alone.
    pub fn each<'a>(&self) -> impl Iterator<Item = (String, Reader<'a>)> {
        self.0.iter().map(|source| (source.name(), source.reader()))
    }

    /// One reader for all.
    pub fn reader<'a>(&self, hints: Hints, threads: usize) -> Reader<'a> {
        let settings = Reader::default().hints(hints).threads(threads);
        self.each().fold(settings, |all, (_, next)| all.chain(next))
    }
}
