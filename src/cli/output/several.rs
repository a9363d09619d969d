//! The outputs that a command streams to side by side.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use ninefold::Content;
use ninefold::{Hints, OutputFormat};

use super::{Destination, commit_all};
use crate::cli::exit::{self, Finished};
use crate::cli::input::Sources;
use crate::cli::progress::Progress;

/// One of a command's outputs.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Wanted<'a> {
    /// What a message calls it.
    role: &'a str,
    /// `None` if it is not wanted after all.
    path: Option<&'a Path>,
    content: Content,
    needs_ending: bool,
}

impl<'a> Wanted<'a> {
    /// An output in `form`, or else in plain text.
    pub fn new(role: &'a str, path: Option<&'a Path>, form: Option<OutputFormat>) -> Self {
        let needs_ending = form.is_some_and(|form| form.is_binary() || form == OutputFormat::Json);
        Self { role, path, content: form.map_or(Content::Text, Content::Form), needs_ending }
    }

    pub fn text(role: &'a str, path: Option<&'a Path>) -> Self {
        Self::new(role, path, None)
    }

    pub fn csv(path: Option<&'a Path>) -> Self {
        Self::new("--csv", path, Some(OutputFormat::Csv))
    }

    /// An array that the command closes, however it ends.
    pub fn json(path: Option<&'a Path>) -> Self {
        Self { needs_ending: false, ..Self::new("--json", path, Some(OutputFormat::Json)) }
    }
}

/// The places that a command streams to. Not all need be wanted.
pub(in crate::cli) struct Outputs(Vec<Option<Destination>>);

impl Outputs {
    /// None may be one of `inputs`.
    pub fn open(wanted: &[Wanted<'_>], inputs: &[&Sources]) -> Result<Self> {
        let mut all: Vec<Option<Destination>> = wanted.iter().map(|_| None).collect();
        for (index, &Wanted { role, path, content, needs_ending }) in wanted.iter().enumerate() {
            let Some(path) = path else { continue };
            let own =
                Destination { needs_ending, ..Destination::open_for(content, Some(path), inputs)? };
            let collides = |other: &Option<Destination>| {
                other.as_ref().is_some_and(|other| other.collides_with(&own))
            };
            if let Some(other) = all.iter().position(collides) {
                bail!("{} and {role} go to the same place; give each its own", wanted[other].role);
            }
            all[index] = Some(own);
        }
        Ok(Self(all))
    }

    /// Calls [`Destination::guard`] for each.
    pub fn guard(&mut self, inputs: &Sources, hints: &Hints) -> Result<()> {
        self.0.iter_mut().flatten().try_for_each(|output| output.guard(inputs, hints))
    }

    /// Writes each of `parts` to the place with its index, and `messages` to standard error. A failure ends the process.
    pub fn write(&mut self, progress: &Progress, parts: &[&[u8]], messages: &str) {
        let uses_terminal =
            !messages.is_empty() || self.0.iter().flatten().any(Destination::is_terminal);
        let written = progress.around(uses_terminal, || {
            exit::tell(messages);
            self.0
                .iter_mut()
                .zip(parts)
                .try_for_each(|(place, part)| place.iter_mut().try_for_each(|it| it.write(part)))
        });
        if let Err(error) = written {
            progress.clear();
            exit::fail(&error);
        }
    }

    /// Writes `bytes` to the place with this `index` alone.
    pub fn write_one(&mut self, progress: &Progress, index: usize, bytes: &[u8]) {
        let mut parts = vec![&[][..]; index];
        parts.push(bytes);
        self.write(progress, &parts, "");
    }

    pub fn is_any_closed(&self) -> bool {
        self.0.iter().flatten().any(|it| it.is_closed)
    }

    pub fn are_all_closed(&self) -> bool {
        self.0.iter().flatten().all(|it| it.is_closed)
    }

    pub fn commit(&mut self) -> Result<()> {
        commit_all(self.0.iter_mut().filter_map(Option::take).collect())
    }

    /// Ends the process after a pipe has closed. The other outputs keep what they have, if that can be
    /// read, but then the run has not finished. Without others, the status is that of the records `so_far`.
    pub fn end_early(&mut self, progress: &Progress, so_far: Finished) -> ! {
        progress.clear();
        if self.are_all_closed() {
            exit::now(so_far.status().into());
        }
        let closed = self.names(|it| it.is_closed);
        let lost = self.names(|it| !it.is_closed && it.needs_ending);
        self.0.iter_mut().for_each(|output| drop(output.take_if(|it| it.needs_ending)));
        let mut message =
            format!("{closed} was closed, and the input may never end, so the run stops here");
        for (names, fate) in [
            (self.names(|it| !it.is_closed), "the rows so far are kept in"),
            (lost, "nothing is written to"),
        ] {
            if !names.is_empty() {
                message += &format!("; {fate} {names}");
            }
        }
        exit::fail(&self.commit().err().unwrap_or(anyhow!(message)))
    }

    fn names(&self, is_wanted: impl Fn(&Destination) -> bool) -> String {
        let wanted = self.0.iter().flatten().filter(|it| is_wanted(it));
        wanted.map(|it| it.name.as_str()).collect::<Vec<_>>().join(" and ")
    }
}
