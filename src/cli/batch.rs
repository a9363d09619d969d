//! Running a job from the command line: its files, its progress and its summary.

use std::path::Path;

use anyhow::Result;
use indicatif::HumanCount;
use ninefold::{Hints, Job, OutputFormat, Reader, Sink, StreamError, StreamSummary};

use super::advice;
use super::exit::{self, Finished};
use super::flags::BatchFlags;
use super::input::Sources;
use super::output::{Outputs, Wanted};
use super::progress::{Progress, counted, guarded_cells};

/// What a run writes, and where.
#[derive(Clone, Copy, Default)]
pub(super) struct Printing<'a> {
    /// `None` if only the CSV is wanted.
    pub answers: Option<&'a Path>,
    pub csv: Option<&'a Path>,
    /// The form that the name of the answers' file, or a flag, insists on.
    pub form: Option<OutputFormat>,
    /// How grids are written in plain text.
    pub format: Option<OutputFormat>,
    pub appends: bool,
}

impl<'a> Printing<'a> {
    /// Only answers, in `form` if that is given.
    pub fn answers(flags: &'a BatchFlags, form: Option<OutputFormat>) -> Self {
        Self { answers: Some(flags.run.output_path()), form, ..Self::default() }
    }

    pub fn appending(self, appends: bool) -> Self {
        Self { appends, ..self }
    }

    fn applied_to<'s>(&self, sink: Sink<'s>) -> Sink<'s> {
        let sink =
            sink.form(self.form.or(self.format)).append(self.appends).report(self.csv.is_some());
        match self.answers {
            Some(path) => sink.prefer_text(super::output::is_terminal(path)),
            None => sink.without_answers(),
        }
    }
}

/// Runs a job whose summary says nothing of its own.
pub(super) fn run_plain(
    job: &impl Job,
    flags: &BatchFlags,
    hints: Hints,
    printing: Printing<'_>,
) -> Result<Finished> {
    run(job, flags, hints, printing, |_| Vec::new())
}

/// `setting` is what the summary says beside the threads.
pub(super) fn run(
    job: &impl Job,
    flags: &BatchFlags,
    hints: Hints,
    printing: Printing<'_>,
    setting: impl FnOnce(&StreamSummary) -> Vec<String>,
) -> Result<Finished> {
    let mut run = Run::new(flags, hints)?;
    let wanted =
        [Wanted::new("the answers", printing.answers, printing.form), Wanted::csv(printing.csv)];
    let mut outputs = run.open(&wanted, &Sources::default())?;
    let summary = run.stream(|reader, sink| job.run(reader, sink), printing, &mut outputs)?;
    outputs.commit()?;
    Ok(run.finish(&summary, setting(&summary)))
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
        Ok(Self {
            flags,
            hints,
            inputs: Sources::new(&flags.files)?,
            progress: Progress::up_to(None, true),
        })
    }

    /// Opens outputs that replace none of the run's inputs, and none of the `other_inputs`.
    pub fn open(&self, wanted: &[Wanted<'_>], other_inputs: &Sources) -> Result<Outputs> {
        let mut outputs = Outputs::open(wanted, &[&self.inputs, other_inputs])?;
        if !self.flags.force.is_set {
            outputs.guard(&self.inputs, &self.hints)?;
        }
        Ok(outputs)
    }

    /// Has `work` go through the inputs. The first two of `outputs` take the answers and the CSV.
    pub fn stream<T>(
        &mut self,
        work: impl FnOnce(Reader<'_>, Sink<'_>) -> Result<T, StreamError>,
        printing: Printing<'_>,
        outputs: &mut Outputs,
    ) -> Result<T> {
        self.progress = self.inputs.progress(self.flags.run.quiet);
        let Self { inputs, progress, flags, hints } = &*self;
        let mut reader =
            advice::on_other_rules(inputs.reader(hints.clone(), flags.run.threads()), progress);
        if let Some(shard) = flags.shard {
            reader = reader.shard(shard.number, shard.count);
            progress.set_length(shard.of(inputs.size().unwrap_or(0)).end);
        }
        let sink = Sink::new(|output| {
            progress.follow(&output);
            outputs.write(progress, &[output.answers, output.report], output.messages);
            if outputs.are_all_closed() || (outputs.is_any_closed() && inputs.may_never_end()) {
                outputs.end_early(progress, Finished::clean_if(output.summary.all_answered()));
            }
            Ok(())
        });
        let result = work(reader, printing.applied_to(sink));
        progress.clear();
        Ok(result?)
    }

    pub fn finish(self, summary: &StreamSummary, mut setting: Vec<String>) -> Finished {
        if let Some(note) = &summary.uneven_sample {
            exit::tell(&format!("ninefold: {note}\n"));
        }
        if !self.flags.run.quiet {
            setting.retain(|part| !part.is_empty());
            setting.push(counted(self.flags.run.threads() as u64, "thread"));
            exit::tell(&format!(
                "{} ({})\n{}{}{}",
                self.progress.summary(summary.records),
                setting.join(", "),
                by_status(summary),
                summary.note_on_skipped(),
                guarded_cells(summary.guarded)
            ));
        }
        Finished::clean_if(summary.all_answered())
    }
}

fn by_status(summary: &StreamSummary) -> String {
    let statuses = summary.by_status().map(|(status, count)| (status.to_string(), count));
    let present =
        statuses.chain([("invalid".into(), summary.invalid)]).filter(|&(_, count)| count > 0);
    let parts: Vec<String> =
        present.map(|(status, count)| format!("{} {status}", HumanCount(count))).collect();
    if parts.is_empty() { String::new() } else { parts.join(", ") + "\n" }
}
