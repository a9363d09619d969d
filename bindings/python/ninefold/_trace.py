"""`trace`."""

from __future__ import annotations

import json
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arguments import Rules, budget_of, hints_of, one_of, positive_or_none, whole_number
from ._inputs import Puzzles, valid_batch

if TYPE_CHECKING:
    from typing_extensions import Unpack


def trace(
    puzzle: Puzzles,
    *,
    scale: Literal["technique", "se"] = "technique",
    placements: bool = False,
    max_steps: int = 20_000,
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Any:
    """A puzzle's human solving path, as the command's JSON in a dict. Many give a flat list.

    scale: "se" takes Sudoku Explainer's steps, each with its score, for classic 9x9 clues.
    placements: whether each step places exactly one value, and none is taken back.
    max_steps: a longer path is cut there, and gets the status limit.
    max_nodes, timeout: the budget of the search for a second solution, as for `solve`. The steps
        of "se" have the timeout too.

    Rows, columns and digits count from 1.

    >>> path = trace("..4..32.3..41...")
    >>> path["status"], len(path["steps"]), path["steps"][0]["technique"]
    ('unique', 10, 'hidden-single')
    """
    is_by_placement = bool(one_of("placements", placements, (True, False)))
    is_of_explainer = one_of("scale", scale, ("technique", "se")) == "se"
    most_steps = whole_number("max_steps", max_steps, least=1)
    threads = positive_or_none("threads", threads)
    batch = valid_batch(puzzle, hints_of(rules), threads)
    columns = _native.trace(
        batch, is_by_placement, is_of_explainer, most_steps, budget_of(max_nodes, timeout), threads
    )
    traces = [json.loads(text) for text in columns.texts("trace")]
    return traces if batch.axes else traces[0]
