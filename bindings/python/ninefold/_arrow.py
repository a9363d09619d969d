"""Tables and columns of Arrow, and of the libraries that export it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import Hints, Table

#: A column of no more strings than the largest grid has cells may be one grid, by cells or by rows.
MOST_CELLS = 64 * 64


class Frame(NamedTuple):
    """A table as the input of a job."""

    table: Table
    hints: Hints


def table_of(value: Any) -> Table | None:
    """`None` unless `value` exports Arrow, and is better read so than as an array of NumPy."""
    if not (hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")):
        return None
    # pandas keeps such a column in NumPy.
    if isinstance(getattr(value, "dtype", None), np.dtype):
        return None
    has_array = hasattr(value, "__array__")
    try:
        table = Table(value)
    except (ImportError, TypeError, ValueError):
        # pandas needs pyarrow for this, and columns of one type each.
        if has_array:
            return None
        raise
    return None if has_array and (table.is_numeric or _is_square(value)) else table


def _is_square(value: Any) -> bool:
    """Whether it is a frame of one grid's cells, which has a row for each of its columns."""
    shape: tuple[int, ...] = getattr(value, "shape", ())
    if len(shape) != 2 or shape[0] != shape[1]:
        return False
    return all(isinstance(cell, str) and len(cell) <= 2 for cell in np.asarray(value)[:1].flat)


def array_or_table(value: Any, table: Table) -> NDArray[Any] | Table:
    """Keeps `table`, which `value` has exported, and makes an array of it if that is quick."""
    rows = table.keep()
    numbers = table.numbers()
    if numbers is not None:
        values, shape = numbers
        return values.reshape(shape)
    if table.names is None and rows <= MOST_CELLS and hasattr(value, "__array__"):
        return np.asarray(value)
    return table


def still_readable(value: Any, table: Table | None) -> Any:
    """`value`, or the `table` that it has exported if it is only a stream, which is then spent."""
    return value if table is None or hasattr(value, "__array__") else table
