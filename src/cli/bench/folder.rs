//! The folder that `bench --out` writes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ninefold::lab::run::Run;
use ninefold::lab::store;

use crate::cli::input::Sources;
use crate::cli::output::write_file;

/// Fails unless a run can be stored in `folder`.
pub(super) fn check(folder: &Path, may_replace: bool, inputs: &Sources) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| format!("cannot write into {}", folder.display()))?;
    for name in store::FILES {
        let path = folder.join(name);
        if let Some(input) =
            same_file::Handle::from_path(&path).ok().and_then(|file| inputs.name_of(&file))
        {
            bail!("cannot write {}: it is also the input {input}", path.display());
        }
        ensure!(
            may_replace || !path.exists(),
            "{} exists already; choose another --out, or pass --force to replace that run",
            path.display()
        );
    }
    Ok(())
}

/// `meta.json` goes first and comes last, so a folder that has it is never a mix of two runs.
pub(super) fn save(run: &Run, folder: &Path) -> Result<()> {
    let _ = std::fs::remove_file(folder.join(store::META));
    write_file(&folder.join(store::PUZZLES), |out| store::write_puzzles(run, out))?;
    write_file(&folder.join(store::SAMPLES), |out| store::write_samples(run, out))?;
    write_file(&folder.join(store::META), |out| store::write_meta(run, out))
}
