//! Proving by a count that no solution exists.
//!
//! Give each group a number, and each candidate the sum of the numbers of its groups. A solution meets each group
//! once, so its candidates add up to the total of all numbers. If even the best candidate of each cell falls short
//! of that total, there is no solution. Such numbers express arguments like "these rows need more places for
//! their digits than those boxes have", which span too many units for any one matching.
//!
//! To find them, each candidate gets a share, and each group in turn scales its members' shares to add up to one.
//! If that cannot settle, some groups keep scaling up and others down, and those drifts are the numbers. They are
//! checked in integers, so a rounding error can cost a proof but never give a wrong one.

use std::ops::ControlFlow::{self, Continue};

use super::cover::Cover;
use super::trail::Trail;
use crate::grid::values_in;
use crate::solver::goal::End;
use crate::solver::search::Search;

/// A drift is rounded to a multiple of one part in so many.
const PRECISION: f64 = 1e6;

/// A share stays above this, so that it can recover, and never is a slow subnormal number.
const LEAST_SHARE: f64 = 1e-100;

/// Whether up to `rounds` of scaling prove that `trail`, on which no single is left, leads to no solution. The
/// first `cells` groups are the cells. It breaks if `search` runs out of time.
pub(super) fn is_impossible(
    cover: &Cover,
    trail: &Trail,
    cells: usize,
    rounds: usize,
    search: &mut Search<'_, '_>,
) -> ControlFlow<End, bool> {
    let members_left = |group: usize| {
        values_in(trail.left[group]).map(move |index| cover.members(group)[index] as usize)
    };
    let open = (0..cover.groups()).filter(|&group| trail.sizes[group] > 1);
    let groups: Vec<Vec<usize>> = open.clone().map(|group| members_left(group).collect()).collect();
    let open_cells = open.take_while(|&group| group < cells).count();

    let (mut shares, mut drifts) = (vec![1.0; cover.candidates.len()], vec![0.0; groups.len()]);
    for round in 1..=rounds {
        search.spend(0)?;
        for (members, drift) in groups.iter().zip(&mut drifts) {
            let factor = 1.0 / members.iter().map(|&member| shares[member]).sum::<f64>();
            members
                .iter()
                .for_each(|&member| shares[member] = (shares[member] * factor).max(LEAST_SHARE));
            *drift += factor.ln();
        }
        // The early rounds are dominated by the shares that do settle, so each try forgets those before the last.
        if round.is_power_of_two() || round == rounds {
            if falls_short(&groups, open_cells, &drifts, shares.len()) {
                return Continue(true);
            }
            drifts.fill(0.0);
        }
    }
    Continue(false)
}

fn falls_short(groups: &[Vec<usize>], cells: usize, drifts: &[f64], candidates: usize) -> bool {
    let (mut sums, mut total) = (vec![0i128; candidates], 0i128);
    for (members, drift) in groups.iter().zip(drifts) {
        let number = i128::from((drift * PRECISION) as i64);
        members.iter().for_each(|&member| sums[member] += number);
        total += number;
    }
    let best_of =
        |members: &Vec<usize>| members.iter().map(|&member| sums[member]).max().unwrap_or(0);
    groups[..cells].iter().map(best_of).sum::<i128>() < total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Grid, Shape};
    use crate::solver::{Goal, run_search};

    /// Whether the count refutes a 6x6 Latin square whose first three rows and columns cross in cells that can only
    /// hold `digits`.
    fn is_refuted(digits: &[u8]) -> bool {
        let mut grid = Grid::new(Shape::latin(6).unwrap());
        (0..9).for_each(|cell| {
            grid.set_candidates((cell / 3, cell % 3), digits.iter().copied()).unwrap()
        });
        // The last three rows and columns cross in cells that cannot hold a 1.
        (0..9).for_each(|cell| grid.set_candidates((3 + cell / 3, 3 + cell % 3), 2..=6).unwrap());
        let (mut cover, mut trail, mut is_refuted) = (Cover::default(), Trail::default(), false);
        cover.load(grid.shape(), grid.masks());
        assert!(trail.start(&cover).is_ok() && trail.apply_rules(&cover).is_ok());
        run_search(&Goal::UNIQUE, "", 0, &mut None, |search| {
            is_refuted = is_impossible(&cover, &trail, 36, 256, search)?;
            Continue(())
        });
        is_refuted
    }

    /// A digit is as often in one of the two corners as in the other. Three digits fill the first, so 1 is not one.
    #[test]
    fn it_refutes_a_grid_by_its_corners_and_spares_one_that_has_solutions() {
        assert!(is_refuted(&[1, 2, 3]));
        assert!(!is_refuted(&[2, 3, 4]) && !is_refuted(&[1, 2, 3, 4]));
    }
}
