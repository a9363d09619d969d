//! Running a job from the command line: its files, its progress and its summary.

use std::path::Path;

use anyhow::Result;
use indicatif::HumanCount;
use ninefold::internal::{Batch, BatchError, Counts, Job, Outlet};
use ninefold::{Hints, OutputFormat};

use super::advice;
use super::exit::{self, Finished};
use super::flags::BatchFlags;
use super::input::Sources;
use super::output::{Outputs, Wanted};
use super::progress::{Progress, counted};

/// Runs a job that has only answers, which are in `form` if that is given.
pub(super) fn run_plain(
    job: &impl Job,
    flags: &BatchFlags,
    hints: Hints,
    form: Option<OutputFormat>,
) -> Result<Finished> {
    run(job, flags, hints, ([Some(flags.run.output_path()), None], form), |_| Vec::new())
}

/// `paths` are for the answers and the CSV. `setting` is what the summary says beside the threads.
pub(super) fn run(
    job: &impl Job,
    flags: &BatchFlags,
    hints: Hints,
    ([answers, csv], form): ([Option<&Path>; 2], Option<OutputFormat>),
    setting: impl FnOnce(&Counts) -> Vec<String>,
) -> Result<Finished> {
    let mut run = Run::new(flags, hints)?;
    let wanted = [Wanted::new("the answers", answers, form), Wanted::csv(csv)];
    let mut outputs = run.open(wanted, &Sources::default())?;
    let counts = run.stream(job, &mut outputs)?;
    outputs.commit()?;
    Ok(run.finish(&counts, setting(&counts)))
}

/// The steps of a run, for a command that does more between them.
pub(super) struct Run<'a> {
    flags: &'a BatchFlags,
    hints: Hints,
    pub inputs: Sources,
    pub progress: Progress,
}

impl<'a> Run<'a> {
    pub fn new(flags: &'a BatchFlags, hints: Hints) -> Result<Self> {
        let mut inputs = Sources::new(&flags.files)?;
        flags.shard.map_or(Ok(()), |shard| inputs.narrow_to(shard, &hints))?;
        Ok(Self { flags, hints, inputs, progress: Progress::up_to(None, true) })
    }

    /// Opens outputs that replace none of the run's inputs, and none of the `other_inputs`.
    pub fn open<const N: usize>(
        &self,
        wanted: [Wanted<'_>; N],
        other_inputs: &Sources,
    ) -> Result<Outputs<N>> {
        let mut outputs = Outputs::open(wanted, &[&self.inputs, other_inputs])?;
        if !self.flags.force.is_set {
            outputs.guard(&self.inputs, &self.hints)?;
        }
        Ok(outputs)
    }

    /// The first two of `outputs` take the answers and the CSV.
    pub fn stream<const N: usize>(
        &mut self,
        job: &impl Job,
        outputs: &mut Outputs<N>,
    ) -> Result<Counts> {
        self.stream_with(|batch, sink| job.run(batch, sink), outputs)
    }

    /// The same for work that is no [`Job`].
    pub fn stream_with<T, const N: usize>(
        &mut self,
        work: impl FnOnce(Batch<'_>, Outlet<'_>) -> Result<T, BatchError>,
        outputs: &mut Outputs<N>,
    ) -> Result<T> {
        self.progress = self.inputs.progress(self.flags.run.quiet);
        let Self { inputs, progress, .. } = &*self;
        let batch = Batch::on_threads(inputs.open(progress), self.flags.run.threads());
        let inspector = Some(advice::on_other_rules(progress));
        let result = work(Batch { hints: self.hints.clone(), inspector, ..batch }, &mut |output| {
            progress.set_done(output.counts.total());
            let parts = std::array::from_fn(|index| {
                *[output.answers, output.csv].get(index).unwrap_or(&&[][..])
            });
            outputs.write(progress, parts, output.messages);
            if outputs.are_all_closed() || (outputs.is_any_closed() && inputs.may_never_end()) {
                outputs.end_early(progress, Finished::clean_if(output.counts.all_answered()));
            }
            Ok(())
        });
        progress.clear();
        Ok(result?)
    }

    pub fn finish(self, counts: &Counts, mut setting: Vec<String>) -> Finished {
        if !self.flags.run.quiet {
            setting.retain(|part| !part.is_empty());
            setting.push(counted(self.flags.run.threads() as u64, "thread"));
            exit::tell(&format!(
                "{} ({})\n{}{}{}",
                self.progress.summary(counts.total()),
                setting.join(", "),
                by_status(counts),
                counts.skipped,
                guarded_cells(counts.guarded)
            ));
        }
        Finished::clean_if(counts.all_answered())
    }
}

/// The summary's line on the cells that got an apostrophe, if any did.
pub(super) fn guarded_cells(count: u64) -> String {
    match count {
        0 => String::new(),
        _ => format!(
            "Guarded {} with an apostrophe, so that no spreadsheet runs it\n",
            counted(count, "cell")
        ),
    }
}

fn by_status(counts: &Counts) -> String {
    let present = counts.by_name().filter(|&(_, count)| count > 0);
    let parts: Vec<String> =
        present.map(|(status, count)| format!("{} {status}", HumanCount(count))).collect();
    if parts.is_empty() { String::new() } else { parts.join(", ") + "\n" }
}
