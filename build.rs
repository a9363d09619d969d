//! Records the compiler's version, which `ninefold bench` stores with each run.

use std::process::Command;

fn main() {
    let compiler = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(compiler).arg("--version").output().map(|output| output.stdout);
    let version = String::from_utf8_lossy(version.as_deref().unwrap_or(b"unknown"));
    println!("cargo::rustc-env=NINEFOLD_COMPILER={}", version.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
