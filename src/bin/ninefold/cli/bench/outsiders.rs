//! The flags of `bench` that describe other people's solvers.

use anyhow::{Result, ensure};
use ninefold::internal::lab::measure::{Contestant, Takes};

/// The name of a contestant, and a value for it.
type Named<T = String> = (String, T);

#[derive(clap::Args)]
#[command(next_help_heading = "Other people's solvers")]
#[cfg_attr(not(unix), expect(dead_code, reason = "they need a Unix-like system"))]
pub(super) struct OutsiderFlags {
    /// A shell command that reads one puzzle per line and writes one answer per line, as `solve` does.
    /// In it, {in} stands for a file with the puzzles, and {out} for the file for the answers
    #[arg(long = "engine", value_name = "NAME=COMMAND", value_parser = named)]
    engines: Vec<Named>,

    /// This engine stops at any solution, and does not prove it unique
    #[arg(long, value_name = "NAME")]
    engine_first: Vec<String>,

    /// This engine answers each line at once, so its latency can be measured
    #[arg(long, value_name = "NAME")]
    engine_flushes: Vec<String>,

    /// An answer of this engine that contains TEXT says that there is no solution
    #[arg(long, value_name = "NAME=TEXT", value_parser = named)]
    engine_none: Vec<Named>,

    /// An answer of this engine that contains TEXT says that there are several solutions
    #[arg(long, value_name = "NAME=TEXT", value_parser = named)]
    engine_multiple: Vec<Named>,

    /// The Nth field of this engine's answers is the number of solutions
    #[arg(long, value_name = "NAME=N", value_parser = named_field)]
    engine_count: Vec<Named<usize>>,

    /// This engine writes one line before its first answer
    #[arg(long, value_name = "NAME")]
    engine_header: Vec<String>,

    /// This engine reads SIGN for a blank, and not a dot
    #[arg(long, value_name = "NAME=SIGN", value_parser = named_sign)]
    engine_blank: Vec<Named<u8>>,

    /// This engine runs in DIR
    #[arg(long, value_name = "NAME=DIR", value_parser = named)]
    engine_dir: Vec<Named>,

    /// A shared library with the function `size_t SYMBOL(const char *puzzle, size_t limit, uint32_t
    /// config, char *solution, size_t *guesses)`
    #[arg(long = "library", value_name = "NAME=PATH:SYMBOL", value_parser = named)]
    libraries: Vec<Named>,

    /// This library or engine counts solutions, and gives none
    #[arg(long, value_name = "NAME")]
    counts_only: Vec<String>,

    /// Beside classic clues, this library or engine takes 9x9 `pencilmarks`, or this engine takes `all` puzzles
    #[arg(long, value_name = "NAME=KIND", value_parser = named_kind)]
    takes: Vec<Named<Takes>>,
}

fn named(text: &str) -> Result<Named, &'static str> {
    let is_sound = |(name, value): &(&str, &str)| {
        !name.trim().is_empty() && !name.contains(char::is_control) && !value.is_empty()
    };
    let (name, value) = text
        .split_once('=')
        .filter(is_sound)
        .ok_or("expected a name, then =, then what it stands for")?;
    Ok((name.into(), value.into()))
}

/// The field is counted from 0.
fn named_field(text: &str) -> Result<Named<usize>, &'static str> {
    let (name, number) = named(text)?;
    let field = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    Ok((name, field.ok_or("expected the number of a field, from 1")?))
}

fn named_sign(text: &str) -> Result<Named<u8>, &'static str> {
    let (name, sign) = named(text)?;
    match *sign.as_bytes() {
        [sign @ (b' '..=b'0' | b':'..=b'~')] => Ok((name, sign)),
        _ => Err("expected one ASCII character other than 1 to 9, such as 0"),
    }
}

fn named_kind(text: &str) -> Result<Named<Takes>, &'static str> {
    let (name, kind) = named(text)?;
    match kind.as_str() {
        "pencilmarks" => Ok((name, Takes::Pencilmarks)),
        "all" => Ok((name, Takes::All)),
        _ => Err("expected `pencilmarks` or `all` after the name"),
    }
}

