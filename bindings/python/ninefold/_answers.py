"""From predictions or labels to one grid or one text for each puzzle.

Unlike a puzzle, one that makes no sense is no error. Only their number and shape must fit.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._batch import INVALID, Batch, Bytes
from ._inputs import Puzzles, as_array
from ._texts import text_of


def answers_for(puzzles: Batch, name: str, given: Puzzles) -> Bytes | list[str]:
    """`name` is the argument's."""
    count, size = len(puzzles.rows), puzzles.size
    if isinstance(given, Iterator):
        given = list(given)
    if count == 1 and _is_chat(given):
        return [_reply(given)]
    if isinstance(given, (list, tuple)) and any(map(_is_chat, given)):
        # NumPy would take the messages of a conversation for an axis.
        given = [_reply(item) for item in given]
    try:
        array = as_array(given)
    except TypeError as error:
        raise TypeError(str(error).replace("puzzles", name, 1)) from None
    is_grid_each = array.size == count * size**2 and array.shape[-1:] in [(size,), (size**2,)]
    kind = array.dtype.kind
    if kind not in "uifOSUT":
        raise TypeError(f"{name} are strings, integers or whole floats, not {array.dtype}")
    if kind in "uif" and is_grid_each:
        return _values(array.reshape(count, size**2), size)
    if count == array.size == 0:
        return []
    if kind in "OSUT":
        texts = [_reply(item) for item in array.ravel().tolist()]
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


def _is_chat(item: Any) -> bool:
    """Whether `item` is a message, or a list of messages."""
    if isinstance(item, (list, tuple)):
        return bool(item) and all(isinstance(message, Mapping) for message in item)
    return isinstance(item, Mapping)


def _reply(item: Any) -> str:
    """A list of numbers prints as a grid, and a missing value as none."""
    text = text_of(item)
    if text is not None:
        return text
    value = _plain(item)
    return json.dumps(value, default=_plain_or_none) if _is_chat(value) else ascii(value)


def _plain(item: Any) -> Any:
    """Arrays, and the message objects of model services, as lists and dicts."""
    if hasattr(item, "model_dump"):
        return item.model_dump()
    return item.tolist() if hasattr(item, "tolist") else item


def _plain_or_none(item: Any) -> Any:
    """What has no form in JSON holds no answer."""
    value = dict(item) if isinstance(item, Mapping) else _plain(item)
    return None if value is item else value
