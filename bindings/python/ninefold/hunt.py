"""Hunting for the hardest or the sparsest classic 9x9 puzzles, among the neighbours of known ones.

>>> import ninefold
>>> from ninefold import hunt
>>> puzzles = hunt.minimize(ninefold.generate(10, seed=1, clues=30))
>>> bool(hunt.redundant(puzzles).any())
False
>>> len(hunt.near(puzzles, minimal=True)) > 100
True

A puzzle that is invalid, or has not exactly one solution, raises `ValueError`. With
``errors="warn"`` it gives a warning, and the call goes on: that row of the result is all zeros, or
the puzzle is left out where the result has no row for each.
"""

from __future__ import annotations

import re
import warnings
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import NO_HINTS, one_of, positive_or_none, seconds_or_none, text, whole_number
from ._batch import Batch, Bytes
from ._inputs import Puzzles, any_batch, valid_batch
from ._sets import DataSet, other_sets
from ._solve import solve

__all__ = ["Found", "all_minimal", "expand", "minimize", "near", "redundant", "search"]

Errors: TypeAlias = Literal["raise", "warn"]

_CAUSES = {
    "none": "it has no solution",
    "conflict": "it has no solution",
    "multiple": "it has more than one solution",
}


def redundant(
    puzzles: Puzzles, *, errors: Errors = "raise", threads: int | None = None
) -> NDArray[np.bool_]:
    """For each cell, whether it has a clue that can go and leave the solution unique.

    Any one of them can go, but two together may not. A *minimal* puzzle has none.
    """
    return _each("redundant", puzzles, 0, errors, threads) > 0


def minimize(
    puzzles: Puzzles, *, seed: int = 1, errors: Errors = "raise", threads: int | None = None
) -> Bytes:
    """A minimal puzzle among the clues of each. It depends only on the puzzle and `seed`."""
    return _each("minimize", puzzles, whole_number("seed", seed), errors, threads)


def expand(puzzles: Puzzles, *, errors: Errors = "raise", threads: int | None = None) -> Bytes:
    """Each puzzle with its naked and hidden singles filled in, until none is left."""
    return _each("expand", puzzles, 0, errors, threads)


def all_minimal(puzzle: Puzzles, *, limit: int | None = None) -> Bytes:
    """Every minimal puzzle among the clues of one puzzle, as an ``(n, 81)`` array.

    limit: the most to give. A puzzle with over 40 redundant clues needs it.

    >>> import ninefold
    >>> all_minimal(ninefold.generate(1, seed=1, clues=28)[0]).shape
    (6, 81)
    """
    limit = positive_or_none("limit", limit)
    batch, _ = _usable(puzzle, "raise", None)
    if len(batch.rows) != 1:
        raise ValueError(f"all_minimal takes one puzzle, not {len(batch.rows)}")
    columns = _native.hunt(batch, "all_minimal", limit, None)
    if columns.messages:
        raise ValueError(columns.messages.partition("left out: ")[2].strip())
    return columns.grids("puzzle", 81).reshape(-1, 81)


@dataclass
class _Vicinity:
    remove: int
    add: int
    minimal: bool
    max_bases: int
    stops_at_message: bool


