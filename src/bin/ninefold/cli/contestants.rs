//! The flags of `bench` that say who takes part.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use ninefold::internal::lab::measure::Contestant;
use ninefold::internal::lab::run::Task;
use ninefold::{Options, SimdLevel, Solver, strategies};

#[derive(clap::Args)]
pub(super) struct ContestantFlags {
    /// Our strategies to measure, or `all` [default: auto]
    #[arg(short, long = "strategy", value_name = "LIST", value_delimiter = ',')]
    strategies: Vec<String>,

    /// A shell command that reads one puzzle per line and writes one answer per line, as `solve` does
    #[arg(long = "engine", value_name = "NAME=COMMAND", value_parser = named)]
    engines: Vec<(String, String)>,

    /// This engine stops at any solution, and does not prove it unique
    #[arg(long, value_name = "NAME")]
    engine_first: Vec<String>,

    /// This engine answers each line at once, so its latency can be measured
    #[arg(long, value_name = "NAME")]
    engine_flushes: Vec<String>,

    /// A shared library with the function `size_t SYMBOL(const char *puzzle, size_t limit, uint32_t
    /// config, char *solution, size_t *guesses)`
    #[arg(long = "library", value_name = "NAME=PATH:SYMBOL", value_parser = named)]
    libraries: Vec<(String, String)>,
}

fn named(text: &str) -> Result<(String, String), &'static str> {
    let is_sound = |(name, value): &(&str, &str)| {
        !name.trim().is_empty() && !name.contains(char::is_control) && !value.is_empty()
    };
    let (name, value) = text
        .split_once('=')
        .filter(is_sound)
        .ok_or("expected a name, then =, then what it stands for")?;
    Ok((name.into(), value.into()))
}

impl ContestantFlags {
    pub fn build(&self, simd: Option<SimdLevel>, modes: &[Task]) -> Result<Vec<Contestant>> {
        let names: Vec<&str> = match &self.strategies[..] {
            [] => vec!["auto"],
            given => given
                .iter()
                .flat_map(
                    |name| if name == "all" { strategies().collect() } else { vec![name.as_str()] },
                )
                .collect(),
        };
        let mut contestants = names
            .into_iter()
            .map(|name| {
                Solver::new(&Options::new().strategy(name).simd(simd))
                    .map(|solver| Contestant::of_solver(&solver))
            })
            .collect::<Result<Vec<_>, _>>()?;
        contestants.extend(self.outsiders()?);
        for name in self.engine_first.iter().chain(&self.engine_flushes) {
            ensure!(
                self.engines.iter().any(|(engine, _)| engine == name),
                "no --engine is named {name:?}"
            );
        }
        let mut seen = HashSet::new();
        for contestant in &contestants {
            let name = contestant.name();
            // The CSV files put an apostrophe before some names, which must not make two alike.
            ensure!(
                seen.insert(name.trim_start_matches('\'')),
                "two contestants are named {name:?}"
            );
            ensure!(
                modes.iter().any(|&mode| contestant.runs_in(mode)),
                "the engine {name:?} runs in a mode that --mode leaves out; see --engine-first"
            );
        }
        Ok(contestants)
    }

    #[cfg(unix)]
    fn outsiders(&self) -> Result<Vec<Contestant>> {
        use anyhow::Context;

        let engines = self.engines.iter().map(|(name, command)| {
            let mode = if self.engine_first.contains(name) { Task::First } else { Task::Unique };
            Ok(Contestant::engine(name, command, mode, self.engine_flushes.contains(name)))
        });
        let libraries = self.libraries.iter().map(|(name, source)| {
            let (path, symbol) = source
                .rsplit_once(':')
                .with_context(|| format!("--library {name}={source} lacks its :SYMBOL"))?;
            Contestant::library(std::env::current_exe()?, name, path, symbol)
                .with_context(|| format!("cannot read the library {path}"))
        });
        libraries.chain(engines).collect()
    }

    #[cfg(not(unix))]
    fn outsiders(&self) -> Result<Vec<Contestant>> {
        ensure!(
            self.engines.is_empty() && self.libraries.is_empty(),
            "--engine and --library need a Unix-like system"
        );
        Ok(Vec::new())
    }
}
