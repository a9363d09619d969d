//! The patterns that run inside a dynamic chain: locked candidates, hidden pairs, naked pairs and X-wings.
//!
//! A finding only counts if it needs a removal that the assumption has caused. So the search starts from the constraints that have shrunk.

use super::inner::InnerFinding;
use super::marks::{BOXES, COLUMNS, CONSTRAINTS, Marks, ROWS, constraint, members};
use crate::grid::{CELLS, values_in};
use crate::human::board::has_two;
use crate::human::explainer::cells::{
    CELLS_OF, UNIT_ORDER, cell_at, crossings, crossings_through, units_of,
};

/// The findings of the first pattern that has any. `marks` are what an assumption has left of `start`.
pub(super) fn find_patterns(marks: &Marks, start: &Marks) -> Vec<InnerFinding> {
    let (mut shrunk, mut count) = ([0_u16; CONSTRAINTS + 1], 0);
    for (constraint, (&left, &before)) in marks.0.iter().zip(&start.0).enumerate() {
        shrunk[count] = constraint as u16;
        count += usize::from((left != before) & IS_SMALL[usize::from(left) % 512]);
    }
    let (cells, of_units) =
        shrunk[..count].split_at(shrunk[..count].partition_point(|&it| usize::from(it) < CELLS));
    let mut search = Search { marks, start, found: Vec::new() };
    search.locked_candidates(of_units);
    if search.found.is_empty() {
        search.hidden_pairs(of_units);
    }
    if search.found.is_empty() {
        search.naked_pairs(cells);
    }
    if search.found.is_empty() {
        search.x_wings(of_units);
    }
    search.found
}

/// For each set of places, whether a pattern can use it: it has two, or three that lie in one row or column of a box.
static IS_SMALL: [bool; 512] = {
    let (mut is_small, mut places) = ([false; 512], 0_usize);
    while places < 512 {
        let lowest = places >> (places.trailing_zeros() % 9);
        is_small[places] = places.count_ones() == 2 || lowest == 0b111 || lowest == 0b100_1001;
        places += 1;
    }
    is_small
};

/// The unit and the digit of a constraint that is not a cell's.
fn unit_and_digit(constraint: u16) -> (usize, usize) {
    let index = usize::from(constraint) - CELLS;
    (index / 9, index % 9)
}

struct Search<'a> {
    marks: &'a Marks,
    start: &'a Marks,
    found: Vec<InnerFinding>,
}

