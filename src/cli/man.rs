//! `ninefold man`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::exit::Finished;

/// Write a man page for each command into a folder
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold man ~/.local/share/man/man1 && man ninefold-solve")]
pub(super) struct Args {
    /// It is created if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(Args { folder }: Args) -> Result<Finished> {
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(super::command(), &folder))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(Finished::Clean)
}
