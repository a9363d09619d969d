//! The other sets that `check` and `generate` compare their puzzles with.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ninefold::{Apart, Audit, Finding, Hints, InputFormat};

use super::advice::InOtherSet;
use super::flags::{RunFlags, layout_names};
use super::input::Sources;

#[derive(clap::Args)]
pub(super) struct AgainstFlags {
    /// Another set, in which no puzzle should have a relative. It may be given several times
    #[arg(id = "against", long = "against", value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// The column with the puzzles in those files
    #[arg(long, value_name = "NAME|NUMBER", requires = "against")]
    against_column: Option<String>,

    /// The layout of those files
    #[arg(long, value_name = "LAYOUT", value_parser = layout_names(), requires = "against")]
    against_format: Option<InputFormat>,

    /// Which puzzles are related [default: solutions, but below 8x8 no isomorphs of solutions]
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub apart: Option<Apart>,
}

impl AgainstFlags {
    pub fn sources(&self) -> Result<Sources> {
        Sources::only(&self.files)
    }

    /// Has `audit` read the `others`, and returns their invalid records. `hints` are the own set's.
    pub fn learn(
        &self,
        audit: &mut Audit,
        others: &Sources,
        hints: &Hints,
        run: &RunFlags,
    ) -> Result<Vec<Finding>> {
        let progress = others.progress(run.quiet);
        let mut hints = hints.clone();
        hints.format = self.against_format;
        hints.column.clone_from(&self.against_column);
        hints.solution_column = None;
        let mut invalid = Vec::new();
        if !self.files.is_empty() {
            let reader = others.reader(hints, run.threads());
            let learnt = audit.learn(
                reader,
                |output| progress.follow(&output),
                |finding| invalid.push(finding),
            );
            progress.clear();
            learnt.context(InOtherSet("--against"))?;
        }
        Ok(invalid)
    }
}
