#!/usr/bin/env bash
# Runs the property tests with another seed, and holds the SIMD engine to an independent strategy on
# generated and mutated puzzles. It fails at the first difference, and prints the puzzle.
# usage: scripts/differential.sh [PUZZLES [SEED]]
set -euo pipefail
cd "$(dirname "$0")/.."
PROPERTY_SEED=${2:-1} PROPERTY_CASES=200 cargo test --release --no-default-features --lib -- with_the_oracle listed_once read_back
cargo run --release --example differential -- "${1:-100000000}" "${2:-1}"
