//! The `ninefold` command, for the programs that hold it: the binary and the Python package.

// There is one file for each subcommand, and the rest is the plumbing that they share.

mod advice;
mod against;
mod batch;
mod bench;
mod canon;
mod check;
mod completions;
mod convert;
mod diff;
mod dimacs;
mod exit;
mod findings;
mod flags;
mod generate;
mod grade;
mod help;
mod hooks;
mod hunt;
mod input;
mod man;
mod output;
mod progress;
mod question;
mod rate;
mod report;
mod scores;
#[cfg(feature = "serve")]
mod serve;
mod shuffle;
mod single;
mod solve;
mod split;
mod system;
mod trace;
mod values;
mod watch;

use std::ffi::OsString;
use std::sync::OnceLock;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Solves whole Sudoku corpora, and compares solving strategies.
#[derive(Parser)]
#[command(name = "ninefold", version, args_override_self = true, max_term_width = 100, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Bench(Box<bench::Args>),
    Report(report::Args),
    Diff(diff::Args),
    Check(check::Args),
    Convert(convert::Args),
    Split(split::Args),
    Grade(grade::Args),
    Trace(trace::Args),
    Generate(generate::Args),
    Rate(rate::Args),
    Canon(canon::Args),
    Shuffle(shuffle::Args),
    Hunt(hunt::Args),
    Dimacs(dimacs::Args),
    Watch(watch::Args),
    Hooks(hooks::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Completions(completions::Args),
    Man(man::Args),
    #[cfg(unix)]
    #[command(name = ninefold::lab::measure::host::SUBCOMMAND, hide = true)]
    LibraryHost(bench::hosts::LibraryArgs),
    #[cfg(unix)]
    #[command(name = ninefold::lab::measure::STRATEGY_HOST, hide = true)]
    StrategyHost(bench::hosts::StrategyArgs),
}

static ARGUMENTS: OnceLock<Vec<OsString>> = OnceLock::new();

/// The command line, from the name of the program on.
fn arguments() -> &'static [OsString] {
    ARGUMENTS.get().map_or(&[], Vec::as_slice)
}

fn command() -> clap::Command {
    help::with_groups(Cli::command())
}

/// Runs the command, and returns its exit status. The first of `arguments` is the name of the program.
///
/// It takes over the process, so call it only once. It handles signals and panics, and ends the process on an error.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let matches =
        command().get_matches_from(ARGUMENTS.get_or_init(|| arguments.into_iter().collect()));
    let Cli { command } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = match command {
        // A server outlives a panic, and its log needs the message.
        #[cfg(feature = "serve")]
        Command::Serve(_) => run(command),
        _ => exit::with_panics_as_errors(|| run(command)),
    };
    match result {
        Ok(finished) => finished.status(),
        Err(error) => exit::fail(&error),
    }
}

fn run(command: Command) -> anyhow::Result<exit::Finished> {
    match command {
        Command::Solve(args) => solve::run(args),
        Command::Bench(args) => bench::run(*args),
        Command::Report(args) => report::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Check(args) => check::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Split(args) => split::run(args),
        Command::Grade(args) => grade::run(args),
        Command::Trace(args) => trace::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Rate(args) => rate::run(args),
        Command::Canon(args) => canon::run(args),
        Command::Shuffle(args) => shuffle::run(args),
        Command::Hunt(args) => hunt::run(args),
        Command::Hooks(args) => hooks::run(args),
        Command::Watch(args) => watch::run(args),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
        Command::Dimacs(args) => dimacs::run(args),
        #[cfg(unix)]
        Command::LibraryHost(args) => bench::hosts::library(args),
        #[cfg(unix)]
        Command::StrategyHost(args) => bench::hosts::strategy(args),
    }
}
