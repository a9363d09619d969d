use std::collections::BTreeSet;

use super::{Oracle, puzzles};
use crate::corpus::shuffle;
use crate::grid::{Shape, Sudoku, levels};
use crate::hunt::Hunter;

/// Two of our own finds, and "Loki" (mith, 2022), the first puzzle known to need depth 3.
pub(super) const DEEP: [(&str, u8); 3] = [
    ("........1.....2.3...4.5..2....3.6....56...7...8.....96..81......6....94.2.57.....", 2),
    ("..............1..2.34....56....3......3..5.6..7..4..8.....6..4..218.....3.......5", 2),
    ("57....9..........8.1.........168..4......28.9..2.9416.....2.....6.9.82.4...41.6..", 3),
];

/// The definitions as they are written, with no short cut.
#[derive(Clone, Copy, PartialEq)]
struct Plain([u16; 81]);

impl Plain {
    fn new(puzzle: &Sudoku) -> Self {
        Self(puzzle.0.map(|value| if value == 0 { 0x1ff } else { 1 << (value - 1) }))
    }

    fn is_solved(&self) -> bool {
        self.0.iter().all(|mask| mask.is_power_of_two())
    }

    fn with(mut self, cell: usize, mask: u16) -> Self {
        self.0[cell] = mask;
        self
    }

    /// `None` at a contradiction.
    fn singles(mut self) -> Option<Self> {
        loop {
            let before = self;
            for unit in Shape::classic().units() {
                let (mut placed, mut once, mut twice) = (0, 0, 0);
                for mask in unit.iter().map(|&cell| self.0[usize::from(cell)]) {
                    if mask == 0 || (mask.is_power_of_two() && placed & mask != 0) {
                        return None;
                    }
                    placed |= if mask.is_power_of_two() { mask } else { 0 };
                    twice |= once & mask;
                    once |= mask;
                }
                for &cell in unit {
                    let mask = &mut self.0[usize::from(cell)];
                    let hidden = *mask & !twice;
                    if once != 0x1ff || hidden.count_ones() > 1 {
                        return None;
                    } else if hidden != 0 {
                        *mask = hidden;
                    } else if !mask.is_power_of_two() {
                        *mask &= !placed;
                    }
                }
            }
            if self == before {
                return Some(self);
            }
        }
    }

    fn at_depth(self, depth: u8) -> Option<Self> {
        let mut state = self.singles()?;
        if depth == 0 {
            return Some(state);
        }
        loop {
            let before = state;
            for (cell, mask) in (0..729).map(|index| (index / 9, 1 << (index % 9))) {
                let is_open = state.0[cell] & mask != 0 && state.0[cell] != mask;
                if is_open && state.with(cell, mask).at_depth(depth - 1).is_none() {
                    state = state.with(cell, state.0[cell] ^ mask).singles()?;
                }
            }
            if state == before {
                return Some(state);
            }
        }
    }

    fn has_backdoor(self, size: u8, solution: &Self) -> bool {
        let state = self.singles().unwrap();
        let mut open = (0..81).filter(|&cell| !state.0[cell].is_power_of_two());
        let is_key = |cell| state.with(cell, solution.0[cell]).has_backdoor(size - 1, solution);
        state.is_solved() || (size > 0 && open.any(is_key))
    }
}

#[test]
fn singles_depth_and_backdoor_agree_with_the_oracle_at_each_level() {
    let (mut hunter, mut oracle, mut seen) = (Hunter::new(), Oracle::new(), BTreeSet::new());
    let deep = DEEP.map(|(text, _)| text.parse().unwrap());
    for puzzle in puzzles(60, 22..=28).into_iter().chain(deep) {
        let (plain, solution) = (Plain::new(&puzzle), Plain::new(&oracle.solution(&puzzle)));
        let value = |mask: u16| if mask.is_power_of_two() { mask.ilog2() as u8 + 1 } else { 0 };
        assert_eq!(hunter.expand(&puzzle), Ok(Sudoku(plain.singles().unwrap().0.map(value))));

        let depth = (0..3).find(|&it| plain.at_depth(it).unwrap().is_solved()).unwrap_or(3);
        let backdoor = (0..).find(|&size| plain.has_backdoor(size, &solution)).unwrap();
        for (level, seed) in levels().into_iter().zip(0..) {
            let isomorph = shuffle(&puzzle, seed);
            hunter.trials.trials.level = level;
            assert_eq!(hunter.depth(&isomorph), Ok(depth), "{isomorph} at {level:?}");
            assert_eq!(hunter.backdoor(&isomorph), Ok(backdoor), "{isomorph} at {level:?}");
        }
        seen.insert((depth, backdoor));
    }
    assert!(seen.is_superset(&[(0, 0), (1, 1), (2, 2)].into()) && seen.last().unwrap().0 == 3);
}

#[test]
fn a_pass_with_more_candidates_than_lanes_agrees_with_the_oracle() {
    use crate::hunt::board::Board;

    // Only the end of the grid has trials that singles refute.
    let sparse: Sudoku = format!("{:.>81}", "123456...").parse().unwrap();
    let sparse = super::with(&super::with(&sparse, 6, 7), 16, 8);
    let mut board = Board::new(&sparse);
    let mut expected = Plain(board.masks);
    for (cell, mask) in (0..729).map(|index| (index / 9, 1 << (index % 9))) {
        if Plain(board.masks).with(cell, mask).singles().is_none() {
            expected.0[cell] &= !mask;
        }
    }
    assert!(board.false_candidates() > 400 && expected.0 != board.masks);
    assert!(Hunter::new().trials.play_pass(&mut board, &Sudoku::EMPTY).is_continue());
    assert_eq!(board.masks, expected.singles().unwrap().0);
}

#[test]
fn isomorphs_have_the_same_guesses_which_rank_the_deep_puzzles_high() {
    let mut hunter = Hunter::new();
    assert_eq!(hunter.guesses(&puzzles(1, 70..=70)[0]), Ok(0.0));
    let puzzle: Sudoku = DEEP[1].0.parse().unwrap();
    let mean = hunter.guesses(&puzzle).unwrap();
    assert!(mean > 10.0 && (0..5).all(|seed| hunter.guesses(&shuffle(&puzzle, seed)) == Ok(mean)));
}
