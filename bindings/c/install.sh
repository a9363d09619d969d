#!/usr/bin/env bash
# Builds the C library, and installs it with its header and its pkg-config file.
#
#     bindings/c/install.sh PREFIX [PROFILE [CARGO_FLAG...]]
set -euo pipefail
usage="usage: $0 PREFIX [PROFILE [CARGO_FLAG...]]"
profile=${2:-release}
mkdir -p "${1:?$usage}"/{include,lib/pkgconfig}
prefix=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

cargo build --locked --profile "$profile" -p ninefold-c "${@:3}"
target=$(cargo metadata --no-deps --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
built=$target/${profile/#dev/debug}
shared=libninefold.so
[ "$(uname)" != Darwin ] || shared=libninefold.dylib

install -m 644 bindings/c/include/ninefold.h "$prefix/include"
install -m 644 "$built/libninefold.a" "$prefix/lib"
install -m 755 "$built/$shared" "$prefix/lib"
cat >"$prefix/lib/pkgconfig/ninefold.pc" <<END
prefix=${prefix// /\\ }

Name: ninefold
Description: Solves Sudoku puzzles on a SIMD engine
Version: $(cargo pkgid -p ninefold-c | sed 's/.*[#@]//')
Cflags: -I\${prefix}/include
Libs: -L\${prefix}/lib -lninefold
Libs.private: -lpthread -ldl -lm
END
