"""The examples in the docstrings and in the manual run, and print what they show."""

import doctest
import importlib
import os
import pkgutil
import re
import shutil
import subprocess

import ninefold
import pytest
from conftest import BINARY, ROOT


def test_docstrings():
    names = [f"ninefold.{module.name}" for module in pkgutil.iter_modules(ninefold.__path__)]
    results = [doctest.testmod(importlib.import_module(name)) for name in ["ninefold", *names]]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))


def run_commands(text):
    examples = [it.split("\n", 1) for it in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]
    environment = {**os.environ, "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    for line, shown in examples:
        done = subprocess.run(["sh", "-c", line], env=environment, capture_output=True, check=False)
        assert (done.stdout.decode(), done.stderr.decode()) == (shown, ""), line
    return len(examples)


def run_python(text, page):
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.failed == 0
    return result.attempted


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/ml.md", "docs/data.md", "docs/hunting.md"]
)
def test_manual(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    # The Python examples read the files that the commands have written.
    commands = run_commands(blocks(page, "console"))
    assert commands + run_python(blocks(page, "pycon"), page) > 1
