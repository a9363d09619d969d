"""From strings to a batch."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import _native
from ._batch import Batch, batch_of_table
from ._native import Hints
from ._numbers import SIZES, SMALL_SIZES

#: No symbol of a cell is longer: the largest grid counts to 64.
LONGEST_CELL = 2


def plain_batch(items: list[Any], hints: Hints) -> Batch | None:
    """The quick way, if each item is a string of 81 digits and dots."""
    if hints.size is not None or not items or not isinstance(items[0], str):
        return None
    rows = np.empty((len(items), 81), np.uint8)
    return Batch(rows, 9, hints, (len(items),)) if _native.parse_plain(items, rows) else None


def batch_of_texts(
    items: list[Any],
    shape: tuple[int, ...],
    hints: Hints,
    stops_at_fault: bool,
    threads: int | None,
) -> Batch:
    """`items` is an array of `shape`, flattened. Each is a puzzle, a row of one, or a cell."""
    batch = plain_batch(items, hints)
    if batch is not None:
        batch.axes = shape
        return batch

    texts = [text_of(item) for item in items]
    grid_axes, is_square = _axes_of_a_grid(texts, shape, hints.size)
    axes = shape[: len(shape) - grid_axes]
    parts = math.prod(shape[len(axes) :])
    if grid_axes:
        are_cells = grid_axes == 2 or not is_square
        starts = range(0, len(texts), parts)
        puzzles = [_joined(texts[start : start + parts], are_cells) for start in starts]
    else:
        puzzles = [text or "" for text in texts]

    batch = batch_of_table(_native.parse(puzzles, hints, stops_at_fault, threads), hints)
    for row in batch.faults:
        for at in range(row * parts, (row + 1) * parts):
            if texts[at] is None:
                batch.faults[row] = f"{items[at]!r:.40} stands where a string should"
                break
    batch.axes, batch.is_square = axes, is_square
    return batch


def text_of(item: object) -> str | None:
    if isinstance(item, (bytes, bytearray)):
        return item.decode(errors="replace")
    if not isinstance(item, str):
        return None
    # Rust takes no lone surrogate, and Python's usual stand-in for one is a blank's sign.
    return item if item.isascii() else item.encode(errors="backslashreplace").decode()


def _axes_of_a_grid(
    texts: list[str | None], shape: tuple[int, ...], size: int | None
) -> tuple[int, bool]:
    """How many of the last axes make one grid, and whether that grid is given as a square."""
    length = shape[-1] if shape else 0
    sizes = SIZES if size is None else [size]
    opening = [text for text in texts[:length] if text is not None]
    if any(opening) and all(len(text) <= LONGEST_CELL for text in opening):
        if shape[-2:] == (length, length) and length in sizes:
            return 2, True
        return int(any(side * side == length for side in sizes)), False
    if length in sizes and opening and all(len(text) == length for text in opening):
        # Sixteen strings of sixteen may be sixteen 4x4 grids, which have few symbols among them.
        small = SMALL_SIZES.get(length) if size is None else None
        if small is None or len(set("".join(opening))) > 2 * small:
            return 1, True
    return 0, False


def _joined(parts: list[str | None], are_cells: bool) -> str:
    """One line for the cells or the rows of a grid. It is empty if one of them is missing."""
    texts = [part for part in parts if part is not None]
    if len(texts) < len(parts):
        return ""
    if not are_cells:
        return "".join(texts).replace(" ", ".")
    cells = [text.strip() or "." for text in texts]
    return ("" if all(len(cell) == 1 for cell in cells) else " ").join(cells)
