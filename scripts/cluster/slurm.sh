#!/usr/bin/env bash
# Submits a command as Slurm arrays of N shards in all, and a job that merges them. Run it again, once
# those have ended, to redo only the missing shards. DIR, the inputs and this folder must be on a shared file
# system. $THREADS is the cores of each shard; sbatch reads $SBATCH_PARTITION and the like itself.
# usage: scripts/cluster/slurm.sh DIR N solve puzzles.txt
set -euo pipefail
shards=$(cd "$(dirname "$0")" && pwd)/shards.sh
missing=$("$shards" plan "$@")
dir=$(cd "$1" && pwd)
[ -n "$missing" ] || exec "$shards" merge "$dir"

# Slurm refuses an index of MaxArraySize or more. So each array counts from 0, and has a list of shards.
most=$(scontrol show config | sed -n 's/^MaxArraySize *= *//p; s/.*max_array_tasks=\([0-9]*\).*/\1/p' | sort -n | head -n 1)
if [ "${most:-0}" = 0 ]; then
    echo "slurm.sh: this cluster allows no job arrays" >&2
    exit 2
fi
# The list is one variable of the environment, which has a limit of its own.
most=$((most < 10000 ? most : 10000))

# The paths travel in the environment, so that no shell reads them as code.
export NINEFOLD_SHARDS=$shards NINEFOLD_DIR=$dir THREADS=${THREADS:-1}
submit() { sbatch --parsable --export=ALL --chdir="$dir" "$@"; }

run_shard() {
    cat <<'END'
#!/bin/sh
shard=$(echo "$NINEFOLD_LIST" | cut -d ' ' -f "$((SLURM_ARRAY_TASK_ID + 1))")
exec "$NINEFOLD_SHARDS" run "$NINEFOLD_DIR" "$shard"
END
}

arrays=
while [ -n "$missing" ]; do
    list=$(sed -n "1,${most}p" <<<"$missing")
    missing=$(sed "1,${most}d" <<<"$missing")
    last=$(($(wc -l <<<"$list") - 1))
    NINEFOLD_LIST=$(paste -sd ' ' - <<<"$list")
    export NINEFOLD_LIST
    array=$(run_shard | submit --job-name=ninefold --array="0-$last" --cpus-per-task="$THREADS")
    arrays+=:${array%%;*}
done
submit --job-name=ninefold-merge --dependency="afterany$arrays" <<'END'
#!/bin/sh
exec "$NINEFOLD_SHARDS" merge "$NINEFOLD_DIR"
END
