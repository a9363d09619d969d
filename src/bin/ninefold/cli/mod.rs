//! The command line: one file for each subcommand, and the plumbing that they share.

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
mod hooks;
mod hunt;
mod input;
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

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Solves whole Sudoku corpora on a SIMD engine, and compares solving strategies.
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
    #[cfg(unix)]
    #[command(name = ninefold::lab::measure::host::SUBCOMMAND, hide = true)]
    LibraryHost(bench::hosts::LibraryArgs),
    #[cfg(unix)]
    #[command(name = ninefold::lab::measure::STRATEGY_HOST, hide = true)]
    StrategyHost(bench::hosts::StrategyArgs),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let result = match command {
        // A server outlives a panic, and its log needs the message.
        #[cfg(feature = "serve")]
        Command::Serve(_) => run(command),
        _ => exit::with_panics_as_errors(|| run(command)),
    };
    match result {
        Ok(finished) => ExitCode::from(finished.status()),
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
        Command::Dimacs(args) => dimacs::run(args),
        #[cfg(unix)]
        Command::LibraryHost(args) => bench::hosts::library(args),
        #[cfg(unix)]
        Command::StrategyHost(args) => bench::hosts::strategy(args),
    }
}
