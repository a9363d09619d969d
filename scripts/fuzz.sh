#!/usr/bin/env bash
# Fuzzes the reader, starting from the sample files. It needs a nightly Rust and cargo-fuzz.
# usage: scripts/fuzz.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p fuzz/corpus/reader
# The reader has no unsafe code, so no sanitizer is needed. Overflow checks are on.
cargo +nightly fuzz run --sanitizer none --debug-assertions --release reader \
    fuzz/corpus/reader tests/cases/{forms,bad,wild,unclear} \
    -- -max_total_time="${1:-1200}" -max_len=4096 -timeout=5 -rss_limit_mb=512 -malloc_limit_mb=256
