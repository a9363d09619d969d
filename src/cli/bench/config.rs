//! The file of `bench --config`. Its keys stand for flags, so it is turned into those.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args as _, Command, FromArgMatches};
use toml::{Table, Value};

use super::Args;

/// The flags whose values are paths. Those in the file start from its folder.
const PATHS: [&str; 2] = ["out", "output"];

/// The keys of an `[[engine]]` or a `[[library]]` whose flags have the same names.
const SHARED_KEYS: [&str; 3] = ["counts-only", "takes", "no-probe"];

/// The arguments of the file at `path`, and those that were typed. Where both have a flag, the typed one counts,
/// but contestants add up.
pub(super) fn merged(path: &Path) -> Result<Args> {
    let command =
        Args::augment_args(Command::new("bench")).args_override_self(true).no_binary_name(true);
    let typed: Vec<OsString> = crate::cli::arguments().iter().skip(2).cloned().collect();
    let matches = command.clone().try_get_matches_from(&typed)?;
    let failed = || format!("cannot use {}", path.display());
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut config = Config { command: &command, typed: &matches, folder, words: Vec::new() };
    config.read(path).with_context(failed)?;

    let all = config.words.into_iter().map(OsString::from).chain(typed);
    let matches = command.clone().try_get_matches_from(all).map_err(|error| {
        let text = error.to_string();
        anyhow!("{}", text.lines().next().unwrap_or_default().trim_start_matches("error: "))
    });
    Ok(Args::from_arg_matches(&matches.with_context(failed)?)?)
}

struct Config<'a> {
    command: &'a Command,
    typed: &'a ArgMatches,
    folder: &'a Path,
    /// The file as arguments.
    words: Vec<String>,
}

impl Config<'_> {
    fn read(&mut self, path: &Path) -> Result<()> {
        for (key, value) in std::fs::read_to_string(path)?.parse::<Table>()? {
            let result = match key.as_str() {
                "corpora" => self.add_corpora(&value),
                "engine" | "library" => {
                    items(&value).iter().try_for_each(|it| self.add_outsider(&key, it))
                }
                _ => self.add_setting(&key, &value),
            };
            result.with_context(|| format!("in `{key}`"))?;
        }
        Ok(())
    }

    fn is_typed(&self, id: &str) -> bool {
        self.typed.value_source(id) == Some(ValueSource::CommandLine)
    }

    fn path(&self, text: &str) -> String {
        self.folder.join(text).to_string_lossy().into()
    }

    fn add_corpora(&mut self, value: &Value) -> Result<()> {
        if self.is_typed("files") {
            return Ok(());
        }
        for item in items(value) {
            let path = self.path(&word(item)?);
            self.words.push(if path.starts_with('-') { format!("./{path}") } else { path });
        }
        Ok(())
    }

    fn add_setting(&mut self, key: &str, value: &Value) -> Result<()> {
        let flag =
            self.command.get_arguments().find(|it| it.get_long() == Some(key) && key != "config");
        let flag = flag.context("bench has no such flag; see `ninefold bench --help`")?;
        if self.is_typed(flag.get_id().as_str()) {
            return Ok(());
        }
        for item in items(value) {
            match item {
                Value::Boolean(is_set) => self.words.extend(is_set.then(|| format!("--{key}"))),
                _ if PATHS.contains(&key) => {
                    self.words.push(format!("--{key}={}", self.path(&word(item)?)))
                }
                _ => self.words.push(format!("--{key}={}", word(item)?)),
            }
        }
        Ok(())
    }

    /// `kind` is `engine` or `library`.
    fn add_outsider(&mut self, kind: &str, value: &Value) -> Result<()> {
        let mut table =
            value.as_table().with_context(|| format!("expected a table [[{kind}]]"))?.clone();
        let mut take =
            |key: &str| word(&table.remove(key).with_context(|| format!("one has no `{key}`"))?);
        let name = take("name")?;
        ensure!(!name.contains('='), "the name {name:?} has an `=`");
        if kind == "library" {
            let (path, symbol) = (self.path(&take("path")?), take("symbol")?);
            let config = take("config").map(|it| format!(":{it}")).unwrap_or_default();
            self.words.push(format!("--library={name}={path}:{symbol}{config}"));
        } else {
            self.words.push(format!("--engine={name}={}", take("command")?));
            let folder = self.path(&take("dir").unwrap_or(".".into()));
            self.words.push(format!("--engine-dir={name}={folder}"));
        }
        for (key, value) in &table {
            let flag = if SHARED_KEYS.contains(&key.as_str()) {
                key.clone()
            } else {
                format!("{kind}-{key}")
            };
            let is_known = self.command.get_arguments().any(|it| it.get_long() == Some(&flag));
            ensure!(
                is_known,
                "{name:?} has the unknown key `{key}`; a setting of the whole run goes above the first table"
            );
            for item in items(value) {
                match item {
                    Value::Boolean(is_set) => {
                        self.words.extend(is_set.then(|| format!("--{flag}={name}")))
                    }
                    _ if key == "file" => {
                        self.words.push(format!("--{flag}={name}={}", self.path(&word(item)?)))
                    }
                    _ => self.words.push(format!("--{flag}={name}={}", word(item)?)),
                }
            }
        }
        Ok(())
    }
}

/// Those of a list, or else the value itself.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn word(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => bail!("expected a text or a number, not this {}", value.type_str()),
    }
}