impl Search<'_> {
    fn add(&mut self, technique: &'static str, removals: Vec<usize>, basis: Vec<usize>) {
        if !basis.is_empty() {
            self.found.push(InnerFinding { technique, removals, basis, chain: (0, 0) });
        }
    }

    fn locked_candidates(&mut self, shrunk: &[u16]) {
        let (crossings, mut hits) = (crossings(), Vec::new());
        for &base in shrunk {
            let ((unit, digit), places) = (unit_and_digit(base), self.marks.0[usize::from(base)]);
            for index in crossings_through(unit, places.trailing_zeros() as usize) {
                let crossing = &crossings[index];
                let beyond =
                    self.marks.0[constraint(crossing.other, digit)] & !crossing.other_places as u16;
                if (places & !crossing.own_places as u16 == 0) & (beyond != 0) {
                    hits.push((index, digit, beyond));
                }
            }
        }
        hits.sort_unstable();
        hits.dedup();
        for (index, digit, beyond) in hits {
            let crossing = &crossings[index];
            let base = constraint(crossing.unit, digit);
            let basis = members(base, self.start.0[base] & !crossing.own_places as u16);
            let removals = members(constraint(crossing.other, digit), beyond);
            self.add("locked-candidates", removals.collect(), basis.collect());
        }
    }

    fn hidden_pairs(&mut self, shrunk: &[u16]) {
        let units = shrunk.iter().fold(0_u32, |units, &own| {
            let (unit, _) = unit_and_digit(own);
            units | u32::from(self.has_twin(own, |digit| constraint(unit, digit))) << unit
        });
        for unit in UNIT_ORDER.into_iter().filter(|unit| units >> unit & 1 == 1) {
            if self.blanks_in(unit) > 4 {
                self.pairs(
                    "hidden-pair",
                    |digit| constraint(unit, digit),
                    |index| cell_at(unit, index),
                );
            }
        }
    }

    fn naked_pairs(&mut self, shrunk: &[u16]) {
        let mut units = 0_u32;
        for &cell in shrunk {
            for unit in units_of(cell.into()) {
                units |=
                    u32::from(self.has_twin(cell, |index| CELLS_OF[unit][index].into())) << unit;
            }
        }
        for unit in UNIT_ORDER.into_iter().filter(|unit| units >> unit & 1 == 1) {
            if self.blanks_in(unit) >= 4 {
                self.pairs(
                    "naked-pair",
                    |index| cell_at(unit, index),
                    |digit| constraint(unit, digit),
                );
            }
        }
    }

    fn x_wings(&mut self, shrunk: &[u16]) {
        // For rows and for columns, the digits to look at.
        let mut digits = [0; 2];
        for &own in shrunk.iter().take_while(|&&it| usize::from(it) < constraint(BOXES, 0)) {
            let (line, digit) = unit_and_digit(own);
            let parallel = |other| constraint(line / 9 * 9 + other, digit);
            digits[line / 9] |= u64::from(self.has_twin(own, parallel)) << digit;
        }
        for (bases, covers) in [(COLUMNS, ROWS), (ROWS, COLUMNS)] {
            for digit in values_in(digits[bases / 9]) {
                let is_open = |&unit: &usize| self.marks.0[constraint(unit, digit)] != 0;
                if (BOXES..BOXES + 9).filter(is_open).count() >= 4 {
                    self.pairs(
                        "x-wing",
                        |line| constraint(bases + line, digit),
                        |line| constraint(covers + line, digit),
                    );
                }
            }
        }
    }

    /// Whether another of the nine constraints of its `group` has the same options as `own`.
    #[inline]
    fn has_twin(&self, own: u16, group: impl Fn(usize) -> usize) -> bool {
        let options = self.marks.0[usize::from(own)];
        (0..9).map(|index| u8::from(self.marks.0[group(index)] == options)).sum::<u8>() > 1
    }

    /// A cell that an assumption has left with one candidate still counts as blank.
    fn blanks_in(&self, unit: usize) -> usize {
        CELLS_OF[unit].iter().filter(|&&cell| self.start.0[usize::from(cell)] != 0).count()
    }

    /// Nine constraints of one kind, the bases, cross nine of another, the covers. Two bases that have the same two
    /// options take those two covers from all other bases.
    fn pairs(
        &mut self,
        technique: &'static str,
        base: impl Fn(usize) -> usize,
        cover: impl Fn(usize) -> usize,
    ) {
        let (marks, start) = (self.marks, self.start);
        let all: [u16; 9] = std::array::from_fn(|index| marks.0[base(index)]);
        for second in 1..9 {
            let options = all[second];
            let twins =
                (0..9).fold(0, |twins, first| twins | u64::from(all[first] == options) << first);
            let earlier = if has_two(options.into()) { (1 << second) - 1 } else { 0 };
            for first in values_in(twins & earlier) {
                let others = !(1 << first | 1 << second);
                let covers = || values_in(options.into()).map(&cover);
                if covers().any(|cover| marks.0[cover] & others != 0) {
                    let removals =
                        covers().flat_map(|cover| members(cover, marks.0[cover] & others));
                    let bases = [first, second].into_iter().map(&base);
                    let basis = bases.flat_map(|base| members(base, marks.lost_since(start, base)));
                    self.add(technique, removals.collect(), basis.collect());
                }
            }
        }
    }
}
