//! The files and standard output that a command writes.

mod guard;
mod several;
mod staged;
mod target;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ninefold::{Content, Hints, OutputFormat, Packer};
use same_file::Handle;

use self::guard::Guard;
pub(super) use self::several::{Outputs, Wanted};
use self::target::Target;
use super::exit;
use super::input::{Sources, is_standard};

/// The form that the name of `path` asks for, if that is more than plain text.
pub(super) fn named_form(path: &Path) -> Option<OutputFormat> {
    OutputFormat::of_name(path).filter(|&form| form != OutputFormat::Line)
}

/// Whether what is written to `path` is shown to a person.
pub(super) fn is_terminal(path: &Path) -> bool {
    is_standard(path) && io::stdout().is_terminal()
}

/// Where results go. A regular file only appears on [`Destination::commit`].
pub(super) struct Destination {
    name: String,
    target: Target,
    path: Option<PathBuf>,
    packer: Option<Packer>,
    guard: Option<Guard>,
    /// Whether it is a pipe whose reader has gone. What is written to it is then dropped.
    is_closed: bool,
    /// Whether its bytes are of no use unless the run comes to its end.
    needs_ending: bool,
}

impl Destination {
    /// Opens `path` for plain text, or standard output for `None` and `-`. It may not be one of `inputs`.
    pub fn open(path: Option<&Path>, inputs: &[&Sources]) -> Result<Self> {
        Self::open_for(Content::Text, path, inputs)
    }

    /// Opens an output as [`Destination::open`] does, unless its name says something else than `content`.
    pub fn open_for(content: Content, path: Option<&Path>, inputs: &[&Sources]) -> Result<Self> {
        let path = path.filter(|path| !is_standard(path));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        if let Some(Err(why)) = path.map(|path| content.check_name(path)) {
            bail!("cannot write {name}: {why}");
        }
        Self::open_unchecked(content, path, name, inputs)
    }

    fn open_unchecked(
        content: Content,
        path: Option<&Path>,
        name: String,
        inputs: &[&Sources],
    ) -> Result<Self> {
        let binary = match content {
            Content::Form(form) if form.is_binary() => Some(form),
            _ => None,
        };
        if binary.is_some_and(|form| !form.is_supported()) {
            bail!("cannot write {name}: install ninefold with --features parquet");
        }
        let existing = match path {
            Some(path) if path.is_file() => Handle::from_path(path).ok(),
            Some(_) => None,
            None => Handle::stdout().ok(),
        };
        if let Some(input) =
            existing.and_then(|file| inputs.iter().find_map(|it| it.name_of(&file)))
        {
            bail!("cannot write {name}: it is also the input {input}");
        }
        let target = path
            .map_or(Ok(Target::Stdout), Target::at)
            .with_context(|| format!("cannot write {name}"))?;
        let packer = path.and_then(Packer::for_name);
        let destination = Self {
            name,
            path: path.map(Path::to_owned),
            target,
            packer,
            guard: None,
            is_closed: false,
            needs_ending: false,
        };
        if let Some(form) = binary.filter(|_| destination.is_terminal()) {
            bail!("a terminal cannot show {form}; name a file, such as -o puzzles.{form}");
        }
        Ok(destination)
    }

    /// Keeps it from replacing a file of puzzles that was probably meant as one of `inputs`.
    pub fn guard(&mut self, inputs: &Sources, hints: &Hints) -> Result<()> {
        if let Some(path) = &self.path {
            self.guard = Guard::of(path, inputs, hints).with_context(|| self.failure())?;
        }
        Ok(())
    }

    /// Whether both would end up in one place.
    fn collides_with(&self, other: &Self) -> bool {
        self.target.collides_with(&other.target)
    }

    pub fn is_terminal(&self) -> bool {
        match self.target {
            Target::Stdout => io::stdout().is_terminal(),
            Target::Stderr => io::stderr().is_terminal(),
            _ => false,
        }
    }

    /// Writes `bytes` through to the system.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_closed {
            return Ok(());
        }
        let packed = self.packer.as_mut().map(|packer| packer.pack(bytes)).transpose();
        let packed = packed.with_context(|| self.failure())?;
        let bytes = packed.as_deref().unwrap_or(bytes);
        if let Some(guard) = &mut self.guard
            && !guard.admit(bytes).with_context(|| format!("cannot write {}", self.name))?
        {
            self.guard = None;
        }
        match self.target.write_all(bytes).and_then(|()| self.target.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.is_closed = true,
            written => written.with_context(|| self.failure())?,
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        commit_all(vec![self])
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.name)
    }
}

/// Makes the files appear. None does until all are on their disks, and no signal comes between them.
fn commit_all(mut all: Vec<Destination>) -> Result<()> {
    for destination in &mut all {
        if let Some(packer) = destination.packer.take() {
            destination.write(&packer.finish()?)?;
        }
        if let Some(mut guard) = destination.guard.take() {
            guard.finish().with_context(|| destination.failure())?;
        }
        destination.target.sync().with_context(|| destination.failure())?;
    }
    let _no_signal = exit::hold_off();
    for destination in all {
        let failure = destination.failure();
        if let Target::Staged(staged) = destination.target {
            staged.publish().context(failure)?;
        }
    }
    Ok(())
}

/// Writes a file whose name is the program's own choice, whole or not at all.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut file =
        Destination::open_unchecked(Content::Text, Some(path), path.display().to_string(), &[])?;
    write(&mut file.target).with_context(|| file.failure())?;
    file.commit()
}
