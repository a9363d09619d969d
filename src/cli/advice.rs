//! What the user can do about an input that is refused.

use std::io::{self, Write};

use ninefold::{Foreign, OptionsError, OtherRules, Reader, Refusal, StreamError};

use super::progress::Progress;

/// The context of an error in the files of a flag such as `--against`, which have flags of their own.
#[derive(Debug, thiserror::Error)]
#[error("in {0}")]
pub(super) struct InOtherSet(pub &'static str);

/// The flag or the command that gets past `error`, if there is one.
pub(super) fn on(error: &anyhow::Error) -> Option<String> {
    if let Some(OptionsError::NeedsFeature(feature)) = error.downcast_ref() {
        return Some(format!("install ninefold with --features {feature}"));
    }
    let advice = on_refusal(error.downcast_ref::<StreamError>()?.refusal()?)?;
    Some(match error.downcast_ref() {
        Some(InOtherSet(flag)) => advice
            .replace("--column", &format!("{flag}-column"))
            .replace("--input-format", &format!("{flag}-format")),
        None => advice,
    })
}

/// Has `reader` name the likely flag for each input that plainly follows other rules.
pub(super) fn on_other_rules<'a>(reader: Reader<'a>, progress: &'a Progress) -> Reader<'a> {
    reader.on_other_rules(|name, rules| {
        let _ = progress.around(true, || {
            writeln!(io::stderr(), "ninefold: {name}: {rules}; {}", on_rules(rules))
        });
    })
}

fn on_rules(rules: OtherRules) -> String {
    match rules {
        OtherRules::Diagonals => "give --diagonal".into(),
        OtherRules::Further(rules) => format!("give --rules {rules}"),
        OtherRules::Boxes { rows, columns } => format!("give --box {rows}x{columns}"),
        _ => "give its map with --regions, the column of maps with --regions-column, or --rules latin".into(),
    }
}

fn on_refusal(why: &Refusal) -> Option<String> {
    let pipe = |command: &str| format!("pipe it through `{command}`");
    Some(match why {
        Refusal::Foreign(Foreign::Xz) => pipe("xz -dc"),
        Refusal::Foreign(Foreign::Bzip2) => pipe("bzip2 -dc"),
        Refusal::Foreign(Foreign::Lz4) => pipe("lz4 -dc"),
        Refusal::Foreign(Foreign::Binary) => "for UTF-16, give --encoding utf-16le".into(),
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
        Refusal::OtherRules(rules) => on_rules(*rules),
        Refusal::NotText => "name its encoding, as in --encoding latin1".into(),
        Refusal::Stale { column, .. } => {
            format!(
                "leave it out with --drop {column:?}, or accept that part as it is with --keep {column:?}"
            )
        }
        Refusal::DropsPuzzles(column) => {
            format!("to keep the text around the puzzles as it is, give --keep {column:?}")
        }
        Refusal::UnevenSheet => "if it is sound, give its spacing with --gaps".into(),
        Refusal::TwoColumns(_) | Refusal::Margin { .. } => "say which with --column".into(),
        Refusal::FullGrids { full: column, .. } | Refusal::OnlySolutions(column) => {
            format!("to take the full grids as the puzzles, give --column {column}")
        }
        _ => return None,
    })
}
