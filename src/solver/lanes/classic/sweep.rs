//! Propagation in all lanes at once, with a node in each.
//!
//! A sweep visits the nine boxes in turn, and each sees what the earlier ones have just found. It
//! goes along the diagonals. The three boxes of one share no chute, so the CPU overlaps their work.
//!
//! ```text
//! 0 3 6
//! 7 1 4
//! 5 8 2
//! ```

use fearless_simd::prelude::*;

use super::branch::{Soles, count_soles};
use super::node::{ByBox, TRIADS, Triads};
use super::rules::{Health, Lines, SOLVED_WEIGHT, Square, left_by_others, visit, weight_of};
use crate::solver::lanes::pace::Verdicts;
use crate::solver::lanes::vector::{LaneSet, Vector};

/// Runs two sweeps, and leaves what a guess needs in `soles`. Looking for triples in one of the two
/// finds nearly as much as in both.
#[inline(always)]
pub(super) fn propagate<V: Vector>(
    triads: &mut Triads<V>,
    marks: Option<&ByBox<Square<V>>>,
    soles: &mut ByBox<Soles<V>>,
) -> Verdicts {
    let first = Sweep::run::<true>(triads, marks, None);
    let last = Sweep::run::<false>(triads, marks, Some(soles));
    let (solved, dead) = last.solved_and_dead();
    let open = !dead & !solved;
    let change = first.weight - last.weight;
    let stalled = change.lanes_equal_to(0) & open;
    let slowed = (change - (first.first_six - last.first_six)).lanes_equal_to(0) & open;
    Verdicts { dead, solved, stalled, slowed }
}

/// Runs the three sweeps of an opening, and returns the solved lanes and the dead ones. A fourth
/// costs easy puzzles more than it saves the others.
#[inline(always)]
pub(super) fn propagate_clues<V: Vector>(triads: &mut Triads<V>) -> (LaneSet, LaneSet) {
    for _ in 0..2 {
        Sweep::run::<false>(triads, None, None);
    }
    Sweep::run::<false>(triads, None, None).solved_and_dead()
}

/// What a sweep saw. The compiler drops the parts that a caller does not read.
struct Survey<V> {
    /// Of all boxes.
    weight: V,
    /// The weight of those before the last diagonal.
    first_six: V,
    health: Health<V>,
}

impl<V: Vector> Survey<V> {
    /// Of two boxes in a chute, the later was filtered by the final triads of the earlier. So if each
    /// box is solved, no line has a clash.
    #[inline(always)]
    fn solved_and_dead(&self) -> (LaneSet, LaneSet) {
        let dead = self.health.dead().to_bitmask() as LaneSet;
        (self.weight.lanes_equal_to(9 * SOLVED_WEIGHT) & !dead, dead)
    }
}

struct Sweep<'a, V> {
    triads: &'a mut Triads<V>,
    marks: Option<&'a ByBox<Square<V>>>,
    soles: Option<&'a mut ByBox<Soles<V>>>,
    survey: Survey<V>,
}

impl<'a, V: Vector> Sweep<'a, V> {
    #[inline(always)]
    fn run<const TRIPLES: bool>(
        triads: &'a mut Triads<V>,
        marks: Option<&'a ByBox<Square<V>>>,
        soles: Option<&'a mut ByBox<Soles<V>>>,
    ) -> Survey<V> {
        let none = triads[0][0][0].filled(0);
        let survey = Survey { weight: none, first_six: none, health: Health::new(none.token()) };
        let mut sweep = Self { triads, marks, soles, survey };
        // The loop must stay one box long. Unrolled, it no longer fits the CPU's cache of decoded
        // instructions, and is a tenth slower.
        let (mut bands, mut stacks) = ([0, 3, 6], [0, 3, 6]);
        for nth in 0..9 {
            if nth == 6 {
                sweep.survey.first_six = sweep.survey.weight;
            }
            sweep.visit_box::<TRIPLES>(bands, stacks);
            bands = rotated(bands);
            stacks = if bands[0] == 0 { rotated(rotated(stacks)) } else { rotated(stacks) };
        }
        sweep.survey
    }

    /// `bands` and `stacks` are given by their first lines, and the box is in the first of each.
    #[inline(always)]
    fn visit_box<const TRIPLES: bool>(&mut self, bands: [usize; 3], stacks: [usize; 3]) {
        let (top, left) = (bands[0], stacks[0]);
        let (of_bands, of_stacks) =
            self.triads.as_flattened_mut().as_flattened_mut().split_at_mut(TRIADS / 2);
        let (across, down) = (&mut of_bands[3 * top..][..9], &mut of_stacks[3 * left..][..9]);
        let marks = self.marks.map(|marks| &marks.as_flattened()[top + left / 3]);
        let visited = visit::<TRIPLES, V>(narrowed(across, stacks), narrowed(down, bands), marks);

        across[left..][..3].copy_from_slice(&visited.rows);
        down[top..][..3].copy_from_slice(&visited.columns);
        self.survey.weight += weight_of(visited.rows, visited.columns);
        self.survey.health.note(&visited);
        if let Some(soles) = &mut self.soles {
            soles.as_flattened_mut()[top + left / 3] = match marks {
                Some(_) => count_soles::<true, V>(&visited.cells),
                None => count_soles::<false, V>(&visited.cells),
            };
        }
    }
}

/// The triads of `chute` that start at `own`, less what the other two boxes rule out.
#[inline(always)]
fn narrowed<V: Vector>(chute: &[V], [own, a, b]: [usize; 3]) -> Lines<V> {
    let lines_at = |start: usize| [chute[start], chute[start + 1], chute[start + 2]];
    left_by_others(lines_at(own), lines_at(a), lines_at(b))
}

#[inline(always)]
fn rotated([a, b, c]: [usize; 3]) -> [usize; 3] {
    [b, c, a]
}
