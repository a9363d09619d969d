"""`shuffle` and `canon`."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, overload

import numpy as np

from . import _native
from ._arguments import Rules, hints_of, one_of, positive_or_none, whole_number
from ._batch import Batch, Bytes
from ._inputs import Puzzles, any_batch, valid_batch

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def shuffle(
    puzzles: Puzzles,
    solutions: None = None,
    *,
    seed: int,
    copies: int = 1,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes: ...


@overload
def shuffle(
    puzzles: Puzzles,
    solutions: Puzzles,
    *,
    seed: int,
    copies: int = 1,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> tuple[Bytes, Bytes]: ...


def shuffle(
    puzzles: Puzzles,
    solutions: Puzzles | None = None,
    *,
    seed: int,
    copies: int = 1,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes | tuple[Bytes, Bytes]:
    """Gives each puzzle a random isomorphism, and its solution the same one.

    The isomorphism depends only on `seed` and the row's index, and is the one that the command
    gives. With `copies`, each row is first repeated that often. Cells only move in ways that keep
    the rules. Solutions that count from 0 stay that way. Puzzles that plainly follow other rules
    than `rules` raise `ValueError`.

    >>> import ninefold
    >>> puzzles = ninefold.generate(100, seed=1)
    >>> x, y = shuffle(puzzles, ninefold.solve(puzzles).grids, seed=7)
    >>> bool((ninefold.solve(x).grids == y).all())
    True
    """
    seed, hints = whole_number("seed", seed), hints_of(rules)
    threads = positive_or_none("threads", threads)
    copies = whole_number("copies", copies, least=1)
    if not rules and copies == 1 and (pair := _native.shuffle_pair(puzzles, solutions, seed)):
        return pair

    batches = [valid_batch(puzzles, hints, threads)]
    if solutions is not None:
        try:
            batches.append(valid_batch(solutions, hints, threads))
        except ValueError as error:
            raise ValueError(f"solutions: {error}") from None
        require_pairs(*batches)
    _native.require_own_rules(batches[0], None if solutions is None else batches[1])
    if copies > 1:
        batches = [_repeated(batch, copies) for batch in batches]

    images = [np.empty_like(batch.rows) for batch in batches]
    labels = None if solutions is None else (batches[1], images[1])
    _native.shuffle((batches[0], images[0]), labels, seed, threads)
    first = batches[0].shaped(images[0])
    return first if solutions is None else (first, batches[1].shaped(images[1]))


def require_pairs(puzzles: Batch, solutions: Batch) -> None:
    if len(puzzles.rows) != len(solutions.rows):
        counts = len(puzzles.rows), len(solutions.rows)
        raise ValueError(f"there are {counts[0]} puzzles and {counts[1]} solutions")
    if puzzles.size != solutions.size:
        sizes = [f"{batch.size}x{batch.size}" for batch in (puzzles, solutions)]
        raise ValueError(f"the puzzles are {sizes[0]}, and the solutions are {sizes[1]}")


def _repeated(batch: Batch, copies: int) -> Batch:
    *outer, last = batch.axes or (1,)
    return replace(batch, rows=batch.rows.repeat(copies, axis=0), axes=(*outer, last * copies))


def canon(
    puzzles: Puzzles,
    *,
    unique: bool = False,
    pattern: bool = False,
    threads: int | None = None,
    **rules: Unpack[Rules],
) -> Bytes:
    """The minlex form of each 4x4, 6x6 or 9x9 puzzle, which all of its isomorphs share.

    With `unique`, it returns each form once, in the order of their first rows. With `pattern`, it
    is the form of the 9x9 cells that hold clues, with 1 for a clue, and an ``x`` in text is a clue.

    >>> canon("...............3").tolist()
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]
    >>> import ninefold
    >>> canon(shuffle(ninefold.generate(2, seed=1), seed=1, copies=50), unique=True).shape
    (2, 81)
    """
    threads = positive_or_none("threads", threads)
    hints, pattern = hints_of(rules), bool(one_of("pattern", pattern, (True, False)))
    if isinstance(puzzles, Iterator):
        puzzles = list(puzzles)
    batch = valid_batch(puzzles, hints.for_patterns() if pattern else hints, threads)
    if not pattern:
        _warn_of_patterns(puzzles, batch)
    width = batch.rows.shape[1]
    forms = _native.canon(batch, pattern, bool(unique), threads).grids("canon", width)
    if unique:
        return forms.reshape(-1, *batch.grid_shape(width))
    return batch.shaped(forms.reshape(-1, width))


def _warn_of_patterns(puzzles: Puzzles, batch: Batch) -> None:
    is_empty = ~batch.rows.any(axis=1)
    if batch.rows.shape[1] == 81 and is_empty.any():
        marks = any_batch(puzzles, batch.hints.for_patterns()).rows
        if marks.shape == batch.rows.shape and (marks[is_empty] == 1).any():
            message = "an x or * was read as a blank; for a pattern, give pattern=True"
            warnings.warn(message, stacklevel=3)
