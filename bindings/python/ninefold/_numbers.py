"""From an array of numbers to a batch."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._batch import INVALID, Batch, Bytes
from ._native import Hints

SIZES = range(4, 65)

#: The rows of a large grid that are as long as a whole small one, with the size of the small one.
SMALL_SIZES = {16: 4, 36: 6, 64: 8}

#: Rows of pencilmarks that are as long as a larger grid, with the size of their own grid.
PENCILMARK_SIZES = {4**3: 4, 9**3: 9, 16**3: 16}

#: A shape that has two meanings is settled by so many of the first rows.
OPENING_ROWS = 64


def batch_of_numbers(
    array: NDArray[Any], hints: Hints, stops_at_fault: bool, threads: int | None
) -> Batch:
    """`array` has at least one axis. An object array holds numbers and missing values."""
    values = _as_bytes(array)
    width = values.shape[-1]
    is_square = _has_square_grids(values, hints.size)
    if is_square:
        size, axes, rows = width, values.shape[:-2], values.reshape(-1, width * width)
    else:
        size, axes = _size_of_flat(values, hints.size), values.shape[:-1]
        rows = values.reshape(-1, width)
    batch = Batch(rows, size, hints, axes, is_square)
    for row, at in _native.faulty_cells(batch, 1 if stops_at_fault else len(rows), threads):
        batch.faults[row] = _cause(batch, at, array.flat[row * rows.shape[1] + at])
    return batch


def _as_bytes(array: NDArray[Any]) -> Bytes:
    """Whatever a byte cannot hold exactly becomes INVALID."""
    if array.dtype == np.uint8:
        return np.ascontiguousarray(array)
    if array.dtype == object:
        exact = {value: value for value in range(INVALID)}
        cells = (INVALID if isinstance(it, bool) else exact.get(it, INVALID) for it in array.flat)
        return np.fromiter(cells, np.uint8, array.size).reshape(array.shape)
    with np.errstate(invalid="ignore"):
        values = array.astype(np.uint8, order="C")
        values[values != array] = INVALID
    return values


def _has_square_grids(values: Bytes, size: int | None) -> bool:
    width = values.shape[-1]
    if values.shape[-2:] != (width, width) or width not in SIZES or size not in (None, width):
        return False
    if values.shape[-3:] == (width,) * 3 and values.max(initial=0) == 1:
        raise ValueError("the grids look one-hot; give their values, as in x.argmax(-1) + 1")
    small = SMALL_SIZES.get(width)
    if small is None or size is not None:
        return True

    # A large grid mostly has values that a small one cannot, and repeats none in a row.
    opening = values.reshape(-1, width)[:OPENING_ROWS]
    lows = np.count_nonzero((opening > 0) & (opening <= small))
    highs = np.count_nonzero((opening > small) & (opening <= width))
    if not highs and any(np.bincount(row, minlength=2)[1:INVALID].max() > 1 for row in opening):
        return False
    if highs > lows or values.ndim > 2:
        return True
    raise ValueError(
        f"an array of shape {values.shape} is one {width}x{width} grid or {width} grids of "
        f"{small}x{small}; say which with box="
    )


def _size_of_flat(values: Bytes, size: int | None) -> int:
    width = values.shape[-1]
    sizes = SIZES if size is None else [size]
    root = math.isqrt(width)
    if root * root == width and root in sizes:
        small = PENCILMARK_SIZES.get(width) if size is None else None
        return small if small and _are_pencilmarks(values, small) else root
    for small in sizes:
        if small**3 == width:
            return small
    side = size or 9
    raise ValueError(
        f"an array of shape {values.shape} holds no {f'{side}x{side} ' if size else ''}grids; "
        f"give one such as (N, {side * side}) or (N, {side}, {side})"
    )


def _are_pencilmarks(values: Bytes, size: int) -> bool:
    """Clues of the larger grid would clash before that many stood at a pencilmark's place."""
    opening = values.reshape(-1, size * size, size)[:OPENING_ROWS]
    in_place = (opening == np.arange(1, size + 1)).sum(axis=(1, 2))
    return bool(in_place.max(initial=0) >= size * size) or not len(opening)


def _cause(batch: Batch, at: int, value: object) -> str:
    size, has_marks = batch.size, batch.rows.shape[1] != batch.size**2
    row, column = divmod(at // size if has_marks else at, size)
    cell = f"r{row + 1}c{column + 1}"
    if has_marks:
        return f"pencilmark {at % size + 1} of {cell} is {value}, not 0 or {at % size + 1}"
    return f"{cell} is {value}, not a whole number from 0 to {size}"
