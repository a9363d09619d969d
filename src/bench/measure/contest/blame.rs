//! Naming the puzzle on which a pass has crashed or timed out.

use super::Contest;
use crate::bench::measure::contestant::{Pass, Reply};
use crate::bench::measure::culprits::answer_in_pieces;
use crate::bench::run::{Claim, Failure, Fault};

impl Contest<'_> {
    /// If the last sample, which was of the puzzles of `pass`, has crashed or timed out, looks for the
    /// puzzle that is to blame.
    pub(super) fn blame_last(&mut self, pass: Pass<'_>) {
        let Some(sample) = self.run.samples.last() else { return };
        let (entry, budget) = (sample.entry, self.run.meta.settings.puzzle_budget());
        let in_pieces = match &sample.failure {
            None | Some(Failure { fault: Fault::Wrong, .. }) => return,
            Some(Failure { fault: Fault::Crashed, culprit: Some(_), .. }) => None,
            Some(_) => {
                let runner = &mut *self.contestants[entry.contestant].runner;
                answer_in_pieces(runner, pass, budget, self.trivial[entry.corpus].as_ref()).ok()
            }
        };
        self.explain_last(pass, in_pieces.as_deref());
    }

    /// Rewords the failure of the last sample. `in_pieces` is the replies to `pass` from a second try.
    pub(super) fn explain_last(&mut self, pass: Pass<'_>, in_pieces: Option<&[Reply]>) {
        let Some(sample) = self.run.samples.last() else { return };
        let corpus = sample.entry.corpus;
        let explained = sample.failure.clone().map(|failure| {
            let in_progress = self.with_source(failure, corpus);
            in_pieces
                .into_iter()
                .fold(in_progress, |it, replies| self.explained(it, corpus, pass, replies))
        });
        self.run
            .samples
            .last_mut()
            .into_iter()
            .for_each(|sample| sample.failure.clone_from(&explained));
    }

    /// The puzzle at hand is to blame for a crash. For a timeout it may merely have been the last.
    fn with_source(&self, failure: Failure, corpus: usize) -> Failure {
        match &failure.culprit {
            Some(culprit) if failure.fault == Fault::Crashed => {
                let source = self.run.source_of_text(corpus, &culprit.puzzle);
                Failure { detail: format!("for {source}, {}", failure.detail), ..failure }
            }
            _ => Failure { culprit: None, ..failure },
        }
    }

    fn explained(
        &self,
        failure: Failure,
        corpus: usize,
        pass: Pass<'_>,
        replies: &[Reply],
    ) -> Failure {
        let finished = replies.iter().filter(|reply| reply.claim.is_finished()).count();
        let mut progress = format!("it finished {finished} of {} puzzles", replies.len());
        if replies.iter().any(|reply| reply.claim == Claim::Skipped) {
            progress += " within --timeout";
        }
        let first = |claim| replies.iter().position(|reply| reply.claim == claim);
        let (fault, culprit) = match (first(Claim::Crashed), first(Claim::Timeout)) {
            (Some(index), _) => (Fault::Crashed, index),
            (None, Some(index)) => (Fault::Timeout, index),
            (None, None) if failure.fault == Fault::Timeout => {
                return failure
                    .and("no one puzzle is to blame, so raise --timeout or lower --puzzles");
            }
            (None, None) => return failure.and("no puzzle does that alone"),
        };
        let (puzzle, why) =
            (pass.grids.text(culprit), replies[culprit].detail.as_deref().unwrap_or_default());
        let source = self.run.source_of_text(corpus, &puzzle);
        fault.because(format!("{progress}; for {source}, {why}")).on(puzzle, None)
    }
}
