//! The input of a command that takes one puzzle.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ninefold::{Content, Grid, GridRef, ParseError, StreamErrorKind};

use super::exit;
use super::flags::{ForceFlag, InputFlags, at_least_one};
use super::input::Sources;
use super::output::Destination;
use super::progress::counted;

#[derive(clap::Args)]
pub(super) struct SingleFlags {
    /// The file with the puzzle. None, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,

    /// Take the Nth record of a file that has several
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    record: Option<u64>,

    #[command(flatten)]
    force: ForceFlag,
}

pub(super) struct Chosen {
    pub puzzle: Grid,
    /// `file:line`.
    pub place: String,
    /// Whether more follow, and the user did not say which to take.
    pub is_first_of_several: bool,
    inputs: Sources,
}

impl SingleFlags {
    /// Opens the output for what is made of the puzzle that was `chosen`.
    pub fn open_output(
        &self,
        content: Content,
        path: Option<&Path>,
        chosen: &Chosen,
        flags: &InputFlags,
    ) -> Result<Destination> {
        let mut output = Destination::open_for(content, path, &[&chosen.inputs])?;
        if !self.force.is_set {
            output.guard(&chosen.inputs, &flags.hints()?)?;
        }
        Ok(output)
    }

    /// `None` if the record is invalid, which has then been reported.
    pub fn read(&self, flags: &InputFlags) -> Result<Option<Chosen>> {
        let inputs = Sources::new(self.file.as_slice())?;
        let enough = self.record.unwrap_or(if inputs.is_typed() { 1 } else { 2 });
        let (mut seen, mut chosen) = (0, None);
        let read = inputs.reader(flags.hints()?, 1).for_each(|record| {
            seen += 1;
            if seen == self.record.unwrap_or(1) {
                let (file, line) = (record.file(), record.line());
                let message = |fault: ParseError| {
                    format!("{file}:{}: {fault}\n", fault.line().unwrap_or(line))
                };
                chosen = Some((
                    format!("{file}:{line}"),
                    record.puzzle().map(GridRef::to_grid).map_err(message),
                ));
            }
            if seen < enough { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        });
        if let Some(error) = read.err().filter(|error| error.kind() != StreamErrorKind::Sink) {
            return Err(error.into());
        }
        match chosen {
            None => bail!("the input has only {}", counted(seen, "record")),
            Some((_, Err(message))) => {
                exit::tell(&message);
                Ok(None)
            }
            Some((place, Ok(puzzle))) => Ok(Some(Chosen {
                puzzle,
                place,
                is_first_of_several: self.record.is_none() && seen > 1,
                inputs,
            })),
        }
    }
}
