//! `ninefold serve`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Finished;
use super::flags::at_least_one;
use super::output::Destination;
use crate::game;

/// Serve a Sudoku game, with scores and leaderboards
///
/// It prints its address, and runs until Ctrl-C, SIGTERM or SIGHUP.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  ninefold serve --db game.db --listen 127.0.0.1:8080")]
pub(super) struct Args {
    /// The SQLite file. It is created on first use
    #[arg(long, value_name = "FILE", default_value = "ninefold.db")]
    db: PathBuf,

    /// The address and port. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,

    /// How many sessions there may be at once
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = at_least_one)]
    max_sessions: u64,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let announce = |address| {
        Destination::open(None, &[])?
            .write(format!("Serving the game at http://{address}/\n").as_bytes())
    };
    // Under `nohup`, it outlives its terminal.
    let stops_on_hangup = !super::system::ignores_hangup();
    game::serve(&args.db, &args.listen, args.max_sessions, stops_on_hangup, announce)
        .map(|()| Finished::Clean)
}
