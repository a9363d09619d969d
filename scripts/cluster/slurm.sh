#!/usr/bin/env bash
# Submits a command as a Slurm array of N shards, and a job that merges them. Run it again, once those
# have ended, to redo only the missing shards. DIR, the inputs and this folder must be on a shared file
# system. $THREADS is the cores of each shard; sbatch reads $SBATCH_PARTITION and the like itself.
# usage: scripts/cluster/slurm.sh DIR N solve puzzles.txt
set -euo pipefail
shards=$(cd "$(dirname "$0")" && pwd)/shards.sh
missing=$("$shards" plan "$@" | paste -sd, -)
dir=$(cd "$1" && pwd)
[ -n "$missing" ] || exec "$shards" merge "$dir"

# The paths travel in the environment, so that no shell reads them as code.
export NINEFOLD_SHARDS=$shards NINEFOLD_DIR=$dir THREADS=${THREADS:-1}
submit() { sbatch --parsable --export=ALL --chdir="$dir" "$@"; }
array=$(
    submit --job-name=ninefold --array="$missing" --cpus-per-task="$THREADS" <<'END'
#!/bin/sh
exec "$NINEFOLD_SHARDS" run "$NINEFOLD_DIR" "$SLURM_ARRAY_TASK_ID"
END
)
submit --job-name=ninefold-merge --dependency="afterany:${array%%;*}" <<'END'
#!/bin/sh
exec "$NINEFOLD_SHARDS" merge "$NINEFOLD_DIR"
END
