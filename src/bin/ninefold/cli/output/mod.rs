//! The files and standard output that a command writes.

mod packer;
mod several;
mod staged;
mod target;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use same_file::Handle;

use self::packer::Packer;
pub(super) use self::several::Outputs;
use self::target::Target;
use super::exit;
use super::input::{Sources, is_standard};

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
        let path = path.filter(|path| !is_standard(path));
        let name = path.map_or("standard output".into(), |path| path.display().to_string());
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
        Ok(Self { name, target, packer, is_closed: false })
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
