//! The loop that every thread of a batch runs: take a piece, work on it, hand in the result.
//!
//! There is no reader thread and no writer thread. A worker reads its own piece, and writes its own
//! result when its turn comes, so the data stays in its cache and one thread means one thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::errand::Board;
use super::turns::{Reusable, Sink, Turn, Turns};

/// Deals out the work of a batch in order.
pub(crate) trait Source: Send {
    type Piece: Default;
    /// Why the source or the sink ends a run early.
    type Error: Send;

    /// Whether the first pieces should have only one record.
    fn has_slow_records(&self) -> bool {
        false
    }

    /// Does what part of [`Source::next`] needs no lock. `piece` is the worker's last one.
    fn prepare(_records: usize, _piece: &mut Self::Piece) {}

    /// Fills `piece` with about `records` records. Returns `false` when there are no more.
    fn next(&mut self, records: usize, piece: &mut Self::Piece) -> Result<bool, Self::Error>;
}

struct Dealer<S: Source> {
    source: S,
    dealt: u64,
    /// How the source ended, once it has.
    end: Option<Result<(), S::Error>>,
}

impl<S: Source> Dealer<S> {
    /// Fills `piece`, and returns its place in the order.
    fn deal(&mut self, records: usize, piece: &mut S::Piece) -> Option<u64> {
        if self.end.is_none() {
            match self.source.next(records, piece) {
                Ok(true) => {
                    self.dealt += 1;
                    return Some(self.dealt - 1);
                }
                ended => self.end = Some(ended.map(drop)),
            }
        }
        None
    }
}

/// Runs a batch on up to `threads` threads, this one included. Each calls `new_worker` once, and
/// gives the worker one piece after another. `sink` gets their results in the order of the pieces.
/// If the source fails, everything before the failure is still written.
pub(crate) fn run<S: Source, O: Reusable, W: FnMut(&mut S::Piece, &mut Turn<'_, '_, O>)>(
    threads: usize,
    source: S,
    new_worker: impl Fn() -> W + Sync,
    mut sink: impl FnMut(&mut O) -> Result<(), S::Error> + Send,
) -> Result<(), S::Error> {
    let mut failure = None;
    let sink: Sink<'_, O> = &mut |output| {
        failure = sink(output).err();
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let crew = Crew {
        first_size: if source.has_slow_records() { PieceSize(1) } else { PieceSize::FIRST },
        dealer: Mutex::new(Dealer { source, dealt: 0, end: None }),
        turns: Turns::new(threads, sink),
        errands: Board::new(threads),
        new_worker,
        unstarted: AtomicUsize::new(threads.saturating_sub(1)),
        idle: AtomicUsize::new(1),
    };
    thread::scope(|scope| crew.work(scope));
    let end = crew.dealer.into_inner().unwrap_or_else(PoisonError::into_inner).end;
    failure.map(Err).or(end).unwrap_or(Ok(()))
}

/// The threads of a batch. Another starts only when all have work, so a small batch has few.
struct Crew<'s, S: Source, O, N> {
    first_size: PieceSize,
    dealer: Mutex<Dealer<S>>,
    turns: Turns<'s, O>,
    errands: Arc<Board>,
    new_worker: N,
    unstarted: AtomicUsize,
    /// The threads that have started, and hold no piece.
    idle: AtomicUsize,
}

impl<S: Source, O: Reusable, W, N> Crew<'_, S, O, N>
where
    W: FnMut(&mut S::Piece, &mut Turn<'_, '_, O>),
    N: Fn() -> W + Sync,
{
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let _entered = self.errands.enter();
        let mut worker = (self.new_worker)();
        let (mut piece, mut size, mut output) =
            (S::Piece::default(), self.first_size, O::default());
        while !self.turns.has_stopped() {
            self.errands.run_all();
            S::prepare(size.0, &mut piece);
            let dealt =
                self.dealer.lock().ok().and_then(|mut dealer| dealer.deal(size.0, &mut piece));
            let Some(place) = dealt else { break };
            if self.idle.fetch_sub(1, Relaxed) == 1 {
                self.start_another(scope);
            }
            let started = Instant::now();
            let mut turn = self.turns.begin(place, output);
            worker(&mut piece, &mut turn);
            size.adapt(started.elapsed());
            output = turn.finish();
            self.idle.fetch_add(1, Relaxed);
        }
    }

    /// If the system has no thread to spare, those that run do all the work.
    fn start_another<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        if self.unstarted.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            self.idle.fetch_add(1, Relaxed);
            let _ = thread::Builder::new().spawn_scoped(scope, || self.work(scope));
        }
    }
}

