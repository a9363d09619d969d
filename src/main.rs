//! The `ninefold` command. Its code is in the library, so that the Python package can share it.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ninefold::cli::main(std::env::args_os()).into()
}
