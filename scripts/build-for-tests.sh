#!/usr/bin/env bash
# Builds target/debug/ninefold as `cargo test` does. A plain `cargo build` gives some dependencies other
# features, and so would compile the whole crate a second time.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --bins --examples