/// The records that a worker asks for. Lanes idle at the end of each piece, which favours large
/// pieces; threads idle at the end of the batch, which favours short ones.
#[derive(Clone, Copy)]
struct PieceSize(usize);

impl PieceSize {
    const FIRST: Self = Self(64);
    const LARGEST: usize = 4096;
    const AIM: Duration = Duration::from_millis(20);

    fn adapt(&mut self, took: Duration) {
        let scale = Self::AIM.div_duration_f64(took).min(4.0);
        self.0 = ((self.0 as f64 * scale) as usize).clamp(1, Self::LARGEST);
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    /// The numbers below `end`, three at a time.
    struct Numbers<'a> {
        dealt: &'a AtomicU64,
        end: u64,
        then_fail: bool,
    }

    impl Source for Numbers<'_> {
        type Piece = Range<u64>;
        type Error = &'static str;

        fn next(&mut self, _: usize, piece: &mut Range<u64>) -> Result<bool, Self::Error> {
            let start = self.dealt.fetch_add(3, SeqCst);
            *piece = start..self.end.min(start + 3);
            match start < self.end {
                false if self.then_fail => Err("unreadable"),
                more => Ok(more),
            }
        }
    }

    impl Reusable for Vec<u64> {
        fn clear(&mut self) {
            Vec::clear(self);
        }
    }

    /// Copies the numbers, slowly now and then, and hands some in before the piece is done.
    fn copy(piece: &mut Range<u64>, turn: &mut Turn<'_, '_, Vec<u64>>) {
        for number in piece.clone() {
            if number % 97 == 0 {
                std::thread::sleep(Duration::from_millis(2));
            }
            turn.output.push(number);
            if number % 13 == 0 {
                let _ = turn.flush();
            }
        }
    }

    #[test]
    fn results_keep_their_order_and_reading_stays_just_ahead_of_writing() {
        for threads in [1, 2, 7] {
            let (dealt, mut seen) = (AtomicU64::new(0), Vec::<u64>::new());
            let mut sink = |output: &mut Vec<u64>| {
                assert!(dealt.load(SeqCst) <= seen.len() as u64 + 3 * (5 * threads as u64 + 2));
                seen.append(output);
                Ok(())
            };
            run(
                threads,
                Numbers { dealt: &dealt, end: 3000, then_fail: false },
                || copy,
                &mut sink,
            )
            .unwrap();
            assert!(seen.into_iter().eq(0..3000));
        }
    }

    #[test]
    fn a_failed_read_loses_nothing_before_it() {
        let (dealt, mut seen) = (AtomicU64::new(0), 0);
        let mut sink = |output: &mut Vec<u64>| {
            seen += output.len();
            Ok(())
        };
        let result =
            run(4, Numbers { dealt: &dealt, end: 500, then_fail: true }, || copy, &mut sink);
        assert_eq!(result, Err("unreadable"));
        assert_eq!(seen, 500);
    }

    #[test]
    fn a_failed_write_ends_an_endless_batch() {
        let endless = Numbers { dealt: &AtomicU64::new(0), end: u64::MAX, then_fail: false };
        let mut sink = |output: &mut Vec<u64>| {
            if output.contains(&400) { Err("full") } else { Ok(()) }
        };
        assert_eq!(run(4, endless, || copy, &mut sink), Err("full"));
    }

    #[test]
    #[should_panic]
    fn a_panic_in_one_worker_does_not_hang_the_others() {
        let endless = Numbers { dealt: &AtomicU64::new(0), end: u64::MAX, then_fail: false };
        let worker = |piece: &mut Range<u64>, _: &mut Turn<'_, '_, Vec<u64>>| {
            assert!(!piece.contains(&400), "planted")
        };
        let _ = run(4, endless, || worker, |_| Ok(()));
    }
}
