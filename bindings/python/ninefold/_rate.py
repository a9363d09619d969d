"""`rate` and its results."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Rules, hints_of, one_of, positive_or_none
from ._batch import Batch
from ._inputs import Puzzles, valid_batch
from ._solve import STATUSES, solve, tally

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False, repr=False)
class Rated:
    """The result of `rate`. Its arrays have the input's batch axes, so none for a single puzzle.

    status: as `solve` gives it. Only a puzzle that is unique has a rating.
    rating: the score of the hardest technique needed, from 1.0 to 10.0, or else NaN.
    technique: its name, or else the empty string.
    level: 1, 2 or 3, or else 0.
    """

    status: NDArray[np.str_]
    rating: NDArray[np.float64]
    technique: NDArray[np.str_]
    level: NDArray[np.int64]

    def __repr__(self) -> str:
        if np.ndim(self.status):
            levels = np.char.add("at level ", self.level.astype(str))
            kinds = np.where(self.level > 0, levels, self.status)
            return f"<Rated: {self.status.size:,} puzzles{tally(kinds)}>"
        if not self.level:
            return f"<Rated: {self.status}>"
        return f"<Rated: {self.rating}, {self.technique}, level {self.level}>"


@dataclass(frozen=True, eq=False, repr=False)
class Measured:
    """The result of `rate` on a scale that is one number. Its arrays are shaped as in `Rated`.

    status: as `solve` gives it.
    rating: the number for a puzzle that is unique, or else NaN.
    """

    status: NDArray[np.str_]
    rating: NDArray[np.float64]

    def __repr__(self) -> str:
        if np.ndim(self.status):
            return f"<Measured: {self.status.size:,} puzzles{tally(self.status)}>"
        return f"<Measured: {self.status if np.isnan(self.rating) else f'{self.rating:g}'}>"


@overload
def rate(
    puzzles: Puzzles,
    *,
    scale: Literal["technique"] = "technique",
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Rated: ...


@overload
def rate(
    puzzles: Puzzles,
    *,
    scale: Literal["depth", "backdoor", "guesses"],
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Measured: ...


def rate(
    puzzles: Puzzles,
    *,
    scale: str = "technique",
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Rated | Measured:
    """Grades puzzles of any size by the hardest technique that a person needs.

    scale: the others tell the hardest classic 9x9 puzzles apart. "depth" is that of trial and
        error, from 0 to 3. "backdoor" is the fewest cells after which singles finish. "guesses" is
        the engine's mean over 50 isomorphs.

    >>> import ninefold
    >>> puzzles = ninefold.generate(3, seed=1, difficulty=2)
    >>> rate(puzzles)
    <Rated: 3 puzzles, 3 at level 2>
    >>> rate(puzzles, scale="depth").rating
    array([1., 1., 1.])
    """
    one_of("scale", scale, ("technique", "depth", "backdoor", "guesses"))
    threads = positive_or_none("threads", threads)
    batch = valid_batch(puzzles, hints_of(rules), threads)
    if scale != "technique":
        return _measure(batch, scale, threads)
    rated = _native.rate(batch, threads)

    def column(index: int, dtype: type) -> Any:
        return np.array([row[index] for row in rated], dtype).reshape(batch.axes)[()]

    status = STATUSES[column(0, np.int64)]
    return Rated(status, column(1, np.float64), column(2, np.str_), column(3, np.int64))


def _measure(batch: Batch, scale: str, threads: int | None) -> Measured:
    _native.require_classic(batch, f"the scale {scale}")
    status = solve(batch.rows, threads=threads).status
    is_unique, rating = status == "unique", np.full(len(status), np.nan)
    rating[is_unique] = _native.measure(replace(batch, rows=batch.rows[is_unique]), scale, threads)
    return Measured(status.reshape(batch.axes)[()], rating.reshape(batch.axes)[()])
