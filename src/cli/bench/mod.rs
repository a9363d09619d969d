//! `ninefold bench`.

mod config;
mod contestants;
mod folder;
#[cfg(unix)]
pub(super) mod hosts;
pub(super) mod outsiders;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ninefold::lab::baseline::PairedGate;
use ninefold::lab::measure::{Contestant, Corpus, Overtime, Plan, measure};
use ninefold::lab::report::View;
use ninefold::lab::report::table::terminal_text;
use ninefold::lab::run::{Counter, Origin, Run, Settings, Task, nanoseconds};
use ninefold::lab::store;

use self::outsiders::OutsiderFlags;
use super::diff::tell_tally;
use super::exit::{self, Finished};
use super::flags::{
    InputFlags, SimdFlag, all_cores, at_least_one, one_of, percentage, positive_duration,
    thread_count,
};
use super::input::Sources;
use super::progress::Steps;
use super::report::{ReportFlags, warn};

/// Compare strategies and other solvers, and check their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold bench datasets/*.txt -s lanes,bitboard,dlx --puzzles 500 --out run
  ninefold bench hard.txt --engine 'mine=./my-solver' --library 'c=./libsolver.so:solve' --out run
  ninefold bench hard.txt -s none --engine old=./old --engine new=./new --baseline old --fail-above 5%
  ninefold bench --config comparison.toml")]
pub(super) struct Args {
    /// The corpora, one file each. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Take corpora, contestants and settings from this TOML file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Store the run and its report in DIR
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace a run that is already in DIR, or a file of puzzles that seems to be meant as an input
    #[arg(long)]
    force: bool,

    /// The run's name in a history [default: the git commit of the current folder]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,

    /// Our strategies to measure, or `all`, or `none`
    #[arg(
        short,
        long = "strategy",
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "auto"
    )]
    strategies: Vec<String>,

    /// The modes to measure
    #[arg(
        long = "mode",
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "unique,first",
        value_parser = one_of([
            ("unique", Task::Unique.summary(), Task::Unique),
            ("first", Task::First.summary(), Task::First),
            ("count", Task::Count.summary(), Task::Count),
        ]),
    )]
    modes: Vec<Task>,

    /// In mode count, stop at N solutions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    limit: Option<u64>,

    /// The thread counts to measure [default: 1 and all cores]
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',', value_parser = thread_count)]
    threads: Vec<usize>,

    /// How many times each throughput is measured
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    rounds: u32,

    /// How many times each puzzle is clocked alone. 0 leaves latency out
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(..=1000))]
    latency_passes: u32,

    /// Measure N puzzles drawn from each corpus; a smaller one gives several isomorphs of each
    /// [default: each puzzle once]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    puzzles: Option<u64>,

    /// Measure the puzzles as stored, not random isomorphs in random order
    #[arg(long)]
    no_isomorphs: bool,

    /// The seed of the isomorphs and of the contestants' order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Give up on a contestant whose pass over one corpus takes longer
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = positive_duration)]
    timeout: Duration,

    /// Give up on a puzzle that takes longer, and go on with the next [default: a tenth of --timeout, and
    /// only once a pass has failed]
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    puzzle_timeout: Option<Duration>,

    /// Exit 1 if a contestant is slower than the --baseline by more than this and than the noise
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_above: Option<f64>,

    /// While --fail-above cannot decide, add rounds for up to this long. 0s adds none
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = humantime::parse_duration)]
    decide_within: Duration,

    /// Also count each contestant's instructions, with perf or else with valgrind, for `diff
    /// --fail-on-instructions`
    #[arg(long)]
    instructions: bool,

    #[command(flatten)]
    simd: SimdFlag,

    #[command(flatten)]
    report: ReportFlags,

    /// Show no progress and no closing line
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    outsiders: OutsiderFlags,

    #[command(flatten)]
    input: InputFlags,
}

/// A run holds several hundred bytes for each puzzle.
const MOST_PUZZLES: u64 = 100_000_000;

pub(super) fn run(args: Args) -> Result<Finished> {
    let args = args.config.clone().map_or(Ok(args), |path| config::merged(&path))?;
    let settings = args.settings()?;
    let mut contestants = contestants::ours(&args.strategies, args.simd.level())?;
    contestants.extend(args.outsiders.build()?);
    contestants::check(&contestants, &settings.modes)?;
    let view = args.view(&contestants)?;
    let inputs = Sources::new(&args.files)?;
    let mut output = args.report.open(&inputs)?;
    if !args.force {
        output.guard(&inputs, &args.input.hints()?)?;
    }
    let (corpora, is_all_valid) = read_corpora(&args, &inputs)?;
    warn(&contestants::match_up(&contestants, &corpora)?);
    exit::clean_up_on_interrupt();
    for contestant in &mut contestants {
        contestant
            .try_to_start(&corpora, args.timeout)
            .map_err(|why| anyhow!(terminal_text(&why)))?;
    }
    if let Some(folder) = &args.out {
        folder::check(folder, args.force, &inputs)?;
    }

    let gate = view
        .baseline
        .zip(view.threshold)
        .map(|(baseline, threshold)| PairedGate { baseline, threshold });
    let overtime = gate.map(|gate| Overtime { gate, time: args.decide_within });
    let (origin, simd) = (args.origin(), args.simd.level());
    let plan = Plan { origin, settings, simd, corpora, contestants, overtime };
    let steps = Steps::new(args.quiet);
    let run = measure(plan, |name, step, total| steps.set(name, step, total));
    drop(steps);

    if let Some(folder) = &args.out {
        // Another run may have taken the folder in the meantime.
        folder::check(folder, args.force, &inputs)?;
        folder::save(&run, folder)?;
    }
    args.report.publish(&run, view, args.out.as_deref(), &mut output)?;
    output.commit()?;
    if let Some(folder) = args.out.as_ref().filter(|_| !args.quiet) {
        if run.failures().any(|(_, failure)| failure.culprit.is_some()) {
            exit::tell(&format!(
                "The puzzles that failed are in {}\n",
                folder.join(store::FAILURES).display()
            ));
        }
        exit::tell(&format!("The report is {}\n", folder.join(store::PAGE).display()));
    }
    let passes_gate = gate.is_none_or(|gate| passes(gate, &run, &args));
    Ok(Finished::clean_if(is_all_valid && passes_gate && !run.has_failure()))
}

