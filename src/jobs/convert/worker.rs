//! Converting one chunk. A column is only computed for the records that cheaper tests have left.

use std::sync::{Mutex, PoisonError};

use super::sample::{Draw, Row, Sample};
use super::{Conversion, Plan};
use crate::format::{Chunk, Format, OutputFormat, Record, Records, Refusal};
use crate::grid::Random;
use crate::jobs::answers::{Objection, Results};
use crate::jobs::computed::{Computed, Facts, Kept, Named};

pub(super) struct Worker<'a> {
    pub conversion: &'a Conversion,
    pub plan: Plan<'a>,
    pub chunk: &'a Chunk,
    pub records: &'a Records,
    pub facts: &'a mut Facts,
}

impl<'a> Worker<'a> {
    /// It fails if the input cannot be converted so.
    pub fn work(
        &mut self,
        sample: Option<&Mutex<Sample>>,
        results: &mut Results,
    ) -> Result<(), Objection> {
        // Before a layout is known, so are its columns: a row could not stand under the header.
        let has_place =
            self.chunk.has_own_layout || self.plan.form.and_then(OutputFormat::delimiter).is_none();
        let keeps_faults = self.conversion.filters.is_empty() && sample.is_none() && has_place;
        let mut kept = Vec::new();
        for (record, content) in self.records.iter() {
            match content {
                Ok(_) => results.counts.unsearched += 1,
                Err(fault) => results.note_fault(&self.chunk.input_name, fault),
            }
            kept.extend((content.is_ok() || keeps_faults).then_some((record, content.ok())));
        }
        if !self.chunk.has_own_layout {
            results.heading.line = None;
        }
        if kept.is_empty() {
            return Ok(());
        }
        self.check_blank()?;
        self.facts.begin(self.chunk.layout.notation());
        self.filter(&mut kept)?;
        if let Some(sample) = sample {
            return self.offer(kept, sample);
        }
        self.learn(&self.conversion.add, &kept);
        results.counts.kept += kept.len() as u64;
        let mut puzzle = Vec::new();
        kept.into_iter().try_for_each(|kept| {
            results.begin_answer(self.format(kept.0));
            results.counts.guarded += self.push(&mut results.answers, kept, &mut puzzle)?;
            Ok(())
        })
    }

    fn check_blank(&self) -> Result<(), String> {
        let (Some(blank), layout) = (self.conversion.blank, &self.chunk.layout) else {
            return Ok(());
        };
        if layout.notation().symbols().iter().any(|it| it.eq_ignore_ascii_case(&blank.to_string()))
        {
            return Err(format!("{blank:?} is one of its symbols, so it cannot stand for a blank"));
        }
        let has_columns = self.plan.form.is_some_and(OutputFormat::has_columns);
        if has_columns && layout.named().bare_puzzle_column().is_none() {
            return Err(
                "its puzzles are nested or stand in other text, so their blanks cannot be changed"
                    .into(),
            );
        }
        Ok(())
    }

    fn named(&self, name: &str) -> Result<Named, String> {
        match self.plan.added.iter().position(|added| added.name == name) {
            Some(index) => Ok(Named::Computed(self.conversion.add[index])),
            None => Named::in_layout(name, &*self.chunk.layout),
        }
    }

