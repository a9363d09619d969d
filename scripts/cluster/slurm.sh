#!/usr/bin/env bash
# Submits a command as a Slurm array that runs N shards, and a job that merges them. Run it again, once
# those have ended, to redo only the missing shards. DIR, the inputs and this folder must be on a shared file
# system. $THREADS is the cores of each shard; sbatch reads $SBATCH_PARTITION and the like itself.
# usage: scripts/cluster/slurm.sh DIR N solve puzzles.txt
set -euo pipefail
shards=$(cd "$(dirname "$0")" && pwd)/shards.sh
missing=$("$shards" plan "$@")
dir=$(cd "$1" && pwd)
[ -n "$missing" ] || exec "$shards" merge "$dir"

fail() {
    echo "slurm.sh: $1" >&2
    exit 2
}

# Each task of an array counts against MaxJobCount, as do the merge and all jobs that Slurm still knows.
config=$(scontrol show config)
array_size=$(sed -n 's/^MaxArraySize *= *//p; s/.*max_array_tasks=\([0-9]*\).*/\1/p' <<<"$config" | sort -n | head -n 1)
job_count=$(sed -n 's/^MaxJobCount *= *//p' <<<"$config")
known_jobs=$(squeue --noheader --array --all --states=all | wc -l)
room=$((job_count - known_jobs - 1))
[ "${array_size:-0}" -gt 0 ] || fail "this cluster allows no job arrays"
[ "$room" -gt 0 ] || fail "the queue holds $known_jobs jobs, and MaxJobCount is $job_count; try again later"

tasks=$(wc -l <<<"$missing")
tasks=$((tasks < array_size ? tasks : array_size))
tasks=$((tasks < room ? tasks : room))
echo "$missing" >"$dir/queued"

# The paths travel in the environment, so that no shell reads them as code.
export NINEFOLD_SHARDS=$shards NINEFOLD_DIR=$dir NINEFOLD_TASKS=$tasks THREADS=${THREADS:-1}
submit() { sbatch --parsable --export=ALL --chdir="$dir" "$@"; }

# If there are more shards than tasks, they are dealt out in turn.
run_shards() {
    cat <<'END'
#!/bin/sh
status=0
for shard in $(awk "(NR - 1) % $NINEFOLD_TASKS == $SLURM_ARRAY_TASK_ID" "$NINEFOLD_DIR/queued"); do
    "$NINEFOLD_SHARDS" run "$NINEFOLD_DIR" "$shard" || status=$?
done
exit $status
END
}

array=$(run_shards | submit --job-name=ninefold --array="0-$((tasks - 1))" --cpus-per-task="$THREADS")
submit --job-name=ninefold-merge --dependency="afterany:${array%%;*}" <<'END'
#!/bin/sh
exec "$NINEFOLD_SHARDS" merge "$NINEFOLD_DIR"
END
