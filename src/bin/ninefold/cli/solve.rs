//! `ninefold solve`.

use anyhow::{Result, ensure};
use ninefold::Solver;
use ninefold::internal::{Answer, Counts, SolveJob};

use super::batch;
use super::exit::Finished;
use super::flags::{BatchFlags, InputFlags, SolverFlags};
use super::question::Question;

/// Solve puzzles, one answer for each, in input order
///
/// It reads puzzles on single lines or as grids, CSV tables, JSON and JSON Lines, from 4x4 to 64x64, and
/// gzip or zstd archives of them. Layout, size and symbols are recognised for each file.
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
    let (mode, printing) = question.mode(batch, batch.run.form())?;
    let solvers = args.solver.all_options().map(|options| Solver::new(&options.mode(mode)));
    let mut rivals: Vec<Solver> = solvers.collect::<Result<_, _>>()?;
    let solver = rivals.remove(0);
    ensure!(
        rivals.is_empty() || printing.csv,
        "several strategies only differ in the rows of --csv; give that too"
    );
    ensure!(
        rivals.is_empty() || printing.answer != Some(Answer::All),
        "--mode all takes one strategy"
    );
    let job = SolveJob { solver, rivals, printing };
    let setting = |counts: &Counts| {
        let strategies = counts.strategies().collect::<Vec<_>>().join(" and ");
        vec![
            strategies,
            [&job.solver]
                .into_iter()
                .chain(&job.rivals)
                .find_map(Solver::simd)
                .map_or("no SIMD", |level| level.name())
                .into(),
        ]
    };
    batch::run(&job, batch, args.input.hints()?, (question.paths(batch), printing.form), setting)
}
