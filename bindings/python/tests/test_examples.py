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


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/ml.md", "docs/hunting.md"])
def test_manual(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert result.attempted > 0 and result.failed == 0


@pytest.mark.parametrize("page", ["docs/ml.md", "docs/data.md", "docs/hunting.md"])
def test_commands_in_the_manual(page, tmp_path):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    text = "".join(re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    examples = [it.split("\n", 1) for it in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]
    environment = {**os.environ, "PATH": f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"}
    for line, shown in examples:
        done = subprocess.run(
            ["sh", "-c", line], cwd=tmp_path, env=environment, capture_output=True, check=False
        )
        assert (done.stdout.decode(), done.stderr.decode()) == (shown, ""), line
    assert len(examples) > 3
