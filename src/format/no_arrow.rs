//! What stands for `arrow` in a build without the feature `parquet`.

use std::io::{self, Write};
use std::ops::Range;

use super::batch::{Batch, Source};
use super::error::{Foreign, InputFormat, Refusal};
use super::failure::StreamError;
use super::folder::Partition;
use super::json_types::Type;
use super::origin::{Identity, Origin};
use super::output_format::OutputFormat;
use super::results::Results;
use super::seekable::Seekable;
use super::slices::Slices;

const MISSING: Refusal = Refusal::Foreign(Foreign::Parquet);

pub(super) enum Table {}

pub(super) enum TableWriter {}

pub(super) fn rows_in(_: InputFormat, _: Seekable) -> io::Result<u64> {
    Err(MISSING.into())
}

pub(super) fn open(
    _: InputFormat,
    _: Seekable,
    _: Identity,
    _: Range<u64>,
    _: Partition,
) -> io::Result<Box<dyn Source>> {
    Err(MISSING.into())
}

pub(super) fn table_with(_: &Batch, _: &Results, _: Option<Slices>) -> Result<Table, StreamError> {
    Err(StreamError::unsuited(MISSING))
}

pub(super) fn table_of_text(
    _: &[(String, Type)],
    _: Vec<(Slices, Vec<bool>)>,
) -> io::Result<Table> {
    Err(MISSING.into())
}

impl TableWriter {
    pub fn new(_: OutputFormat, _: &Origin, table: &Table) -> Result<Self, StreamError> {
        match *table {}
    }

    pub fn push(&mut self, table: Table, _: &Origin, _: &mut dyn Write) -> Result<(), StreamError> {
        match table {}
    }

    pub fn finish(self, _: &mut dyn Write) -> Result<(), StreamError> {
        match self {}
    }
}
