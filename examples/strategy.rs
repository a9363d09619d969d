//! A strategy of your own, measured beside the engine: `cargo run --release --example strategy [DIR]`.

use std::ops::ControlFlow::{self, Continue};

use ninefold::{Bench, Generator, Options, Search, Solver, Stop, Strategy, Sudoku};

/// Tries each candidate of the blank cell that has the fewest.
#[derive(Clone)]
struct Fewest;

impl Strategy for Fewest {
    const NAME: &'static str = "fewest";

    fn search(&mut self, puzzle: &Sudoku, search: &mut Search) -> ControlFlow<Stop> {
        let mut digits = *puzzle.digits();
        let blanks = (0..81).filter(|&cell| digits[cell] == 0);
        let options = blanks.map(|cell| (cell, candidates(&digits, cell)));
        let Some((cell, mut untried)) = options.min_by_key(|(_, mask)| mask.count_ones()) else {
            return search.report(puzzle);
        };
        while untried != 0 {
            digits[cell] = untried.trailing_zeros() as u8;
            untried &= untried - 1;
            search.enter(untried != 0)?;
            self.search(&Sudoku::from_digits(digits).expect("it is a digit"), search)?;
        }
        Continue(())
    }
}

/// Bit `d` is set if no peer of `cell` holds the digit `d`.
fn candidates(digits: &[u8; 81], cell: usize) -> u16 {
    let (row, column) = (cell / 9, cell % 9);
    let corner = row / 3 * 27 + column / 3 * 3;
    let peers = (0..9).flat_map(|i| [row * 9 + i, i * 9 + column, corner + i / 3 * 9 + i % 3]);
    peers.fold(0b11_1111_1110, |free, peer| free & !(1 << digits[peer]))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = Bench::new()
        .corpus("minimal", &Generator::new(1).generate(0..100)?)
        .solver(Solver::with_strategy(Fewest, &Options::new())?)
        .solver(Solver::new(&Options::new().strategy("lanes"))?)
        .rounds(5)
        .run()?;
    print!("{report}");
    if let Some(folder) = std::env::args().nth(1) {
        report.save(folder)?;
    }
    if report.has_failure() { Err("a contestant failed".into()) } else { Ok(()) }
}
