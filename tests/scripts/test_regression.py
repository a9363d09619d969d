"""The verdict of scripts/regression.py, on stand-ins for the benchmark program."""

import importlib
import sys
from pathlib import Path

import pytest

# It lists its benchmarks and stores their samples as criterion does.
STAND_IN = """
import json, os, pathlib, re, sys
if "--list" in sys.argv:
    print(*(f"{name}: benchmark" for name in TIMES if re.search(sys.argv[-1], name)), sep="\\n")
else:
    folder = pathlib.Path(os.environ["CRITERION_HOME"], sys.argv[-1], "new")
    folder.mkdir(parents=True)
    (folder / "sample.json").write_text(json.dumps({"times": [TIMES[sys.argv[-1]]], "iters": [1]}))
"""


def stand_in(path, times):
    path.write_text(f"#!{sys.executable} -S\nTIMES = {times}{STAND_IN}")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("new_times", "only", "status", "said"),
    [
        ({"solve": 105, "parse": 50, "added": 900}, "", 0, "0 of 2 benchmarks"),
        ({"solve": 120, "parse": 50}, "", 1, "solve +20.0% SLOWER"),
        ({"solve": 100}, "", 1, "parse GONE"),
        ({"solve": 100}, "solve", 0, "0 of 1 benchmarks"),
    ],
)
def test_a_slower_or_missing_benchmark_fails(
    new_times, only, status, said, tmp_path, monkeypatch, capsys
):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    regression = importlib.import_module("regression")
    old = stand_in(tmp_path / "old", {"solve": 100, "parse": 50})
    monkeypatch.setattr(regression, "build", lambda: stand_in(tmp_path / "new", new_times))

    assert regression.compare(old, only, percent=10, counts_instructions=False) == status
    assert said in " ".join(capsys.readouterr().out.split())
