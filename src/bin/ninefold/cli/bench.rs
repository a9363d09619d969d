//! `ninefold bench`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ninefold::Hints;
use ninefold::internal::lab::measure::{Corpus, Plan, measure};
use ninefold::internal::lab::report::table::terminal_text;
use ninefold::internal::lab::run::{Run, Settings, Task};
use ninefold::internal::lab::store;

use super::contestants::ContestantFlags;
use super::exit::{self, Finished};
use super::flags::{
    LayoutFlags, SimdFlag, all_cores, at_least_one, one_of, positive_duration, thread_count,
};
use super::input::Sources;
use super::output::write_file;
use super::progress::Steps;
use super::report::ReportFlags;

/// Compare strategies and other people's solvers, and check their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold bench datasets/*.txt -s lanes,bitboard,dlx --puzzles 500 --out run
  ninefold bench hard.txt --engine 'mine=./my-solver' --library 'c=./libsolver.so:solve' --out run")]
pub(super) struct Args {
    /// The corpora, one file each. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    layout: LayoutFlags,

    /// Store the run and its report in DIR
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace a run that is already in DIR
    #[arg(long, requires = "out")]
    force: bool,

    #[command(flatten)]
    contestants: ContestantFlags,

    /// The modes to measure
    #[arg(
        long = "mode",
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "unique,first",
        value_parser = one_of([
            ("unique", "Solve, and prove that there is no other solution", Task::Unique),
            ("first", "Stop at any solution", Task::First),
        ]),
    )]
    modes: Vec<Task>,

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

    #[command(flatten)]
    simd: SimdFlag,

    #[command(flatten)]
    report: ReportFlags,

    /// Show no progress and no closing line
    #[arg(short, long)]
    quiet: bool,
}

/// A run holds several hundred bytes for each puzzle.
const MOST_PUZZLES: u64 = 100_000_000;

pub(super) fn run(args: Args) -> Result<Finished> {
    let settings = Settings {
        seed: args.seed,
        isomorphs: !args.no_isomorphs,
        rounds: args.rounds,
        latency_passes: args.latency_passes,
        modes: distinct(&args.modes),
        threads: if args.threads.is_empty() {
            distinct(&[1, all_cores()])
        } else {
            distinct(&args.threads)
        },
        timeout_ns: args.timeout.as_nanos().try_into().unwrap_or(u64::MAX),
    };
    ensure!(
        args.puzzles.is_none_or(|count| count <= MOST_PUZZLES),
        "--puzzles is at most {MOST_PUZZLES}"
    );
    let contestants = args.contestants.build(args.simd.level(), &settings.modes)?;
    args.report.duel(contestants.iter().map(|contestant| contestant.name()))?;
    let inputs = Sources::new(&args.files)?;
    let mut output = args.report.open(&inputs)?;
    let (corpora, is_all_valid) = read_corpora(&args, &inputs)?;
    if let Some(folder) = &args.out {
        check_folder(folder, args.force, &inputs)?;
    }

    exit::clean_up_on_interrupt();
    let steps = Steps::new(args.quiet);
    let run = measure(
        Plan { settings, simd: args.simd.level(), corpora, contestants },
        |name, step, total| steps.set(name, step, total),
    );
    drop(steps);

    if let Some(folder) = &args.out {
        // Another run may have taken the folder in the meantime.
        check_folder(folder, args.force, &inputs)?;
        save(&run, folder)?;
    }
    args.report.publish(&run, args.out.as_deref(), &mut output)?;
    output.commit()?;
    if let Some(folder) = args.out.filter(|_| !args.quiet) {
        exit::tell(&format!("The report is {}\n", folder.join(store::PAGE).display()));
    }
    Ok(Finished::clean_if(is_all_valid && !run.has_failure()))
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
    for input in inputs.open(&inputs.progress(true)) {
        let input = input?;
        let stem = Path::new(&input.name).file_stem().unwrap_or_default();
        let is_shared = args.files.iter().filter(|file| file.file_stem() == Some(stem)).count() > 1;
        let name = terminal_text(&if is_shared {
            input.name.as_str().into()
        } else {
            stem.to_string_lossy()
        });
        ensure!(
            names.insert(name.trim_start_matches('\'').to_owned()),
            "the corpus {name} is given twice"
        );
        let mut corpus =
            Corpus::read(name, input, args.layout.added_to(Hints::default()), |message| {
                is_all_valid = false;
                exit::tell(message);
            })?;
        corpus.draw(args.puzzles.map(|count| count as usize), !args.no_isomorphs, args.seed);
        corpora.push(corpus);
    }
    Ok((corpora, is_all_valid))
}

fn check_folder(folder: &Path, may_replace: bool, inputs: &Sources) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| format!("cannot write into {}", folder.display()))?;
    for name in [store::META, store::SAMPLES, store::PUZZLES, store::SUMMARY, store::PAGE] {
        let path = folder.join(name);
        if let Some(input) =
            same_file::Handle::from_path(&path).ok().and_then(|file| inputs.name_of(&file))
        {
            bail!("cannot write {}: it is also the input {input}", path.display());
        }
        ensure!(
            may_replace || !path.exists(),
            "{} exists already; choose another --out, or pass --force to replace that run",
            path.display()
        );
    }
    Ok(())
}

/// `meta.json` goes first and comes last, so a folder that has it is never a mix of two runs.
fn save(run: &Run, folder: &Path) -> Result<()> {
    let _ = std::fs::remove_file(folder.join(store::META));
    write_file(&folder.join(store::PUZZLES), |out| store::write_puzzles(run, out))?;
    write_file(&folder.join(store::SAMPLES), |out| store::write_samples(run, out))?;
    write_file(&folder.join(store::META), |out| store::write_meta(run, out))
}
