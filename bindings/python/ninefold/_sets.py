"""Whole data sets, which are files, tables or puzzles in memory."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._arguments import ReadHints, hints_of, rules_among
from ._arrow import Frame, still_readable, table_of
from ._batch import Batch
from ._inputs import Puzzles, any_batch
from ._native import Hints

DataSet: TypeAlias = Puzzles | str | os.PathLike[str]


def set_of(name: str, value: Any, hints: Mapping[str, Any]) -> tuple[str, Any]:
    """A path with its hints, or `name` with its frame or batch. `hints` are keys of `ReadHints`."""
    of_file = hints_of(hints, ReadHints)
    if _is_path(value):
        return os.fsdecode(value), of_file
    table = table_of(value)
    if table is not None and table.names is not None:
        return name, Frame(table, of_file)
    batch = any_batch(still_readable(value, table), hints_of(rules_among(hints)))
    if isinstance(value, str) and batch.faults:
        raise FileNotFoundError(errno.ENOENT, "It is neither a file nor a puzzle", value)
    return name, batch


def valid_set_of(value: Any, hints: Mapping[str, Any], stops_at_fault: bool) -> tuple[str, Any]:
    """The set of a call that writes files. A fault in memory is raised with its row."""
    source = set_of("puzzles", value, hints)
    if stops_at_fault and isinstance(source[1], Batch):
        source[1].raise_first_fault()
    return source


def refuse_to_replace(source: tuple[str, Any], targets: Iterable[str]) -> None:
    """Raises if one of `targets` is the file of `source`, whose records would be lost."""
    path, content = source
    for target in targets:
        if isinstance(content, Hints) and os.path.exists(target) and os.path.samefile(path, target):
            raise ValueError(f"cannot write {target}: it is also the input")


def other_sets(
    against: Any,
    hints: Mapping[str, Any],
    column: str | int | None,
    layout: str | None,
    keyword: str = "against",
) -> list[tuple[str, Any]]:
    """The sets of a `keyword` such as ``against``. They share the rules and the encoding."""
    own_hints = {**rules_among(hints), "column": column, "input_format": layout}
    own_hints |= {name: hints.get(name) for name in ("encoding", "regions_column")}
    hints_of(own_hints, ReadHints)
    if against is None:
        return []
    are_paths = isinstance(against, (list, tuple)) and against and _is_path(against[0])
    return [set_of(keyword, it, own_hints) for it in (against if are_paths else [against])]


def _is_path(value: object) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.exists(value))
