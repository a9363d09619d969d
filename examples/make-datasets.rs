//! Writes the bundled data sets into a folder. `scripts/make-datasets.sh` runs it.
//!
//! The classic sets depend on the seeds, on verdicts, and on the node counts of `dlx`. They do not
//! depend on the SIMD engine's search order, so tuning the engine leaves them as they are.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::Write;
use std::path::PathBuf;

use ninefold::Random;
use ninefold::hunt::Climb;
use ninefold::{Generator, Options, Shape, Solver, Status, Sudoku};
use rayon::prelude::*;

type Cells = [u8; 81];

const JIGSAW: &str =
    "AAABBCCCCAAABBBBCCDAAEEBFCCDDAEEBFCFDDDEEBFFFDDDEEEFFFGGGHHHHIIGGGHHIIIIGGGHHHIII";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("datasets".into()));
    let each = |seed, count: u64, make: &(dyn Fn(&mut Maker, usize) -> Cells + Sync)| {
        let one = |index| grid(make(&mut Maker::new(Random::new(seed, index)), index as usize));
        (0..count).into_par_iter().map(one).collect::<Vec<Sudoku>>()
    };
    let sources = Generator::new(5).generate(0..5000)?;
    let minimal = Generator::new(2).generate(0..5000)?;
    let extreme = extreme(&minimal);
    for (name, character, puzzles) in [
        (
            "easy",
            "36 to 42 clues, one solution",
            Generator::new(1).clues(36..=42).generate(0..5000)?,
        ),
        ("minimal", "one solution, and no clue to spare", minimal),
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
        ("extreme", "one solution, no clue to spare, and trial-and-error depth 2", extreme),
    ] {
        let mut text = format!("# {name}: {character}. Made by scripts/make-datasets.sh\n");
        puzzles.iter().try_for_each(|puzzle| writeln!(text, "{puzzle}"))?;
        std::fs::write(folder.join(name).with_extension("txt"), text)?;
    }
    let folder = folder.join("shapes");
    std::fs::create_dir_all(&folder)?;
    for (name, flags, shape, count) in [
        ("6x6", "--box 2x3".into(), Shape::boxes(2, 3)?, 2000),
        ("diagonal", "--diagonal".into(), Shape::classic().with_diagonals(), 500),
        ("jigsaw", format!("--regions {JIGSAW}"), Shape::regions(JIGSAW)?, 500),
        ("16x16", "--box 4x4".into(), Shape::of_order(4)?, 100),
    ] {
        let mut text = format!("# {name}: minimal puzzles for {flags}\n");
        let puzzles = Generator::new(6).generate_grids(&shape, 0..count)?;
        puzzles.iter().try_for_each(|puzzle| writeln!(text, "{puzzle}"))?;
        std::fs::write(folder.join(name).with_extension("txt"), text)?;
    }
    Ok(())
}

/// The finds of separate climbs, each from its own part of `start`, that give `dlx` the most work. The
/// climbs take turns in the result, so its first few puzzles are not close relatives.
fn extreme(start: &[Sudoku]) -> Vec<Sudoku> {
    const COUNT: usize = 1000;
    const CLIMBS: usize = 20;
    const ROUNDS: u64 = 100;
    const SCORE_OF_DEPTH_2: u64 = 2000;

    let climb = |(seed, own): (u64, &[Sudoku])| {
        let ascent = Climb::hardest().seed(seed).rounds(ROUNDS).keep(COUNT).run(own, |_| {});
        let deep = ascent.best().filter(|&(_, score)| score >= SCORE_OF_DEPTH_2);
        let mut forms: Vec<Sudoku> = deep.map(|(form, _)| form).collect();
        forms.par_sort_by_cached_key(|form| Reverse(least_nodes(&mut dlx(), *form.digits(), 0)));
        forms
    };
    let finds: Vec<_> = (0..).zip(start.chunks(start.len() / CLIMBS)).map(climb).collect();
    let in_turns = (0..COUNT).flat_map(|rank| finds.iter().filter_map(move |own| own.get(rank)));
    // Two climbs may meet.
    let mut seen = HashSet::new();
    in_turns.copied().filter(|&form| seen.insert(form)).take(COUNT).collect()
}

fn dlx() -> Solver {
    Solver::new(&Options::new().strategy("dlx")).expect("dlx is a strategy")
}

/// The least node count over a puzzle, its transpose and their reversals, so that it is not hard in one
/// orientation only. `None` as soon as one is below `floor`.
fn least_nodes(dlx: &mut Solver, cells: Cells, floor: u64) -> Option<u64> {
    let views: [fn(usize) -> usize; 4] =
        [|i| i, |i| 80 - i, |i| i % 9 * 9 + i / 9, |i| 80 - i % 9 * 9 - i / 9];
    views.iter().try_fold(u64::MAX, |least, view| {
        let nodes = dlx.solve(&grid(std::array::from_fn(|cell| cells[view(cell)]))).nodes();
        (nodes >= floor).then_some(least.min(nodes))
    })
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
    /// unless it lowers [`least_nodes`].
    fn hard(&mut self) -> Cells {
        const STEPS: usize = 1200;
        let mut dlx = dlx();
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
            let score = least_nodes(&mut dlx, cells, best.0);
            best = score.map_or(best, |score| (score, cells));
        }
        best.1
    }
}
