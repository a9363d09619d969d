//! The techniques, from the easiest.

use super::board::Board;
use super::patterns::{
    Finder, fish, hidden_single, hidden_subset, locked_candidates, naked_single, naked_subset, wing,
};
use super::refute::Rule;

pub(super) struct Technique {
    pub name: &'static str,
    pub level: u8,
    /// The score in tenths, by the length of a chain. The last holds for all longer ones.
    pub tenths: &'static [u8],
    pub method: Method,
}

pub(super) enum Method {
    Pattern(Finder),
    Trial(Rule),
}

const fn pattern(name: &'static str, level: u8, tenths: &'static [u8], find: Finder) -> Technique {
    Technique { name, level, tenths, method: Method::Pattern(find) }
}

const fn chain(name: &'static str, tenths: &'static [u8], rule: Rule) -> Technique {
    Technique { name, level: 3, tenths, method: Method::Trial(rule) }
}

pub(super) const LADDER: [Technique; 19] = [
    pattern("hidden-single", 1, &[12], hidden_single::<true>),
    pattern("hidden-single", 1, &[15], hidden_single::<false>),
    pattern("naked-single", 1, &[23], naked_single),
    pattern("locked-candidates", 2, &[26], locked_candidates::<true>),
    pattern("locked-candidates", 2, &[28], locked_candidates::<false>),
    pattern("naked-pair", 2, &[30], naked_subset::<2>),
    pattern("hidden-pair", 2, &[32], hidden_subset::<2>),
    pattern("naked-triple", 2, &[34], naked_subset::<3>),
    pattern("hidden-triple", 2, &[35], hidden_subset::<3>),
    pattern("naked-quad", 2, &[36], naked_subset::<4>),
    pattern("hidden-quad", 2, &[37], hidden_subset::<4>),
    pattern("x-wing", 2, &[38], fish::<2>),
    pattern("swordfish", 2, &[40], fish::<3>),
    pattern("jellyfish", 2, &[41], fish::<4>),
    pattern("xy-wing", 2, &[42], wing::<2>),
    pattern("xyz-wing", 2, &[44], wing::<3>),
    chain("x-chain", &[66, 66, 66, 67, 68, 69], Rule::XChain),
    chain("chain", &[71, 71, 71, 71, 72, 73, 74, 75, 76, 77, 78], Rule::Chain),
    chain("forcing-chain", &[82, 82, 82, 83, 83, 84, 85, 86, 87, 88, 89, 90], Rule::Forcing),
];

/// The first rungs, which place singles.
pub(super) const SINGLES: usize = 3;

/// The time of a search for chains grows with the sixth power of the size.
const LARGEST_SIZE_WITH_CHAINS: usize = 16;

/// How many rungs are tried on `board`, up to `level`.
pub(super) fn rungs_for(board: &Board, level: u8) -> usize {
    let level = if board.cover.size > LARGEST_SIZE_WITH_CHAINS { level.min(2) } else { level };
    LADDER.partition_point(|technique| technique.level <= level)
}

impl Technique {
    pub fn tenths_at(&self, length: usize) -> u8 {
        self.tenths[length.min(self.tenths.len() - 1)]
    }

    /// The longest chain that scores no more than `tenths`.
    pub fn longest_within(&self, tenths: u8) -> usize {
        match self.tenths.partition_point(|&own| own <= tenths) {
            all if all == self.tenths.len() => usize::MAX,
            lengths => lengths.saturating_sub(1),
        }
    }
}
