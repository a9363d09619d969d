# shellcheck shell=bash
# For other scripts to source.

# use_target TARGET: has cargo use a compiler with a standard library for TARGET. That is the usual one if
# rustup can add the library, and otherwise a whole toolchain from conda-forge.
use_target() {
    if [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" 2>/dev/null; then
        return
    fi
    local version=1.94.0
    local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/ninefold/rust-$version
    if [ ! -d "$toolchain/lib/rustlib/$1" ]; then
        local verb=create
        [ ! -d "$toolchain/conda-meta" ] || verb=install
        micromamba $verb -q -y -p "$toolchain" -c conda-forge "rust=$version" "rust-std-$1=$version"
    fi
    export RUSTC=$toolchain/bin/rustc
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
}
