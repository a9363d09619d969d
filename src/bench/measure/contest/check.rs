//! The phase in which everyone answers each puzzle once, and the verdicts are settled.

use super::{Contest, Slot};
use crate::bench::measure::contestant::Reply;
use crate::bench::measure::culprits::answer_in_pieces;
use crate::bench::measure::judge::Verdicts;
use crate::bench::run::*;

impl Contest<'_> {
    pub(crate) fn check(&mut self, corpus: usize) {
        let modes = self.run.meta.settings.modes.clone();
        // The index of a sample, and its replies.
        let mut answers = Vec::new();
        for &mode in &modes {
            for entry in self.line_up(corpus, mode, |_| true) {
                let sample = self.run.samples.len();
                answers.extend(self.first_replies(entry).map(|replies| (sample, replies)));
            }
        }
        for is_count in [false, true] {
            let is_alike = |mode: Task| (mode == Task::Count) == is_count;
            if modes.iter().copied().any(is_alike) {
                let alike =
                    answers.iter().filter(|(it, _)| is_alike(self.run.samples[*it].entry.mode));
                let alike: Vec<&[Reply]> = alike.map(|(_, replies)| &replies[..]).collect();
                let pass = self.pass(corpus, if is_count { Task::Count } else { Task::Unique });
                let verdicts = Verdicts::settle(pass, &alike);
                self.run.meta.corpora[corpus].solutions.get_or_insert(verdicts.tally());
                self.verdicts.insert((corpus, is_count), verdicts);
            }
        }

        for (sample, replies) in answers {
            let entry = self.run.samples[sample].entry;
            let verdicts = &self.verdicts[&(corpus, entry.mode == Task::Count)];
            let result = |(index, reply): (usize, &Reply)| PuzzleResult {
                claim: reply.claim,
                is_correct: verdicts.can_check(index, reply).then_some(true),
                counts: reply.counts,
                time_ns: None,
                detail: reply.detail.clone(),
                answers: None,
            };
            self.run
                .series
                .push(Series { entry, results: replies.iter().enumerate().map(result).collect() });
            self.judge(sample, replies.iter().enumerate());
        }
    }

    /// Records one sample. If that fails, the replies tell which puzzles are to blame.
    fn first_replies(&mut self, entry: Entry) -> Option<Vec<Reply>> {
        let slot = Slot { entry, phase: Phase::Check, threads: 1, round: 1 };
        let (pass, trivial) =
            (self.pass(entry.corpus, entry.mode), self.trivial[entry.corpus].clone());
        let has_own_budget = self.run.meta.settings.puzzle_timeout_ns.is_some();
        let budget = self.run.meta.settings.puzzle_budget();

        let mut in_pieces = None;
        let whole = self.sample(slot, |runner| {
            if has_own_budget {
                match answer_in_pieces(runner, pass, budget, trivial.as_ref()) {
                    Err(failure) => return Some(Err(failure)),
                    Ok(replies) if replies.iter().all(|it| it.claim.is_finished()) => {}
                    Ok(replies) => {
                        in_pieces = Some(replies);
                        return Some(Err(pass.timed_out()));
                    }
                }
            }
            let result = runner.check(pass);
            if result.as_ref().is_err_and(|failure| failure.fault != Fault::Wrong) {
                in_pieces = answer_in_pieces(runner, pass, budget, trivial.as_ref()).ok();
            }
            Some(result)
        });
        self.explain_last(pass, in_pieces.as_deref());
        whole.or(in_pieces)
    }
}
