//! What is true and false so far, and why.
//!
//! Each group is a mask of the members that are not ruled out. So the rules need no clauses: a true candidate
//! clears the rest of its masks, and a mask with one bit makes that member true.

use super::cover::{Cover, Seat};
use super::literal::Literal;
use crate::grid::values_in;

/// Why a literal is true.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Reason {
    /// It is a decision, or its reason is no longer needed.
    #[default]
    None,
    /// This candidate is true, and excludes it.
    Rival(u32),
    /// All other members of this group are ruled out.
    Group(u32),
    /// All other literals of the clause that starts here are false.
    Clause(u32),
}

/// What cannot hold.
#[derive(Clone, Copy)]
pub(super) enum Failure {
    /// Two candidates that exclude each other are true.
    Rivals(u32, u32),
    /// All members of this group are ruled out.
    Group(u32),
    /// All literals of the clause that starts here are false.
    Clause(u32),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    /// The number of decisions that stood when the candidate got its value.
    pub level: u32,
    pub reason: Reason,
}

#[derive(Default)]
pub(super) struct Trail {
    /// For each group, the members that are not ruled out.
    pub left: Vec<u64>,
    /// For each group, the number of those.
    pub sizes: Vec<u8>,
    /// For each literal, whether it is known to be true.
    pub is_true: Vec<bool>,
    pub origins: Vec<Origin>,
    /// The true literals, in the order in which they became known.
    pub literals: Vec<Literal>,
    /// Where each level after the root starts among those. Its first literal is its decision.
    pub level_starts: Vec<usize>,
    /// The literals up to here have been shown to the clauses.
    pub shown_to_clauses: usize,
    /// The true candidates that have yet to rule out their rivals.
    new_truths: Vec<u32>,
    /// For each of the literals, which of its candidate's groups it has left with one member or none: a bit for each
    /// usual seat, and one for all further ones. The bits are cleared as those groups are looked at.
    ///
    /// A plain queue of groups is much slower. The address of each store would depend on a mask, and later loads
    /// would wait for it.
    narrowed: Vec<u8>,
    /// The literals up to here have no such bit.
    looked_at: usize,
    /// How many literals have been taken back. It measures the work so far.
    pub undone: usize,
}

impl Trail {
    /// Makes it the root of a search, with the singles that the cover starts with.
    pub fn start(&mut self, cover: &Cover) -> Result<(), Failure> {
        let all_of = |group: usize| ((1u128 << cover.members(group).len()) - 1) as u64;
        self.left.clear();
        self.left.extend((0..cover.groups()).map(all_of));
        self.sizes.clear();
        self.sizes.extend((0..cover.groups()).map(|group| cover.members(group).len() as u8));
        self.is_true.clear();
        self.is_true.resize(2 * cover.candidates.len(), false);
        self.origins.resize(cover.candidates.len(), Origin::default());
        self.literals.clear();
        self.level_starts.clear();
        self.shown_to_clauses = 0;
        self.new_truths.clear();
        self.narrowed.clear();
        self.narrowed.resize(cover.candidates.len() + 8, 0);
        self.looked_at = 0;
        self.undone = 0;
        cover.open.iter().try_for_each(|&group| self.place_single(cover, group as usize))
    }

    #[inline(always)]
    pub fn level(&self) -> usize {
        self.level_starts.len()
    }

