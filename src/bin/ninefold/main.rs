//! The `ninefold` command. It is a client of the library, like any other program.

mod cli;
#[cfg(feature = "serve")]
mod game;
mod watch;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
