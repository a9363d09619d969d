//! The input of a command that takes one puzzle.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ninefold::Grid;
use ninefold::internal::{Chunk, Chunker, Content, Records};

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
        let (mut chunk, mut records, mut seen, mut chosen) =
            (Chunk::default(), Records::default(), 0, None);
        let enough = self.record.unwrap_or(if inputs.is_typed() { 1 } else { 2 });
        for input in inputs.open(&inputs.progress(true)) {
            let mut chunker = Chunker::new(input?, flags.hints()?);
            while seen < enough && chunker.next(1024, &mut chunk)? {
                chunk.parse(&mut records);
                for (record, content) in records.iter_grids() {
                    seen += 1;
                    if seen == self.record.unwrap_or(1) {
                        let place = format!("{}:{}", chunk.input_name, record.line);
                        chosen = Some((
                            place,
                            content.map_err(|fault| fault.message(&chunk.input_name)),
                        ));
                    }
                }
            }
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