    fn learn(&mut self, columns: &[Computed], kept: &[Kept<'_>]) {
        let indices: Vec<usize> = kept.iter().filter_map(|&(_, index)| index).collect();
        let costliest =
            columns.iter().filter(|&&it| it != Computed::Canon).max_by_key(|it| it.cost());
        costliest.into_iter().for_each(|&column| self.facts.learn(column, self.records, &indices));
    }

    fn filter(&mut self, kept: &mut Vec<Kept<'a>>) -> Result<(), Objection> {
        let mut tests = Vec::new();
        for filter in &self.conversion.filters {
            let column = self.named(&filter.column)?;
            let cost = match column {
                Named::Own(_) => 0,
                Named::Computed(column) => filter.suits(column).map(|()| column.cost())?,
            };
            tests.push((cost, column, filter));
        }
        tests.sort_by_key(|&(cost, ..)| cost);
        for (_, column, filter) in tests {
            let mut verdicts = Vec::with_capacity(kept.len());
            self.facts.each_value(&column, (self.chunk, self.records), kept, |value| {
                verdicts.push(filter.can_test(value).then(|| filter.passes(value)))
            })?;
            if let Some(untested) = verdicts.iter().position(Option::is_none) {
                return Err(Objection::to(kept[untested].0)(Refusal::NotText));
            }
            *kept = kept
                .iter()
                .zip(verdicts)
                .filter_map(|(&it, passes)| passes?.then_some(it))
                .collect();
        }
        Ok(())
    }

    /// A record without a value in the column that the sample is spread over is in no group.
    fn offer(&mut self, kept: Vec<Kept<'a>>, sample: &Mutex<Sample>) -> Result<(), Objection> {
        let lock = || sample.lock().unwrap_or_else(PoisonError::into_inner);
        let mut groups = Vec::new();
        match &self.conversion.by {
            Some(name) => {
                let (column, take) =
                    (self.named(name)?, |it: &[u8]| groups.push(it.trim_ascii().to_vec()));
                self.facts.each_value(&column, (self.chunk, self.records), &kept, take)?;
            }
            None => groups.resize(kept.len(), Vec::new()),
        }
        let seed = self.conversion.seed_of_sample();
        let draw = |record: &Record| -> Draw {
            let place = self.chunk.place_in_batch(record);
            (Random::new(seed, place).word(), place)
        };
        let mut offers: Vec<_> =
            kept.into_iter().zip(groups).map(|(it, group)| (it, group, draw(it.0))).collect();
        offers.retain(|(_, group, _)| self.conversion.by.is_none() || !group.is_empty());
        let so_far = lock();
        offers.retain(|(_, group, draw)| so_far.may_take(group, *draw));
        drop(so_far);
        self.learn(
            &self.conversion.add,
            &offers.iter().map(|&(kept, ..)| kept).collect::<Vec<_>>(),
        );
        let mut puzzle = Vec::new();
        for (kept, group, draw) in offers {
            let mut row = Row { text: Vec::new(), format: self.format(kept.0), guarded: 0 };
            row.guarded = self.push(&mut row.text, kept, &mut puzzle)?;
            lock().offer(&group, draw, row);
        }
        Ok(())
    }

    fn format(&self, record: &Record) -> Format {
        match self.plan.form {
            None => record.format,
            Some(OutputFormat::Grid) => Format::Grid,
            Some(OutputFormat::Pretty) => Format::Pretty,
            Some(_) => Format::Line,
        }
    }

    /// Returns the number of cells that it has guarded. `puzzle` is only a buffer.
    fn push(
        &mut self,
        out: &mut Vec<u8>,
        (record, index): Kept<'_>,
        puzzle: &mut Vec<u8>,
    ) -> Result<u64, Objection> {
        let Some(form) = self.plan.form else {
            let own = self.records.text_of(self.chunk.text(), record);
            return self.plan.rows.push(out, own, None, &[]).map_err(Objection::to(record));
        };
        let notation = self.chunk.layout.notation();
        puzzle.clear();
        if let Some(index) = index.filter(|_| self.plan.has_new_puzzles || !form.has_columns()) {
            notation.push_grid(puzzle, &self.records.values(index), self.format(record));
            match self.conversion.blank.filter(|_| form != OutputFormat::Npy) {
                Some(blank) if blank.is_ascii() => puzzle
                    .iter_mut()
                    .for_each(|it| *it = if *it == b'.' { blank as u8 } else { *it }),
                Some(blank) => {
                    *puzzle =
                        String::from_utf8_lossy(puzzle).replace('.', &blank.to_string()).into()
                }
                None => {}
            }
        }
        if !form.has_columns() {
            out.extend_from_slice(if index.is_some() { puzzle } else { b"INVALID\n" });
            return Ok(0);
        }
        self.facts.fill(
            &mut self.plan.added,
            &self.conversion.add,
            (self.records, notation),
            index,
        )?;
        let own = self.chunk.text_as_row(self.records, record, index);
        let guarded = self.plan.rows.push(out, &own, puzzle.strip_suffix(b"\n"), &self.plan.added);
        guarded.map_err(Objection::to(record))
    }
}
