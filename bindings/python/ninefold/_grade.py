"""`grade` and its result."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._answers import answers_for
from ._arguments import ReadHints, budget_of, hints_of, one_of, positive_or_none, text, whole_number
from ._arrow import Frame, still_readable, table_of
from ._batch import Batch, Bytes
from ._inputs import Puzzles, any_batch, valid_batch
from ._solve import tally

if TYPE_CHECKING:
    from typing_extensions import Unpack

RESULT_NAMES = ["correct", "wrong", "unreadable", "invalid"]
RESULTS = np.array(RESULT_NAMES)
CORRECT, INVALID = 0, 3

#: The columns of the figures of each prediction, and the job's names for its counts. `PUZZLE` is
#: the row of the puzzle of a sample, or -1 if there are no samples.
RESULT, BLANKS, BLANKS_RIGHT, CELLS_RIGHT, CLUES_CHANGED, PUZZLE = FIGURES = range(6)
COUNTS = ["blanks", "blanks_right", "cells_right", "clues_changed"]


@dataclass(frozen=True, eq=False, repr=False)
class Graded:
    """The result of `grade`. Its arrays have the puzzles' batch axes, so none for a single one.

    With equally many samples for each puzzle, the arrays have one more axis for those. With unequal
    numbers they are flat, and have the samples in their order.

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
        """The share that is correct. With samples it is pass@1, so each puzzle counts alike."""
        accuracy, _ = _native.pass_rates(self._samples_and_correct(), 1)
        return math.nan if accuracy is None else accuracy

    def pass_at(self, k: int) -> float:
        """pass@k: the chance that one of `k` samples is correct, by the unbiased estimator.

        It raises `ValueError` if a puzzle has fewer than `k` samples.
        """
        counts = self._samples_and_correct()
        rate, _ = _native.pass_rates(counts, whole_number("k", k, least=1))
        if rate is None and len(counts):
            raise ValueError(f"pass@{k} needs {k} samples, and a puzzle has {counts[:, 0].min()}")
        return math.nan if rate is None else rate

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy, for the number of puzzles."""
        _, interval = _native.pass_rates(self._samples_and_correct(), 1)
        return interval or (math.nan, math.nan)

    @property
    def blank_accuracy(self) -> float:
        """The share of blank cells that is right."""
        is_counted = self.cells_right >= 0
        right, blanks = (int(np.sum(it * is_counted)) for it in (self.blanks_right, self.blanks))
        return _share(right, blanks)

    def _samples_and_correct(self) -> NDArray[np.uint64]:
        """A row for each valid puzzle, with the numbers of its samples and of the correct ones."""
        figures = self._figures.reshape(-1, len(FIGURES))
        figures = figures[figures[:, RESULT] != INVALID]
        owners = np.where(figures[:, PUZZLE] < 0, np.arange(len(figures)), figures[:, PUZZLE])
        samples, correct = np.bincount(owners), np.bincount(owners, figures[:, RESULT] == CORRECT)
        counts: NDArray[np.uint64] = np.stack([samples, correct], axis=1).astype(np.uint64)
        return counts[samples > 0, :]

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
    answer_tag: str | None = None,
    errors: Literal["raise", "status"] = "raise",
    max_nodes: int | None = None,
    timeout: float | timedelta | None = None,
    threads: int | None = None,
    **hints: Unpack[ReadHints],
) -> Graded:
    """Scores the predictions for each puzzle. Any valid completion that keeps the clues is correct.

    puzzles: they may be a data frame. Then `predictions` and `solutions` may name its columns.
    predictions: grids, replies, chat messages or conversations. Only a reply's final answer counts,
        and never its reasoning. Anything else is unreadable, as is None or a grid that holds a 10.
        A puzzle may have a list of them, or an array one more axis, as samples for `Graded.pass_at`.
    solutions: what a wrong prediction's cells are compared with, if its puzzle has several. By
        default it is the nearest solution that is found.
    answer_tag: the tag that each answer must stand in, such as "answer". It must be closed.
    errors: with "status", a puzzle that cannot be read gets the result invalid.
    max_nodes, timeout: the budget of each puzzle that must be solved. If it runs out, `blanks_right`
        and `cells_right` are -1, and that puzzle has no part in `blank_accuracy`.

    >>> grade("..4..32.3..41...", "My answer:\\n2 1 4 3\\n4 3 2 1\\n3 2 1 4\\n1 4 2 3")
    <Graded: wrong, 8 of 10 blanks right>
    >>> graded = grade(["..4..32.3..41..."] * 2, ["So it is 2143432132141432.", "I give up."])
    >>> graded, graded.accuracy
    (<Graded: 2 predictions, 1 correct, 1 unreadable>, 0.5)
    >>> grade("..4..32.3..41...", ["2143432132141432", "No.", "No.", "No."]).pass_at(2)
    0.5
    """
    read = valid_batch if one_of("errors", errors, ("raise", "status")) == "raise" else any_batch
    threads = positive_or_none("threads", threads)
    checked, table = hints_of(hints, ReadHints), table_of(puzzles)
    if table is not None and table.names is not None:
        if isinstance(predictions, str) and predictions not in table.names:
            raise ValueError(f"no column is called {predictions!r}, only {', '.join(table.names)}")
        batch = read(
            table, checked.beside(predictions) if isinstance(predictions, str) else checked, threads
        )
        source: Any = Frame(table, checked)
    else:
        source = batch = read(still_readable(puzzles, table), checked, threads)
        batch.hints = batch.as_written or batch.hints

    def place(name: str, given: Puzzles) -> Bytes | list[str] | str:
        is_column = isinstance(source, Frame) and isinstance(given, str)
        return str(given) if is_column else answers_for(batch, name, given)

    labels = None if solutions is None else place("solutions", solutions)
    budget = budget_of(max_nodes, timeout)
    reading = (None if answer_tag is None else text("answer_tag", answer_tag), True)
    columns = _native.grade(
        ("puzzles", source), place("predictions", predictions), labels, reading, budget, threads
    )
    return _graded(columns, batch)


def _graded(columns: _native.Columns, batch: Batch) -> Graded:
    words, indices = columns.words("result")
    figures = np.empty((len(indices), len(FIGURES)), np.int64)
    figures[:, RESULT] = np.array([RESULT_NAMES.index(word) for word in words], np.int64)[indices]
    for figure, name in enumerate(COUNTS, BLANKS):
        figures[:, figure] = columns.integers(name, -1)
    figures[figures[:, RESULT] == INVALID, BLANKS_RIGHT] = 0
    grids = columns.grids("answer", batch.size**2).reshape(-1, batch.size**2)

    axes, numbers = batch.axes, columns.integers("sample", -1)
    figures[:, PUZZLE] = -1
    if np.any(numbers >= 0):
        figures[:, PUZZLE] = np.cumsum(numbers <= 0) - 1
        lengths = set(np.bincount(figures[:, PUZZLE]).tolist())
        axes = (*axes, *lengths) if len(lengths) == 1 else (len(figures),)
    answers = grids.reshape(axes + batch.grid_shape(batch.size**2))
    return Graded(figures.reshape(*axes, len(FIGURES)), answers)