    #[inline(always)]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.is_true[(!literal).index()]
    }

    #[inline(always)]
    pub fn origin(&self, literal: Literal) -> Origin {
        self.origins[literal.candidate() as usize]
    }

    /// Opens a level with `literal`.
    #[inline(always)]
    pub fn decide(&mut self, cover: &Cover, literal: Literal) {
        self.level_starts.push(self.literals.len());
        self.assign(cover, literal, Reason::None);
    }

    /// `literal` has no value yet.
    #[inline(always)]
    pub fn assign(&mut self, cover: &Cover, literal: Literal, reason: Reason) {
        self.note(literal, reason);
        if literal.rules_out() {
            self.leave_groups(cover, literal.candidate(), [usize::MAX; 4]);
        } else {
            self.new_truths.push(literal.candidate());
        }
    }

    #[inline(always)]
    fn note(&mut self, literal: Literal, reason: Reason) {
        self.is_true[literal.index()] = true;
        self.origins[literal.candidate() as usize] = Origin { level: self.level() as u32, reason };
        self.literals.push(literal);
    }

    /// Takes the candidate of the last literal out of its groups. For each usual seat, `met` has a group that is known
    /// to have a true member, and so need not be looked at.
    #[inline(always)]
    fn leave_groups(&mut self, cover: &Cover, candidate: u32, met: [usize; 4]) {
        let (left, sizes) = (&mut self.left[..], &mut self.sizes[..]);
        let mut leave = |seat: Seat, met: usize| {
            left[seat.group()] &= !seat.bit();
            let size = left[seat.group()].count_ones() as u8;
            sizes[seat.group()] = size;
            u8::from((size <= 1) & (seat.group() != met))
        };
        let [cell, row, column, region] = cover.usual_seats(candidate);
        let mut narrowed = leave(cell, met[0])
            | leave(row, met[1]) << 1
            | leave(column, met[2]) << 2
            | leave(region, met[3]) << 3;
        for &seat in cover.further_seats(candidate) {
            narrowed |= leave(seat, usize::MAX) << 4;
        }
        self.narrowed[self.literals.len() - 1] = narrowed;
    }

    /// Places naked and hidden singles until there are none.
    #[inline(always)]
    pub fn apply_rules(&mut self, cover: &Cover) -> Result<(), Failure> {
        loop {
            while let Some(candidate) = self.new_truths.pop() {
                self.rule_out_rivals(cover, candidate)?;
            }
            let first = self.looked_at;
            let Some(eight) =
                self.narrowed[first..].first_chunk_mut().filter(|_| first < self.literals.len())
            else {
                return Ok(());
            };
            self.looked_at = self.literals.len().min(first + 8);
            for bit in values_in(u64::from_le_bytes(std::mem::take(eight))) {
                let candidate = self.literals[first + bit / 8].candidate();
                match cover.usual_seats(candidate).get(bit % 8) {
                    Some(seat) => self.place_single(cover, seat.group())?,
                    None => cover
                        .further_seats(candidate)
                        .iter()
                        .try_for_each(|seat| self.place_single(cover, seat.group()))?,
                }
            }
        }
    }

    /// Makes the member of `group` true, if it has just one left.
    #[inline(always)]
    fn place_single(&mut self, cover: &Cover, group: usize) -> Result<(), Failure> {
        let left = self.left[group];
        if left == 0 {
            return Err(Failure::Group(group as u32));
        }
        let only = Literal::holds(cover.members(group)[left.trailing_zeros() as usize]);
        if left & (left - 1) == 0 && !self.is_true[only.index()] {
            self.assign(cover, only, Reason::Group(group as u32));
        }
        Ok(())
    }

    #[inline(always)]
    fn rule_out_rivals(&mut self, cover: &Cover, candidate: u32) -> Result<(), Failure> {
        let met = cover.usual_seats(candidate).map(Seat::group);
        for seat in cover.seats(candidate) {
            let members = cover.members(seat.group());
            for index in values_in(self.left[seat.group()] & !seat.bit()) {
                self.rule_out(cover, members[index], candidate, met)?;
            }
        }
        for &rival in cover.loose_rivals(candidate) {
            if !self.is_false(Literal::holds(rival)) {
                self.rule_out(cover, rival, candidate, met)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn rule_out(
        &mut self,
        cover: &Cover,
        rival: u32,
        true_one: u32,
        met: [usize; 4],
    ) -> Result<(), Failure> {
        if self.is_true[Literal::holds(rival).index()] {
            return Err(Failure::Rivals(true_one, rival));
        }
        self.note(Literal::is_out(rival), Reason::Rival(true_one));
        self.leave_groups(cover, rival, met);
        Ok(())
    }

    /// Takes back all levels after `level`.
    #[inline(always)]
    pub fn undo_to(&mut self, cover: &Cover, level: usize) {
        let Some(&start) = self.level_starts.get(level) else { return };
        let (left, sizes, is_true) =
            (&mut self.left[..], &mut self.sizes[..], &mut self.is_true[..]);
        for &literal in &self.literals[start..] {
            is_true[literal.index()] = false;
            // A true candidate has its bits anyway. Setting them again is quicker than telling the two apart.
            cover.for_each_seat(literal.candidate(), |seat| {
                left[seat.group()] |= seat.bit();
                sizes[seat.group()] = left[seat.group()].count_ones() as u8;
            });
        }
        self.narrowed[start..self.literals.len()].fill(0);
        self.undone += self.literals.len() - start;
        self.literals.truncate(start);
        self.level_starts.truncate(level);
        self.shown_to_clauses = start;
        self.new_truths.clear();
        self.looked_at = start;
    }
}