fn passes(gate: PairedGate, run: &Run, args: &Args) -> bool {
    let (tally, rounds) = (gate.tally(run), run.meta.settings.rounds);
    if !args.quiet {
        if rounds > args.rounds {
            exit::tell(&format!(
                "The first {} rounds could not decide, so {rounds} were measured\n",
                args.rounds
            ));
        }
        tell_tally(tally, "raise --decide-within, or count with --instructions");
    }
    tally.regressions == 0 && tally.passed + tally.undecided > 0
}

impl Args {
    fn settings(&self) -> Result<Settings> {
        ensure!(
            self.puzzles.is_none_or(|count| count <= MOST_PUZZLES),
            "--puzzles is at most {MOST_PUZZLES}"
        );
        ensure!(
            self.limit.is_none() || self.modes.contains(&Task::Count),
            "--limit needs --mode count"
        );
        let find_counter = || {
            Counter::find().context("--instructions needs perf with the CPU's counters, or else valgrind, and neither works here")
        };
        let usual_threads = [1, all_cores()];
        Ok(Settings {
            seed: self.seed,
            isomorphs: !self.no_isomorphs,
            rounds: self.rounds,
            latency_passes: self.latency_passes,
            modes: distinct(&self.modes),
            threads: distinct(if self.threads.is_empty() { &usual_threads } else { &self.threads }),
            timeout_ns: nanoseconds(self.timeout),
            puzzle_timeout_ns: self.puzzle_timeout.map(nanoseconds),
            count_limit: self.limit,
            baseline: self.report.baseline.clone(),
            instruction_counter: self.instructions.then(find_counter).transpose()?,
        })
    }

    fn view(&self, contestants: &[Contestant]) -> Result<View> {
        let view = self
            .report
            .view(&contestants.iter().map(Contestant::name).collect::<Vec<_>>(), None)?;
        if self.fail_above.is_some() {
            ensure!(view.baseline.is_some(), "--fail-above needs a --baseline to compare with");
            ensure!(contestants.len() > 1, "--fail-above needs a contestant beside the baseline");
            ensure!(
                self.rounds > 1,
                "one round shows no noise, so --fail-above cannot judge it; raise --rounds"
            );
        }
        Ok(View { threshold: self.fail_above, ..view })
    }

    fn origin(&self) -> Origin {
        let git =
            std::process::Command::new("git").args(["describe", "--always", "--dirty"]).output();
        let commit = git
            .ok()
            .filter(|git| git.status.success())
            .and_then(|git| String::from_utf8(git.stdout).ok());
        Origin {
            command_line: super::arguments()
                .iter()
                .map(|word| word.to_string_lossy().into())
                .collect(),
            label: self.label.clone(),
            commit: commit.map(|commit| commit.trim().into()),
        }
    }
}

fn distinct<T: Copy + PartialEq>(items: &[T]) -> Vec<T> {
    items
        .iter()
        .enumerate()
        .filter(|&(index, item)| !items[..index].contains(item))
        .map(|(_, &item)| item)
        .collect()
}

/// The corpora, and whether all their records were valid. A corpus is named by its file's stem, or
/// by its path if two would share one.
fn read_corpora(args: &Args, inputs: &Sources) -> Result<(Vec<Corpus>, bool)> {
    let (mut corpora, mut names, mut is_all_valid) = (Vec::new(), HashSet::new(), true);
    let unseen = inputs.progress(true);
    for (file, reader) in inputs.each() {
        let stem = Path::new(&file).file_stem().unwrap_or_default();
        let is_shared = args.files.iter().filter(|file| file.file_stem() == Some(stem)).count() > 1;
        let name =
            terminal_text(&if is_shared { file.as_str().into() } else { stem.to_string_lossy() });
        ensure!(
            names.insert(name.trim_start_matches('\'').to_owned()),
            "the corpus {name} is given twice"
        );
        let reader = super::advice::on_other_rules(reader.hints(args.input.hints()?), &unseen);
        let mut corpus = Corpus::read(name, reader, |message| {
            is_all_valid = false;
            exit::tell(message);
        })?;
        corpus.draw(args.puzzles.map(|count| count as usize), !args.no_isomorphs, args.seed);
        corpora.push(corpus);
    }
    Ok((corpora, is_all_valid))
}
