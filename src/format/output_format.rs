//! The names of the forms that can be written.

use std::fmt;
use std::path::Path;

/// A form in which puzzles can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// Each puzzle on one line, and nothing else.
    Line,
    /// Each in bare rows.
    Grid,
    /// Each in rows, with its boxes drawn.
    Pretty,
    /// A table with commas.
    Csv,
    /// A table with tabs.
    Tsv,
    /// A JSON object on each line.
    Jsonl,
    /// A NumPy array of `uint8`, with a row for each puzzle and 0 for a blank.
    Npy,
    /// A Parquet file. It needs the feature `parquet`.
    Parquet,
}

impl OutputFormat {
    /// The form that a file's name asks for, such as `train.csv` or `train.csv.gz`.
    pub fn of_name(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        let mut extensions = name.rsplit('.').take(name.matches('.').count());
        Some(match extensions.find(|it| !["gz", "zst", "zstd"].contains(it))? {
            "txt" | "sdm" => Self::Line,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "jsonl" | "ndjson" | "json" => Self::Jsonl,
            "npy" => Self::Npy,
            "parquet" | "pq" => Self::Parquet,
            _ => return None,
        })
    }

    /// Whether it has room for more than the puzzles.
    pub(crate) fn has_columns(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Parquet)
    }

    /// Whether it is no text.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Parquet)
    }

    pub(crate) fn delimiter(self) -> Option<u8> {
        match self {
            Self::Csv => Some(b','),
            Self::Tsv => Some(b'\t'),
            _ => None,
        }
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
