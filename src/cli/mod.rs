//! The command line: one file for each subcommand, and the plumbing that they share.

mod exit;
mod flags;
mod input;
mod output;
mod progress;
mod solve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Solves whole Sudoku corpora on a SIMD engine, and compares solving strategies.
#[derive(Parser)]
#[command(name = "ninefold", version, max_term_width = 100, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
    };
    match result {
        Ok(exit::Finished::Clean) => ExitCode::SUCCESS,
        Ok(exit::Finished::WithFindings) => ExitCode::from(1),
        Err(error) => exit::fail(&error),
    }
}
