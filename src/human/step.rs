//! One step of a solving path, and its JSON.

use std::fmt::{self, Display, Formatter};

use crate::grid::{Pos, Unit};

/// A value in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// The cell.
    pub pos: Pos,
    /// From 1 to the grid's size.
    pub value: u8,
}

/// One inference of a chain. The first is an assumption.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// What it is about.
    pub candidate: Candidate,
    /// Whether the candidate would be true. If so, all its rivals in `unit` would be false. If not,
    /// one of them would be true.
    pub holds: bool,
    /// Where those rivals are. `None` is the candidate's own cell.
    pub unit: Option<Unit>,
    /// The technique that rules out the candidate, if that is used inside a chain. `unit` then means nothing.
    pub by: Option<&'static str>,
    /// The indices of the links that say so about the rivals, or that the technique needs. An assumption has none.
    pub from: Vec<usize>,
}

/// One step of a [`Trace`](crate::Trace). It prints as JSON, with rows and columns from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// That of a [`Rating`](crate::Rating), or else `guess`, `contradiction` or `undo`.
    pub technique: &'static str,
    /// What it fills in. The value then leaves the cell's peers, which `remove` does not list.
    pub place: Option<Candidate>,
    /// What it rules out.
    pub remove: Vec<Candidate>,
    /// The cells of its pattern. A wing's pivot comes first. For `undo`, the cells that it empties.
    pub cells: Vec<Pos>,
    /// The values of its pattern.
    pub values: Vec<u8>,
    /// The units that hold its pattern.
    pub units: Vec<Unit>,
    /// For locked candidates and fish, the crossing units that lose the value.
    pub cover: Vec<Unit>,
    /// For a chain, its inferences in order.
    pub links: Vec<Link>,
    /// After [`Trace::by_placement`](crate::Trace::by_placement), the steps that led up to it.
    pub steps: Vec<Step>,
    /// [`Step::score`] in tenths.
    pub(crate) tenths: Option<u8>,
}

impl Step {
    /// Its score, in a trace on Sudoku Explainer's scale.
    pub fn score(&self) -> Option<f64> {
        self.tenths.map(|tenths| f64::from(tenths) / 10.0)
    }

    pub(super) fn scored(self, technique: &'static str, tenths: u8) -> Self {
        Self { technique, tenths: Some(tenths), ..self }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{{\"technique\": \"{}\"", self.technique)?;
        if let Some(score) = self.score() {
            write!(f, ", \"score\": {score:.1}")?;
        }
        write_list(f, ", \"place\"", self.place.as_slice(), write_candidate)?;
        write_list(f, ", \"remove\"", &self.remove, write_candidate)?;
        write_list(f, ", \"because\": {\"cells\"", &self.cells, |f, pos| {
            write!(f, "[{}, {}]", pos.row as u128 + 1, pos.column as u128 + 1)
        })?;
        write_list(f, ", \"digits\"", &self.values, |f, value| value.fmt(f))?;
        write_list(f, ", \"units\"", &self.units, write_unit)?;
        if !self.cover.is_empty() {
            write_list(f, ", \"cover\"", &self.cover, write_unit)?;
        }
        if !self.links.is_empty() {
            write_list(f, ", \"links\"", &self.links, write_link)?;
        }
        if !self.steps.is_empty() {
            write_list(f, ", \"steps\"", &self.steps, |f, step| step.fmt(f))?;
        }
        f.write_str("}}")
    }
}

/// Writes `key`, and then `items` as its value.
pub(super) fn write_list<T>(
    f: &mut Formatter<'_>,
    key: &str,
    items: &[T],
    write_item: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    write!(f, "{key}: [")?;
    for (index, item) in items.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write_item(f, item)?;
    }
    f.write_str("]")
}

fn write_candidate(f: &mut Formatter<'_>, Candidate { pos, value }: &Candidate) -> fmt::Result {
    write!(f, "[{}, {}, {value}]", pos.row as u128 + 1, pos.column as u128 + 1)
}

fn write_unit(f: &mut Formatter<'_>, unit: &Unit) -> fmt::Result {
    write!(f, "\"{unit}\"")
}

fn write_link(f: &mut Formatter<'_>, link: &Link) -> fmt::Result {
    f.write_str("{\"candidate\": ")?;
    write_candidate(f, &link.candidate)?;
    write!(f, ", \"holds\": {}, ", link.holds)?;
    match (link.by, &link.unit) {
        (Some(technique), _) => write!(f, "\"by\": \"{technique}\"")?,
        (None, Some(unit)) => write!(f, "\"in\": \"{unit}\"")?,
        (None, None) => f.write_str("\"in\": \"cell\"")?,
    }
    write_list(f, ", \"from\"", &link.from, |f, index| index.fmt(f))?;
    f.write_str("}")
}
