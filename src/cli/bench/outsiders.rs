//! The flags of `bench` that describe other people's solvers.

use anyhow::{Result, ensure};
#[cfg(unix)]
use ninefold::lab::measure::Library;
use ninefold::lab::measure::{Contestant, Takes};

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

    /// The Nth field of this engine's answers is the number of nodes of its search
    #[arg(long, value_name = "NAME=N", value_parser = named_field)]
    engine_nodes: Vec<Named<usize>>,

    /// This engine also runs the file PATH, which its command does not name. It becomes part of its hash
    #[arg(long, value_name = "NAME=PATH", value_parser = named)]
    engine_file: Vec<Named>,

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
    /// config, char *solution, size_t *guesses)`. CONFIG is 0 by default
    #[arg(long = "library", value_name = "NAME=PATH:SYMBOL[:CONFIG]", value_parser = named)]
    libraries: Vec<Named>,

    /// This library stops at any solution, whatever the limit
    #[arg(long, value_name = "NAME")]
    library_first: Vec<String>,

    /// This library or engine only takes puzzles with one solution. It is not probed with others, and the
    /// ranking says so
    #[arg(long, value_name = "NAME")]
    no_probe: Vec<String>,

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

/// Whom a flag can describe.
#[derive(Clone, Copy)]
enum Subject {
    Engine,
    Library,
    Either,
}

/// One use of a flag that describes a contestant.
struct Use<'a> {
    flag: &'static str,
    subject: Subject,
    name: &'a str,
    value: Option<String>,
}

/// `PATH:SYMBOL`, or that and `:CONFIG`.
#[cfg(unix)]
pub(in crate::cli) fn library_at(source: &str) -> Result<Library> {
    use anyhow::Context;

    let with_config = source
        .rsplit_once(':')
        .filter(|(_, last)| last.starts_with(|it: char| it.is_ascii_digit()));
    let (place, config) = with_config.unwrap_or((source, "0"));
    let (path, symbol) =
        place.rsplit_once(':').with_context(|| format!("--library {source} lacks its :SYMBOL"))?;
    Ok(Library {
        path: path.into(),
        symbol: symbol.into(),
        config: config
            .parse()
            .ok()
            .with_context(|| format!("the config {config} is no whole number of 32 bits"))?,
        ..Library::default()
    })
}

/// The values for the contestant `name`.
#[cfg(unix)]
fn given<T: Clone>(pairs: &[Named<T>], name: &str) -> Vec<T> {
    pairs.iter().filter(|(own, _)| own == name).map(|(_, value)| value.clone()).collect()
}

impl OutsiderFlags {
    pub fn build(&self) -> Result<Vec<Contestant>> {
        let uses = self.uses();
        let has = |all: &[Named], name: &str| all.iter().any(|(own, _)| own == name);
        for &Use { subject, name, .. } in &uses {
            let (is_engine, is_library) = (has(&self.engines, name), has(&self.libraries, name));
            match subject {
                Subject::Engine => ensure!(is_engine, "no --engine is named {name:?}"),
                Subject::Library => ensure!(is_library, "no --library is named {name:?}"),
                Subject::Either => {
                    ensure!(is_engine || is_library, "no --engine or --library is named {name:?}")
                }
            }
        }
        let described = |contestant: Contestant| {
            let name = contestant.name().to_owned();
            let flags = uses.iter().filter(|it| it.name == name).map(
                |Use { flag, value, .. }| match value {
                    Some(value) => format!("--{flag}={name}={value}"),
                    None => format!("--{flag}={name}"),
                },
            );
            contestant.entered_by(flags.collect()).unprobed(self.no_probe.contains(&name))
        };
        let libraries = self.libraries.iter().map(|(name, source)| self.library(name, source));
        let engines = self.engines.iter().map(|(name, command)| self.engine(name, command));
        libraries.chain(engines).map(|contestant| contestant.map(described)).collect()
    }

    /// All flags that were given, with their values as they are typed.
    fn uses(&self) -> Vec<Use<'_>> {
        use Subject::{Either, Engine, Library};

        fn marks<'a>(flag: &'static str, subject: Subject, names: &'a [String]) -> Vec<Use<'a>> {
            names.iter().map(|name| Use { flag, subject, name, value: None }).collect()
        }
        fn values<'a, T>(
            flag: &'static str,
            subject: Subject,
            pairs: &'a [Named<T>],
            typed: fn(&T) -> String,
        ) -> Vec<Use<'a>> {
            pairs
                .iter()
                .map(|(name, value)| Use { flag, subject, name, value: Some(typed(value)) })
                .collect()
        }
        let field = |field: &usize| (field + 1).to_string();
        let kind = |takes: &Takes| if *takes == Takes::All { "all" } else { "pencilmarks" }.into();
        let all = [
            values("engine", Engine, &self.engines, String::clone),
            marks("engine-first", Engine, &self.engine_first),
            marks("engine-flushes", Engine, &self.engine_flushes),
            marks("engine-header", Engine, &self.engine_header),
            values("engine-none", Engine, &self.engine_none, String::clone),
            values("engine-multiple", Engine, &self.engine_multiple, String::clone),
            values("engine-count", Engine, &self.engine_count, field),
            values("engine-nodes", Engine, &self.engine_nodes, field),
            values("engine-blank", Engine, &self.engine_blank, |&sign| char::from(sign).into()),
            values("engine-dir", Engine, &self.engine_dir, String::clone),
            values("engine-file", Engine, &self.engine_file, String::clone),
            values("library", Library, &self.libraries, String::clone),
            marks("library-first", Library, &self.library_first),
            marks("counts-only", Either, &self.counts_only),
            marks("no-probe", Either, &self.no_probe),
            values("takes", Either, &self.takes, kind),
        ];
        all.into_iter().flatten().collect()
    }

    #[cfg(unix)]
    fn library(&self, name: &String, source: &str) -> Result<Contestant> {
        use anyhow::Context;

        let takes = given(&self.takes, name).pop().unwrap_or_default();
        ensure!(
            takes != Takes::All,
            "the function of the library {name:?} can only take 9x9 clues and pencilmarks"
        );
        let library = Library {
            stops_at_first: self.library_first.contains(name),
            only_counts: self.counts_only.contains(name),
            takes_pencilmarks: takes == Takes::Pencilmarks,
            ..library_at(source)?
        };
        let path = library.path.display().to_string();
        Contestant::library(name, library)
            .with_context(|| format!("cannot read the library {path}"))
    }

    #[cfg(unix)]
    fn engine(&self, name: &String, command: &str) -> Result<Contestant> {
        use ninefold::lab::measure::{Dialect, Engine};

        let engine = Engine {
            command: command.into(),
            folder: given(&self.engine_dir, name).pop().map(Into::into),
            stops_at_first: self.engine_first.contains(name),
            flushes: self.engine_flushes.contains(name),
            takes: given(&self.takes, name).pop().unwrap_or_default(),
            files: given(&self.engine_file, name).iter().map(Into::into).collect(),
            dialect: Dialect {
                blank: given(&self.engine_blank, name).pop(),
                none: given(&self.engine_none, name),
                multiple: given(&self.engine_multiple, name),
                has_header: self.engine_header.contains(name),
                count_field: given(&self.engine_count, name).pop(),
                nodes_field: given(&self.engine_nodes, name).pop(),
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
        for file in &engine.files {
            ensure!(file.is_file(), "--engine-file: {} is no file", file.display());
        }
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
