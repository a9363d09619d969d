"""`grade` and its result."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._answers import answers_for
from ._arguments import Rules, hints_of, one_of, positive_or_none
from ._batch import Bytes
from ._inputs import Puzzles, any_batch, valid_batch
from ._solve import tally

if TYPE_CHECKING:
    from typing_extensions import Unpack

RESULTS = np.array(["correct", "wrong", "unreadable", "invalid"])
CORRECT, INVALID = 0, 3

#: The columns of the figures that the native module gives for each puzzle.
RESULT, BLANKS, BLANKS_RIGHT, CELLS_RIGHT, CLUES_CHANGED = FIGURES = range(5)


@dataclass(frozen=True, eq=False, repr=False)
class Graded:
    """The result of `grade`. Its arrays have the puzzles' batch axes, so none for a single one.

    An invalid puzzle has 0 for `blanks_right` and -1 for the other counts. It has no part in any
    share, and a share of nothing is NaN. Indexing gives the grades of some rows, as in
    ``graded[level == 3].accuracy``. A single grade is true if it is correct.

    answer: the grid that was read from each prediction, which is all 0 if there is none.
    """

    _figures: NDArray[np.int64]
    answer: Bytes

    def _figure(self, column: int) -> Any:
        return self._figures[..., column][()]

    def __getitem__(self, rows: Any) -> Graded:
        axes = self._figures.shape[:-1]
        places = np.arange(math.prod(axes)).reshape(axes)[rows]
        answers = self.answer.reshape(-1, *self.answer.shape[len(axes) :])
        return Graded(self._figures.reshape(-1, len(FIGURES))[places], answers[places])

    def __bool__(self) -> bool:
        if np.ndim(self.correct):
            raise ValueError("a batch of grades is neither true nor false; use .correct.all()")
        return bool(self.correct)

    @cached_property
    def result(self) -> NDArray[np.str_]:
        """correct, wrong, unreadable, or invalid (the puzzle is, or has no solution)."""
        result: NDArray[np.str_] = RESULTS[self._figure(RESULT)]
        return result

    @property
    def correct(self) -> NDArray[np.bool_]:
        """Whether the prediction is full, obeys the rules and keeps the clues."""
        correct: NDArray[np.bool_] = self._figure(RESULT) == CORRECT
        return correct

    @property
    def blanks(self) -> NDArray[np.int64]:
        """The puzzle's blank cells."""
        blanks: NDArray[np.int64] = self._figure(BLANKS)
        return blanks

    @property
    def blanks_right(self) -> NDArray[np.int64]:
        """The blank cells that the prediction has right, or 0 if it changes a clue."""
        blanks_right: NDArray[np.int64] = self._figure(BLANKS_RIGHT)
        return blanks_right

    @property
    def cells_right(self) -> NDArray[np.int64]:
        """All cells that the prediction has right."""
        cells_right: NDArray[np.int64] = self._figure(CELLS_RIGHT)
        return cells_right

    @property
    def clues_changed(self) -> NDArray[np.int64]:
        """The clues that the prediction does not keep."""
        clues_changed: NDArray[np.int64] = self._figure(CLUES_CHANGED)
        return clues_changed

    @property
    def accuracy(self) -> float:
        """The share that is correct."""
        return _share(*self._correct_and_graded())

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        return _native.interval(*self._correct_and_graded()) or (math.nan, math.nan)

    @property
    def blank_accuracy(self) -> float:
        """The share of blank cells that is right."""
        return _share(int(np.sum(self.blanks_right)), int(np.sum(np.maximum(self.blanks, 0))))

    def _correct_and_graded(self) -> tuple[int, int]:
        return int(np.sum(self.correct)), int(np.sum(self._figure(RESULT) != INVALID))

    def __repr__(self) -> str:
        if np.ndim(self.result):
            return f"<Graded: {self.result.size:,} predictions{tally(self.result)}>"
        if self.blanks < 0:
            return f"<Graded: {self.result}>"
        return f"<Graded: {self.result}, {self.blanks_right} of {self.blanks} blanks right>"


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan


def grade(
    puzzles: Puzzles,
    predictions: Puzzles,
    *,
    solutions: Puzzles | None = None,
    errors: Literal["raise", "status"] = "raise",
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Graded:
    """Scores one prediction for each puzzle. Any valid completion that keeps the clues is correct.

    predictions: grids, replies, chat messages or conversations. Only a reply's final answer counts,
        and never its reasoning. Anything else is unreadable, as is None or a grid that holds a 10.
    solutions: what a wrong prediction's cells are compared with, if its puzzle has several. By
        default it is the nearest solution that is found.
    errors: with "status", a puzzle that cannot be read gets the result invalid.

    >>> grade("..4..32.3..41...", "My answer:\\n2 1 4 3\\n4 3 2 1\\n3 2 1 4\\n1 4 2 3")
    <Graded: wrong, 8 of 10 blanks right>
    >>> graded = grade(["..4..32.3..41..."] * 2, ["So it is 2143432132141432.", "I give up."])
    >>> graded, graded.accuracy
    (<Graded: 2 predictions, 1 correct, 1 unreadable>, 0.5)
    """
    read = valid_batch if one_of("errors", errors, ("raise", "status")) == "raise" else any_batch
    threads = positive_or_none("threads", threads)
    batch = read(puzzles, hints_of(rules), threads)
    batch.hints = batch.as_written or batch.hints
    answers = answers_for(batch, "predictions", predictions)
    labels = None if solutions is None else answers_for(batch, "solutions", solutions)
    figures = np.empty((len(batch.rows), len(FIGURES)), np.int64)
    grids = np.zeros((len(batch.rows), batch.size**2), np.uint8)
    _native.grade(batch, answers, labels, figures, grids, threads)
    return Graded(figures.reshape(*batch.axes, len(FIGURES)), batch.shaped(grids))