def near(
    puzzles: Puzzles,
    *,
    remove: int = 1,
    add: int = 1,
    minimal: bool = False,
    known: DataSet | None = None,
    any_seed: bool = False,
    max_bases: int = 10_000_000,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Bytes:
    """The puzzles with one solution that removing some clues, and then adding some, gives.

    They are an ``(n, 81)`` array of minlex forms, with each once in the whole call.

    minimal: whether to give only those with no clue to spare.
    known: puzzles, a file or a list of files. They and their isomorphs are left out.
    any_seed: whether to start also from puzzles with no solution, or several.
    max_bases: a puzzle is refused if it has more ways to remove the clues and add all new ones but
        the last. Each takes about 0.1 ms.
    """
    threads = positive_or_none("threads", threads)
    request = _Vicinity(
        remove=whole_number("remove", remove, most=81),
        add=whole_number("add", add, most=81),
        minimal=bool(one_of("minimal", minimal, (True, False))),
        max_bases=whole_number("max_bases", max_bases, least=1),
        stops_at_message=errors == "raise",
    )
    any_seed = bool(one_of("any_seed", any_seed, (True, False)))
    batch, is_usable = _usable(puzzles, errors, threads, any_seed)
    catalogue = _catalogue(known, errors, threads)

    forms, messages = _native.near(
        ("puzzles", _only(batch, is_usable)), catalogue, request, threads
    )
    rows = np.flatnonzero(is_usable)
    seed_line = re.compile(r"^puzzles:(\d+): left out(.*)")
    causes = [
        seed_line.sub(lambda found: f"row {rows[int(found[1]) - 1]}{found[2]}; see max_bases", line)
        for line in messages.splitlines()
    ]
    _report(causes, errors, stacklevel=3)
    return forms.reshape(-1, 81)


@dataclass(frozen=True, eq=False, repr=False)
class Found:
    """The result of `search`.

    puzzles: an ``(n, 81)`` array, best first. They are minimal, and no two are isomorphs.
    scores: for "hardest", 1,000 times the trial-and-error depth that subsets and fish leave,
        plus the false candidates that resist longest. For "fewest-clues" the clues, and for
        "slowest" the nodes.
    ratings: an ``(n, 3)`` array. For "hardest", it has Sudoku Explainer's ER, EP and ED, by which
        the puzzles are ranked. They are NaN for another aim, or if there was no time for them.
    rounds: how many were played to their end.
    """

    puzzles: Bytes
    scores: NDArray[np.int64]
    ratings: NDArray[np.float64]
    rounds: int

    def __repr__(self) -> str:
        rated = self.ratings[~np.isnan(self.ratings[:, 0]), 0]
        name, values = ("ratings", rated) if len(rated) else ("scores", self.scores)
        span = f", {name} {values[0]} to {values[-1]}" if len(values) else ""
        return f"<Found: {len(self.scores):,} puzzles in {self.rounds:,} rounds{span}>"


@dataclass
class _Climb:
    aim: str
    strategy: str
    seconds: float | None
    rounds: int | None
    seed: int
    keep: int


def search(
    puzzles: Puzzles,
    aim: Literal["hardest", "fewest-clues", "slowest"],
    *,
    strategy: str | None = None,
    time: float | timedelta | None = None,
    rounds: int | None = None,
    seed: int = 0,
    keep: int = 1000,
    known: DataSet | None = None,
    errors: Errors = "raise",
    threads: int | None = None,
) -> Found:
    """Climbs from `puzzles` to better ones, by moving one clue at a time.

    After Ctrl-C, it warns and returns the best so far. To go on, call it with those.

    strategy: for "slowest", the one whose nodes count. The default is "lanes".
    time: in seconds. The default is a minute, unless `rounds` is given. The ratings of "hardest"
        may take as long again, or ten seconds.
    rounds: each looks at the neighbours of 64 puzzles. With the same `seed`, they give the same
        result on any number of threads.
    keep: how many puzzles to return.
    known: puzzles, a file or a list of files. They and their isomorphs are left out.

    >>> import ninefold
    >>> found = search(ninefold.generate(5, seed=1), "fewest-clues", rounds=2, keep=3)
    >>> bool(((found.puzzles > 0).sum(axis=1) == found.scores).all())
    True
    """
    one_of("aim", aim, ("hardest", "fewest-clues", "slowest"))
    if strategy is not None and aim != "slowest":
        raise ValueError('only the aim "slowest" takes a strategy')
    threads = positive_or_none("threads", threads)
    request = _Climb(
        aim=aim,
        strategy="lanes" if strategy is None else text("strategy", strategy),
        seconds=seconds_or_none("time", 60 if time is None and rounds is None else time),
        rounds=None if rounds is None else whole_number("rounds", rounds),
        seed=whole_number("seed", seed),
        keep=whole_number("keep", keep, least=1),
    )
    batch, is_usable = _usable(puzzles, errors, threads)
    if not is_usable.any():
        raise ValueError("there is no puzzle with exactly one solution to start from")
    start, catalogue = _only(batch, is_usable), _catalogue(known, errors, threads)
    (best, scores, ratings), played, was_interrupted = _native.climb(
        start, catalogue, request, threads
    )
    if was_interrupted:
        warnings.warn(f"the search was interrupted after {played:,} rounds", stacklevel=2)
    return Found(
        best.reshape(-1, 81), np.array(scores, np.int64), np.reshape(ratings, (-1, 3)), played
    )


def _catalogue(known: DataSet | None, errors: Errors, threads: int | None) -> _native.Catalogue:
    sets = other_sets(known, {}, None, None, "known")
    for _, content in sets:
        if isinstance(content, Batch):
            content.raise_first_fault("known: ")
    catalogue, messages = _native.catalogue(sets, threads)
    _report(messages.splitlines(), errors, stacklevel=4)
    return catalogue


def _each(job: str, puzzles: Puzzles, seed: int, errors: Errors, threads: int | None) -> Bytes:
    threads = positive_or_none("threads", threads)
    batch, is_usable = _usable(puzzles, errors, threads, stacklevel=5)
    result = np.zeros_like(batch.rows)
    columns = _native.hunt(_only(batch, is_usable), job, seed, threads)
    result[is_usable] = columns.grids("puzzle", 81).reshape(-1, 81)
    return batch.shaped(result)


def _usable(
    puzzles: Puzzles,
    errors: Errors,
    threads: int | None,
    any_seed: bool = False,
    stacklevel: int = 4,
) -> tuple[Batch, NDArray[np.bool_]]:
    """The batch, and for each row whether it can be hunted from. It reports the others."""
    one_of("errors", errors, ("raise", "warn"))
    batch = (valid_batch if errors == "raise" else any_batch)(puzzles, NO_HINTS, threads)
    _native.require_classic(batch, "hunting")
    status = solve(batch.rows, errors="status", threads=threads).status
    is_usable = status != "invalid" if any_seed else status == "unique"
    causes = [
        (f"row {row}: " if batch.axes else "") + (batch.faults.get(row) or _CAUSES[status[row]])
        for row in np.flatnonzero(~is_usable).tolist()
    ]
    _report(causes, errors, stacklevel)
    return batch, is_usable


def _only(batch: Batch, is_usable: NDArray[np.bool_]) -> Batch:
    return replace(batch, rows=batch.rows[is_usable])


def _report(causes: list[str], errors: Errors, stacklevel: int) -> None:
    if causes and errors == "raise":
        raise ValueError(causes[0])
    if causes:
        more = f"; and {len(causes) - 3:,} more" if len(causes) > 3 else ""
        warnings.warn("left out " + "; ".join(causes[:3]) + more, stacklevel=stacklevel)
