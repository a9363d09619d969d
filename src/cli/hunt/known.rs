//! The flags that name a catalogue of known puzzles.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ninefold::hunt::Known;
use ninefold::{Hints, InputFormat, Sink};

use crate::cli::advice::InOtherSet;
use crate::cli::exit;
use crate::cli::flags::{RunFlags, layout_names};
use crate::cli::input::Sources;

#[derive(clap::Args)]
pub(super) struct KnownFlags {
    /// Leave out the puzzles of this catalogue, and their isomorphs. It may be given several times
    #[arg(long, value_name = "FILE")]
    known: Vec<PathBuf>,

    /// The column with the puzzles in those files
    #[arg(long, value_name = "NAME|NUMBER", requires = "known")]
    known_column: Option<String>,

    /// The layout of those files
    #[arg(long, value_name = "LAYOUT", value_parser = layout_names(), requires = "known")]
    known_format: Option<InputFormat>,
}

impl KnownFlags {
    /// The catalogues, which are read beside the `inputs`.
    pub fn sources(&self, inputs: &Sources) -> Result<Sources> {
        let sources = Sources::only(&self.known)?;
        ensure!(
            !(sources.has_standard() && inputs.has_standard()),
            "the puzzles and --known cannot both be standard input"
        );
        Ok(sources)
    }

    /// The classes of `sources`, and whether all their records were valid.
    pub fn learn(&self, sources: &Sources, run: &RunFlags) -> Result<(Known, bool)> {
        let (known, progress) = (Known::new(), sources.progress(run.quiet));
        let mut hints = Hints::default();
        hints.format = self.known_format;
        hints.column.clone_from(&self.known_column);
        let sink = Sink::new(|output| {
            progress.follow(&output);
            progress.around(!output.messages.is_empty(), || exit::tell(output.messages));
            Ok(())
        });
        let counts = known.learn(sources.reader(hints, run.threads()), sink);
        progress.clear();
        Ok((known, counts.context(InOtherSet("--known"))?.all_answered()))
    }
}
