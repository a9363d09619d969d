//! The steps of a solving path as sentences.
//!
//! Each sentence is a technique, a colon, a reason, and `, so` with the conclusion. A conclusion is a placement such as
//! `r1c2 is 3`, or removals such as `r1c2 and r1c3 are not 4; r2c2 is not 5`.

use std::fmt::Display;

use super::step::{Candidate, Link, Step};
use crate::grid::Symbols;

/// Writes steps with the digits of one puzzle.
pub(super) struct Narrator<'a>(pub &'a Symbols);

impl Narrator<'_> {
    /// The sentence of `step`. Those of the steps that lead up to it come first.
    pub fn tell(&self, step: &Step) -> String {
        let mut sentences: Vec<String> = step.steps.iter().map(|it| self.tell(it)).collect();
        let (title, reason) = (title(step.technique), self.reason(step));
        sentences.push(match self.conclusion(step) {
            Some(conclusion) => format!("{title}: {reason}, so {conclusion}."),
            None => format!("{title}: {reason}."),
        });
        sentences.join(" ")
    }

    fn digit(&self, value: u8) -> &str {
        self.0.or_blank(value)
    }

    fn reason(&self, step: &Step) -> String {
        let digits = |word| listed(step.values.iter().map(|&value| self.digit(value)), word);
        let cells = |word| listed(&step.cells, word);
        let (units, cover) = (listed(&step.units, "and"), listed(&step.cover, "and"));
        let kind = step.technique.rsplit_once('-').map_or("", |(kind, _)| kind);
        match (step.technique, kind) {
            ("hidden-single", _) => {
                format!("in {units}, only {} can be {}", cells("or"), digits("or"))
            }
            ("naked-single", _) => format!("{} has no other candidate", cells("and")),
            ("full-house", _) => format!("{} is the last blank of {units}", cells("and")),
            (
                "locked-candidates" | "pointing" | "claiming" | "x-wing" | "swordfish"
                | "jellyfish",
                _,
            ) => {
                format!("in {units}, {} can only be in {cover}", digits("and"))
            }
            ("direct-pointing" | "direct-claiming", _) => format!(
                "in {}, {} can only be in {cover}, which leaves it one place in {}",
                step.units[0],
                digits("and"),
                step.units[1]
            ),
            (_, "naked") => format!("in {units}, {} can only be {}", cells("and"), digits("or")),
            (_, "hidden") => format!("in {units}, only {} can be {}", cells("and"), digits("or")),
            (_, "direct-hidden") => format!(
                "in {units}, only {} can be {}, which leaves another digit one place",
                cells("and"),
                digits("or")
            ),
            (_, "unique") => {
                format!("{} would allow two solutions if they held only two digits", cells("and"))
            }
            ("bug", _) => format!(
                "without a third candidate in {}, there would be no single solution",
                cells("or")
            ),
            ("xy-wing" | "xyz-wing", _) => format!(
                "the pivot {} sees {}, and the three can only be {}",
                step.cells[0],
                listed(&step.cells[1..], "and"),
                digits("or")
            ),
            ("guess", _) => {
                format!("nothing else helps, and {} can be {}", cells("and"), digits("or"))
            }
            ("contradiction", _) if step.units.is_empty() => {
                format!("{} has no candidate left", cells("and"))
            }
            ("contradiction", _) => format!("{units} has no place left for {}", digits("and")),
            ("undo", _) => format!("the guess has failed, which empties {}", cells("and")),
            ("search", _) => "no technique helps".into(),
            _ if !step.links.is_empty() => self.chain(&step.links),
            _ => format!("the pattern is {} in {}", digits("and"), cells("and")),
        }
    }

    /// Each assumption with what follows from it. The reasons for the links are left out.
    fn chain(&self, links: &[Link]) -> String {
        let is_assumption = |link: &Link| link.from.is_empty() && link.by.is_none();
        let of_branch = |branch: &[Link]| {
            let facts: Vec<String> =
                branch.iter().map(|it| self.fact(it.candidate, it.holds)).collect();
            let last = &branch[branch.len() - 1];
            let is_opposite =
                |link: &Link| link.candidate == last.candidate && link.holds != last.holds;
            let end =
                if branch.iter().any(is_opposite) { ", which is a contradiction" } else { "" };
            match &facts[..] {
                [only] => format!("if {only}, then {only}"),
                _ => format!("if {}, then {}{end}", facts[0], facts[1..].join(", ")),
            }
        };
        links.chunk_by(|_, next| !is_assumption(next)).map(of_branch).collect::<Vec<_>>().join("; ")
    }

    fn fact(&self, Candidate { pos, value }: Candidate, holds: bool) -> String {
        format!("{pos} {} {}", if holds { "is" } else { "is not" }, self.digit(value))
    }

    /// What a placement removes has been told by the steps that lead up to it.
    fn conclusion(&self, step: &Step) -> Option<String> {
        if let Some(candidate) = step.place {
            let assumption = if step.technique == "guess" { "suppose " } else { "" };
            return Some(format!("{assumption}{}", self.fact(candidate, true)));
        }
        let mut removals = step.remove.clone();
        removals.sort_by_key(|it| (it.value, it.pos));
        let of_digit = |same: &[Candidate]| {
            let verb = if same.len() == 1 { "is" } else { "are" };
            let cells = listed(same.iter().map(|it| it.pos), "and");
            format!("{cells} {verb} not {}", self.digit(same[0].value))
        };
        let parts: Vec<String> =
            removals.chunk_by(|a, b| a.value == b.value).map(of_digit).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }
}

/// Such as `Hidden single` or `XY-wing`.
fn title(technique: &str) -> String {
    let mut title = match technique.split_once('-') {
        Some((letters @ ("x" | "y" | "xy" | "xyz"), rest)) => {
            format!("{}-{rest}", letters.to_uppercase())
        }
        _ if technique == "bug" => technique.to_uppercase(),
        _ => technique.replace('-', " "),
    };
    title[..1].make_ascii_uppercase();
    title
}

/// Such as `a, b and c`, where `and` is the `conjunction`.
pub(super) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}
