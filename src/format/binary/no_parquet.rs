//! What stands for `parquet` in a build without that feature.

use std::io;

use super::{Opened, Seekable};
use crate::format::error::{Foreign, Refusal};
use crate::format::hints::Hints;
use crate::format::json_types::Type;
use crate::format::spool::Emit;

#[derive(Debug)]
pub enum Schema {}

impl Schema {
    pub fn with_only(&self, _: impl Fn(&str) -> bool) -> Self {
        match *self {}
    }

    pub fn is_flat(&self) -> bool {
        match *self {}
    }
}

pub(in crate::format) enum ParquetWriter {}

pub(super) fn open(_: Seekable, _: &Hints) -> io::Result<Opened> {
    Err(io::Error::other(Refusal::Foreign(Foreign::Parquet)))
}

impl ParquetWriter {
    pub fn new(_: Option<&Schema>, _: &[(String, Type)]) -> io::Result<Self> {
        Err(io::Error::other("this build lacks the feature parquet"))
    }

    pub fn push(&mut self, _: &[u8], _: Emit<'_>) -> io::Result<()> {
        match *self {}
    }

    pub fn finish(self, _: Emit<'_>) -> io::Result<()> {
        match self {}
    }
}
