//! Writes the bundled data sets into a folder. `scripts/make-datasets.sh` runs it.
//!
//! The output depends on the seeds, on verdicts, and on the node counts of `dlx`. It does not
//! depend on the SIMD engine's search order, so tuning the engine leaves the sets as they are.

use std::fmt::Write;
use std::path::PathBuf;

use ninefold::internal::Random;
use ninefold::{Options, Solver, Status, Sudoku};
use rayon::prelude::*;

type Cells = [u8; 81];
type Recipe = fn(&mut Maker) -> Cells;

const SETS: [(&str, u64, &str, Recipe); 4] = [
    ("easy", 5000, "36 to 42 clues, one solution", Maker::easy),
    ("minimal", 5000, "one solution, and no clue to spare", Maker::minimal),
    ("mixed", 5000, "none, one or many solutions", Maker::mixed),
    ("hard", 500, "one solution, and many dancing-links nodes", Maker::hard),
];

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("datasets".into()));
    for (seed, (name, count, character, recipe)) in (1..).zip(SETS) {
        let make = |index| grid(recipe(&mut Maker::new(Random::new(seed, index))));
        let puzzles: Vec<Sudoku> = (0..count).into_par_iter().map(make).collect();
        let mut text = format!("# {name}: {character}. Made by scripts/make-datasets.sh\n");
        puzzles
            .iter()
            .for_each(|puzzle| writeln!(text, "{puzzle}").expect("a String takes every write"));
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

    fn solution(&mut self, cells: Cells) -> Cells {
        *self.solver.solve(&grid(cells)).solution().expect("the puzzle is unique").digits()
    }

    fn minimal(&mut self) -> Cells {
        let puzzle = self.complete([0; 81]);
        let full = self.solution(puzzle);
        self.minimise(full)
    }

    fn easy(&mut self) -> Cells {
        let cells = self.minimal();
        let (full, missing) =
            (self.solution(cells), 36 + self.random.below(7) - grid(cells).clues());
        self.cells_where(&cells, false)[..missing]
            .iter()
            .fold(cells, |cells, &cell| with(cells, cell, full[cell]))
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

    fn mixed(&mut self) -> Cells {
        let cells = self.minimal();
        self.move_clue(cells)
    }

    /// Local search. A step moves a clue, makes the puzzle unique and minimal again, and is kept
    /// unless it lowers the score. The score is the least node count over the puzzle, its
    /// transpose and their reversals, so that a puzzle is not hard in one orientation only.
    fn hard(&mut self) -> Cells {
        const STEPS: usize = 1200;
        let mut dlx = Solver::new(&Options::new().strategy("dlx")).expect("dlx is a strategy");
        let views: [fn(usize) -> usize; 4] =
            [|i| i, |i| 80 - i, |i| i % 9 * 9 + i / 9, |i| 80 - i % 9 * 9 - i / 9];
        let mut best = (0, self.minimal());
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
