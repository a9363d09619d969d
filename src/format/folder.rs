//! A folder that holds one table in parts, as Spark, DuckDB, pyarrow and `datasets` write it.
//!
//! The parts may lie in folders named like `level=3`. By Hive's convention, that is a column of their rows.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::fields::is_plain_number;

/// What Hive calls a folder for rows without a value.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

const EXTENSIONS: [&str; 5] = ["parquet", "pq", "arrow", "feather", "ipc"];

/// The names and the values of the columns that a part has from its folders.
pub(super) type Partition = Vec<(String, Constant)>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Constant {
    Integer(Option<i64>),
    Text(Option<String>),
}

/// The parts in `folder`, in the order of their paths.
pub(super) fn parts_in(folder: &Path) -> io::Result<Vec<(PathBuf, Partition)>> {
    let (mut parts, mut other_folders) = (Vec::new(), Vec::new());
    match saved_parts(folder) {
        Some(names) => parts.extend(names.iter().map(|name| (folder.join(name), Vec::new()))),
        None => walk(folder, &Vec::new(), &mut parts, &mut other_folders)?,
    }
    if let Some(other) = other_folders.first() {
        return Err(io::Error::other(format!(
            "the folder {} in it holds a table too, such as another split; name the folders or the files that you mean",
            other.display()
        )));
    }
    if parts.is_empty() {
        let why = "it is a directory without Parquet or Arrow files; name the files that you mean";
        return Err(io::Error::new(io::ErrorKind::IsADirectory, why));
    }
    Ok(with_integers(parts))
}

/// The parts that `save_to_disk` has listed. It may keep the results of later steps beside them.
fn saved_parts(folder: &Path) -> Option<Vec<String>> {
    let state: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.join("state.json")).ok()?).ok()?;
    let files = state["_data_files"].as_array()?.iter();
    files.map(|file| file["filename"].as_str().map(String::from)).collect()
}

/// Adds the parts in `folder`, whose rows have the columns of `partition`. A folder that holds parts and is
/// not named for a column goes to `other_folders`.
fn walk(
    folder: &Path,
    partition: &Partition,
    parts: &mut Vec<(PathBuf, Partition)>,
    other_folders: &mut Vec<PathBuf>,
) -> io::Result<()> {
    for path in visible_entries(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match name.split_once('=') {
            _ if is_part(&path) => parts.push((path.clone(), partition.clone())),
            _ if !path.is_dir() => {}
            Some((column, value)) => {
                let decoded = |text| {
                    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
                };
                let own =
                    (decoded(column), Constant::Text((value != NULL).then(|| decoded(value))));
                walk(&path, &[&partition[..], &[own]].concat(), parts, other_folders)?;
            }
            None if visible_entries(&path)?.iter().any(|it| is_part(it)) => {
                other_folders.push(path)
            }
            None => {}
        }
    }
    Ok(())
}

/// Writers give their unfinished files and their notes names that start with a dot or an underscore.
fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        !name.starts_with('.') && (!name.starts_with('_') || name.contains('='))
    });
    let mut paths: Vec<PathBuf> = entries.iter().map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

fn is_part(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && !path.is_dir()
}

/// Makes a column one of integers if every part has a plain integer in it, or no value.
fn with_integers(mut parts: Vec<(PathBuf, Partition)>) -> Vec<(PathBuf, Partition)> {
    let as_integer = |constant: &Constant| match constant {
        Constant::Text(Some(text)) => {
            text.parse().ok().filter(|_| is_plain_number(text.as_bytes())).map(Some)
        }
        _ => Some(None),
    };
    let columns = parts.iter().flat_map(|(_, partition)| partition);
    let with_text: HashSet<String> =
        columns.filter(|(_, it)| as_integer(it).is_none()).map(|(name, _)| name.clone()).collect();
    for (name, constant) in parts.iter_mut().flat_map(|(_, partition)| partition) {
        if !with_text.contains(name) {
            *constant = Constant::Integer(as_integer(constant).flatten());
        }
    }
    parts
}
