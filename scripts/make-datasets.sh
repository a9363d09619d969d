#!/usr/bin/env bash
# Makes the bundled data sets again, byte for byte, in FOLDER (default: datasets).
# usage: scripts/make-datasets.sh [FOLDER]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:-$root/datasets}
mkdir -p "$folder"
cargo run --release --manifest-path "$root/Cargo.toml" --example make-datasets -- "$folder"
