"""`rate` and its result."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Rules, hints_of, one_of, positive_or_none
from ._inputs import Puzzles, valid_batch
from ._solve import STATUSES, tally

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


def rate(
    puzzles: Puzzles,
    *,
    scale: Literal["technique"] = "technique",
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Rated:
    """Grades puzzles of any size by the hardest technique that a person needs.

    >>> import ninefold
    >>> rate(ninefold.generate(3, seed=1, difficulty=2))
    <Rated: 3 puzzles, 3 at level 2>
    """
    one_of("scale", scale, ("technique",))
    threads = positive_or_none("threads", threads)
    batch = valid_batch(puzzles, hints_of(rules), threads)
    rated = _native.rate(batch, threads)

    def column(index: int, dtype: type) -> Any:
        return np.array([row[index] for row in rated], dtype).reshape(batch.axes)[()]

    status = STATUSES[column(0, np.int64)]
    return Rated(status, column(1, np.float64), column(2, np.str_), column(3, np.int64))
