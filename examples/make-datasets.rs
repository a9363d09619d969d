//! Writes the bundled data sets into a folder. `scripts/make-datasets.sh` runs it.
//!
//! The output depends on the seeds, on verdicts, and on the node counts of `dlx`. It does not
//! depend on the SIMD engine's search order, so tuning the engine leaves the sets as they are.

use std::fmt::Write;
use std::path::PathBuf;

use ninefold::internal::Random;
use ninefold::{Generator, Options, Solver, Status, Sudoku};
use rayon::prelude::*;

type Cells = [u8; 81];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("datasets".into()));
    let each = |seed, count: u64, make: &(dyn Fn(&mut Maker, usize) -> Cells + Sync)| {
        let one = |index| grid(make(&mut Maker::new(Random::new(seed, index)), index as usize));
        (0..count).into_par_iter().map(one).collect::<Vec<Sudoku>>()
    };
    let sources = Generator::new(5).generate(0..5000)?;
    for (name, character, puzzles) in [
        (
            "easy",
            "36 to 42 clues, one solution",
            Generator::new(1).clues(36..=42).generate(0..5000)?,
        ),
        ("minimal", "one solution, and no clue to spare", Generator::new(2).generate(0..5000)?),
        (
            "mixed",
            "none, one or many solutions",
            each(3, 5000, &|maker, index| maker.move_clue(*sources[index].digits())),
        ),
        (
            "hard",
            "one solution, and many dancing-links nodes",
            each(4, 500, &|maker, _| maker.hard()),
        ),
    ] {
        let mut text = format!("# {name}: {character}. Made by scripts/make-datasets.sh\n");
        puzzles.iter().try_for_each(|puzzle| writeln!(text, "{puzzle}"))?;
        std::fs::write(folder.join(name).with_extension("txt"), text)?;
    }
    Ok(())
}

fn grid(cells: Cells) -> Sudoku {
    Sudoku::from_digits(cells).expect("only digits are placed")
}

fn with(mut cells: Cells, cell: usize, value: u8) -> Cells {
    cells[cell] = value;
    cells
}

struct Maker {
    random: Random,
    solver: Solver,
}

impl Maker {
    fn new(random: Random) -> Self {
        Self { random, solver: Solver::default() }
    }

    fn status(&mut self, cells: Cells) -> Status {
        self.solver.solve(&grid(cells)).status()
    }

    /// The clues, or the blanks, in random order.
    fn cells_where(&mut self, cells: &Cells, is_clue: bool) -> Vec<usize> {
        self.random
            .permutation::<81>()
            .into_iter()
            .filter(|&cell| (cells[cell] != 0) == is_clue)
            .collect()
    }

    /// Adds random clues that keep the puzzle solvable, until its solution is unique.
    fn complete(&mut self, mut cells: Cells) -> Cells {
        for cell in self.cells_where(&cells, false) {
            if self.status(cells) == Status::Unique {
                break;
            }
            let mut tries = self
                .random
                .permutation::<9>()
                .into_iter()
                .map(|digit| with(cells, cell, digit as u8 + 1));
            let solvable = tries
                .find(|&tried| matches!(self.status(tried), Status::Unique | Status::Multiple));
            cells = solvable.expect("a solvable puzzle has a digit for each cell");
        }
        cells
    }

    /// Removes, in random order, each clue that the solution is unique without.
    fn minimise(&mut self, mut cells: Cells) -> Cells {
        for cell in self.cells_where(&cells, true) {
            if self.status(with(cells, cell, 0)) == Status::Unique {
                cells[cell] = 0;
            }
        }
        cells
    }

    /// Takes a clue away, and puts a digit that clashes with none into a blank.
    fn move_clue(&mut self, cells: Cells) -> Cells {
        let fewer = with(cells, self.cells_where(&cells, true)[0], 0);
        loop {
            let moved =
                with(fewer, self.cells_where(&cells, false)[0], self.random.below(9) as u8 + 1);
            if grid(moved).conflict().is_none() {
                return moved;
            }
        }
    }

    /// Local search. A step moves a clue, makes the puzzle unique and minimal again, and is kept
    /// unless it lowers the score. The score is the least node count over the puzzle, its
    /// transpose and their reversals, so that a puzzle is not hard in one orientation only.
    fn hard(&mut self) -> Cells {
        const STEPS: usize = 1200;
        let mut dlx = Solver::new(&Options::new().strategy("dlx")).expect("dlx is a strategy");
        let views: [fn(usize) -> usize; 4] =
            [|i| i, |i| 80 - i, |i| i % 9 * 9 + i / 9, |i| 80 - i % 9 * 9 - i / 9];
        let start = self.complete([0; 81]);
        let full =
            *self.solver.solve(&grid(start)).solution().expect("the puzzle is unique").digits();
        let mut best = (0, self.minimise(full));
        for _ in 0..STEPS {
            let moved = self.move_clue(best.1);
            if self.status(moved) == Status::NoSolution {
                continue;
            }
            let unique = self.complete(moved);
            let cells = self.minimise(unique);
            let score = views.iter().try_fold(u64::MAX, |least, view| {
                let nodes = dlx.solve(&grid(std::array::from_fn(|cell| cells[view(cell)]))).nodes();
                (nodes >= best.0).then_some(least.min(nodes))
            });
            best = score.map_or(best, |score| (score, cells));
        }
        best.1
    }
}
