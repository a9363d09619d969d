"""From predictions or labels to one grid or one text for each puzzle.

Unlike a puzzle, one that makes no sense is no error. Only their number and shape must fit.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._batch import INVALID, Batch, Bytes
from ._inputs import Puzzles, as_array
from ._texts import text_of


def answers_for(puzzles: Batch, name: str, given: Puzzles) -> Bytes | list[str]:
    """`name` is the argument's."""
    try:
        array = as_array(given)
    except TypeError as error:
        raise TypeError(str(error).replace("puzzles", name, 1)) from None
    count, size = len(puzzles.rows), puzzles.size
    is_grid_each = array.size == count * size**2 and array.shape[-1:] in [(size,), (size**2,)]
    kind = array.dtype.kind
    if kind not in "uifOSUT":
        raise TypeError(f"{name} are strings, integers or whole floats, not {array.dtype}")
    if kind in "uif" and is_grid_each:
        return _values(array.reshape(count, size**2), size)
    if count == array.size == 0:
        return []
    if kind in "OSUT":
        texts = [_reply(name, item) for item in array.ravel().tolist()]
        if len(texts) == count:
            return texts
        is_row_each = array.size == count * size and array.shape[-1:] == (size,)
        if (is_grid_each or is_row_each) and all(len(text) < size**2 for text in texts):
            parts = len(texts) // count
            return [" ".join(texts[at : at + parts]) for at in range(0, len(texts), parts)]
    raise ValueError(
        f"there are {count} puzzles of {size}x{size}, and the {name} have the shape {array.shape}"
    )


def _values(rows: NDArray[Any], size: int) -> Bytes:
    if rows.dtype != np.uint8:
        is_value = (rows >= 0) & (rows <= size)
        if rows.dtype.kind == "f":
            is_value &= rows == np.floor(rows)
        rows = np.where(is_value, rows, np.uint8(INVALID))
    return np.ascontiguousarray(rows, np.uint8)


def _reply(name: str, item: Any) -> str:
    """A list of numbers prints as a grid, and a missing value as none."""
    text = text_of(item)
    if text is not None:
        return text
    if isinstance(item, Mapping):
        raise TypeError(f"{name} are strings or grids; of a chat message, give its content")
    return ascii(item.tolist() if hasattr(item, "tolist") else item)
