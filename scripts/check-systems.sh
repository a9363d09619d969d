#!/usr/bin/env bash
# Checks that the library compiles for Windows and for macOS. Nothing is linked or run, so it skips the
# C code of zstd, which would need those systems' compilers.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/rust-target.sh
source scripts/rust-target.sh

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    use_target $target
    cargo check --locked --lib --no-default-features --features bench --target $target --target-dir target/arm \
        --config "target.$target.zstd.rustc-link-lib=[]"
done
