"""`check` and its findings."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._arguments import Apart, ReadHints, positive_or_none, text
from ._arrow import Frame
from ._batch import Batch
from ._inputs import Puzzles, any_batch
from ._isomorphs import require_pairs
from ._sets import DataSet, other_sets, set_of
from ._solve import new_search

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Finding:
    """One fault of one record.

    source: the file, or "puzzles" or "against" for those in memory.
    row: the record's index from 0. None for one in a file of `against`.
    line: its line in the file, from 1. None for one in memory.
    kind: invalid, none, multiple, wrong_solution, duplicate, isomorph, leak, same_solution or
        limit.
    detail: the same in words.
    puzzle: the puzzle on one line.
    """

    source: str
    row: int | None
    line: int | None
    kind: str
    detail: str
    puzzle: str

    def __str__(self) -> str:
        place = f"[{self.row}]" if self.line is None else f":{self.line}"
        return f"{self.source}{place}: {self.detail}"


def check(
    puzzles: DataSet,
    *,
    against: DataSet | None = None,
    apart: Apart | None = None,
    solutions: Puzzles | None = None,
    against_column: str | int | None = None,
    against_format: str | None = None,
    strategy: str = "auto",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **hints: Unpack[ReadHints],
) -> list[Finding]:
    """Lists the faults of a data set, which is puzzles, a data frame or a file's path.

    against: other puzzles, a path or a list of paths, none of which should occur in this set.
    apart: which puzzles are related: "copies", also "isomorphs", or also puzzles whose "solutions"
        are isomorphs. The last is the default, but below 8x8 without the isomorphs of solutions.
    solutions: the labels of puzzles in memory. Those of a file or a data frame are found as the
        command finds them.
    against_column, against_format: ``column`` and ``input_format`` for the files of `against`.

    >>> import ninefold
    >>> train = ninefold.generate(100, seed=1)
    >>> test = [*ninefold.generate(2, seed=2), ninefold.shuffle(train[40], seed=1)]
    >>> for finding in check(test, against=train):
    ...     print(finding.kind, "-", finding)
    leak - puzzles[2]: an isomorph of against[40]
    """
    search = new_search(2, strategy, "auto", max_nodes, timeout)
    threads = positive_or_none("threads", threads)
    own = set_of("puzzles", puzzles, hints)
    others = other_sets(against, hints, against_column, against_format)

    wrong_solutions = [] if solutions is None else _wrong_solutions(own[1], solutions)
    sets = [*others, own]
    in_memory = [name for name, content in sets if isinstance(content, (Batch, Frame))]
    level = None if apart is None else text("apart", apart)
    lists = [
        [_finding(name, content, found, in_memory) for found in all_found]
        for (name, content), all_found in zip(
            sets, _native.check(own, others, search, level, threads)
        )
    ]
    if wrong_solutions:
        lists[-1] = sorted(lists[-1] + wrong_solutions, key=lambda finding: finding.row or 0)
    return [finding for findings in lists for finding in findings]


def _finding(
    source: str, content: object, found: tuple[str, int | None, int, str, str], in_memory: list[str]
) -> Finding:
    """The native module takes puzzles in memory for a file with one on each line."""
    kind, row, line, detail, puzzle = found
    other = re.fullmatch(r"(.* )(\w+):(\d+)", detail)
    if other and other[2] in in_memory:
        detail = f"{other[1]}{other[2]}[{int(other[3]) - 1}]"
    if not isinstance(content, (Batch, Frame)):
        return Finding(source, row, line, kind, detail, puzzle)
    if isinstance(content, Batch) and line - 1 in content.faults:
        detail, puzzle = content.faults[line - 1], ""
    return Finding(source, line - 1, None, kind, detail, puzzle)


def _wrong_solutions(puzzles: object, solutions: Puzzles) -> list[Finding]:
    if not isinstance(puzzles, Batch):
        raise TypeError(
            "solutions goes with bare puzzles; for a file or a table, give solution_column"
        )
    labels = any_batch(solutions, puzzles.hints)
    require_pairs(puzzles, labels)
    if labels.rows.shape[1] != labels.size**2:
        raise ValueError("the solutions are pencilmarks")
    details = {row: f"the solution cannot be read: {why}" for row, why in labels.faults.items()}
    details.update(_native.objections(puzzles, labels))
    rows = sorted(details.keys() - puzzles.faults.keys())
    faulty = Batch(puzzles.rows[np.array(rows, np.intp)], puzzles.size, puzzles.hints, (len(rows),))
    return [
        Finding("puzzles", row, None, "wrong_solution", details[row], line)
        for row, line in zip(rows, _native.to_text(faulty, "line"))
    ]
