#!/usr/bin/env bash
# Runs the library's tests for 64-bit ARM, and so the NEON path, under qemu-user.
# It needs qemu-aarch64, aarch64-linux-gnu-gcc, and a Rust standard library for the target: from
# rustup if that can add one, and otherwise a whole toolchain from conda-forge.
# usage: scripts/test-arm.sh [TEST_NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-unknown-linux-gnu

if [ ! -d "$(rustc --print target-libdir --target $target)" ] && ! rustup target add $target 2>/dev/null; then
    version=1.94.0
    toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/ninefold/rust-$version-arm
    [ -d "$toolchain/lib/rustlib/$target" ] ||
        micromamba create -q -y -p "$toolchain" -c conda-forge "rust=$version" "rust-std-$target=$version"
    export RUSTC=$toolchain/bin/rustc
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
fi

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="--cfg lib_tests_only"
cargo test --locked --lib --no-default-features --target $target --target-dir target/arm -- "$@"
