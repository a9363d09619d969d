"""From whatever a user has to a batch."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from numbers import Number
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrow import array_or_table, table_of
from ._batch import INVALID, Batch, batch_of_table
from ._native import Hints, Table
from ._numbers import batch_of_numbers
from ._texts import batch_of_texts, plain_batch


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class Tensor(Protocol):
    def __dlpack__(self) -> object: ...


#: One string or grid, or a list, an array, a tensor, a column or a table of them.
Puzzles: TypeAlias = ArrayLike | Iterable[Any] | ArrowStream | Tensor

#: A number above this in a column is a whole puzzle, which a reader of CSV took for a number.
LARGEST_CELL_NUMBER = 2**32


def valid_batch(puzzles: Puzzles | Table, hints: Hints, threads: int | None = None) -> Batch:
    """It raises the first fault."""
    batch = any_batch(puzzles, hints, threads, stops_at_fault=True)
    if batch.faults:
        if isinstance(puzzles, str) and os.path.isfile(puzzles):
            raise ValueError(
                f"{puzzles!r} is a file, not a puzzle; give ninefold.read({puzzles!r})"
            )
        batch.raise_first_fault()
    return batch


def any_batch(
    puzzles: Puzzles | Table, hints: Hints, threads: int | None = None, stops_at_fault: bool = False
) -> Batch:
    """Invalid rows are in its `faults`. With `stops_at_fault`, only the first fault is of use."""
    if type(puzzles) is np.ndarray:
        array = puzzles
    elif isinstance(puzzles, list) and (batch := plain_batch(puzzles, hints)):
        return batch
    else:
        content = _array_or_table(puzzles)
        if isinstance(content, Table):
            return batch_of_table(_native.read(content, hints, stops_at_fault, threads), hints)
        array = content

    kind = array.dtype.kind
    if array.shape == (0,):
        array, kind = np.empty((0, (hints.size or 9) ** 2), np.uint8), "u"
    if kind in "uif" and array.ndim:
        if array.itemsize > 4:
            _refuse_puzzles_as_numbers(array)
        return batch_of_numbers(array, hints, stops_at_fault, threads)
    if kind not in "OSUT":
        raise TypeError(f"puzzles are strings, integers or whole floats, not {array.dtype}")

    items = array.ravel().tolist()
    types = set(map(type, items))
    samples: list[Any] = [next(item for item in items if type(item) is each) for each in types]
    if any(isinstance(item, (list, tuple)) or np.ndim(item) for item in samples):
        stacked = _array_of_list(items)
        if stacked.dtype.kind in "uif" and stacked.ndim > 1 and array.ndim == 1:
            return batch_of_numbers(stacked, hints, stops_at_fault, threads)
        return _batch_of_items(items, array.shape, hints)
    has_text = any(isinstance(item, (str, bytes)) for item in samples)
    if not has_text and any(isinstance(item, Number) for item in samples):
        _refuse_puzzles_as_numbers(array)
        return batch_of_numbers(array, hints, stops_at_fault, threads)
    return batch_of_texts(items, array.shape, hints, stops_at_fault, threads)


def _array_or_table(puzzles: Any) -> NDArray[Any] | Table:
    table = puzzles if isinstance(puzzles, Table) else table_of(puzzles)
    return _plain_array(puzzles) if table is None else array_or_table(puzzles, table)


def as_array(answers: Any) -> NDArray[Any]:
    """For what need not be puzzles, so that a column of strings stays one."""
    content = _array_or_table(answers)
    if not isinstance(content, Table):
        return content
    texts = content.texts()
    return _plain_array(answers) if texts is None else _objects(texts)


def _plain_array(puzzles: Any) -> NDArray[Any]:
    if isinstance(puzzles, (str, bytes, bytearray)):
        return _objects([puzzles if isinstance(puzzles, str) else bytes(puzzles)]).reshape(())
    if isinstance(puzzles, os.PathLike):
        raise TypeError(f"{puzzles!r} is a path, not a puzzle; give ninefold.read(path)")
    if isinstance(puzzles, np.ma.MaskedArray):
        raise TypeError("a masked array hides values; give array.filled(0) to make them blanks")
    is_array = isinstance(puzzles, memoryview) or any(
        hasattr(puzzles, name) for name in ("__array__", "__array_interface__")
    )
    if is_array or hasattr(puzzles, "__dlpack__"):
        try:
            array = np.asarray(puzzles) if is_array else np.from_dlpack(puzzles)
        except (BufferError, RuntimeError) as error:  # A tensor that requires grad says what to do.
            raise TypeError(str(error)) from error
        if array.ndim or array.dtype.kind in "SUT":
            return array
    elif isinstance(puzzles, Iterable) and not isinstance(puzzles, (Mapping, AbstractSet)):
        return _array_of_list(list(puzzles))
    raise TypeError(f"puzzles are strings, lists or arrays, not {type(puzzles).__name__}")


def _array_of_list(items: list[Any]) -> NDArray[Any]:
    # NumPy's own strings would turn None into a word, and drop NULs from their ends.
    if any(isinstance(item, (str, bytes)) for item in items[:1]):
        return _objects(items)
    try:
        return np.asarray(items)
    except (ValueError, RuntimeError):
        return _objects(items)


def _objects(items: list[Any]) -> NDArray[np.object_]:
    return np.fromiter(items, object, len(items))


def _refuse_puzzles_as_numbers(array: NDArray[Any]) -> None:
    first = array[0] if array.ndim == 1 else None
    if isinstance(first, (int, float, np.number)) and first > LARGEST_CELL_NUMBER:
        raise ValueError(
            "row 0: the puzzle was read as one number, which loses digits; read its column as "
            "text, as with dtype=str in pandas"
        )


def _batch_of_items(items: list[Any], axes: tuple[int, ...], hints: Hints) -> Batch:
    """For puzzles that make no array together. The first valid one sets the form."""
    singles: dict[int, Batch] = {}
    faults: dict[int, str] = {}
    for row, item in enumerate(items):
        try:
            single = valid_batch(item, hints)
            if single.axes:
                raise ValueError(f"it holds {len(single.rows)} puzzles, not one")
            first = next(iter(singles.values()), single)
            if (first.size, first.rows.shape) != (single.size, single.rows.shape):
                raise ValueError(
                    f"it has {single.rows.size} values, and those before it have {first.rows.size}"
                )
            singles[row] = single
        except (TypeError, ValueError) as error:
            faults[row] = str(error)

    size = hints.size or 9
    empty = Batch(np.empty((0, size * size), np.uint8), size, hints, ())
    first = next(iter(singles.values()), empty)
    rows = np.full((len(items), first.rows.shape[1]), INVALID, np.uint8)
    for row, single in singles.items():
        rows[row] = single.rows[0]
    return Batch(rows, first.size, hints, axes, first.is_square, faults)
