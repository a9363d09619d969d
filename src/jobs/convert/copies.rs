//! Copies of the records that a conversion may yet keep, while it reads on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::format::{Batch, StreamError};

#[derive(Default)]
pub(super) struct Copies {
    /// The copies from each batch, with the number that each record has in the run.
    batches: Vec<(Vec<u64>, Batch)>,
    count: u64,
}

impl Copies {
    /// So many records fill the engine's lanes, and still share evenly among the threads.
    const BATCH_SIZE: usize = 1024;

    pub fn len(&self) -> u64 {
        self.count
    }

    pub fn add(&mut self, batch: &Batch, rows: &[usize]) -> Result<(), StreamError> {
        if !rows.is_empty() {
            let numbers = rows.iter().map(|&row| batch.first_number + row as u64).collect();
            self.batches.push((numbers, batch.select(rows)?));
            self.count += rows.len() as u64;
        }
        Ok(())
    }

    /// Drops all but the records with the `wanted` numbers.
    pub fn retain(&mut self, wanted: &HashSet<u64>) -> Result<(), StreamError> {
        for (numbers, batch) in &mut self.batches {
            let rows: Vec<usize> =
                (0..numbers.len()).filter(|&row| wanted.contains(&numbers[row])).collect();
            if rows.len() < numbers.len() {
                *batch = batch.select(&rows)?;
                numbers.retain(|number| wanted.contains(number));
            }
        }
        self.batches.retain(|(numbers, _)| !numbers.is_empty());
        self.count = wanted.len() as u64;
        Ok(())
    }

    /// The records with these `numbers`, in that order.
    pub fn in_order(&self, numbers: &[u64]) -> Result<Vec<Batch>, StreamError> {
        let mut by_number = HashMap::new();
        for (own, batch) in &self.batches {
            by_number.extend(own.iter().zip(batch.iter()));
        }
        let records: Vec<_> = numbers.iter().map(|number| by_number[number]).collect();
        let of_one_input = records.chunk_by(|one, other| Arc::ptr_eq(one.origin(), other.origin()));
        of_one_input.flat_map(|run| run.chunks(Self::BATCH_SIZE)).map(Batch::of_copies).collect()
    }
}
