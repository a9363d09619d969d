//! Running a job from the command line: its files, its progress and its summary.

use std::path::Path;

use anyhow::Result;
use indicatif::HumanCount;
use ninefold::Hints;
use ninefold::internal::{Batch, Counts, Job};

use super::exit::{self, Finished};
use super::flags::BatchFlags;
use super::input::Sources;
use super::output::Outputs;
use super::progress::counted;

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
    let (progress, threads) = (inputs.progress(flags.run.quiet), flags.run.threads());
    let batch = Batch { hints, ..Batch::on_threads(inputs.open(&progress), threads) };
    let counts = job.run(batch, &mut |output| {
        progress.set_done(output.counts.total());
        outputs.write(&progress, [output.answers, output.csv], output.messages);
        if outputs.are_all_closed() || (outputs.is_any_closed() && inputs.may_never_end()) {
            outputs.end_early(&progress, Finished::clean_if(output.counts.all_answered()));
        }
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
