//! Grids in a spreadsheet, which writes an empty line just as it writes a row of blanks.
//!
//! The grids must be equally far apart. Each pair of gaps, above the first grid and between two, is
//! a reading. It fits if only empty rows and titles fall into its gaps. If several fit, those in
//! which clues clash, or a puzzle cannot be proper, are dropped, and exactly one must be left.

use super::rows::{Kind, Line};
use crate::format::error::{Gaps, Refusal};

/// No wider gap between grids is looked for.
const WIDEST_GAP: usize = 100;

/// The number of lines up to the first empty one.
pub(super) fn stretch_length(lines: &[Line<'_>]) -> usize {
    1 + lines[1..].iter().take_while(|line| line.gap == 0).count()
}

/// Whether two whole grids stand without an empty row, so that the sheet cannot have gaps.
fn has_touching_grids(lines: &[Line<'_>], size: usize) -> bool {
    lines
        .split(|line| matches!(line.kind, Kind::Void | Kind::Prose))
        .any(|run| run.len() >= 2 * size)
}

pub(super) struct Sheet<'a, 't> {
    pub lines: &'a [Line<'t>],
    pub size: usize,
    /// Whether it has more lines than these.
    pub goes_on: bool,
    /// Its gaps, if earlier lines have shown them.
    pub gaps_so_far: Option<Gaps>,
    pub given_gaps: Option<Gaps>,
}

pub(super) struct Reading {
    pub gaps: Gaps,
    /// The first line of each grid.
    pub starts: Vec<usize>,
}

impl Sheet<'_, '_> {
    /// `None` if the lines are no sheet, or if no reading fits.
    pub fn read(
        &self,
        has_no_clash: impl Fn(&[Line<'_>]) -> bool,
    ) -> Result<Option<Reading>, Refusal> {
        let (lines, size) = (self.lines, self.size);
        if self.gaps_so_far.is_none() && !lines.iter().any(|line| line.kind.is_doubtful()) {
            return Ok(None);
        }
        let mut fitting = self.fitting();
        if let Some(given) =
            self.given_gaps.and_then(|gaps| self.reading(self.gaps_so_far.unwrap_or(gaps)))
        {
            return Ok(Some(given));
        }
        let obeys_rules =
            |it: &Reading| it.starts.iter().all(|&start| has_no_clash(&lines[start..][..size]));
        // A row with one clue is easily taken for a number above a grid that has a row too many.
        let has_sure_top = |it: &Reading| {
            let drops_row = lines[..it.starts[0]]
                .iter()
                .any(|it| matches!(it.kind, Kind::Number(_) | Kind::Names));
            !drops_row || has_no_clash(&lines[it.starts[0]..][..size])
        };
        let is_plausible = |it: &Reading| obeys_rules(it) && !self.has_empty_pair(it);
        if fitting.len() > 1 && fitting.iter().any(is_plausible) {
            fitting.retain(is_plausible);
        }
        // Any rows at all can be cut into grids that touch, so that reading needs some proof. Rows
        // that divide evenly as they stand are enough, if there can be no gaps.
        let divides_evenly = |it: &Reading| {
            has_touching_grids(lines, size)
                && !self.goes_on
                && it.starts.len() * size == lines.len()
        };
        fitting.retain(|it| {
            it.gaps.between > 0 || it.starts.len() == 1 || divides_evenly(it) || obeys_rules(it)
        });
        match &fitting[..] {
            [first, second, ..] => Err(Refusal::TwoSpacings([first.gaps, second.gaps])),
            _ => Ok(fitting.pop().filter(has_sure_top)),
        }
    }

    /// Whether a band has two empty rows. They could trade places, so no proper puzzle has them.
    fn has_empty_pair(&self, reading: &Reading) -> bool {
        let grids = reading.starts.iter().map(|&start| &self.lines[start..][..self.size]);
        let mut bands = grids.flat_map(|grid| grid.chunks(self.size.isqrt()));
        bands.any(|band| band.iter().filter(|row| row.kind == Kind::Void).count() > 1)
    }

    /// The readings that fit, and that differ in their grids.
    fn fitting(&self) -> Vec<Reading> {
        if let Some(gaps) = self.gaps_so_far {
            return self.reading(gaps).into_iter().collect();
        }
        let mut gaps = self.lines.split(|line| !is_filler(line)).map(<[_]>::len);
        let top = gaps.next().unwrap_or(0);
        let widest = gaps.max().unwrap_or(0).min(WIDEST_GAP);
        let mut all: Vec<Reading> = Vec::new();
        for above in (top + 1).saturating_sub(self.size)..=top {
            for reading in (0..=widest).filter_map(|between| self.reading(Gaps { above, between }))
            {
                if all.iter().all(|other| other.starts != reading.starts) {
                    all.push(reading);
                }
            }
        }
        all
    }

    fn reading(&self, gaps: Gaps) -> Option<Reading> {
        let (lines, size) = (self.lines, self.size);
        let last = lines.iter().rposition(|line| !matches!(line.kind, Kind::Void | Kind::Prose))?;
        let (mut starts, mut between) = (Vec::new(), Vec::new());
        let (mut end, mut start) = (0, gaps.above);
        while end <= last {
            let gap = &lines[end..start.min(lines.len())];
            if !gap.iter().all(is_filler) {
                return None;
            }
            let Some(grid) = lines.get(start..start.saturating_add(size)) else {
                if self.goes_on { break } else { return None }
            };
            if grid.iter().any(|it| it.kind == Kind::Prose)
                || grid.iter().all(|it| it.kind == Kind::Void)
            {
                return None;
            }
            between.push(gap);
            starts.push(start);
            end = start + size;
            start = end.saturating_add(gaps.between);
        }
        (!starts.is_empty() && self.are_titles(&between)).then_some(Reading { gaps, starts })
    }

    /// Whether the written rows in `gaps` can all be titles. Those stand equally far above their
    /// grids. Rows that may be numbers or names must stand above every grid, and numbers count up
    /// from 0 or 1.
    fn are_titles(&self, gaps: &[&[Line<'_>]]) -> bool {
        let gaps = &gaps[usize::from(self.gaps_so_far.is_some())..];
        let distance = |gap: &&[Line<'_>]| gap.iter().rev().position(|it| it.kind != Kind::Void);
        // A title at the very top is not among the lines.
        let first = gaps.first().map(|gap| distance(gap).unwrap_or(gap.len()));
        let is_even = gaps.iter().filter_map(distance).all(|distance| Some(distance) == first);

        let offsets = (0..).zip(gaps).flat_map(|(index, gap)| {
            gap.iter().filter_map(move |line| match line.kind {
                Kind::Number(number) => Some(i32::from(number) - index),
                _ => None,
            })
        });
        let has_later_names =
            gaps.iter().skip(1).any(|gap| gap.iter().any(|it| it.kind == Kind::Names));
        let needs_all = has_later_names || offsets.clone().next().is_some();
        let has_all = gaps.iter().all(|gap| distance(gap).is_some());
        let counts_up = offsets.clone().min() == offsets.clone().max();
        let starts_low = self.gaps_so_far.is_some() || offsets.max() <= Some(1);
        is_even && counts_up && starts_low && (has_all || !needs_all)
    }
}

fn is_filler(line: &Line<'_>) -> bool {
    line.kind.is_doubtful() || line.kind == Kind::Prose
}
