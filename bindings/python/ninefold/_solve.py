"""`solve` and its result."""

from __future__ import annotations

from collections import Counter
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    Rules,
    budget_of,
    hints_of,
    one_of,
    positive_or_none,
    text,
)
from ._batch import Batch, Bytes
from ._inputs import Puzzles, any_batch, valid_batch
from ._native import Search

if TYPE_CHECKING:
    from typing_extensions import Unpack

STATUSES = np.array(_native.statuses())

#: The columns of the figures that the native module gives for each puzzle.
STATUS, COUNT, NODES, GUESSES, TIME_NS = FIGURES = range(5)


class Solved:
    """The result of `solve`. Its arrays have the input's batch axes, so none for a single puzzle.

    >>> result = solve(["1..4..1.2..3.3..", "1...............", "11.............."])
    >>> result
    <Solved: 3 puzzles of 4x4, 1 unique, 1 multiple, 1 conflict>
    """

    __slots__ = ("_errors", "_figures", "_grids", "_solutions", "_status")

    def __init__(
        self,
        grids: Bytes,
        figures: NDArray[np.int64] | list[int],
        errors: dict[int, str] | None = None,
        solutions: list[Bytes] | None = None,
    ) -> None:
        # NumPy's scalars take a good part of a single puzzle's time, so each waits for its use.
        self._grids = grids
        self._figures = figures
        self._errors = errors
        self._solutions = solutions
        self._status: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Solved, (self._grids, self._figures, self._errors, self._solutions)

    def _figure(self, column: int) -> Any:
        if isinstance(self._figures, list):
            return np.int64(self._figures[column])
        return self._figures[..., column][()]

    @property
    def grids(self) -> Bytes:
        """The solutions, in the input's shape. Zeros unless the status is unique or solved."""
        return self._grids

    @property
    def status(self) -> NDArray[np.str_]:
        """unique, multiple, none, conflict (clues clash), solved (not proved), limit or invalid."""
        if self._status is None:
            self._status = STATUSES[self._figure(STATUS)]
        status: NDArray[np.str_] = self._status
        return status

    @property
    def count(self) -> NDArray[np.int64]:
        """The solutions that the search found."""
        count: NDArray[np.int64] = self._figure(COUNT)
        return count

    @property
    def nodes(self) -> NDArray[np.int64]:
        """Search nodes entered, the root included."""
        nodes: NDArray[np.int64] = self._figure(NODES)
        return nodes

    @property
    def guesses(self) -> NDArray[np.int64]:
        """Choices made while an alternative remained."""
        guesses: NDArray[np.int64] = self._figure(GUESSES)
        return guesses

    @property
    def time_ns(self) -> NDArray[np.int64]:
        """The solver's time. Puzzles that ran side by side each have their share."""
        time_ns: NDArray[np.int64] = self._figure(TIME_NS)
        return time_ns

    @property
    def errors(self) -> dict[int, str]:
        """The cause for each invalid row. Several batch axes count as flattened."""
        return self._errors or {}

    @property
    def solutions(self) -> Any:
        """In mode all, an array of each puzzle's solutions. For a batch, a list of such arrays."""
        if self._solutions is None:
            raise AttributeError('only mode="all" lists the solutions; see grids and count')
        return self._solutions if np.ndim(self.count) else self._solutions[0]

    def __repr__(self) -> str:
        size = round((self.grids.size / max(np.size(self.count), 1)) ** 0.5)
        if np.ndim(self.count):
            shape = f" of {size}x{size}" if size else ""
            return f"<Solved: {np.size(self.count):,} puzzles{shape}{tally(self.status)}>"
        summary = f"{self.status}, count {self.count}, guesses {self.guesses}"
        if not self.grids.any():
            return f"<Solved: {summary}>"
        width = len(str(size))
        rows = self.grids.reshape(size, size).tolist()
        lines = [" ".join(f"{value:{width}}" for value in row) for row in rows]
        return "\n".join([f"<Solved: {summary}>", *lines])


def tally(words: NDArray[np.str_]) -> str:
    """Such as ", 7 unique, 1 none"."""
    counts = Counter(words.ravel().tolist())
    return "".join(f", {count:,} {word}" for word, count in counts.most_common())


def solve(
    puzzles: Puzzles,
    *,
    mode: Literal["unique", "first", "count", "all"] = "unique",
    strategy: str = "auto",
    limit: int | None = None,
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    errors: Literal["raise", "status"] = "raise",
    simd: str = "auto",
    **rules: Unpack[Rules],
) -> Solved:
    """Solves one puzzle or many.

    mode: "unique" proves that there is one solution, "first" takes any, "count" counts them, and
        "all" also lists them in the result's ``solutions``.
    strategy, simd: as the command's ``-s`` and ``--simd``.
    limit: in the modes count and all, the solutions at which a search stops.
    max_nodes, timeout: the budget of each puzzle, the latter in seconds.
    errors: with "status", a bad row gets the status invalid, and its cause is in ``errors``.

    >>> solve("1..4..1.2..3.3..")
    <Solved: unique, count 1, guesses 0>
    1 2 3 4
    3 4 1 2
    2 1 4 3
    4 3 2 1
    >>> int(solve(np.zeros((4, 4)), mode="count").count)
    288
    """
    search = _search(mode, strategy, limit, max_nodes, timeout, threads, errors, simd)
    if type(puzzles) is str and not rules and mode != "all":
        answer = search.solve_line(puzzles)
        if answer is not None:
            return Solved(*answer)

    hints = hints_of(rules)
    batch = (valid_batch if errors == "raise" else any_batch)(puzzles, hints, threads)
    return _solve_batch(search, batch, mode == "all", threads)


def _solve_batch(search: Search, batch: Batch, lists_all: bool, threads: int | None) -> Solved:
    count, cells = len(batch.rows), batch.size**2
    grids = np.empty((count, cells), np.uint8)
    figures = np.empty((count, len(FIGURES)), np.int64)
    solutions = None
    if lists_all:
        lists = search.solve_all(batch, grids, figures, threads)
        solutions = [values.reshape(-1, *batch.grid_shape(cells)) for values in lists]
    else:
        search.solve(batch, grids, figures, threads)
    figures = figures.reshape(*batch.axes, len(FIGURES))
    return Solved(batch.shaped(grids), figures, batch.faults, solutions)


@lru_cache(maxsize=16, typed=True)
def _search(
    mode: str,
    strategy: str,
    limit: int | None,
    max_nodes: int | None,
    timeout: float | timedelta | None,
    threads: int | None,
    errors: str,
    simd: str,
) -> Search:
    """Checks the keywords once for all calls that repeat them. No puzzle or answer is kept."""
    one_of("mode", mode, ("unique", "first", "count", "all"))
    one_of("errors", errors, ("raise", "status"))
    positive_or_none("threads", threads)
    if limit is not None and mode in ("unique", "first"):
        raise ValueError('limit goes with mode="count" or mode="all"')
    solutions = {"unique": 2, "first": 1}.get(mode, positive_or_none("limit", limit))
    return new_search(solutions, strategy, simd, max_nodes, timeout)


def new_search(
    solutions: int | None,
    strategy: str,
    simd: str,
    max_nodes: int | None,
    timeout: float | timedelta | None,
) -> Search:
    return Search(
        solutions,
        text("strategy", strategy),
        text("simd", simd),
        budget_of(max_nodes, timeout),
    )
