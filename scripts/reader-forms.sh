#!/usr/bin/env bash
# Writes known puzzles in random forms and reads them back. It fails if any is misread, and prints
# the shortest such files.
# usage: scripts/reader-forms.sh [FILES [SEED]]
set -euo pipefail
cd "$(dirname "$0")/.."
FORMS_FILES=${1:-1000000} FORMS_SEED=${2:-1} cargo test --release --no-default-features --test forms -- --nocapture
