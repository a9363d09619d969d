//! The inferences by which a mark is refuted. `refute` only finds out that it is.

use std::collections::HashMap;

use super::board::Board;
use super::cover::Mark;
use super::refute::Rule;
use super::step::{Link, Step};
use crate::grid::Unit;

struct Fact {
    mark: Mark,
    holds: bool,
    /// Where the marks are that it follows from. `None` is its own cell.
    unit: Option<Unit>,
    from: Vec<usize>,
}

/// All that follows from an assumption, breadth first.
struct Inferences<'a> {
    board: &'a Board,
    rule: Rule,
    facts: Vec<Fact>,
    indices: HashMap<(Mark, bool), usize>,
}

/// The step that rules out `start`, if `rule` refutes it.
pub(super) fn refutation(board: &Board, rule: Rule, start: Mark) -> Option<Step> {
    let mut all = Inferences { board, rule, facts: Vec::new(), indices: HashMap::new() };
    all.add(Fact { mark: start, holds: true, unit: None, from: Vec::new() });
    for index in 0.. {
        let &Fact { mark, holds, .. } = all.facts.get(index)?;
        let opposite = all.indices.get(&(mark, !holds)).filter(|&&other| other < index);
        match opposite {
            Some(&other) if other == 0 || rule == Rule::Forcing => {
                return Some(all.step([other, index]));
            }
            _ => all.draw_from(index),
        }
    }
    None
}

impl Inferences<'_> {
    fn add(&mut self, fact: Fact) {
        self.indices.entry((fact.mark, fact.holds)).or_insert_with(|| {
            self.facts.push(fact);
            self.facts.len() - 1
        });
    }

    fn draw_from(&mut self, index: usize) {
        let (board, Fact { mark: own, holds, .. }) = (self.board, &self.facts[index]);
        let (own, holds, first) = (*own, *holds, self.rule.first_constraint(board));
        for constraint in board.cover.constraints_of(own).filter(|&it| it >= first) {
            let may_force = self.rule == Rule::Forcing || board.members(constraint).count() == 2;
            for mark in board.members(constraint).filter(|&mark| mark != own) {
                let from = match holds {
                    true => Some(vec![index]),
                    false if may_force => self.rivals_out(constraint, mark, index),
                    false => None,
                };
                if let Some(from) = from {
                    let unit = board
                        .cover
                        .unit_and_digit(constraint)
                        .map(|(unit, _)| board.cover.unit(unit));
                    self.add(Fact { mark, holds: !holds, unit, from });
                }
            }
        }
        for (cell, unit) in board.cover.shape.named_loose_peers(own.cell).filter(|_| holds) {
            let mark = Mark { cell, ..own };
            if board.has(mark) {
                self.add(Fact { mark, holds: false, unit: Some(unit), from: vec![index] });
            }
        }
    }

    /// The facts up to `last` that rule out all other members of `constraint`, if they do.
    fn rivals_out(&self, constraint: usize, mark: Mark, last: usize) -> Option<Vec<usize>> {
        let rivals = self.board.members(constraint).filter(|&rival| rival != mark);
        rivals.map(|it| self.indices.get(&(it, false)).copied().filter(|&at| at <= last)).collect()
    }

    /// It keeps only the facts that the two which contradict each other rest on.
    fn step(&self, ends: [usize; 2]) -> Step {
        let mut is_needed = vec![false; ends[1] + 1];
        for index in (0..is_needed.len()).rev() {
            is_needed[index] |= ends.contains(&index);
            if is_needed[index] {
                self.facts[index].from.iter().for_each(|&earlier| is_needed[earlier] = true);
            }
        }
        let kept: Vec<usize> = (0..is_needed.len()).filter(|&index| is_needed[index]).collect();
        let facts = || kept.iter().map(|&index| &self.facts[index]);
        let cover = &self.board.cover;
        let link = |fact: &Fact| Link {
            candidate: cover.candidate(fact.mark),
            holds: fact.holds,
            unit: fact.unit,
            by: None,
            from: fact.from.iter().map(|&index| kept.partition_point(|&it| it < index)).collect(),
        };
        Step {
            remove: vec![cover.candidate(self.facts[0].mark)],
            links: facts().map(link).collect(),
            ..self.board.citing(facts().map(|fact| fact.mark), &[])
        }
    }
}
