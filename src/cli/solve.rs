//! `ninefold solve`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::HumanCount;

use super::exit::{self, Finished};
use super::flags::{BatchFlags, InputFlags, SolverFlags, at_least_one};
use super::input::{Sources, is_standard};
use super::output::Destination;
use super::progress::{Progress, counted};
use crate::batch::{Answer, Counts, Output, SolveJob};
use crate::format::Format;
use crate::solver::{Mode, Solver};

/// Solve puzzles, one answer for each, in input order
///
/// It reads puzzles on single lines or as grids, CSV tables and JSON Lines, from 4x4 to 64x64, and
/// gzip or zstd archives of them. Layout, size and symbols are inferred for each file.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold solve puzzles.txt -o solutions.txt --csv timings.csv
  ninefold solve kaggle.csv.gz --append -o solved.csv.zst
  ninefold solve --mode count --limit 1000 < puzzles.txt")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    /// What to find out about each puzzle
    #[arg(long, value_enum, default_value_t)]
    mode: ModeFlag,

    /// With --mode count or all: stop at N solutions of a puzzle
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    limit: Option<u64>,

    /// How to print a solution [default: as its puzzle was written]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// In place of the answers, write the input's own columns with the results after them
    #[arg(long, conflicts_with = "format")]
    append: bool,

    /// Write a row with status, nodes, guesses and time for each puzzle. `-` writes the rows to
    /// standard output, in place of the answers
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    #[command(flatten)]
    solver: SolverFlags,

    #[command(flatten)]
    input: InputFlags,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ModeFlag {
    /// The solution, NO SOLUTION or MULTIPLE SOLUTIONS
    #[default]
    Unique,
    /// Any solution, without looking for a second
    First,
    /// The number of solutions, with + if it stopped at --limit
    Count,
    /// Every solution, and an empty line after a puzzle's last
    All,
}

impl Args {
    fn mode(&self) -> Result<(Mode, Answer)> {
        let counting = self.limit.map_or(Mode::Count, Mode::CountUpTo);
        let (mode, answer) = match (self.mode, self.limit) {
            (ModeFlag::All, _) if self.append => {
                bail!("--append writes one row for each record, so it cannot list all solutions")
            }
            (ModeFlag::Count, _) => (counting, Answer::Count),
            (ModeFlag::All, _) => (counting, Answer::All),
            (_, Some(_)) => bail!(
                "--limit counts the solutions of one puzzle, so it needs --mode count or --mode all"
            ),
            (ModeFlag::Unique, None) => (Mode::Unique, Answer::Verdict),
            (ModeFlag::First, None) => (Mode::First, Answer::Verdict),
        };
        Ok((mode, if self.append { Answer::Appended } else { answer }))
    }

    /// Where the answers go and where the CSV goes.
    fn destinations(&self, inputs: &Sources) -> Result<[Option<Destination>; 2]> {
        let has_answers = self.batch.output.is_some()
            || self.append
            || !self.csv.as_deref().is_some_and(is_standard);
        let answers = has_answers
            .then(|| Destination::open(self.batch.output.as_deref(), inputs))
            .transpose()?;
        let csv =
            self.csv.as_deref().map(|path| Destination::open(Some(path), inputs)).transpose()?;
        if answers
            .as_ref()
            .zip(csv.as_ref())
            .is_some_and(|(answers, csv)| answers.collides_with(csv))
        {
            bail!(
                "the answers and --csv go to the same place; give each its own, or use --csv - alone"
            );
        }
        Ok([answers, csv])
    }
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let (mode, answer) = args.mode()?;
    let solver = Solver::new(&args.solver.options().mode(mode))?;
    let hints = args.input.hints()?;
    let inputs = Sources::new(&args.batch.files)?;
    let mut destinations = args.destinations(&inputs)?;
    let [has_answers, csv] = destinations.each_ref().map(Option::is_some);
    let job = SolveJob {
        solver,
        hints,
        answer: has_answers.then_some(answer),
        format: args.format,
        csv,
        threads: args.batch.threads(),
    };

    let progress = Progress::new(&inputs, args.batch.quiet);
    let prints = destinations.iter().flatten().any(Destination::is_terminal);
    let counts = job.run(inputs.open(&progress), |output| {
        progress.set_done(output.counts.total());
        let uses_terminal = prints || !output.messages.is_empty();
        if let Err(error) = progress.around(uses_terminal, || write(&mut destinations, &output)) {
            progress.clear();
            exit::fail(&error);
        }
        Ok(())
    });
    progress.clear();
    let counts = counts?;
    destinations.into_iter().flatten().try_for_each(Destination::commit)?;
    if !args.batch.quiet {
        exit::tell(&format!(
            "{} ({})\n{}",
            progress.summary(counts.total()),
            setting(&job, &counts),
            by_status(&counts)
        ));
    }
    Ok(Finished::clean_if(counts.all_answered()))
}

fn write([answers, csv]: &mut [Option<Destination>; 2], output: &Output<'_>) -> Result<()> {
    exit::tell(output.messages);
    answers.iter_mut().try_for_each(|answers| answers.write(output.answers))?;
    csv.iter_mut().try_for_each(|csv| csv.write(output.csv))
}

fn setting(job: &SolveJob, counts: &Counts) -> String {
    let simd = job.solver.simd().map_or("no SIMD", |level| level.name());
    let (strategies, threads) = (
        counts.strategies().collect::<Vec<_>>().join(" and "),
        counted(job.threads as u64, "thread"),
    );
    [&strategies, simd, &threads]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ")
}

fn by_status(counts: &Counts) -> String {
    let present = counts.by_name().filter(|&(_, count)| count > 0);
    let parts: Vec<String> =
        present.map(|(status, count)| format!("{} {status}", HumanCount(count))).collect();
    if parts.is_empty() { String::new() } else { parts.join(", ") + "\n" }
}
