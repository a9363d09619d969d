"""The one form in which puzzles reach the native module."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import Hints

Bytes: TypeAlias = NDArray[np.uint8]

#: It fills the row of a puzzle that could not be read. No grid is large enough to hold it.
INVALID = 255


@dataclass(slots=True)
class Batch:
    #: C-contiguous, with a row for each puzzle. A row has a value for each cell, or else a
    #: pencilmark's place for each value of each cell.
    rows: Bytes
    #: The rows of a grid.
    size: int
    hints: Hints
    #: The input's shape, without the axes of a grid. It is empty for a single puzzle.
    axes: tuple[int, ...]
    #: Whether the input had two axes for a grid.
    is_square: bool = False
    #: The cause for each invalid row, in the order of the rows.
    faults: dict[int, str] = field(default_factory=dict)
    #: `hints` with the symbols that the input was written in, if it was other than classic text.
    as_written: Hints | None = None

    def grid_shape(self, cells: int) -> tuple[int, ...]:
        """The shape that the input gives to a result of `cells` values."""
        return (self.size, self.size) if self.is_square else (cells,)

    def shaped(self, rows: Bytes) -> Bytes:
        """`rows`, which has one for each puzzle, in the input's shape."""
        return rows.reshape(self.axes + self.grid_shape(rows.shape[1]))

    def raise_first_fault(self, prefix: str = "") -> None:
        for row, cause in self.faults.items():
            if not self.axes:
                raise ValueError(prefix + cause)
            index = tuple(map(int, np.unravel_index(row, self.axes)))
            raise ValueError(f"{prefix}row {index if len(index) > 1 else row}: {cause}")


def batch_of_table(
    table: tuple[Bytes, int, int, list[tuple[int, str]], Hints | None], hints: Hints
) -> Batch:
    """From what the native module has read."""
    values, width, size, faults, as_written = table
    rows = values.reshape(-1, width)
    return Batch(rows, size, hints, (len(rows),), faults=dict(faults), as_written=as_written)
