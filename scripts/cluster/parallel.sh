#!/usr/bin/env bash
# Runs a command in N shards with GNU parallel, and merges them. Run it again to redo only the
# missing shards. Options for parallel, such as --sshlogin with a shared file system, go in $PARALLEL.
# usage: scripts/cluster/parallel.sh DIR N solve puzzles.txt
set -euo pipefail
shards=$(cd "$(dirname "$0")" && pwd)/shards.sh
missing=$("$shards" plan "$@")
dir=$(cd "$1" && pwd)
threads=${THREADS:-1}

# Each shard takes $threads cores. Other machines may differ in size, so they get a share of their own.
case " ${PARALLEL:-}" in
*" -S"* | *--sshlogin* | *--slf*) jobs=$((threads < 100 ? 100 / threads : 1))% ;;
*) cores=$(parallel --number-of-threads) jobs=$((threads < cores ? cores / threads : 1)) ;;
esac
# The user's own --jobs comes later, and so it wins.
export PARALLEL="--jobs $jobs ${PARALLEL:-}"

if [ -n "$missing" ]; then
    # A login on another machine has none of this environment. The merge names the shards that failed.
    parallel --quote env NINEFOLD="${NINEFOLD:-ninefold}" THREADS="$threads" \
        "$shards" run "$dir" {} <<<"$missing" || true
fi
"$shards" merge "$dir"
