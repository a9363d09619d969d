//! A puzzle as an exact cover: the candidates that its clues leave, and the groups that must each have one.
//!
//! A *group* is a cell, or a digit in a unit. The cells have the first numbers, and each unit's digits follow.

use crate::grid::{Shape, values_in};

/// A candidate's place in one of its groups.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat(u32);

impl Seat {
    fn new(group: usize, index: u32) -> Self {
        Self(group as u32 * 64 + index)
    }

    #[inline(always)]
    pub fn group(self) -> usize {
        self.0 as usize / 64
    }

    /// The candidate as a set of the group's members.
    #[inline(always)]
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// A digit in a cell.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: u16,
    pub digit: u8,
}

/// Its memory is used again from one puzzle to the next.
#[derive(Default)]
pub(super) struct Cover {
    pub candidates: Vec<Candidate>,
    /// The groups that no clue has settled.
    pub open: Vec<u32>,
    /// Each candidate's seats in its cell, row, column and region. Without regions, the last is the first again.
    usual_seats: Vec<[Seat; 4]>,
    /// Each candidate's seats in the units of further rules.
    further_seats: Lists<Seat>,
    /// The members of each group.
    members: Lists<u32>,
    /// For each candidate, those with its digit in its cell's loose peers.
    loose_rivals: Lists<u32>,
}

/// Lists that lie end to end.
#[derive(Default)]
struct Lists<T> {
    items: Vec<T>,
    /// Where each starts and ends.
    spans: Vec<[u32; 2]>,
}

impl<T> Lists<T> {
    fn clear(&mut self) {
        self.items.clear();
        self.spans.clear();
    }

    fn push(&mut self, list: impl Iterator<Item = T>) {
        let start = self.items.len() as u32;
        self.items.extend(list);
        self.spans.push([start, self.items.len() as u32]);
    }

    /// It is empty if there is no such list.
    #[inline(always)]
    fn get(&self, index: usize) -> &[T] {
        self.spans.get(index).map_or(&[], |&[start, end]| &self.items[start as usize..end as usize])
    }
}

/// The number of the group of a digit in a unit.
pub(super) fn group_of(shape: &Shape, unit: usize, digit: usize) -> usize {
    shape.cells() + unit * shape.size() + digit
}

impl Cover {
    /// `masks` has the candidates of each cell. Its clues do not clash.
    pub fn load(&mut self, shape: &Shape, masks: &[u64]) {
        let mut used = vec![0; shape.units().len()];
        for (cell, &mask) in masks.iter().enumerate().filter(|(_, mask)| mask.is_power_of_two()) {
            shape.units_of(cell).for_each(|unit| used[unit] |= mask);
        }
        self.candidates.clear();
        self.open.clear();
        self.usual_seats.clear();
        self.further_seats.clear();
        let usual_units = if shape.has_regions() { 3 } else { 2 };
        let has_further_units = used.len() > usual_units * shape.size();
        let mut sizes = vec![0; group_of(shape, used.len(), 0)];
        let mut take_seat = |group: usize| {
            sizes[group] += 1;
            Seat::new(group, sizes[group] - 1)
        };
        for (cell, &mask) in masks.iter().enumerate().filter(|(_, mask)| !mask.is_power_of_two()) {
            self.open.push(cell as u32);
            let taken = shape
                .units_of(cell)
                .fold(shape.taken_by_loose_peers(cell, masks), |all, unit| all | used[unit]);
            for digit in values_in(mask & !taken) {
                self.candidates.push(Candidate { cell: cell as u16, digit: digit as u8 });
                let mut usual = [take_seat(cell); 4];
                let mut in_units =
                    shape.units_of(cell).map(|unit| take_seat(group_of(shape, unit, digit)));
                usual[1..=usual_units]
                    .iter_mut()
                    .zip(&mut in_units)
                    .for_each(|(seat, own)| *seat = own);
                self.usual_seats.push(usual);
                if has_further_units {
                    self.further_seats.push(in_units);
                }
            }
        }
        for (unit, used) in used.iter().enumerate() {
            self.open.extend(
                values_in(shape.all_values() & !used)
                    .map(|digit| group_of(shape, unit, digit) as u32),
            );
        }
        self.list_members(&sizes);
        self.list_loose_rivals(shape);
    }

    fn list_members(&mut self, sizes: &[u32]) {
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        sizes.iter().for_each(|&size| members.push(std::iter::repeat_n(0, size as usize)));
        for candidate in 0..self.candidates.len() as u32 {
            self.for_each_seat(candidate, |seat| {
                let [start, _] = members.spans[seat.group()];
                members.items[(start + seat.bit().trailing_zeros()) as usize] = candidate;
            });
        }
        self.members = members;
    }

    fn list_loose_rivals(&mut self, shape: &Shape) {
        self.loose_rivals.clear();
        for &Candidate { cell, digit } in self.candidates.iter().filter(|_| shape.has_loose_peers())
        {
            let in_peers =
                shape.loose_peers(cell.into()).flat_map(|peer| self.members.get(peer)).copied();
            self.loose_rivals
                .push(in_peers.filter(|&other| self.candidates[other as usize].digit == digit));
        }
    }

    pub fn groups(&self) -> usize {
        self.members.spans.len()
    }

    #[inline(always)]
    pub fn usual_seats(&self, candidate: u32) -> [Seat; 4] {
        self.usual_seats[candidate as usize]
    }

    #[inline(always)]
    pub fn further_seats(&self, candidate: u32) -> &[Seat] {
        self.further_seats.get(candidate as usize)
    }

    /// One seat may come twice.
    #[inline(always)]
    pub fn for_each_seat(&self, candidate: u32, mut visit: impl FnMut(Seat)) {
        for seat in self.usual_seats[candidate as usize] {
            visit(seat);
        }
        for &seat in self.further_seats.get(candidate as usize) {
            visit(seat);
        }
    }

    /// The seats of `candidate`, for a caller whose work on each is too long to be repeated in the code.
    #[inline(always)]
    pub fn seats(&self, candidate: u32) -> impl Iterator<Item = &Seat> {
        self.usual_seats[candidate as usize]
            .iter()
            .chain(self.further_seats.get(candidate as usize))
    }

    #[inline(always)]
    pub fn members(&self, group: usize) -> &[u32] {
        self.members.get(group)
    }

    #[inline(always)]
    pub fn loose_rivals(&self, candidate: u32) -> &[u32] {
        self.loose_rivals.get(candidate as usize)
    }
}