fn names<T>(pairs: &[Named<T>]) -> impl Iterator<Item = &String> {
    pairs.iter().map(|(name, _)| name)
}

/// The values for the contestant `name`.
#[cfg(unix)]
fn given<T: Clone>(pairs: &[Named<T>], name: &str) -> Vec<T> {
    pairs.iter().filter(|(own, _)| own == name).map(|(_, value)| value.clone()).collect()
}

impl OutsiderFlags {
    pub fn build(&self) -> Result<Vec<Contestant>> {
        let marked =
            [&self.engine_first, &self.engine_flushes, &self.engine_header].into_iter().flatten();
        let worded = [&self.engine_none, &self.engine_multiple, &self.engine_dir]
            .into_iter()
            .flat_map(|it| names(it));
        for name in
            marked.chain(worded).chain(names(&self.engine_count)).chain(names(&self.engine_blank))
        {
            ensure!(names(&self.engines).any(|it| it == name), "no --engine is named {name:?}");
        }
        for name in self.counts_only.iter().chain(names(&self.takes)) {
            let mut all = names(&self.engines).chain(names(&self.libraries));
            ensure!(all.any(|it| it == name), "no --engine or --library is named {name:?}");
        }
        let libraries = self.libraries.iter().map(|(name, source)| self.library(name, source));
        libraries
            .chain(self.engines.iter().map(|(name, command)| self.engine(name, command)))
            .collect()
    }

    #[cfg(unix)]
    fn library(&self, name: &String, source: &str) -> Result<Contestant> {
        use anyhow::Context;
        use ninefold::internal::lab::measure::Library;

        let (path, symbol) = source
            .rsplit_once(':')
            .with_context(|| format!("--library {name}={source} lacks its :SYMBOL"))?;
        let takes = given(&self.takes, name).pop().unwrap_or_default();
        ensure!(
            takes != Takes::All,
            "the function of the library {name:?} can only take 9x9 clues and pencilmarks"
        );
        let library = Library {
            path: path.into(),
            symbol: symbol.into(),
            only_counts: self.counts_only.contains(name),
            takes_pencilmarks: takes == Takes::Pencilmarks,
        };
        Contestant::library(std::env::current_exe()?, name, library)
            .with_context(|| format!("cannot read the library {path}"))
    }

    #[cfg(unix)]
    fn engine(&self, name: &String, command: &str) -> Result<Contestant> {
        use ninefold::internal::lab::measure::{Dialect, Engine};

        let engine = Engine {
            command: command.into(),
            folder: given(&self.engine_dir, name).pop().map(Into::into),
            stops_at_first: self.engine_first.contains(name),
            flushes: self.engine_flushes.contains(name),
            takes: given(&self.takes, name).pop().unwrap_or_default(),
            dialect: Dialect {
                blank: given(&self.engine_blank, name).pop(),
                none: given(&self.engine_none, name),
                multiple: given(&self.engine_multiple, name),
                has_header: self.engine_header.contains(name),
                count_field: given(&self.engine_count, name).pop(),
                only_counts: self.counts_only.contains(name),
            },
        };
        ensure!(
            !(engine.flushes && engine.uses_files()),
            "the engine {name:?} works on files, so it cannot answer each line at once; leave out --engine-flushes"
        );
        ensure!(
            !engine.dialect.only_counts || engine.dialect.count_field.is_some(),
            "the engine {name:?} only counts, so say where its count stands with --engine-count"
        );
        if let Some(folder) = &engine.folder {
            ensure!(
                folder.is_dir(),
                "the engine {name:?} cannot run in {}, which is no folder",
                folder.display()
            );
        }
        Ok(Contestant::engine(name, engine))
    }

    #[cfg(not(unix))]
    fn library(&self, _: &str, _: &str) -> Result<Contestant> {
        anyhow::bail!("--library needs a Unix-like system")
    }

    #[cfg(not(unix))]
    fn engine(&self, _: &str, _: &str) -> Result<Contestant> {
        anyhow::bail!("--engine needs a Unix-like system")
    }
}
