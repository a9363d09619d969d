//! The Rust library's side of `speed.py`, which asks for one pass at a time so that the two take turns.
//!
//! It reads the puzzles of the file that it is given. For each line of standard input, which names a
//! job, it prints the seconds that the job took.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use ninefold::{Outcome, Solver, Sudoku};
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("give a file of lines")?)?;
    let puzzles: Vec<Sudoku> = text.lines().map(str::parse).collect::<Result<_, _>>()?;
    let rows: Vec<[u8; 81]> = puzzles.iter().map(|puzzle| *puzzle.digits()).collect();
    let mut grids = rows.clone();
    let mut outcomes = vec![Outcome::default(); rows.len()];
    let mut solver = Solver::default();
    for job in std::io::stdin().lines() {
        let job = job?;
        let (name, count) = job.split_once(' ').ok_or("expected a job and a number")?;
        let (count, started) = (count.parse()?, Instant::now());
        if name == "singly" {
            for line in text.lines().take(count) {
                black_box(solver.solve(&line.parse()?));
            }
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build()?;
            pool.install(|| solve(&rows, &mut grids, &mut outcomes))?;
        }
        println!("{}", started.elapsed().as_secs_f64());
    }
    Ok(())
}

/// The quickest way that the library has: from digits, into buffers that are used again.
fn solve(
    rows: &[[u8; 81]],
    grids: &mut [[u8; 81]],
    outcomes: &mut [Outcome<()>],
) -> Result<(), ninefold::GridError> {
    const PIECE: usize = 4096;

    let places = grids.par_chunks_mut(PIECE).zip(outcomes.par_chunks_mut(PIECE));
    rows.par_chunks(PIECE)
        .zip(places)
        .try_for_each_init(Solver::default, |solver, (rows, (grids, outcomes))| {
            solver.solve_digits(rows, grids, outcomes)
        })
}
