"""From predictions or labels to one grid or one text for each puzzle. A list of samples becomes
one text of JSON, or another axis of an array.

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
    # NumPy would drop the keys of a column's messages.
    if "struct" in str(getattr(given, "dtype", getattr(given, "type", ""))).lower():
        given = as_lists(given)
    if count == 1 and is_chat(given):
        return [reply_text(given)]
    if isinstance(given, (list, tuple)) and any(map(is_chat, given)):
        # NumPy would take the messages of a conversation for an axis.
        given = [_text_or_samples(item) for item in given]
    elif (
        isinstance(given, (list, tuple))
        and len(given) == count
        and any(map(is_list_of_replies, given))
    ):
        return [_text_or_samples(item) for item in given]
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
    for grid_axes in [(size**2,), (size, size)]:
        if (
            kind in "uif"
            and array.shape[: len(puzzles.axes)] + array.shape[len(puzzles.axes) + 1 :]
            == puzzles.axes + grid_axes
        ):
            return _values(array.reshape(count, -1, size**2), size)
    if count == array.size == 0:
        return []
    if kind in "OSUT":
        items = array.ravel().tolist()
        if len(items) == count:
            return [_text_or_samples(item) for item in items]
        if array.shape[:-1] == puzzles.axes or (count == 1 and array.ndim == 1):
            return [_samples(row) for row in array.reshape(count, -1).tolist()]
        texts = [reply_text(item) for item in items]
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


def is_chat(item: Any) -> bool:
    """Whether `item` is a message, or a list of messages."""
    if isinstance(item, (list, tuple)):
        return bool(item) and all(isinstance(message, Mapping) for message in item)
    return isinstance(item, Mapping)


def is_list_of_replies(item: Any) -> bool:
    """Whether `item` is a list with a string or a conversation in it. So may be a grid's rows."""
    if not isinstance(item, (list, tuple)) or (item and isinstance(item[0], Mapping)):
        return False
    return any(isinstance(it, (str, bytes)) or is_chat(it) for it in item)


def as_lists(item: Any) -> Any:
    """`item`, with each array or column in it as a list, as a data frame holds its lists."""
    for method in ("to_pylist", "to_list", "tolist"):
        if not isinstance(item, (str, list)) and hasattr(item, method):
            item = getattr(item, method)()
    is_flat = not isinstance(item, (list, tuple)) or (item and isinstance(item[0], (dict, int)))
    return item if is_flat else [as_lists(it) for it in item]


def _text_or_samples(item: Any) -> str:
    item = as_lists(item)
    return _samples(item) if is_list_of_replies(item) else reply_text(item)


def _samples(replies: Any) -> str:
    """The native module tells whether they are samples, or the rows or the cells of one grid."""
    return json.dumps([reply_text(reply) for reply in replies])


def reply_text(item: Any) -> str:
    """A list of numbers prints as a grid, and a missing value as none."""
    # Trainers pass this form, and its JSON would take longer to write than the reply to grade.
    match item:
        case [{"role": "assistant", "content": str(content)} as message] if len(message) == 2:
            item = content
    text = text_of(item)
    if text is not None:
        return text
    value = _plain(item)
    return json.dumps(value, default=_plain_or_none) if is_chat(value) else ascii(value)


def _plain(item: Any) -> Any:
    """Arrays, and the message objects of model services, as lists and dicts."""
    if hasattr(item, "model_dump"):
        return item.model_dump()
    return item.tolist() if hasattr(item, "tolist") else item


def _plain_or_none(item: Any) -> Any:
    """What has no form in JSON holds no answer."""
    value = dict(item) if isinstance(item, Mapping) else _plain(item)
    return None if value is item else value
