//! `ninefold hunt search`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ninefold::hunt::{Ascent, Climb};
use ninefold::jobs::read_seeds;
use ninefold::{Options, Solver, Sudoku};

use super::known::KnownFlags;
use super::outsider::Outsider;
use crate::cli::batch::{Printing, Run};
use crate::cli::exit::{self, Finished};
use crate::cli::flags::{
    BatchFlags, BudgetFlags, InputFlags, at_least_one, positive_duration, strategy_names,
};
use crate::cli::output::Wanted;
use crate::cli::progress::{Progress, counted};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// The bar's length, since a climb may go by time or by rounds.
const BAR_STEPS: u64 = 1000;

/// Climb from some puzzles to better ones, by moving one clue at a time
///
/// It writes the best that it has found, best first, also after Ctrl-C. They are minimal, and no two are
/// isomorphs. Each has its score beside it. The hardest are rated on Sudoku Explainer's scale at the end, which
/// takes at most as long again as --time, or ten seconds. To go on, give it that file.
#[derive(clap::Args)]
#[command(
    mut_arg("shard", |shard| shard.hide(true)),
    after_help = "\
Examples:
  ninefold hunt search --for hardest puzzles.txt --time 10m -o hard.txt
  ninefold hunt search --for slowest -s dlx puzzles.txt --rounds 50 --keep 20
  ninefold hunt search --for slowest --library ./mine.so:solve puzzles.txt -o worst.txt"
)]
pub(super) struct Args {
    /// What to look for
    #[arg(long = "for", value_enum, value_name = "AIM")]
    aim: Aim,

    /// The strategy whose slowest puzzles are wanted [default: lanes]
    #[arg(short, long, value_parser = strategy_names())]
    strategy: Option<String>,

    /// Look for the slowest puzzles of a shared library instead, as `bench --library` takes it. A score is
    /// its guesses if it counts them, and else its time
    #[arg(long, value_name = "PATH:SYMBOL[:CONFIG]", conflicts_with = "strategy")]
    library: Option<String>,

    /// Stop after this long, such as 90s or 10m [default: 1m, unless --rounds is given]
    #[arg(long, value_name = "TIME", value_parser = positive_duration)]
    time: Option<Duration>,

    /// Stop after N rounds, each of which looks at the neighbours of 64 puzzles
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,

