#!/usr/bin/env bash
# Packs a built command with its man pages, its completions, the manual and the bundled data sets, and prints the archive's path.
# usage: scripts/archive.sh FOLDER_OF_THE_BINARY TARGET OUTPUT_FOLDER
set -euo pipefail
binary=$1/ninefold
[ ! -e "$binary.exe" ] || binary=$binary.exe
root=$(dirname "$0")/..
name=$("$binary" --version | tr -d '\r' | tr ' ' -)-$2
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
folder=$staging/$name

mkdir -p "$folder/completions" "$3"
cp -R "$binary" "$root"/{README.md,CHANGELOG.md,LICENSE-MIT,LICENSE-APACHE,docs,datasets} "$folder"
"$binary" man "$folder/man"
for pair in bash:ninefold.bash fish:ninefold.fish zsh:_ninefold powershell:ninefold.ps1; do
    "$binary" completions "${pair%:*}" >"$folder/completions/${pair#*:}"
done

output=$(cd "$3" && pwd)
if [[ $2 == *windows* ]]; then
    archive=$output/$name.zip
    (cd "$staging" && 7z a -bso0 "$archive" "$name")
else
    archive=$output/$name.tar.gz
    tar -czf "$archive" -C "$staging" "$name"
fi
echo "$archive"
