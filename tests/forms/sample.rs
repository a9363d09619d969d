//! A file's text, and the puzzles that it is known to hold.

use std::sync::LazyLock;

use ninefold::{Hints, Solver, Sudoku, canonical};
use ninefold::{Refusal, shuffle};

use crate::dice::Dice;

pub struct Sample {
    pub text: String,
    pub puzzles: Vec<Puzzle>,
    /// Whether damage may cost the records around it, as where grids touch.
    pub can_lose_neighbours: bool,
    /// Whether the sound file may be refused for this cause, and the hints that then settle it.
    pub has_two_readings: fn(&Refusal) -> bool,
    pub hints: Hints,
}

impl Sample {
    pub fn new(text: String, puzzles: Vec<Puzzle>) -> Self {
        let has_two_readings = |_: &Refusal| false;
        Self {
            text,
            puzzles,
            can_lose_neighbours: false,
            has_two_readings,
            hints: Hints::default(),
        }
    }

    pub fn is_damaged(&self) -> bool {
        self.puzzles.iter().any(|puzzle| puzzle.is_broken)
    }
}

#[derive(Clone)]
pub struct Puzzle {
    pub size: usize,
    /// With 0 for a blank.
    pub clues: Vec<u8>,
    pub solution: Vec<u8>,
    /// The candidates that are ruled out, as a cell and a value.
    pub deleted: Vec<(usize, u8)>,
    /// Whether it is to be written with damage.
    pub is_broken: bool,
}

impl Puzzle {
    /// One mask for each cell.
    pub fn candidates(&self) -> Vec<u64> {
        let mask = |&clue: &u8| if clue == 0 { (1 << self.size) - 1 } else { 1 << (clue - 1) };
        let mut masks: Vec<u64> = self.clues.iter().map(mask).collect();
        self.deleted.iter().for_each(|&(cell, value)| masks[cell] &= !(1 << (value - 1)));
        masks
    }

    /// Rules out some values that its solution does not have.
    pub fn delete_candidates(&mut self, count: usize, dice: &mut Dice) {
        while self.deleted.len() < count {
            let (cell, value) = (dice.below(self.clues.len()), 1 + dice.below(self.size) as u8);
            if self.clues[cell] == 0 && self.solution[cell] != value {
                self.deleted.push((cell, value));
            }
        }
    }
}

/// The puzzles of one file. In one file of three, some are marked as broken: `most_broken` at most.
pub fn puzzles(size: usize, most_broken: usize, dice: &mut Dice) -> Vec<Puzzle> {
    // The longest files pass the reader's longest opening, which is 4 MiB.
    let most = match dice.below(3000) {
        0 => 80_000,
        1..30 => 3000,
        30..200 => 400,
        200..700 => 40,
        _ => 4,
    };
    let count = 1 + dice.below((most * 81 / size.pow(2).max(81)).max(2));
    let is_minlex = dice.one_in(4);
    let draw = |_| if size == 9 { classic(is_minlex, dice) } else { of_size(size, dice) };
    let mut puzzles: Vec<Puzzle> = (0..count).map(draw).collect();
    if dice.one_in(3) {
        for _ in 0..1 + dice.below(most_broken) {
            puzzles[dice.below(count)].is_broken = true;
        }
    }
    puzzles
}

pub fn size(dice: &mut Dice) -> usize {
    if dice.one_in(6) { dice.pick(&[4, 4, 16, 16, 25]) } else { 9 }
}

/// Minimal puzzles in minlex form, which have their emptiest rows at the top, with their solutions.
static CLASSIC: LazyLock<Vec<[Sudoku; 2]>> = LazyLock::new(|| {
    let lines = include_str!("../../datasets/minimal.txt").lines();
    let puzzles = lines.filter_map(|line| line.parse().ok()).take(1000).map(|it| canonical(&it));
    let mut solver = Solver::default();
    puzzles.map(|puzzle| [puzzle, *solver.solve(&puzzle).solution().unwrap()]).collect()
});

fn classic(is_minlex: bool, dice: &mut Dice) -> Puzzle {
    let (pair, seed) = (dice.pick(&CLASSIC), dice.0.word());
    let [clues, solution] = pair.map(|grid| {
        let grid = if is_minlex { grid } else { shuffle(&grid, seed) };
        grid.to_string().bytes().map(|symbol| symbol.saturating_sub(b'0')).collect()
    });
    Puzzle { size: 9, clues, solution, deleted: Vec::new(), is_broken: false }
}

/// It has every value among its clues, so that its alphabet is plain to see.
fn of_size(size: usize, dice: &mut Dice) -> Puzzle {
    let order = size.isqrt();
    let mut values: Vec<u8> = (1..=size as u8).collect();
    dice.0.shuffle(&mut values);
    let value = |cell: usize| values[(cell / size * order + cell / size / order + cell) % size];
    let solution: Vec<u8> = (0..size * size).map(value).collect();
    loop {
        let clues: Vec<u8> = solution.iter().map(|&it| it * u8::from(dice.one_in(2))).collect();
        if (0..=size as u8).all(|value| clues.contains(&value)) {
            return Puzzle { size, clues, solution, deleted: Vec::new(), is_broken: false };
        }
    }
}

/// What stands above the records: nothing, titles, or comments that outlast a short opening.
pub fn preamble(dice: &mut Dice) -> String {
    if dice.one_in(200) {
        return "# a long licence, with much to say\n".repeat(dice.below(6000));
    }
    let titles = [
        "Weekly puzzles",
        "50 easy puzzles from the club",
        "2024-05-01",
        "# made by hand, in 2024",
        "// a comment",
        "",
    ];
    let count = dice.pick(&[0, 0, 0, 1, 2, 3]);
    (0..count).map(|_| format!("{}\n", dice.pick(&titles))).collect()
}
