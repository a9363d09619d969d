//! The first pass of a split: the group of related records that each record is in, and its value.

use std::collections::HashMap;
use std::sync::Mutex;

use super::allot::Groups;
use crate::batch::locked;
use crate::corpus::{Apart, ByHash, Keyer};
use crate::format::{Batch, OnlyColumns, Record, Slices, StreamError, Value};
use crate::jobs::computed::Computed;
use crate::jobs::facts::{Facts, Named, cores_for};
use crate::solver::{Solver, Status};
use crate::stream::{Out, Reader, Run, Sink, StreamSummary, Task};

/// A column with more values is an id or a measurement, and has no mix to speak of.
const MOST_VALUES: usize = 10_000;

/// The group of a record that goes to no part.
const NO_GROUP: u32 = u32::MAX;

/// Groups and values are numbered in the order of their first records. So neither the threads nor the hashes
/// decide anything.
#[derive(Default)]
pub(super) struct Survey {
    /// The group and the value of each record.
    records: Vec<(u32, u16)>,
    /// The text of each value.
    pub values: Vec<Vec<u8>>,
    /// The sum of [`checksum`] for all batches.
    pub checksum: u64,
}

/// What a survey needs only while it reads.
#[derive(Default)]
struct Numbering {
    survey: Survey,
    /// If two groups share their 64 bits by chance, they only stay together without need.
    groups: ByHash<u64, u32>,
    group_count: u32,
    values: HashMap<Vec<u8>, u16>,
}

impl Survey {
    /// `by` is the column with the values. `sink` gets the messages and the progress.
    pub fn of(
        mut reader: Reader<'_>,
        (apart, by): (Apart, Option<&str>),
        solver: &Solver,
        sink: Sink<'_>,
    ) -> Result<(Self, StreamSummary), StreamError> {
        let names = by.iter().map(|&name| name.into()).collect();
        let task = Task { reads: OnlyColumns { names, has_solutions: false }, ..Task::default() };
        let cores = &cores_for(&mut reader, by.and_then(Computed::named));
        let (keyer, numbering) = (&Keyer::for_level(apart), Mutex::new(Numbering::default()));
        let summary = Run::all(task, reader, sink.without_answers(), || {
            let (facts, numbering) = (Facts::new(solver, cores), &numbering);
            let mut worker = Worker { apart, by, keyer: keyer.clone(), facts };
            move |batch: &Batch, out: &mut Out<'_, '_, '_>| {
                let (keys, values) = worker.examine(batch, out)?;
                out.in_order(|| locked(numbering).add(batch, &keys, &values))?
            }
        })?;
        Ok((std::mem::take(&mut locked(&numbering).survey), summary))
    }

    pub fn groups(&self) -> Groups {
        let placed = self.records.iter().copied().filter(|&(group, _)| group != NO_GROUP);
        Groups::of(placed.collect(), self.values.len())
    }

    /// `None` if the record with this `number` goes to no part.
    pub fn group_of(&self, number: u64) -> Option<usize> {
        let &(group, _) = self.records.get(number as usize)?;
        (group != NO_GROUP).then_some(group as usize)
    }
}

/// A hash of the puzzles of `batch` and of their numbers. It shows whether an input is still the same when it is read again.
pub(super) fn checksum(batch: &Batch, first_number: u64) -> u64 {
    let of_record = |record: Record<'_>| {
        let values = record.values().unwrap_or_default();
        xxhash_rust::xxh3::xxh3_64_with_seed(&values, first_number + record.row as u64)
    };
    batch.iter().map(of_record).fold(0, u64::wrapping_add)
}

impl Numbering {
    /// `keys` and `values` have an item for each valid record of `batch`.
    fn add(
        &mut self,
        batch: &Batch,
        keys: &[Option<u64>],
        values: &Slices,
    ) -> Result<(), StreamError> {
        let first_number = self.survey.records.len() as u64;
        if first_number + batch.records.len() as u64 >= NO_GROUP.into() {
            return Err(batch.origin.unsuited(format!("a split takes under {NO_GROUP} records")));
        }
        self.survey.checksum = self.survey.checksum.wrapping_add(checksum(batch, first_number));
        for record in batch.iter() {
            let place = match record.index().and_then(|index| Some((keys[index]?, index))) {
                Some((key, index)) => (self.group(key), self.value(values.get(index), batch)?),
                None => (NO_GROUP, 0),
            };
            self.survey.records.push(place);
        }
        Ok(())
    }

    fn group(&mut self, key: u64) -> u32 {
        let group = *self.groups.entry(key).or_insert(self.group_count);
        self.group_count += u32::from(group == self.group_count);
        group
    }

    fn value(&mut self, text: &[u8], batch: &Batch) -> Result<u16, StreamError> {
        if let Some(&value) = self.values.get(text) {
            return Ok(value);
        }
        let value = self.values.len();
        if value == MOST_VALUES {
            return Err(batch.origin.unsuited(format!(
                "the column to mix by has more than {MOST_VALUES} different values; choose a coarser one, such as level"
            )));
        }
        self.values.insert(text.into(), value as u16);
        self.survey.values.push(text.into());
        Ok(value as u16)
    }
}

struct Worker<'a> {
    apart: Apart,
    by: Option<&'a str>,
    keyer: Keyer,
    facts: Facts,
}

impl Worker<'_> {
    /// For each valid record of `batch`: the key of its group if that is known, and its value.
    fn examine(
        &mut self,
        batch: &Batch,
        out: &mut Out<'_, '_, '_>,
    ) -> Result<(Vec<Option<u64>>, Slices), StreamError> {
        let (valid, mut values) = (batch.valid().collect::<Vec<_>>(), Slices::default());
        self.facts.begin();
        if self.apart == Apart::Solutions {
            self.facts.learn(&[Computed::Solution], batch, &valid)?;
        }
        match self.by.filter(|_| !valid.is_empty()) {
            Some(name) => {
                let column = (&Named::in_batch(name, batch)?, None);
                self.facts
                    .each_text(column, batch, &valid, |text| values.push(text.trim_ascii()))?;
            }
            None => values.ends.resize(valid.len(), 0),
        }
        let mut key_of = |&record: &Record<'_>| {
            let key = self.key(record);
            if let Err(why) = key {
                out.summary().count_status(Status::LimitReached);
                out.note(record, format_args!("{why}, so it goes to no part"));
            }
            key.ok()
        };
        Ok((valid.iter().map(&mut key_of).collect(), values))
    }

    /// Copies and isomorphs have solutions that are isomorphs. So a puzzle with one solution needs only the class of that.
    fn key(&mut self, record: Record<'_>) -> Result<u64, &'static str> {
        let puzzle = record.values().unwrap_or_default();
        let grid = match (self.apart, self.facts.status(record)) {
            (_, Some(Status::LimitReached)) => return Err("the budget ran out"),
            (Apart::Solutions, _) => match self.facts.value(Computed::Solution, record) {
                Value::Grid(solution) => solution,
                _ => &puzzle,
            },
            _ => &puzzle,
        };
        let class = self.keyer.class(record.shape(), grid);
        class.map(|class| class as u64).map_err(|_| "a long search did not settle its isomorphs")
    }
}
