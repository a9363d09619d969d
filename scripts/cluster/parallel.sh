#!/usr/bin/env bash
# Runs a command in N shards with GNU parallel, and merges them. Run it again to redo only the
# missing shards. Options for parallel, such as --sshlogin with a shared file system, go in $PARALLEL.
# usage: scripts/cluster/parallel.sh DIR N solve puzzles.txt
set -euo pipefail
shards=$(cd "$(dirname "$0")" && pwd)/shards.sh
missing=$("$shards" plan "$@")
dir=$(cd "$1" && pwd)
if [ -n "$missing" ]; then
    # A login on another machine has none of this environment. The merge names the shards that failed.
    parallel --quote env NINEFOLD="${NINEFOLD:-ninefold}" THREADS="${THREADS:-1}" \
        "$shards" run "$dir" {} <<<"$missing" || true
fi
"$shards" merge "$dir"
