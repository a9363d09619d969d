"""The examples in the docstrings and in the manual run, and print what they show."""

import doctest
import importlib
import pkgutil
import re
import shutil

import ninefold
import pytest
from conftest import ROOT


def test_docstrings():
    names = [f"ninefold.{module.name}" for module in pkgutil.iter_modules(ninefold.__path__)]
    results = [doctest.testmod(importlib.import_module(name)) for name in ["ninefold", *names]]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_manual(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert result.attempted > 0 and result.failed == 0
