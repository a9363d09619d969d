"""`trace`."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import (
    Budget,
    ReadHints,
    budget_of,
    hints_of,
    one_of,
    positive_or_none,
    texts,
    whole_number,
)
from ._batch import Batch
from ._drafts import drafts_of
from ._inputs import valid_batch
from ._sets import DataSet, refuse_to_replace, valid_set_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass
class Request:
    """What the native `trace` is to do."""

    is_by_placement: bool
    is_of_explainer: bool
    is_text: bool
    is_chat: bool
    filters: list[str]
    most_steps: int
    budget: Budget
    stops_at_fault: bool


def trace(
    puzzle: DataSet,
    target: str | os.PathLike[str] | None = None,
    *,
    text: bool = False,
    chat: bool = False,
    where: str | Iterable[str] = (),
    scale: Literal["technique", "se"] = "technique",
    placements: bool = False,
    max_steps: int = 20_000,
    errors: Literal["raise", "skip"] = "raise",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **hints: Unpack[ReadHints],
) -> Any:
    """A puzzle's human solving path, as the command's JSON in a dict. Many give a flat list.

    target: a file to stream the paths to, as the command does. It then returns their number.
    text: whether each dict has the input's columns, and the path in sentences under "text".
    chat: the same, with chat messages under "prompt" and "completion". With `target`, `text` or
        `chat`, the input may also be a file.
    where: tests that a record must pass, as for `convert`. They may also test its "steps" or its
        "length" in characters, as in ``"length<=8000"``. A single puzzle that fails gives None.
    scale: "se" takes Sudoku Explainer's steps, each with its score, for classic 9x9 clues.
    placements: whether each step places exactly one value, and none is taken back.
    max_steps: a longer path is cut there, and gets the status limit.
    errors: with "skip", `text` and `chat` leave out a record whose path ends in no solution.
    max_nodes, timeout: the budget of the search for a second solution, as for `solve`. The steps
        of "se" have the timeout too.

    Rows, columns and digits count from 1.

    >>> path = trace("..4..32.3..41...")
    >>> path["status"], len(path["steps"]), path["steps"][0]["technique"]
    ('unique', 10, 'hidden-single')
    >>> trace("..4..32.3..41...", chat=True)["completion"][0]["content"].splitlines()[0]
    'Hidden single: in box 1, only r1c2 can be 1, so r1c2 is 1.'
    """
    request = Request(
        is_by_placement=bool(one_of("placements", placements, (True, False))),
        is_of_explainer=one_of("scale", scale, ("technique", "se")) == "se",
        is_text=bool(one_of("text", text, (True, False))),
        is_chat=bool(one_of("chat", chat, (True, False))),
        filters=texts("where", where),
        most_steps=whole_number("max_steps", max_steps, least=1),
        budget=budget_of(max_nodes, timeout),
        stops_at_fault=one_of("errors", errors, ("raise", "skip")) == "raise",
    )
    threads = positive_or_none("threads", threads)
    if target is None and not (text or chat):
        batch = valid_batch(puzzle, hints_of(hints), threads)  # type: ignore[arg-type]
        lines = _native.trace(batch, request, threads).texts("trace")
        return _loaded(lines, is_single=not batch.axes)

    source = valid_set_of(puzzle, hints, request.stops_at_fault)
    if isinstance(source[1], Batch):
        source[1].hints = source[1].as_written or source[1].hints
    if target is not None:
        refuse_to_replace(source, [os.fsdecode(target)])
        with drafts_of([os.fsdecode(target)]) as [draft]:
            return _native.write_traces(source, draft, request, threads)
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "traces.jsonl")
        _native.write_traces(source, path, request, threads)
        with open(path, encoding="utf-8") as file:
            return _loaded(file, is_single=isinstance(source[1], Batch) and not source[1].axes)


def _loaded(lines: Iterable[str], is_single: bool) -> Any:
    traces = [json.loads(line) for line in lines]
    return next(iter(traces), None) if is_single else traces
