//! `ninefold solve`.

use anyhow::{Result, ensure};
use ninefold::jobs::{Answer, Solve};
use ninefold::{Solver, StreamSummary};

use super::batch;
use super::exit::Finished;
use super::flags::{BatchFlags, InputFlags, SolverFlags};
use super::question::Question;

/// Solve puzzles, one answer for each, in input order
///
/// It reads puzzles on single lines or as grids, CSV tables, JSON, JSON Lines, Parquet, Arrow and NumPy
/// arrays, from 4x4 to 64x64, and gzip or zstd archives. Layout, size and symbols are recognised for each file.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold solve puzzles.txt -o solutions.txt --csv timings.csv
  ninefold solve kaggle.csv.gz --append -o solved.csv.zst
  ninefold solve puzzles.txt -s dlx,bitboard --csv - > both.csv
  ninefold solve --mode count --limit 1000 < puzzles.txt")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchFlags,

    #[command(flatten)]
    question: Question,

    #[command(flatten)]
    solver: SolverFlags,

    #[command(flatten)]
    input: InputFlags,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let Args { batch, question, .. } = &args;
    let (mode, answer) = question.mode(batch.run.form())?;
    let printing = question.printing(batch, batch.run.form());
    let solvers = args.solver.all_options().map(|options| Solver::new(&options.mode(mode)));
    let mut job = Solve::default();
    job.rivals = solvers.collect::<Result<_, _>>()?;
    job.solver = job.rivals.remove(0);
    job.answer = answer;
    if !job.rivals.is_empty() {
        ensure!(
            printing.csv.is_some(),
            "several strategies only differ in the rows of --csv; give that too"
        );
        ensure!(
            answer != Answer::All || printing.answers.is_none(),
            "--mode all takes one strategy"
        );
    }
    let setting = |summary: &StreamSummary| {
        let strategies = summary.strategies().collect::<Vec<_>>().join(" and ");
        let simd = [&job.solver].into_iter().chain(&job.rivals).find_map(Solver::simd);
        vec![strategies, simd.map_or("no SIMD", |level| level.name()).into()]
    };
    batch::run(&job, batch, args.input.hints()?, printing, setting)
}
