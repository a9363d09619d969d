#!/usr/bin/env bash
# The steps of a sharded run that is kept in the folder DIR. parallel.sh and slurm.sh are built on it.
#
#   shards.sh plan DIR N ARGS...   records the job, and prints the shards that are still missing
#   shards.sh run DIR K            runs shard K
#   shards.sh merge DIR            joins the shards into DIR/answers.txt and DIR/results.csv
#
# A .npy, Parquet or JSON shard is a whole file, which cannot be joined end to end. The merge gathers
# those in the folder DIR/answers, under names that sort in their order.
#
# ARGS are those of ninefold, without -o, --csv and --shard. $NINEFOLD names another binary.
set -euo pipefail
step=${1:?usage: shards.sh plan|run|merge DIR ...}
mkdir -p "${2:?name a folder}"
dir=$(cd "$2" && pwd)
shift 2

fail() {
    echo "shards.sh: $1" >&2
    exit 2
}

# The size and time of each argument that is a file, to notice an input that has changed.
fingerprint() {
    local argument
    for argument in "$@"; do
        if [ -f "$argument" ]; then
            echo "$(wc -c <"$argument") $(date -r "$argument" +%s)"
        fi
    done
}

load() {
    [ -f "$dir/job" ] || fail "$dir holds no job"
    local job=() field
    while IFS= read -r -d '' field; do job+=("$field"); done <"$dir/job"
    count=${job[1]} args=("${job[@]:3}")
    cd "${job[0]}"
    extension=txt
    for field in npy parquet json; do
        [[ " ${args[*]} " != *" --to"[\ =]"$field "* ]] || extension=$field
    done
}

join_answers() {
    for ((k = 1; k <= count; k++)); do cat "$dir/$k/answers.txt"; done >"$dir/merging"
    mv "$dir/merging" "$dir/answers.txt"
}

gather_answers() {
    rm -rf "$dir/gathering" "$dir/answers"
    mkdir "$dir/gathering"
    for ((k = 1; k <= count; k++)); do
        cp "$dir/$k/answers.$extension" "$dir/gathering/$(printf "%0${#count}d" "$k").$extension"
    done
    mv "$dir/gathering" "$dir/answers"
}

missing() {
    for ((k = 1; k <= count; k++)); do
        [ -f "$dir/$k/status" ] || echo "$k"
    done
}

case $step in
plan)
    [[ ${1:-} =~ ^[1-9][0-9]*$ && $# -ge 2 ]] || fail "give the number of shards, and then the arguments of ninefold"
    [[ ${THREADS:-1} =~ ^[1-9][0-9]*$ ]] || fail "THREADS is a number of threads, from 1"
    [[ -f $dir/job || -z $(ls -A "$dir") ]] || fail "$dir holds other files; name a new folder"
    printf '%s\0' "$PWD" "$1" "$(fingerprint "${@:2}")" "${@:2}" >"$dir/job.new"
    if [ -f "$dir/job" ] && ! cmp -s "$dir/job" "$dir/job.new"; then
        rm "$dir/job.new"
        fail "$dir holds a run with other arguments or inputs; name a new folder"
    fi
    mv "$dir/job.new" "$dir/job"
    load
    missing
    ;;
run)
    load
    [[ ${1:-} =~ ^[1-9][0-9]*$ ]] || fail "give the number of a shard"
    own=$dir/$1
    rm -rf "$own"
    mkdir "$own"
    flags=(-q -j "${THREADS:-1}" --shard "$1/$count" -o "$own/answers.$extension")
    case ${args[0]} in solve | hooks) flags+=(--csv "$own/results.csv") ;; esac
    status=0
    "${NINEFOLD:-ninefold}" "${args[@]}" "${flags[@]}" || status=$?
    # Status 1 is a finished run with invalid records. The file `status` marks the shard as done.
    [ "$status" -le 1 ] || fail "shard $1 ended with status $status"
    echo "$status" >"$own/status.new"
    mv "$own/status.new" "$own/status"
    ;;
merge)
    load
    left=$(missing | paste -sd, -)
    [ -z "$left" ] || fail "shards $left are missing; run the same command again to redo them"
    if [ "$extension" = txt ]; then join_answers; else gather_answers; fi
    if [ -f "$dir/1/results.csv" ]; then
        for ((k = 1; k <= count; k++)); do tail -n "+$((k == 1 ? 1 : 2))" "$dir/$k/results.csv"; done >"$dir/merging"
        mv "$dir/merging" "$dir/results.csv"
    fi
    for ((k = 1; k <= count; k++)); do
        [ "$(<"$dir/$k/status")" = 0 ] || exit 1
    done
    ;;
*) fail "there is no step $step" ;;
esac
