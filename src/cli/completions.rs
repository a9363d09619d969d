//! `ninefold completions`.

use anyhow::Result;

use super::exit::Finished;
use super::output::Destination;

/// Write a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold completions bash > ~/.local/share/bash-completion/completions/ninefold
  ninefold completions fish > ~/.config/fish/completions/ninefold.fish")]
pub(super) struct Args {
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(), "ninefold", &mut script);
    Destination::open(None, &[])?.write(&script).map(|()| Finished::Clean)
}
