//! What the user can do about an input that is refused.

use std::io;

use ninefold::internal::{BatchError, Foreign, ReadError, Refusal};
use ninefold::{Grid, OptionsError};

/// The context of an error in the files of a flag such as `--against`, which have flags of their own.
#[derive(Debug, thiserror::Error)]
#[error("in {0}")]
pub(super) struct InOtherSet(pub &'static str);

/// The flag or the command that gets past `error`, if there is one.
pub(super) fn on(error: &anyhow::Error) -> Option<String> {
    if let Some(OptionsError::NeedsFeature(feature)) = error.downcast_ref() {
        return Some(format!("install ninefold with --features {feature}"));
    }
    let read_error = match error.downcast_ref() {
        Some(BatchError::Read(error)) => error,
        _ => error.downcast_ref()?,
    };
    let advice = match read_error {
        ReadError::Refused { why, .. } => on_refusal(why)?,
        ReadError::Io { name, cause } if is_puzzle_for_file(name, cause) => {
            "to give a puzzle in place of a file, pipe it in: echo PUZZLE | ninefold solve".into()
        }
        _ => return None,
    };
    Some(match error.downcast_ref() {
        Some(InOtherSet(flag)) => advice
            .replace("--column", &format!("{flag}-column"))
            .replace("--input-format", &format!("{flag}-format")),
        None => advice,
    })
}

fn is_puzzle_for_file(name: &str, cause: &io::Error) -> bool {
    let is_cells = name.len() >= 16 && name.bytes().all(|it| it == b'.' || it.is_ascii_digit());
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename)
        && (is_cells || name.parse::<Grid>().is_ok())
}

fn on_refusal(why: &Refusal) -> Option<String> {
    let pipe = |command: &str| format!("pipe it through `{command}`");
    Some(match why {
        Refusal::Foreign(Foreign::Xz) => pipe("xz -dc"),
        Refusal::Foreign(Foreign::Bzip2) => pipe("bzip2 -dc"),
        Refusal::Foreign(Foreign::LongZstd) => pipe("zstd -dc --long=31"),
        Refusal::Foreign(Foreign::PaddedGzip) => pipe("gzip -dc"),
        Refusal::TwoLayouts([(first, _), (second, _)]) => {
            format!("say which with --input-format {first} or --input-format {second}")
        }
        Refusal::Boxes { rows, columns } => {
            format!("say which with --box {rows}x{columns} or --box {columns}x{rows}")
        }
        Refusal::TwoSizes(size) => {
            format!("say which with --box {size}x{size} or --box {0}x{0}", size.isqrt())
        }
        Refusal::Foreign(Foreign::Parquet) => "install ninefold with --features parquet".into(),
        Refusal::TwoAlphabets([first, second]) => {
            format!("say which with --symbols {first} or --symbols {second}")
        }
        Refusal::TwoSpacings([first, second]) => format!(
            "say which with --gaps {},{} or --gaps {},{}",
            first.above, first.between, second.above, second.between
        ),
        Refusal::UnevenSheet => "if it is sound, give its spacing with --gaps".into(),
        Refusal::TwoColumns(_) | Refusal::Margin { .. } => "say which with --column".into(),
        Refusal::FullGrids { full: column, .. } | Refusal::OnlySolutions(column) => {
            format!("to take the full grids as the puzzles, give --column {column}")
        }
        _ => return None,
    })
}
