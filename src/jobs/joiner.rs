//! Joining the workers' results into one output.

use std::collections::BTreeSet;
use std::io;

use super::answers::{Results, Signature};
use super::counts::Counts;
use super::job::{Outlet, Output};
use crate::batch::Unsuited;
use crate::format::{Encoder, Format, Heading};

/// What has been written, as far as it decides what goes before the next answer.
#[derive(Default)]
pub(super) struct Joiner {
    pub heading: Heading,
    pub counts: Counts,
    signature: Option<Signature>,
    format: Option<Format>,
    /// Those of [`Results::keyed`].
    keys: BTreeSet<u128>,
    encoder: Option<Encoder>,
}

impl Joiner {
    pub fn write(&mut self, results: &mut Results, sink: Outlet<'_>) -> io::Result<()> {
        if let Some(why) = results.refusal.take() {
            return Err(why);
        }
        if let Some((file, text)) = results.file.as_ref().zip(results.heading.signature.clone()) {
            let signature = Signature::new(file, text);
            let first = self.signature.get_or_insert_with(|| signature.clone());
            signature.check_joins(first).map_err(Unsuited)?;
        }
        self.drop_repeats(results);
        let mut lead = Vec::new();
        if let Some((first, last)) = results.formats
            && self.format.replace(last).is_some_and(|previous| previous.is_apart_from(first))
        {
            lead.push(b'\n');
        }
        if results.heading.line != self.heading.line {
            lead.extend(results.heading.line.iter().flatten());
            self.counts.guarded += results.heading.guarded;
        }
        self.heading.clone_from(&results.heading);
        let mut emit = |answers: &[u8]| sink(Output::only(answers, &self.counts));
        if !lead.is_empty() {
            emit(&lead)?;
        }
        if let Some(encoding) = &results.heading.encoding {
            let encoder = self.encoder.take().map_or_else(|| Encoder::new(encoding), Ok)?;
            self.encoder.insert(encoder).push(&results.answers, encoding, &mut emit)?;
            results.answers.clear();
        }
        self.counts.add(&results.counts);
        let Results { answers, csv, messages, .. } = results;
        sink(Output { answers, csv, messages, counts: &self.counts })
    }

    pub fn finish(mut self, sink: Outlet<'_>) -> io::Result<Counts> {
        if let Some(encoder) = self.encoder {
            let guarded =
                encoder.finish(&mut |answers| sink(Output::only(answers, &self.counts)))?;
            self.counts.guarded += guarded;
        }
        Ok(self.counts)
    }

    fn drop_repeats(&mut self, Results { answers, keyed, .. }: &mut Results) {
        keyed.retain(|&(key, _)| !self.keys.insert(key));
        let (mut length, mut start) = (0, 0);
        let end = answers.len()..answers.len();
        for repeat in keyed.iter().map(|(_, span)| span).chain([&end]) {
            if length < start {
                answers.copy_within(start..repeat.start, length);
            }
            length += repeat.start - start;
            start = repeat.end;
        }
        answers.truncate(length);
    }
}
