//! What the searches for chains find, and which finding wins.

use xxhash_rust::xxh3::xxh3_64;

use super::marks::{FACTS, Fact, Marks, members};

/// The kinds of finding. Of two with the same score and complexity, the earlier kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// It follows from a candidate's truth, and also from its falsehood.
    Double,
    X,
    Y,
    Mixed,
    Cell,
    Unit,
    Contradiction,
}

/// The finding with the least rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub tenths: u8,
    pub complexity: u32,
    pub kind: Kind,
}

impl Rank {
    pub const WORST: Self =
        Self { tenths: u8::MAX, complexity: u32::MAX, kind: Kind::Contradiction };

    /// The score is `base`, and a tenth for each of the thresholds 4, 6, 8, 12, 16, 24 and so on that the
    /// complexity less 2 exceeds.
    #[inline]
    pub fn new(base: u8, complexity: u32, kind: Kind) -> Self {
        let length = complexity.saturating_sub(3);
        let thresholds = match length.checked_ilog2() {
            Some(power @ 2..) => 2 * (power - 2) + 1 + (length >> (power - 1) & 1),
            _ => 0,
        };
        Self { tenths: base + thresholds as u8, complexity, kind }
    }
}

pub(super) enum Conclusion {
    Fact(Fact),
    /// The candidates that a cycle removes.
    Removals(Vec<usize>),
}

/// One fact of a proof.
#[derive(Clone, Copy)]
pub(super) struct Inference {
    pub fact: Fact,
    /// The constraint that has no other candidate left, for a true fact that was derived in this way.
    pub last_of: Option<u16>,
}

pub(super) struct Finding {
    pub rank: Rank,
    pub conclusion: Conclusion,
    pub proof: Vec<Inference>,
    /// For a forcing chain, the last node of each branch.
    pub ends: Vec<End>,
}

/// A place in the pool of a [`Forcer`](super::Forcer), and a node of the consequences there.
pub(super) type End = (usize, usize);

impl Finding {
    pub fn new(rank: Rank, conclusion: Conclusion, proof: Vec<Inference>) -> Self {
        Self { rank, conclusion, proof, ends: Vec::new() }
    }

    /// The candidates that it rules out. For a true conclusion, they are the others of its cell.
    pub fn removals(&self, marks: &Marks) -> Vec<usize> {
        match &self.conclusion {
            Conclusion::Removals(candidates) => candidates.clone(),
            Conclusion::Fact(fact) if fact.holds() => {
                let candidate = fact.candidate();
                marks.members(candidate / 9).filter(|&other| other != candidate).collect()
            }
            Conclusion::Fact(fact) => vec![fact.candidate()],
        }
    }

    /// The candidates that `marks` have lost since `earlier`, and whose absence the proof needs.
    pub fn basis(&self, marks: &Marks, earlier: &Marks) -> Vec<usize> {
        let constraints = self.proof.iter().filter_map(|step| step.last_of.map(usize::from));
        constraints.flat_map(|it| members(it, marks.lost_since(earlier, it))).collect()
    }

    /// A number that two findings share if they are the same chain.
    pub fn identity(&self) -> u64 {
        let hashes = self.proof.iter().map(|step| xxh3_64(&step.fact.index().to_le_bytes()));
        hashes.fold(0, u64::wrapping_add)
    }
}

/// Collects findings, and tells a search which ones are still of use.
pub(super) struct Findings {
    list: Vec<Finding>,
    /// The rank that any finding must beat.
    bound: Rank,
    /// The rank of the best finding that is known to exist, if only the winner is wanted.
    limit: Rank,
    /// For each fact, the rank that a finding with that conclusion must beat. It is empty if only the winner is wanted.
    bounds: Vec<Rank>,
}

impl Findings {
    pub fn only_the_winner() -> Self {
        Self { list: Vec::new(), bound: Rank::WORST, limit: Rank::WORST, bounds: Vec::new() }
    }

    pub fn the_best_of_each_conclusion() -> Self {
        Self { bounds: vec![Rank::WORST; FACTS], ..Self::only_the_winner() }
    }

    fn keeps_only_the_winner(&self) -> bool {
        self.bounds.is_empty()
    }

    /// No worse finding is of any use.
    pub fn limit(&self) -> Rank {
        self.limit
    }

    /// Notes that a finding of this `rank` exists. Returns whether that has lowered the limit.
    pub fn expect(&mut self, rank: Rank) -> bool {
        let is_lower = self.keeps_only_the_winner() && rank < self.limit;
        if is_lower {
            self.limit = rank;
        }
        is_lower
    }

    #[inline]
    pub fn wants(&self, rank: Rank) -> bool {
        rank < self.bound && rank <= self.limit
    }

    #[inline]
    pub fn wants_fact(&self, rank: Rank, conclusion: Fact) -> bool {
        self.wants(rank) && self.bounds.get(conclusion.index()).is_none_or(|&bound| rank < bound)
    }

    /// `finding` must be wanted.
    pub fn add(&mut self, finding: Finding) {
        if self.keeps_only_the_winner() {
            (self.bound, self.limit) = (finding.rank, finding.rank);
        } else if let Conclusion::Fact(fact) = finding.conclusion {
            self.bounds[fact.index()] = finding.rank;
        }
        self.list.push(finding);
    }

    /// The winner comes first. Findings of one rank keep the order of the search.
    pub fn into_ranked(mut self) -> Vec<Finding> {
        self.list.sort_by_key(|finding| finding.rank);
        self.list
    }
}
