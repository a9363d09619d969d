"""`rate` and its results."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Rules, budget_of, hints_of, one_of, positive_or_none
from ._inputs import Puzzles, valid_batch
from ._solve import tally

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


@dataclass(frozen=True, eq=False, repr=False)
class Explained:
    """The result of `rate` on Sudoku Explainer's scale. Its arrays are shaped as in `Rated`.

    status: as `solve` gives it. Only a puzzle that is unique has numbers that are not NaN.
    rating: ER, the highest score of any step.
    pearl: EP, the highest score up to the first step that places a digit.
    diamond: ED, the score of the first step.
    technique: that of the hardest step, or else the empty string.
    """

    status: NDArray[np.str_]
    rating: NDArray[np.float64]
    pearl: NDArray[np.float64]
    diamond: NDArray[np.float64]
    technique: NDArray[np.str_]

    def __repr__(self) -> str:
        if np.ndim(self.status):
            return f"<Explained: {self.status.size:,} puzzles{tally(self.status)}>"
        if np.isnan(self.rating):
            return f"<Explained: {self.status}>"
        return f"<Explained: {self.rating}/{self.pearl}/{self.diamond}, {self.technique}>"


@overload
def rate(
    puzzles: Puzzles,
    *,
    scale: Literal["technique"] = "technique",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Rated: ...


@overload
def rate(
    puzzles: Puzzles,
    *,
    scale: Literal["depth", "backdoor", "guesses"],
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Measured: ...


@overload
def rate(
    puzzles: Puzzles,
    *,
    scale: Literal["se"],
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Explained: ...


def rate(
    puzzles: Puzzles,
    *,
    scale: str = "technique",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Rated | Measured | Explained:
    """Grades puzzles of any size by the hardest technique that a person needs.

    scale: "se" is Sudoku Explainer's. "depth" is that of trial and error, from 0 to 3. "backdoor"
        is the fewest cells after which singles finish. Those three take classic 9x9 puzzles.
        "guesses" is the engine's mean over 50 isomorphs, for grids up to 16x16.
    max_nodes, timeout: the budget of the proof that a puzzle is unique, as for `solve`. A rating
        on the scale "se" has the timeout too.

    >>> import ninefold
    >>> puzzles = ninefold.generate(3, seed=1, difficulty=2)
    >>> rate(puzzles)
    <Rated: 3 puzzles, 3 at level 2>
    >>> rate(puzzles, scale="depth").rating
    array([1., 1., 1.])
    >>> rate("53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79",
    ...      scale="se")
    <Explained: 1.2/1.2/1.2, hidden-single>
    """
    one_of("scale", scale, ("technique", "se", "depth", "backdoor", "guesses"))
    threads = positive_or_none("threads", threads)
    batch = valid_batch(puzzles, hints_of(rules), threads)
    own_scale = None if scale == "technique" else scale
    if own_scale and own_scale != "guesses":
        _native.require_classic(batch, f"the scale {scale}")
    columns = _native.rate(batch, own_scale, budget_of(max_nodes, timeout), threads)

    def shaped(values: NDArray[Any]) -> Any:
        return values.reshape(batch.axes)[()]

    def words(name: str) -> Any:
        distinct, indices = columns.words(name)
        return shaped(np.array(distinct, np.str_)[indices])

    if own_scale == "se":
        rating, pearl, diamond = (
            shaped(columns.floats(name)) for name in ("se", "se_pearl", "se_diamond")
        )
        return Explained(words("status"), rating, pearl, diamond, words("se_technique"))
    if own_scale:
        return Measured(words("status"), shaped(columns.floats(own_scale)))
    rating, level = shaped(columns.floats("rating")), shaped(columns.integers("level", 0))
    return Rated(words("status"), rating, words("technique"), level)
