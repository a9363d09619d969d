//! The forms that can be written, and what a file's name says about its form.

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
    /// One JSON array of objects.
    Json,
    /// A NumPy array of `uint8`, with a row for each puzzle and 0 for a blank.
    Npy,
    /// A Parquet file. It needs the feature `parquet`.
    Parquet,
    /// An Arrow IPC file, which Feather is too. It needs the feature `parquet`.
    Arrow,
}

impl OutputFormat {
    /// The form that a file's name asks for, such as `train.csv` or `train.csv.gz`.
    pub fn of_name(path: impl AsRef<Path>) -> Option<Self> {
        Some(match &*extension_of(path.as_ref())? {
            "txt" | "sdm" => Self::Line,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "jsonl" | "ndjson" => Self::Jsonl,
            "json" => Self::Json,
            "npy" => Self::Npy,
            "parquet" | "pq" => Self::Parquet,
            "arrow" | "feather" | "ipc" => Self::Arrow,
            _ => return None,
        })
    }

    /// Whether it has room for more than the puzzles.
    pub fn has_columns(self) -> bool {
        matches!(
            self,
            Self::Csv | Self::Tsv | Self::Jsonl | Self::Json | Self::Parquet | Self::Arrow
        )
    }

    /// Whether it is no text.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Parquet | Self::Arrow)
    }

    /// Whether this build of the library can write it.
    pub fn is_supported(self) -> bool {
        cfg!(feature = "parquet") || !self.is_typed()
    }

    /// Whether its columns have types.
    pub(crate) fn is_typed(self) -> bool {
        matches!(self, Self::Parquet | Self::Arrow)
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

/// The extensions of kinds of file that hold no plain text, and are no [`OutputFormat`].
const OTHER_KINDS: [&str; 40] = [
    "xlsx",
    "xlsm",
    "xls",
    "ods",
    "docx",
    "pdf",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "html",
    "htm",
    "xml",
    "yaml",
    "yml",
    "toml",
    "npz",
    "pkl",
    "pickle",
    "pt",
    "pth",
    "safetensors",
    "h5",
    "hdf5",
    "mat",
    "tfrecord",
    "arrows",
    "orc",
    "avro",
    "db",
    "sqlite",
    "zip",
    "tar",
    "tgz",
    "7z",
    "xz",
    "bz2",
    "lz4",
    "br",
];

/// The last extension in lower case, apart from those that ask for compression.
fn extension_of(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let mut extensions = name.rsplit('.').take(name.matches('.').count());
    extensions.find(|it| !["gz", "zst", "zstd"].contains(it)).map(String::from)
}

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Text in no particular form.
    Text,
    /// Records in a form.
    Form(OutputFormat),
    /// A web page.
    Html,
    /// A drawing.
    Svg,
}

impl Content {
    /// Checks that a file called `path` may hold this.
    ///
    /// # Errors
    /// With the reason, if the name says that it holds something else.
    pub fn check_name(self, path: &Path) -> Result<(), String> {
        let extension = extension_of(path).unwrap_or_default();
        let is_true = match (OutputFormat::of_name(path), self) {
            // Any text may stand in a `.txt` file.
            (Some(OutputFormat::Line), Self::Form(own)) => !own.is_binary(),
            (Some(OutputFormat::Line), _) => true,
            (Some(named), own) => own == Self::Form(named),
            (None, Self::Html) if extension.starts_with("htm") => true,
            (None, Self::Svg) if extension == "svg" => true,
            (None, _) => !OTHER_KINDS.contains(&&*extension),
        };
        let own = match self {
            _ if is_true => return Ok(()),
            Self::Text
            | Self::Form(OutputFormat::Line | OutputFormat::Grid | OutputFormat::Pretty) => {
                "plain text".into()
            }
            Self::Form(form) => form.to_string(),
            Self::Html => "html".into(),
            Self::Svg => "svg".into(),
        };
        Err(format!("its name says {extension}, and this output is {own}"))
    }
}
