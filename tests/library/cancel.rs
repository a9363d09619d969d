//! Ending work from another thread. Each of these would run for ever, or for hours.

use std::io::{self, Read};
use std::time::Duration;

use ninefold::{
    Audit, Cancel, GenerateErrorKind, Generator, Grid, Mode, Options, Reader, Solver, Status,
    StreamErrorKind, Sudoku, strategies,
};

use crate::PUZZLE;

fn cancelled_soon<T>(cancel: &Cancel, work: impl FnOnce() -> T) -> T {
    cancel.reset();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(30));
            cancel.cancel();
        });
        work()
    })
}

#[test]
fn every_strategy_stops_and_is_clean_afterwards() {
    let (cancel, puzzle): (_, Sudoku) = (Cancel::new(), PUZZLE.parse().unwrap());
    for strategy in strategies().chain(["auto"]) {
        let options = Options::new().strategy(strategy).mode(Mode::Count).cancel(&cancel);
        let mut solver = Solver::new(&options).unwrap();
        let endless = [Sudoku::EMPTY; 100];
        let batch = cancelled_soon(&cancel, || solver.solve_batch(&endless));
        let parallel = cancelled_soon(&cancel, || solver.solve_parallel(&endless[..2]));
        for outcome in batch.iter().chain(&parallel).chain([&solver.solve(&puzzle)]) {
            assert!(
                outcome.is_cancelled() && outcome.status() == Status::LimitReached,
                "{strategy}"
            );
        }
        cancel.reset();
        assert!(
            solver.solve_batch(&[puzzle; 40]).iter().all(|it| it.status() == Status::Unique),
            "{strategy}"
        );
    }
}

#[test]
fn a_large_grid_and_an_endless_feed_stop() {
    let cancel = Cancel::new();
    for strategy in ["auto", "dlx", "sat"] {
        let options = Options::new().strategy(strategy).mode(Mode::Count).cancel(&cancel);
        let mut solver = Solver::new(&options).unwrap();
        let outcome = cancelled_soon(&cancel, || solver.solve_grid(&Grid::of_order(5).unwrap()));
        assert!(outcome.unwrap().is_cancelled());
        let endless = std::iter::repeat([1; 81]);
        assert_eq!(cancelled_soon(&cancel, || solver.solve_candidates(endless, |_, _| {})), Ok(()));
    }
}

/// The same line, for ever.
struct Endless(usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        for byte in buffer.iter_mut() {
            *byte = *PUZZLE.as_bytes().get(self.0).unwrap_or(&b'\n');
            self.0 = (self.0 + 1) % 82;
        }
        Ok(buffer.len())
    }
}

#[test]
fn a_stream_a_generator_and_an_audit_stop() {
    let cancel = Cancel::new();
    let stream = cancelled_soon(&cancel, || {
        Reader::new("in", Endless(0)).cancel(&cancel).for_each(|_| Ok(()))
    });
    assert_eq!(stream.unwrap_err().kind(), StreamErrorKind::Cancelled);

    let counter = Solver::new(&Options::new().mode(Mode::Count).cancel(&cancel)).unwrap();
    let empty = Sudoku::EMPTY.to_string();
    let count = cancelled_soon(&cancel, || {
        Reader::new("in", empty.as_bytes()).solve(&counter, |_, _| Ok(()))
    });
    assert_eq!(count.unwrap_err().kind(), StreamErrorKind::Cancelled);

    let made = cancelled_soon(&cancel, || Generator::new(1).cancel(&cancel).generate(0..u64::MAX));
    assert_eq!(made.unwrap_err().kind(), GenerateErrorKind::Cancelled);

    let mut audit = Audit::with_options(&Options::new().cancel(&cancel)).unwrap();
    assert!(cancelled_soon(&cancel, || audit.check("in", Endless(0))).is_err());
}
