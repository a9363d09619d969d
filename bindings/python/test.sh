#!/usr/bin/env bash
# Builds the native module, and tests the package in the environment target/python. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."
export VIRTUAL_ENV=$PWD/target/python
export PATH=$VIRTUAL_ENV/bin:$PATH

[ -x "$VIRTUAL_ENV/bin/pip" ] || python3 -m venv "$VIRTUAL_ENV"
pip install --quiet --no-compile --disable-pip-version-check -r bindings/python/requirements-dev.txt
# Selected like this, the library is the one that `cargo test` has built. maturin would compile it again.
PYO3_BUILD_EXTENSION_MODULE=1 cargo build --quiet -p ninefold -p ninefold-python --lib --bins --examples
install target/debug/lib_native.so bindings/python/ninefold/_native.abi3.so
echo "$PWD/bindings/python" >"$(python -c 'import site; print(site.getsitepackages()[0])')/ninefold.pth"
pytest -q "$@"
