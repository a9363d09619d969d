//! Running a job from the command line: its files, its progress and its summary.

use std::path::Path;

use anyhow::{Result, bail};
use indicatif::HumanCount;

use super::exit::{self, Finished};
use super::flags::BatchFlags;
use super::input::Sources;
use super::output::Destination;
use super::progress::{Progress, counted};
use crate::batch::{Batch, Counts, Job};
use crate::format::Hints;

/// The places that a command streams to. Not all need be wanted.
pub(super) struct Outputs<const N: usize>([Option<Destination>; N]);

impl<const N: usize> Outputs<N> {
    /// Each path comes with what a message calls its contents.
    pub fn open(paths: [(&str, Option<&Path>); N], inputs: &[&Sources]) -> Result<Self> {
        let mut all = [const { None }; N];
        for (index, (name, path)) in paths.into_iter().enumerate() {
            let Some(path) = path else { continue };
            let own = Destination::open(Some(path), inputs)?;
            let collides = |other: &Option<Destination>| {
                other.as_ref().is_some_and(|other| other.collides_with(&own))
            };
            if let Some(other) = all.iter().position(collides) {
                bail!("{} and {name} go to the same place; give each its own", paths[other].0);
            }
            all[index] = Some(own);
        }
        Ok(Self(all))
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

    pub fn commit(self) -> Result<()> {
        self.0.into_iter().flatten().try_for_each(Destination::commit)
    }
}

/// Runs a job that has only answers.
pub(super) fn run_plain(job: &impl Job, flags: &BatchFlags, hints: Hints) -> Result<Finished> {
    run(job, flags, hints, [Some(flags.run.output_path()), None], |_| Vec::new())
}

/// `paths` are for the answers and the CSV. `setting` is what the summary says beside the threads.
pub(super) fn run(
    job: &impl Job,
    flags: &BatchFlags,
    hints: Hints,
    [answers, csv]: [Option<&Path>; 2],
    setting: impl FnOnce(&Counts) -> Vec<String>,
) -> Result<Finished> {
    let mut inputs = Sources::new(&flags.files)?;
    flags.shard.map_or(Ok(()), |shard| inputs.narrow_to(shard))?;
    let mut outputs = Outputs::open([("the answers", answers), ("--csv", csv)], &[&inputs])?;
    let (progress, threads) = (Progress::new(&inputs, flags.run.quiet), flags.run.threads());
    let batch = Batch { inputs: Box::new(inputs.open(&progress)), hints, threads };
    let counts = job.run(batch, &mut |output| {
        progress.set_done(output.counts.total());
        outputs.write(&progress, [output.answers, output.csv], output.messages);
        Ok(())
    });
    progress.clear();
    let counts = counts?;
    outputs.commit()?;
    if !flags.run.quiet {
        let mut setting = setting(&counts);
        setting.retain(|part| !part.is_empty());
        setting.push(counted(threads as u64, "thread"));
        exit::tell(&format!(
            "{} ({})\n{}{}",
            progress.summary(counts.total()),
            setting.join(", "),
            by_status(&counts),
            counts.skipped
        ));
    }
    Ok(Finished::clean_if(counts.all_answered()))
}

fn by_status(counts: &Counts) -> String {
    let present = counts.by_name().filter(|&(_, count)| count > 0);
    let parts: Vec<String> =
        present.map(|(status, count)| format!("{} {status}", HumanCount(count))).collect();
    if parts.is_empty() { String::new() } else { parts.join(", ") + "\n" }
}
