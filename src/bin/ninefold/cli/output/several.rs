//! The outputs that a command streams to side by side.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use ninefold::internal::Content;
use ninefold::{Hints, OutputFormat};

use super::{Destination, commit_all};
use crate::cli::exit::{self, Finished};
use crate::cli::input::Sources;
use crate::cli::progress::Progress;

/// One of a command's outputs.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Wanted<'a> {
    /// What a message calls it.
    role: &'static str,
    /// `None` if it is not wanted after all.
    path: Option<&'a Path>,
    content: Content,
}

impl<'a> Wanted<'a> {
    /// An output in `form`, or else in plain text.
    pub fn new(role: &'static str, path: Option<&'a Path>, form: Option<OutputFormat>) -> Self {
        Self { role, path, content: form.map_or(Content::Text, Content::Form) }
    }

    pub fn text(role: &'static str, path: Option<&'a Path>) -> Self {
        Self::new(role, path, None)
    }

    pub fn csv(path: Option<&'a Path>) -> Self {
        Self::new("--csv", path, Some(OutputFormat::Csv))
    }

    pub fn json(path: Option<&'a Path>) -> Self {
        Self::new("--json", path, Some(OutputFormat::Json))
    }
}

/// The places that a command streams to. Not all need be wanted.
pub(in crate::cli) struct Outputs<const N: usize>([Option<Destination>; N]);

impl<const N: usize> Outputs<N> {
    /// None may be one of `inputs`.
    pub fn open(wanted: [Wanted<'_>; N], inputs: &[&Sources]) -> Result<Self> {
        let mut all = [const { None }; N];
        for (index, Wanted { role, path, content }) in wanted.into_iter().enumerate() {
            let Some(path) = path else { continue };
            let own = Destination::open_for(content, Some(path), inputs)?;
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

    /// Writes each part to its place, and `messages` to standard error. A failure ends the process.
    pub fn write(&mut self, progress: &Progress, parts: [&[u8]; N], messages: &str) {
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

    pub fn is_any_closed(&self) -> bool {
        self.0.iter().flatten().any(|it| it.is_closed)
    }

    pub fn are_all_closed(&self) -> bool {
        self.0.iter().flatten().all(|it| it.is_closed)
    }

    pub fn commit(&mut self) -> Result<()> {
        commit_all(self.0.iter_mut().filter_map(Option::take).collect())
    }

    /// Ends the process after a pipe has closed. The other outputs keep what they have, but then the
    /// run has not finished. Without others, the status is that of the records `so_far`.
    pub fn end_early(&mut self, progress: &Progress, so_far: Finished) -> ! {
        progress.clear();
        let names = |are_closed: bool| {
            let those = self.0.iter().flatten().filter(|it| it.is_closed == are_closed);
            those.map(|it| it.name.as_str()).collect::<Vec<_>>().join(" and ")
        };
        let (closed, kept) = (names(true), names(false));
        if kept.is_empty() {
            exit::now(so_far.status().into());
        }
        exit::fail(&self.commit().err().unwrap_or(anyhow!(
            "{closed} was closed, and the input may never end, so the run stops here; the rows so far are kept in {kept}"
        )))
    }
}
