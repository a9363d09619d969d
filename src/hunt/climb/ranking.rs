//! Putting the finds of a climb in the order of their ratings on Sudoku Explainer's scale.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::Ascent;
use crate::grid::Sudoku;
use crate::human::{Cores, Explainer, ExplainerRating};
use crate::solver::{Goal, Solver};

/// A climb's own score only estimates the rating, so it rates this many finds in order to keep `keep`.
pub(super) fn finds_to_rate(keep: usize) -> usize {
    const FEWEST_SPARE: usize = 50;

    keep.saturating_add(FEWEST_SPARE.max(keep / 4))
}

/// Rates the finds of `ascent` in their order, on as many threads as the current rayon pool has, and calls `report` after each. `goal` may
/// leave some without a rating.
pub(super) fn rank(ascent: &mut Ascent, goal: &Goal, report: &mut dyn FnMut(&Ascent)) {
    let puzzles: Vec<Sudoku> = ascent.pool.best.entries.iter().rev().map(|it| it.puzzle).collect();
    let (next, threads) = (AtomicUsize::new(0), rayon::current_num_threads());
    let cores = Cores::new(threads);
    let work = |take: &mut dyn FnMut((Sudoku, ExplainerRating))| {
        let (mut solver, mut explainer) = (Solver::default(), Explainer::on(&cores));
        while let Some(puzzle) = puzzles.get(next.fetch_add(1, Relaxed)) {
            let (outcome, began) = (solver.solve(puzzle), Instant::now());
            let should_stop = || goal.has_run_out(Duration::ZERO, began);
            if let Some(solution) = outcome.solution().filter(|_| !should_stop())
                && let Ok(rating) = explainer.rate(puzzle, solution, &should_stop)
            {
                take((*puzzle, rating));
            }
        }
    };
    let mut keep = |(puzzle, rating)| {
        ascent.ratings.insert(puzzle, rating);
        report(ascent);
    };
    let (sender, rated) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            let send_all = move || work(&mut |find| _ = sender.send(find));
            let _ = thread::Builder::new().spawn_scoped(scope, send_all);
        }
        rated.into_iter().for_each(&mut keep);
    });
    // Something is left only if the system had no thread to spare.
    work(&mut keep);
}

/// The order of the finds, best first. Finds with the same three numbers keep the order of their scores.
pub(super) fn order_of(rating: Option<&ExplainerRating>) -> impl Ord + use<> {
    Reverse(rating.map(|rating| rating.tenths))
}
