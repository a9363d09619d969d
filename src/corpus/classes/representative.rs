//! One grid that all isomorphs of a grid agree on, for any shape.
//!
//! It follows the steps of the shape's symmetries. Each step settles one line, whose cells it can then read where
//! they cross the lines before it. Only the moves that give the least reading go on, so few are ever looked at.

use crate::grid::symmetries::{Move, crossing, identity, product};
use crate::grid::{Shape, values_in};

/// With more moves that read alike, the rest are dropped. That takes a nearly empty grid or a very regular one.
const MOST_BRANCHES: usize = 20_000;

pub(crate) struct Representative {
    /// The candidates of each cell.
    pub masks: Vec<u64>,
    /// If not, it is an isomorph of the grid, but perhaps not the one that the others arrive at.
    pub is_settled: bool,
}

struct Branch {
    lines: Move,
    labels: Labels,
}

/// The values that have been read so far, numbered from 1 in the order of their first appearance.
#[derive(Clone, Copy)]
struct Labels {
    of_digits: [u8; 64],
    count: u8,
}

impl Labels {
    /// What a cell reads as: its value's label, or else a higher number that tells how many candidates it has.
    fn read(&mut self, mask: u64) -> u8 {
        if !mask.is_power_of_two() {
            return 128 + mask.count_ones() as u8;
        }
        let label = &mut self.of_digits[mask.trailing_zeros() as usize];
        if *label == 0 {
            self.count += 1;
            *label = self.count;
        }
        *label
    }
}

impl Representative {
    /// `masks` has the candidates of each cell.
    pub fn of(shape: &Shape, masks: &[u64]) -> Self {
        let (size, steps) = (shape.size(), &shape.symmetries().steps);
        // A line's reading starts with its number of candidates, which tells most lines apart at once.
        let weights: Vec<u32> = (0..2 * size)
            .map(|line| shape.unit(line).map(|cell| masks[cell].count_ones()).sum())
            .collect();
        let mut branches = vec![Branch {
            lines: identity(2 * size),
            labels: Labels { of_digits: [0; 64], count: 0 },
        }];
        let (mut is_settled, mut reading) = (true, (0, Vec::new()));
        for (number, step) in steps.iter().enumerate() {
            let crossing_lines = steps[..number]
                .iter()
                .map(|it| it.line)
                .filter(|&line| (line < size) != (step.line < size));
            let (mut least, mut survivors) = ((u32::MAX, Vec::new()), Vec::new());
            for (branch, own) in
                branches.iter().flat_map(|branch| step.moves.iter().map(move |own| (branch, own)))
            {
                let (source, mut labels) =
                    (branch.lines[usize::from(own[step.line])], branch.labels);
                reading.0 = weights[usize::from(source)];
                if reading.0 > least.0 {
                    continue;
                }
                reading.1.clear();
                reading.1.extend(
                    crossing_lines
                        .clone()
                        .map(|line| labels.read(masks[crossing(size, source, branch.lines[line])])),
                );
                if reading < least {
                    least.clone_from(&reading);
                    survivors.clear();
                }
                if reading == least && survivors.len() <= MOST_BRANCHES {
                    survivors.push(Branch { lines: product(&branch.lines, own), labels });
                }
            }
            is_settled &= survivors.len() <= MOST_BRANCHES;
            branches = survivors;
        }
        let images = branches.iter().map(|branch| {
            let (rows, columns) = branch.lines.split_at(size);
            let of_row =
                |&row| columns.iter().map(move |&column| masks[crossing(size, row, column)]);
            relabelled(rows.iter().flat_map(of_row).collect(), shape)
        });
        Self { masks: images.min().unwrap_or_default(), is_settled }
    }
}

/// `masks` with the digits in the order of the cells that they can stand in.
fn relabelled(mut masks: Vec<u64>, shape: &Shape) -> Vec<u64> {
    let is_marked = |mask: &u64| *mask != shape.all_values();
    let mut digits: Vec<usize> = (0..shape.size()).collect();
    let places = |digit: usize| masks.iter().map(move |mask| mask >> digit & 1);
    digits.sort_by(|&one, &other| places(other).cmp(places(one)));
    let mut labels = [0; 64];
    digits.into_iter().enumerate().for_each(|(label, digit)| labels[digit] = label);
    for mask in masks.iter_mut().filter(|mask| is_marked(mask)) {
        *mask = values_in(*mask).fold(0, |image, digit| image | 1 << labels[digit]);
    }
    masks
}
