#!/usr/bin/env bash
# Installs the C library in a new folder, and uses it from there. It needs pkg-config and valgrind.
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

# Selected like this, the engine is the one that `cargo test` has built.
cargo test -p ninefold -p ninefold-c --test header
bindings/c/install.sh "$prefix" dev -p ninefold --lib --bins --examples
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
read -ra shared <<<"$(pkg-config --cflags --libs ninefold)"
read -ra static <<<"$(pkg-config --static --cflags --libs ninefold | sed 's/-lninefold/-l:libninefold.a/')"
compile=(cc -std=c99 -pedantic -Wall -Wextra -Werror)
checked=(valgrind --quiet --leak-check=full --error-exitcode=1)

"${compile[@]}" bindings/c/tests/contract.c "${static[@]}" -o "$prefix/contract"
"$prefix/contract"
"${checked[@]}" --show-possibly-lost=no --errors-for-leak-kinds=definite,indirect "$prefix/contract"
c++ -fsyntax-only -Wall -Wextra -Werror -x c++ "$prefix/include/ninefold.h"

"${compile[@]}" bindings/c/examples/solve.c "${shared[@]}" -o "$prefix/solve"
"${checked[@]}" "$prefix/solve" <datasets/mixed.txt >"$prefix/answers"
target/debug/ninefold solve -q datasets/mixed.txt | cmp - "$prefix/answers"

target/debug/ninefold bench -q datasets/mixed.txt datasets/hard.txt --puzzles 200 --rounds 1 \
    --mode unique,first -s lanes --library "c=$prefix/lib/libninefold.so:ninefold_solve_one" >/dev/null
echo "the C library passed"
