//! The files and standard output that a command writes.

mod several;
mod staged;
mod target;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use ninefold::OutputFormat;
use ninefold::internal::{HAS_PARQUET, Packer};
use same_file::Handle;

pub(super) use self::several::Outputs;
use self::target::Target;
use super::exit;
use super::input::{Sources, is_standard};

/// The form that the name of `path` asks for, if that is no text.
pub(super) fn binary_form(path: &Path) -> Option<OutputFormat> {
    OutputFormat::of_name(path).filter(|form| form.is_binary())
}

/// Where results go. A regular file only appears on [`Destination::commit`].
pub(super) struct Destination {
    name: String,
    target: Target,
    packer: Option<Packer>,
    /// Whether it is a pipe whose reader has gone. What is written to it is then dropped.
    is_closed: bool,
}

impl Destination {
    /// Opens `path`, or standard output for `None` and `-`. It may not be one of `inputs`.
    pub fn open(path: Option<&Path>, inputs: &[&Sources]) -> Result<Self> {
        Self::open_for(None, path, inputs)
    }

    /// The same for an output in a `binary` form, if that is given.
    fn open_for(
        binary: Option<OutputFormat>,
        path: Option<&Path>,
        inputs: &[&Sources],
    ) -> Result<Self> {
        let path = path.filter(|path| !is_standard(path));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
        if let Some(named) = path.and_then(binary_form).filter(|&named| Some(named) != binary) {
            bail!("cannot write {name}: its name says {named}, and this output has another form");
        }
        if binary == Some(OutputFormat::Parquet) && !HAS_PARQUET {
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
        let packer = path.map_or(Ok(None), Packer::for_name)?;
        let destination = Self { name, target, packer, is_closed: false };
        if let Some(form) = binary.filter(|_| destination.is_terminal()) {
            bail!("a terminal cannot show {form}; name a file, such as -o puzzles.{form}");
        }
        Ok(destination)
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
        let written = match &mut self.packer {
            Some(packer) => packer.pack(bytes).and_then(|packed| self.target.write_all(&packed)),
            None => self.target.write_all(bytes),
        };
        match written.and_then(|()| self.target.flush()) {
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

/// Writes the file at `path`, whole or not at all.
pub(super) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut file = Destination::open(Some(path), &[])?;
    write(&mut file.target).with_context(|| file.failure())?;
    file.commit()
}
