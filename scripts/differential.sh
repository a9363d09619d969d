#!/usr/bin/env bash
# Holds the SIMD engine to an independent strategy on generated and mutated puzzles. It exits 1 at
# the first difference, and prints the puzzle.
# usage: scripts/differential.sh [PUZZLES [SEED]]
set -euo pipefail
cd "$(dirname "$0")/.."
cargo run --release --example differential -- "${1:-100000000}" "${2:-1}"
