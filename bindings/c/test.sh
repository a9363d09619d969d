#!/usr/bin/env bash
# Installs the C library in a new folder, and uses it from there. It needs pkg-config and valgrind.
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

cargo test -p ninefold-c
# With the tests' dependencies, the engine has the features that it was just built with.
bindings/c/install.sh "$prefix" dev --lib --tests
scripts/build-for-tests.sh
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