    /// The same seed and --rounds give the same puzzles, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How many puzzles to write
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = at_least_one)]
    keep: u64,

    /// Write only the puzzles
    #[arg(long)]
    no_scores: bool,

    #[command(flatten)]
    known: KnownFlags,

    #[command(flatten)]
    batch: BatchFlags,

    #[command(flatten)]
    budget: BudgetFlags,

    #[command(flatten)]
    input: InputFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Aim {
    /// Puzzles with a high rating on Sudoku Explainer's scale
    Hardest,
    /// Puzzles with few clues
    FewestClues,
    /// Puzzles on which a strategy needs the most nodes
    Slowest,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    ensure!(
        args.batch.shard.is_none(),
        "a search cannot be split; give each machine its own --seed, or its own puzzles"
    );
    let time = args.time.or(args.rounds.is_none().then_some(DEFAULT_TIME));
    let outsider = args.library.as_deref().map(Outsider::load).transpose()?;
    let climb = args.climb(outsider.as_ref())?.time(time);
    let in_words =
        |score| outsider.as_ref().map_or_else(|| args.in_words(score), |it| it.in_words(score));
    let of_find = |ascent: &Ascent, (puzzle, score): (Sudoku, u64)| {
        ascent.rating_of(&puzzle).map_or_else(|| in_words(score), |rating| format!("ED={rating}"))
    };
    let mut run = Run::new(&args.batch, args.input.hints()?)?;
    let path = Some(args.batch.run.output_path());
    let catalogues = args.known.sources(&run.inputs)?;
    let mut outputs = run.open(&[Wanted::text("the puzzles", path)], &catalogues)?;
    let (known, is_known_sound) = args.known.learn(&catalogues, &args.batch.run)?;
    let climb = climb.known(&known).timeout(args.budget.timeout);
    let options = args.budget.options();
    let (start, counts) = run.stream(
        |reader, sink| read_seeds(reader, sink, &options),
        Printing::default(),
        &mut outputs,
    )?;
    ensure!(!start.is_empty(), "there is no puzzle with exactly one solution to start from");

    let (threads, quiet) = (args.batch.run.threads(), args.batch.run.quiet);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let interrupt = exit::Interrupt::catch();
    let (progress, began) = (Progress::up_to(Some(BAR_STEPS), quiet), Instant::now());
    let mut climbing_since = began;
    let report = |ascent: &Ascent| {
        if let (rated @ 1.., all) = ascent.rated() {
            let step = BAR_STEPS * rated as u64 / all as u64;
            return progress.set_state(step, format!("{rated} of {all} rated"));
        }
        if ascent.rounds() == 0 {
            climbing_since = Instant::now();
        }
        let by_time = time.map_or(0.0, |time| climbing_since.elapsed().div_duration_f64(time));
        let by_rounds = args.rounds.map_or(0.0, |all| ascent.rounds() as f64 / all.max(1) as f64);
        let step = (by_time.max(by_rounds) * BAR_STEPS as f64) as u64;
        let best = ascent.best().next().map_or("none".into(), |find| of_find(ascent, find));
        progress.set_state(step, format!("round {}, best {best}", ascent.rounds()));
    };
    let ascent = pool.install(|| climb.cancel(interrupt.handle()).run(&start, report));
    progress.clear();

    let line = |(puzzle, score)| match ascent.rating_of(&puzzle) {
        _ if args.no_scores => format!("{puzzle}\n"),
        Some(rating) => format!("{puzzle} ED={rating}\n"),
        None => format!("{puzzle} score={score}\n"),
    };
    let lines: String = ascent.best().map(line).collect();
    outputs.write(&progress, &[lines.as_bytes()], "");
    outputs.commit()?;
    if !quiet {
        let span = ascent.best().next().zip(ascent.best().next_back()).map(|(best, last)| {
            format!(", from {} to {}", of_find(&ascent, best), of_find(&ascent, last))
        });
        exit::tell(&format!(
            "{} scored in {:.2?} ({}, seed {}, {})\n{} written{}\n{}",
            counted(ascent.scored(), "puzzle"),
            began.elapsed(),
            counted(ascent.rounds(), "round"),
            args.seed,
            counted(threads as u64, "thread"),
            counted(ascent.best().len() as u64, "puzzle"),
            span.unwrap_or_default(),
            counts.note_on_skipped(),
        ));
    }
    let unrated = ascent.best().filter(|(puzzle, _)| ascent.rating_of(puzzle).is_none()).count();
    if args.aim == Aim::Hardest && unrated > 0 && !quiet {
        exit::tell(&format!(
            "There was no time to rate the last {}; `rate --scale se --forum` does that\n",
            counted(unrated as u64, "puzzle")
        ));
    }
    if ascent.is_exhausted() {
        exit::tell(
            "ninefold: the search ended early, because no new neighbour is left; give it more puzzles to start from\n",
        );
    }
    let failure = outsider.as_ref().and_then(Outsider::failure);
    if let Some(failure) = &failure {
        exit::tell(&format!("ninefold: the search ended early, because {failure}\n"));
    }
    interrupt.end_if_caught();
    Ok(Finished::clean_if(counts.all_answered() && is_known_sound && failure.is_none()))
}

impl Args {
    fn climb(&self, outsider: Option<&Outsider>) -> Result<Climb> {
        ensure!(
            (self.strategy.is_none() && outsider.is_none()) || self.aim == Aim::Slowest,
            "only --for slowest takes a strategy or a library"
        );
        let climb = match (self.aim, outsider) {
            (Aim::Hardest, _) => Climb::hardest(),
            (Aim::FewestClues, _) => Climb::fewest_clues(),
            (Aim::Slowest, Some(outsider)) => outsider.climb(),
            (Aim::Slowest, None) => {
                let strategy = self.strategy.as_deref().unwrap_or("lanes");
                Climb::slowest(&Solver::new(&Options::new().strategy(strategy))?)
            }
        };
        Ok(climb
            .seed(self.seed)
            .rounds(self.rounds)
            .keep(self.keep.try_into().unwrap_or(usize::MAX)))
    }

    fn in_words(&self, score: u64) -> String {
        match self.aim {
            Aim::Hardest => format!("score {score} (depth {} or more)", score / 1000),
            Aim::FewestClues => counted(score, "clue"),
            Aim::Slowest => counted(score, "node"),
        }
    }
}
