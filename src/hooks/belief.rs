//! How likely each open crossing is to be filled, by belief propagation. It only steers the search.
//!
//! A crossing belongs to one line and one hook, and a hook's count to that hook and its own line. Each
//! of the two tells the other what it alone makes of them, by weighing all its ways to add up.

use super::MAX_SIZE;
use super::board::{Board, each};

/// No opinion is certain, so none vanishes in a product.
const DOUBT: f64 = 1e-4;

type Table = Vec<[f64; MAX_SIZE]>;

/// For the rows or the columns.
#[derive(Clone)]
struct Opinions {
    /// By line and hook: the chance that the crossing is filled, as its line and its hook see it.
    of_line: Table,
    of_hook: Table,
    /// By hook and count: the weight of that count, likewise.
    count_of_line: Table,
    count_of_hook: Table,
}

pub(super) struct Beliefs {
    sides: [Opinions; 2],
    sums: [Knapsack; 2],
}

impl Beliefs {
    pub fn new(size: usize) -> Self {
        let even = || vec![[0.5; MAX_SIZE]; size];
        let side = Opinions {
            of_line: even(),
            of_hook: even(),
            count_of_line: even(),
            count_of_hook: even(),
        };
        Self { sides: [side.clone(), side], sums: Default::default() }
    }

    /// The odds that an open crossing is filled.
    pub fn odds(&self, side: usize, line: usize, hook: usize) -> f64 {
        let (a, b) = (self.sides[side].of_line[line][hook], self.sides[side].of_hook[line][hook]);
        a * b / ((1.0 - a) * (1.0 - b))
    }

    /// Revises each opinion once. They carry over from node to node, so they need no more.
    pub fn update(&mut self, board: &Board) {
        for index in (0..board.size).rev() {
            (0..2).for_each(|side| self.update_line(board, side, index));
            self.update_hook(board, index);
        }
    }

    fn update_line(&mut self, board: &Board, side: usize, line: usize) {
        let (known, own, sums) = (&board.sides[side], &mut self.sides[side], &mut self.sums[0]);
        sums.add_up(each(known.open[line]).map(|hook| (hook + 1, own.of_hook[line][hook])));
        for count in each(known.counts[line]) {
            let Some(sum) = known.open_sum(line, count) else { continue };
            own.count_of_line[line][count] = sums.chance(sum);
            sums.reward(sum, own.count_of_hook[line][count]);
        }
        sums.judge(known.open[line], |hook, chance| blend(&mut own.of_line[line][hook], chance));
    }

    fn update_hook(&mut self, board: &Board, hook: usize) {
        // For each side, the weight of each count by everything on that side.
        let mut weights = [[0.0; MAX_SIZE + 1]; 2];
        for (side, known) in board.sides.iter().enumerate() {
            let (own, sums) = (&self.sides[side], &mut self.sums[side]);
            sums.add_up(each(known.open_lines[hook]).map(|line| (1, own.of_line[line][hook])));
            for count in each(known.counts[hook]) {
                weights[side][count] = own.count_of_line[hook][count]
                    * sums.chance(count - usize::from(known.fills[hook]));
            }
        }
        for (side, known) in board.sides.iter().enumerate() {
            let (own, sums, other) =
                (&mut self.sides[side], &mut self.sums[side], &weights[1 - side]);
            for count in each(known.counts[hook]) {
                let (more, support) = (
                    count - usize::from(known.fills[hook]),
                    other[hook - count] + other[hook + 1 - count],
                );
                own.count_of_hook[hook][count] = sums.chance(more) * support;
                sums.reward(more, own.count_of_line[hook][count] * support);
            }
            sums.judge(known.open_lines[hook], |line, chance| {
                blend(&mut own.of_hook[line][hook], chance)
            });
        }
    }
}

/// Moving only half way keeps the opinions from swinging.
fn blend(old: &mut f64, new: f64) {
    if new.is_finite() {
        *old = (*old + new.clamp(DOUBT, 1.0 - DOUBT)) / 2.0;
    }
}

/// The sum of items that are each present by chance.
#[derive(Default)]
struct Knapsack {
    /// Each item's number, its chance, and where the sums of the items before it start in `sums`.
    items: Vec<(usize, f64, usize)>,
    /// The chance of each sum of no item, then of the first item, of the first two, and so on.
    sums: Vec<f64>,
    /// What each sum of all items is worth.
    rewards: Vec<f64>,
}

impl Knapsack {
    fn add_up(&mut self, items: impl Iterator<Item = (usize, f64)>) {
        self.items.clear();
        self.sums.clear();
        self.sums.push(1.0);
        let mut start = 0;
        for (number, chance) in items {
            self.items.push((number, chance, start));
            let end = self.sums.len();
            self.sums.resize(2 * end - start + number, 0.0);
            let (old, new) = self.sums[start..].split_at_mut(end - start);
            new.iter_mut().zip(&*old).for_each(|(new, old)| *new = old * (1.0 - chance));
            new[number..].iter_mut().zip(&*old).for_each(|(new, old)| *new += old * chance);
            start = end;
        }
        self.rewards.clear();
        self.rewards.resize(self.sums.len() - start, 0.0);
    }

    fn chance(&self, sum: usize) -> f64 {
        self.sums.get(self.sums.len() - self.rewards.len() + sum).copied().unwrap_or(0.0)
    }

    fn reward(&mut self, sum: usize, worth: f64) {
        self.rewards.get_mut(sum).into_iter().for_each(|reward| *reward = worth);
    }

    /// Tells each item, which `names` lists, what share of the reward goes with its being present.
    fn judge(&mut self, mut names: u32, mut tell: impl FnMut(usize, f64)) {
        for &(number, chance, start) in self.items.iter().rev() {
            let (mut absent, mut present, length) = (0.0, 0.0, self.rewards.len() - number);
            for (sum, before) in self.sums[start..][..length].iter().enumerate() {
                let (without, with) = (self.rewards[sum], self.rewards[sum + number]);
                (absent, present) = (absent + before * without, present + before * with);
                self.rewards[sum] = without * (1.0 - chance) + with * chance;
            }
            self.rewards.truncate(length);
            tell(names.ilog2() as usize, present / (absent + present));
            names ^= 1 << names.ilog2();
        }
    }
}
