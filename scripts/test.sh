#!/usr/bin/env bash
# Runs all tests: of the crate and the command, then of the C library and the Python package.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test
bindings/c/test.sh
bindings/python/test.sh
