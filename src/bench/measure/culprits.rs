//! Finding the puzzles on which a contestant crashes or hangs, and keeping its answers to the rest.
//!
//! A program may buffer its output, so what it has written does not tell where it stopped. So it gets the
//! puzzles in pieces. They grow while it answers them quickly, and one that fails is tried again in smaller
//! ones. Only a single puzzle gets the whole budget, so a hang costs that once.

use std::time::{Duration, Instant};

use super::contestant::{Pass, Reply, Runner};
use super::grids::Grids;
use crate::bench::run::{Claim, Failure, Fault};

/// A piece may take this long, and some times a program's start-up.
const TIME_FOR_A_PIECE: Duration = Duration::from_millis(100);
const STARTUPS_FOR_A_PIECE: u32 = 8;

/// A piece that fails is cut into so many.
const SHRINKAGE: usize = 8;

/// A reply for each puzzle of `pass`, within its timeout. `budget` is the time for one puzzle.
///
/// # Errors
/// If no puzzle is to blame: the contestant fails on a `trivial` one too, or its output is malformed.
pub(super) fn answer_in_pieces(
    runner: &mut dyn Runner,
    pass: Pass<'_>,
    budget: Duration,
    trivial: Option<&Grids>,
) -> Result<Vec<Reply>, Failure> {
    let trial = trivial.map(|grids| runner.check(Pass { grids, ..pass })).transpose()?;
    let startup = trial.filter(|_| runner.has_startup()).map_or(Duration::ZERO, |it| it.elapsed);
    let for_one = budget.saturating_add(2 * startup);
    let for_several = for_one.min(TIME_FOR_A_PIECE + STARTUPS_FOR_A_PIECE * startup);

    let (count, deadline) = (pass.grids.len(), pass.deadline());
    let (mut replies, mut size) = (Vec::new(), 1);
    while replies.len() < count && Instant::now() < deadline {
        size = size.min(count - replies.len());
        let grids = &pass.grids.select(replies.len()..replies.len() + size);
        let timeout = if size == 1 { for_one } else { for_several };
        match runner.check(Pass { grids, timeout, ..pass }) {
            Ok(timed) => {
                replies.extend(timed.replies);
                size *= if timed.elapsed < for_several / 4 { 2 } else { 1 };
            }
            Err(failure) if failure.fault == Fault::Wrong => return Err(failure),
            Err(_) if size > 1 => size = size.div_ceil(SHRINKAGE),
            Err(Failure { fault: Fault::Timeout, .. }) => {
                let why = format!("it took over {}", humantime::format_duration(budget));
                replies.push(Reply::because(Claim::Timeout, why));
            }
            Err(failure) => replies.push(Reply::because(Claim::Crashed, failure.detail)),
        }
    }
    replies.resize(count, Reply::bare(Claim::Skipped));
    Ok(replies)
}
