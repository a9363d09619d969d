#!/usr/bin/env bash
# Runs the library's tests for 64-bit ARM, and so the NEON path, under qemu-user.
# It needs qemu-aarch64, aarch64-linux-gnu-gcc, and a Rust standard library for the target, which it fetches.
# usage: scripts/test-arm.sh [TEST_NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-unknown-linux-gnu

# shellcheck source=scripts/rust-target.sh
source scripts/rust-target.sh
use_target $target

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS="--cfg lib_tests_only"
cargo test --locked --lib --no-default-features --target $target --target-dir target/arm -- "$@"
