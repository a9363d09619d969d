"""`generate`."""

from __future__ import annotations

import secrets
import warnings
from dataclasses import dataclass
from datetime import timedelta
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import (
    LARGEST_NUMBER,
    Apart,
    Rules,
    hints_of,
    one_of,
    pair_of_numbers,
    positive_or_none,
    seconds_or_none,
    text,
    whole_number,
)
from ._batch import Batch, Bytes
from ._sets import DataSet, other_sets

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass
class Request:
    """What the native `generate` is to make."""

    seed: int
    start: int
    clues: tuple[int, int] | None
    symmetry: str
    pattern: str | None
    levels: tuple[int, int] | None
    se: tuple[float, float] | None
    technique: str | None
    is_distinct: bool
    apart: str | None
    size: int
    timeout: float | None


def generate(
    n: int,
    *,
    seed: int | None = None,
    clues: int | tuple[int, int] | range | None = None,
    symmetry: str | None = None,
    pattern: str | ArrayLike | None = None,
    difficulty: int | tuple[int, int] | range | None = None,
    se: float | tuple[float, float] | None = None,
    technique: str | None = None,
    distinct: bool = False,
    against: DataSet | None = None,
    apart: Apart | None = None,
    against_column: str | int | None = None,
    against_format: str | None = None,
    start: int = 0,
    size: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes:
    """Makes `n` puzzles that have one solution each, as an ``(n, cells)`` array.

    seed: it gives the same puzzles as the command's, on any number of threads. Requests that
        differ in more than `n` and `start` give independent puzzles.
    clues: a number, or the least and the most. By default the puzzles are minimal.
    symmetry: "half-turn", "quarter-turn", "mirror", "diagonal" or "full".
    pattern: the 9x9 cells that are to hold the clues. In a string, anything but ``.`` and ``0``
        marks one, and in an array anything but 0 and False.
    difficulty: the level that `rate` gives, from 1 to 3, or the least and the most.
    se: the rating on Sudoku Explainer's scale, or the least and the most.
    technique: the hardest step on that scale, such as "x-wing".
    distinct: whether to go on until no two of the `n` are isomorphs. If a long search finds no
        more, it warns and returns fewer.
    against, against_column, against_format: other sets, as for `check`, which then finds nothing.
        They imply `distinct`.
    apart: which puzzles are related, as for `check`. It implies `distinct` too.
    start: the puzzles of this seed to pass over, so that workers can share one seed.
    size: the rows of a grid, for square boxes or for ``rules="latin"``. The default is 9.
    timeout: the seconds that one puzzle may take. The error then says how close it came.

    >>> (generate(2, seed=1, clues=30) > 0).sum(axis=1).tolist()
    [30, 30]
    >>> generate(5, box=(2, 2), distinct=True).shape
    (5, 16)
    """
    n, hints = whole_number("n", n), hints_of(rules)
    size = (hints.size or 9) if size is None else whole_number("size", size, 4, 64)
    if hints.size not in (None, size):
        raise ValueError(f"size is {size}, but the other keywords give {hints.size} rows")
    request = Request(
        seed=secrets.randbits(64) if seed is None else whole_number("seed", seed),
        start=whole_number("start", start, most=LARGEST_NUMBER - n),
        clues=None if clues is None else _least_and_most("clues", clues),
        symmetry="none" if symmetry is None else text("symmetry", symmetry),
        pattern=None if pattern is None else _pattern(pattern),
        levels=None if difficulty is None else _levels(difficulty),
        se=None if se is None else _ratings(se),
        technique=None if technique is None else text("technique", technique),
        is_distinct=bool(one_of("distinct", distinct, (True, False)))
        or against is not None
        or apart is not None,
        apart=None if apart is None else text("apart", apart),
        size=size,
        timeout=seconds_or_none("timeout", timeout),
    )
    if request.is_distinct and request.start:
        raise ValueError("distinct, against and apart compare all puzzles, so they take no start")
    others = other_sets(against, rules, against_column, against_format)
    for _, content in others:
        if isinstance(content, Batch):
            content.raise_first_fault("against: ")

    puzzles = np.zeros((n, size**2), np.uint8)
    made = _native.generate(request, hints, others, puzzles, positive_or_none("threads", threads))
    if made < n:
        message = f"only {made:,} of the {n:,} puzzles are new; a long search found no more"
        warnings.warn(message, stacklevel=2)
    return puzzles[:made]


def _pattern(pattern: str | ArrayLike) -> str:
    if isinstance(pattern, str):
        return pattern
    marks = np.asarray(pattern)
    if marks.dtype.kind not in "buif":
        raise TypeError(f"pattern is a string, or an array of numbers, not of {marks.dtype}")
    return "".join("x" if mark else "." for mark in marks.ravel())


def _least_and_most(name: str, value: object) -> tuple[int, int]:
    if isinstance(value, range) and value.step == 1:
        value = (value.start, value.stop - 1)
    return pair_of_numbers(name, value if isinstance(value, (tuple, list)) else (value, value))


def _ratings(se: object) -> tuple[float, float]:
    pair = se if isinstance(se, (tuple, list)) else (se, se)
    if len(pair) != 2 or not all(isinstance(it, Real) for it in pair):
        raise TypeError(f"se is a rating, or a pair of the least and the most, not {se!r}")
    # A float32 from a table is not exactly the tenth that it stands for.
    return round(float(pair[0]), 4), round(float(pair[1]), 4)


def _levels(difficulty: object) -> tuple[int, int]:
    least, most = _least_and_most("difficulty", difficulty)
    return whole_number("difficulty", least, 1, 3), whole_number("difficulty", most, least, 3)
