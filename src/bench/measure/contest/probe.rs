//! The phase in which each contestant shows that it does its task: see `probes`.

use super::{Contest, Slot};
use crate::bench::measure::contestant::Pass;
use crate::bench::measure::grids::Solution::{BreaksRules, IgnoresClues};
use crate::bench::measure::judge::{Mistake, Verdicts};
use crate::bench::run::*;

impl Contest<'_> {
    pub(crate) fn probe(&mut self, corpus: usize) {
        let Some(grids) = &self.corpora[corpus].probes() else { return };
        for mode in self.run.meta.settings.modes.clone() {
            let pass = Pass { grids, ..self.pass(corpus, mode) };
            let verdicts = Verdicts::settle(Pass { limit: pass.limit.max(2), ..pass }, &[]);
            for entry in self.line_up(corpus, mode, |_| true) {
                if !self.run.meta.contestants[entry.contestant].is_unprobed {
                    self.probe_one(entry, pass, &verdicts);
                }
            }
        }
    }

    fn probe_one(&mut self, entry: Entry, pass: Pass<'_>, verdicts: &Verdicts) {
        let slot = Slot { entry, phase: Phase::Probe, threads: 1, round: 1 };
        let Some(replies) = self.sample(slot, |runner| Some(runner.check(pass))) else {
            return self.blame_last(pass);
        };
        let Some(mistake) = verdicts.mistakes(pass, replies.iter().enumerate()).into_iter().next()
        else {
            return;
        };
        let advice = advice(&self.run.meta.contestants[entry.contestant], &mistake);
        let failure = Fault::Wrong.because(format!("for a probe, {}", mistake.why));
        let failure = advice.iter().fold(failure, |failure, advice| failure.and(advice));
        if let Some(sample) = self.run.samples.last_mut() {
            sample.failure = Some(failure.on(pass.grids.text(mistake.index), mistake.answers));
        }
    }
}

/// The flag that describes a contestant which makes this `mistake` on purpose.
fn advice(contestant: &ContestantInfo, mistake: &Mistake<'_>) -> Option<String> {
    let is_ambiguous = mistake.answers.as_ref().is_some_and(|it| it.right != "NO SOLUTION");
    if is_ambiguous && matches!(mistake.reply.solution, Some(IgnoresClues(_) | BreaksRules(_))) {
        return None;
    }
    let stops_early = mistake.reply.claim == Claim::Unique && is_ambiguous;
    let name = &contestant.name;
    Some(match contestant.kind {
        Kind::Strategy => return None,
        Kind::Engine if stops_early => {
            format!("if it stops at its first solution, give --engine-first {name}")
        }
        Kind::Library if stops_early => {
            format!("if it stops at its first solution, give --library-first {name}")
        }
        Kind::Engine if mistake.reply.claim == Claim::Unreadable => {
            "if that is its way to say so, give --engine-multiple or --engine-none".into()
        }
        _ => format!("if it is only made for puzzles with one solution, give --no-probe {name}"),
    })
}
