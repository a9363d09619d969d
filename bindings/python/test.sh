#!/usr/bin/env bash
# Builds the package into the environment target/python, and tests it. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."
export VIRTUAL_ENV=$PWD/target/python
export PATH=$VIRTUAL_ENV/bin:$PATH

[ -x "$VIRTUAL_ENV/bin/pip" ] || python3 -m venv "$VIRTUAL_ENV"
pip install --quiet --no-compile --disable-pip-version-check -r bindings/python/requirements-dev.txt
scripts/build-for-tests.sh
maturin develop --quiet --config bindings/python/test-build.toml
pytest -q "$@"
