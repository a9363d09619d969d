//! From a step of a [`Trace`](ninefold::Trace) to what the page draws for it.

use ninefold::Unit;

use super::matrix::{CELLS, Matrix, candidate_at, cell_at, cells_of_unit};
use super::step::{Kind, Link, Step};
use super::wording;

/// The constraint that `step` is about, if it is about one digit in one unit.
pub(super) fn constraint_of(step: &ninefold::Step) -> Option<usize> {
    match (&step.units[..], &step.values[..]) {
        (&[unit], &[value]) => Some(CELLS + number_of(unit)? * 9 + usize::from(value) - 1),
        _ => None,
    }
}

/// `step` places nothing, and `matrix` is the state before it.
pub(super) fn elimination(step: &ninefold::Step, matrix: &Matrix) -> Step {
    let removed: Vec<usize> = step.remove.iter().map(|it| candidate_at(it.pos, it.value)).collect();
    let links = links_of(step);
    let text = wording::deduction(step, &links, &removed);
    let elimination = Step { kind: Kind::Reason, text, removed, links, ..Step::default() };
    if !elimination.links.is_empty() {
        return elimination;
    }
    let pattern = step
        .cells
        .iter()
        .flat_map(|&pos| step.values.iter().map(move |&value| candidate_at(pos, value)))
        .filter(|&candidate| matrix.is_open[candidate])
        .collect();
    let base = if step.units.is_empty() {
        step.cells.iter().copied().map(cell_at).collect()
    } else {
        cells_of(&step.units)
    };
    Step { focus: constraint_of(step), pattern, base, cover: cells_of(&step.cover), ..elimination }
}

fn links_of(step: &ninefold::Step) -> Vec<Link> {
    let candidates: Vec<usize> =
        step.links.iter().map(|it| candidate_at(it.candidate.pos, it.candidate.value)).collect();
    let links = step.links.iter().zip(&candidates).map(|(link, &candidate)| {
        let from: Vec<usize> = link.from.iter().map(|&earlier| candidates[earlier]).collect();
        let in_unit = link.unit.and_then(number_of).map(|unit| CELLS + unit * 9 + candidate % 9);
        let text = wording::link(link.holds, &from, in_unit.unwrap_or(candidate / 9));
        Link { candidate, holds: link.holds, from, text }
    });
    links.collect()
}

/// As [`cells_of_unit`] counts them. A classic grid has no other units.
fn number_of(unit: Unit) -> Option<usize> {
    match unit {
        Unit::Row(row) => Some(row),
        Unit::Column(column) => Some(9 + column),
        Unit::Box(square) => Some(18 + square),
        _ => None,
    }
}

fn cells_of(units: &[Unit]) -> Vec<usize> {
    units.iter().copied().filter_map(number_of).flat_map(cells_of_unit).collect()
}
